//! What every command starts from.

use std::path::Path;

use super::arguments::Global;
use super::ui::print;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::journal::Journal;
use crate::project::Project;
use crate::run::{Connection, Environment};

/// An exit code. Whatever explains it has been printed.
pub type Exit = u8;

/// The project that a command works in, and how it was called.
pub struct App {
    pub project: Project,
    pub global: Global,
    pub cancel: Cancel,
}

impl App {
    /// Whatever the command, it first takes back a commit that a crash left open.
    pub fn open(folder: &Path, global: &Global, cancel: &Cancel) -> Result<Self> {
        let project = Project::open(folder)?;
        match Journal::recover(&project) {
            Ok(notes) => notes.iter().for_each(|note| print::note(note)),
            Err(error) => error.problems.iter().for_each(print::warning),
        }
        Ok(Self { project, global: global.clone(), cancel: cancel.clone() })
    }

    pub fn connect(&self) -> Result<Connection> {
        Connection::open(&self.global.server(), &self.cancel)
    }

    pub fn environment<'a>(&'a self, connection: &'a Connection) -> Environment<'a> {
        connection.environment(&self.project, &self.cancel)
    }
}
