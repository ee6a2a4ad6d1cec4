//! The threads that work on a list of units.
//!
//! Each has a scope of its own, and only changes and records leave it. So no unit can tell in which order the others end.

use std::collections::HashMap;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc;
use std::time::Instant;

use super::unit::{Base, Unit};
use crate::cancel::Cancel;
use crate::error::{Error, Findings, Kind, Result};
use crate::journal::Change;
use crate::journal::record::Record;
use crate::model::{self, Model, Server};
use crate::project::Project;
use crate::project::user::UserConfig;
use crate::run::asker::Asker;
use crate::run::fit::Purpose;
use crate::run::retry::Stop;
use crate::run::{Environment, Event, Observer};
use crate::scope::{Expected, Scope};
use crate::task::Task;

/// What the threads share.
pub struct Shift<'a> {
    pub project: &'a Project,
    pub config: &'a UserConfig,
    pub cancel: &'a Cancel,
    pub server: model::Options,
    pub task: &'a Task,
    pub around: &'a Expected,
    pub base: Base,
    pub models: HashMap<&'a str, Model>,
    pub units: Vec<(usize, &'a Unit)>,
    pub deadline: Option<Instant>,
    pub next: AtomicUsize,
    /// The largest so far. Ollama would load the model anew for each other one.
    pub window: AtomicUsize,
    pub is_over: AtomicBool,
}

/// A unit's position, its record and how it ended.
pub type Ending = (usize, Record, Result<Vec<Change>, Stop>);

impl Shift<'_> {
    pub fn serve(&self, sender: &mpsc::Sender<Ending>) {
        let mut findings = Findings::default();
        let whole = Scope::resolve(self.project, self.task, self.around, &mut findings);
        let server = findings.check().and_then(|()| Server::new(self.server.clone(), self.cancel));
        while !self.is_over.load(SeqCst)
            && self.deadline.is_none_or(|deadline| Instant::now() < deadline)
            && let Some(&(at, unit)) = self.units.get(self.next.fetch_add(1, SeqCst))
        {
            let mut record = Record::default();
            let outcome = match server.as_ref().map_err(Error::clone) {
                Ok(server) => self.work(&whole, server, unit, &mut record).map_err(weighed),
                Err(error) => Err(Stop::Fatal(error)),
            };
            self.is_over.fetch_or(matches!(outcome, Err(Stop::Fatal(_))), SeqCst);
            _ = sender.send((at, record, outcome));
        }
    }

    fn work(&self, whole: &Scope, server: &Server, unit: &Unit, record: &mut Record) -> Result<Vec<Change>, Stop> {
        let prepared = unit.prepare(whole, self.task, &self.base)?;
        let environment = Environment { project: self.project, config: self.config, server, cancel: self.cancel };
        let mut model = self.models[unit.model.as_str()].clone();
        model.loaded_window = Some(self.window.load(SeqCst)).filter(|&window| window > 0).or(model.loaded_window);
        let mut nobody = Nobody;
        let asker = Asker::new(environment, &prepared, model, Purpose::Change, record, &mut nobody)?;
        self.window.fetch_max(asker.fit().window, SeqCst);
        unit.work(asker, self.task)
    }
}

/// Only the server's failure and the user's wish end the other units too.
fn weighed(stop: Stop) -> Stop {
    match stop {
        Stop::Fatal(error) if !matches!(error.kind, Kind::Server | Kind::Interrupted) => Stop::OutOfAttempts(error),
        stop => stop,
    }
}

/// What a unit has to say is in its record, and the user is asked once it has ended.
struct Nobody;

impl Observer for Nobody {
    fn event(&mut self, _: Event) {}
}
