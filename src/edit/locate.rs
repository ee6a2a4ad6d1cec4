//! Finds the targets in a file that is granted whole, without the model where that can be done.

use std::collections::{HashMap, HashSet};

use super::target::statement_runs;
use super::wish::Mention;
use super::{Target, Wish};
use crate::locations::{self, Role};
use crate::scope::{Draft, Released, Right};
use crate::syntax::{Code, DefinitionKind, Span, lines};
use crate::words;

/// Below this, finding the place costs more than retyping the file.
const SMALL_FILE_LINES: usize = 15;
const SMALL_FILE_BYTES: usize = 2000;
const SMALL_CLASS_LINES: usize = 25;
const MOST_FAULTS: usize = 6;
/// A definition after one of these is named as a tool or a model, not as the thing to change.
const REFERRING: &[&str] = &[
    "use", "uses", "using", "reuse", "call", "calls", "calling", "like", "via", "through", "than", "as", "with", "by",
];
const POINTING: &[&str] =
    &["in", "inside", "from", "and", "or", "make", "fix", "update", "change", "have", "let", "rename", "also"];

pub enum Located {
    /// By the task, the error or a name in the prompt.
    Known(Vec<Target>),
    /// By the prompt's words, which may mislead.
    Guessed(Target),
    Unknown,
}

pub fn is_rewritten_whole(draft: &Draft) -> bool {
    let code = draft.code();
    let is_small = code.text.lines().count() < SMALL_FILE_LINES && code.text.len() < SMALL_FILE_BYTES;
    draft.is_whole() && (is_small || code.definitions.is_empty())
}

pub fn locate(draft: &Draft, wish: &Wish, release: &dyn Fn(&str) -> Option<Released>) -> Located {
    let listed = draft.names_to_add().map(|name| Target::New(Some(name.clone())));
    if !draft.is_whole() {
        let target = |id: usize| target_for(draft, id, wish);
        return Located::Known(distinct(draft, draft.granted().into_iter().map(target).chain(listed)));
    }
    if is_rewritten_whole(draft) {
        return Located::Known(vec![Target::File]);
    }
    let mut targets: Vec<Target> = listed.collect();
    let is_known = |name: &str| {
        words::mentions(&draft.code().text, name)
            && (draft.code().definitions.iter().any(|d| d.name() == name)
                || !wish.names_or_error_names(name)
                || words::looks_like_code(name) && !words::mentions(&wish.error, name))
    };
    let additions = wish.additions(|name| is_known(name) || draft.new_names().iter().any(|new| new.last() == name));
    targets.extend(
        additions
            .into_iter()
            .filter(|name| name.is_some() || draft.new_names().is_empty())
            .map(|name| Target::New(name.and_then(release))),
    );
    let named = named(draft, wish, !targets.is_empty());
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
    if targets.is_empty() && wish.has_any(&["import", "include"]) && !wish.has_any(&["function", "method"]) {
        targets.push(if wish.speaks_of_removal() || wish.has_any(&["sort", "order"]) {
            Target::File
        } else {
            Target::Imports
        });
    }
    if targets.is_empty() {
        by_words(draft, wish).map_or(Located::Unknown, Located::Guessed)
    } else {
        Located::Known(distinct(draft, targets))
    }
}

fn target_for(draft: &Draft, id: usize, wish: &Wish) -> Target {
    if wish.plainly_removes(draft.code().definitions[id].name()) {
        Target::removal(draft, id)
    } else {
        Target::definition(draft, id)
    }
}

/// Without those that another covers.
pub fn distinct(draft: &Draft, targets: impl IntoIterator<Item = Target>) -> Vec<Target> {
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
pub fn leaves(draft: &Draft) -> Vec<usize> {
    let code = draft.code();
    let parents: HashSet<usize> = code.definitions.iter().filter_map(|definition| definition.parent).collect();
    let is_leaf = |&id: &usize| {
        let kind = code.definitions[id].kind;
        !kind.is_secondary()
            && !(kind.is_container() && parents.contains(&id))
            && code.stands_alone(id)
            && draft.right(id) == Right::Writable
    };
    code.ids().filter(is_leaf).collect()
}

/// What the lines of an error point at: each fault that a compiler lists, or the innermost frame of a stack.
pub fn at_fault(draft: &Draft, error: &str) -> Vec<Target> {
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
pub fn users(draft: &Draft, name: &str) -> Vec<Target> {
    let code = draft.code();
    let uses = |span: &Span| words::mentions(&code.without_comments(span), name);
    let definitions =
        leaves(draft).into_iter().filter(|&id| code.definitions[id].name() != name && uses(&code.definitions[id].span));
    let runs = statement_runs(code).into_iter().filter(|run| draft.is_whole() && uses(run));
    definitions.map(|id| Target::definition(draft, id)).chain(runs.map(|run| Target::statements(draft, &run))).collect()
}

/// The definitions that the prompt names as a tool or an example. Their text helps the model.
pub fn referred_to(draft: &Draft, wish: &Wish) -> Vec<usize> {
    let is_referred = |&id: &usize| {
        let name = draft.code().definitions[id].name();
        wish.mentions(name).iter().any(|mention| is_reference(mention) || words::looks_like_code(name))
    };
    leaves(draft).into_iter().filter(is_referred).collect()
}

fn is_reference(mention: &Mention) -> bool {
    mention.governing_word().is_some_and(|word| REFERRING.contains(&word.as_str()))
}

/// The definitions that the prompt names as things to change.
fn named(draft: &Draft, wish: &Wish, adds_something: bool) -> Vec<usize> {
    let code = draft.code();
    let (mut sure, mut likely, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for id in leaves(draft) {
        let (definition, name) = (&code.definitions[id], code.definitions[id].name());
        if definition.kind == DefinitionKind::Constructor
            && definition.path.iter().rev().nth(1).is_some_and(|class| class == name)
        {
            sure.extend(Some(id).filter(|_| wish.has_any(&["constructor"]) && !adds_something));
            continue;
        }
        for mention in wish.mentions(name).iter().filter(|mention| !is_reference(mention)) {
            let is_code = words::looks_like_code(name) || mention.is_marked() || name.starts_with(['.', '#']);
            let before = mention.last_word();
            let is_pointed_at = before.as_ref().is_none_or(|word| POINTING.contains(&word.as_str()));
            let is_noun = before.is_some_and(|word| {
                ["the", "a", "an", "its", "their", "each", "every", "no", "to"].contains(&word.as_str())
            });
            // "Add a dark mode" opens with a verb, even in a file that has a function `add`.
            let is_verb = mention.before.trim().is_empty()
                && (!wish.names(name)
                    && wish.is_english()
                    && !mention.next_word().is_some_and(|next| {
                        ["should", "must", "is", "does", "needs", "returns"].contains(&next.as_str())
                    }));
            match () {
                () if adds_something && !is_pointed_at => {}
                () if definition.kind.is_value() => values.extend(is_code.then_some(id)),
                () if is_code || (is_pointed_at && !is_verb) => sure.push(id),
                () if !is_noun && !is_verb => likely.push(id),
                () => {}
            }
        }
    }
    let is_changed_value = |&id: &usize| {
        sure.is_empty()
            || wish.mentions(code.definitions[id].name()).iter().any(|m| {
                m.governing_word().is_none_or(|w| {
                    ["set", "change", "raise", "lower", "rename", "remove", "delete"].contains(&w.as_str())
                })
            })
    };
    values.retain(is_changed_value);
    let mut found = if sure.is_empty() && values.is_empty() { likely } else { [values, sure].concat() };
    found.dedup();
    let in_named_class = |id: usize| code.definitions[id].path.iter().rev().skip(1).any(|outer| wish.names(outer));
    let all = found.clone();
    found.retain(|&id| {
        in_named_class(id)
            || !all
                .iter()
                .any(|&other| code.definitions[other].name() == code.definitions[id].name() && in_named_class(other))
    });
    if found.is_empty() && !adds_something {
        let is_meant = |&id: &usize| {
            let (definition, is_small) = (&code.definitions[id], code.text_of(id).lines().count() <= SMALL_CLASS_LINES);
            let is_whole_wish = wish.plainly_removes(definition.name()) || wish.has_any(&["rename"]);
            definition.kind.is_container()
                && draft.right(id) == Right::Writable
                && wish.names(definition.name())
                && (is_whole_wish || is_small && by_words(draft, wish).is_none())
        };
        found.extend(code.ids().filter(is_meant));
    }
    found
}

/// Whether the prompt or the error singles this file out among many that a glob matched.
pub fn is_singled_out(draft: &Draft, wish: &Wish) -> bool {
    wish.names(draft.path().file_name())
        || !at_fault(draft, &wish.error).is_empty()
        || !named(draft, wish, false).is_empty()
}

/// Each leaf with its score for the prompt's words, the best first. A word in the name counts thrice.
pub fn ranked(draft: &Draft, wish: &Wish) -> Vec<(usize, f32)> {
    let code = draft.code();
    let wanted = words::stems(&format!("{} {}", wish.prompt, wish.error));
    let shared = |text: &str| -> Vec<String> { words::stems(text).intersection(&wanted).cloned().collect() };
    let found: Vec<_> = leaves(draft)
        .into_iter()
        .map(|id| {
            (id, shared(code.definitions[id].name()), shared(&draft.source().visible(&code.definitions[id].span)))
        })
        .collect();
    let mut holders: HashMap<&str, f32> = HashMap::new();
    found.iter().flat_map(|(_, _, in_text)| in_text).for_each(|word| *holders.entry(word).or_default() += 1.0);
    let worth =
        |words: &[String]| -> f32 { words.iter().map(|word| 1.0 / holders.get(word.as_str()).unwrap_or(&1.0)).sum() };
    let is_tool = |id: usize| wish.mentions(code.definitions[id].name()).iter().any(is_reference);
    let mut scores: Vec<(usize, f32)> = found
        .iter()
        .map(|(id, in_name, in_text)| (*id, if is_tool(*id) { 0.0 } else { 2.0 * worth(in_name) + worth(in_text) }))
        .collect();
    scores.sort_by(|a, b| b.1.total_cmp(&a.1));
    scores
}

/// The one leaf that the prompt's words favour clearly, if there is one.
fn by_words(draft: &Draft, wish: &Wish) -> Option<Target> {
    let scores = ranked(draft, wish);
    let (&(best, score), second) = (scores.first()?, scores.get(1).map_or(0.0, |(_, score)| *score));
    // In another language a name that the file lacks may be one to add, and only the model can tell.
    let may_add = !wish.is_english() && new_name(draft.code(), wish).is_some();
    (score >= 1.5 && score >= second * 1.5 && !may_add).then(|| Target::definition(draft, best))
}

/// A name from code that the prompt has and the file has not.
pub fn new_name<'w>(code: &Code, wish: &'w Wish) -> Option<&'w str> {
    let is_code = |word: &&str| {
        words::looks_like_code(word)
            || wish.prompt.contains(&format!("{word}("))
            || wish.prompt.contains(&format!("`{word}`"))
    };
    words::identifiers(&wish.prompt).filter(is_code).find(|word| !words::mentions(&code.text, word))
}
