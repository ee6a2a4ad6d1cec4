//! One model's work on a task: its files, its agenda, and each stage short of the commit.

use std::collections::HashSet;

use super::asker::Asker;
use super::checks::verify::Failure;
use super::planner::Planner;
use super::retry::{Attempts, Basis, Stop};
use super::writing::{AfterStep, Writer};
use super::{Event, Review, review};
use crate::error::{Error, Result};
use crate::intent::closing::{self, Inspection, LooseEnd, Severity};
use crate::intent::{self, Action, Agenda, Offer, Origin, SoFar, Step, Turn};
use crate::journal::record::StepOutcome;
use crate::refactor;
use crate::request::Extent;
use crate::scope::{FileId, Place, Released, Workspace};
use crate::splice::Refusal;
use crate::words;

/// How often the model may add steps after those of one attempt are done.
const MOST_CLOSING_QUESTIONS: u32 = 4;

pub struct Worker<'a> {
    asker: Asker<'a>,
    files: Workspace,
    /// The files before the model wrote any code. Renames and moves are told by the plan, and need not be shown.
    unwritten: Workspace,
    /// What a fresh start goes back to, and the attempt that left the files so.
    best: (Workspace, u32),
    /// The files as this attempt found them.
    inherited: Workspace,
    agenda: Agenda,
    work_options: WorkOptions,
    closing: Closing,
}

#[derive(Clone, Copy)]
pub struct WorkOptions {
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

impl Closing {
    /// The steps for those of the loose ends that have had none yet.
    fn follow(&mut self, inspection: &Inspection, is_due: impl Fn(&LooseEnd) -> bool) -> Vec<Step> {
        let fresh = inspection.loose_ends.iter().filter(|end| is_due(end) && self.followed.insert(end.cause.clone()));
        fresh.filter_map(|end| end.step.clone()).collect()
    }
}

pub enum Closed {
    Whole,
    MoreSteps,
    Unfinished(Error),
}

impl<'a> Worker<'a> {
    pub fn new(asker: Asker<'a>, work_options: WorkOptions) -> Self {
        let files = asker.prepared.files.clone();
        Self {
            asker,
            unwritten: files.clone(),
            best: (files.clone(), 0),
            inherited: files.clone(),
            files,
            agenda: Agenda::default(),
            work_options,
            closing: Closing::default(),
        }
    }

    /// For the commit, which may move the changes on top of a file that was saved meanwhile.
    pub fn parts(&mut self) -> (&mut Asker<'a>, &mut Workspace) {
        (&mut self.asker, &mut self.files)
    }

    pub fn has_rejections(&self) -> bool {
        self.agenda.has_rejections()
    }

    pub fn finish(self) -> Workspace {
        self.asker.record.steps.extend(self.agenda.records());
        self.files
    }

    fn planner<'p>(&'p mut self, attempts: &Attempts) -> (Planner<'p, 'a>, &'p mut Agenda) {
        let Self { asker, files, unwritten, agenda, .. } = self;
        (Planner { asker, files, earlier_files: unwritten, attempt: attempts.current() }, agenda)
    }

    fn so_far(&self) -> SoFar<'_> {
        SoFar { files: &self.files, unwritten: &self.unwritten, agenda: &self.agenda }
    }

    /// Whether any was new.
    fn add(&mut self, steps: impl IntoIterator<Item = Step>) -> bool {
        let fitted: Vec<Step> = steps
            .into_iter()
            .flat_map(|step| self.asker.fit().fitted(self.asker.prepared, &self.files, &step))
            .collect();
        let mut is_any_new = false;
        for step in fitted {
            is_any_new |= self.agenda.add(step, &self.files);
        }
        is_any_new
    }

    fn announce(&mut self, attempts: &Attempts) -> Result<()> {
        let pending = self.agenda.pending();
        if self.work_options.wants_review && !pending.is_empty() {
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
                intent::with_stated(stated, self.planner(attempts).0.plan(&Released::default(), offer)?)
            }
            Basis::Task => self.asker.fit().steps.clone(),
            Basis::SamePlaces => self.so_far().same_places(),
            Basis::CheckOutput => self.steps_for_failure(attempts)?,
            Basis::Progress => {
                self.best = (self.files.clone(), attempts.current() - 1);
                self.steps_for_failure(attempts)?
            }
            Basis::Afresh(suspect) => {
                self.files.restore(&self.best.0);
                self.agenda.take_back_after(self.best.1);
                if suspect.is_none() && self.asker.prepared.stated.needs_a_plan {
                    return self.plan(Basis::Task, attempts);
                }
                let suspects = &self.asker.prepared.stated.suspects;
                suspect.map_or_else(|| self.asker.fit().steps.clone(), |at| vec![suspects[at].clone()])
            }
            Basis::LooseEnds => {
                let inspection = closing::inspect(&self.asker.prepared.scope, &mut self.files);
                inspection.broken().filter_map(|end| end.step.clone()).collect()
            }
            Basis::OtherPlaces => self.other_places(attempts)?,
            Basis::WholeFiles => {
                let mut steps = self.so_far().short_files();
                steps.retain(|step| {
                    self.asker.fit().has_room_for(self.asker.prepared, &self.files, step, Extent::Whole)
                });
                if steps.is_empty() { self.other_places(attempts)? } else { steps }
            }
        };
        self.inherited = self.files.clone();
        self.agenda.begin_round(attempts.current());
        self.closing = Closing { planned_files: std::mem::take(&mut self.closing.planned_files), ..Closing::default() };
        self.add(steps);
        self.announce(attempts)
    }

    /// What the output points at, or else what the model picks on reading it.
    fn steps_for_failure(&mut self, attempts: &Attempts) -> Result<Vec<Step>> {
        let output = attempts.failure().map_or("", |failure| &failure.output);
        self.files.open_blamed(&self.asker.prepared.scope, output);
        let may_plan = self.asker.prepared.stated.leaves_a_choice && !self.asker.fit().is_guided();
        if let Some(steps) = self.so_far().steps_for_output(output, may_plan) {
            return Ok(steps);
        }
        let offer = self.asker.fit().full_offer();
        self.planner(attempts).0.plan(attempts.remark(), offer)
    }

    /// Starts afresh. A place that the prompt names gets another try, and the model picks among those not tried.
    fn other_places(&mut self, attempts: &Attempts) -> Result<Vec<Step>> {
        let tried: Vec<Step> = self.agenda.steps().filter(|step| step.action == Action::Write).cloned().collect();
        self.files.restore(&self.asker.prepared.files);
        self.unwritten = self.files.clone();
        self.agenda.take_back_after(0);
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
        let remark = attempts
            .failure()
            .map_or_else(|| Released::fixed("The parts that were tried needed no change."), Failure::remark);
        let chosen = self.planner(attempts).0.plan(&remark, offer)?;
        Ok([stated, tried.iter().filter(is_named).cloned().collect(), chosen].concat())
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
        let done = self.so_far().done_along_with(step, before);
        done.into_iter().for_each(|turn| self.agenda.settle(turn, StepOutcome::Changed));
    }

    /// The steps that follow from it, or `None` if the user rejects its change.
    fn reviewed(&mut self, step: &Step, attempts: &mut Attempts) -> Result<Option<Vec<Step>>, Stop> {
        let (before, about) = (self.files.clone(), step.text(&self.files).as_str().to_owned());
        let (mut step, mut further_steps, mut remark) = (step.clone(), Vec::new(), attempts.remark().clone());
        while step.place.span_in(self.files[step.file].code()).is_some() {
            further_steps.extend(self.perform(&step, &remark, attempts)?);
            let diff = if self.work_options.wants_review { review::diff(&before, &self.files) } else { String::new() };
            match if diff.is_empty() { Review::Accept } else { self.asker.observer.review(&about, &diff)? } {
                Review::Accept => break,
                Review::SendBack(words) if matches!(step.action, Action::Write | Action::Rename(_)) => {
                    self.asker.refuse(format!("sent back in review: {words}"));
                    let words = self.asker.prepared.scope.release_remark(&words, self.asker.environment.cancel)?;
                    remark = Released::fill("Also: {}", &[&words]);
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
            (Action::Remove, _) => refactor::remove(scope, &mut self.files, step.file, &step.place).map_err(failure)?,
            (Action::Rename(Some(name)), Some(id)) => {
                refactor::rename(scope, &mut self.files, step.file, id, name.as_str()).map_err(failure)?
            }
            (Action::Move(Some(to)), Some(id)) => {
                let name = self.files[step.file].code().definitions[id].name().to_owned();
                let moved = refactor::relocate(scope, &mut self.files, step.file, id, *to).map_err(failure)?;
                if !moved.along.is_empty() {
                    let along = words::listing(&moved.along, 8);
                    self.asker.note(format!(
                        "{along} moved with `{name}`, since the two files would otherwise import each other"
                    ));
                }
                return Ok(self.so_far().steps_after_move(step, &name, *to, moved.are_imports_mended));
            }
            _ => {
                let Self { asker, files, unwritten, agenda, work_options, .. } = self;
                let mut writer = Writer {
                    asker,
                    files,
                    earlier_files: unwritten,
                    agenda,
                    step,
                    temperature: work_options.temperature,
                };
                let AfterStep { files, notes, further_steps } = writer.write(remark, attempts)?;
                self.files = files;
                notes.into_iter().for_each(|note| self.asker.note(note));
                return Ok(further_steps);
            }
        }
        Ok(Vec::new())
    }

    /// Checks whether the change is whole, and adds the steps that it still needs.
    pub fn close(&mut self, attempts: &Attempts) -> Result<Closed> {
        let mut inspection = closing::inspect(&self.asker.prepared.scope, &mut self.files);
        let mut steps = self.closing.follow(&inspection, |end| !end.is_in_imports());
        // Imports come last, since one whose uses have all gone needs no request.
        if steps.is_empty() && inspection.loose_ends.iter().any(LooseEnd::is_in_imports) {
            self.drop_orphaned_imports();
            inspection = closing::inspect(&self.asker.prepared.scope, &mut self.files);
            steps = self.closing.follow(&inspection, |_| true);
        }
        if self.add(steps)
            || self.plan_unvisited_files(attempts)?
            || self.ask_what_is_left(&inspection.remarks, attempts)?
        {
            return self.announce(attempts).map(|()| Closed::MoreSteps);
        }
        let is_ours_to_mend =
            |end: &&LooseEnd| !self.agenda.has_rejections() && (end.step.is_some() || self.work_options.is_last_task);
        let broken: Vec<&LooseEnd> = inspection.broken().filter(is_ours_to_mend).collect();
        if !broken.is_empty() {
            let error = Error { problems: broken.iter().map(|end| end.problem()).collect(), ..Error::failed("") };
            let can_be_mended = broken.iter().all(|end| end.step.is_some());
            return if can_be_mended { Ok(Closed::Unfinished(error)) } else { Err(error) };
        }
        let is_worth_saying = |end: &&LooseEnd| end.severity != Severity::Unsure || end.step.is_none();
        inspection.loose_ends.iter().filter(is_worth_saying).for_each(|end| self.asker.note(end.cause.clone()));
        let outside = closing::broken_outside(&self.asker.prepared.scope, &self.files, &inspection.gone);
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
            let inherited = self.files.as_in(&self.inherited, file).code().clone();
            for before in [self.files[file].original().clone(), inherited] {
                let dropped = refactor::drop_orphaned_imports(&before, &self.files[file]).ok();
                let Some((copy, names)) = dropped.filter(|(_, names)| !names.is_empty()) else { continue };
                let names = words::listing(&names, 8);
                self.asker.note(format!("{} no longer uses {names}, so that import is gone", copy.path()));
                self.files[file] = copy;
            }
        }
    }
}
