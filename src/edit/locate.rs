//! Finds the targets in a file that is granted whole, without the model where that can be done.

use std::collections::HashSet;

use super::clues::{by_words, named};
use super::target::statement_runs;
use super::{Target, Wish};
use crate::locations::{self, Role};
use crate::scope::{Released, Right, WorkingCopy};
use crate::syntax::{Span, lines};
use crate::words;

/// Below this, finding the place costs more than retyping the file.
const SMALL_FILE_LINES: usize = 15;
const SMALL_FILE_BYTES: usize = 2000;

const MOST_FAULTS: usize = 6;
pub enum Located {
    /// By the task, the error or a name in the prompt.
    Known(Vec<Target>),
    /// By the prompt's words, which may mislead.
    Guessed(Target),
    Unknown,
}

pub fn is_rewritten_whole(draft: &WorkingCopy) -> bool {
    let code = draft.code();
    let is_small = code.text.lines().count() < SMALL_FILE_LINES && code.text.len() < SMALL_FILE_BYTES;
    draft.is_whole() && (is_small || code.definitions.is_empty())
}

pub fn locate(draft: &WorkingCopy, wish: &Wish, release: &dyn Fn(&str) -> Option<Released>) -> Located {
    let listed = draft.names_to_add().map(|name| Target::New(Some(name.clone())));
    if !draft.is_whole() {
        let target = |id: usize| target_for(draft, id, wish);
        return Located::Known(distinct(draft, draft.granted().into_iter().map(target).chain(listed)));
    }
    if is_rewritten_whole(draft) {
        return Located::Known(vec![Target::File]);
    }
    let mut targets: Vec<Target> = listed.collect();
    targets.extend(additions(draft, wish).into_iter().map(|name| Target::New(name.and_then(release))));
    let named = named(draft, wish, !targets.is_empty());
    if !targets.is_empty() && wish.has_any(&["export"]) {
        targets.extend(export_lists(draft));
    }
    if named.is_empty() && wish.is_about_everything() {
        return Located::Known(vec![Target::File]);
    }
    targets.extend(at_fault(draft, &wish.error));
    for &id in &named {
        let target = target_for(draft, id, wish);
        let has_users = matches!(target, Target::Removal(_)) || wish.is_about_users();
        targets.push(target);
        targets.extend(if has_users { users(draft, draft.code().definitions[id].name()) } else { Vec::new() });
    }
    if !targets.is_empty() {
        Located::Known(distinct(draft, targets))
    } else if wish.is_about_imports() {
        let only_adds = !wish.speaks_of_removal() && !wish.has_any(&["sort", "order"]);
        Located::Guessed(if only_adds { Target::Imports } else { Target::File })
    } else {
        by_words(draft, wish).map_or(Located::Unknown, Located::Guessed)
    }
}

/// What the prompt asks to add, beyond what the task lists under `new`.
fn additions<'w>(draft: &WorkingCopy, wish: &'w Wish) -> Vec<Option<&'w str>> {
    let code = draft.code();
    let is_known = |name: &str| {
        let is_defined = code.definitions.iter().any(|definition| definition.name() == name);
        // A name that the file only uses comes from elsewhere, unless the error misses it.
        let is_foreign =
            words::looks_like_code(name) && words::mentions(&code.text, name) && !words::mentions(&wish.error, name);
        is_defined || is_foreign || draft.new_names().iter().any(|new| new.last() == name)
    };
    let mut additions = wish.additions(is_known);
    additions.retain(|name| name.is_some() || draft.new_names().is_empty());
    if code.language.is_some_and(|language| language.rules.free_form_names) {
        additions.iter_mut().flatten().for_each(|name| *name = wish.whole_word(name));
    }
    additions
}

/// Top-level code such as `module.exports = { a, b }`.
fn export_lists(draft: &WorkingCopy) -> impl Iterator<Item = Target> {
    let code = draft.code();
    let is_list = |run: &Span| ["exports = {", "export {"].iter().any(|opening| code.slice(run).contains(opening));
    statement_runs(code).into_iter().filter(is_list).map(|run| Target::statements(draft, &run))
}

fn target_for(draft: &WorkingCopy, id: usize, wish: &Wish) -> Target {
    if wish.plainly_removes(draft.code().definitions[id].name()) {
        Target::removal(draft, id)
    } else {
        Target::definition(draft, id)
    }
}

/// Without those that another covers.
pub fn distinct(draft: &WorkingCopy, targets: impl IntoIterator<Item = Target>) -> Vec<Target> {
    let mut kept: Vec<Target> = Vec::new();
    for target in targets {
        if !kept.iter().any(|other| other.covers(&target, draft.code())) {
            kept.retain(|other| !target.covers(other, draft.code()));
            kept.push(target);
        }
    }
    kept
}

/// The smallest writable pieces: functions, rules, values, and types without members of their own.
pub fn leaves(draft: &WorkingCopy) -> Vec<usize> {
    let code = draft.code();
    let parents: HashSet<usize> = code.definitions.iter().filter_map(|definition| definition.parent).collect();
    let is_leaf = |&id: &usize| {
        let kind = code.definitions[id].kind;
        let has_members = kind.is_container() && parents.contains(&id);
        !kind.is_secondary() && !has_members && code.stands_alone(id) && draft.right(id) == Right::Writable
    };
    code.ids().filter(is_leaf).collect()
}

/// What the lines of an error point at: each fault that a compiler lists, or the innermost frame of a stack.
pub fn at_fault(draft: &WorkingCopy, error: &str) -> Vec<Target> {
    let (code, mut targets) = (draft.code(), Vec::new());
    for location in locations::find(error).into_iter().filter(|location| location.is_in(draft.path())) {
        if targets.len() >= MOST_FAULTS || (location.role != Role::Diagnostic && !targets.is_empty()) {
            break;
        }
        let Some(line) = lines::span_of_line(&code.text, location.line) else { continue };
        let is_on_line = |span: &Span| crate::syntax::overlaps(span, &line);
        targets.extend(match code.definition_at_line(location.line) {
            Some(id) => (draft.right(id) == Right::Writable).then(|| Target::definition(draft, id)),
            None if !draft.is_whole() => None,
            None if code.imports.iter().any(|import| is_on_line(&import.span)) => Some(Target::File),
            None => statement_runs(code).into_iter().find(is_on_line).map(|run| Target::statements(draft, &run)),
        });
    }
    distinct(draft, targets)
}

/// The writable places that use `name`, other than its own definition.
pub fn users(draft: &WorkingCopy, name: &str) -> Vec<Target> {
    let code = draft.code();
    let uses = |span: &Span| words::mentions(&code.without_comments(span), name);
    let definitions =
        leaves(draft).into_iter().filter(|&id| code.definitions[id].name() != name && uses(&code.definitions[id].span));
    let runs = statement_runs(code).into_iter().filter(|run| draft.is_whole() && uses(run));
    definitions.map(|id| Target::definition(draft, id)).chain(runs.map(|run| Target::statements(draft, &run))).collect()
}

/// Whether the prompt or the error singles this file out among many that a glob matched.
pub fn is_singled_out(draft: &WorkingCopy, wish: &Wish) -> bool {
    wish.names(draft.path().file_name())
        || !at_fault(draft, &wish.error).is_empty()
        || !named(draft, wish, false).is_empty()
}
