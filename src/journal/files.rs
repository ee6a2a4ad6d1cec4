//! Puts new contents in the place of the project's files: temporary files first, then renames.

use std::io;
use std::path::Path;

use super::entry::{self, Change};
use super::{Journal, disk};
use crate::error::{Doing, Error, Result};
use crate::project::{REPORT_FILE, RelPath};

impl Journal<'_> {
    /// The report is inlane's own file, so it is not journalled. A link in its place is replaced, not followed.
    pub fn write_report(&self, text: &str) -> Result<()> {
        disk::create(self.project.dir(), Path::new(REPORT_FILE), text.as_bytes(), None)
            .map(drop)
            .doing(format_args!("write {REPORT_FILE}"))
    }

    /// Makes each file its `after`, unless one is no longer its `before`: then those are returned.
    pub(super) fn replace(&self, changes: &[Change]) -> Result<Vec<RelPath>> {
        let dir = self.project.dir();
        let in_place: Vec<bool> = changes.iter().map(|change| self.project.has_hard_links(&change.path)).collect();
        // All the space is taken before the first file changes.
        for (change, _) in changes.iter().zip(&in_place).filter(|(_, in_place)| !**in_place) {
            self.stage(change).doing(format_args!("write {}", change.path))?;
        }
        let mut stale = Vec::new();
        for change in changes {
            if self.current(&change.path)? != change.before {
                stale.push(change.path.clone());
            }
        }
        for (change, in_place) in changes.iter().zip(in_place).filter(|_| stale.is_empty()) {
            let path = change.path.as_ref();
            match &change.after {
                None => disk::remove_file(dir, path),
                Some(bytes) if in_place => disk::overwrite(dir, path, bytes),
                Some(_) => disk::rename(dir, temporary(&change.path).as_ref(), path),
            }
            .doing(format_args!("write {}", change.path))?;
            disk::sync_folder(dir, change.path.parent().as_ref());
        }
        Ok(stale)
    }

    fn stage(&self, change: &Change) -> io::Result<()> {
        let (Some(bytes), dir) = (&change.after, self.project.dir()) else { return Ok(()) };
        if !dir.is_dir(change.path.parent()) {
            disk::create_folder(dir, change.path.parent().as_ref(), false)?;
        }
        let file =
            disk::create(dir, temporary(&change.path).as_ref(), bytes, self.mode_of(&change.path).or(change.mode))?;
        let Ok(old) = dir.metadata(&change.path) else { return Ok(()) };
        #[cfg(unix)]
        {
            use cap_std::fs::MetadataExt;
            // Only root may give a file away, and only root needs to.
            _ = std::os::unix::fs::fchown(&file, Some(old.uid()), Some(old.gid()));
            if let Ok(old) = dir.open(&change.path) {
                copy_attributes(&old.into_std(), &file.try_clone()?.into_std());
            }
        }
        file.set_permissions(old.permissions())
    }

    pub(super) fn mode_of(&self, path: &RelPath) -> Option<u32> {
        #[cfg(unix)]
        return self
            .project
            .dir()
            .metadata(path)
            .ok()
            .map(|metadata| cap_std::fs::MetadataExt::mode(&metadata) & 0o777);
        #[cfg(not(unix))]
        return self.project.dir().metadata(path).ok().and(None);
    }

    /// A path that has become a link is refused: it may lead to a file that no run was granted.
    pub(super) fn current(&self, path: &RelPath) -> Result<Option<Vec<u8>>> {
        if !self.project.real(path).is_ok_and(|real| real == *path) {
            let cause = format!("{path} now leads somewhere else, through a link");
            return Err(Error::failed(cause).cure("Put a regular file in its place and try again."));
        }
        self.project.read(path)
    }
}

/// Beside the file, so that the rename stays on one file system; of fixed length, so that any name fits.
pub(super) fn temporary(path: &RelPath) -> RelPath {
    path.parent().join(&format!(".inlane-{}.tmp", &entry::hash(path.file_name().as_bytes())[..12]))
}

/// Access lists and security labels are among them. One that the user may not set is passed over.
#[cfg(unix)]
fn copy_attributes(from: &std::fs::File, to: &std::fs::File) {
    use xattr::FileExt;
    for name in from.list_xattr().into_iter().flatten() {
        _ = from.get_xattr(&name).and_then(|value| to.set_xattr(&name, &value.unwrap_or_default()));
    }
}
