//! How much of a place the model is shown, and how much of it the model writes.

use super::relevance::scores;
use crate::reply::has_marks;
use crate::scope::{Place, Released, WorkingCopy};
use crate::tokens::{self, Budget};

/// Up to this, naming the lines that change costs about as much as writing them all.
const LONGEST_RETYPED_LINES: usize = 16;
const LONGEST_RETYPED_TOKENS: usize = 160;
const CHANGES_TOKENS: usize = 400;
const LINES_AROUND: usize = 6;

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
        let shown = place.shown(copy);
        match self {
            Self::Excerpt(room) => excerpt(&shown, words, Budget(room)).unwrap_or(shown),
            _ => shown,
        }
    }
}

/// The first lines of `text`, and those around the lines that share most with `words`. `None` if none shares any.
fn excerpt(text: &Released, words: &str, mut budget: Budget) -> Option<Released> {
    let lines: Vec<&str> = text.as_str().lines().collect();
    let scores = scores(&lines, words);
    let mut best: Vec<usize> = (0..lines.len()).filter(|&row| scores[row] > 0.0).collect();
    best.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let mut is_shown = vec![false; lines.len()];
    for row in [*best.first()?, 0].into_iter().chain(best) {
        let around = row.saturating_sub(LINES_AROUND)..lines.len().min(row + LINES_AROUND + 1);
        let cost = around.clone().filter(|&row| !is_shown[row]).map(|row| tokens::estimate(lines[row]) + 1).sum();
        if budget.spend(cost) {
            is_shown[around].fill(true);
        }
    }
    let rows: Vec<usize> = (0..lines.len()).collect();
    let stretch = |rows: &[usize]| match is_shown[rows[0]] {
        true => text.part(&lines[rows[0]..=rows[rows.len() - 1]].join("\n")),
        false => Some(Released::fixed("...")),
    };
    let stretches: Vec<Released> =
        rows.chunk_by(|&a, &b| is_shown[a] == is_shown[b]).map(stretch).collect::<Option<_>>()?;
    Some(Released::join(&stretches, "\n"))
}
