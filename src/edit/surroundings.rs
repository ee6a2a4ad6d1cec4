//! What a request shows beside its target: an outline, related definitions, and the run's earlier edits.

use std::collections::HashSet;

use super::place::likely_class;
use super::request::{Brief, fenced, fill};
use super::{Target, Wish, clues, locate};
use crate::scope::{Released, WorkingCopy};
use crate::syntax::indent::Piece;
use crate::syntax::{Code, DefinitionKind, Span, overlaps};
use crate::tokens::Budget;
use crate::words;

const NEAR: usize = 1;
const MOST_SIGNATURES: usize = 8;
const MOST_RELATED_TOKENS: usize = 400;
const MOST_EARLIER_TOKENS: usize = 1200;

impl Brief<'_> {
    /// An outline of what lies near the target, and in full what is locked or related.
    pub(super) fn surroundings(&self, draft: &WorkingCopy, target: &Target) -> Released {
        let code = draft.code();
        let Some(span) = target.span_in(code).filter(|_| !matches!(target, Target::File)) else {
            return Released::default();
        };
        let own = code.ids().find(|&id| code.definitions[id].span == span);
        let class = match target {
            Target::New(_) => likely_class(code, self.wish),
            _ => own.and_then(|id| code.definitions[id].parent),
        };
        let is_other = |id: &usize| !overlaps(&code.definitions[*id].span, &span) && code.stands_alone(*id);
        let mut budget = Budget(MOST_RELATED_TOKENS);
        let mut in_full = related(draft, target, class, self.wish);
        in_full.retain(|id| is_other(id) && draft.show_definition(*id).is_some_and(|text| budget.spend(text.tokens())));
        in_full.extend(draft.locked().iter().copied().filter(is_other));
        let texts: Vec<Released> = in_full.iter().filter_map(|&id| draft.show_definition(id)).collect();
        let mut signatures = named_by(code, &draft.source().visible(&span), self.wish);
        // Where the whole file is granted, `related` has already picked what bears on the task.
        if !draft.is_whole() {
            signatures.extend(neighbours(code, own, class));
        }
        signatures.retain(|id| is_other(id) && !in_full.contains(id));
        let outline = draft.outline(signatures.into_iter().take(MOST_SIGNATURES).chain(class));
        let path = draft.source().label();
        let sections = [
            fill("Outline of {}:\n{}", &[&path, &outline]),
            fill("Already in {}, to stay as it is:\n{}", &[&path, &fenced(draft, &Released::join(&texts, "\n\n"))]),
        ];
        Released::join(&sections, "\n\n")
    }

    /// What the run has changed so far, other than `current`. The latest files have first claim on the room.
    pub(super) fn earlier_edits(&self, current: Option<(&WorkingCopy, &Target)>) -> Released {
        let (mut sections, mut budget) = (Vec::new(), Budget(MOST_EARLIER_TOKENS));
        for draft in self.drafts.iter().rev().filter(|draft| draft.is_changed()) {
            let here = current.filter(|(current, _)| current.path() == draft.path());
            let skipped: Option<Span> = here.and_then(|(_, target)| target.span_in(draft.code()));
            let mut pieces = edited_pieces(draft);
            pieces.retain(|piece| skipped.as_ref().is_none_or(|skipped| !overlaps(skipped, &piece.span)));
            let mut texts: Vec<Released> = pieces.iter().filter_map(|piece| draft.show(piece)).collect();
            texts.retain(|text| budget.spend(text.tokens()));
            let code = fenced(draft, &Released::join(&texts, "\n\n"));
            sections.push(fill("Already changed in {}:\n{}", &[&draft.source().label(), &code]));
        }
        Released::join(sections.iter().rev(), "\n\n")
    }
}

fn edited_pieces(draft: &WorkingCopy) -> Vec<Piece<'_>> {
    let (old, new) = (draft.original(), draft.code());
    if locate::is_rewritten_whole(draft) {
        return vec![Piece::whole(new)];
    }
    let origins = new.counterparts_in(old);
    let is_edited = |&id: &usize| origins[id].is_none_or(|origin| old.text_of(origin) != new.text_of(id));
    locate::leaves(draft).into_iter().filter(is_edited).map(|id| Piece::definition(new, id)).collect()
}

/// What the prompt refers to. A new member must also know the fields' names, and a new function the file's style.
fn related(draft: &WorkingCopy, target: &Target, class: Option<usize>, wish: &Wish) -> Vec<usize> {
    let (code, mut ids) = (draft.code(), Vec::new());
    if draft.may_outline() && draft.is_whole() {
        ids = clues::referred_to(draft, wish);
    }
    if draft.may_outline() && matches!(target, Target::New(_)) {
        let constructor = code.children(class).find(|&id| clues::is_constructor(&code.definitions[id]));
        let is_data_class = class.is_some() && code.children(class).all(|id| code.definitions[id].kind.is_value());
        let example = constructor.or_else(|| Some(clues::ranked(draft, wish).first()?.0));
        let examples: Vec<usize> = if is_data_class { code.children(class).collect() } else { Vec::from_iter(example) };
        ids.retain(|id| !examples.contains(id));
        ids.extend(examples);
    }
    ids
}

/// The definitions that the target's `text` or the prompt names.
fn named_by(code: &Code, text: &str, wish: &Wish) -> Vec<usize> {
    let used: HashSet<&str> = words::identifiers(text).chain(words::identifiers(&wish.prompt)).collect();
    let is_used = |&id: &usize| {
        used.contains(code.definitions[id].name()) && code.definitions[id].kind != DefinitionKind::Constructor
    };
    code.ids().filter(is_used).collect()
}

fn neighbours(code: &Code, own: Option<usize>, class: Option<usize>) -> Vec<usize> {
    let siblings: Vec<usize> =
        code.children(class).filter(|&id| code.definitions[id].kind != DefinitionKind::Rule).collect();
    let at = own.and_then(|own| siblings.iter().position(|&id| id == own)).unwrap_or(siblings.len());
    siblings[at.saturating_sub(NEAR)..siblings.len().min(at + NEAR + 1)].to_vec()
}
