//! A text and all that parsing found in it.

use std::ops::Range;

use super::{Definition, Language, Span, contains, lines, overlaps};

#[derive(Clone, Debug)]
pub struct Import {
    pub span: Span,
    /// How deep in the syntax tree it stands; the shallowest are the file's own.
    pub depth: usize,
}

/// Text in a language, or without one plain text that has no definitions and no faults.
#[derive(Clone, Debug, Default)]
pub struct Code {
    pub text: String,
    pub language: Option<&'static Language>,
    /// In order of their start, each before those it encloses.
    pub definitions: Vec<Definition>,
    pub imports: Vec<Import>,
    /// Top-level statements that are neither definitions nor imports.
    pub statements: Vec<Span>,
    /// Assignments outside functions that define nothing, such as `KEYS["a"] = 1`.
    pub assignments: Vec<Span>,
    /// Where the package line, the file's docstring and the like end.
    pub preamble_end: usize,
    pub comments: Vec<Span>,
    pub multiline_strings: Vec<Span>,
    pub faults: Vec<Span>,
}

impl Code {
    pub fn slice(&self, span: &Span) -> &str {
        &self.text[span.clone()]
    }

    pub fn text_of(&self, id: usize) -> &str {
        self.slice(&self.definitions[id].span)
    }

    pub fn ids(&self) -> Range<usize> {
        0..self.definitions.len()
    }

    /// `id` and the definitions that enclose it, from the inside out.
    pub fn lineage(&self, id: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(id), |&id| self.definitions[id].parent)
    }

    pub fn children(&self, parent: Option<usize>) -> impl DoubleEndedIterator<Item = usize> + '_ {
        self.ids().filter(move |&id| self.definitions[id].parent == parent)
    }

    /// Whether a definition is a piece of its own, rather than a part of a function or a statement.
    pub fn stands_alone(&self, id: usize) -> bool {
        let definition = &self.definitions[id];
        let in_statement = || self.statements.iter().any(|statement| contains(statement, &definition.span));
        let in_function = self.lineage(id).skip(1).any(|outer| self.definitions[outer].kind.is_callable());
        !(in_function || (definition.kind.is_value() && in_statement()))
    }

    /// The smallest definition that stands alone and holds the line, counted from 1.
    pub fn definition_at_line(&self, line: usize) -> Option<usize> {
        let line = lines::span_of_line(&self.text, line)?;
        self.ids().rev().find(|&id| overlaps(&self.definitions[id].span, &line) && self.stands_alone(id))
    }

    /// What goes when a definition is removed: it, its comments, and a comma that parts it from its neighbours.
    pub fn removable_span(&self, id: usize) -> Span {
        let Definition { span, with_comments, is_list_item, .. } = &self.definitions[id];
        let after = self.text[span.end..].trim_start().strip_prefix(',').map(|rest| self.text.len() - rest.len());
        let before = self.text[..with_comments.start].trim_end().strip_suffix(',').map(str::len);
        match (after, before) {
            (Some(end), _) if *is_list_item => with_comments.start..with_comments.end.max(end),
            (_, Some(start)) if *is_list_item && !self.is_in_comment(start) => start..with_comments.end,
            _ => with_comments.clone(),
        }
    }

    pub fn is_in_string(&self, at: usize) -> bool {
        let after = self.multiline_strings.partition_point(|string| string.start < at);
        after > 0 && at < self.multiline_strings[after - 1].end
    }

    pub fn is_in_comment(&self, at: usize) -> bool {
        let after = self.comments.partition_point(|comment| comment.start <= at);
        after > 0 && at < self.comments[after - 1].end
    }

    /// The text of `span` with its comments left out.
    pub fn without_comments(&self, span: &Span) -> String {
        let (mut kept, mut from) = (String::new(), span.start);
        for comment in self.comments.iter().filter(|comment| contains(span, comment)) {
            kept += &self.text[from..comment.start];
            from = comment.end;
        }
        kept + &self.text[from..span.end]
    }

    /// The headers of the definitions that a syntax error, such as a lost bracket, has made part of this one.
    pub fn swallowed_by(&self, id: usize) -> Vec<&str> {
        let Definition { span, body, name_span, .. } = &self.definitions[id];
        let Some(body) = body.as_ref().filter(|_| self.faults_in(span).next().is_some()) else { return Vec::new() };
        let (margin, start) =
            (lines::indent_at(&self.text, name_span.start).len(), lines::next(&self.text, body.start));
        let header = |(offset, line): (usize, &'_ str)| {
            let (at, content) = (start + offset, line.trim_start());
            let is_outside = line.len() - content.len() <= margin && content.starts_with(char::is_alphabetic);
            let end = at + line.find('(')?;
            (is_outside && !self.is_in_string(at) && !self.is_in_comment(end)).then(|| self.text[at..end].trim())
        };
        let is_flat =
            lines::indent_at(&self.text, lines::trimmed(&self.text, start..self.text.len()).start).len() <= margin;
        let inside = self.text.get(start..span.end).filter(|_| !is_flat).unwrap_or("");
        lines::with_offsets(inside).filter_map(header).collect()
    }

    pub fn faults_in<'a>(&'a self, span: &'a Span) -> impl Iterator<Item = &'a Span> {
        self.faults.iter().filter(|fault| fault.start <= span.end && span.start <= fault.end)
    }
}
