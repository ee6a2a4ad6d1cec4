//! How much of a place the model is shown, and how much of it the model writes.

use super::relevance::shortened;
use crate::index::rank::Survey;
use crate::reply::has_marks;
use crate::scope::{Place, Released, WorkingCopy};

/// Up to this, naming the lines that change costs about as much as writing them all.
const LONGEST_RETYPED_LINES: usize = 16;
const LONGEST_RETYPED_TOKENS: usize = 160;
const CHANGES_TOKENS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// The model sees the place, and writes old and new lines.
    Changes,
    /// The same, but it sees only this many tokens of it, since no more fit the window.
    Excerpt(usize),
    /// For a model too small to keep to the marks. It quotes the line that must change, and is then asked for its new
    /// version.
    Line,
}

/// How many tokens it is likely to take to write a place in full.
pub fn likely_reply(copy: &WorkingCopy, place: &Place) -> usize {
    match place.shown(copy).tokens() {
        0 => 1000,
        tokens => tokens * 6 / 5 + 200,
    }
}

impl Extent {
    pub fn narrowest(copy: &WorkingCopy, place: &Place) -> Self {
        let shown = place.shown(copy);
        let is_long = shown.as_str().lines().count() > LONGEST_RETYPED_LINES && shown.tokens() > LONGEST_RETYPED_TOKENS;
        if is_long && !matches!(place, Place::Imports) && !has_marks(shown.as_str()) {
            Self::Changes
        } else {
            Self::Whole
        }
    }

    pub fn is_changes(self) -> bool {
        self != Self::Whole
    }

    pub fn likely_reply(self, copy: &WorkingCopy, place: &Place) -> usize {
        if self.is_changes() { CHANGES_TOKENS } else { likely_reply(copy, place) }
    }

    pub(super) fn shown(self, copy: &WorkingCopy, place: &Place, words: &str) -> Released {
        match self {
            Self::Excerpt(room) => shortened(copy, place, &Survey::among(&[copy.source()], words), room),
            _ => place.shown(copy),
        }
    }
}
