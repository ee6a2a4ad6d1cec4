//! A task as it was written, with the line of each part. `scope` turns it into what is allowed.

mod find;
mod keys;
mod read;
pub mod schema;
#[cfg(test)]
mod tests;
mod write;

use std::path::PathBuf;

pub use self::find::{find, in_folder, looks_like_task, offered};
pub use self::write::{Proposal, ProposedEntry};
use crate::error::{Findings, Result};
use crate::project::form::Placed;
use crate::project::{Ban, Project, Verify, read_settings_text};
use crate::yaml::Document;

pub const DEFAULT_ATTEMPTS: u32 = 3;
pub const DEFAULT_TEMPERATURE: f64 = 0.1;

/// A path, folder or glob in `read`, `write` or `ref`, with what narrows it.
#[derive(Clone, Debug)]
pub struct Entry {
    pub path: Placed<String>,
    pub functions: Vec<Placed<String>>,
    pub banned: Vec<Placed<String>>,
    pub locked: Vec<Placed<String>>,
    pub new: Vec<Placed<String>>,
    pub imports: Option<bool>,
    pub outline: Option<bool>,
}

#[derive(Clone, Debug, Default)]
pub struct Task {
    /// How messages and records call it: its path from the root, where it has one.
    pub name: String,
    pub file: Option<PathBuf>,
    pub text: String,
    pub prompt: String,
    pub models: Vec<String>,
    pub temperature: Option<f64>,
    pub read_all: bool,
    pub read: Vec<Entry>,
    pub write: Vec<Entry>,
    pub bans: Vec<Ban>,
    pub references: Vec<Entry>,
    pub errors: Vec<Placed<String>>,
    pub verify: Option<Verify>,
    pub verify_timeout: Option<u64>,
    pub attempts: Option<u32>,
    pub needs: Vec<Placed<String>>,
    pub report: bool,
    pub tips: bool,
    pub drop_backup: bool,
    /// The mistakes that reading it found. A task with errors is kept so that the rest can be checked too.
    pub findings: Findings,
}

impl Task {
    /// Fails only when nothing can be read from it.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let task = read::task(&Document::parse(name, text)?);
        Ok(Self { name: name.to_owned(), text: text.to_owned(), ..task })
    }

    /// Reads standard input when `file` is `None`.
    pub fn load(project: &Project, file: Option<PathBuf>) -> Result<Self> {
        let name = file.as_deref().map_or("<stdin>".to_owned(), |file| match project.within_root(file) {
            Some(path) => path.to_string(),
            None => file.display().to_string(),
        });
        let task = Self::parse(&name, &read_settings_text(file.as_deref(), &name)?)?;
        Ok(Self { file, ..task })
    }
}
