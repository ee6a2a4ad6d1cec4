//! Confinement by Linux itself, where bubblewrap is missing or forbidden.
//!
//! Landlock allows whole trees. It cannot take `.git` out of one, give a command its own /tmp, or keep only loopback.

use std::io;
use std::path::{Path, PathBuf};

use ::landlock::{
    ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules,
};

/// The first that governs truncation, without which any file could be emptied.
const NEEDED: ABI = ABI::V3;
const SHARED: [&str; 9] =
    ["/tmp", "/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx", "/dev/pts", "/dev/shm", "/dev/dri"];

/// Does `work` on a thread of its own, which can write only in `writable`. So can the processes that it starts.
pub fn confined<T: Send>(writable: &[PathBuf], work: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
    let restrict = || {
        let writing = AccessFs::from_write(NEEDED);
        let paths = writable.iter().map(PathBuf::as_path).chain(SHARED.map(Path::new));
        let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(writing)?;
        // A rule on a single file takes only the rights that a file can have.
        let ruleset = ruleset.create()?.set_compatibility(CompatLevel::BestEffort);
        ruleset.add_rules(path_beneath_rules(paths, writing))?.restrict_self()
    };
    let thread = || restrict().map_err(io::Error::other).and_then(|_| work());
    std::thread::scope(|scope| scope.spawn(thread).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
