//! Runs a command so that it can write only in given folders: with bubblewrap on Linux, and Seatbelt on macOS.
//!
//! Landlock would need no other program, but it cannot take `.git` out of a writable folder, nor keep only loopback.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use super::run_detached;
use crate::cancel::Cancel;
use crate::error::Problem;
use crate::words;

const PROBE_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Default)]
pub struct Confinement {
    /// With no link in their paths.
    pub writable: Vec<PathBuf>,
    /// Exceptions inside those.
    pub protected: Vec<PathBuf>,
    pub allows_network: bool,
}

impl Confinement {
    /// Tries it out, since a system may have the program and still forbid what it does.
    pub fn probe() -> Result<(), Problem> {
        let cure = "On Linux, install bubblewrap and allow it user namespaces. Or take `sandbox` out.";
        let unavailable = |cause: String| Problem::new(format!("no sandbox can be had here: {cause}")).cure(cure);
        if !cfg!(any(target_os = "linux", target_os = "macos")) {
            return Err(unavailable("inlane has one only for Linux and macOS".to_owned()));
        }
        let command = Self::default().shell("true", &env::temp_dir());
        let program = command.get_program().to_string_lossy().into_owned();
        match run_detached(command, PROBE_TIME, &Cancel::default()) {
            Ok(ending) if ending.exit_code == 0 => Ok(()),
            Ok(ending) => Err(unavailable(format!("{program} fails: {}", words::headline(&ending.output, 200)))),
            Err(cause) => Err(unavailable(format!("{program} could not be started: {cause}"))),
        }
    }

    /// `scratch` becomes the command's temporary folder.
    pub fn shell(&self, line: &str, scratch: &Path) -> Command {
        let mut command =
            if cfg!(target_os = "macos") { self.seatbelt(scratch) } else { self.bubblewrap(line, scratch) };
        command.args(["sh", "-c", line]);
        command
    }

    fn bubblewrap(&self, line: &str, scratch: &Path) -> Command {
        let mut command = Command::new("bwrap");
        command.args(["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--cap-drop", "ALL"]);
        command.args(["--unshare-pid", "--unshare-ipc", "--new-session", "--die-with-parent"]);
        if !self.allows_network {
            // The sockets of Docker, D-Bus and the like lie in /run, and would act for the command.
            command.args(["--unshare-net", "--tmpfs", "/run"]);
            for link in fs::read_dir("/run").into_iter().flatten().flatten().map(|entry| entry.path()) {
                link.read_link().iter().for_each(|target| _ = command.arg("--symlink").args([target, &link]));
            }
        }
        // Java and many tests use /tmp whatever TMPDIR says.
        command.arg("--bind").arg(scratch).arg("/tmp").env("TMPDIR", "/tmp");
        let mounts = [
            ("--ro-bind-try", &self.needed_from_tmp(line)),
            ("--bind-try", &self.writable),
            ("--ro-bind-try", &self.protected),
        ];
        for (kind, path) in mounts.iter().flat_map(|(kind, paths)| paths.iter().map(move |path| (kind, path))) {
            command.arg(kind).args([path, path]);
        }
        command.arg("--");
        command
    }

    /// The entries of /tmp that hold the project, or a path in the command or a folder in its environment.
    fn needed_from_tmp(&self, line: &str) -> Vec<PathBuf> {
        let values = env::vars_os().filter(|(name, _)| name != "TMPDIR").map(|(_, value)| value);
        let folders =
            values.flat_map(|value| env::split_paths(&value).collect::<Vec<_>>()).filter(|path| path.is_dir());
        let named = line.split(|c: char| c.is_whitespace() || "\"'=:;".contains(c)).map(PathBuf::from);
        let top = |path: PathBuf| Some(Path::new("/tmp").join(path.strip_prefix("/tmp").ok()?.iter().next()?));
        let mut needed: Vec<PathBuf> = folders.chain(named).chain(self.writable.clone()).filter_map(top).collect();
        needed.sort();
        needed.dedup();
        needed
    }

    /// A later rule beats an earlier one. Paths go in as parameters, so that none needs quoting.
    fn seatbelt(&self, scratch: &Path) -> Command {
        let mut command = Command::new("/usr/bin/sandbox-exec");
        let mut policy =
            "(version 1)(allow default)(deny file-write*)(allow file-write* (subpath \"/dev\"))".to_owned();
        let scratch = dunce::canonicalize(scratch).unwrap_or(scratch.to_owned());
        let allowed = self.writable.iter().chain([&scratch]).map(|path| ("allow", path));
        for (number, (verdict, path)) in allowed.chain(self.protected.iter().map(|path| ("deny", path))).enumerate() {
            policy += &format!("({verdict} file-write* (subpath (param \"P{number}\")))");
            let mut parameter = OsString::from(format!("-DP{number}="));
            parameter.push(path);
            command.arg(parameter);
        }
        if !self.allows_network {
            policy += "(deny network-outbound)(allow network-outbound (remote ip \"localhost:*\"))";
        }
        command.args(["-p", &policy, "--"]).env("TMPDIR", scratch);
        command
    }

    /// The way out, if a line of `output` reads as if the sandbox stopped the command.
    pub fn hint(&self, output: &str) -> Option<String> {
        let saying = |marks: &[&str]| {
            let line = output.lines().rfind(|line| marks.iter().any(|mark| line.to_lowercase().contains(mark)));
            line.map(|line| words::headline(line.trim(), 160))
        };
        let no_network = [
            "is unreachable", "enetunreach", "name resolution", "resolve host", "unknownhost", "eai_again",
            "connection refused",
        ];
        if let Some(line) = saying(&["read-only file system", "erofs", "operation not permitted", "resource busy"]) {
            return Some(format!(
                "the sandbox may have denied a write ({line}); `sandbox: {{write: [FOLDER]}}` allows one"
            ));
        }
        saying(&no_network).filter(|_| !self.allows_network).map(|_| {
            "the sandbox has no network, and a loopback of its own; `sandbox: {network: true}` gives it yours"
                .to_owned()
        })
    }
}
