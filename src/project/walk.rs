//! Lists the project's files.

use std::collections::HashSet;
use std::path::PathBuf;

use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{Project, RelPath};
use crate::error::{Error, Result};

/// Skipped whatever the profile is.
const ALWAYS_SKIPPED: &[&str] = &[
    "node_modules/", "__pycache__/", ".venv/", ".hg/", ".svn/", ".idea/", ".vs/", ".history/", ".ipynb_checkpoints/",
    ".DS_Store",
];
/// What editors and merge tools leave beside a file holds its banned definitions too.
pub const BACKUPS: &[&str] = &["*~", "*.bak", "*.orig", "*.rej", "*.old", "*.save", r"\#*#", ".*.sw?"];

#[derive(Clone, Debug)]
pub struct Walked {
    pub path: RelPath,
    pub is_link: bool,
}

impl Project {
    /// The files under `folder` that neither git nor the profile leaves out, in order. No link is followed.
    pub fn source_files(&self, folder: &RelPath) -> Result<Vec<Walked>> {
        Ok(self.files_of(&self.source_walk(folder)?))
    }

    /// The folders that such files are in, or would be in.
    pub(super) fn source_folders(&self) -> Result<Vec<PathBuf>> {
        let entries = self.source_walk(&RelPath::default())?.build().flatten();
        Ok(entries
            .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_dir()))
            .map(|entry| entry.into_path())
            .collect())
    }

    fn skipped(&self) -> Result<Gitignore> {
        let mut skipped = GitignoreBuilder::new(self.root());
        let profiles = self.profiles()?;
        let of_profiles = profiles.iter().flat_map(|profile| &profile.skip).map(String::as_str);
        let invalid = |cause| Error::usage(format!("a profile's `skip` list is not valid: {cause}"));
        for pattern in ALWAYS_SKIPPED.iter().chain(BACKUPS).copied().chain(of_profiles) {
            skipped.add_line(None, pattern).map_err(invalid)?;
        }
        skipped.build().map_err(invalid)
    }

    fn source_walk(&self, folder: &RelPath) -> Result<WalkBuilder> {
        let skipped = self.skipped()?;
        let mut walk = WalkBuilder::new(self.absolute(folder));
        // An ignore file above a project that is in no repository is none of git's business.
        let in_repository = self.root().ancestors().any(|folder| folder.join(".git").exists());
        walk.hidden(false).ignore(false).require_git(in_repository).parents(in_repository || !folder.is_root());
        walk.filter_entry(move |entry| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            !is_private(entry) && !skipped.matched(entry.path(), is_folder).is_ignore()
        });
        Ok(walk)
    }

    /// Every file under `folder`, ignored or not, outside `.git` and `.inlane`.
    pub fn all_files(&self, folder: &RelPath) -> Vec<Walked> {
        let mut walk = WalkBuilder::new(self.absolute(folder));
        self.files_of(walk.standard_filters(false).filter_entry(|entry| !is_private(entry)))
    }

    /// Every file, ignored or not, outside the folders that tools can fill again.
    pub fn lasting_files(&self) -> Result<Vec<Walked>> {
        let skipped = self.skipped()?;
        let is_made_by_tools = move |folder: &std::path::Path| {
            skipped.matched(folder, true).is_ignore()
                || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|mark| folder.join(mark).exists())
        };
        let mut walk = WalkBuilder::new(self.root());
        walk.standard_filters(false).filter_entry(move |entry| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            !(is_private(entry) || (is_folder && is_made_by_tools(entry.path())))
        });
        Ok(self.files_of(&walk))
    }

    /// Every regular file that a command can reach by a path in the project, with that path and its own.
    ///
    /// A name that is not UTF-8 is given as near as may be. A link to a folder is followed where it leaves the project,
    /// or where it `matters`, since the rest is reached by other names.
    pub fn reachable_files<'a>(
        &'a self,
        matters: &'a dyn Fn(&RelPath) -> bool,
    ) -> impl Iterator<Item = (RelPath, PathBuf)> + 'a {
        let (mut pending, mut followed) = (vec![(RelPath::default(), self.root().to_owned())], HashSet::new());
        std::iter::from_fn(move || {
            loop {
                let (name, path) = pending.pop()?;
                if path.is_file() {
                    return Some((name, path));
                }
                if let Some(target) = path.is_symlink().then(|| dunce::canonicalize(&path).ok()).flatten() {
                    let is_apart = !target.starts_with(self.root()) && !self.root().starts_with(&target);
                    let is_wanted = matters(&name) || matters(&name.join("_"));
                    if !((is_apart || is_wanted) && followed.insert((target, is_wanted))) {
                        continue;
                    }
                }
                let entries = std::fs::read_dir(path).into_iter().flatten().flatten();
                let named = entries.map(|entry| (name.join(&entry.file_name().to_string_lossy()), entry.path()));
                pending.extend(named.filter(|(name, _)| !name.is_private()));
            }
        })
    }

    fn files_of(&self, walk: &WalkBuilder) -> Vec<Walked> {
        let file = |entry: ignore::DirEntry| {
            let kind = entry.file_type().filter(|kind| kind.is_file() || kind.is_symlink())?;
            let path = RelPath::from_native(entry.path().strip_prefix(self.root()).ok()?)?;
            Some(Walked { path, is_link: kind.is_symlink() })
        };
        let mut files: Vec<Walked> = walk.build().flatten().filter_map(file).collect();
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        files
    }
}

fn is_private(entry: &ignore::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() > 0 && name.starts_with('.') && RelPath::default().join(&name).is_private()
}
