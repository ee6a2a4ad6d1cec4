//! The old and new versions of the files that a git diff would show.

use crate::error::{Error, Result};
use crate::limits;
use crate::project::{Project, RelPath};
use crate::run::git;
use crate::scope::{Version, Withheld};
use crate::syntax::Language;

pub enum Against {
    /// All that is not committed, in files that git knows.
    LastCommit,
    Staged,
    /// As `git diff` takes it: one commit, `A..B` or `A...B`.
    Revision(String),
}

/// A tree or a blob would let paths start elsewhere than the bans do, so only commits are taken.
fn commits(project: &Project, written: &str) -> Result<String> {
    let commit = |name: &str| {
        let name = format!("{}^{{commit}}", if name.is_empty() { "HEAD" } else { name });
        let found = git::output(project, &["rev-parse", "--verify", "--quiet", "--end-of-options", &name]).ok();
        let hash = found.map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned());
        hash.filter(|hash| !name.contains(':') && hash.chars().all(|c| c.is_ascii_hexdigit()))
    };
    let written = &written.strip_suffix("^!").map_or(written.to_owned(), |last| format!("{last}^..{last}"));
    let range = ["...", ".."].into_iter().find_map(|dots| Some((written.split_once(dots)?, dots)));
    let hashes = range
        .map_or_else(|| commit(written), |((from, to), dots)| Some(format!("{}{dots}{}", commit(from)?, commit(to)?)));
    hashes.ok_or_else(|| {
        Error::usage(format!("`{written}` names no commit"))
            .cure("Give a commit or a branch, or a range such as main...HEAD.")
    })
}

/// As Cargo.lock and package-lock.json, which are long and written by tools.
fn is_a_lock_file(path: &RelPath) -> bool {
    path.extension() == "lock" || (path.stem().ends_with("-lock") && !Language::is_program(path))
}

/// Also gives what has changed and cannot be read.
pub fn changed(project: &Project, against: &Against) -> Result<(Vec<[Version; 2]>, Vec<Withheld>)> {
    git::output(project, &["rev-parse", "--git-dir"]).map_err(|cause| {
        Error::usage(format!("there is no git repository to review: {cause}"))
            .cure("Run it in one, or use `inlane ask` on the files.")
    })?;
    let base = match against {
        Against::Revision(written) => commits(project, written)?,
        Against::LastCommit if let Ok(head) = commits(project, "HEAD") => head,
        Against::LastCommit | Against::Staged => "--cached".to_owned(),
    };
    let failure = |cause: String| Error::failed(format!("git could not list the change: {cause}"));
    let arguments = [
        "--no-optional-locks",
        "-c",
        "diff.autoRefreshIndex=false",
        "diff",
        "--raw",
        "-z",
        "--no-abbrev",
        "--find-renames",
        "--relative",
        &base,
        "--",
    ];
    let listed = String::from_utf8_lossy(&git::output(project, &arguments).map_err(failure)?).into_owned();
    let (mut fields, mut pairs, mut unreadable) = (listed.split('\0'), Vec::new(), Vec::new());
    while let Some((head, first)) = fields.next().zip(fields.next()) {
        let [old_mode, new_mode, old_hash, new_hash, status] =
            head.trim_start_matches(':').split(' ').collect::<Vec<_>>()[..]
        else {
            break;
        };
        let second = if status.starts_with(['R', 'C']) { fields.next().unwrap_or(first) } else { first };
        let version = |path: &str, mode: &str, hash: Option<&str>| {
            let path = RelPath::parse(path).ok_or("its path cannot be read")?;
            let bytes = match hash {
                _ if mode == "000000" => Vec::new(),
                _ if is_a_lock_file(&path) => return Err("a lock file"),
                _ if !mode.starts_with("100") => return Err("a link or a submodule"),
                None => project.read(&path).map_err(|_| "it cannot be read")?.unwrap_or_default(),
                Some(hash) => git::output(project, &["cat-file", "blob", hash]).map_err(|_| "git does not have it")?,
            };
            if bytes.len() > limits::SOURCE_BYTES { Err("too large") } else { Ok(Version { path, bytes }) }
        };
        let new_hash = Some(new_hash).filter(|_| base == "--cached" || base.contains(".."));
        let pair =
            version(first, old_mode, Some(old_hash)).and_then(|old| Ok([old, version(second, new_mode, new_hash)?]));
        let is_new = |[old, new]: &[Version; 2]| old.bytes != new.bytes || old.path != new.path;
        match pair {
            Ok(pair) if !is_new(&pair) => {}
            Ok([old, new]) if old.bytes == new.bytes => {
                unreadable.push(Withheld {
                    path: second.to_owned(),
                    definition: None,
                    why: "it has only moved".to_owned(),
                });
            }
            Ok(pair) => pairs.push(pair),
            Err(why) => unreadable.push(Withheld { path: second.to_owned(), definition: None, why: why.to_owned() }),
        }
    }
    Ok((pairs, unreadable))
}
