//! What every stage of a run works with, whether or not it asks a model.

use super::prepared::Prepared;
use super::{Environment, Event, Observer};
use crate::journal::record::{Record, Warning};

pub struct RunContext<'a> {
    pub environment: Environment<'a>,
    pub prepared: &'a Prepared<'a>,
    pub observer: &'a mut dyn Observer,
    pub record: &'a mut Record,
}

impl RunContext<'_> {
    pub fn note(&mut self, note: String) {
        if !self.record.notes.contains(&note) {
            self.observer.event(Event::Note(&note));
            self.record.notes.push(note);
        }
    }

    /// A note that the change may be wrong or incomplete.
    pub fn warn(&mut self, warning: Warning) {
        self.note(warning.message.clone());
        if !self.record.warnings.contains(&warning) {
            self.record.warnings.push(warning);
        }
    }
}
