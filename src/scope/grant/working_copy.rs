//! A writable file as a run has changed it so far, and what may be done to each part of it.

use std::collections::HashSet;
use std::rc::Rc;

use crate::index::{Source, covered};
use crate::project::form::Written;
use crate::project::{Format, is_raw_byte};
use crate::scope::{Gate, Released, Shown, mask};
use crate::syntax::indent::Piece;
use crate::syntax::{Code, DefinitionId, Name, Span, contains, lines};
use crate::words;

const MOST_OUTLINED_BESIDE_LINES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Right {
    Hidden,
    /// Only its signature may be shown.
    Outlined,
    Locked,
    Writable,
}

#[derive(Clone, Debug)]
pub(in crate::scope) struct RemovedComment {
    pub text: String,
    /// The names of the granted parts.
    pub parts: Vec<String>,
    /// Another comment reads the same, so only its place tells this one.
    pub has_twins: bool,
}

/// What a task allows in one file, against that file as the run found it.
#[derive(Clone, Debug)]
pub(in crate::scope) struct Grant {
    pub original: Shown,
    /// `None` for a file that is yet to be made.
    pub bytes: Option<Vec<u8>>,
    pub format: Format,
    /// The JSON of a notebook, whose code is all that `original` holds.
    pub notebook: Option<String>,
    /// Where lines of a program are granted, `original` is plain text, and this is the program.
    pub program: Option<Shown>,
    /// `None` grants the whole file.
    pub only: Option<Vec<DefinitionId>>,
    pub fallback: Vec<Written<String>>,
    /// `original` is without it, though `bytes` hold it.
    pub removed_comment: Option<RemovedComment>,
    pub banned: Vec<Written<String>>,
    pub locked: Vec<Written<String>>,
    pub new: Vec<Name>,
    pub new_as_written: Vec<Released>,
    pub imports: bool,
    pub outline: bool,
    /// Named in the task, rather than matched by a folder or a glob.
    pub is_listed: bool,
    pub prompt: String,
}

#[derive(Clone, Debug)]
pub struct WorkingCopy {
    pub(in crate::scope) grant: Rc<Grant>,
    pub(in crate::scope) source: Shown,
    pub(in crate::scope) locked: Vec<DefinitionId>,
    /// The granted definitions and those the run has added; `None` when the whole file is granted.
    only: Option<Vec<DefinitionId>>,
    is_removed: bool,
}

impl WorkingCopy {
    pub(in crate::scope) fn new(grant: Grant) -> Self {
        let source = grant.original.clone();
        Self {
            locked: covered(&source.code, &grant.locked),
            only: grant.only.clone(),
            source,
            grant: Rc::new(grant),
            is_removed: false,
        }
    }

    /// The copy with `code` as its text, not checked against the grant. An edit must go through `revise`.
    pub(in crate::scope) fn unchecked(&self, code: Code) -> Self {
        let grant = Rc::clone(&self.grant);
        let only = grant.only.as_ref().map(|granted| {
            let origins = code.counterparts_in(&grant.original.code);
            code.ids().filter(|&id| origins[id].is_none_or(|origin| granted.contains(&origin))).collect()
        });
        let source = self.source.with(Source::new(self.path().clone(), code, &grant.banned));
        Self { locked: covered(&source.code, &grant.locked), only, source, grant, is_removed: false }
    }

    pub(super) fn removed(&self) -> Self {
        Self { is_removed: true, ..self.unchecked(self.code().revised(String::new()).unwrap_or_default()) }
    }

    pub fn is_removed(&self) -> bool {
        self.is_removed
    }

    /// Its text as it is now, which later changes leave alone.
    pub fn snapshot(&self) -> Rc<Source> {
        Rc::clone(self.source.shared())
    }

    /// For a splice that overlooks the grammar's complaints.
    pub fn lenient(&self) -> Self {
        self.unchecked(self.code().clone().lenient())
    }

    /// With every complaint of the grammar counted again.
    pub fn strict(&self) -> Self {
        self.original().strictly_revised(self.code().text.clone()).map_or(self.clone(), |code| self.unchecked(code))
    }

    /// The same grant on the file as it is on disk now. `None` when it no longer fits that file.
    pub fn reopen(&self, gate: &Gate) -> Option<Self> {
        let text = gate.project.read_text(self.path()).ok()??;
        // Lines that the task names by number may have moved, so they are followed from the file as it was.
        let original = match self.original().language {
            None => self.unchecked(self.original().revised(text.text.clone()).ok()?).source,
            Some(_) => self.source.with(gate.source(self.path(), &text).ok()?),
        };
        // Who takes the comment back no longer wants the edit.
        let original = match &self.grant.removed_comment {
            None => original,
            Some(it) => {
                original.with(original.without_comment(&it.text, &it.parts, !it.has_twins, &self.grant.banned)?)
            }
        };
        if original.hidden.len() < self.grant.original.hidden.len() {
            return None;
        }
        let now = self.original().counterparts_in(&original.code);
        let only = self.grant.only.as_ref().map(|granted| granted.iter().filter_map(|&id| now[id]).collect());
        Some(Self::new(Grant {
            original,
            only,
            notebook: self.grant.notebook.as_ref().map(|_| text.text),
            bytes: Some(text.bytes),
            format: text.format,
            ..Grant::clone(&self.grant)
        }))
    }

    /// The file without the run's changes.
    pub fn reset(&self) -> Self {
        Self::new(Grant::clone(&self.grant))
    }

    pub fn is_new_file(&self) -> bool {
        self.grant.bytes.is_none()
    }

    pub fn path(&self) -> &crate::project::RelPath {
        &self.source.path
    }

    pub fn source(&self) -> &Shown {
        &self.source
    }

    pub fn code(&self) -> &Code {
        &self.source.code
    }

    pub fn original(&self) -> &Code {
        &self.grant.original.code
    }

    pub fn is_whole(&self) -> bool {
        self.only.is_none()
    }

    pub fn is_listed(&self) -> bool {
        self.grant.is_listed
    }

    pub fn is_changed(&self) -> bool {
        self.code().text != self.original().text || (self.is_removed && !self.is_new_file())
    }

    pub fn may_import(&self) -> bool {
        self.grant.imports
    }

    pub fn new_names(&self) -> &[Name] {
        &self.grant.new
    }

    /// The names under `new` that are not in the file yet.
    pub fn names_to_add(&self) -> impl Iterator<Item = &Released> {
        let is_absent = |name: &Name| !self.code().definitions.iter().any(|definition| name.matches(definition));
        self.grant
            .new
            .iter()
            .zip(&self.grant.new_as_written)
            .filter(move |(name, _)| is_absent(name))
            .map(|(_, written)| written)
    }

    pub fn may_add(&self, name: &str) -> bool {
        self.is_whole() || self.grant.new.iter().any(|new| new.ends_in(name))
    }

    /// The definitions under `func`, in the task's order.
    pub fn granted(&self) -> Vec<DefinitionId> {
        let now = self.original().counterparts_in(self.code());
        self.grant.only.iter().flatten().filter_map(|&id| now[id]).collect()
    }

    /// The same, and then those that the run has added.
    pub fn open_for_writing(&self) -> Vec<DefinitionId> {
        let (mut ids, own) = (self.granted(), self.only.as_deref().unwrap_or_default());
        let is_outermost = |id: &&DefinitionId| self.code().lineage(**id).skip(1).all(|outer| !own.contains(&outer));
        ids.extend(own.iter().filter(is_outermost).filter(|id| !ids.contains(id)).collect::<Vec<_>>());
        ids
    }

    /// Those of the granted definitions that are tried only when a check keeps failing.
    pub fn is_fallback(&self, id: DefinitionId) -> bool {
        self.grant.fallback.iter().any(|name| self.code().find(&Name::parse(&name.value, self.code())).ok() == Some(id))
    }

    /// The outermost definitions that must come back untouched.
    pub fn protected(&self) -> Vec<DefinitionId> {
        let mut ids = [self.source.hidden.as_slice(), &self.locked].concat();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// Whether a ban or a lock would cover a definition of `code`, the file's text at another time.
    pub fn protected_in(&self, code: &Code) -> Vec<DefinitionId> {
        covered(code, &[self.grant.banned.as_slice(), &self.grant.locked].concat())
    }

    pub fn right(&self, id: DefinitionId) -> Right {
        let is_under = |ids: &[DefinitionId]| self.code().lineage(id).any(|outer| ids.contains(&outer));
        if self.source.is_hidden(id) {
            Right::Hidden
        } else if is_under(&self.locked) {
            Right::Locked
        } else if self.only.as_deref().is_none_or(is_under) {
            Right::Writable
        } else {
            Right::Outlined
        }
    }

    /// Whether the grant lets the text at `span` change.
    pub fn may_change(&self, span: &Span) -> bool {
        let holds = |&id: &DefinitionId| contains(&self.code().definitions[id].with_comments, span);
        let is_granted = |&id: &DefinitionId| contains(&self.code().definitions[id].span, span);
        !self.protected().iter().any(holds) && self.only.as_ref().is_none_or(|only| only.iter().any(is_granted))
    }

    /// The smallest writable pieces: functions, rules, values, and types without members of their own.
    pub fn leaves(&self) -> Vec<DefinitionId> {
        let code = self.code();
        let parents: HashSet<DefinitionId> =
            code.ids().filter(|&id| code.stands_alone(id)).filter_map(|id| code.definitions[id].parent).collect();
        let is_leaf = |&id: &DefinitionId| {
            let kind = code.definitions[id].kind;
            let has_members = kind.is_container() && parents.contains(&id);
            !kind.is_secondary() && !has_members && code.stands_alone(id) && self.right(id) == Right::Writable
        };
        code.ids().filter(is_leaf).collect()
    }

    /// A piece of the text on one line, cut to `most` characters. Tokens are masked before the cut.
    pub fn show_briefly(&self, span: &Span, most: usize) -> Option<Released> {
        Some(Released::new(words::headline(&lines::one_line(self.show_excerpt(span)?.as_str()), most)))
    }

    /// `None` also for a part of a token, such as one line of a key, which could not be recognised alone.
    pub fn show_excerpt(&self, span: &Span) -> Option<Released> {
        self.show(&Piece::new(self.code(), span.clone())).filter(|_| !mask::cuts_a_token(&self.code().text, span))
    }

    /// `None` where the grant does not let that text be seen.
    pub fn show(&self, piece: &Piece) -> Option<Released> {
        let holds = |&id: &DefinitionId| contains(&self.code().definitions[id].span, &piece.span);
        let is_ours = std::ptr::eq(piece.code, self.code());
        let is_open = self.only.as_ref().is_none_or(|only| only.iter().chain(&self.locked).any(holds));
        (is_ours && is_open).then(|| self.source.show(piece))
    }

    pub fn show_definition(&self, id: DefinitionId) -> Option<Released> {
        self.show(&Piece::definition(self.code(), id)).filter(|_| !self.source.is_hidden(id))
    }

    /// Where single parts are granted, those that may be seen in full.
    pub(in crate::scope) fn open_parts(&self) -> impl Iterator<Item = DefinitionId> + '_ {
        self.only.iter().flatten().chain(&self.locked).copied().filter(|&id| !self.source.is_hidden(id))
    }

    pub fn locked(&self) -> &[DefinitionId] {
        &self.locked
    }

    pub fn original_source(&self) -> &Shown {
        &self.grant.original
    }

    pub fn may_outline(&self) -> bool {
        self.grant.outline
    }

    pub fn outline(&self, ids: impl IntoIterator<Item = DefinitionId>) -> Released {
        match &self.grant.program {
            _ if !self.grant.outline => Released::default(),
            None => self.source.outline(ids),
            Some(program) => {
                let parts = program.outline(program.code.top_level().take(MOST_OUTLINED_BESIDE_LINES));
                Released::join([&program.imports(usize::MAX), &parts], "\n")
            }
        }
    }

    /// The line of the first visible byte in `span` that is not UTF-8.
    pub fn undecodable_line(&self, span: &Span) -> Option<usize> {
        let at =
            self.code().slice(span).find(is_raw_byte).filter(|_| self.source.visible(span).contains(is_raw_byte))?;
        Some(lines::number(&self.code().text, span.start + at))
    }

    /// Code from a reply with its masked tokens put back, or the stand-in that may not be.
    pub fn unmask(&self, code: &str) -> Result<String, String> {
        self.source.masks.restore(code, &[&self.original().text, &self.grant.prompt])
    }
}
