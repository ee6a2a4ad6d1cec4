//! A journal entry: which files a commit changed, with copies of them before and after.

use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::disk::{self, PRIVATE_FILE};
use super::state::{State, damaged};
use crate::error::{Doing, Result};
use crate::project::RelPath;
use crate::scope::Admitted;

const FOLDER: &str = "journal";
const OPEN: &str = "open.json";
const CLOSED: &str = "entry.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Run,
    Undo,
    Redo,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    #[serde(skip)]
    pub number: u64,
    pub action: Action,
    pub runs: Vec<u64>,
    pub time: jiff::Timestamp,
    pub files: Vec<Stored>,
    pub created_folders: Vec<RelPath>,
    pub keeps_copies: bool,
}

/// `before` and `after` are the SHA-256 of the copies; `None` means that there was no file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stored {
    pub path: RelPath,
    before: Option<String>,
    after: Option<String>,
    mode: Option<u32>,
}

/// One file's content before and after; `None` means that there is no file.
#[derive(Clone, Debug)]
pub struct Change {
    pub path: RelPath,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    /// For making the file again once it has been removed.
    pub mode: Option<u32>,
}

impl From<&Admitted> for Change {
    fn from(file: &Admitted) -> Self {
        let (before, after) = (file.before().map(<[u8]>::to_vec), file.after().map(<[u8]>::to_vec));
        Self { path: file.path().clone(), before, after, mode: None }
    }
}

pub fn hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Stored {
    pub fn of(change: &Change) -> Self {
        let [before, after] = [&change.before, &change.after].map(|bytes| bytes.as_deref().map(hash));
        Self { path: change.path.clone(), before, after, mode: change.mode }
    }
}

pub fn folder(number: u64) -> String {
    format!("{FOLDER}/{number}")
}

impl State {
    pub(super) fn entry_numbers(&self) -> Result<Vec<u64>> {
        self.numbers(FOLDER, "")
    }

    pub(super) fn open_entries(&self) -> Result<Vec<u64>> {
        let mut numbers = self.entry_numbers()?;
        numbers.retain(|&number| self.dir().exists(format!("{}/{OPEN}", folder(number))));
        Ok(numbers)
    }

    pub(super) fn open_entry(&self, number: u64) -> Result<Option<Entry>> {
        self.entry(number, OPEN)
    }

    pub(super) fn closed_entry(&self, number: u64) -> Result<Option<Entry>> {
        self.entry(number, CLOSED)
    }

    fn entry(&self, number: u64, name: &str) -> Result<Option<Entry>> {
        let path = format!("{}/{name}", folder(number));
        let Some(entry) = self.read_json::<Entry>(&path)? else { return Ok(None) };
        let protected =
            entry.files.iter().map(|file| &file.path).chain(&entry.created_folders).find(|path| path.is_protected());
        match protected {
            Some(protected) => Err(damaged(&path, format!("it names {protected}, which no run can write"))),
            None => Ok(Some(Entry { number, ..entry })),
        }
    }

    /// The copies come first, so an entry that can be read is always complete.
    pub(super) fn begin_entry(&self, entry: &Entry, changes: &[Change]) -> Result<()> {
        let folder = folder(entry.number);
        self.write_copies(&folder, changes)?;
        self.write_json(&format!("{folder}/{OPEN}"), entry)?;
        [&folder, FOLDER, "."].iter().for_each(|folder| disk::sync_folder(&self.dir(), Path::new(folder)));
        Ok(())
    }

    pub(super) fn write_copies(&self, folder: &str, changes: &[Change]) -> Result<()> {
        disk::create_folder(&self.dir(), Path::new(folder), true).doing("write the journal")?;
        for (index, change) in changes.iter().enumerate() {
            for (side, bytes) in [("before", &change.before), ("after", &change.after)] {
                let path = format!("{folder}/{index}.{side}");
                let copy = |bytes| disk::create(&self.dir(), Path::new(&path), bytes, Some(PRIVATE_FILE));
                bytes.as_deref().map(copy).transpose().doing("write the journal")?;
            }
        }
        Ok(())
    }

    /// A rename, which needs no free space.
    pub(super) fn close_entry(&self, entry: &Entry) -> Result<()> {
        let folder = folder(entry.number);
        let folder = Path::new(&folder);
        disk::rename(&self.dir(), &folder.join(OPEN), &folder.join(CLOSED)).doing("write the journal")?;
        disk::sync_folder(&self.dir(), folder);
        if !entry.keeps_copies {
            for index in 0..entry.files.len() {
                for side in ["before", "after"] {
                    _ = disk::remove_file(&self.dir(), &folder.join(format!("{index}.{side}")));
                }
            }
        }
        Ok(())
    }

    /// The entry goes before its copies, so that it never stands without them.
    pub(super) fn remove_entry(&self, number: u64) -> Result<()> {
        let folder = folder(number);
        let folder = Path::new(&folder);
        [OPEN, CLOSED]
            .iter()
            .try_for_each(|name| disk::remove_file(&self.dir(), &folder.join(name)))
            .and_then(|()| disk::remove_tree(&self.dir(), folder))
            .doing("tidy the journal")
    }

    pub(super) fn changes(&self, entry: &Entry) -> Result<Vec<Change>> {
        self.read_copies(&folder(entry.number), &entry.files)
    }

    pub(super) fn read_copies(&self, folder: &str, files: &[Stored]) -> Result<Vec<Change>> {
        let change = |(index, file): (usize, &Stored)| {
            let copy = |side: &str, expected: &Option<String>| {
                let Some(expected) = expected else { return Ok(None) };
                let path = format!("{folder}/{index}.{side}");
                let bytes = self.read(&path)?.filter(|bytes| hash(bytes) == *expected);
                bytes
                    .map(Some)
                    .ok_or_else(|| damaged(folder, format!("its copy of {} is missing or altered", file.path)))
            };
            let mode = file.mode.map(|mode| mode & 0o777);
            Ok(Change {
                path: file.path.clone(),
                before: copy("before", &file.before)?,
                after: copy("after", &file.after)?,
                mode,
            })
        };
        files.iter().enumerate().map(change).collect()
    }
}
