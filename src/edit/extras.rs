//! What a reply holds beside its target: helpers to add, hints of other targets, and things to drop.

use super::fragment::Fragment;
use super::insert;
use super::place::Neighbour;
use super::splicer::Splicer;
use super::{Refusal, Target, assigns, imports, likeness, tokens};
use crate::scope::Right;
use crate::syntax::{Code, DefinitionKind};
use crate::words;

/// A version this like the real one was not made up from the signature alone.
const RESEMBLANCE: f32 = 0.7;

/// The reply's definition that was taken, and the file's definition that it became.
#[derive(Clone, Copy)]
pub struct Taken {
    pub version: usize,
    pub spliced: Option<usize>,
}

impl Splicer<'_> {
    /// The reply's definitions, without the classes that only wrap them.
    pub(super) fn pieces(&self, fragment: &Fragment, taken: Option<usize>) -> Vec<usize> {
        let wraps_taken =
            |id: usize| taken.is_some_and(|taken| fragment.code.lineage(taken).skip(1).any(|outer| outer == id));
        let is_known = |id: usize| Some(id) != taken && fragment.original_of(id, self.draft.code(), None).is_some();
        fragment.pieces(|id| wraps_taken(id) || is_known(id))
    }

    /// Other definitions of the file that the reply changes and that may be changed.
    pub(super) fn changed_elsewhere(&self, fragment: &Fragment, pieces: &[usize], least_likeness: f32) -> Vec<Target> {
        let file = self.draft.code();
        let changed = pieces.iter().filter_map(|&piece| {
            let old =
                fragment.original_of(piece, file, None).filter(|&old| self.draft.right(old) == Right::Writable)?;
            let (was, is) = (core(file, old), core(&fragment.code, piece));
            (!is_echo(was, is) && likeness(was, is) >= least_likeness).then(|| Target::definition(self.draft, old))
        });
        if self.draft.is_whole() { changed.take(8).collect() } else { Vec::new() }
    }

    /// Adds to `code` the helpers and imports that go with what was taken.
    pub(super) fn take_extras(
        &mut self,
        mut code: Code,
        fragment: &Fragment,
        taken: Taken,
        imports: &[String],
    ) -> Result<Code, Refusal> {
        let (file, reply) = (self.draft.code(), &fragment.code);
        let mut pieces = self.pieces(fragment, Some(taken.version));
        pieces.retain(|&piece| reply.lineage(taken.version).all(|outer| outer != piece));
        self.remarks.follow_ups.extend(self.changed_elsewhere(fragment, &pieces, RESEMBLANCE));
        let (known, mut unknown): (Vec<usize>, Vec<usize>) =
            pieces.into_iter().partition(|&id| fragment.original_of(id, file, None).is_some());
        for (piece, old) in
            known.into_iter().filter_map(|piece| Some((piece, fragment.original_of(piece, file, None)?)))
        {
            if self.draft.right(old) != Right::Writable && !is_echo(core(file, old), core(reply, piece)) {
                self.remarks.notes.push(format!(
                    "the reply's version of `{}` was dropped: it is outside the grant",
                    self.draft.source().name(old).as_str()
                ));
            }
        }
        let mut kept = reply.without_comments(&reply.definitions[taken.version].span);
        let mut wanted = Vec::new();
        while let Some(at) = unknown.iter().position(|&id| self.is_wanted(reply, id, &kept, taken)) {
            let helper = unknown.remove(at);
            let name = reply.definitions[helper].name();
            if !self.draft.may_add(name) {
                return Err(Refusal::NeedsHelper { name: name.to_owned() });
            }
            kept += &format!("\n{}", reply.without_comments(&reply.definitions[helper].span));
            wanted.push(helper);
        }
        for id in unknown.into_iter().filter(|&id| reply.definitions[id].kind != DefinitionKind::Variable) {
            self.remarks.notes.push(format!(
                "the reply's extra `{}` was dropped: nothing asks for it or uses it",
                reply.definitions[id].name()
            ));
        }
        // Each goes in right beside the target, so those after it go in last to first.
        wanted.sort_by_key(|&id| if id < taken.version { id } else { usize::MAX - id });
        let mut spliced = taken.spliced;
        for helper in wanted {
            let must_precede = |id: usize| {
                code.definitions[id].short_path.len() == 1 && code.language.is_some_and(|l| l.rules.defines_before_use)
            };
            let near = spliced.map(|id| Neighbour { id, comes_later: helper < taken.version || must_precede(id) });
            let added = self.add(&code, fragment, helper, near)?;
            spliced = spliced.and_then(|id| code.counterparts_in(&added)[id]);
            code = added;
        }
        imports::take(self.draft, code, imports, &kept, self.wish, &mut self.remarks.notes)
    }

    pub(super) fn add(
        &self,
        code: &Code,
        fragment: &Fragment,
        id: usize,
        near: Option<Neighbour>,
    ) -> Result<Code, Refusal> {
        let listed = self.draft.new_names().iter().find(|name| name.last() == fragment.code.definitions[id].name());
        insert::add(code, fragment, id, listed.map_or(&[], |name| name.qualifiers()), near, self.wish)
    }

    fn is_wanted(&self, reply: &Code, id: usize, kept: &str, taken: Taken) -> bool {
        let (file, definition, target) = (self.draft.code(), &reply.definitions[id], &reply.definitions[taken.version]);
        let name = definition.name();
        let is_listed = self.draft.new_names().iter().any(|new| new.last() == name);
        let is_local = assigns(kept, name) || target.params.iter().flatten().any(|param| param.name == name);
        let is_example = definition.kind.is_value() && words::mentions(reply.text_of(id), target.name());
        // A name that the file used without defining it comes from elsewhere, unless the error says it does not.
        let is_foreign =
            imports::binds(file, name) || (words::mentions(&file.text, name) && !self.wish.names_or_error_names(name));
        let is_used = words::mentions(kept, name) && !is_local && !is_foreign;
        let is_named = self.wish.names(name) && !definition.kind.is_value();
        let is_asked = self.draft.is_whole() && !is_foreign && (is_named || definition.kind == DefinitionKind::Rule);
        is_listed || (!is_example && (is_used || is_asked))
    }
}

fn core(code: &Code, id: usize) -> &str {
    &code.text[code.definitions[id].core_start()..code.definitions[id].span.end]
}

/// The old text again, or only its header, as when a model copies the outline.
fn is_echo(was: &str, is: &str) -> bool {
    let (was, mut is) = (tokens(was), tokens(is));
    while is.last().is_some_and(|token| [".", ";", "{", "}", ":"].contains(token)) {
        is.pop();
    }
    was.starts_with(&is)
}
