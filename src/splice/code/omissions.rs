//! Puts back the lines of a text that its new version leaves out.
//!
//! A line or two that go from the middle are an edit. More than that, or any at the start or the end, may be a model
//! writing only a part, so they go only if that is permitted.

use std::ops::Range;

use similar::{Algorithm, DiffOp};

use super::statements::has_shrunk;
use crate::splice::splicer::Splicer;
use crate::splice::{Effect, Form, Part, Refusal};
use crate::syntax::indent::Piece;
use crate::syntax::{Span, lines, lists};
use crate::words::{self, likeness};

const MOST_LINES_EDITED_AWAY: usize = 2;
const MOST_COMPARISONS: usize = 20_000;
const ALIKE: f32 = 0.4;
/// How much more alike the best old lines must be than the next best.
const CLEAR_LEAD: f32 = 1.25;

/// The lines that are not blank, each from its left edge.
fn filled_lines(text: &str) -> Vec<Span> {
    let filled = lines::with_offsets(text).filter(|(_, line)| !line.trim().is_empty());
    filled.map(|(at, line)| at..at + line.trim_end_matches(['\r', '\n']).len()).collect()
}

fn has_versions(old: &[&str], new: &[&str]) -> bool {
    let is_version = |line: &&str| old.iter().any(|other| likeness(line, other) >= ALIKE);
    old.len() * new.len() > MOST_COMPARISONS || new.iter().filter(|line| !line.starts_with("```")).any(is_version)
}

/// Where among the `old` lines those stand that the fewer `new` lines are a version of, if that is clear.
fn window(old: &[&str], new: &[&str]) -> Option<usize> {
    let text = new.join("\n");
    let mut scores: Vec<(f32, usize)> =
        old.windows(new.len()).map(|it| likeness(&it.join("\n"), &text)).zip(0..).collect();
    scores.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (best, at) = scores[0];
    let rival = scores.iter().find(|(_, other)| other.abs_diff(at) >= new.len()).map_or(0.0, |(score, _)| *score);
    (best >= ALIKE && best >= rival * CLEAR_LEAD && best > likeness(&old.join("\n"), &text)).then_some(at)
}

impl Splicer<'_> {
    /// A shorter list or object that lacks half of the old items may be only the part that the model touched.
    pub fn check_items(&self, body: Option<&Span>, new: &str) -> Result<(), Refusal> {
        let file = self.file();
        let Some(body) =
            body.filter(|body| file.slice(body).starts_with(['[', '{']) || file.slice(body).starts_with("- "))
        else {
            return Ok(());
        };
        let opening = &file.slice(body)[..1];
        let items = |text: &str, span: &Span| match opening {
            "-" => filled_lines(&text[span.clone()])
                .into_iter()
                .map(|row| lines::trimmed(text, span.start + row.start..span.start + row.end))
                .filter(|row| text[row.clone()].starts_with("- "))
                .collect(),
            _ => lists::items(text, span).unwrap_or_default(),
        };
        let name = |text: &str| words::identifiers(text).next().unwrap_or(text).to_owned();
        let names: Vec<String> = new
            .find(opening)
            .map(|at| items(new, &(at..new.len())))
            .into_iter()
            .flatten()
            .map(|item| name(&new[item]))
            .collect();
        let old = items(&file.text, body);
        let lost: Vec<&Span> = old.iter().filter(|item| !names.contains(&name(file.slice(item)))).collect();
        let must_stay = |item: &&&Span| {
            !self.permits(Effect::Removed { part: Part::Statement((**item).clone()), among_many: false })
        };
        let is_cut = !names.is_empty() && names.len() < old.len() && lost.len() > 1 && lost.len() * 2 >= old.len();
        if is_cut && lost.iter().filter(must_stay).count() > 0 { Err(Refusal::Incomplete) } else { Ok(()) }
    }

    /// `new` is the text for `old`, already indented to suit it.
    pub fn with_omitted_lines(&self, old: &Piece, new: &str) -> Result<String, Refusal> {
        let (was, mut is) = (format!("{}{}", old.base(), old.text()), format!("{}{new}", old.base()));
        let (old_rows, new_rows) = (filled_lines(&was), filled_lines(&is));
        let [olds, news] = [(&was, &old_rows), (&is, &new_rows)]
            .map(|(text, rows)| rows.iter().map(|row| text[row.clone()].trim()).collect::<Vec<_>>());
        // Old lines that nothing stands for, and the new line that they would come before.
        let mut omitted: Vec<(Range<usize>, usize)> = Vec::new();
        let mut replaced = 0;
        for operation in similar::capture_diff_slices(Algorithm::Myers, &olds, &news) {
            let (from, to) = (operation.old_range(), operation.new_range());
            match operation {
                DiffOp::Delete { .. } => omitted.push((from, to.start)),
                DiffOp::Replace { .. } if from.len() > 1 && !has_versions(&olds[from.clone()], &news[to.clone()]) => {
                    replaced += from.len();
                }
                DiffOp::Replace { .. } if from.len() > to.len() => {
                    if let Some(at) = window(&olds[from.clone()], &news[to.clone()]).map(|at| from.start + at) {
                        omitted.extend([(from.start..at, to.start), (at + to.len()..from.end, to.end)]);
                    }
                }
                _ => {}
            }
        }
        let (total, mut remaining) = (olds.len(), was.clone());
        omitted.retain(|(rows, _)| {
            !rows.is_empty() && (rows.start == 0 || rows.end == total || rows.len() > MOST_LINES_EDITED_AWAY)
        });
        for (rows, before) in omitted.into_iter().rev() {
            let own = old_rows[rows.start].start..old_rows[rows.end - 1].end;
            let in_file = |at: usize| old.span.start + at.saturating_sub(old.base().len());
            let part = Part::Statement(lines::trimmed(&old.code.text, in_file(own.start)..in_file(own.end)));
            if self.permits(Effect::Removed { part, among_many: rows.len() * 2 > total }) {
                remaining.replace_range(own, "");
            } else if let Some((new_row, next)) = new_rows.get(before).zip(old_rows.get(rows.end)) {
                is.insert_str(new_row.start, &was[own.start..next.start]);
            } else {
                let start = rows.start.checked_sub(1).map_or(0, |previous| old_rows[previous].end);
                is.insert_str(new_rows.last().map_or(0, |last| last.end), &was[start..own.end]);
            }
        }
        if has_shrunk(&remaining, &is) && !self.permits(Effect::Reformed(Form::MostLinesGone)) {
            return Err(Refusal::Incomplete);
        }
        // Asked to add to a text, a model may write the new lines alone.
        if replaced * 2 >= total && replaced > 0 && !self.permits(Effect::Reformed(Form::OtherText)) {
            return Err(Refusal::Incomplete);
        }
        Ok(is.strip_prefix(old.base()).unwrap_or(&is).to_owned())
    }
}
