//! inlane lets a local model edit code within the limits of a task file.
//!
//! The supported interface is the command line, with `--json` for programs. `docs/architecture.md` maps the modules.

mod budgets;
mod cancel;
mod cli;
mod console;
mod dialect;
mod error;
#[cfg(test)]
mod fuzzing;
mod index;
mod intent;
mod journal;
mod limits;
mod locations;
mod menu;
mod model;
mod project;
mod propose;
mod refactor;
mod reply;
mod run;
mod scope;
mod serve;
mod splice;
mod syntax;
mod task;
#[cfg(test)]
mod testing;
mod tokens;
mod wire;
mod words;
mod yaml;

/// Runs the command that the process's arguments name.
pub fn main() -> std::process::ExitCode {
    cli::main(menu::open)
}
