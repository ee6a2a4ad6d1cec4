//! inlane's own time and memory against a stand-in server: `cargo bench --bench overhead -- [WORDS OF A CASE]`.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/support/server.rs"]
mod server;

use std::fs;
use std::io;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use server::{Behaviour, Reply, Script, Server};

const MEASURE: &str = "--measure";
const TARGET: &str = "from part_7 import step_7\n\n\ndef heat():\n    return step_7(180)\n";
const LATENCY_MS: u64 = 200;

/// A task, the model's replies, and the exit code that they lead to.
struct Setup {
    task: String,
    replies: Vec<Reply>,
    flags: &'static str,
    exit: i32,
}

/// Lays out a project of some size.
type Case = fn(&Path, usize) -> io::Result<Setup>;

fn setup(task: &str, replies: Vec<Reply>) -> io::Result<Setup> {
    Ok(Setup { task: format!("prompt: Double it\n{task}"), replies, flags: "", exit: 0 })
}

fn function(number: usize, factor: usize) -> String {
    format!("def step_{number}(value):\n    total = value * {factor}\n    return total + {number}\n\n\n")
}

fn functions(numbers: std::ops::Range<usize>, factor: usize) -> String {
    numbers.map(|number| function(number, factor)).collect()
}

fn modules(root: &Path, files: usize) -> io::Result<()> {
    for number in 0..files {
        let folder = root.join(format!("package_{}", number / 100));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("part_{number}.py")), functions(30 * number..30 * number + 30, 1))?;
    }
    Ok(())
}

fn beside_readable_files(root: &Path, files: usize) -> io::Result<Setup> {
    modules(root, files)?;
    fs::write(root.join("oven.py"), TARGET)?;
    let task = "access: {read: true, ban: ['part_9*.py'], write: {oven.py: {func: heat}}}";
    setup(task, vec![Reply::code("def heat():\n    return step_7(360)")])
}

fn rename(root: &Path, files: usize) -> io::Result<Setup> {
    modules(root, files)?;
    fs::write(root.join("oven.py"), TARGET.replace("part_7", "package_0.part_0"))?;
    let task = "prompt: Rename step_7 to seventh\naccess: {write: [./]}".to_owned();
    Ok(Setup { task, ..setup("", Vec::new())? })
}

fn many_edits(root: &Path, count: usize) -> io::Result<Setup> {
    fs::write(root.join("m.py"), functions(0..count, 1))?;
    let names: Vec<String> = (0..count).map(|number| format!("step_{number}")).collect();
    let blocks: String = (0..count).map(|number| format!("```python\n{}\n```\n", function(number, 2).trim())).collect();
    setup(&format!("access: {{write: {{m.py: {{func: [{}]}}}}}}", names.join(", ")), vec![Reply::text(&blocks)])
}

fn many_small_requests(root: &Path, count: usize) -> io::Result<Setup> {
    let task = many_edits(root, count)?.task + "\nplanning: guided";
    Ok(Setup { task, ..setup("", (0..count).map(|number| Reply::code(&function(number, 2))).collect())? })
}

fn long_file(root: &Path, lines: usize) -> io::Result<Setup> {
    fs::write(root.join("m.py"), functions(0..lines / 5, 1))?;
    setup("access: {write: {m.py: {func: step_7}}}", vec![Reply::code(&function(7, 2))])
}

fn many_keys(root: &Path, keys: usize) -> io::Result<Setup> {
    let rows: Vec<String> = (0..keys).map(|number| format!("  \"key_{number}\": 1")).collect();
    fs::write(root.join("m.json"), format!("{{\n{}\n}}\n", rows.join(",\n")))?;
    setup("access: {write: {m.json: {func: key_7}}}", vec![Reply::code("\"key_7\": 2")])
}

fn banned_folder(root: &Path, megabytes: usize) -> io::Result<Setup> {
    fs::create_dir(root.join("data"))?;
    for file in 0..megabytes {
        let row = |row: usize| {
            format!("{file},{row},customer_{},{}@example.invalid,{}.50\n", row * 7919, row * 31, row % 997)
        };
        fs::write(root.join(format!("data/{file}.csv")), &(0..25_000).map(row).collect::<String>()[..1_000_000])?;
    }
    let task = long_file(root, 100)?.task.replace("access: {", "access: {ban: [data/], ");
    let task = task + "\nverify: 'tail -n 2 data/0.csv; echo AssertionError; exit 1'";
    Ok(Setup { task, exit: 3, ..setup("", vec![Reply::code(&function(7, 2))])? })
}

fn each_file(root: &Path, files: usize) -> io::Result<Setup> {
    (0..files).try_for_each(|number| fs::write(root.join(format!("m{number}.py")), function(0, 1)))?;
    setup("each: 'value \\* 1'\naccess: {write: ['*.py']}", vec![Reply::code(&function(0, 2))])
}

fn slow_server(root: &Path, jobs: usize) -> io::Result<Setup> {
    let replies = vec![Reply { delay_ms: LATENCY_MS, ..Reply::code(&function(0, 2)) }];
    Ok(Setup { replies, flags: if jobs == 1 { "--jobs 1" } else { "" }, ..each_file(root, 100)? })
}

const CASES: &[(&str, Case, [usize; 2])] = &[
    ("one function, beside readable files", beside_readable_files, [10_000, 100_000]),
    ("a rename, among files", rename, [1000, 10_000]),
    ("edits in one file, in one reply", many_edits, [30, 300]),
    ("edits in one file, a request each", many_small_requests, [30, 300]),
    ("one function, in a file of lines", long_file, [10_000, 100_000]),
    ("one key, in a JSON file of keys", many_keys, [2000, 20_000]),
    ("a failed check, beside banned MB", banned_folder, [100, 1000]),
    ("each, with matching files", each_file, [100, 1000]),
    ("100 units at 200 ms, with slots", slow_server, [1, 8]),
];

/// The CPU time and the peak memory in MB of this process's children.
#[cfg(unix)]
fn usage() -> io::Result<(Duration, f64)> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;
    let (usage, bytes_per_unit) =
        (getrusage(UsageWho::RUSAGE_CHILDREN)?, if cfg!(target_os = "macos") { 1.0 } else { 1024.0 });
    let microseconds = (usage.user_time() + usage.system_time()).num_microseconds();
    Ok((Duration::from_micros(microseconds as u64), usage.max_rss() as f64 * bytes_per_unit / 1e6))
}

#[cfg(not(unix))]
fn usage() -> io::Result<(Duration, f64)> {
    Err(io::Error::other("this benchmark needs getrusage"))
}

fn measure(case: usize, size: usize) -> io::Result<()> {
    let ((label, lay_out, _), folder, config) = (CASES[case], tempfile::tempdir()?, tempfile::tempdir()?);
    let Setup { task, replies, flags, exit } = lay_out(folder.path(), size)?;
    fs::write(folder.path().join("task.yaml"), task)?;
    let behaviour = Behaviour { slots: Some(8), limit: Some(131_072), ..Behaviour::default() };
    let server = Server::start(Script { models: vec!["instant".to_owned()], replies, behaviour, ..Script::default() });
    let mut inlane = Command::new(env!("CARGO_BIN_EXE_inlane"));
    inlane
        .args(["run", "task.yaml", "-m", "instant", "--api", "openai", "--host", &server.address])
        .args(flags.split_whitespace());
    let started = Instant::now();
    let output = inlane.current_dir(folder.path()).env("INLANE_CONFIG_DIR", config.path()).output()?;
    let (elapsed, (cpu, megabytes)) = (started.elapsed(), usage()?);
    if output.status.code() != Some(exit) || server.all_text().contains("example.invalid") {
        return Err(io::Error::other(format!("{label} went wrong: {}", String::from_utf8_lossy(&output.stderr))));
    }
    println!(
        "{label:36} {size:7}: {:6.2} s, {:6.2} s of CPU, {megabytes:4.0} MB",
        elapsed.as_secs_f64(),
        cpu.as_secs_f64()
    );
    Ok(())
}

/// Each run has a process of its own above it, since the system counts all children together.
fn main() -> io::Result<()> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let [flag, case, size] = &words[..]
        && let (MEASURE, Ok(case), Ok(size)) = (flag.as_str(), case.parse(), size.parse())
    {
        return measure(case, size);
    }
    for (case, (_, _, sizes)) in CASES.iter().enumerate().filter(|(_, (label, ..))| label.contains(&words.join(" "))) {
        for size in sizes {
            if !Command::new(std::env::current_exe()?)
                .args([MEASURE, &case.to_string(), &size.to_string()])
                .status()?
                .success()
            {
                return Err(io::Error::other("a case has failed"));
            }
        }
    }
    Ok(())
}
