//! Keeps sorted imports sorted, since formatters fail a file where they are not.

use super::import_line::ImportLine;
use crate::syntax::{Code, Import, lines};
use crate::words;

/// Fewer lines may be in order by chance, and then their order may matter.
const SORTED_ON_PURPOSE: usize = 3;

/// The import before which `new` belongs, or after which if the flag is set. `last` is where imports end.
pub fn neighbour<'c>(file: &'c Code, new: &str, last: &Import) -> Option<(&'c Import, bool)> {
    let is_listed = last.statement != last.span;
    let is_peer = |import: &&Import| {
        import.span.start <= last.span.start
            && import.enclosures == last.enclosures
            && (import.statement == last.statement || !is_listed)
            && file.holder_of(import) == file.holder_of(last)
            && lines::begins_line(&file.text, import.span.start)
            && !ImportLine::of(file, import).comes_first
    };
    let peers: Vec<&Import> = file.imports.iter().filter(is_peer).collect();
    let text = |import: &Import| sort_key(file.slice(&import.span));
    let new = sort_key(new);
    let kinship = |import: &&Import| {
        let (old, new) = (text(import).1, new.1);
        let is_alike = match is_listed {
            true => old.contains('.') == new.contains('.'),
            false => old.starts_with('.') == new.starts_with('.'),
        };
        (is_alike, words::identifiers(old).zip(words::identifiers(new)).take_while(|(a, b)| a == b).count())
    };
    // Among equals the first group is taken, which as a rule is that of the standard library.
    let group = peers
        .chunk_by(|above, below| lines::next(&file.text, above.span.end) == lines::start(&file.text, below.span.start))
        .rev()
        .max_by_key(|group| group.iter().map(kinship).max())
        .filter(|group| is_listed || group.len() >= SORTED_ON_PURPOSE)
        .filter(|group| group.is_sorted_by_key(|import| text(import)))?;
    match group.iter().rfind(|import| text(import) <= new) {
        Some(import) => Some((import, true)),
        None => {
            // A comment above the first may be about it.
            let above = file.text[..group[0].span.start].trim_end().len().saturating_sub(1);
            (!file.is_in_comment(above)).then_some((group[0], false))
        }
    }
}

/// Python's `from` lines follow its `import` lines. Go sorts by the path, whatever name an import is given.
fn sort_key(import: &str) -> (bool, &str) {
    let (first, rest) = import.trim_end_matches(';').split_once(' ').unwrap_or(("", import));
    (first == "from", rest)
}
