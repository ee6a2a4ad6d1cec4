//! The words around a name in a prompt.

use crate::words;

pub const KINDS: &[&str] = &[
    "function", "method", "class", "subclass", "trait", "helper", "constant", "struct", "enum", "interface",
    "property", "rule", "component", "constructor", "test", "getter", "setter", "field", "selector",
];
pub const PADDING: &[&str] = &[
    "a", "an", "the", "new", "old", "unused", "obsolete", "deprecated", "dead", "public", "private", "static", "async",
    "called", "named", "css", "small", "unit",
];

/// A place where the prompt has a name.
pub struct Mention<'w> {
    pub before: &'w str,
    pub after: &'w str,
}

impl Mention<'_> {
    pub fn words_before(&self) -> Vec<String> {
        let clause = self.before.trim_end_matches(['.', '#']).rsplit(['\n', ';', ',', '!', '?']).next().unwrap_or("");
        let clause = clause.rsplit(". ").next().unwrap_or("");
        words::identifiers(clause).map(str::to_lowercase).collect()
    }

    pub fn last_word(&self) -> Option<String> {
        self.words_before().pop()
    }

    /// The word before it in its clause, passing over "the unused function" and the like.
    pub fn governing_word(&self) -> Option<String> {
        self.words_before()
            .into_iter()
            .rev()
            .find(|word| !PADDING.contains(&word.as_str()) && !KINDS.contains(&word.as_str()))
    }

    pub fn next_word(&self) -> Option<String> {
        let clause = self.after.split(['\n', ';', ',', '.']).next().unwrap_or("");
        words::identifiers(clause).next().map(str::to_lowercase)
    }

    /// Set in backticks, called, qualified, or introduced as a function.
    pub fn is_marked(&self) -> bool {
        let is_kind = |word: Option<String>| word.is_some_and(|word| KINDS.contains(&word.as_str()));
        self.before.ends_with(['`', '.', ':'])
            || self.after.starts_with(['`', '('])
            || is_kind(self.last_word())
            || is_kind(self.next_word())
    }
}
