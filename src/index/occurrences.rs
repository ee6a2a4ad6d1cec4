//! Finds the files that hold a name as a word, without parsing them.

use std::collections::BTreeMap;

use aho_corasick::AhoCorasick;

use super::{Index, receiver};
use crate::project::RelPath;
use crate::syntax::{Span, lines};
use crate::words;

const LONGEST_DECLARATION: usize = 200;
const DECLARING: &str = "class struct enum interface trait type record object protocol module mod def fn func fun function const let var val static define";
/// Other words than these before a name make it a declaration, as in `int total(` and `Cart cart =`.
const USING: &str =
    "return new in and or not await is else raise throw yield if while case assert import of as from with";

pub struct Holder<'i> {
    pub path: &'i RelPath,
    /// Each name that it holds, by its position, and whether a line of it reads like that name's definition.
    pub names: BTreeMap<usize, bool>,
}

/// Whether the name at `span` stands where a definition has it. This only says which files to parse first.
pub fn looks_defined(text: &str, span: &Span) -> bool {
    let near = text.floor_char_boundary(span.start.saturating_sub(LONGEST_DECLARATION));
    let before = &text[near..span.start];
    let before = &before[lines::start(before, before.len())..];
    let after = &text[span.end..text.floor_char_boundary(span.end + LONGEST_DECLARATION)];
    let after = after[..lines::end(after, 0)].trim();
    let is_among = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    match receiver::last_word(before.trim_end()) {
        word if is_among(DECLARING, word) => true,
        _ if before.is_empty() => after.starts_with(['=', '(', ':']),
        _ if before.trim().is_empty() => after.starts_with(['(', '<']) && after.ends_with('{'),
        "" => {
            after.starts_with('(')
                && (before.starts_with("func ")
                    || before.ends_with("> ")
                    || before.ends_with("] ")
                    || before.ends_with(['*', '&']))
        }
        word => before.ends_with(' ') && !is_among(USING, word) && after.starts_with(['(', '=', '{']),
    }
}

impl Index {
    /// The `wanted` files that have one of `names` as a word, in order.
    pub fn holders(&self, names: &[&str], wanted: impl Fn(&RelPath) -> bool + Sync) -> Vec<Holder<'_>> {
        let Some(finder) = (!names.is_empty()).then(|| AhoCorasick::new(names).ok()).flatten() else {
            return Vec::new();
        };
        self.skim(wanted, |path, text| {
            let mut names = BTreeMap::<usize, bool>::new();
            for found in finder.find_overlapping_iter(text).filter(|found| words::is_whole_word(text, &found.range())) {
                let is_defined = names.entry(found.pattern().as_usize()).or_default();
                *is_defined = *is_defined || looks_defined(text, &found.range());
            }
            (!names.is_empty()).then_some(Holder { path, names })
        })
    }
}
