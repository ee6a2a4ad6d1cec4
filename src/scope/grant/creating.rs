//! New files, and files that follow their class to a new name. Both need `create: true` on their folder.

use super::workspace::{FileId, Workspace};
use crate::limits;
use crate::project::{Format, RelPath};
use crate::scope::mask::is_secret;
use crate::scope::{Released, Scope, WorkingCopy};

/// Why a file cannot be made or taken away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Denial {
    NeedsTheKey,
    Exists,
    /// Banned, locked, hidden, or reached through a link.
    Protected,
    TooMany,
}

impl Denial {
    pub fn cause(&self, path: &str) -> String {
        match self {
            Self::NeedsTheKey => format!("{path} would be a new file, and the task lets none be made there"),
            Self::Exists => format!("{path} is there already"),
            Self::Protected => format!("{path} is banned, locked, hidden or behind a link"),
            Self::TooMany => {
                format!("{path} would be one more than the {} new files that a run may make", limits::NEW_FILES)
            }
        }
    }

    pub fn cure(&self) -> &'static str {
        match self {
            Self::NeedsTheKey => {
                "To allow it, set `create: true` on its folder under `write`, or give `edit` --create."
            }
            Self::Exists | Self::Protected => "Choose another name.",
            Self::TooMany => "Split the task, or name the files under `write`.",
        }
    }
}

impl Scope<'_> {
    /// The folders in which files may be made, for the model.
    pub fn creatable(&self) -> Released {
        let folders: Vec<String> = self.creatable.iter().map(|folder| format!("{folder}/")).collect();
        self.view.masks.release(&folders.join(", "))
    }

    fn check_in_reach(&self, path: &RelPath) -> Result<(), Denial> {
        let gate = &self.view.gate;
        let below = self.creatable.iter().filter_map(|folder| path.below(folder)).filter(|rest| !rest.is_root());
        let rest = below.min_by_key(|rest| rest.as_str().len()).ok_or(Denial::NeedsTheKey)?;
        let is_odd = |name: &str| {
            name.starts_with(['.', '-'])
                || name.ends_with(['.', ' '])
                || name.contains(|c: char| c.is_control() || "\\:*?\"<>|".contains(c))
        };
        let is_free = gate.clear(path).is_ok_and(|real| gate.sweepable(path, real).as_ref() == Ok(path))
            && gate.lock_on(path).is_none();
        if is_free && !is_secret(path) && !rest.as_str().split('/').any(is_odd) {
            Ok(())
        } else {
            Err(Denial::Protected)
        }
    }
}

impl Workspace {
    /// An empty copy of a file that is yet to be made.
    pub fn create(&mut self, scope: &Scope, path: &RelPath) -> Result<FileId, Denial> {
        self.create_as(scope, path, Format::for_new_file(scope.view.gate.project.settings.encoding))
    }

    pub fn create_as(&mut self, scope: &Scope, path: &RelPath, format: Format) -> Result<FileId, Denial> {
        if let Some(file) = self.ids().find(|&file| self[file].path() == path && self[file].is_new_file()) {
            return Ok(file);
        }
        scope.check_in_reach(path)?;
        let dir = scope.view.gate.project.dir();
        // Two names that differ only in case are one file on macOS and Windows.
        let beside = dir.read_dir(path.parent()).into_iter().flatten().flatten();
        let mut names = beside.filter_map(|entry| entry.file_name().into_string().ok());
        let is_made =
            |copy: &WorkingCopy| copy.is_new_file() && copy.path().as_str().eq_ignore_ascii_case(path.as_str());
        if names.any(|name| name.eq_ignore_ascii_case(path.file_name()))
            || self.iter().any(is_made)
            || path.folders().any(|it| dir.is_file(it))
        {
            return Err(Denial::Exists);
        } else if self.iter().filter(|copy| copy.is_new_file() && !copy.is_listed()).count() >= limits::NEW_FILES {
            return Err(Denial::TooMany);
        }
        let mut grant = scope.view.grant_whole(path, None, &scope.raw_prompt).map_err(|_| Denial::Protected)?;
        grant.format = format;
        Ok(self.push(WorkingCopy::new(grant)))
    }

    /// The file at `path`, if all of it may go. That may also be one which only accompanies a granted file, as `.meta` does.
    pub fn removable(&mut self, scope: &Scope, path: &RelPath) -> Result<FileId, Denial> {
        scope.check_in_reach(path)?;
        let accompanies = || scope.writable().any(|it| *it == path.parent().join(path.stem()));
        let file = match self.open(scope, path) {
            Some(file) => file,
            None if accompanies() => {
                self.push(scope.view.grant_swept(path, &scope.around, &scope.raw_prompt).ok_or(Denial::Protected)?)
            }
            None => return Err(Denial::Protected),
        };
        // A ban or a lock on a part names the path, and would not follow.
        let grant = &self[file].grant;
        if self[file].is_whole() && grant.banned.is_empty() && grant.locked.is_empty() {
            Ok(file)
        } else {
            Err(Denial::Protected)
        }
    }

    pub fn remove(&mut self, scope: &Scope, path: &RelPath) -> Result<(), Denial> {
        let file = self.removable(scope, path)?;
        self[file] = self[file].removed();
        Ok(())
    }

    /// Gives the file's text a new path, and takes the old one away.
    pub fn move_file(&mut self, scope: &Scope, from: &RelPath, to: &RelPath) -> Result<FileId, Denial> {
        let old = self.removable(scope, from)?;
        let new = self.create_as(scope, to, self[old].grant.format)?;
        if self[new].is_changed() {
            return Err(Denial::Exists);
        }
        self[new] = self[new].revise(self[old].code().clone()).map_err(|_| Denial::Protected)?;
        self[old] = self[old].removed();
        self.successors.push((old, new));
        Ok(new)
    }

    /// The file that has the text of `file` now.
    pub fn successor(&self, file: FileId) -> FileId {
        self.successors.iter().fold(file, |file, &(old, new)| if old == file { new } else { file })
    }
}
