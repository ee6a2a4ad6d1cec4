//! The comments of any text, and the part that each is about.

use std::sync::LazyLock;

use regex::Regex;

use super::{Code, DefinitionId, Span, lines, regions};

/// In text of no known language: a line that starts as comments do in one language or another.
static PLAIN_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?mR)^[ \t]*(?:(?s:<!--.*?-->|/\*.*?\*/)|(?:#|//|;|--|%|\.\. ).*$)").expect("the pattern is fixed")
});

impl Code {
    /// `comments`, or what reads as one where no grammar has marked them.
    pub fn all_comments(&self) -> Vec<Span> {
        let by_pattern = PLAIN_COMMENT.find_iter(&self.text).map(|found| lines::trimmed(&self.text, found.range()));
        match self.language {
            None => by_pattern.collect(),
            Some(language) if language.parser.is_some() => self.comments.clone(),
            Some(language) => {
                let (opening, inert) = (language.comment("\0"), regions::inert(language, &self.text));
                let opening = opening.split([' ', '\0']).next().unwrap_or("");
                let is_own = |span: &Span| self.slice(span).starts_with(opening);
                // One inside fenced code is an example.
                let is_quoted =
                    |span: &Span| inert.iter().any(|outer| outer.start < span.start && outer.contains(&span.start));
                let mut all: Vec<Span> =
                    by_pattern.chain(inert.iter().cloned()).filter(|it| is_own(it) && !is_quoted(it)).collect();
                all.sort_by_key(|span| span.start);
                all.dedup_by_key(|span| span.start);
                all
            }
        }
    }

    /// In text of no known language, the lines around a comment up to the blank ones, numbered as they are without it.
    fn paragraph_about(&self, comment: &Span) -> Option<String> {
        let (first, count) = (lines::number(&self.text, comment.start), self.slice(comment).lines().count());
        let rows: Vec<&str> = self
            .text
            .lines()
            .enumerate()
            .filter(|(at, _)| !(first..first + count).contains(&(at + 1)))
            .map(|(_, it)| it)
            .collect();
        let is_filled = |at: &usize| !rows[*at].trim().is_empty();
        let anchor = (first - 1..rows.len()).find(is_filled)?;
        let (start, end) =
            ((0..=anchor).rev().take_while(is_filled).last()?, (anchor..rows.len()).take_while(is_filled).last()?);
        Some(super::stretches::name_of(&(start + 1..=end + 1)))
    }

    /// The name of the part that a comment is about.
    pub fn name_about(&self, comment: &Span) -> Option<String> {
        match self.language {
            None => self.paragraph_about(comment),
            Some(_) => self.part_about(comment).map(|id| self.name_of(id)),
        }
    }

    /// The part that follows a comment on a line of its own, or else the one that holds it.
    pub fn part_about(&self, comment: &Span) -> Option<DefinitionId> {
        let (before, line) = (
            &self.text[lines::start(&self.text, comment.start)..comment.start],
            lines::number(&self.text, comment.start),
        );
        if !before.trim().is_empty() {
            return self.definition_at_line(line);
        }
        let next = self.ids().find(|&id| self.stands_alone(id) && self.definitions[id].span.start >= comment.end);
        let holder = self.definition_at(comment.start);
        if holder.is_some_and(|holder| self.definitions[holder].name_span.start > comment.start) {
            return holder;
        }
        // A comment at the end of an indented body lies outside its function.
        let is_in_line = |&id: &DefinitionId| {
            let start = self.definitions[id].span.start;
            let is_adjacent = self.without_comments(&(comment.end..start)).trim().is_empty();
            is_adjacent && lines::indent_at(&self.text, start).len() >= before.len()
        };
        let above = || {
            let is_outer =
                |&id: &DefinitionId| lines::indent_at(&self.text, self.definitions[id].span.start).len() < before.len();
            let last = self.definition_at(self.text[..comment.start].trim_end().len().checked_sub(1)?)?;
            self.lineage(last).find(is_outer).filter(|_| self.is_offside())
        };
        next.filter(is_in_line).or_else(above).or(holder)
    }
}
