//! The `.inlane/` folder itself: its version, and reading and writing inside it.

use std::cell::RefCell;
use std::io::Read;
use std::path::Path;
use std::rc::Rc;

use cap_std::fs::{Dir, OpenOptions};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::disk::{self, PRIVATE_FILE};
use crate::console::Captured;
use crate::error::{Doing, Error, Result};
use crate::project::pins::Pin;
use crate::project::{Project, RelPath, STATE_FOLDER};

const VERSION: &str = "1";
pub(super) const OVERWRITTEN: &str = "overwritten";
const CONSOLE_FILE: &str = "console.json";
/// Far above anything that inlane writes.
const LARGEST_FILE: u64 = 256 << 20;

pub struct State {
    dir: RefCell<Rc<Dir>>,
}

impl State {
    pub fn existing(project: &Project) -> Result<Option<Self>> {
        match project.dir().symlink_metadata(STATE_FOLDER) {
            Err(error) if disk::is_absent(&error) => return Ok(None),
            Ok(metadata) if !metadata.is_dir() => {
                return Err(Error::failed(".inlane is a file or a link, not a folder").cure("Move it away."));
            }
            _ => {}
        }
        let state = Self { dir: RefCell::new(Rc::new(project.dir().open_dir(STATE_FOLDER).doing("open .inlane")?)) };
        match state.read("version")?.map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned()) {
            Some(version) if version != VERSION => {
                let cause = format!(
                    ".inlane has format `{}`; this inlane reads format {VERSION}",
                    crate::words::headline(&version, 20)
                );
                Err(Error::failed(cause)
                    .cure("Use the newer inlane that wrote it, or move .inlane away to start afresh."))
            }
            _ => Ok(Some(state)),
        }
    }

    pub fn create(project: &Project) -> Result<Self> {
        if Self::existing(project)?.is_none() {
            disk::create_folder(project.dir(), Path::new(STATE_FOLDER), true).doing("create .inlane")?;
        }
        let state = Self::existing(project)?.ok_or_else(|| Error::failed(".inlane vanished as it was made"))?;
        for (name, content) in [(".gitignore", "*"), ("version", VERSION)] {
            if !state.dir().exists(name) {
                state.write(name, format!("{content}\n").as_bytes())?;
            }
        }
        Ok(state)
    }

    pub(super) fn dir(&self) -> Rc<Dir> {
        Rc::clone(&self.dir.borrow())
    }

    /// Makes the folder again if it has been removed, and says whether it had.
    pub(super) fn renew(&self, project: &Project) -> Result<bool> {
        let is_gone = !self.dir().exists("version");
        if is_gone {
            self.dir.replace(Self::create(project)?.dir());
        }
        Ok(is_gone)
    }

    /// Keeps the texts that the checks of a run have overwritten, and gives the folder that holds them.
    pub fn keep_overwritten(project: &Project, run: u64, files: &[(&RelPath, &[u8])]) -> Result<String> {
        // The checks may have removed `.inlane` too.
        let (state, folder) = (Self::create(project)?, format!("{OVERWRITTEN}/{run}"));
        files.iter().try_for_each(|(path, bytes)| state.write(&format!("{folder}/{path}"), bytes))?;
        Ok(format!("{STATE_FOLDER}/{folder}"))
    }

    /// Moves a file or folder from the project into `saved`, and gives its new path.
    pub fn set_aside(&self, project: &Project, path: &RelPath) -> Result<String> {
        let (folder, name) = (self.next_saved_folder()?, path.file_name());
        disk::create_folder(&self.dir(), Path::new(&folder), true)
            .and_then(|()| project.dir().rename(path, &self.dir(), format!("{folder}/{name}")))
            .doing(format_args!("move {name} away"))?;
        Ok(format!("{STATE_FOLDER}/{folder}/{name}"))
    }

    pub(super) fn next_saved_folder(&self) -> Result<String> {
        Ok(format!("saved/{}", self.numbers("saved", "")?.last().map_or(1, |last| last + 1)))
    }

    pub(super) fn lock_file(&self) -> Result<std::fs::File> {
        let file = self.dir().open_with("lock", OpenOptions::new().write(true).create(true));
        file.map(cap_std::fs::File::into_std).doing("open .inlane/lock")
    }

    pub(super) fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let what = format!("read .inlane/{path}");
        match self.dir().metadata(path) {
            Err(error) if disk::is_absent(&error) => return Ok(None),
            Ok(metadata) if !metadata.is_file() => return Err(damaged(path, "it is not a regular file")),
            _ => {}
        }
        let mut bytes = Vec::new();
        self.dir().open(path).and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut bytes)).doing(what)?;
        Ok(Some(bytes))
    }

    pub(super) fn read_json<T: DeserializeOwned>(&self, path: &str) -> Result<Option<T>> {
        self.read(path)?.map(|bytes| serde_json::from_slice(&bytes).map_err(|cause| damaged(path, cause))).transpose()
    }

    /// Readers see the old content or the new, never a part.
    pub(super) fn write(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let temporary = format!("{path}.{}.tmp", std::process::id());
        let (temporary, target) = (Path::new(&temporary), Path::new(path));
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
        let written = folder
            .filter(|folder| !self.dir().is_dir(folder))
            .map_or(Ok(()), |folder| disk::create_folder(&self.dir(), folder, true))
            .and_then(|()| disk::create(&self.dir(), temporary, bytes, Some(PRIVATE_FILE)).map(drop))
            .and_then(|()| disk::rename(&self.dir(), temporary, target));
        if written.is_err() {
            _ = disk::remove_file(&self.dir(), temporary);
        }
        written.doing(format_args!("write .inlane/{path}"))
    }

    pub(super) fn write_json(&self, path: &str, value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_vec_pretty(value)
            .map_err(|cause| Error::failed(format!("could not write {path}: {cause}")))?;
        self.write(path, &json)
    }

    /// The numbers that name the files or folders in `folder`, rising.
    pub(super) fn numbers(&self, folder: &str, ending: &str) -> Result<Vec<u64>> {
        let entries = match self.dir().read_dir(folder) {
            Err(error) if disk::is_absent(&error) => return Ok(Vec::new()),
            entries => entries.doing(format_args!("list .inlane/{folder}"))?,
        };
        let number =
            |name: &str| name.strip_suffix(ending)?.parse::<u32>().ok().filter(|n| format!("{n}{ending}") == name);
        let mut numbers: Vec<u64> =
            entries.flatten().filter_map(|entry| number(entry.file_name().to_str()?)).map(u64::from).collect();
        numbers.sort_unstable();
        Ok(numbers)
    }

    pub fn keep_pins(&self, pins: &[(String, Pin)]) -> Result<()> {
        pins.iter().try_for_each(|(location, pin)| self.write_json(location, pin))
    }

    pub fn captured(&self) -> Result<Option<Captured>> {
        self.read_json(CONSOLE_FILE)
    }

    pub fn keep_captured(&self, captured: &Captured) -> Result<()> {
        self.write_json(CONSOLE_FILE, captured)
    }
}

pub(super) fn damaged(path: &str, cause: impl std::fmt::Display) -> Error {
    Error::failed(format!(".inlane/{path} is damaged: {cause}"))
        .cure("Nothing was changed because of it. Move it out of .inlane to go on without it.")
}
