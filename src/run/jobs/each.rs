//! One change in many files: the task is done at every match of a pattern, in a unit for each file.

use std::cell::RefCell;

use regex::Regex;

use super::crew::{Answer, Job, Tally};
use super::unit::{Base, Focus, Unit, name_of};
use crate::error::{Error, Kind, Problem, Result};
use crate::journal::record::{StepOutcome, StepRecord};
use crate::run::asker::Asker;
use crate::run::context::RunContext;
use crate::run::prepared::Prepared;
use crate::run::retry::Stop;
use crate::run::worker::Sweeper;
use crate::run::{replay, report};
use crate::scope::{FileId, Place, Released, WorkingCopy, Workspace};
use crate::syntax::lines;
use crate::task::Task;
use crate::tokens::{self, Budget};
use crate::words;

/// If none of this many changes anything, the rest go without an example.
const MOST_ASKED_ALONE: usize = 3;
const MOST_FAILURES_NAMED: usize = 10;

pub struct Each<'a> {
    job: Job<'a>,
    patterns: RefCell<Vec<Regex>>,
}

/// The units of one file, in the order in which they are done. There are several if its places do not fit into `room`.
fn units_of(copy: &WorkingCopy, pattern: &Regex, room: usize, model: &str) -> Vec<Unit> {
    let (places, mut budget) = (copy.matching_places(pattern), Budget(0));
    let mut batches: Vec<Vec<&Place>> = Vec::new();
    // What lies outside the definitions has no name to be told by, so it stays together.
    let (named, rest): (Vec<&Place>, Vec<&Place>) =
        places.iter().map(|(place, _)| place).partition(|it| matches!(it, Place::Definition(_)));
    for (position, &place) in rest.iter().chain(&named).enumerate() {
        let tokens = if matches!(place, Place::File) { 0 } else { place.shown(copy).tokens().min(room) };
        if batches.is_empty() || !(budget.spend(tokens) || position < rest.len()) {
            budget = Budget(room - tokens);
            batches.push(Vec::new());
        }
        batches.last_mut().into_iter().for_each(|batch| batch.push(place));
    }
    let unit = |batch: &Vec<&Place>| {
        let only = (batches.len() > 1).then(|| batch.iter().map(|place| name_of(place, copy)).collect());
        let texts: Vec<&str> =
            batch.iter().filter_map(|it| it.span_in(copy.code())).map(|it| copy.code().slice(&it)).collect();
        Unit {
            title: if only.is_some() { format!("{} and on", batch[0].describe(copy)) } else { copy.path().to_string() },
            key: format!("{pattern}\n{}\n{texts:?}", copy.path()),
            weight: 1,
            model: model.to_owned(),
            focus: Focus::Matches { pattern: pattern.clone(), path: copy.path().clone(), only },
            advice: Released::default(),
            setbacks: Default::default(),
        }
    };
    batches.iter().map(unit).collect()
}

/// The first unit of each file, then the second of each that has one, and so on.
fn waves(
    prepared: &Prepared,
    files: &mut Workspace,
    pattern: &Regex,
    room: usize,
    model: &str,
) -> Vec<Vec<(FileId, Unit)>> {
    files.open_matching(&prepared.scope, pattern);
    let mut ids: Vec<FileId> = files.ids().filter(|&file| !files[file].is_new_file()).collect();
    ids.sort_by_key(|&file| files[file].path());
    let mut waves: Vec<Vec<(FileId, Unit)>> = Vec::new();
    for file in ids {
        for (turn, unit) in units_of(&files[file], pattern, room, model).into_iter().enumerate() {
            waves.resize_with(waves.len().max(turn + 1), Vec::new);
            waves[turn].push((file, unit));
        }
    }
    waves
}

/// For a preview.
pub fn first_unit<'p>(prepared: &Prepared<'p>, task: &Task, room: usize) -> Option<Result<Prepared<'p>>> {
    let waves = waves(prepared, &mut prepared.files.clone(), prepared.each.as_ref()?, room, "");
    Some(waves.first()?.first()?.1.prepare(&prepared.scope, task, &Base::new()))
}

fn example(run: &RunContext, before: &WorkingCopy, after: &WorkingCopy, room: usize) -> Result<Released> {
    let scope = &run.prepared.scope;
    let changed = report::lines_between(before.source(), after.source(), scope);
    let mut budget = Budget(room);
    let text =
        changed.lines().take_while(|line| budget.spend(tokens::estimate(line) + 1)).collect::<Vec<_>>().join("\n");
    if !text.contains("\n+") && text.len() < changed.trim_end().len() {
        return Ok(Released::default());
    }
    let released = scope.release_unchanged(&[text], run.environment.cancel)?.into_iter().flatten().next();
    Ok(released
        .map_or_else(Released::default, |it| Released::fill("Elsewhere the task was done so:\n{}", &[&it.fenced("")])))
}

impl<'a> Each<'a> {
    pub fn new(job: Job<'a>) -> Self {
        Self { job, patterns: RefCell::default() }
    }

    pub fn remaining_matches(&self, files: &Workspace) -> Vec<String> {
        let mut copies: Vec<&WorkingCopy> = files.iter().collect();
        copies.sort_by_key(|copy| copy.path());
        let of_file = |copy: &WorkingCopy| {
            let starts: Vec<usize> = lines::with_offsets(&copy.code().text).map(|(at, _)| at).collect();
            let patterns = self.patterns.borrow();
            let spans = patterns.iter().flat_map(|pattern| copy.matches(pattern));
            let numbers: std::collections::BTreeSet<usize> =
                spans.map(|span| starts.partition_point(|&at| at <= span.start)).collect();
            numbers.into_iter().map(|line| format!("{}:{line}", copy.path())).collect::<Vec<_>>()
        };
        if self.patterns.borrow().is_empty() { Vec::new() } else { copies.into_iter().flat_map(of_file).collect() }
    }
}

impl Sweeper for Each<'_> {
    fn sweep(
        &self,
        asker: &mut Asker,
        files: &mut Workspace,
        pattern: &Regex,
        steps: &mut Vec<StepRecord>,
    ) -> Result<(), Stop> {
        self.patterns.borrow_mut().push(pattern.clone());
        let mut waves = waves(asker.prepared, files, pattern, asker.fit().budgets.places, &asker.model().name);
        let for_example = asker.fit().budgets.related;
        let total = waves.iter().map(Vec::len).sum();
        let (run, mut tally) = (&mut asker.context(), Tally { left: total, total, noun: "file" });
        tally.tell(
            run.observer,
            &format!("`{pattern}` matches in {}", words::count(waves.first().map_or(0, Vec::len), "file")),
        );
        let (mut advice, mut asked_alone, mut failures, mut has_changed) = (Released::default(), 0, Vec::new(), false);
        for wave in &mut waves {
            while !wave.is_empty() {
                let is_alone = !has_changed && asked_alone < MOST_ASKED_ALONE;
                asked_alone += usize::from(is_alone);
                let batch = wave.drain(..if is_alone { 1 } else { wave.len() });
                let (ids, units): (Vec<FileId>, Vec<Unit>) =
                    batch.map(|(file, unit)| (file, Unit { advice: advice.clone(), ..unit })).unzip();
                let answers = self.job.have_done(run, files, &units, &mut tally)?;
                for ((file, unit), Answer { changes, steps: own, .. }) in ids.into_iter().zip(&units).zip(answers) {
                    let before = files[file].clone();
                    steps.extend(own);
                    match changes.and_then(|all| {
                        all.first().map(|it| replay::onto_copy(&run.prepared.scope, &before, it)).transpose()
                    }) {
                        Ok(None) => {}
                        Ok(Some(after)) => {
                            if !std::mem::replace(&mut has_changed, true) {
                                advice = example(run, &before, &after, for_example)?;
                            }
                            files[file] = after;
                        }
                        Err(error) if error.kind == Kind::Declined => {}
                        Err(error) => {
                            self.job.forget(unit);
                            failures.push(Problem::new(format!("{}: {}", unit.title, error.cause())));
                        }
                    }
                }
            }
        }
        let has_rejections = steps.iter().any(|step| step.outcome == StepOutcome::Rejected);
        verdict(failures, total, files.changed().next().is_some() || has_rejections).map_err(Stop::OutOfAttempts)
    }
}

fn verdict(mut failures: Vec<Problem>, total: usize, has_a_change: bool) -> Result<()> {
    if failures.is_empty() {
        let unchanged = || {
            Error::failed("the model changed nothing at any match")
                .cure("Say more exactly what to do, or try a larger model.")
        };
        return if has_a_change { Ok(()) } else { Err(unchanged()) };
    }
    let cause =
        format!("{} of {} could not be done, so nothing was written", failures.len(), words::count(total, "file"));
    failures.truncate(MOST_FAILURES_NAMED);
    failures.push(Problem::new(cause));
    Err(Error::of(Kind::Failed, failures)
        .cure("The same command with --resume asks only for those, and `inlane apply` writes the others."))
}
