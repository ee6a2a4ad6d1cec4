//! inlane's own time and memory, against a server that answers at once: `cargo bench --bench overhead`.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/support/server.rs"]
mod server;

use std::fs;
use std::io;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use server::{Reply, Script, Server};

const TARGET: &str = "from part_7 import step_7\n\n\ndef heat():\n    return step_7(180)\n";

/// The most memory that any run so far has taken, in MB. So the cases go from small to large.
#[cfg(unix)]
fn peak_megabytes() -> io::Result<f64> {
    use nix::sys::resource::{UsageWho, getrusage};
    let bytes_per_unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    Ok(getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() as f64 * bytes_per_unit / 1e6)
}

#[cfg(not(unix))]
fn peak_megabytes() -> io::Result<f64> {
    Ok(f64::NAN)
}

fn fill(root: &Path, files: usize) -> io::Result<()> {
    for number in 0..files {
        let folder = root.join(format!("package_{}", number / 100));
        let step = |at: usize| format!("def step_{at}(value):\n    total = value * {at}\n    return total + 1\n\n\n");
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("part_{number}.py")), (number..number + 30).map(step).collect::<String>())?;
    }
    Ok(())
}

fn measure(label: &str, files: usize, runs: usize) -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let root = folder.path();
    let replies = vec![Reply::code("def heat():\n    return step_7(200)")];
    let server = Server::start(Script { models: vec!["instant".to_owned()], replies, ..Script::default() });
    let sweep = if files > 0 { "read: true, ban: ['part_9*.py'], " } else { "" };
    let access = format!("{{{sweep}write: {{oven.py: {{func: heat}}}}}}");
    fs::write(root.join("task.yaml"), format!("prompt: Bake hotter\nmodel: instant\naccess: {access}"))?;
    fill(root, files)?;
    let mut times = Vec::new();
    for _ in 0..runs {
        fs::write(root.join("oven.py"), TARGET)?;
        let mut inlane = Command::new(env!("CARGO_BIN_EXE_inlane"));
        inlane.args(["run", "task.yaml", "--api", "ollama", "--host", &server.address]).current_dir(root);
        let started = Instant::now();
        let output = inlane.output()?;
        times.push(started.elapsed());
        if !output.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&output.stderr)));
        }
    }
    times.sort();
    println!("{label:28} {:8.1?}, the median of {runs}; {:.0} MB at most", times[runs / 2], peak_megabytes()?);
    Ok(())
}

fn main() -> io::Result<()> {
    measure("one function", 0, 21)?;
    measure("read: true, 10,000 files", 10_000, 5)?;
    measure("read: true, 100,000 files", 100_000, 3)
}
