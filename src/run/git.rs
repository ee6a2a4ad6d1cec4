//! `--commit`: one git commit for each task, of that task's files only. Nothing here pushes.

use std::process::{Command, Stdio};

use globset::Glob;

use crate::error::{Error, Result};
use crate::journal::record::Record;
use crate::project::{Project, RelPath};
use crate::words;

/// What it printed, or else what it complained of.
fn git<'a>(project: &Project, arguments: impl IntoIterator<Item = &'a str>) -> Result<String, String> {
    let mut command = Command::new("git");
    command.arg("--literal-pathspecs").args(arguments).current_dir(project.root()).stdin(Stdio::null());
    let output = command.output().map_err(|cause| format!("git could not be started: {cause}"))?;
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).trim_end().to_owned());
    if output.status.success() { Ok(out) } else { Err(words::headline(&format!("{err}\n{out}"), 300)) }
}

pub fn check_ready(project: &Project, writable: &[RelPath]) -> Result<()> {
    let unusable = |cause: String| {
        Error::usage(format!("--commit cannot be used: {cause}")).cure("Mend that, or leave --commit off.")
    };
    git(project, ["rev-parse", "--git-dir"]).map_err(unusable)?;
    git(project, ["var", "GIT_COMMITTER_IDENT"])
        .map_err(|_| unusable("git has no user.name and user.email".to_owned()))?;
    let branch = git(project, ["symbolic-ref", "--quiet", "--short", "HEAD"]).unwrap_or_default();
    let protects = |pattern: &String| {
        *pattern == branch || Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(&branch))
    };
    if project.settings.protected_branches.iter().any(protects) {
        let error = Error::usage(format!("the branch {branch} is protected by inlane.yaml, so --commit refuses"));
        return Err(error.cure("Start another with `git switch -c NAME`."));
    }
    for paths in writable.chunks(200) {
        let arguments = ["status", "--porcelain", "--untracked-files=all", "--ignored", "--"].into_iter();
        let status = git(project, arguments.chain(paths.iter().map(RelPath::as_str))).map_err(unusable)?;
        if !status.is_empty() {
            let files = words::listing(status.lines().filter_map(|line| line.get(3..)), 5);
            return Err(Error::usage(format!("--commit would take uncommitted work along, in {files}"))
                .cure("Commit or stash it first."));
        }
    }
    Ok(())
}

/// The new commit's hash.
pub fn commit(project: &Project, record: &Record) -> Result<String> {
    let checks = match record.checks.is_empty() {
        true => "No verify command was set.".to_owned(),
        false => {
            let mut commands: Vec<&str> =
                record.checks.iter().filter(|check| check.passed()).map(|check| check.command.as_str()).collect();
            commands.dedup();
            format!("Verified with: {}", commands.join("; "))
        }
    };
    let message = format!(
        "{}\n\nEdited by {} through inlane, from {}.\n{checks}",
        words::headline(&record.prompt, 72),
        record.model(),
        record.task
    );
    let message = words::printable(&message);
    let files = || record.changed_files.iter().map(String::as_str);
    let committed = git(project, ["add", "--"].into_iter().chain(files()))
        .and_then(|_| {
            git(project, ["commit", "--quiet", "--only", "--message", &message, "--"].into_iter().chain(files()))
        })
        .and_then(|_| git(project, ["rev-parse", "--short", "HEAD"]));
    committed.map_err(|cause| {
        _ = git(project, ["reset", "--quiet", "--"].into_iter().chain(files()));
        Error::failed(format!("the files were changed, but git did not commit them: {cause}"))
            .cure("Commit them yourself, or run `inlane undo`.")
    })
}
