//! What a run depends on beside its task.

use std::time::Duration;

use crate::cancel::Cancel;
use crate::error::Result;
use crate::model::{DEFAULT_MODEL, Flags, Server, Setting};
use crate::project::user::UserConfig;
use crate::project::{Project, SETTINGS_FILE};
use crate::task::Task;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub dry_run: bool,
    pub review: bool,
    /// Any warning fails the run.
    pub strict: bool,
    pub commit: bool,
    pub keep_going: bool,
    /// The finished units of the same big job are not asked for again.
    pub resume: bool,
    /// What a backlog has mended is written even if findings remain.
    pub keeps_progress: bool,
    /// How many units of a big job are sent at once, if not as many as the server says that it takes.
    pub jobs: Option<usize>,
    /// The task spells out a rename or a move. A model may answer questions on it, and writes no code.
    pub is_unaided: bool,
    /// Replaces each task's `attempts` and `for`.
    pub budget: Option<Duration>,
    /// Replaces each task's models, unless empty.
    pub models: Vec<String>,
}

/// Everything outside the tasks that a run depends on.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub project: &'a Project,
    pub config: &'a UserConfig,
    pub server: &'a Server,
    pub cancel: &'a Cancel,
}

/// The user's server. Commands that need none do not read its settings, so a mistake there does not stop them.
pub struct Connection {
    pub config: UserConfig,
    pub server: Server,
}

impl Connection {
    pub fn open(flags: &Flags, cancel: &Cancel) -> Result<Self> {
        let config = UserConfig::load()?;
        Ok(Self { server: Server::new(crate::model::Options::resolve(flags, &config)?, cancel)?, config })
    }

    pub fn environment<'a>(&'a self, project: &'a Project, cancel: &'a Cancel) -> Environment<'a> {
        Environment { project, config: &self.config, server: &self.server, cancel }
    }
}

/// The models for a task that names none.
pub fn default_models(project: &Project, config: &UserConfig) -> Setting<Vec<String>> {
    let default = vec![DEFAULT_MODEL.to_owned()];
    let sources = [
        (&project.settings.models, project.settings_file().unwrap_or(SETTINGS_FILE)),
        (&config.models, "your config"),
        (&default, "the default"),
    ];
    let (models, origin) = sources.into_iter().find(|(models, _)| !models.is_empty()).unwrap_or(sources[2]);
    Setting { value: with_ladders(project, models), origin }
}

fn with_ladders(project: &Project, names: &[String]) -> Vec<String> {
    names
        .iter()
        .flat_map(|name| project.settings.ladders.get(name).cloned().unwrap_or_else(|| vec![name.clone()]))
        .collect()
}

impl Environment<'_> {
    /// The models to try for `task`, in order. Never empty.
    pub fn ladder(&self, task: &Task, options: &Options) -> Vec<String> {
        match [&options.models, &task.models].into_iter().find(|models| !models.is_empty()) {
            Some(names) => with_ladders(self.project, names),
            None => default_models(self.project, self.config).value,
        }
    }
}
