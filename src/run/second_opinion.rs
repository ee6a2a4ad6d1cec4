//! Grammars lag behind their languages, so a grammar's complaint about a reply is not the last word.

use std::time::Duration;

use super::asker::Asker;
use crate::cancel::Cancel;
use crate::console;
use crate::scope::WorkingCopy;

const TIME_LIMIT: Duration = Duration::from_secs(30);

pub struct Complaint<'a> {
    pub line: &'a str,
    /// The model was told of this line, and has written it again.
    pub is_repeated: bool,
    pub is_last_try: bool,
}

/// A note for the user, if the edit is to go in though the grammar complains.
///
/// Without a checker the model is first told of the line. If it stands by it, `verify` decides where there is one.
/// Where there is none, that holds only for a capable model, and only if no token seems to be missing.
pub fn overrule(asker: &Asker, before: &WorkingCopy, edited: &WorkingCopy, complaint: Complaint) -> Option<String> {
    let what = format!("inlane's grammar cannot read `{}` in {}", complaint.line, edited.path());
    if let Some(is_valid) = accepts(edited, asker.environment.cancel) {
        return is_valid.then(|| format!("{what}, but the language's own checker accepts it"));
    }
    if !asker.prepared.checks.is_empty() {
        return (complaint.is_repeated || complaint.is_last_try)
            .then(|| format!("{what}, so only `verify` has checked it"));
    }
    let is_plausible = !edited.code().lacks_a_token || before.code().lacks_a_token;
    (complaint.is_repeated && is_plausible && !asker.fit().is_small)
        .then(|| format!("{what}. The model stands by it, so the edit went in unchecked"))
}

/// Whether the checker accepts the file as it is now. `None` if there is none, or it turns down the original too, as
/// one does that is too old or lacks the project's headers. A checker only parses, and none of its output is kept.
fn accepts(copy: &WorkingCopy, cancel: &Cancel) -> Option<bool> {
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
