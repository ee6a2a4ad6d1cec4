//! One action on one place.

use crate::journal::record::{StepOutcome, StepRecord};
use crate::scope::{FileId, Place, Released, Workspace};
use crate::syntax::Code;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// The model writes the place's code: an edit, an addition or a whole file.
    Write,
    Remove,
    /// Without a name, the model writes the definition under a new one.
    Rename(Option<Released>),
    /// `None` until the destination has been asked for.
    Move(Option<FileId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Task,
    Error,
    Model,
    /// In guided planning, the place that the words clearly favour.
    Ranking,
    /// inlane found that an earlier step makes it necessary.
    Check,
    /// Added in review.
    User,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub action: Action,
    pub file: FileId,
    pub place: Place,
    /// For a rename: the field or variant of the place that is meant, where that is no definition itself.
    pub member: Option<Released>,
    pub origin: Origin,
    /// What the model is told beside the task, where the task alone would not explain the step.
    pub reason: Released,
}

impl Step {
    pub fn new(action: Action, file: FileId, place: Place, origin: Origin) -> Self {
        Self { action, file, place, member: None, origin, reason: Released::default() }
    }

    pub fn write(file: FileId, place: Place, origin: Origin) -> Self {
        Self::new(Action::Write, file, place, origin)
    }

    pub fn verb(&self) -> &'static str {
        match (&self.action, &self.place) {
            (Action::Write, Place::New(_)) => "add",
            (Action::Write, Place::File) => "rewrite",
            (Action::Write, _) => "edit",
            (Action::Remove, _) => "remove",
            (Action::Rename(_), _) => "rename",
            (Action::Move(_), _) => "move",
        }
    }

    /// Renames and moves come first, so that code is written against them. Imports come last, when all uses are known.
    pub fn precedence(&self) -> u8 {
        match (&self.action, &self.place) {
            (Action::Rename(_), _) => 0,
            (Action::Move(_), _) => 1,
            (Action::Write, Place::Imports) => 4,
            (Action::Write, _) => 2,
            (Action::Remove, _) => 3,
        }
    }

    /// Whether doing this one makes `other` needless.
    pub fn covers(&self, other: &Self, code: &Code) -> bool {
        let is_stronger = match (&self.action, &other.action) {
            (Action::Write | Action::Remove, Action::Write) | (Action::Remove, Action::Remove) => true,
            (Action::Move(_), Action::Move(_) | Action::Remove) => true,
            (Action::Rename(_), Action::Rename(_)) => other.place.covers(&self.place, code),
            _ => false,
        };
        self.file == other.file && is_stronger && self.place.covers(&other.place, code)
    }

    fn destination(&self, files: &Workspace) -> Option<Released> {
        match &self.action {
            Action::Rename(name) => name.clone(),
            Action::Move(file) => file.map(|file| files[file].source().label()),
            _ => None,
        }
    }

    fn label(&self, files: &Workspace) -> Released {
        Released::join([&self.place.label(&files[self.file])].into_iter().chain(&self.member), ".")
    }

    /// "rename net in shop.py to price"
    pub fn text(&self, files: &Workspace) -> Released {
        let (copy, verb) = (&files[self.file], Released::fixed(self.verb()));
        let place = Released::join([&self.label(files), &copy.source().label()], " in ");
        let action = Released::join([&verb, &place], " ");
        Released::join([&action, &self.destination(files).unwrap_or_default()], " to ")
    }

    pub fn record(&self, files: &Workspace, attempt: u32) -> StepRecord {
        let (copy, text) = (&files[self.file], |text: Released| text.as_str().to_owned());
        StepRecord {
            action: self.verb().to_owned(),
            path: copy.path().to_string(),
            place: Some(self.label(files)).filter(|label| !label.is_empty()).map(text),
            to: self.destination(files).map(text),
            planned_by: format!("{:?}", self.origin).to_lowercase(),
            attempt,
            outcome: StepOutcome::NotStarted,
        }
    }
}
