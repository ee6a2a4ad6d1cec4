//! A part of a file that a step can act on. It is found again after other edits to the file.

use crate::scope::{Released, Right, WorkingCopy};
use crate::syntax::indent::Piece;
use crate::syntax::{Code, DefinitionId, DefinitionKind, Span, contains};
use crate::words::likeness;

/// A part that has lost its name or text is still the same one if it is this alike.
const SAME_PART: f32 = 0.6;

/// A definition, as one version of its file had it.
#[derive(Clone, Debug)]
pub struct Anchor {
    seen: WorkingCopy,
    id: DefinitionId,
}

impl Anchor {
    pub fn new(copy: &WorkingCopy, id: DefinitionId) -> Self {
        Self { seen: copy.clone(), id }
    }

    pub fn id_in(&self, code: &Code) -> Option<DefinitionId> {
        let seen = self.seen.code();
        if std::ptr::eq(code, seen) {
            return Some(self.id);
        }
        seen.counterparts_in(code)[self.id].or_else(|| self.renamed_in(code))
    }

    fn renamed_in(&self, code: &Code) -> Option<DefinitionId> {
        let (seen, old) = (self.seen.code(), &self.seen.code().definitions[self.id]);
        let origins = code.counterparts_in(seen);
        let is_candidate = |&id: &DefinitionId| {
            let new = &code.definitions[id];
            origins[id].is_none()
                && new.path.len() == old.path.len()
                && new.kind.is_container() == old.kind.is_container()
        };
        let sameness = |id: DefinitionId| {
            likeness(&seen.text_of(self.id).replace(old.name(), code.definitions[id].name()), code.text_of(id))
        };
        most_alike(code.ids().filter(is_candidate), |&id| sameness(id))
    }

    pub fn name(&self) -> Released {
        self.seen.source().name(self.id)
    }
}

fn most_alike<T>(candidates: impl Iterator<Item = T>, sameness: impl Fn(&T) -> f32) -> Option<T> {
    let scored = candidates.map(|candidate| (sameness(&candidate), candidate));
    scored.filter(|(score, _)| *score >= SAME_PART).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}

/// Code that is yet to be written.
#[derive(Clone, Debug, Default)]
pub struct Addition {
    /// As the task gives it under `new`.
    pub name: Option<Released>,
    /// Where a member goes.
    pub container: Option<Anchor>,
    /// Whether it was asked for as a member of `container`. Otherwise its code tells.
    pub is_member: bool,
}

impl Addition {
    /// What it was asked for as a member of.
    pub fn owner_in(&self, code: &Code) -> Option<DefinitionId> {
        self.container.as_ref().filter(|_| self.is_member)?.id_in(code)
    }
}

#[derive(Clone, Debug)]
pub enum Place {
    Definition(Anchor),
    /// A stretch of top-level code, by its text.
    Statements(String),
    /// One import, by its text.
    Import(String),
    Imports,
    New(Addition),
    File,
}

impl Place {
    pub fn definition(copy: &WorkingCopy, id: DefinitionId) -> Self {
        Self::Definition(Anchor::new(copy, id))
    }

    pub fn statements(copy: &WorkingCopy, span: &Span) -> Self {
        Self::Statements(copy.code().slice(span).to_owned())
    }

    /// The smallest writable place that holds the byte.
    pub fn at(copy: &WorkingCopy, at: usize) -> Option<Self> {
        let code = copy.code();
        // Between the definitions of a component's script lie its imports and its top-level code.
        if let Some(id) = code
            .definition_at(at)
            .filter(|&id| code.definitions[id].kind != DefinitionKind::Namespace || !code.definitions[id].is_text)
        {
            // What is granted may be a function inside it.
            let inner = || copy.granted().into_iter().find(|&id| code.definitions[id].span.contains(&at));
            let id = Some(id).filter(|&id| copy.right(id) == Right::Writable).or_else(inner)?;
            return Some(Self::definition(copy, id));
        }
        let run = code.statement_runs().into_iter().find(|run| run.contains(&at));
        match run {
            _ if !copy.is_whole() => None,
            _ if code.definitions.is_empty() && code.imports.is_empty() => Some(Self::File),
            _ if code.import_block().is_some_and(|block| block.contains(&at)) => Some(Self::Imports),
            run => Some(run.map_or(Self::File, |run| Self::statements(copy, &run))),
        }
    }

    pub fn definition_in(&self, code: &Code) -> Option<DefinitionId> {
        if let Self::Definition(anchor) = self { anchor.id_in(code) } else { None }
    }

    /// The text it stands for in `code`. `None` when that has gone; an empty span when it is yet to be written.
    pub fn span_in(&self, code: &Code) -> Option<Span> {
        match self {
            Self::Definition(anchor) => anchor.id_in(code).map(|id| code.definitions[id].span.clone()),
            Self::Statements(text) => {
                let runs = code.statement_runs();
                let holder = runs.iter().find(|run| code.slice(run).contains(text)).cloned();
                holder.or_else(|| most_alike(runs.into_iter(), |run| likeness(code.slice(run), text)))
            }
            Self::Import(text) => {
                code.imports.iter().map(|import| import.span.clone()).find(|span| code.slice(span) == text)
            }
            Self::Imports => Some(code.import_block().unwrap_or(0..0)),
            Self::New(_) => Some(0..0),
            Self::File => Some(0..code.text.len()),
        }
    }

    /// Its present text, as the model may see it.
    pub fn shown(&self, copy: &WorkingCopy) -> Released {
        let code = copy.code();
        let text = match self {
            Self::Definition(anchor) => anchor.id_in(code).and_then(|id| copy.show_definition(id)),
            Self::File if !code.text.trim().is_empty() => copy.show(&Piece::whole(code)),
            Self::File | Self::New(_) => None,
            Self::Imports if !copy.is_whole() => copy.may_outline().then(|| copy.source().imports(usize::MAX)),
            _ => self.span_in(code).filter(|span| !span.is_empty()).and_then(|span| copy.show(&Piece::new(code, span))),
        };
        text.unwrap_or_default()
    }

    /// The same, with the indentation that it has in the file.
    pub fn as_in_file(&self, copy: &WorkingCopy) -> Released {
        match (self, self.span_in(copy.code()), self.shown(copy)) {
            (Self::Definition(_) | Self::Statements(_), Some(span), shown) if !shown.is_empty() => {
                copy.source().as_in_file(&span)
            }
            (.., shown) => shown,
        }
    }

    /// Whether writing this one makes writing `other` needless.
    pub fn covers(&self, other: &Self, code: &Code) -> bool {
        match (self, other) {
            (Self::File, Self::New(addition)) => addition.name.is_none(),
            (Self::File, _) | (Self::Imports, Self::Imports) => true,
            (Self::New(a), Self::New(b)) => a.name == b.name && a.owner_in(code) == b.owner_in(code),
            (Self::New(_) | Self::Imports, _) | (_, Self::New(_) | Self::Imports) => false,
            _ => self.span_in(code).zip(other.span_in(code)).is_some_and(|(outer, inner)| contains(&outer, &inner)),
        }
    }

    /// What a plan and a report call it, without its file. Empty for the file itself.
    pub fn label(&self, copy: &WorkingCopy) -> Released {
        let code = copy.code();
        let start = |most| self.span_in(code).and_then(|span| copy.show_briefly(&span, most)).unwrap_or_default();
        match self {
            Self::Definition(anchor) => anchor.id_in(code).map_or_else(|| anchor.name(), |id| copy.source().name(id)),
            Self::Statements(_) => Released::fill("top-level code: {}", &[&start(40)]),
            Self::Import(_) if code.rules().import_form.is_some() => Released::fill("import {}", &[&start(80)]),
            Self::Import(_) => start(80),
            Self::Imports => Released::fixed("the imports"),
            Self::New(Addition { name: Some(name), .. }) => Released::fill("new {}", &[name]),
            Self::New(Addition { container: Some(container), is_member: true, .. }) => {
                Released::fill("a new member of {}", &[&container.name()])
            }
            Self::New(_) => Released::fixed("a new definition"),
            Self::File => Released::default(),
        }
    }

    /// For people: "`heal` in player.py".
    pub fn describe(&self, copy: &WorkingCopy) -> String {
        let what = match self {
            Self::Definition(_) | Self::Import(_) => format!("`{}`", self.label(copy).as_str()),
            Self::New(Addition { name: Some(name), .. }) => format!("new `{}`", name.as_str()),
            Self::File => return copy.path().to_string(),
            _ => self.label(copy).as_str().to_owned(),
        };
        format!("{what} in {}", copy.path())
    }
}
