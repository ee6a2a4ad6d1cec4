//! Brings banned and locked definitions back untouched, whatever the reply did with them.

use super::slot::Slot;
use crate::project::is_raw_byte;
use crate::scope::{Right, WorkingCopy};
use crate::splice::replace::{parse, replace};
use crate::splice::{Refusal, insert};
use crate::syntax::indent::Piece;
use crate::syntax::{Code, DefinitionId, Span, lines};
use crate::words;

/// Puts the hidden text where the reply kept its placeholder, so that the block parses as the file does.
pub fn fill_placeholders(copy: &WorkingCopy, block: &str) -> String {
    let mut block = block.to_owned();
    for id in copy.protected().into_iter().filter(|&id| copy.right(id) == Right::Hidden) {
        let placeholder = copy.source().placeholder(id);
        if let Some(at) = block.find(&placeholder) {
            let hidden = Piece::new(copy.code(), copy.code().definitions[id].with_comments.clone());
            block.replace_range(at..at + placeholder.len(), &hidden.at_margin(lines::indent_at(&block, at)));
        }
    }
    block
}

/// `code` with each protected definition as the copy has it, and a note for each that the reply had touched.
pub fn restore(copy: &WorkingCopy, mut code: Code, notes: &mut Vec<String>) -> Result<Code, Refusal> {
    let (old, protected) = (copy.code(), copy.protected());
    if protected.is_empty() {
        return Ok(code);
    }
    for &id in &protected {
        let extent = |code: &Code, other: DefinitionId| -> Span {
            let definition = &code.definitions[other];
            if copy.right(id) == Right::Hidden { definition.with_comments.clone() } else { definition.span.clone() }
        };
        let (text, now) = (old.slice(&extent(old, id)), old.counterparts_in(&code));
        code = match now[id] {
            Some(new) if code.slice(&extent(&code, new)) == text => continue,
            Some(new) => {
                if words::tokens(code.text_of(new)) != words::tokens(old.text_of(id)) {
                    notes.push(format!(
                        "the reply's version of `{}` was dropped: it is banned or locked",
                        old.name_of(id)
                    ));
                }
                replace(&code, &extent(&code, new), text)?
            }
            None => {
                let Some(slot) = former_slot(old, id, &now) else { continue };
                put_back(&code, slot, &Piece::new(old, extent(old, id)))?
            }
        };
    }
    // A second definition under a protected name would take the place of the first when the code runs.
    while let Some(extra) = copy.protected_in(&code).into_iter().find(|&id| code.counterparts_in(old)[id].is_none()) {
        notes.push(format!(
            "the reply's version of `{}` was dropped: it is banned or locked",
            code.definitions[extra].name()
        ));
        code = insert::remove(&code, extra)?;
    }
    Ok(code)
}

/// With the blank lines that parted it from its neighbour.
fn put_back(code: &Code, slot: Slot, lost: &Piece) -> Result<Code, Refusal> {
    let (old, span) = (&lost.code.text, &lost.span);
    let (at, with_gap) = match slot {
        Slot::After(id) => (code.definitions[id].with_comments.end, old[..span.start].trim_end().len()..span.end),
        Slot::Before(id) => {
            (code.definitions[id].with_comments.start, span.start..lines::trimmed(old, span.end..old.len()).start)
        }
        Slot::Into(_) | Slot::End => return insert::put(code, slot, false, |_| lost.text().to_owned()),
    };
    replace(code, &(at..at), &old[with_gap])
}

/// Beside the nearest sibling that is still there. A function's own statements give no such hold.
fn former_slot(old: &Code, id: DefinitionId, now: &[Option<DefinitionId>]) -> Option<Slot> {
    let parent = old.definitions[id].parent;
    let earlier = old.children(parent).rev().filter(|&other| other < id).find_map(|other| now[other]).map(Slot::After);
    let later = || old.children(parent).filter(|&other| other > id).find_map(|other| now[other]).map(Slot::Before);
    let alone = || parent.map_or(Some(Slot::End), |parent| now[parent].map(Slot::Into));
    earlier.or_else(later).or_else(alone).filter(|_| old.stands_alone(id))
}

/// A byte that is not UTF-8 is shown as U+FFFD. A line that comes back as it was shown gets its bytes again.
pub fn keep_raw_bytes(old: &Code, code: Code) -> Result<Code, Refusal> {
    let marks = |text: &str| text.matches('\u{fffd}').count();
    if marks(&code.text) <= marks(&old.text) || !old.text.contains(is_raw_byte) {
        return Ok(code);
    }
    let with_raw_bytes = old.text.lines().map(str::trim).filter(|line| line.contains(is_raw_byte));
    let text = with_raw_bytes
        .fold(code.text.clone(), |text, line| text.replacen(&line.replace(is_raw_byte, "\u{fffd}"), line, 1));
    if marks(&text) > marks(&old.text) { Err(Refusal::Undecodable) } else { parse(&code, text) }
}
