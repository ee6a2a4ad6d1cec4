//! Runs the user's commands and keeps what they print.

mod capture;
mod condense;
mod confine;
mod failures;
mod process;

use serde::{Deserialize, Serialize};

use crate::project::RelPath;

pub use self::condense::condense;
pub use self::confine::{Confinement, Means};
pub use self::failures::{Failures, Progress, failed_test_names};
pub use self::process::{Ending, run_attached, run_detached, run_watched, shell};

/// What `inlane console` keeps for `err: console.msg`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Captured {
    pub command: String,
    pub time: jiff::Timestamp,
    pub exit_code: i32,
    pub output: String,
}

/// A line that starts in the project's root, and runs `line` in `folder`.
pub fn in_folder(folder: &RelPath, line: &str) -> String {
    match folder.is_root() {
        true => line.to_owned(),
        false => format!("{} && {line}", command_line(&["cd".to_owned(), format!("./{folder}")])),
    }
}

/// The arguments as one line for the shell. A single argument is taken to be such a line already.
pub fn command_line(arguments: &[String]) -> String {
    let quoted = |argument: &String| match cfg!(windows) {
        true if argument.is_empty() || argument.contains(|c: char| " \t\"&|<>^()".contains(c)) => {
            format!("\"{}\"", argument.replace('"', "\"\""))
        }
        true => argument.clone(),
        false => shlex::try_quote(argument).map_or_else(|_| argument.clone(), Into::into),
    };
    match arguments {
        [line] => line.clone(),
        _ => arguments.iter().map(quoted).collect::<Vec<_>>().join(" "),
    }
}
