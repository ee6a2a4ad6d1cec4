//! What every command starts from.

use std::path::Path;

use super::arguments::Global;
use super::ui::print;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::journal::Journal;
use crate::model::{self, Server};
use crate::project::Project;
use crate::project::user::UserConfig;
use crate::run::Environment;

/// An exit code. Whatever explains it has been printed.
pub type Exit = u8;

/// The project that a command works in, and how it was called.
pub struct App {
    pub project: Project,
    pub global: Global,
    pub cancel: Cancel,
}

/// The user's server. Commands that need none do not read its settings, so a mistake there does not stop them.
pub struct Connection {
    pub config: UserConfig,
    pub server: Server,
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
        let Global { host, api, max_window, stall_timeout, .. } = self.global.clone();
        let config = UserConfig::load()?;
        let options = model::Options::resolve(&model::Flags { host, api, max_window, stall_timeout }, &config)?;
        Ok(Connection { server: Server::new(options, &self.cancel)?, config })
    }

    pub fn environment<'a>(&'a self, connection: &'a Connection) -> Environment<'a> {
        Environment {
            project: &self.project,
            config: &connection.config,
            server: &connection.server,
            cancel: &self.cancel,
        }
    }
}
