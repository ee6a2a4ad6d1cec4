//! Puts the hunks of a reply into the lines of a file, as they are written. All land, or none.
//!
//! Old lines are looked for in the text that the model saw, so new lines of one hunk never make another ambiguous. Only
//! a hunk that is not found there is looked for in what the others have made of it.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::hunks::Hunk;
use super::patch::{filled, places_with_gap};
use crate::scope::{Row, WorkingCopy};
use crate::splice::code::{elision, protect};
use crate::splice::replace::parse;
use crate::splice::{Effect, Form, Permits, Refusal};
use crate::syntax::Span;
use crate::syntax::indent::Piece;
use crate::syntax::lines::{self, leading_space};
use crate::words;

/// Equal to no line of a reply.
const UNSEEN: &str = "\0";

static NUMBERED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^\s*\d+ ?[|:→]").expect("the pattern is fixed"));

struct Line {
    shown: String,
    /// With its line end.
    real: String,
    /// Where it stood in the file, unless a hunk has brought it.
    span: Option<Span>,
}

pub struct Editor<'a> {
    copy: &'a WorkingCopy,
    lines: Vec<Line>,
    was_seen: &'a dyn Fn(&Span) -> bool,
    permits: Permits<'a>,
}

/// The stretches that a hunk replaces, each with its new lines.
type Edits = Vec<(Range<usize>, Vec<Line>)>;

fn narrow(found: &mut Vec<Range<usize>>, is_better: impl Fn(&Range<usize>) -> bool) {
    if found.len() > 1 && found.iter().any(&is_better) {
        found.retain(is_better);
    }
}

fn blank_edges(lines: &[&str]) -> [usize; 2] {
    let is_blank = |line: &&&str| line.trim().is_empty();
    [lines.iter().take_while(is_blank).count(), lines.iter().rev().take_while(is_blank).count()]
}

/// `line` at the file's indentation. `margins` pairs that of each old line in the reply with that in the file.
fn reindented(line: &str, margins: &[(&str, &str)]) -> String {
    let own = leading_space(line);
    if line.trim().is_empty() || margins.iter().all(|(written, real)| written == real) {
        return line.to_owned();
    }
    let nearest = margins.iter().filter(|(written, _)| own.starts_with(written)).max_by_key(|(it, _)| it.len());
    let margin = match (nearest, margins.iter().min_by_key(|(written, _)| written.len())) {
        (Some((written, real)), _) if real.starts_with('\t') => {
            format!("{real}{}", own[written.len()..].replace("    ", "\t"))
        }
        (Some((written, real)), _) => format!("{real}{}", &own[written.len()..]),
        (None, Some((written, real))) => {
            let lacking = written.len().saturating_sub(own.len())
                / if real.starts_with('\t') && written.starts_with(' ') { 4 } else { 1 };
            real[..real.len().saturating_sub(lacking)].to_owned()
        }
        (None, None) => own.to_owned(),
    };
    margin + &line[own.len()..]
}

impl<'a> Editor<'a> {
    pub fn new(
        copy: &'a WorkingCopy,
        rows: Vec<Row>,
        was_seen: &'a dyn Fn(&Span) -> bool,
        permits: Permits<'a>,
    ) -> Self {
        let line = |Row { span, shown }| Line {
            shown: shown.unwrap_or(UNSEEN.to_owned()),
            real: copy.code().slice(&span).to_owned(),
            span: Some(span),
        };
        Self { copy, lines: rows.into_iter().map(line).collect(), was_seen, permits }
    }

    fn found(&self, old: &[&str]) -> Vec<Range<usize>> {
        let shown: Vec<&str> = self.lines.iter().map(|line| line.shown.trim()).collect();
        let mut found = places_with_gap(&shown, &old.iter().map(|line| line.trim()).collect::<Vec<_>>());
        found.retain(|rows| !shown[rows.clone()].contains(&UNSEEN));
        found
    }

    pub fn has(&self, lines: &[&str]) -> bool {
        !self.found(lines).is_empty()
    }

    /// The file's new text.
    pub fn apply(&mut self, hunks: &[&Hunk]) -> Result<String, Refusal> {
        let mut left: Vec<&Hunk> = Vec::new();
        hunks
            .iter()
            .filter(|hunk| hunk.old != hunk.new)
            .for_each(|hunk| left.extend((!left.contains(hunk)).then_some(hunk)));
        while !left.is_empty() {
            let (mut edits, mut later, mut first_refusal): (Edits, _, _) = (Vec::new(), Vec::new(), None);
            for &hunk in &left {
                let overlaps = |(new, _): &(Range<usize>, _)| {
                    edits.iter().any(|(old, _)| old.start < new.end && new.start < old.end)
                };
                match self.edits_of(hunk, hunks.iter().filter(|other| **other == hunk).count()) {
                    Ok(own) if !own.iter().any(overlaps) => edits.extend(own),
                    Ok(_) => later.push(hunk),
                    Err(refusal) => {
                        first_refusal.get_or_insert(refusal);
                        later.push(hunk);
                    }
                }
            }
            match first_refusal {
                Some(refusal) if edits.is_empty() || !matches!(refusal, Refusal::Anchor { count: 0, .. }) => {
                    return Err(refusal);
                }
                _ => left = later,
            }
            edits.sort_by_key(|(rows, _)| usize::MAX - rows.start);
            for (rows, new) in edits {
                self.lines.splice(rows, new);
            }
        }
        Ok(self.lines.iter().map(|line| line.real.as_str()).collect())
    }

    /// A model that writes a change as often as its old lines are there means each of them. `times` is how often.
    fn edits_of(&self, hunk: &Hunk, times: usize) -> Result<Edits, Refusal> {
        let (old, new, mut found) = (filled(&hunk.old), filled(&hunk.new), self.found(&hunk.old));
        let is_numbered = |line: &&str| NUMBERED.is_match(line);
        if !new.is_empty()
            && new.iter().all(is_numbered)
            && !self.lines.iter().any(|line| NUMBERED.is_match(&line.shown))
        {
            return Err(Refusal::LineNumbers);
        }
        let written = parse(self.copy.code(), hunk.new.join("\n"))?;
        let replaced = found.first().map_or(hunk.old.join("\n"), |rows| self.shown(rows).join("\n"));
        elision::check(&replaced, &Piece::whole(&written))?;
        if found.len() != times {
            let span = |rows: &Range<usize>| {
                Some(self.lines[rows.start].span.as_ref()?.start..self.lines[rows.end - 1].span.as_ref()?.end)
            };
            let text = &self.copy.code().text;
            narrow(&mut found, |rows| span(rows).is_none_or(|span| self.copy.may_change(&lines::trimmed(text, span))));
            narrow(&mut found, |rows| span(rows).is_none_or(|span| (self.was_seen)(&lines::trimmed(text, span))));
            narrow(&mut found, |rows| {
                filled(&self.shown(rows)).iter().map(|it| it.trim_end()).eq(old.iter().map(|it| it.trim_end()))
            });
        }
        let refusal = |count| Refusal::Anchor { line: words::headline(old.first().unwrap_or(&"").trim(), 80), count };
        if let ([], [piece], [] | [_]) = (&found[..], &old[..], &new[..]) {
            return self.within_a_line(piece.trim(), new.first().map_or("", |it| it.trim()))?.map_err(refusal);
        } else if found.len() != 1 && (found.len() != times || found.windows(2).any(|it| it[0].end > it[1].start)) {
            return Err(refusal(found.len()));
        }
        found.into_iter().map(|rows| self.replacement(rows, hunk)).collect()
    }

    fn shown(&self, rows: &Range<usize>) -> Vec<&str> {
        self.lines[rows.clone()].iter().map(|line| line.shown.as_str()).collect()
    }

    fn line(&self, shown: String, end: &str) -> Result<Line, Refusal> {
        let real = self.copy.unmask(&shown).map_err(|stand_in| Refusal::MovesSecret { stand_in })?;
        Ok(Line { real: protect::fill_placeholders(self.copy, &real) + end, shown, span: None })
    }

    fn end_of(&self, row: usize) -> &str {
        let real = &self.lines[row].real;
        &real[real.trim_end_matches(['\r', '\n']).len()..]
    }

    /// The inner error is how often the piece is there.
    fn within_a_line(&self, piece: &str, new: &str) -> Result<Result<Edits, usize>, Refusal> {
        let in_line = |(row, line): (usize, &Line)| {
            words::occurrences(&line.shown, piece).map(|at| (row, at)).collect::<Vec<_>>()
        };
        let found: Vec<(usize, usize)> = self.lines.iter().enumerate().flat_map(in_line).collect();
        let [(row, at)] = found[..] else { return Ok(Err(found.len())) };
        let shown = &self.lines[row].shown;
        let line = self.line([&shown[..at], new, &shown[at + piece.len()..]].concat(), self.end_of(row))?;
        Ok(Ok(vec![(row..row + 1, vec![line])]))
    }

    fn replacement(&self, found: Range<usize>, hunk: &Hunk) -> Result<(Range<usize>, Vec<Line>), Refusal> {
        let is_blank = |row: &usize| self.lines[*row].shown.trim().is_empty();
        let pairs: Vec<(&str, &Line)> = filled(&hunk.old)
            .into_iter()
            .zip(found.clone().filter(|row| !is_blank(row)).map(|row| &self.lines[row]))
            .take_while(|(old, line)| old.trim() != "..." || line.shown.trim() == "...")
            .collect();
        let margins: Vec<(&str, &str)> =
            pairs.iter().map(|(old, line)| (leading_space(old), leading_space(&line.shown))).collect();
        let ([old_before, old_after], [before, after]) = (blank_edges(&hunk.old), blank_edges(&hunk.new));
        let start = before.min(old_before);
        let new = &hunk.new[start..(hunk.new.len() - after.min(old_after)).max(start)];
        let new = if filled(new).is_empty() { &[] } else { new };
        let [before, after] = if new.is_empty() { [0, 0] } else { [before, after] };
        let rows = found.start
            - (0..found.start).rev().take(old_before.saturating_sub(before)).take_while(is_blank).count()
            ..found.end
                + (found.end..self.lines.len()).take(old_after.saturating_sub(after)).take_while(is_blank).count();
        let usual_end = lines::usual_end(&self.copy.code().text).unwrap_or("\n");
        let mut lines = Vec::new();
        for (position, written) in new.iter().enumerate() {
            let end = if position + 1 == new.len() { self.end_of(rows.end - 1) } else { usual_end };
            lines.push(match pairs.iter().find(|(old, _)| old == written) {
                // A line that the hunk only repeats keeps its own bytes.
                Some((_, kept)) => Line {
                    shown: kept.shown.clone(),
                    real: kept.real.trim_end_matches(['\r', '\n']).to_owned() + end,
                    span: None,
                },
                None => self.line(reindented(written, &margins), end)?,
            });
        }
        Ok((self.with_repeats(rows, &lines), lines))
    }

    /// Models sometimes write on into the lines beside the old ones. Those are replaced too only if that was meant.
    fn with_repeats(&self, rows: Range<usize>, new: &[Line]) -> Range<usize> {
        let is_same = |a: &[Line], b: &[Line]| a.iter().map(|it| &it.shown).eq(b.iter().map(|it| &it.shown));
        let is_telling = |lines: &[Line]| lines.iter().any(|line| line.shown.contains(char::is_alphanumeric));
        let (old, spare) = (&self.lines[rows.clone()], new.len().saturating_sub(1));
        let repeats_before = |&count: &usize| {
            is_same(&new[..count], &self.lines[rows.start - count..rows.start])
                && is_telling(&new[..count])
                && !is_same(&new[..1], &old[..1])
        };
        let before = (1..=spare.min(rows.start)).rfind(repeats_before).unwrap_or(0);
        let repeats_after = |&count: &usize| {
            let end = &new[new.len() - count..];
            is_same(end, &self.lines[rows.end..rows.end + count])
                && is_telling(end)
                && !is_same(&new[spare..], &old[old.len() - 1..])
        };
        let after = (1..=(spare - before).min(self.lines.len() - rows.end)).rfind(repeats_after).unwrap_or(0);
        let is_meant = before + after > 0 && (self.permits)(self.copy, &Effect::Reformed(Form::RepeatedLines));
        if is_meant { rows.start - before..rows.end + after } else { rows }
    }
}
