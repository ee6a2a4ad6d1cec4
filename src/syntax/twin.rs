//! A copy of a text in which what a grammar cannot read is blanked. Every other byte keeps its offset.

use std::sync::LazyLock;

use regex::Regex;

use super::rules::Blank;
use super::strictness::bracket_balance;
use super::{Span, lines};

/// A run of comments is left as it is up to this many lines.
const LONGEST_COMMENT_RUN: usize = 64;

/// The first mark; the divider, with the base that diff3 puts before it; and the last mark.
static CONFLICT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?mRs)^(<{7}(?: [^\r\n]*)?)$.*?^((?:\|{7}(?: [^\r\n]*)?$.*?^)?={7})$.*?^(>{7}(?: [^\r\n]*)?)$")
        .expect("the pattern is fixed")
});

#[derive(Clone)]
pub struct Twin {
    text: String,
    /// The blanked code that could hold definitions.
    pub unparsed: Vec<Span>,
}

impl Twin {
    pub fn of(text: &str) -> Self {
        Self { text: text.to_owned(), unparsed: Vec::new() }
    }

    /// With nothing but `spans`, which are in order.
    pub fn of_only(text: &str, spans: &[Span]) -> Self {
        let (mut twin, mut done) = (Self::of(text), 0);
        for span in spans.iter().chain([&(text.len()..text.len())]) {
            twin.fill(done..span.start, ' ');
            done = span.end;
        }
        twin
    }

    pub fn without(text: &str, spans: &[Span]) -> Self {
        let mut twin = Self::of(text);
        spans.iter().for_each(|span| twin.fill(span.clone(), ' '));
        twin
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    fn fill(&mut self, span: Span, with: char) {
        let keeps_lines = with == ' ';
        let filled: String = self.text[span.clone()]
            .bytes()
            .map(|byte| if byte == b'\n' && keeps_lines { '\n' } else { with })
            .collect();
        self.text.replace_range(span, &filled);
    }

    pub fn blank(&mut self, rule: &Blank) {
        let found = rule.matching.over_lines().captures_iter(&self.text).filter_map(|found| found.get(1));
        let is_meant = |text: &str| !rule.if_unbalanced || bracket_balance(text) != [0; 3];
        for span in found.filter(|it| is_meant(it.as_str())).map(|it| it.range()).collect::<Vec<_>>() {
            self.unparsed.extend(rule.if_unbalanced.then(|| span.clone()));
            match rule.fill.as_deref().unwrap_or(" ") {
                word if word.len() == 1 => self.fill(span, word.chars().next().unwrap_or(' ')),
                word if word.len() < span.len() => {
                    self.text.replace_range(span.clone(), &format!("{word:width$}", width = span.len()));
                }
                // With no room for the word, the text becomes the start of the name that follows it.
                _ => self.fill(span, '_'),
            }
        }
    }

    /// Blanks the marks of each merge conflict, and with `theirs` its second side too. Gives the conflicts.
    pub fn blank_conflicts(&mut self, theirs: bool) -> Vec<Span> {
        let found = CONFLICT
            .captures_iter(&self.text)
            .map(|found| [1, 2, 3].map(|at| found.get(at).map_or(0..0, |it| it.range())));
        let conflicts: Vec<[Span; 3]> = found.collect();
        for [first, divider, last] in conflicts.iter().cloned() {
            let marks = if theirs { [first, divider.start..last.end, 0..0] } else { [first, divider, last] };
            marks.into_iter().for_each(|span| self.fill(span, ' '));
        }
        conflicts.into_iter().map(|[first, _, last]| first.start..last.end).collect()
    }

    /// At each comment, a scanner that tracks indentation looks past all that follow. So a long run becomes one line.
    pub fn join_comment_runs(&mut self) {
        let (mut gaps, mut run, mut last): (Vec<Span>, Vec<Span>, Option<(usize, &str)>) = Default::default();
        for (at, line) in lines::with_offsets(&self.text).chain([(self.text.len(), ".")]) {
            // It may stand inside a string, and end it.
            let is_comment = line.trim_start().starts_with('#') && !line.contains("\"\"\"") && !line.contains("'''");
            let indent = lines::leading_space(line);
            match last {
                _ if line.trim().is_empty() => continue,
                Some((end, other)) if is_comment && other == indent => run.push(end..at),
                _ if run.len() > LONGEST_COMMENT_RUN => gaps.append(&mut run),
                _ => run.clear(),
            }
            last = is_comment.then(|| (at + line.trim_end().len(), indent));
        }
        gaps.into_iter().for_each(|gap| self.fill(gap, '#'));
    }
}
