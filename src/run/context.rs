//! What every stage of a run works with, whether or not it asks a model.

use super::prepared::Prepared;
use super::{Environment, Event, Observer};
use crate::journal::record::Record;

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
}
