//! Grammars lag behind their languages, so a grammar's complaint is put to the language's own checker, if it is at hand.

use std::time::Duration;

use crate::cancel::Cancel;
use crate::console;
use crate::scope::WorkingCopy;

const TIME_LIMIT: Duration = Duration::from_secs(30);

/// Whether the checker accepts the file as it is now. `None` if there is none, or it turns down the original too, as
/// one does that is too old or lacks the project's headers. A checker only parses, and none of its output is kept.
pub fn accepts(copy: &WorkingCopy, cancel: &Cancel) -> Option<bool> {
    let line = copy.code().rules().checker.as_ref()?;
    let (folder, ending) = (tempfile::tempdir().ok()?, copy.path().extension());
    let name = format!("code.{}", ending.replace(|c: char| !c.is_ascii_alphanumeric(), ""));
    let passes = |text: &str| {
        std::fs::write(folder.path().join(&name), text).ok()?;
        let mut command = console::shell(&line.replace("{}", &name));
        command.current_dir(folder.path());
        console::run_detached(command, TIME_LIMIT, cancel).ok().map(|ending| ending.exit_code == 0)
    };
    passes(&copy.code().text).filter(|&is_valid| is_valid || passes(&copy.original().text) == Some(true))
}
