//! Replaces text and parses the result.

use serde::de::IgnoredAny;

use super::Refusal;
use super::code::elision;
use crate::scope::WorkingCopy;
use crate::syntax::indent::{self, Piece, Steps};
use crate::syntax::{Code, Span, contains, lines};

/// `text` in the language of `file`.
pub fn parse(file: &Code, text: String) -> Result<Code, Refusal> {
    file.revised(text).map_err(|cause| Refusal::Syntax { line: format!("(it {cause})") })
}

pub fn syntax_error(code: &Code, fault: &Span) -> Refusal {
    // A fault that spans lines was noticed at its end.
    let line = lines::around(&code.text, if code.slice(fault).contains('\n') { fault.end } else { fault.start });
    Refusal::Syntax { line: line.trim().chars().take(120).collect() }
}

/// `code` with `span` replaced by `text`, parsed again.
pub fn replace(code: &Code, span: &Span, text: &str) -> Result<Code, Refusal> {
    parse(code, [&code.text[..span.start], text, &code.text[span.end..]].concat())
}

/// `code` with each span replaced by its text. The spans must not overlap.
pub fn replace_all(code: &Code, mut changes: Vec<(Span, String)>) -> Result<Code, Refusal> {
    changes.sort_by_key(|(span, _)| span.start);
    changes.dedup();
    let (mut text, mut done) = (String::with_capacity(code.text.len()), 0);
    for (span, new) in changes {
        text.extend([&code.text[done..span.start], &new]);
        done = span.end;
    }
    parse(code, text + &code.text[done..])
}

/// The new code and where the new text stands in it; `None` when nothing would change.
pub fn piece(old: &Piece, new: &Piece) -> Result<Option<(Code, Span)>, Refusal> {
    elision::check(old.text(), new)?;
    let text = indent::refit(old, new, Steps::OfTheFile);
    if text == old.text() {
        return Ok(None);
    }
    Ok(Some((replace(old.code, &old.span, &text)?, old.span.start..old.span.start + text.len())))
}

/// The copy with `code` as its text, if that has no new syntax error and the grant allows it.
pub fn revise(copy: &WorkingCopy, code: Code) -> Result<WorkingCopy, Refusal> {
    if code.text == copy.code().text {
        return Ok(copy.clone());
    }
    new_fault(copy.code(), &code).map_or_else(|| copy.revise(code).map_err(Refusal::Breach), Err)
}

/// The first syntax error that `new` has and `old` had not. Old ones may stay, since grammars flag some valid code.
pub fn new_fault(old: &Code, new: &Code) -> Option<Refusal> {
    let same_start = old.text.bytes().zip(new.text.bytes()).take_while(|(a, b)| a == b).count();
    let same_end = old.text.as_bytes()[same_start..]
        .iter()
        .rev()
        .zip(new.text.as_bytes()[same_start..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let changed = |code: &Code| {
        let (start, end) =
            (code.text.floor_char_boundary(same_start), code.text.ceil_char_boundary(code.text.len() - same_end));
        lines::start(&code.text, start)..lines::next(&code.text, end)
    };
    let (old_changed, new_changed) = (changed(old), changed(new));
    let is_half_resolved = |code: &Code| {
        let [first, last] =
            ["<<<<<<< ", ">>>>>>> "].map(|mark| code.text.lines().filter(|it| it.starts_with(mark)).count());
        first != last
    };
    if is_half_resolved(new) && !is_half_resolved(old) {
        return Some(Refusal::Marks);
    }
    // Whatever reads a file of strict JSON may read nothing else.
    let complaint =
        |code: &Code| serde_json::from_str::<IgnoredAny>(&code.text).err().filter(|_| !code.text.trim().is_empty());
    if old.rules().comments_need_precedent
        && new.comments.is_empty()
        && new.faults.is_empty()
        && let Some(complaint) = complaint(new).filter(|_| complaint(old).is_none())
    {
        let line = lines::span_of_line(&new.text, complaint.line().saturating_sub(1).max(1)).unwrap_or(0..0);
        return Some(syntax_error(new, &(line.start..line.start)));
    }
    let inside = |code: &Code, changed: &Span| code.faults.iter().filter(|fault| contains(changed, fault)).count();
    if new.faults.len() <= old.faults.len()
        && (inside(new, &new_changed) <= inside(old, &old_changed) || new.faults.len() < old.faults.len())
    {
        // One fault that swallows the rest of the file is worse than the one it replaced.
        let reach = |code: &Code| code.faults.iter().map(|fault| fault.len()).max().unwrap_or(0);
        if reach(new) <= reach(old) + new_changed.len() {
            return None;
        }
    }
    new.faults_in(&new_changed).chain(&new.faults).next().map(|fault| syntax_error(new, fault))
}
