//! What inlane asks of git, above all `--commit`: one commit for each task, of its change only. Nothing here pushes.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use globset::Glob;

use crate::error::{Error, Result};
use crate::journal::record::Record;
use crate::journal::{Change, with_change};
use crate::project::{Project, RelPath};
use crate::words;

/// Git makes no commit of single files while one of these is there.
const UNFINISHED: [(&str, &str); 2] = [("MERGE_HEAD", "a merge"), ("CHERRY_PICK_HEAD", "a cherry-pick")];

#[derive(Clone, Copy)]
struct Git<'a> {
    project: &'a Project,
    /// Instead of the repository's own.
    index: Option<&'a Path>,
}

impl Git<'_> {
    /// What it printed, or else all that it and its hooks complained of.
    fn bytes<'a>(self, arguments: &[&str], files: impl IntoIterator<Item = &'a RelPath>) -> Result<Vec<u8>, String> {
        let mut command = Command::new("git");
        // `--literal-pathspecs` would reach the hooks, and turn off their globs.
        command.args(arguments).args(files.into_iter().map(|path| format!(":(literal){path}")));
        command.env_remove("GIT_LITERAL_PATHSPECS").envs(self.index.map(|index| ("GIT_INDEX_FILE", index)));
        let output = command.current_dir(self.project.root()).stdin(Stdio::null()).output();
        let output = output.map_err(|cause| format!("git could not be started: {cause}"))?;
        let complaint = || String::from_utf8_lossy(&[&output.stderr[..], &output.stdout].concat()).trim().to_owned();
        if output.status.success() { Ok(output.stdout) } else { Err(complaint()) }
    }

    fn on<'a>(self, arguments: &[&str], files: impl IntoIterator<Item = &'a RelPath>) -> Result<String, String> {
        self.bytes(arguments, files).map(|bytes| String::from_utf8_lossy(&bytes).trim_end().to_owned())
    }

    fn run(self, arguments: &[&str]) -> Result<String, String> {
        self.on(arguments, [])
    }

    /// Empty when HEAD is detached.
    fn branch(self) -> String {
        // The short name is ambiguous where a tag has it too.
        let head = self.run(&["symbolic-ref", "--quiet", "HEAD"]).unwrap_or_default();
        head.strip_prefix("refs/heads/").unwrap_or(&head).to_owned()
    }

    /// A reftable repository keeps some of these marks in no file, so git is asked.
    fn unfinished(self) -> Option<String> {
        let is_there = |name| self.run(&["rev-parse", "--quiet", "--verify", name]).is_ok();
        UNFINISHED.iter().find(|(name, _)| is_there(name)).map(|(_, what)| format!("{what} is in progress"))
    }

    /// A granted file may lie outside a sparse checkout, and git then adds it only when told to.
    fn add(self, changes: &[Change]) -> Result<String, String> {
        let is_sparse = self.run(&["config", "--type=bool", "core.sparseCheckout"]).is_ok_and(|value| value == "true");
        self.on(if is_sparse { &["add", "--sparse", "--"] } else { &["add", "--"] }, changes.iter().map(|it| &it.path))
    }
}

/// What it has printed, or else its complaint.
pub fn output(project: &Project, arguments: &[&str]) -> Result<Vec<u8>, String> {
    Git { project, index: None }.bytes(arguments, [])
}

/// The branch that the commits are for.
pub fn check_ready(project: &Project, writable: &[RelPath]) -> Result<String> {
    let unusable = |cause: String| {
        Error::usage(format!("--commit cannot be used: {cause}")).cure("Mend that, or leave --commit off.")
    };
    let git = Git { project, index: None };
    git.run(&["rev-parse", "--git-dir"]).map_err(unusable)?;
    git.run(&["var", "GIT_COMMITTER_IDENT"]).map_err(|_| unusable("git has no user.name and user.email".to_owned()))?;
    if let Some(cause) = git.unfinished() {
        return Err(unusable(cause));
    }
    let folders = writable.iter().flat_map(|path| Path::new(path.as_str()).ancestors().skip(1));
    if let Some(inner) =
        folders.filter(|folder| *folder != Path::new("")).find(|it| project.root().join(it).join(".git").exists())
    {
        return Err(unusable(format!("{} is a submodule or a repository of its own", inner.display())));
    }
    let branch = git.branch();
    let protects = |pattern: &String| {
        *pattern == branch || Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(&branch))
    };
    if project.policies.iter().flat_map(|policy| &policy.protected_branches).any(protects) {
        let error = Error::usage(format!("the branch {branch} is protected by inlane.yaml, so --commit refuses"));
        return Err(error.cure("Start another with `git switch -c NAME`."));
    }
    for paths in writable.chunks(200) {
        let status =
            git.on(&["status", "--porcelain", "--untracked-files=all", "--ignored", "--"], paths).map_err(unusable)?;
        if !status.is_empty() {
            let files = words::listing(status.lines().filter_map(|line| line.get(3..)), 5);
            return Err(Error::usage(format!("--commit would take uncommitted work along, in {files}"))
                .cure("Commit or stash it first."));
        }
    }
    Ok(branch)
}

/// A new file would take the place of one that a sparse checkout has left out.
pub fn check_none_left_out(project: &Project, writable: &[RelPath]) -> Result<()> {
    let git = Git { project, index: None };
    let is_left_out = |path: &&RelPath| {
        !project.absolute(path).exists()
            && git.on(&["ls-files", "-t", "--"], [*path]).is_ok_and(|it| it.starts_with("S "))
    };
    writable.iter().find(is_left_out).map_or(Ok(()), |path| {
        Err(Error::usage(format!("{path} is in the repository, but outside your sparse checkout"))
            .cure("Add its folder with `git sparse-checkout add`."))
    })
}

/// It need not exist. `None` outside a repository.
pub fn hooks_folder(project: &Project) -> Option<PathBuf> {
    Git { project, index: None }.run(&["rev-parse", "--git-path", "hooks"]).ok().map(|path| project.root().join(path))
}

/// The repository's settings, and the files that they include.
pub fn settings_files(project: &Project) -> Vec<PathBuf> {
    let git = Git { project, index: None };
    let Ok(listed) = git.run(&["config", "--local", "--includes", "--list", "--show-origin", "--name-only", "-z"])
    else {
        return Vec::new();
    };
    let top = project.root().join(git.run(&["rev-parse", "--show-cdup"]).unwrap_or_default());
    let origins: BTreeSet<&str> = listed.split('\0').filter_map(|origin| origin.strip_prefix("file:")).collect();
    origins.into_iter().filter_map(|origin| dunce::canonicalize(top.join(origin)).ok()).collect()
}

/// The file's texts in the last commit, in the index, and on the other side of a merge.
pub fn versions<'a>(project: &'a Project, path: &'a RelPath) -> impl Iterator<Item = String> + 'a {
    let git = Git { project, index: None };
    ["HEAD", ":0", ":3"]
        .into_iter()
        .filter_map(move |source| git.run(&["cat-file", "blob", &format!("{source}:./{path}")]).ok())
}

/// The project's folder within its repository, with a closing slash. Empty at the root, or without git.
pub fn prefix(project: &Project) -> String {
    Git { project, index: None }.run(&["rev-parse", "--show-prefix"]).unwrap_or_default()
}

/// Whether git is changing the files, as in a checkout.
pub fn is_busy(project: &Project) -> bool {
    let lock = Git { project, index: None }.run(&["rev-parse", "--git-path", "index.lock"]);
    lock.is_ok_and(|path| project.root().join(path).exists())
}

pub fn not_committed(cause: &str) -> Error {
    Error::failed(format!("the files were changed, but git did not commit them:\n{cause}"))
        .cure("Commit them yourself, or take them back with `inlane undo`.")
}

/// The new commit's hash. `branch` is the one that the command started on.
pub fn commit(project: &Project, branch: &str, record: &Record, changes: &[Change]) -> Result<String> {
    let (git, files) = (Git { project, index: None }, || changes.iter().map(|change| &change.path));
    if git.branch() != branch {
        let name = |branch: &str| if branch.is_empty() { "a detached HEAD".to_owned() } else { branch.to_owned() };
        return Err(not_committed(&format!(
            "the run began on {}, and you are now on {}",
            name(branch),
            name(&git.branch())
        )));
    } else if let Some(cause) = git.unfinished() {
        return Err(not_committed(&cause));
    }
    let last_round = record.checks.iter().rev().take_while(|check| check.passed());
    let mut commands: Vec<&str> = last_round.map(|check| check.command.as_str()).collect();
    commands.reverse();
    let checks = match &record.doubts[..] {
        _ if record.verified => format!("Verified with: {}", commands.join("; ")),
        [] => "No verify command was set.".to_owned(),
        doubts => format!("Not verified: {}", doubts.join("; ")),
    };
    // A name in angle brackets stands for a task that has no file.
    let source = if record.task.starts_with('<') { String::new() } else { format!(", from {}", record.task) };
    let by = if record.model().is_empty() {
        "by inlane".to_owned()
    } else {
        format!("by {} through inlane", record.model())
    };
    let message = format!("{}\n\nEdited {by}{source}.\n{checks}", words::headline(&record.prompt, 72),);
    let message = words::printable(&message);
    let committed = own_versions(git, changes).and_then(|own| match own.is_empty() {
        true => git
            .add(changes)
            .and_then(|_| git.on(&["commit", "--quiet", "--only", "--message", &message, "--"], files())),
        false => commit_apart(git, changes, &own, &message),
    });
    _ = git.on(&["reset", "--quiet", "--"], files());
    committed.and_then(|_| git.run(&["rev-parse", "--short", "HEAD"])).map_err(|cause| not_committed(&cause))
}

/// What hooks have made of the last commit: the files of `changes` that it lacks, and the other files that it holds.
pub fn strays(project: &Project, changes: &[Change]) -> [Vec<String>; 2] {
    let arguments = ["diff-tree", "--root", "-r", "--no-commit-id", "--name-only", "-z", "HEAD"];
    let listed = Git { project, index: None }.run(&arguments).unwrap_or_default();
    let held: BTreeSet<String> = listed.split_terminator('\0').map(str::to_owned).collect();
    let prefix = prefix(project);
    let meant: BTreeSet<String> = changes.iter().map(|change| format!("{prefix}{}", change.path)).collect();
    [meant.difference(&held), held.difference(&meant)].map(|paths| paths.cloned().collect())
}

/// For each file that also holds work that the user saved meanwhile, the last commit's text with only the run's change.
fn own_versions<'c>(git: Git, changes: &'c [Change]) -> Result<Vec<(&'c RelPath, Vec<u8>)>, String> {
    let mut own = Vec::new();
    for change in changes {
        if git.on(&["ls-tree", "HEAD", "--"], [&change.path]).unwrap_or_default().is_empty() {
            continue;
        }
        let last = git.bytes(&["cat-file", "--filters", &format!("HEAD:./{}", change.path)], [])?;
        // Git may hand the text out with other line ends than the file has.
        let plain = |bytes: &[u8]| bytes.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<u8>>();
        if change.before.as_deref().map(plain) != Some(plain(&last)) {
            let alone = with_change(change, Some(&last), git.project.settings.encoding);
            let mixed = || format!("what you saved meanwhile in {} cannot be told from the edit", change.path);
            own.push((&change.path, alone.ok_or_else(mixed)?));
        }
    }
    Ok(own)
}

/// Commits from an index of its own, in which `own` stands for what is on disk.
fn commit_apart(git: Git, changes: &[Change], own: &[(&RelPath, Vec<u8>)], message: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().map_err(|cause| cause.to_string())?;
    let (index, content) = (folder.path().join("index"), folder.path().join("content"));
    let git = Git { index: Some(&index), ..git };
    git.run(&["read-tree", "HEAD"])?;
    git.add(changes)?;
    for (path, bytes) in own {
        fs::write(&content, bytes).map_err(|cause| cause.to_string())?;
        let blob = git.run(&["hash-object", "-w", &format!("--path={path}"), &content.to_string_lossy()])?;
        let staged = git.on(&["ls-files", "--stage", "-z", "--full-name", "--"], [*path])?;
        let (mode, name) = staged.split(' ').next().zip(staged.split_once('\t')).ok_or("git lists no such file")?;
        git.run(&["update-index", "--cacheinfo", &format!("{mode},{blob},{}", name.1.trim_end_matches('\0'))])?;
    }
    git.run(&["commit", "--quiet", "--message", message])
}
