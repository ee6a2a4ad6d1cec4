//! Tells whether a reply is about a definition that it was shown, and not asked for.

use super::thinking::after_thinking;
use crate::scope::{Place, WorkingCopy};
use crate::words;

/// A shorter line could be from any definition.
const TELLING_LINE: usize = 16;

/// Whether it has the definition's header up to the end of its name, or quotes one of its lines.
pub fn is_about(copy: &WorkingCopy, place: &Place, reply: &str) -> bool {
    let Some(id) = place.definition_in(copy.code()) else { return false };
    let (name, shown) = (copy.code().definitions[id].name(), place.shown(copy));
    let lines = || shown.as_str().lines().map(str::trim);
    let header = lines().find_map(|line| Some(&line[..words::occurrences(line, name).next()? + name.len()]));
    after_thinking(reply).lines().map(str::trim).any(|line| {
        header.is_some_and(|header| words::occurrences(line, header).next() == Some(0))
            || (line.len() >= TELLING_LINE && lines().any(|own| own == line))
    })
}
