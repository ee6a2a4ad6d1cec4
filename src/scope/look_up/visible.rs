//! The files that a look-up may quote, and how much of each.

use std::collections::BTreeSet;

use crate::project::RelPath;
use crate::scope::{Released, Scope, Shown, WorkingCopy, Workspace, fill, mask};
use crate::syntax::{DefinitionId, Span, contains, lines};
use crate::tokens::{self, Budget};
use crate::words;

pub const WHY: &str = "the model asked for it";
pub const MOST_FILES_PARSED: usize = 30;
const MOST_FILES_LISTED: usize = 60;
/// For a path, its lines and a fence.
const HEADING_TOKENS: usize = 60;

/// A file, and the stretches of it that may be seen.
pub struct Visible {
    pub file: Shown,
    pub open: Vec<Span>,
    /// Only where all of it is open, since a numbered line is shown whole.
    pub numbers_lines: bool,
}

impl Visible {
    pub fn has(&self, span: &Span) -> bool {
        self.open.iter().any(|outer| contains(outer, span)) && !self.file.hides(span)
    }

    pub fn lines_of(&self, span: &Span) -> Released {
        let [first, last] = [span.start, span.end.saturating_sub(1).max(span.start)]
            .map(|at| lines::number(&self.file.code.text, self.file.code.text.floor_char_boundary(at)));
        Released::fill("{}:{}", &[&self.file.label(), &Released::new(format!("{first}-{last}"))])
    }

    pub fn parts(&self) -> impl Iterator<Item = DefinitionId> {
        let code = &self.file.code;
        code.ids().filter(|&id| self.has(&code.definitions[id].span) && !self.file.is_hidden(id))
    }

    /// One line for each part inside `span`, with the lines that would show it.
    fn contents(&self, span: &Span, room: usize) -> Released {
        let (code, mut budget) = (&self.file.code, Budget(room));
        let inside = self.parts().filter(|&id| contains(span, &code.definitions[id].span) && code.stands_alone(id));
        let row = |id: DefinitionId| {
            let [first, last] = [code.definitions[id].span.start, code.definitions[id].span.end]
                .map(|at| lines::number(&code.text, at));
            Released::fill("{}: {}", &[&Released::new(format!("{first}-{last}")), &self.file.signature(id)])
        };
        Released::join(&inside.map(row).take_while(|row| budget.spend(row.tokens() + 1)).collect::<Vec<_>>(), "\n")
    }

    /// The text of `span`. If that is too long, what it holds, or else its start.
    pub fn excerpt(&self, span: &Span, room: usize, may_outline: bool) -> Released {
        let (text, tokens) = (&self.file.code.text, mask::tokens_in(&self.file.code.text));
        let widened = |span: Span| {
            tokens
                .iter()
                .filter(|it| mask::cuts(std::slice::from_ref(it), &span))
                .fold(span.clone(), |all, it| all.start.min(it.start)..all.end.max(it.end))
        };
        let block = |span: &Span| {
            let shown = match self.numbers_lines {
                true => self.file.numbered(span),
                false if mask::cuts(&tokens, span) => Released::default(),
                false => self.file.as_in_file(span),
            };
            fill("{}\n{}", &[&self.lines_of(span), &self.file.fenced(&shown)])
        };
        let whole = Some(widened(span.clone())).filter(|it| self.has(it)).unwrap_or(span.clone());
        if whole.len() / 4 <= room && block(&whole).tokens() <= room + HEADING_TOKENS {
            return block(&whole);
        }
        let contents = self.contents(span, room);
        if may_outline && contents.as_str().lines().count() > 2 {
            return fill(
                "{} is too long to show at once. Its parts, by their lines:\n{}",
                &[&self.lines_of(span), &contents],
            );
        }
        let (searchable, mut budget) = (self.file.searchable(), Budget(room));
        let fitting = lines::with_offsets(&searchable[whole.clone()])
            .take_while(|(_, line)| budget.spend(tokens::estimate(line.trim()) + 2));
        let end = fitting.last().map_or(text.floor_char_boundary(whole.start + room).min(whole.end), |(at, line)| {
            whole.start + at + line.len()
        });
        let end = tokens.iter().filter(|it| it.contains(&end)).map(|it| it.start).min().unwrap_or(end).max(whole.start);
        fill("{}\nThat is the start of {}.", &[&block(&(whole.start..end)), &self.lines_of(span)])
    }
}

impl Scope<'_> {
    pub fn label_if_visible(&self, files: &Workspace, path: &RelPath) -> Option<Released> {
        self.visible(files, path).map(|visible| visible.file.label())
    }

    pub(super) fn visible(&self, files: &Workspace, path: &RelPath) -> Option<Visible> {
        let of_copy = |copy: &WorkingCopy| Visible {
            file: copy.source().clone(),
            open: self.open_spans(copy),
            numbers_lines: false,
        };
        files.iter().find(|copy| copy.path() == path).map(of_copy).or_else(|| {
            let file = self.view.show(&self.view.index().open(path)?)?;
            Some(Visible {
                open: Vec::from_iter(Some(0..file.code.text.len())),
                file,
                numbers_lines: self.numbers_lines,
            })
        })
    }

    pub(super) fn visible_paths<'a>(&'a self, files: &'a Workspace) -> BTreeSet<&'a RelPath> {
        let listed = self.listed.iter().map(|listed| &listed.path);
        self.view.index().paths().iter().chain(files.iter().map(WorkingCopy::path)).chain(listed).collect()
    }

    pub(super) fn listing<'a>(&self, heading: &'static str, paths: impl Iterator<Item = &'a RelPath>) -> Released {
        let paths: Vec<&str> = paths.map(RelPath::as_str).collect();
        let list = if paths.is_empty() {
            Released::default()
        } else {
            self.view.masks.release(&words::listing(paths, MOST_FILES_LISTED))
        };
        fill("{}: {}", &[&Released::fixed(heading), &list])
    }
}
