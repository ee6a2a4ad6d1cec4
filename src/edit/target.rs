//! The piece of a file that one request asks for.

use crate::scope::{Released, WorkingCopy};
use crate::syntax::{Code, Span, contains};

/// A definition, which can be found again after other edits to its file.
#[derive(Clone, Debug)]
pub struct Anchor {
    seen: WorkingCopy,
    id: usize,
}

impl Anchor {
    pub fn id_in(&self, code: &Code) -> Option<usize> {
        if std::ptr::eq(code, self.seen.code()) {
            Some(self.id)
        } else {
            self.seen.code().counterparts_in(code)[self.id]
        }
    }

    pub fn name(&self) -> Released {
        self.seen.source().name(self.id)
    }
}

#[derive(Clone, Debug)]
pub enum Target {
    Definition(Anchor),
    /// A definition that the prompt plainly asks to remove, which needs no model.
    Removal(Anchor),
    New(Option<Released>),
    Imports,
    /// A stretch of top-level code, by its text.
    Statements(String),
    File,
}

impl Target {
    pub fn definition(draft: &WorkingCopy, id: usize) -> Self {
        Self::Definition(Anchor { seen: draft.clone(), id })
    }

    pub fn removal(draft: &WorkingCopy, id: usize) -> Self {
        Self::Removal(Anchor { seen: draft.clone(), id })
    }

    pub fn statements(draft: &WorkingCopy, span: &Span) -> Self {
        Self::Statements(draft.code().slice(span).to_owned())
    }

    /// The text it stands for in `code`. `None` when that has gone; an empty span when it is yet to be written.
    pub fn span_in(&self, code: &Code) -> Option<Span> {
        match self {
            Self::Definition(anchor) | Self::Removal(anchor) => {
                anchor.id_in(code).map(|id| code.definitions[id].span.clone())
            }
            Self::Statements(text) => statement_runs(code).into_iter().find(|run| code.slice(run) == text),
            Self::File => Some(0..code.text.len()),
            Self::New(_) | Self::Imports => Some(0..0),
        }
    }

    /// Whether asking for this one makes asking for `other` needless.
    pub fn covers(&self, other: &Self, code: &Code) -> bool {
        match (self, other) {
            (Self::File, _) | (Self::Imports, Self::Imports) => true,
            (Self::New(a), Self::New(b)) => a == b,
            (Self::New(_) | Self::Imports, _) | (_, Self::New(_) | Self::Imports) => false,
            _ => self.span_in(code).zip(other.span_in(code)).is_some_and(|(outer, inner)| contains(&outer, &inner)),
        }
    }

    pub fn describe(&self, draft: &WorkingCopy) -> String {
        let what = match self {
            Self::Definition(anchor) | Self::Removal(anchor) => format!("`{}`", anchor.name().as_str()),
            Self::New(Some(name)) => format!("new `{}`", name.as_str()),
            Self::New(None) => "a new definition".to_owned(),
            Self::Imports => "the imports".to_owned(),
            Self::Statements(_) => "top-level code".to_owned(),
            Self::File => return draft.path().to_string(),
        };
        format!("{what} in {}", draft.path())
    }
}

/// Top-level statements that follow one another, with the variables between them.
pub fn statement_runs(code: &Code) -> Vec<Span> {
    let in_statement = |span: &Span| code.statements.iter().any(|statement| contains(statement, span));
    let breaks = code.children(None).map(|id| &code.definitions[id]).filter(|d| !d.kind.is_value()).map(|d| &d.span);
    let breaks: Vec<&Span> =
        breaks.chain(code.imports.iter().map(|import| &import.span)).filter(|span| !in_statement(span)).collect();
    let mut runs: Vec<Span> = Vec::new();
    for statement in &code.statements {
        match runs.last_mut().filter(|run| !breaks.iter().any(|span| (run.end..statement.start).contains(&span.start)))
        {
            Some(run) => run.end = statement.end,
            None => runs.push(statement.clone()),
        }
    }
    runs
}
