//! Doubts about an edit that parses: the slips that small models make while changing something else.

use std::collections::HashSet;

use similar::{Algorithm, DiffOp};

use super::{Wish, likeness, tokens};
use crate::scope::{Draft, Released, Right};
use crate::syntax::{Code, DefinitionKind, Span, lines};
use crate::words;

const SIGNATURE_WORDS: &[&str] = &[
    "signature",
    "parameter",
    "param",
    "argument",
    "arg",
    "take",
    "accept",
    "type",
    "hint",
    "annotation",
    "async",
    "await",
    "generic",
    "public",
    "private",
    "static",
    "rename",
    "optional",
    "option",
    "result",
    "prop",
    "pass",
    "flag",
    "convert",
    "arrow",
];

/// It earns one more attempt, and after that a warning.
#[derive(Clone, Debug)]
pub struct Doubt {
    pub warning: String,
    pub remark: Released,
}

/// The first doubt about the definitions that differ between `draft` and `new`.
pub fn inspect(draft: &Draft, new: &Code, wish: &Wish) -> Option<Doubt> {
    let old = draft.code();
    let now = old.counterparts_in(new);
    let is_guarded = |&id: &usize| {
        let kind = old.definitions[id].kind;
        (kind.is_callable() || kind == DefinitionKind::Rule) && draft.right(id) == Right::Writable
    };
    let changed = old
        .ids()
        .filter(is_guarded)
        .filter_map(|id| Some((id, now[id].filter(|&new_id| new.text_of(new_id) != old.text_of(id))?)));
    changed.into_iter().find_map(|(id, new_id)| {
        let (name, shown) = (old.name_of(id), draft.show_definition(id)?);
        let body = |code: &Code, id: usize| {
            code.without_comments(code.definitions[id].body.as_ref().unwrap_or(&code.definitions[id].span))
        };
        let (before, after) = (body(old, id), body(new, new_id));
        let keep = |what: &str, line: &str| {
            let remark = Released::fill(
                "It must still have the line `{}`, unless the task says to remove that.",
                &[&shown.part(line)?],
            );
            Some(Doubt { warning: format!("`{name}` {what}: {line}"), remark })
        };
        let returned = lost_return(&before, &after, wish).and_then(|line| keep("no longer ends by returning", line));
        returned
            .or_else(|| {
                let (was, is) = (&old.definitions[id].signature, &new.definitions[new_id].signature);
                let doubt = Doubt {
                    warning: format!("the signature of `{name}` changed from `{was}` to `{is}`"),
                    remark: Released::fill(
                        "Keep the signature unless the task says to change it: {}",
                        &[&draft.source().signature(id)],
                    ),
                };
                Some(doubt).filter(|_| has_other_signature(was, is, wish))
            })
            .or_else(|| keep("lost a line that the prompt did not mention", dropped_line(&before, &after, wish)?))
    })
}

fn statements(body: &str) -> Vec<&str> {
    body.lines().map(str::trim).filter(|line| line.contains(char::is_alphanumeric)).collect()
}

/// The old last line, if it returned a value and the new code no longer ends in anything like that.
fn lost_return<'a>(before: &'a str, after: &str, wish: &Wish) -> Option<&'a str> {
    let returns_value =
        |line: &str| line.strip_prefix("return").is_some_and(|rest| rest.starts_with([' ', '(']) && rest.trim() != ";");
    let last = statements(before).pop().filter(|line| returns_value(line))?;
    let new = statements(after);
    let final_return = new.iter().rposition(|line| words::mentions(line, "return"));
    // A return may run over several lines, which then lie deeper than its first.
    let depth = |line: &str| lines::indent_at(after, line.as_ptr() as usize - after.as_ptr() as usize).len();
    let ends_in_return = final_return.is_some_and(|at| {
        new[at + 1..].iter().all(|line| depth(line) > depth(new[at]) || !line.starts_with(char::is_alphabetic))
    });
    let ends_otherwise =
        new.last().is_some_and(|line| ["raise", "throw", "yield", "panic"].iter().any(|word| line.starts_with(word)));
    let is_expression = new.last().is_some_and(|line| tokens(last)[1..].starts_with(&tokens(line)));
    let is_asked = wish.speaks_of_removal() && wish.has_any(&["return"])
        || wish.has_any(&["nothing", "void", "yield", "generator"]);
    (!ends_in_return && !ends_otherwise && !is_expression && !is_asked).then_some(last)
}

fn has_other_signature(was: &str, is: &str, wish: &Wish) -> bool {
    let (was, is): (HashSet<&str>, HashSet<&str>) =
        (words::identifiers(was).collect(), words::identifiers(is).collect());
    let mut different =
        was.symmetric_difference(&is).filter(|word| !["mut", "const", "final", "let", "var"].contains(word)).peekable();
    let prompt = words::stems(&wish.prompt);
    different.peek().is_some()
        && !wish.has_any(SIGNATURE_WORDS)
        && !different.any(|word| wish.names_or_error_names(word) || !words::stems(word).is_disjoint(&prompt))
}

/// What a statement acts on: `self.hits` in `self.hits += 1`, `log.add` in `log.add(x)`, `color` in `color: red`.
fn subject(line: &str) -> Option<&str> {
    let head = line[..line.find(['=', '(', ':', '+'])?].trim_end_matches([' ', '-', '*', '/', '|']);
    let head = head.rsplit(' ').next()?;
    let is_control = ["if", "elif", "else", "for", "while", "return", "switch", "match", "case", "try"]
        .iter()
        .any(|word| words::mentions(line, word));
    (!head.is_empty() && !is_control).then_some(head)
}

/// An old line that nothing in the new code takes the place of.
fn dropped_line<'a>(before: &'a str, after: &str, wish: &Wish) -> Option<&'a str> {
    if wish.speaks_of_removal() {
        return None;
    }
    let (old, new) = (statements(before), statements(after));
    let added: Vec<&str> = new.iter().copied().filter(|line| !old.contains(line)).collect();
    let (all_new, prompt) = (tokens(after).concat(), words::stems(&format!("{} {}", wish.prompt, wish.error)));
    let operations = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    let gone = operations.iter().filter(|operation| !matches!(operation, DiffOp::Equal { .. })).flat_map(|operation| {
        let is_net_loss = operation.old_range().len() > operation.new_range().len() && new.len() < old.len();
        operation.old_range().map(move |index: usize| (index, is_net_loss))
    });
    gone.map(|(index, is_net_loss)| (old[index], is_net_loss)).find_map(|(line, is_net_loss)| {
        let is_kept = line == "pass"
            || all_new.contains(&tokens(line).concat())
            || added.iter().any(|other| likeness(line, other) >= 0.6);
        let subject = subject(line);
        let has_successor = subject.is_some_and(|subject| {
            added
                .iter()
                .any(|other| self::subject(other).is_some_and(|s| s.starts_with(subject) || subject.starts_with(s)))
        });
        let is_excused =
            subject.is_some_and(|subject| !after.contains(subject) && !words::stems(subject).is_disjoint(&prompt));
        (!is_kept && !has_successor && !is_excused && (is_net_loss || subject.is_some())).then_some(line)
    })
}

/// A doubt about text that has no definitions to go by.
pub fn shrinkage(old: &Code, new: &Code) -> bool {
    let size = |code: &Code, span: Span| statements(code.slice(&span)).len();
    let (before, after) = (size(old, 0..old.text.len()), size(new, 0..new.text.len()));
    before >= 4 && after * 2 < before
}
