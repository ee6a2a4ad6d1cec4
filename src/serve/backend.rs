//! The server and the models that the user has chosen, and the threads on which requests use them.

use std::sync::Mutex;
use std::thread::JoinHandle;

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::journal::record::Record;
use crate::limits;
use crate::model::Flags;
use crate::project::Project;
use crate::run::{self, Connection, Environment, Observer, Options, TaskList, TaskOutcome};

#[derive(Clone)]
pub struct Backend {
    pub flags: Flags,
    pub models: Vec<String>,
}

impl Backend {
    pub fn with<T>(
        &self,
        project: &Project,
        cancel: &Cancel,
        work: impl FnOnce(Environment, Options) -> Result<T>,
    ) -> Result<T> {
        let connection = Connection::open(&self.flags, cancel)?;
        work(connection.environment(project, cancel), Options { models: self.models.clone(), ..Options::default() })
    }

    /// The record of the list's one task. A run that fails has one too.
    pub fn run(
        &self,
        project: &Project,
        cancel: &Cancel,
        mut list: TaskList,
        dry_run: bool,
        observer: &mut dyn Observer,
    ) -> Result<Record> {
        list.forget_lines();
        list.findings.check()?;
        let connection = Connection::open(&self.flags, cancel)?;
        let options = Options { models: self.models.clone(), dry_run, ..Options::default() };
        match run::execute(connection.environment(project, cancel), list, &options, observer)?.tasks.pop() {
            Some(TaskOutcome::Ran(record)) => Ok(*record),
            _ => Err(Error::failed("the task did not run")),
        }
    }
}

/// The requests that are under way.
#[derive(Default)]
pub struct Workers(Mutex<Vec<(Cancel, JoinHandle<()>)>>);

impl Workers {
    pub fn start(&self, cancel: &Cancel, work: impl FnOnce() + Send + 'static) {
        let started = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(work);
        if let (Ok(mut all), Ok(thread)) = (self.0.lock(), started) {
            all.retain(|(_, thread)| !thread.is_finished());
            all.push((cancel.clone(), thread));
        }
    }

    /// Returns once each has taken back what it had not finished.
    pub fn stop(&self) {
        let all = self.0.lock().map(|mut all| std::mem::take(&mut *all)).unwrap_or_default();
        all.iter().for_each(|(cancel, _)| cancel.request());
        all.into_iter().for_each(|(_, thread)| _ = thread.join());
    }
}
