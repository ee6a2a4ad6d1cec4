//! One unit of a big job: a small run of its own, whose result is a change in memory.

use std::collections::HashMap;

use regex::Regex;

use crate::dialect::Dialect;
use crate::error::{Error, Result};
use crate::intent::{Origin, Stated, Step};
use crate::journal::Change;
use crate::project::RelPath;
use crate::project::form::Written;
use crate::run::asker::Asker;
use crate::run::conversation::Conversation;
use crate::run::guided::Guided;
use crate::run::prepared::Prepared;
use crate::run::retry::{Allowance, Attempts, Basis, RetryOptions, Stop};
use crate::run::worker::{WorkOptions, Worker};
use crate::run::{checker, landing, replay};
use crate::scope::{Place, Released, Scope, Screened, WorkingCopy, fill};
use crate::syntax::{Name, Span};
use crate::task::{DEFAULT_ATTEMPTS, DEFAULT_TEMPERATURE, ProposedEntry, Task};

/// The job's changes so far, which a unit starts from.
pub type Base = HashMap<RelPath, Change>;

#[derive(Clone)]
pub struct Unit {
    /// For people.
    pub title: String,
    /// The same for the same work in a later run.
    pub key: String,
    /// How many findings or files it stands for.
    pub weight: usize,
    pub model: String,
    pub focus: Focus,
    /// An edit of another unit, or what the user has said in review.
    pub advice: Released,
    /// What has become of its earlier tries.
    pub setbacks: Screened,
}

#[derive(Clone)]
pub enum Focus {
    /// With `only`, the matches in the definitions of those names; an empty name stands for the rest of the file.
    Matches {
        pattern: Regex,
        path: RelPath,
        only: Option<Vec<String>>,
    },
    Findings {
        write: Vec<ProposedEntry>,
        read: Vec<ProposedEntry>,
        output: Screened,
    },
}

/// What `Focus::Matches` calls a place.
pub fn name_of(place: &Place, copy: &WorkingCopy) -> String {
    place.definition_in(copy.code()).map_or(String::new(), |id| copy.code().name_of(id))
}

fn open(whole: &Scope, base: &Base, path: &RelPath) -> Result<WorkingCopy> {
    let copy = whole.copy_of(path).ok_or_else(|| Error::failed(format!("{path} is no longer granted")))?;
    base.get(path).map_or(Ok(copy.clone()), |change| replay::onto_copy(whole, &copy, change))
}

/// With `names`, only those definitions may change. The second list is tried only if the fault lies there.
fn narrowed(copy: &WorkingCopy, names: Option<[&[String]; 2]>) -> Result<WorkingCopy> {
    let find = |name: &String| copy.code().find(&Name::parse(name, copy.code())).ok();
    let written = |name: &String| Written { value: name.clone(), place: Default::default() };
    let only = names.map(|[own, fallback]| {
        (own.iter().chain(fallback).filter_map(find).collect(), fallback.iter().map(written).collect())
    });
    copy.for_a_unit(only)
        .map_err(|breach| Error::failed(format!("the change to {} is not allowed: {breach}", copy.path())))
}

impl Unit {
    pub fn prepare<'p>(&self, whole: &Scope<'p>, task: &Task, base: &Base) -> Result<Prepared<'p>> {
        let mut prepared = match &self.focus {
            Focus::Matches { pattern, path, only } => {
                at_matches(whole, task, &open(whole, base, path)?, pattern, only.as_deref())?
            }
            Focus::Findings { write, read, output } => {
                let copy = |entry: &ProposedEntry| {
                    let names = [&entry.functions[..], &entry.fallback];
                    let copy = open(whole, base, &whole.view.gate.project().relative(&entry.path)?)?;
                    narrowed(&copy, Some(names).filter(|_| !entry.is_whole()))
                };
                let is_sent = |path: &RelPath, names: &[String]| {
                    read.iter()
                        .any(|it| it.path == path.as_str() && names.iter().any(|name| it.functions.contains(name)))
                };
                let scope = whole.part(write.iter().map(copy).collect::<Result<_>>()?, is_sent);
                Prepared::without_checks(scope, task, whole.release_screened(output))
            }
        };
        let setbacks = whole.release_screened(&self.setbacks);
        let setbacks = if setbacks.is_empty() { setbacks } else { setbacks.fenced("") };
        let wording = "Earlier tries were taken back. Do it so that the check finds nothing new. If the new findings only \
                       came to light, and lie in code that you may not change, give the same change again.\n{}";
        prepared.last_change = Released::join([&self.advice, &fill(wording, &[&setbacks])], "\n\n");
        Ok(prepared)
    }

    pub fn work(&self, asker: Asker, task: &Task) -> Result<Vec<Change>, Stop> {
        let options = WorkOptions {
            temperature: task.temperature.unwrap_or(DEFAULT_TEMPERATURE),
            wants_review: false,
            later: &[],
            sweeper: None,
            is_one_of_many: matches!(self.focus, Focus::Matches { .. }),
        };
        let mut worker: Box<dyn Worker> = match asker.fit().dialect.value {
            Dialect::Conversation => Box::new(Conversation::new(asker, options, None)),
            Dialect::Guided => Box::new(Guided::new(asker, options)),
        };
        let allowance = Allowance { attempts: task.attempts.unwrap_or(DEFAULT_ATTEMPTS), deadline: None };
        let outcome = until_whole(&mut *worker, &mut Attempts::new(allowance, RetryOptions::default()), task);
        let files = worker.finish();
        outcome.and_then(|()| Ok(landing::changes(&files)?))
    }
}

fn at_matches<'p>(
    whole: &Scope<'p>,
    task: &Task,
    copy: &WorkingCopy,
    pattern: &Regex,
    only: Option<&[String]>,
) -> Result<Prepared<'p>> {
    let own = |copy: &WorkingCopy| {
        let mut places = copy.matching_places(pattern);
        places.retain(|(place, _)| only.is_none_or(|names| names.contains(&name_of(place, copy))));
        places
    };
    let names: Vec<String> =
        if copy.is_whole() { Vec::new() } else { own(copy).iter().map(|(place, _)| name_of(place, copy)).collect() };
    let copy = narrowed(copy, (!copy.is_whole()).then_some([&names, &[]]))?;
    let (places, matches): (Vec<Place>, Vec<Vec<Span>>) = own(&copy).into_iter().unzip();
    let matches = copy.show_matches(&matches.concat());
    let mut prepared = Prepared::without_checks(whole.part(vec![copy], |_, _| true), task, Released::default());
    let steps =
        prepared.files.ids().flat_map(|file| places.iter().map(move |it| Step::write(file, it.clone(), Origin::Task)));
    prepared.stated = Stated { steps: steps.collect(), matches, ..Stated::default() };
    Ok(prepared)
}

fn until_whole(worker: &mut dyn Worker, attempts: &mut Attempts, task: &Task) -> Result<(), Stop> {
    let mut basis = Basis::Task;
    loop {
        let mut setback = worker.work(basis, attempts)?;
        if setback.is_none() && task.keeps_checks {
            let (asker, files) = worker.parts();
            setback = checker::weakened(asker, files)?;
        }
        let Some(setback) = setback else { return Ok(()) };
        basis = attempts.after(setback)?;
    }
}
