//! Every step of one model's try, with what became of it.

use crate::intent::{Action, Origin, Step};
use crate::journal::record::{StepOutcome, StepRecord};
use crate::scope::{FileId, Place, Released, Workspace};

/// How many steps of a long plan the model is shown.
const MOST_STEPS_SHOWN: usize = 24;

struct Entry {
    step: Step,
    /// Its wording and its record are fixed when it is added, since its place may go.
    text: Released,
    record: StepRecord,
}

#[derive(Default)]
pub struct Agenda {
    entries: Vec<Entry>,
    /// Where the entries of the present attempt begin.
    round_start: usize,
    attempt: u32,
}

/// A step's position in the agenda. It holds until the next step is added.
#[derive(Clone, Copy)]
pub struct Turn(usize);

impl Entry {
    fn is_pending(&self) -> bool {
        self.record.outcome == StepOutcome::NotStarted
    }

    fn is_rejected(&self) -> bool {
        matches!(self.record.outcome, StepOutcome::Struck | StepOutcome::Rejected)
    }
}

impl Agenda {
    pub fn begin_round(&mut self, attempt: u32) {
        (self.round_start, self.attempt) = (self.entries.len(), attempt);
    }

    /// Whether it was added. It is not if a step to come covers it, or if the user has rejected it.
    pub fn add(&mut self, step: Step, files: &Workspace) -> bool {
        let code = files[step.file].code();
        let is_needless = |entry: &Entry| {
            (entry.is_pending() || (entry.is_rejected() && step.origin != Origin::User))
                && entry.step.covers(&step, code)
        };
        if self.entries.iter().any(is_needless) {
            return false;
        }
        self.entries.retain(|entry| !(entry.is_pending() && step.covers(&entry.step, code)));
        self.entries.push(Entry { text: step.text(files), record: step.record(files, self.attempt), step });
        true
    }

    /// The steps to come, in the order in which they are done.
    pub fn pending(&self) -> Vec<(Turn, &Step)> {
        let mut pending: Vec<_> = self.entries.iter().enumerate().filter(|(_, entry)| entry.is_pending()).collect();
        pending.sort_by_key(|(_, entry)| entry.step.precedence());
        pending.into_iter().map(|(at, entry)| (Turn(at), &entry.step)).collect()
    }

    pub fn settle(&mut self, turn: Turn, outcome: StepOutcome) {
        self.entries[turn.0].record.outcome = outcome;
    }

    pub fn take_back_after(&mut self, attempt: u32) {
        let later = self.entries.iter_mut().filter(|entry| entry.record.attempt > attempt);
        let changed = later.filter(|entry| entry.record.outcome == StepOutcome::Changed);
        changed.for_each(|entry| entry.record.outcome = StepOutcome::TakenBack);
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.entries.iter().map(|entry| &entry.step)
    }

    /// The steps of this attempt that the user has not rejected.
    pub fn round(&self) -> impl Iterator<Item = &Step> {
        self.entries[self.round_start..].iter().filter(|entry| !entry.is_rejected()).map(|entry| &entry.step)
    }

    pub fn has_rejections(&self) -> bool {
        self.entries.iter().any(Entry::is_rejected)
    }

    pub fn is_rejected(&self, file: FileId, place: &Place, files: &Workspace) -> bool {
        let is_it = |entry: &&Entry| entry.step.file == file && entry.step.place.covers(place, files[file].code());
        self.entries.iter().rfind(is_it).is_some_and(Entry::is_rejected)
    }

    /// Whether a step of this attempt has the place, or will have it.
    pub fn has_visited(&self, file: FileId, place: &Place, files: &Workspace) -> bool {
        let is_it = |step: &Step| {
            step.file == file && step.action == Action::Write && step.place.covers(place, files[file].code())
        };
        self.round().any(is_it) || self.is_rejected(file, place, files)
    }

    /// The plan as later requests show it. A lone step, or a list of what the task itself names, would say nothing new.
    pub fn text(&self) -> Released {
        let round: Vec<&Entry> = self.entries[self.round_start..].iter().filter(|entry| !entry.is_rejected()).collect();
        if round
            .iter()
            .all(|entry| entry.step.action == Action::Write && (entry.step.origin == Origin::Task || round.len() == 1))
        {
            return Released::default();
        }
        let line = |entry: &&Entry| {
            // Code that was written is shown as such. Marking it here too would spoil the server's cache at every step.
            let is_marked = !entry.is_pending() && entry.step.action != Action::Write;
            Released::fill(
                if is_marked { "- {} (done, though the code above does not show it)" } else { "- {}" },
                &[&entry.text],
            )
        };
        let next = round.iter().position(|entry| entry.is_pending()).unwrap_or(round.len());
        let lines: Vec<Released> = round
            .iter()
            .skip(next.min(round.len() - 1) / MOST_STEPS_SHOWN * MOST_STEPS_SHOWN)
            .take(MOST_STEPS_SHOWN)
            .map(line)
            .collect();
        Released::fill("The plan:\n{}", &[&Released::join(&lines, "\n")])
    }

    pub fn records(&self) -> Vec<StepRecord> {
        self.entries.iter().map(|entry| entry.record.clone()).collect()
    }
}
