//! Every step by which the journal changes the disk, so that a test can stop it at each one.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use cap_std::fs::{Dir, DirBuilder, File, OpenOptions};

pub const PRIVATE_FILE: u32 = 0o600;

/// A new file holding `bytes`, synced. `mode` applies on Unix, before any byte is in it.
pub fn create(dir: &Dir, path: &Path, bytes: &[u8], mode: Option<u32>) -> io::Result<File> {
    remove_file(dir, path)?;
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    cap_std::fs::OpenOptionsExt::mode(&mut options, mode.map_or(0o666, |mode| mode & 0o777));
    #[cfg(not(unix))]
    let _ = mode;
    step()?;
    let mut file = dir.open_with(path, options.write(true).create_new(true))?;
    write(&mut file, bytes)?;
    Ok(file)
}

/// For a file with several names, which a rename would part from the others.
pub fn overwrite(dir: &Dir, path: &Path, bytes: &[u8]) -> io::Result<()> {
    write(&mut dir.open_with(path, OpenOptions::new().write(true))?, bytes)
}

fn write(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    for half in bytes.chunks(bytes.len().div_ceil(2).max(1)) {
        step()?;
        file.write_all(half)?;
    }
    step()?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

pub fn rename(dir: &Dir, from: &Path, to: &Path) -> io::Result<()> {
    step()?;
    if cfg!(windows) { rename_patiently(dir, from, to) } else { dir.rename(from, dir, to) }
}

/// Windows replaces neither a read-only file nor one that a virus scanner or an editor has open for a moment.
fn rename_patiently(dir: &Dir, from: &Path, to: &Path) -> io::Result<()> {
    let read_only = dir.metadata(to).map(|it| it.permissions()).ok().filter(|permissions| permissions.readonly());
    if let Some(mut writable) = read_only.clone() {
        writable.set_readonly(false);
        dir.set_permissions(to, writable)?;
    }
    let mut outcome = dir.rename(from, dir, to);
    for milliseconds in [10, 30, 100, 300, 1000] {
        if outcome.as_ref().is_err_and(|error| error.kind() != io::ErrorKind::NotFound) {
            std::thread::sleep(std::time::Duration::from_millis(milliseconds));
            outcome = dir.rename(from, dir, to);
        }
    }
    read_only.into_iter().for_each(|permissions| _ = dir.set_permissions(to, permissions));
    outcome
}

/// Makes the names in a folder durable. Windows, and some file systems elsewhere, cannot.
pub fn sync_folder(dir: &Dir, path: &Path) {
    _ = dir.open(path).and_then(|folder| folder.sync_all());
}

pub fn remove_file(dir: &Dir, path: &Path) -> io::Result<()> {
    step()?;
    dir.remove_file(path).or_else(|error| if is_absent(&error) { Ok(()) } else { Err(error) })
}

pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

pub fn create_folder(dir: &Dir, path: &Path, private: bool) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    cap_std::fs::DirBuilderExt::mode(&mut builder, if private { 0o700 } else { 0o777 });
    #[cfg(not(unix))]
    let _ = private;
    step()?;
    dir.create_dir_with(path, builder.recursive(true))
}

/// A folder that the user has put something in stays.
pub fn remove_folder_if_empty(dir: &Dir, path: &Path) -> io::Result<()> {
    step()?;
    _ = dir.remove_dir(path);
    Ok(())
}

pub fn remove_tree(dir: &Dir, path: &Path) -> io::Result<()> {
    step()?;
    dir.remove_dir_all(path)
}

#[cfg(not(test))]
fn step() -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
use super::disk::fault::step;

#[cfg(test)]
pub mod fault {
    use std::cell::Cell;
    use std::io::{self, ErrorKind};

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Fault {
        /// This step and all after it fail, as if the process had died.
        Crash,
        FullDisk,
    }

    thread_local! {
        static PLANNED: Cell<Option<(Fault, isize)>> = const { Cell::new(None) };
    }

    /// Runs `work` with a fault at that step, and says whether the step was reached.
    pub fn at_step<T>(fault: Fault, step: isize, work: impl FnOnce() -> T) -> (T, bool) {
        PLANNED.set(Some((fault, step)));
        let outcome = work();
        (outcome, PLANNED.take().is_some_and(|(_, left)| left < 0))
    }

    pub fn step() -> io::Result<()> {
        let Some((fault, left)) = PLANNED.get() else { return Ok(()) };
        PLANNED.set(Some((fault, left - 1)));
        match fault {
            Fault::Crash if left <= 0 => Err(io::Error::other("crashed")),
            Fault::FullDisk if left == 0 => Err(ErrorKind::StorageFull.into()),
            _ => Ok(()),
        }
    }
}
