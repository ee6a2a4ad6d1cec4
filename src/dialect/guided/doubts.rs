//! Doubts about an edit that parses: the slips that small models make while changing something else.

use std::collections::HashSet;

use crate::scope::{Place, Released, Right, WorkingCopy};
use crate::syntax::{Code, Definition, DefinitionId, DefinitionKind, Span, lines};
use crate::words::{self, likeness, tokens};

/// It earns one more request, and after that a warning.
#[derive(Clone, Debug)]
pub struct Doubt {
    pub warning: String,
    pub remark: Released,
}

/// The first doubt about the definitions that differ between `copy` and `new`.
/// A change that has words of the `prompt` in it is not doubted.
pub fn doubt(copy: &WorkingCopy, new: &Code, prompt: &str) -> Option<Doubt> {
    let old = copy.code();
    let now = old.counterparts_in(new);
    let is_guarded = |&id: &DefinitionId| {
        let kind = old.definitions[id].kind;
        (kind.is_callable() || kind == DefinitionKind::Rule) && copy.right(id) == Right::Writable
    };
    let changed = old
        .ids()
        .filter(is_guarded)
        .filter_map(|id| Some((id, now[id].filter(|&new_id| new.text_of(new_id) != old.text_of(id))?)));
    changed
        .into_iter()
        .find_map(|(id, new_id)| about_definition(copy, id, new, new_id, prompt))
        .or_else(|| about_receiver(old, new))
}

/// Whether a change to one run of lines in `place` is only a part of what the `prompt` asks: it changes the parameters,
/// brings a name that the file has not had, or takes a name of the prompt from some lines and leaves it in others.
pub fn needs_more_lines(old: &Code, new: &Code, place: &Place, prompt: &str) -> bool {
    let (Some(before), Some(after)) = (place.span_in(old), place.span_in(new)) else { return false };
    let parameters = |code: &Code| place.definition_in(code).map(|id| code.definitions[id].params.clone());
    let is_new = |name: &str| {
        !words::mentions(&old.text, name)
            && new.rules().is_builtin(name) != Some(true)
            && new.free_uses_of(name).next().is_some()
    };
    let lines_with = |code: &Code, within: &Span, name: &str| {
        let uses = code.uses_of(name).filter(|span| within.contains(&span.start));
        uses.map(|span| lines::start(&code.text, span.start)).collect::<HashSet<_>>().len()
    };
    let is_partly_gone = |name: &str| (1..lines_with(old, &before, name)).contains(&lines_with(new, &after, name));
    let mut names = new.identifiers.iter().filter(|span| after.contains(&span.start)).map(|span| new.slice(span));
    parameters(old) != parameters(new) || names.any(is_new) || words::identifiers(prompt).any(is_partly_gone)
}

/// A new function that uses `self` without taking it was meant to be a method.
fn about_receiver(old: &Code, new: &Code) -> Option<Doubt> {
    let receiver = new.language?.rules.receivers.first()?;
    let origins = new.counterparts_in(old);
    let lacks_it = |&id: &DefinitionId| {
        let (definition, text) = (&new.definitions[id], new.without_comments(&new.definitions[id].span));
        let first_use = words::occurrences(&text, receiver).next();
        definition.kind.is_callable() && first_use.is_some_and(|at| text[at + receiver.len()..].starts_with('.'))
    };
    let id = new.ids().filter(|&id| origins[id].is_none() && new.stands_alone(id)).find(lacks_it)?;
    Some(Doubt {
        warning: format!("`{}` uses `{receiver}` without taking it", new.name_of(id)),
        remark: Released::fill("It is a method, so its first parameter is `{}`.", &[&Released::fixed(receiver)]),
    })
}

fn about_definition(
    copy: &WorkingCopy,
    id: DefinitionId,
    new: &Code,
    new_id: DefinitionId,
    prompt: &str,
) -> Option<Doubt> {
    let old = copy.code();
    let (name, shown) = (old.name_of(id), copy.show_definition(id)?);
    let body = |code: &Code, id: DefinitionId| {
        let Definition { body, span, docstring, .. } = &code.definitions[id];
        let body = body.as_ref().unwrap_or(span);
        code.without_comments(
            &(docstring.as_ref().map_or(body.start, |it| it.end.clamp(body.start, body.end))..body.end),
        )
    };
    let (before, after) = (body(old, id), body(new, new_id));
    let has_moved =
        |line: &str| !after.contains(line) && new.text.matches(line).count() >= old.text.matches(line).count();
    // What an earlier attempt wrote is the model's to take back.
    let is_lost = |line: &&str| !has_moved(line) && copy.original().text.contains(line);
    let about_line = |what: &str, line: &str| {
        let wording = "It must still have the line `{}`, unless the task says to remove that.";
        let remark = Released::fill(wording, &[&shown.part(line)?]);
        Some(Doubt { warning: format!("`{name}` {what}: {line}"), remark })
    };
    if let Some(line) = lost_return(&before, &after).filter(is_lost) {
        return about_line("no longer ends by returning", line);
    }
    let (was, is) = (header(old, id), header(new, new_id));
    if has_other_signature(&was, &is, prompt) {
        let written = shown.part(&was).unwrap_or_else(|| copy.source().signature(id));
        let remark = Released::fill("It must still start with `{}`, unless the task says to change that.", &[&written]);
        let [was, is] = [was, is].map(|header| lines::one_line(&header));
        return Some(Doubt { warning: format!("the signature of `{name}` changed from `{was}` to `{is}`"), remark });
    }
    about_line("lost a line that the prompt did not mention", dropped_line(&before, &after, prompt).filter(is_lost)?)
}

/// Unlike the signature, it has the default values.
fn header(code: &Code, id: DefinitionId) -> String {
    let definition = &code.definitions[id];
    let body_start = definition.body.as_ref().map(|body| body.start).filter(|&start| start > definition.core_start());
    body_start.map_or(definition.signature.clone(), |end| {
        code.without_comments(&(definition.core_start()..end)).trim().to_owned()
    })
}

fn statements(body: &str) -> Vec<&str> {
    body.lines().map(str::trim).filter(|line| line.contains(char::is_alphanumeric)).collect()
}

/// The old last line, if it returned a value and the new code no longer ends in anything like that.
fn lost_return<'a>(before: &'a str, after: &str) -> Option<&'a str> {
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
    (!ends_in_return && !ends_otherwise && !is_expression).then_some(last)
}

fn has_other_signature(was: &str, is: &str, prompt: &str) -> bool {
    let [was, is]: [HashSet<&str>; 2] =
        [was, is].map(|header| header.split(|c| !words::is_identifier_char(c)).collect());
    let mut different = was
        .symmetric_difference(&is)
        .filter(|word| !["", "mut", "const", "final", "let", "var"].contains(word))
        .peekable();
    let stems = words::stems(prompt);
    different.peek().is_some()
        && !different.any(|word| words::mentions(prompt, word) || !words::stems(word).is_disjoint(&stems))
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
fn dropped_line<'a>(before: &'a str, after: &str, prompt: &str) -> Option<&'a str> {
    let (old, new) = (statements(before), statements(after));
    let all_new = tokens(after).concat();
    let is_there = |text: &str| all_new.contains(&tokens(text).concat());
    let mut gone: Vec<&str> =
        old.iter().copied().filter(|line| !is_there(line) && !local_value(line).is_some_and(is_there)).collect();
    let (successors, mut strangers): (Vec<&str>, Vec<&str>) = new
        .iter()
        .filter(|line| !old.contains(line))
        .partition(|line| gone.iter().any(|old_line| share_subject(old_line, line)));
    gone.retain(|line| *line != "pass" && !successors.iter().any(|other| share_subject(line, other)));
    // A new line that merely looks alike stands in for one old line, not for several.
    gone.retain(|line| {
        let alike = strangers.iter().position(|other| likeness(line, other) >= 0.6);
        alike.map(|at| strangers.remove(at)).is_none()
    });
    let prompt = words::stems(prompt);
    gone.into_iter().find(|line| match subject(line) {
        Some(subject) => after.contains(subject) || words::stems(subject).is_disjoint(&prompt),
        None => new.len() < old.len(),
    })
}

/// What a line computes for a plain variable. Where that still stands in the code, the variable was inlined.
fn local_value(line: &str) -> Option<&str> {
    let (variable, value) = line.split_once(" = ")?;
    (!variable.contains(['.', '[', '>', '*']) && value.contains('(')).then(|| value.trim_end_matches(';'))
}

fn share_subject(a: &str, b: &str) -> bool {
    let both_return = [a, b].iter().all(|line| line.starts_with("return "));
    both_return || subject(a).zip(subject(b)).is_some_and(|(a, b)| a.starts_with(b) || b.starts_with(a))
}
