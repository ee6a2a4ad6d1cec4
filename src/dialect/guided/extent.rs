//! How much of a place the model is shown, and how much of it the model writes.

use crate::dialect::relevance::{likely_reply, shortened};
use crate::index::rank::Survey;
use crate::reply::has_marks;
use crate::scope::{Place, Released, WorkingCopy};

/// Up to this, naming the lines that change costs about as much as writing them all.
const LONGEST_RETYPED_LINES: usize = 16;
const LONGEST_RETYPED_TOKENS: usize = 160;
const CLEAR_LEAD: f32 = 1.5;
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
            Self::Excerpt(room) => {
                shortened(copy, place, place.shown(copy), &Survey::among(&[copy.source()], words), room)
            }
            _ => place.shown(copy),
        }
    }
}

/// The statement of a function that shares far more with the `task` than any other does. There is none if a comment or
/// the header shares as much, since the task may then be about those.
pub fn likeliest_line(copy: &WorkingCopy, place: &Place, task: &str) -> Option<Released> {
    let (code, shown) = (copy.code(), place.shown(copy));
    let definition = &code.definitions[place.definition_in(code)?];
    let (Some(body), true) = (&definition.body, definition.kind.is_callable()) else { return None };
    let is_statement = |line: &str| {
        let found = code.slice(body).find(line).map(|at| body.start + at);
        found.is_some_and(|at| !code.is_in_comment(at) && !code.is_in_string(at + 1))
    };
    let lines: Vec<&str> = shown.as_str().lines().map(str::trim).collect();
    let survey = Survey::of_lines(&lines, task);
    let mut ranked: Vec<(f32, &str)> = survey.score_lines(lines.iter().copied()).into_iter().zip(lines).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let [(best, line), (next, _), ..] = ranked[..] else { return None };
    let rival = ranked[1..].iter().find(|(_, other)| is_statement(other)).map_or(0.0, |(score, _)| *score);
    let is_clear = survey.words_in(line) > 1 && best > next && best >= rival * CLEAR_LEAD;
    if is_clear && is_statement(line) { Some(Released::fill("{}\n", &[&shown.part(line)?])) } else { None }
}
