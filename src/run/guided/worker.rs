//! A small model's work on a task: it plans, does each step, and gets further steps for what is left undone.

use std::collections::HashSet;

use super::planner::Planner;
use super::review;
use super::writing::{AfterStep, Writer};
use crate::dialect::guided::{Agenda, Extent, Offer, SoFar, Turn};
use crate::error::Result;
use crate::intent::closing::{Inspection, unvisited};
use crate::intent::{self, Action, LooseEnd, Origin, Step};
use crate::journal::record::{StepOutcome, Warning};
use crate::model::Prompt;
use crate::run::asker::Asker;
use crate::run::checks::verify::Failure;
use crate::run::retry::{Attempts, Basis, Setback, Stop};
use crate::run::worker::{WorkOptions, Worker};
use crate::run::{Event, Review, closing, refactors, report};
use crate::scope::{FileId, Place, Released, Workspace};
use crate::syntax::lines;
use crate::words;

pub struct Guided<'a> {
    asker: Asker<'a>,
    files: Workspace,
    /// The files before the model wrote any code. Renames and moves are told by the plan, and need not be shown.
    unwritten: Workspace,
    /// What a fresh start goes back to, and the attempt that left the files so.
    best: (Workspace, u32),
    /// The files as this attempt found them.
    inherited: Workspace,
    agenda: Agenda,
    work_options: WorkOptions<'a>,
    closing: Closing,
}

/// What the closing stage has done so far in one attempt.
#[derive(Default)]
struct Closing {
    /// The loose ends that a step has been added for.
    followed: HashSet<String>,
    planned_files: HashSet<FileId>,
}

impl Closing {
    /// The steps for those of the loose ends that have had none yet.
    fn follow(&mut self, inspection: &Inspection, is_due: impl Fn(&LooseEnd) -> bool) -> Vec<Step> {
        let fresh =
            inspection.loose_ends.iter().filter(|end| is_due(end) && self.followed.insert(end.warning.message.clone()));
        fresh.filter_map(|end| end.step.clone()).collect()
    }
}

impl<'a> Guided<'a> {
    pub fn new(asker: Asker<'a>, work_options: WorkOptions<'a>) -> Self {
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

    fn plan(&mut self, basis: Basis, attempts: &Attempts) -> Result<()> {
        let steps = match basis {
            Basis::Task if self.asker.prepared.stated.needs_a_plan => {
                let (offer, stated) = (self.asker.fit().full_offer(), self.asker.fit().steps.clone());
                intent::with_stated(stated, self.planner(attempts).0.plan(&Released::default(), offer)?)
            }
            Basis::Task => self.asker.fit().steps.clone(),
            Basis::SamePlaces => self.so_far().same_places(),
            Basis::CheckOutput => self.steps_for_failure(attempts),
            Basis::Progress => {
                self.best = (self.files.clone(), attempts.current() - 1);
                self.steps_for_failure(attempts)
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
                let inspection = self.work_options.inspect(&self.asker.prepared.scope, &mut self.files);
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
        self.closing.followed.clear();
        self.add(steps);
        self.announce(attempts)
    }

    /// What the output points at.
    fn steps_for_failure(&mut self, attempts: &Attempts) -> Vec<Step> {
        let output = attempts.failure().map_or("", |failure| &failure.output);
        self.files.open_blamed(&self.asker.prepared.scope, output);
        self.so_far().steps_for_output(output)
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
    fn do_steps(&mut self, attempts: &mut Attempts) -> Result<(), Stop> {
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
        if step.action != Action::Write && report::diff_since(&self.unwritten, before).is_empty() {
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
            refactors::ask_what_is_unknown(&mut self.asker, &mut self.files, attempts.current())?;
            let diff =
                if self.work_options.wants_review { report::diff_since(&before, &self.files) } else { String::new() };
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
        let id = step.place.definition_in(self.files[step.file].code());
        let name = id.map(|id| self.files[step.file].code().definitions[id].name().to_owned());
        match (refactors::perform(&mut self.asker.context(), &mut self.files, step)?, &step.action, name) {
            (Some(are_imports_mended), Action::Move(Some(to)), Some(name)) => {
                return Ok(self.so_far().steps_after_move(step, &name, *to, are_imports_mended));
            }
            (Some(_), ..) => return Ok(Vec::new()),
            (None, ..) => {}
        }
        let Self { asker, files, unwritten, agenda, work_options, .. } = self;
        let mut writer =
            Writer { asker, files, earlier_files: unwritten, agenda, step, temperature: work_options.temperature };
        let AfterStep { files, notes, warnings, further_steps } = writer.write(remark, attempts)?;
        self.files = files;
        notes.into_iter().for_each(|note| self.asker.note(note));
        let copy = &self.files[step.file];
        let line = step.place.span_in(copy.code()).map(|span| lines::number(&copy.code().text, span.start));
        for (kind, message) in warnings {
            self.asker.context().warn(Warning::new(kind, message).at(copy.path(), line));
        }
        Ok(further_steps)
    }

    /// What the change has left undone, and the steps for it that have not been tried.
    fn inspect(&mut self) -> (Inspection, Vec<Step>) {
        let mut inspection = self.work_options.inspect(&self.asker.prepared.scope, &mut self.files);
        let mut steps = self.closing.follow(&inspection, |end| !end.is_in_imports());
        // Imports come last, since one whose uses have all gone needs no request.
        if steps.is_empty() && inspection.loose_ends.iter().any(LooseEnd::is_in_imports) {
            self.drop_orphaned_imports();
            inspection = self.work_options.inspect(&self.asker.prepared.scope, &mut self.files);
            steps = self.closing.follow(&inspection, |_| true);
        }
        (inspection, steps)
    }

    fn plan_unvisited_files(&mut self, attempts: &Attempts) -> Result<bool> {
        let mut steps = Vec::new();
        for file in unvisited(&self.files, self.agenda.steps()) {
            if self.asker.prepared.stated.leaves_a_choice && self.closing.planned_files.insert(file) {
                steps.extend(self.planner(attempts).0.plan_file(file)?);
            }
        }
        Ok(self.add(steps))
    }

    fn drop_orphaned_imports(&mut self) {
        for file in self
            .files
            .ids()
            .filter(|&file| self.files[file].is_changed() && !self.files.is_only_refactored(file))
            .collect::<Vec<_>>()
        {
            let inherited = self.files.as_in(&self.inherited, file);
            closing::drop_orphaned_imports(&mut self.asker.context(), &mut self.files[file], inherited.code());
        }
    }
}

impl<'a> Worker<'a> for Guided<'a> {
    fn work(&mut self, basis: Basis, attempts: &mut Attempts) -> Result<Option<Setback>, Stop> {
        if let (Basis::Task, Some(sweeper), Some(pattern)) =
            (basis, self.work_options.sweeper, &self.asker.prepared.each)
        {
            let mut steps = Vec::new();
            let swept = sweeper.sweep(&mut self.asker, &mut self.files, pattern, &mut steps);
            self.asker.record.steps.extend(steps);
            (self.unwritten, self.best.0) = (self.files.clone(), self.files.clone());
            swept?;
        }
        self.plan(basis, attempts)?;
        loop {
            self.do_steps(attempts)?;
            let (inspection, steps) = self.inspect();
            if !(self.add(steps) || self.plan_unvisited_files(attempts)?) {
                let has_rejections = self.has_rejections();
                let unfinished = closing::judge(
                    &mut self.asker.context(),
                    &self.files,
                    &inspection,
                    has_rejections,
                    self.work_options,
                );
                return match unfinished {
                    Some(error) if inspection.broken().any(|end| end.step.is_none()) => Err(Stop::OutOfAttempts(error)),
                    Some(error) => Ok(Some(Setback::Unfinished(error))),
                    None => {
                        self.drop_orphaned_imports();
                        Ok(None)
                    }
                };
            }
            self.announce(attempts)?;
        }
    }

    fn parts(&mut self) -> (&mut Asker<'a>, &mut Workspace) {
        (&mut self.asker, &mut self.files)
    }

    fn has_rejections(&self) -> bool {
        self.agenda.has_rejections()
    }

    fn request_for_tips(&self) -> Prompt {
        self.asker.requests(&self.files, &self.asker.prepared.files).tips()
    }

    fn finish(self: Box<Self>) -> Workspace {
        self.asker.record.steps.extend(self.agenda.records());
        self.files
    }
}
