//! Which definitions of a file a prompt means, by the names and the words in it.

use std::collections::HashMap;

use super::locate::leaves;
use super::mention::Mention;
use super::{Target, Wish};
use crate::scope::{Right, WorkingCopy};
use crate::syntax::{Code, Definition};
use crate::words;

const SMALL_CLASS_LINES: usize = 25;
/// A definition after one of these is named as a tool or a model, not as the thing to change.
const REFERRING: &[&str] = &[
    "use", "uses", "using", "reuse", "call", "calls", "calling", "like", "via", "through", "than", "as", "with", "by",
];
const POINTING: &[&str] =
    &["in", "inside", "from", "and", "or", "make", "fix", "update", "change", "have", "let", "rename", "also"];
const CONSTRUCTORS: &[&str] = &["__init__", "constructor", "new", "initialize", "init", "_init", "__construct"];
const ARTICLES: &[&str] = &["the", "a", "an", "its", "their", "each", "every", "no", "to"];
const AFTER_A_SUBJECT: &[&str] = &["should", "must", "is", "does", "needs", "returns"];
const SETTING: &[&str] = &["set", "change", "raise", "lower", "rename", "remove", "delete"];

/// How far a mention shows that its definition is to change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// An ordinary word that is also the name.
    Likely,
    /// A constant or a field, which prompts mostly name as something to use.
    Value,
    Sure,
}

/// The definitions that the prompt names as a tool or an example. Their text helps the model.
pub fn referred_to(draft: &WorkingCopy, wish: &Wish) -> Vec<usize> {
    let is_referred = |&id: &usize| {
        let name = draft.code().definitions[id].name();
        wish.mentions(name).iter().any(|mention| is_reference(mention) || words::looks_like_code(name))
    };
    leaves(draft).into_iter().filter(is_referred).collect()
}

fn is_reference(mention: &Mention) -> bool {
    mention.governing_word().is_some_and(|word| REFERRING.contains(&word.as_str()))
}

fn is_among(word: Option<String>, list: &[&str]) -> bool {
    word.is_some_and(|word| list.contains(&word.as_str()))
}

fn has_name_of_its_class(definition: &Definition) -> bool {
    matches!(&definition.path[..], [.., class, name] if class == name)
}

pub fn is_constructor(definition: &Definition) -> bool {
    has_name_of_its_class(definition) || (definition.path.len() > 1 && CONSTRUCTORS.contains(&definition.name()))
}

fn claim(definition: &Definition, wish: &Wish, adds_something: bool) -> Option<Claim> {
    let name = definition.name();
    if is_constructor(definition) && wish.has_any(&["constructor"]) && !adds_something {
        return Some(Claim::Sure);
    } else if has_name_of_its_class(definition) {
        return None;
    }
    let of_mention = |mention: &Mention| {
        let is_code = words::looks_like_code(name) || mention.is_marked() || name.starts_with(['.', '#']);
        let is_pointed_at = mention.last_word().is_none() || is_among(mention.last_word(), POINTING);
        // "Add a dark mode" opens with a verb, even in a file that has a function `add`.
        let is_verb = mention.before.trim().is_empty()
            && !wish.names(name)
            && wish.is_english()
            && !is_among(mention.next_word(), AFTER_A_SUBJECT);
        if is_reference(mention) || (adds_something && !is_pointed_at) {
            None
        } else if definition.kind.is_value() {
            is_code.then_some(Claim::Value)
        } else if is_code || (is_pointed_at && !is_verb) {
            Some(Claim::Sure)
        } else {
            (!is_verb && !is_among(mention.last_word(), ARTICLES)).then_some(Claim::Likely)
        }
    };
    wish.mentions(name).iter().filter_map(of_mention).max()
}

/// The definitions that the prompt names as things to change.
pub fn named(draft: &WorkingCopy, wish: &Wish, adds_something: bool) -> Vec<usize> {
    let definitions = &draft.code().definitions;
    let claim_on = |id: usize| Some((id, claim(&definitions[id], wish, adds_something)?));
    let claims: Vec<(usize, Claim)> = leaves(draft).into_iter().filter_map(claim_on).collect();
    let strongest = claims.iter().map(|(_, claim)| *claim).max();
    let is_set = |mention: &Mention| mention.governing_word().is_none() || is_among(mention.governing_word(), SETTING);
    let holds = |&(id, claim): &(usize, Claim)| {
        Some(claim) == strongest || (claim == Claim::Value && wish.mentions(definitions[id].name()).iter().any(is_set))
    };
    let found: Vec<usize> = claims.into_iter().filter(holds).map(|(id, _)| id).collect();
    if found.is_empty() && !adds_something {
        return named_containers(draft, wish);
    }
    // Among namesakes, the one whose class the prompt names is meant.
    let in_named_class = |id: usize| definitions[id].path.iter().rev().skip(1).any(|outer| wish.names(outer));
    let is_outranked = |id: usize| {
        found.iter().any(|&other| definitions[other].name() == definitions[id].name() && in_named_class(other))
    };
    found.iter().copied().filter(|&id| in_named_class(id) || !is_outranked(id)).collect()
}

fn named_containers(draft: &WorkingCopy, wish: &Wish) -> Vec<usize> {
    let code = draft.code();
    let is_meant = |&id: &usize| {
        let definition = &code.definitions[id];
        let is_about_all_of_it = || wish.plainly_removes(definition.name()) || wish.has_any(&["rename"]);
        let is_best_guess = || code.text_of(id).lines().count() <= SMALL_CLASS_LINES && by_words(draft, wish).is_none();
        definition.kind.is_container()
            && draft.right(id) == Right::Writable
            && wish.names(definition.name())
            && (is_about_all_of_it() || is_best_guess())
    };
    code.ids().filter(is_meant).collect()
}

/// Each leaf with its score for the prompt's words, the best first. A word in the name counts thrice.
pub fn ranked(draft: &WorkingCopy, wish: &Wish) -> Vec<(usize, f32)> {
    let code = draft.code();
    let wanted = words::stems(&format!("{} {}", wish.prompt, wish.error));
    // "Withdrawal" meets `withdraw`, and "validation" `valid`.
    let is_wanted =
        |stem: &String| wanted.contains(stem) || (stem.len() >= 5 && wanted.iter().any(|word| word.starts_with(stem)));
    let shared = |text: &str| -> Vec<String> { words::stems(text).into_iter().filter(is_wanted).collect() };
    let words_of = |id: usize| {
        let definition = &code.definitions[id];
        let name = if has_name_of_its_class(definition) { "" } else { definition.name() };
        (id, shared(name), shared(&draft.source().visible(&definition.span)))
    };
    let found: Vec<_> = leaves(draft).into_iter().map(words_of).collect();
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
pub fn by_words(draft: &WorkingCopy, wish: &Wish) -> Option<Target> {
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
