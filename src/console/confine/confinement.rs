//! What a confined command may do, and by which means this system can hold it to that.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::{bubblewrap, seatbelt};
use crate::cancel::Cancel;
use crate::console::{Ending, run_detached, shell};
use crate::error::Problem;
use crate::words;

const PROBE_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Means {
    Bubblewrap,
    Seatbelt,
    /// It confines writes only, and knows no exceptions.
    Landlock,
}

impl Means {
    /// One that keeps to all of a `Confinement`.
    pub fn strict(allows_network: bool) -> Result<Self, Problem> {
        let unavailable = |cause: String| Problem::new(format!("no sandbox can be had here: {cause}"));
        let means = match std::env::consts::OS {
            "linux" => Self::Bubblewrap,
            "macos" => Self::Seatbelt,
            _ => {
                return Err(
                    unavailable("inlane has one only for Linux and macOS".to_owned()).cure("Take `sandbox` out.")
                );
            }
        };
        means.probe(allows_network).map_err(|(cause, has_started)| {
            let setting = |name| std::fs::read_to_string(Path::new("/proc/sys/kernel").join(name)).unwrap_or_default();
            let remedy = remedy(has_started, &setting("osrelease"), &setting("apparmor_restrict_unprivileged_userns"));
            unavailable(cause).cure(format!("{remedy} Or take `sandbox` out."))
        })
    }

    /// The best for confining writes alone.
    pub fn best() -> Result<Self, Problem> {
        Self::strict(true).or_else(|problem| Self::Landlock.probe(true).map_err(|_| problem))
    }

    /// Tries it out, since a system may have the program and still forbid what it does. A failure says whether it started.
    fn probe(self, allows_network: bool) -> Result<Self, (String, bool)> {
        let confinement = Confinement { means: self, writable: Vec::new(), protected: Vec::new(), allows_network };
        let scratch =
            tempfile::tempdir().map_err(|cause| (format!("no temporary folder can be made: {cause}"), true))?;
        match confinement.run("true", scratch.path(), |_| {}, PROBE_TIME, &Cancel::default()) {
            Ok(ending) if ending.exit_code == 0 => Ok(self),
            Ok(ending) => Err((format!("{self} fails: {}", words::headline(&ending.output, 200)), true)),
            Err(cause) => Err((format!("{self} could not be started: {cause}"), false)),
        }
    }
}

impl std::fmt::Display for Means {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if *self == Self::Bubblewrap { out.write_str("bubblewrap") } else { write!(out, "{self:?}") }
    }
}

fn remedy(has_started: bool, kernel: &str, apparmor_setting: &str) -> &'static str {
    // WSL 2 writes its name in lower case.
    if kernel.contains("Microsoft") {
        "WSL 1 has no namespaces: move to WSL 2 with `wsl --set-version DISTRIBUTION 2`."
    } else if !has_started {
        "On Linux, install bubblewrap."
    } else if apparmor_setting.trim() == "1" {
        "AppArmor keeps user namespaces from bubblewrap: install apparmor-profiles, and load \
         /usr/share/apparmor/extra-profiles/bwrap-userns-restrict with `apparmor_parser -r`."
    } else {
        "Allow it user namespaces, which most containers do not."
    }
}

#[derive(Clone, Debug)]
pub struct Confinement {
    pub means: Means,
    /// With no link in their paths.
    pub writable: Vec<PathBuf>,
    /// Exceptions inside those.
    pub protected: Vec<PathBuf>,
    pub allows_network: bool,
}

impl Confinement {
    /// `scratch` becomes the command's temporary folder.
    pub fn run(
        &self,
        line: &str,
        scratch: &Path,
        prepare: impl FnOnce(&mut Command),
        timeout: Duration,
        cancel: &Cancel,
    ) -> io::Result<Ending> {
        let Self { writable, protected, allows_network, .. } = self;
        let mut command = match self.means {
            Means::Bubblewrap => bubblewrap::command(writable, protected, *allows_network, line, scratch),
            Means::Seatbelt => seatbelt::command(writable, protected, *allows_network, scratch),
            Means::Landlock => shell(line),
        };
        prepare(&mut command);
        if self.means != Means::Landlock {
            command.args(["sh", "-c", line]);
            return run_detached(command, timeout, cancel);
        }
        command.env("TMPDIR", scratch);
        #[cfg(target_os = "linux")]
        return super::landlock::confined(&[writable.clone(), vec![scratch.to_owned()]].concat(), || {
            run_detached(command, timeout, cancel)
        });
        #[cfg(not(target_os = "linux"))]
        Err(io::ErrorKind::Unsupported.into())
    }

    /// The way out, if a line of `output` reads as if the sandbox stopped the command.
    pub fn hint(&self, output: &str) -> Option<String> {
        let saying = |marks: &[&str]| {
            let line = output.lines().rfind(|line| marks.iter().any(|mark| line.to_lowercase().contains(mark)));
            line.map(|line| words::headline(line.trim(), 160))
        };
        let denials: &[&str] = match self.means {
            Means::Bubblewrap => &["read-only file system", "erofs", "readonly database", "resource busy"],
            Means::Seatbelt => &["operation not permitted", "eperm"],
            Means::Landlock => &["permission denied", "eacces", "accessdenied", "readonly database"],
        };
        let no_network = [
            "is unreachable", "enetunreach", "name resolution", "resolve host", "unknownhost", "eai_again",
            "connection refused",
        ];
        if let Some(line) = saying(denials) {
            let way_out = match (self.means, self.allows_network) {
                (Means::Landlock, _) => "`sandbox: false` lifts it",
                (_, true) => "`sandbox: {write: [FOLDER], network: true}` allows one, and `sandbox: false` all",
                (_, false) => "`sandbox: {write: [FOLDER]}` allows one",
            };
            return Some(format!(
                "the sandbox may have denied a write ({line}). Locked files and git's own are read-only; for another, {way_out} in inlane.yaml"
            ));
        }
        (!self.allows_network && saying(&no_network).is_some()).then(|| {
            "the sandbox has no network, and a loopback of its own; `sandbox: {network: true}` gives it yours"
                .to_owned()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::remedy;

    #[test]
    fn the_remedy_fits_what_stops_bubblewrap() {
        assert!(remedy(true, "4.4.0-19041-Microsoft", "").contains("WSL 2"));
        assert!(remedy(true, "6.8.0-31-generic", "1\n").contains("bwrap-userns-restrict"));
        assert!(remedy(false, "5.15.1-microsoft-standard-WSL2", "").contains("install bubblewrap"));
    }
}
