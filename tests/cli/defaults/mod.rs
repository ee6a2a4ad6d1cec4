//! What holds when nothing is set, and what a project can set that no task lifts.

mod checks;
mod git;
mod leaks;
mod policy;
#[cfg(target_os = "linux")]
mod sandbox;
