//! One model's work on a task: its files, its agenda, and each stage short of the commit.

use std::collections::HashSet;

use super::asker::Asker;
use super::planner::Planner;
use super::retry::{Attempts, Basis, Stop};
use super::writing::{Writer, Written};
use super::{Event, Review, review};
use crate::error::{Error, Problem, Result};
use crate::intent::closing::{self, LooseEnd, Severity};
use crate::intent::{self, Action, Agenda, Offer, Origin, Step, Turn};
use crate::journal::record::StepOutcome;
use crate::request::likely_reply;
use crate::scope::{FileId, Place, Released, Workspace};
use crate::splice::{self, Refusal};
use crate::words;

/// About 300 lines. Retyping more as a last resort takes longer than it is worth, so the model chooses again.
const MOST_TOKENS_RETYPED: usize = 4000;
/// How often the model may add steps after those of one attempt are done.
const MOST_CLOSING_QUESTIONS: u32 = 4;

pub struct Worker<'a> {
    asker: Asker<'a>,
    files: Workspace,
    /// The files before the model wrote any code. Renames and moves are told by the plan, and need not be shown.
    unwritten: Workspace,
    agenda: Agenda,
    manner: Manner,
    closing: Closing,
}

#[derive(Clone, Copy)]
pub struct Manner {
    pub temperature: f64,
    pub wants_review: bool,
    /// False when a later task of the same command may mend what lies outside this one's grant.
    pub is_last_task: bool,
}

/// What the closing stage has done so far in one attempt.
#[derive(Default)]
struct Closing {
    /// The loose ends that a step has been added for.
    followed: HashSet<String>,
    planned_files: HashSet<FileId>,
    questions: u32,
    /// The diff when the model was last asked whether the task is done.
    last_seen: String,
}

pub enum Closed {
    Whole,
    MoreSteps,
    Unfinished(Error),
}

impl<'a> Worker<'a> {
    pub fn new(asker: Asker<'a>, manner: Manner) -> Self {
        let files = asker.prepared.files.clone();
        Self { asker, unwritten: files.clone(), files, agenda: Agenda::default(), manner, closing: Closing::default() }
    }

    /// For the commit, which may move the changes on top of a file that was saved meanwhile.
    pub fn parts(&mut self) -> (&mut Asker<'a>, &mut Workspace) {
        (&mut self.asker, &mut self.files)
    }

    pub fn has_refusals(&self) -> bool {
        self.agenda.has_refusals()
    }

    pub fn finish(self) -> Workspace {
        self.asker.record.steps.extend(self.agenda.records());
        self.files
    }

    fn planner<'p>(&'p mut self, attempts: &Attempts) -> (Planner<'p, 'a>, &'p mut Agenda) {
        let Self { asker, files, unwritten, agenda, .. } = self;
        (Planner { asker, files, earlier_files: unwritten, attempt: attempts.current() }, agenda)
    }

    /// Whether any was new.
    fn add(&mut self, steps: impl IntoIterator<Item = Step>) -> bool {
        let fitted: Vec<Step> = steps
            .into_iter()
            .flat_map(|step| self.asker.fit().fitted(self.asker.prepared, &self.files, &step))
            .collect();
        fitted.into_iter().fold(false, |is_any_new, step| self.agenda.add(step, &self.files) || is_any_new)
    }

    fn announce(&mut self, attempts: &Attempts) -> Result<()> {
        let pending = self.agenda.pending();
        if self.manner.wants_review && !pending.is_empty() {
            let (mut planner, agenda) = self.planner(attempts);
            return review::plan(&mut planner, agenda);
        }
        if pending.iter().any(|(_, step)| step.origin != Origin::Task || step.action != Action::Write) {
            let steps: Vec<String> =
                pending.iter().map(|(_, step)| step.text(&self.files).as_str().to_owned()).collect();
            self.asker.observer.event(Event::Planned(&steps));
        }
        Ok(())
    }

    pub fn plan(&mut self, basis: Basis, attempts: &Attempts) -> Result<()> {
        let steps = match basis {
            Basis::Task if self.asker.prepared.stated.needs_a_plan => {
                let (offer, stated) = (self.asker.fit().full_offer(), self.asker.fit().steps.clone());
                [stated, self.planner(attempts).0.plan(&Released::default(), offer)?].concat()
            }
            Basis::Task => self.asker.fit().steps.clone(),
            Basis::SamePlaces => self.same_places(),
            Basis::CheckOutput => self.steps_for_failure(attempts)?,
            Basis::LooseEnds => closing::check(&self.asker.prepared.scope, &mut self.files)
                .loose_ends
                .into_iter()
                .filter(|end| end.severity == Severity::Broken)
                .filter_map(|end| end.step)
                .collect(),
            Basis::OtherPlaces => self.other_places(attempts)?,
            Basis::WholeFiles => match self.short_files() {
                steps if steps.is_empty() => self.other_places(attempts)?,
                steps => steps,
            },
        };
        self.agenda.begin_round(attempts.current());
        self.closing = Closing { planned_files: std::mem::take(&mut self.closing.planned_files), ..Closing::default() };
        self.add(steps);
        self.announce(attempts)
    }

    /// The places that the model wrote in the last attempt. What it added is now edited.
    fn same_places(&self) -> Vec<Step> {
        let again = |step: &Step| {
            let (copy, before) = (&self.files[step.file], self.files.as_in(&self.unwritten, step.file));
            let origins = copy.code().counterparts_in(before.code());
            let added =
                copy.leaves().into_iter().filter(|&id| origins[id].is_none() && matches!(step.place, Place::New(_)));
            let edits: Vec<Step> =
                added.map(|id| Step { place: Place::definition(copy, id), ..step.clone() }).collect();
            if edits.is_empty() { vec![Step { action: Action::Write, ..step.clone() }] } else { edits }
        };
        self.agenda
            .round()
            .filter(|step| matches!(step.action, Action::Write | Action::Rename(_)))
            .flat_map(again)
            .collect()
    }

    /// What the output points at, or else what the model picks on reading it.
    fn steps_for_failure(&mut self, attempts: &Attempts) -> Result<Vec<Step>> {
        let output = attempts.failure().map_or("", |failure| &failure.output);
        self.files.open_blamed(&self.asker.prepared.scope, output);
        let (blamed, same): (Vec<Step>, _) = (
            self.files.ids().flat_map(|file| intent::at_fault(&self.files, file, output)).collect(),
            self.same_places(),
        );
        // A failed assertion points at the test, which is rarely what is wrong.
        let is_telling = |step: &Step| {
            !self.files[step.file].path().is_of_tests() || same.iter().all(|other| other.file == step.file)
        };
        let was_written = |step: &Step| {
            same.iter()
                .any(|other| other.file == step.file && step.place.covers(&other.place, self.files[step.file].code()))
        };
        let may_plan = self.asker.prepared.stated.leaves_a_choice && !self.asker.fit().is_guided();
        if blamed.iter().any(|step| is_telling(step) && (may_plan || was_written(step))) {
            Ok(blamed)
        } else if may_plan {
            let offer = self.asker.fit().full_offer();
            self.planner(attempts).0.plan(attempts.remark(), offer)
        } else {
            Ok([same, blamed].concat())
        }
    }

    /// Starts afresh. A place that the prompt names gets another try, and the model picks among those not tried.
    fn other_places(&mut self, attempts: &Attempts) -> Result<Vec<Step>> {
        let tried: Vec<Step> = self.agenda.steps().filter(|step| step.action == Action::Write).cloned().collect();
        self.files.restore(&self.asker.prepared.files);
        self.unwritten = self.files.clone();
        self.agenda.take_all_back();
        let (files, words, stated) = (self.files.clone(), self.asker.prepared.words(), self.asker.fit().steps.clone());
        let is_named = |step: &&Step| {
            let code = files[step.file].code();
            step.place.definition_in(code).is_some_and(|id| words::mentions(&words, code.definitions[id].name()))
        };
        let was_tried = |file: FileId, place: &Place| {
            let is_it = |step: &Step| {
                step.file == file
                    && step.place.covers(place, files[file].code())
                    && place.covers(&step.place, files[file].code())
            };
            !matches!(place, Place::File) && tried.iter().any(is_it)
        };
        let offer = Offer { is_done: &was_tried, ..self.asker.fit().full_offer() };
        let remark = attempts.failure().map_or_else(
            || Released::fixed("The parts that were tried needed no change."),
            |failure| failure.remark.clone(),
        );
        let chosen = self.planner(attempts).0.plan(&remark, offer)?;
        Ok([stated, tried.iter().filter(is_named).cloned().collect(), chosen].concat())
    }

    fn short_files(&self) -> Vec<Step> {
        let is_concerned =
            |&file: &FileId| self.files[file].is_listed() || self.agenda.steps().any(|step| step.file == file);
        let concerned = self.files.ids().filter(|&file| self.files[file].is_whole()).filter(is_concerned);
        let is_short = |step: &Step| {
            let copy = &self.files[step.file];
            likely_reply(copy, &step.place) <= MOST_TOKENS_RETYPED
                && copy.undecodable_line(&(0..copy.code().text.len())).is_none()
                && self.asker.fit().has_room_for(self.asker.prepared, &self.files, step)
        };
        concerned.map(|file| Step::write(file, Place::File, Origin::Check)).filter(is_short).collect()
    }

    /// Does every step on the agenda. One that fails makes the run fail.
    pub fn work(&mut self, attempts: &mut Attempts) -> Result<(), Stop> {
        while let Some((turn, step)) = self.agenda.pending().first().map(|(turn, step)| (*turn, (*step).clone())) {
            self.asker.environment.cancel.check()?;
            let before = self.files.clone();
            let done = self.reviewed(&step, attempts).inspect_err(|_| self.agenda.settle(turn, StepOutcome::Failed))?;
            let Some(further_steps) = done else {
                self.files.restore(&before);
                self.agenda.settle(turn, StepOutcome::Rejected);
                continue;
            };
            self.settle(turn, &step, &before);
            let is_new = |step: &Step| !self.agenda.has_visited(step.file, &step.place, &self.files);
            self.add(further_steps.into_iter().filter(is_new).collect::<Vec<_>>());
        }
        Ok(())
    }

    /// Records what became of the step, and of those that it has done or moved along the way.
    fn settle(&mut self, turn: Turn, step: &Step, before: &Workspace) {
        let is_changed =
            self.files.ids().any(|file| self.files.as_in(before, file).code().text != self.files[file].code().text);
        self.agenda.settle(turn, if is_changed { StepOutcome::Changed } else { StepOutcome::Unchanged });
        if step.action != Action::Write && review::diff(&self.unwritten, before).is_empty() {
            self.unwritten = self.files.clone();
        }
        let (old, new) = (self.files.as_in(before, step.file), &self.files[step.file]);
        let is_done = |other: &Step| match &other.place {
            Place::New(addition) => {
                addition.name.as_ref().is_some_and(|name| new.names_to_add().all(|other| other != name))
            }
            place => {
                let is_leaf = place.definition_in(new.code()).is_some_and(|id| new.leaves().contains(&id));
                step.action == Action::Write && is_leaf && place.shown(&old) != place.shown(new)
            }
        };
        let pending = self
            .agenda
            .pending()
            .into_iter()
            .filter(|(_, other)| other.file == step.file && other.action == Action::Write);
        let done: Vec<Turn> = pending.filter(|(_, other)| is_done(other)).map(|(turn, _)| turn).collect();
        done.into_iter().for_each(|turn| self.agenda.settle(turn, StepOutcome::Changed));
    }

    /// The steps that follow from it, or `None` if the user rejects its change.
    fn reviewed(&mut self, step: &Step, attempts: &mut Attempts) -> Result<Option<Vec<Step>>, Stop> {
        let (before, about) = (self.files.clone(), step.text(&self.files).as_str().to_owned());
        let (mut step, mut further_steps, mut remark) = (step.clone(), Vec::new(), attempts.remark().clone());
        while step.place.span_in(self.files[step.file].code()).is_some() {
            further_steps.extend(self.perform(&step, &remark, attempts)?);
            let diff = if self.manner.wants_review { review::diff(&before, &self.files) } else { String::new() };
            match if diff.is_empty() { Review::Accept } else { self.asker.observer.review(&about, &diff)? } {
                Review::Accept => break,
                Review::SendBack(words) if matches!(step.action, Action::Write | Action::Rename(_)) => {
                    self.asker.refuse(format!("sent back in review: {words}"));
                    remark = Released::fill("Also: {}", &[&self.asker.prepared.scope.gate.release_instruction(&words)]);
                    step.action = Action::Write;
                    // What was added is written anew, rather than a second time.
                    if let Place::New(_) = step.place {
                        self.files.restore(&before);
                    }
                }
                _ => {
                    self.asker.refuse("rejected in review".to_owned());
                    return Ok(None);
                }
            }
        }
        Ok(Some(further_steps))
    }

    fn perform(&mut self, step: &Step, remark: &Released, attempts: &mut Attempts) -> Result<Vec<Step>, Stop> {
        let (scope, text) = (&self.asker.prepared.scope, step.text(&self.files));
        let failure = |refusal: Refusal| {
            Error::failed(format!("could not {}: {}", text.as_str(), refusal.obstacle())).cure(refusal.cure())
        };
        let id = step.place.definition_in(self.files[step.file].code());
        match (&step.action, id) {
            (Action::Remove, _) => splice::remove(scope, &mut self.files, step.file, &step.place).map_err(failure)?,
            (Action::Rename(Some(name)), Some(id)) => {
                splice::rename(scope, &mut self.files, step.file, id, name.as_str()).map_err(failure)?
            }
            (Action::Move(Some(to)), Some(id)) => {
                let name = self.files[step.file].code().definitions[id].name().to_owned();
                let moved = splice::relocate(scope, &mut self.files, step.file, id, *to).map_err(failure)?;
                if !moved.along.is_empty() {
                    let along = words::listing(&moved.along, 8);
                    self.asker.note(format!(
                        "{along} moved with `{name}`, since the two files would otherwise import each other"
                    ));
                }
                return Ok(self.steps_after_move(step, &name, *to, moved.are_imports_mended));
            }
            _ => {
                let Self { asker, files, unwritten, agenda, manner, .. } = self;
                let mut writer =
                    Writer { asker, files, earlier_files: unwritten, agenda, step, temperature: manner.temperature };
                let Written { files, notes, further_steps } = writer.write(remark, attempts)?;
                self.files = files;
                notes.into_iter().for_each(|note| self.asker.note(note));
                return Ok(further_steps);
            }
        }
        Ok(Vec::new())
    }

    /// A planned edit follows the definition to its new file, and the model mends the imports where inlane cannot.
    fn steps_after_move(&self, step: &Step, name: &str, to: FileId, are_imports_mended: bool) -> Vec<Step> {
        let (home, earlier) = (&self.files[to], self.files.as_in(&self.unwritten, step.file));
        let is_its_edit = |other: &Step| {
            other.file == step.file
                && other.action == Action::Write
                && other.origin != Origin::Task
                && step.place.covers(&other.place, earlier.code())
                && other.place.definition_in(earlier.code()).is_some()
        };
        let moved = home.code().ids().rfind(|&id| {
            home.code().definitions[id].name() == name && !home.code().definitions[id].kind.is_secondary()
        });
        let edit = moved.filter(|_| self.agenda.pending().iter().any(|(_, other)| is_its_edit(other)));
        let reason = Released::fill("Done so far: {}.", &[&step.text(&self.files)]);
        let has_name = |&file: &FileId| {
            !are_imports_mended && self.files[file].may_import() && words::mentions(&self.files[file].code().text, name)
        };
        let imports = self
            .files
            .ids()
            .filter(has_name)
            .map(|file| Step { reason: reason.clone(), ..Step::write(file, Place::Imports, Origin::Check) });
        edit.map(|id| Step::write(to, Place::definition(home, id), Origin::Model)).into_iter().chain(imports).collect()
    }

    /// Checks whether the change is whole, and adds the steps that it still needs.
    pub fn close(&mut self, attempts: &Attempts) -> Result<Closed> {
        let findings = closing::check(&self.asker.prepared.scope, &mut self.files);
        let fresh = findings.loose_ends.iter().filter(|end| self.closing.followed.insert(end.cause.clone()));
        let steps: Vec<Step> = fresh.filter_map(|end| end.step.clone()).collect();
        if self.add(steps)
            || self.plan_unvisited_files(attempts)?
            || self.ask_what_is_left(&findings.remarks, attempts)?
        {
            return self.announce(attempts).map(|()| Closed::MoreSteps);
        }
        let is_broken = |end: &&LooseEnd| {
            let is_users_choice = self.agenda.has_refusals() || (end.step.is_none() && !self.manner.is_last_task);
            end.severity == Severity::Broken && !is_users_choice
        };
        let broken: Vec<&LooseEnd> = findings.loose_ends.iter().filter(is_broken).collect();
        if !broken.is_empty() {
            let problem = |end: &&LooseEnd| {
                let cure = if end.step.is_some() {
                    "Say in the prompt what should become of it."
                } else {
                    "Grant that place too."
                };
                Problem::new(format!("the change is not whole: {}", end.cause)).cure(cure)
            };
            let error = Error { problems: broken.iter().map(problem).collect(), ..Error::failed("") };
            return if broken.iter().all(|end| end.step.is_some()) {
                Ok(Closed::Unfinished(error))
            } else {
                Err(error)
            };
        }
        let is_worth_saying = |end: &&LooseEnd| end.severity != Severity::Unsure || end.step.is_none();
        findings.loose_ends.iter().filter(is_worth_saying).for_each(|end| self.asker.note(end.cause.clone()));
        let outside = closing::broken_outside(&self.asker.prepared.scope, &self.files, &findings.gone);
        outside
            .iter()
            .take(10)
            .for_each(|(path, name)| self.asker.note(format!("{path} still uses `{name}`, and is not granted")));
        self.drop_orphaned_imports();
        Ok(Closed::Whole)
    }

    fn plan_unvisited_files(&mut self, attempts: &Attempts) -> Result<bool> {
        let mut steps = Vec::new();
        for file in closing::unvisited(&self.files, self.agenda.steps()) {
            if self.asker.prepared.stated.leaves_a_choice && self.closing.planned_files.insert(file) {
                steps.extend(self.planner(attempts).0.plan_file(file)?);
            }
        }
        Ok(self.add(steps))
    }

    fn ask_what_is_left(&mut self, remarks: &[Released], attempts: &Attempts) -> Result<bool> {
        let diff = review::diff(&self.asker.prepared.files, &self.files);
        let may_ask = self.asker.prepared.stated.leaves_a_choice
            && !self.asker.fit().is_guided()
            && self.closing.questions < MOST_CLOSING_QUESTIONS;
        if !may_ask || diff == self.closing.last_seen {
            return Ok(false);
        }
        (self.closing.last_seen, self.closing.questions) = (diff, self.closing.questions + 1);
        let (files, shown) =
            (self.files.clone(), Released::join([&self.agenda.text()].into_iter().chain(remarks), "\n"));
        let (mut planner, agenda) = self.planner(attempts);
        let steps = planner.close(&shown, &|file, place| agenda.has_visited(file, place, &files))?;
        Ok(self.add(steps))
    }

    fn drop_orphaned_imports(&mut self) {
        for file in self.files.ids().filter(|&file| self.files[file].is_changed()).collect::<Vec<_>>() {
            if let Some((copy, names)) =
                splice::drop_orphaned_imports(&self.files[file]).ok().filter(|(_, names)| !names.is_empty())
            {
                self.asker.note(format!(
                    "{} no longer uses {}, so that import is gone",
                    copy.path(),
                    words::listing(&names, 8)
                ));
                self.files[file] = copy;
            }
        }
    }
}
