//! Compares models on the edits in `benches/tasks`: `cargo bench --bench models -- MODEL... [--only WORD]`.
//!
//! Each edit is judged by running the code, and the model never sees that check. A check is first tried on the
//! original and on a known solution, so one that cannot tell them apart, or lacks its compiler, is left out.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use clap::Parser;
use serde::Deserialize;
use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// The model's code may never end.
const CHECK_TIME: Duration = Duration::from_secs(60);
const KINDS: [&str; 14] = [
    "open", "late", "small", "draft", "local", "spare", "urgent", "closed", "shared", "bulk", "yearly", "partial",
    "frozen", "guest",
];
const THINGS: [&str; 12] = [
    "order", "invoice", "supplier", "pallet", "route", "driver", "ticket", "coupon", "region", "batch", "claim", "dock",
];

#[derive(Parser)]
struct Arguments {
    models: Vec<String>,
    /// Run only the tasks whose names hold this
    #[arg(long, default_value = "")]
    only: String,
    /// Another build of inlane to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_inlane"))]
    program: PathBuf,
    /// Seconds after which a task counts as failed
    #[arg(long, default_value = "360")]
    limit: u64,
    /// Print each reply
    #[arg(long)]
    verbose: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Deserialize)]
struct Set {
    /// A shell command that fetches published code, once, for `files` to go beside.
    setup: Option<String>,
    #[serde(skip)]
    fetched: BTreeMap<String, String>,
    files: BTreeMap<String, Vec<Part>>,
    tasks: BTreeMap<String, Case>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Part {
    Text(String),
    /// The bulk of a file: `<snake>`, `<Pascal>` and `<n>` differ each time.
    Repeated {
        each: String,
        times: usize,
    },
}

#[derive(Deserialize)]
struct Case {
    task: Value,
    check: String,
    /// A path, a text in that file, and what takes its place.
    solution: Vec<(String, String, String)>,
}

#[derive(Default)]
struct Score {
    passed: u32,
    /// Failed its check though inlane exited with 0.
    wrong: u32,
    seconds: f64,
    read: u64,
    written: u64,
}

fn expand(parts: &[Part]) -> String {
    let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
    let mut names = KINDS.iter().flat_map(|kind| THINGS.iter().map(move |thing| (kind, thing))).zip(1..);
    let mut text = String::new();
    for part in parts {
        match part {
            Part::Text(written) => text += written,
            Part::Repeated { each, times } => {
                for ((kind, thing), number) in names.by_ref().take(*times) {
                    text += &each
                        .replace("<snake>", &format!("{kind}_{thing}"))
                        .replace("<Pascal>", &(capital(kind) + &capital(thing)))
                        .replace("<n>", &format!("{number}"));
                }
            }
        }
    }
    text
}

/// The text files that `command` leaves in an empty folder.
fn fetch(command: &str) -> Outcome<BTreeMap<String, String>> {
    let folder = tempfile::tempdir()?;
    let output = Command::new("sh").args(["-c", command]).current_dir(folder.path()).output()?;
    if !output.status.success() {
        println!("`{command}` failed: {}", String::from_utf8_lossy(&output.stderr));
    }
    let read = |entry: ignore::DirEntry| {
        let name = entry.path().strip_prefix(folder.path()).ok()?.to_str()?.replace('\\', "/");
        Some((name, fs::read_to_string(entry.path()).ok()?))
    };
    Ok(ignore::Walk::new(folder.path()).flatten().filter_map(read).collect())
}

fn lay_out(set: &Set, changes: &[(String, String, String)]) -> Outcome<TempDir> {
    let folder = tempfile::tempdir()?;
    let written = set.files.iter().map(|(path, parts)| (path.clone(), expand(parts)));
    for (path, text) in set.fetched.clone().into_iter().chain(written) {
        let (own, file) = (changes.iter().filter(|(changed, ..)| *changed == path), folder.path().join(&path));
        fs::create_dir_all(file.parent().unwrap_or(folder.path()))?;
        fs::write(file, own.fold(text, |text, (_, old, new)| text.replace(old, new)))?;
    }
    Ok(folder)
}

/// The exit code, or `None` if the command had to be stopped.
fn run_within(limit: Duration, command: Command) -> Outcome<Option<i32>> {
    let mut command = process_wrap::std::CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    let (mut child, started) = (command.spawn()?, Instant::now());
    while started.elapsed() < limit {
        if let Some(status) = child.try_wait()? {
            return Ok(status.code());
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    child.kill()?;
    Ok(None)
}

fn passes(case: &Case, folder: &Path) -> Outcome<bool> {
    let mut command = Command::new("sh");
    command.args(["-c", &case.check]).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    Ok(run_within(CHECK_TIME, command)? == Some(0))
}

fn attempt(set: &Set, case: &Case, model: &str, arguments: &Arguments) -> Outcome<Score> {
    let folder = lay_out(set, &[])?;
    fs::write(folder.path().join("task.yaml"), case.task.to_string())?;
    let inlane = |line: &[&str]| {
        let mut command = Command::new(&arguments.program);
        command.args(line).current_dir(folder.path()).stdin(Stdio::null());
        command
    };
    let (mut command, log) = (inlane(&["run", "task.yaml", "--model", model]), NamedTempFile::new()?);
    command.stdout(Stdio::null()).stderr(log.reopen()?);
    let started = Instant::now();
    let exit_code = run_within(Duration::from_secs(arguments.limit), command)?;
    let seconds = started.elapsed().as_secs_f64();
    if exit_code.is_some_and(|code| code > 1) {
        return Err(fs::read_to_string(log.path())?.into());
    }
    let run: Value = serde_json::from_slice(&inlane(&["show", "--json"]).output()?.stdout)?;
    if arguments.verbose {
        eprint!("{}", String::from_utf8_lossy(&inlane(&["show"]).output()?.stdout));
    }
    let count = |key: &str| run[key].as_u64().unwrap_or(0);
    let passed = passes(case, folder.path())?;
    let wrong = (!passed && exit_code == Some(0)).into();
    Ok(Score { passed: passed.into(), wrong, seconds, read: count("tokens_read"), written: count("tokens_written") })
}

fn compare(arguments: &Arguments) -> Outcome<()> {
    let mut sets: Vec<Set> = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/tasks"))? {
        let set: Set = serde_saphyr::from_str(&fs::read_to_string(entry?.path())?)?;
        if set.tasks.keys().any(|name| name.contains(&arguments.only)) {
            sets.push(Set { fetched: set.setup.as_deref().map(fetch).transpose()?.unwrap_or_default(), ..set });
        }
    }
    let mut cases = BTreeMap::new();
    for set in &sets {
        for (name, case) in set.tasks.iter().filter(|(name, _)| name.contains(&arguments.only)) {
            if !passes(case, lay_out(set, &[])?.path())? && passes(case, lay_out(set, &case.solution)?.path())? {
                cases.insert(name, (set, case));
            } else {
                println!("{name} is left out: its check does not work here");
            }
        }
    }
    println!("{} tasks, to run with each model that is named after `--`", cases.len());
    for model in &arguments.models {
        let mut total = Score::default();
        for (name, (set, case)) in &cases {
            let Score { passed, wrong, seconds, read, written } = attempt(set, case, model, arguments)?;
            let verdict = if passed == 1 {
                "pass"
            } else if wrong == 1 {
                "WRONG"
            } else {
                "FAIL"
            };
            println!("{name:28} {verdict:5} {seconds:6.1} s {read:6} read {written:5} written");
            total.passed += passed;
            total.wrong += wrong;
            total.seconds += seconds;
            total.read += read;
            total.written += written;
        }
        let Score { passed, wrong, seconds, read, written } = total;
        let tally = format!("{passed}/{} pass, {wrong} wrong with exit 0", cases.len());
        println!("{model}: {tally}, {seconds:.0} s, {read} tokens read, {written} written");
    }
    Ok(())
}

fn main() {
    if let Err(error) = compare(&Arguments::parse()) {
        eprintln!("{error}");
        std::process::exit(1);
    }
}
