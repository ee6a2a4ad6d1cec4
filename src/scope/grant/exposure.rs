//! An edit must not turn banned text, or a token, into text that may be sent.
//!
//! The model can name such text without seeing it, by a placeholder or a stand-in. With quotes around a placeholder, or
//! without what marks a token as one, the bytes would stand in the file as ordinary text.

use std::collections::HashSet;

use super::admit::Breach;
use crate::index::Source;
use crate::scope::{WorkingCopy, mask};

const SHORTEST_COPY: usize = 24;

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// With spaces for what is banned and for each token.
fn sendable(source: &Source) -> String {
    let mut text = source.searchable().into_owned();
    for token in mask::tokens_in(&text) {
        text.replace_range(token.clone(), &" ".repeat(token.len()));
    }
    text
}

impl WorkingCopy {
    pub(super) fn check_no_copy_is_visible(&self) -> Result<(), Breach> {
        let original = &self.grant.original;
        if original.hidden.is_empty() {
            return Ok(());
        }
        let [was, is] = [original, &self.source].map(|source| squeezed(&source.searchable()));
        // The granted code may come to hold a short value, such as `1`, by itself.
        let texts = original
            .hidden
            .iter()
            .map(|&id| squeezed(original.code.text_of(id)))
            .filter(|text| text.len() > SHORTEST_COPY);
        let mut texts = texts.filter(|text| is.contains(text));
        if texts.any(|text| is.matches(&text).count() > was.matches(&text).count()) {
            Err(Breach::Exposes)
        } else {
            Ok(())
        }
    }

    /// For a part of such text: each word that can now be sent could be sent `before`, or the model has `written` it.
    pub fn check_exposure(&self, before: &Self, written: &str) -> Result<(), Breach> {
        let was = sendable(&before.source);
        if was == before.code().text {
            return Ok(());
        }
        let known: HashSet<&str> =
            words_of(&was).chain(words_of(written)).chain(self.code().rules().empty_body.as_deref()).collect();
        let unsent: HashSet<&str> = words_of(&before.code().text).filter(|word| !known.contains(word)).collect();
        if words_of(&sendable(&self.source)).any(|word| unsent.contains(word)) { Err(Breach::Exposes) } else { Ok(()) }
    }
}
