//! A run that follows up on an earlier one, in the same scope: to correct it, or to write what it did not.

use super::prepared::{FollowUp, Prepared};
use super::{TaskList, positions, replay};
use crate::cancel::Cancel;
use crate::error::{Error, Findings, Problem, Result};
use crate::intent::{Origin, Stated, Step};
use crate::journal::State;
use crate::journal::record::{Outcome, Record, StepOutcome};
use crate::project::form::Written;
use crate::project::{Ban, Project};
use crate::scope::{Gate, Place, Released};
use crate::syntax::{Code, Name};
use crate::task::{Entry, Task};

const MOST_CHANGED_LINES_SHOWN: usize = 60;

impl<'p> TaskList<'p> {
    /// `words` may be empty. `run` is by default the last. `verify`, unless empty, replaces the task's from now on.
    pub fn again(
        project: &'p Project,
        cancel: &Cancel,
        run: Option<u64>,
        words: &str,
        verify: &[String],
    ) -> Result<Self> {
        Self::following(project, cancel, State::with_run(project, run)?, words, verify, false)
    }

    /// After a run whose change the user has not let be written: on the same grant, from the files as they are.
    pub fn instead(project: &'p Project, cancel: &Cancel, run: u64, words: &str) -> Result<Self> {
        Self::following(project, cancel, State::with_run(project, Some(run))?, words, &[], true)
    }

    fn following(
        project: &'p Project,
        cancel: &Cancel,
        (state, earlier): (State, Record),
        words: &str,
        verify: &[String],
        is_rejected: bool,
    ) -> Result<Self> {
        let mut task = task_of(project, &state, &earlier)?;
        if !verify.is_empty() {
            task.replace_verify(verify.to_vec());
        }
        task.models = if earlier.models.is_empty() { task.models } else { vec![earlier.model().to_owned()] };
        task.prompt = match words.trim() {
            words if is_rejected => {
                format!("{words}\nThis follows a task whose change was not accepted: {}", earlier.prompt)
            }
            "" if earlier.stands() => format!("{}\nYour change for this was not right. Correct it.", earlier.prompt),
            "" => earlier.prompt.clone(),
            words if earlier.stands() => format!("{words}\nThis follows a task that is done: {}", earlier.prompt),
            words => format!("{}\n{words}", earlier.prompt),
        };
        let unwritten =
            if is_rejected || earlier.outcome == Outcome::Done { Vec::new() } else { state.result(earlier.id)? };
        let failed = earlier.checks.last().filter(|check| !check.passed() && !unwritten.is_empty());
        let output = failed.map_or("", |check| &check.output);
        if earlier.stands() || failed.is_some() {
            let place = task.write.first().map(|entry| entry.path.place.clone()).filter(|_| !output.is_empty());
            task.errors = Vec::from_iter(place.map(|place| Written { value: output.to_owned(), place }));
        }
        // Once the matches are done, what is left to correct is no big job.
        task.each.take_if(|_| earlier.stands() || failed.is_some());
        let mut list = Self::of_earlier(project, cancel, task)?;
        let Some(prepared) = &mut list.first else { return Ok(list) };
        let mut is_in_place = earlier.stands();
        if !unwritten.is_empty() {
            match replay::onto(&prepared.scope, &prepared.files, &unwritten) {
                Ok(files) => {
                    (is_in_place, prepared.files) = (true, files);
                    prepared.stated =
                        if prepared.each.is_some() { Stated::default() } else { steps_after_replay(prepared, output) };
                }
                Err(error) => prepared.warnings.push(Problem::new(format!("{}, so this starts afresh", error.cause()))),
            }
        }
        let lines: Vec<&str> = earlier.changed_lines.lines().take(MOST_CHANGED_LINES_SHOWN).collect();
        if !lines.is_empty() {
            let wording = match is_in_place {
                true => "Your last change, which is in the code now:\n{}",
                false => "Your last change, which has been taken back:\n{}",
            };
            let lines = prepared.scope.release_remark(&lines.join("\n"), cancel)?;
            prepared.last_change = Released::fill(wording, &[&lines.fenced("")]);
        }
        prepared.follow_up = Some(FollowUp { earlier, only_applies: false });
        Ok(list)
    }

    /// A dry run's change is verified now. A failed run's is known to fail, so it meets only the project's `checks`.
    pub fn applying(project: &'p Project, cancel: &Cancel, run: Option<u64>) -> Result<Self> {
        let (state, earlier) = State::with_run(project, run)?;
        let (id, changes) = (earlier.id, state.result(earlier.id)?);
        if earlier.outcome == Outcome::Done || changes.is_empty() {
            let why = if earlier.outcome == Outcome::Done { "was written when it ran" } else { "has left no change" };
            return Err(Error::failed(format!("run {id} {why}, so there is nothing to apply")).cure(
                "`inlane history` lists the dry runs and failed runs; `inlane redo` brings an undone run back.",
            ));
        }
        let task = Task {
            prompt: earlier.prompt.clone(),
            errors: Vec::new(),
            each: None,
            ..task_of(project, &state, &earlier)?
        };
        let mut list = Self::of_earlier(project, cancel, task)?;
        let Some(prepared) = &mut list.first else { return Ok(list) };
        prepared.files = replay::onto(&prepared.scope, &prepared.files, &changes)
            .map_err(|error| error.cure("Nothing was written. `inlane again` asks anew."))?;
        if prepared.files.changed().next().is_none() {
            return Err(Error::failed(format!("the files hold the change of run {id} already")));
        }
        if let Some(problem) = earlier.errors.first() {
            prepared.checks.waive_verify(format!("run {id} ended with: {}", problem.cause));
        }
        prepared.follow_up = Some(FollowUp { earlier, only_applies: true });
        Ok(list)
    }

    /// The task's file may have changed since, if it ever had one.
    fn of_earlier(project: &'p Project, cancel: &Cancel, task: Task) -> Result<Self> {
        let mut list = Self::of(project, cancel, task)?;
        list.forget_lines();
        list.findings.check().map(|()| list)
    }

    pub fn needs_a_model(&self) -> bool {
        let only_applies = self.first.iter().flat_map(|first| &first.follow_up).any(|follow_up| follow_up.only_applies);
        !only_applies && (self.first_order().is_none() || self.tasks.len() > 1)
    }

    /// The rename, move or removal that the first task's prompt spells out.
    pub fn first_order(&self) -> Option<&Step> {
        self.first.as_ref()?.stated.order()
    }
}

/// The run's task, with its names as they are now, and with any bans that its file has gained since.
fn task_of(project: &Project, state: &State, run: &Record) -> Result<Task> {
    let file = Some(project.root().join(&run.task)).filter(|file| file.is_file());
    let mut task = Task { file: file.clone(), needs: Vec::new(), ..Task::parse(&run.task, &run.task_text)? };
    if !run.verify.is_empty() {
        task.replace_verify(run.verify.clone());
    }
    let earlier = |later: &Record| state.run(Some(later.follows.filter(|&id| id < later.id)?)).ok()?;
    let mut chain: Vec<Record> = std::iter::successors(Some(run.clone()), earlier).collect();
    chain.reverse();
    positions::follow(&mut task, project, state, &chain)?;
    chain.retain(Record::stands);
    if let Some(now) = file.and_then(|file| Task::load(project, Some(file)).ok()).filter(|now| now.text != task.text) {
        let entries = [now.write, now.read, now.references].into_iter().flatten().filter(|it| !it.banned.is_empty());
        task.bans.extend(now.bans.into_iter().chain(entries.map(|it| Ban { pattern: it.path, functions: it.banned })));
    }
    let gate = Gate::new(project, &[], &mut Findings::default());
    task.write.retain_mut(|entry| {
        let source = project.relative(&entry.path.value).and_then(|path| gate.open(&path)).ok().flatten();
        let Some(source) = source.filter(|_| !entry.functions.is_empty()) else { return true };
        chain.iter().for_each(|run| follow_names(entry, source.code(), source.path.as_str(), run));
        // With no name left, the entry would grant the whole file.
        !entry.functions.is_empty()
    });
    Ok(task)
}

/// Brings `func` up to date with what `run` has renamed, taken away and added.
fn follow_names(entry: &mut Entry, code: &Code, path: &str, run: &Record) {
    let is_there = |name: &Written<String>| code.find(&Name::parse(&name.value, code)).is_ok();
    for step in run.steps.iter().filter(|step| step.path == path && step.outcome == StepOutcome::Changed) {
        let old = Name::parse(step.place.as_deref().unwrap_or(""), code);
        entry.functions.retain_mut(|name| match (step.action.as_str(), &step.to) {
            _ if is_there(name) || !Name::parse(&name.value, code).ends_in(old.last()) => true,
            ("rename", Some(new)) => {
                if let Some((before, after)) = name.value.rsplit_once(old.last()) {
                    name.value = format!("{before}{new}{after}");
                }
                true
            }
            (action, _) => !["remove", "move"].contains(&action),
        });
    }
    entry.functions.extend(entry.new.extract_if(.., |name| is_there(name)));
}

/// What the earlier attempt has added under `new` is now there to be edited.
fn steps_after_replay(prepared: &mut Prepared, output: &str) -> Stated {
    let mut stated = Stated::of(&prepared.scope, &mut prepared.files, output);
    for file in prepared.files.ids().filter(|&file| !prepared.files[file].is_whole()) {
        let copy = &prepared.files[file];
        let origins = copy.code().counterparts_in(copy.original());
        let added = copy.leaves().into_iter().filter(|&id| origins[id].is_none());
        stated.steps.extend(added.map(|id| Step::write(file, Place::definition(copy, id), Origin::Task)));
    }
    stated
}
