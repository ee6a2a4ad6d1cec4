//! Puts one piece of a reply in place of one piece of a file.

use super::fragment::{parse, syntax_error};
use super::{Refusal, Wish, elision, leads};
use crate::syntax::indent::{self, Piece, Steps};
use crate::syntax::{Code, DecorationKind, Definition, Span, contains, lines};

/// `code` with `span` replaced by `text`, parsed again.
pub fn replace(code: &Code, span: &Span, text: &str) -> Result<Code, Refusal> {
    parse(code, [&code.text[..span.start], text, &code.text[span.end..]].concat())
}

/// The new code and where the new text stands in it; `None` when nothing would change.
pub fn piece(old: &Piece, new: &Piece, wish: &Wish) -> Result<Option<(Code, Span)>, Refusal> {
    elision::check(old.text(), new)?;
    let steps = if wish.is_about_indentation() { Steps::OfTheReply } else { Steps::OfTheFile };
    let text = indent::refit(old, new, steps);
    if text == old.text() {
        return Ok(None);
    }
    Ok(Some((replace(old.code, &old.span, &text)?, old.span.start..old.span.start + text.len())))
}

/// The new code and the definition's place in it; `None` when nothing would change.
pub fn definition(
    file: &Code,
    id: usize,
    reply: &Code,
    version: usize,
    wish: &Wish,
) -> Result<Option<(Code, usize)>, Refusal> {
    let (mut old, new) = (Piece::definition(file, id), &reply.definitions[version]);
    let mut body = Piece::definition(reply, version);
    // Comments that trail off after a body without a closing bracket are outside it, but may be what replaced its end.
    elision::check(old.text(), &Piece::new(reply, new.core_start()..new.with_comments.end))?;
    let is_label = |text: &str| {
        let said = text.trim_matches(|c: char| !c.is_alphanumeric());
        !said.contains(' ') && said.contains('.') && !old.text().contains(said)
    };
    // Models like to head a block with a comment that names the file.
    if let Some(label) =
        new.decorations.first().filter(|lead| lead.kind == DecorationKind::Comment && is_label(reply.slice(&lead.span)))
    {
        body.span.start = label.span.end;
    }
    keep_declaration(&file.definitions[id], &mut old, new, &mut body, wish)?;
    let Some((code, span)) = piece(&old, &body, wish)? else { return Ok(None) };
    let is_it = |other: &usize| {
        let found = &code.definitions[*other];
        span.contains(&found.bare.start) && found.name() == new.name() && found.span.end + 1 >= span.end
    };
    let spliced = code.ids().find(is_it).ok_or_else(|| new_fault(file, &code).unwrap_or(Refusal::Missing))?;
    let (code, spliced) = leads::restore(file, id, code, spliced, wish)?;
    Ok((code.text != file.text).then_some((code, spliced)))
}

/// Narrows the pieces so that the file keeps its `const` and `;` where the reply lacks them or they are shared.
fn keep_declaration(
    was: &Definition,
    old: &mut Piece,
    is: &Definition,
    new: &mut Piece,
    wish: &Wish,
) -> Result<(), Refusal> {
    let are_declarators = [was, is].iter().all(|definition| definition.bare.start == definition.name_span.start);
    let keyword = old.code.text[was.core_start()..was.bare.start].trim();
    let lost_keyword = !keyword.is_empty() && is.core_start() == is.bare.start && !wish.has_any(&[keyword, "global"]);
    if are_declarators && (was.group.is_some() != is.group.is_some() || lost_keyword) {
        (*old, *new) = (Piece::new(old.code, was.bare.clone()), Piece::new(new.code, is.bare.clone()));
    } else if is.group.is_some() && !are_declarators {
        return Err(Refusal::Missing);
    } else if was.bare.end < was.span.end && old.text().ends_with("};") && new.text().ends_with('}') && are_declarators
    {
        old.span.end -= 1;
    }
    Ok(())
}

/// The first syntax error that `new` has and `old` had not. Grammars flag some valid code, so none is too much to ask.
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
