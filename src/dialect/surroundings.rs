//! What a request shows beside its place: an outline, related definitions, and the run's earlier edits.

use std::collections::HashSet;

use crate::scope::{FileId, Place, Released, WorkingCopy, Workspace};
use crate::syntax::indent::Piece;
use crate::syntax::{Code, DefinitionId, DefinitionKind, Span, overlaps};
use crate::tokens::Budget;
use crate::words;

pub const TIPS: &str =
    "What else does this change need? Give at most three short points without code, or say: nothing.";
const NEAR: usize = 1;
const MOST_SIGNATURES: usize = 8;

/// An outline of what lies near the places, and in full what is locked or related.
pub fn around(copy: &WorkingCopy, places: &[&Place], task: &str, room: usize) -> (Released, Released) {
    let code = copy.code();
    let is_part = |place: &&&Place| !matches!(place, Place::File);
    let places: Vec<(&Place, Span)> =
        places.iter().filter(is_part).filter_map(|&place| Some((place, place.span_in(code)?))).collect();
    let is_other = |id: &DefinitionId| {
        code.stands_alone(*id) && places.iter().all(|(_, span)| !overlaps(&code.definitions[*id].span, span))
    };
    let origins = code.counterparts_in(copy.original());
    let is_unedited =
        |id: DefinitionId| origins[id].is_some_and(|old| copy.original().text_of(old) == code.text_of(id));
    let (mut budget, mut in_full, mut outlined) = (Budget(room), Vec::new(), Vec::new());
    for (place, span) in &places {
        let own = place.definition_in(code);
        let class = match place {
            Place::New(addition) => addition.container.as_ref().and_then(|container| container.id_in(code)),
            _ => own.and_then(|id| code.definitions[id].parent),
        };
        for id in related(copy, place, class, task).into_iter().filter(|id| is_other(id) && is_unedited(*id)) {
            if !in_full.contains(&id) && copy.show_definition(id).is_some_and(|text| budget.spend(text.tokens())) {
                in_full.push(id);
            }
        }
        let mut signatures = named_by(code, &format!("{} {task}", copy.source().visible(span)));
        signatures.retain(|&id| !code.definitions[id].is_text);
        if !copy.is_whole() {
            signatures.extend(neighbours(code, own, class));
        }
        signatures.retain(|id| is_other(id) && !in_full.contains(id) && !copy.locked().contains(id));
        outlined.extend(signatures.into_iter().take(MOST_SIGNATURES).chain(class));
    }
    if !places.is_empty() {
        in_full.extend(copy.locked().iter().copied().filter(is_other));
    }
    let texts: Vec<Released> = in_full.iter().filter_map(|&id| copy.show_definition(id)).collect();
    let has_outline = places.iter().any(|(place, _)| !matches!(place, Place::Imports));
    (if has_outline { copy.outline(outlined) } else { Released::default() }, Released::join(&texts, "\n\n"))
}

/// What has changed in each file since `earlier`, other than `current`. The latest files have first claim on the room.
pub fn edits_since(
    earlier: &Workspace,
    files: &Workspace,
    current: Option<(FileId, &Place)>,
    room: usize,
) -> Vec<(FileId, Released)> {
    let (mut edits, mut budget) = (Vec::new(), Budget(room));
    for file in files.ids().rev().filter(|&file| files[file].is_changed()) {
        let copy = &files[file];
        let skipped: Option<Span> =
            current.filter(|(current, _)| *current == file).and_then(|(_, place)| place.span_in(copy.code()));
        let mut pieces = edited_pieces(files.as_in(earlier, file).code(), copy);
        pieces.retain(|piece| skipped.as_ref().is_none_or(|skipped| !overlaps(skipped, &piece.span)));
        let mut texts: Vec<Released> = pieces.iter().filter_map(|piece| copy.show(piece)).collect();
        texts.retain(|text| budget.spend(text.tokens()));
        edits.insert(0, (file, Released::join(&texts, "\n\n")));
    }
    edits
}

fn edited_pieces<'c>(old: &Code, copy: &'c WorkingCopy) -> Vec<Piece<'c>> {
    let new = copy.code();
    if old.text.is_empty() || new.definitions.is_empty() && !new.is_program() {
        return Vec::from_iter((old.text != new.text).then(|| Piece::whole(new)));
    }
    let origins = new.counterparts_in(old);
    let is_edited = |&id: &DefinitionId| origins[id].is_none_or(|origin| old.text_of(origin) != new.text_of(id));
    let definitions: Vec<Piece> =
        copy.leaves().into_iter().filter(is_edited).map(|id| Piece::definition(new, id)).collect();
    let is_unshown = |span: &&Span| {
        !old.text.contains(new.slice(span)) && !definitions.iter().any(|piece| overlaps(&piece.span, span))
    };
    let statements: Vec<Piece> =
        new.statements.iter().filter(is_unshown).map(|span| Piece::new(new, span.clone())).collect();
    [definitions, statements].concat()
}

/// What the task names. A new member must also know the fields' names, and a new function the file's style.
fn related(copy: &WorkingCopy, place: &Place, class: Option<DefinitionId>, task: &str) -> Vec<DefinitionId> {
    let (code, mut ids) = (copy.code(), Vec::new());
    if copy.may_outline() && copy.is_whole() {
        ids = copy.leaves();
        ids.retain(|&id| {
            words::looks_like_code(code.definitions[id].name()) && words::mentions(task, code.definitions[id].name())
        });
    }
    if copy.may_outline() && matches!(place, Place::New(_)) && !code.is_program() {
        // The last member shows the form that a new one takes.
        ids.extend(code.children(class).next_back().filter(|last| copy.is_whole() && !ids.contains(last)));
    } else if copy.may_outline() && matches!(place, Place::New(_)) {
        let constructor = code.children(class).find(|&id| code.is_constructor(id));
        let is_data_class = class.is_some() && code.children(class).all(|id| code.definitions[id].kind.is_value());
        let example =
            constructor.or_else(|| code.children(class).rfind(|&id| !code.definitions[id].kind.is_container()));
        let examples: Vec<DefinitionId> =
            if is_data_class { code.children(class).collect() } else { Vec::from_iter(example) };
        ids.retain(|id| !examples.contains(id));
        ids.extend(examples);
    }
    ids
}

fn named_by(code: &Code, text: &str) -> Vec<DefinitionId> {
    let used: HashSet<&str> = words::identifiers(text).collect();
    let is_used = |&id: &DefinitionId| {
        used.contains(code.definitions[id].name()) && code.definitions[id].kind != DefinitionKind::Constructor
    };
    code.ids().filter(is_used).collect()
}

fn neighbours(code: &Code, own: Option<DefinitionId>, class: Option<DefinitionId>) -> Vec<DefinitionId> {
    let siblings: Vec<DefinitionId> =
        code.children(class).filter(|&id| code.definitions[id].kind != DefinitionKind::Rule).collect();
    let at = own.and_then(|own| siblings.iter().position(|&id| id == own)).unwrap_or(siblings.len());
    siblings[at.saturating_sub(NEAR)..siblings.len().min(at + NEAR + 1)].to_vec()
}
