//! Text that may be sent to the model.

use crate::wire::Reply;

/// Made only from fixed wording, text that a scope has let through, and the model's own replies.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Released(String);

impl Released {
    pub(super) fn new(text: String) -> Self {
        Self(text)
    }

    pub fn fixed(wording: &'static str) -> Self {
        Self(wording.to_owned())
    }

    /// `wording` with each `{}` replaced by the next of `parts`.
    pub fn fill(wording: &'static str, parts: &[&Self]) -> Self {
        let fillings = parts.iter().map(|part| part.as_str()).chain(std::iter::repeat(""));
        Self(wording.split("{}").zip(fillings).flat_map(|(fixed, part)| [fixed, part]).collect())
    }

    pub fn join<'a>(parts: impl IntoIterator<Item = &'a Self>, separator: &'static str) -> Self {
        let parts: Vec<&str> = parts.into_iter().map(Self::as_str).filter(|part| !part.is_empty()).collect();
        Self(parts.join(separator))
    }

    /// In a fence longer than any run of backticks inside it.
    pub fn fenced(&self, tag: &'static str) -> Self {
        let longest = self.0.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        Self(format!("{fence}{tag}\n{}\n{fence}", self.0.trim_end()))
    }

    pub fn indented(&self) -> Self {
        Self(format!("  {}", self.0.replace('\n', "\n  ")))
    }

    /// A part of what is released is released too.
    pub fn part(&self, text: &str) -> Option<Self> {
        self.0.contains(text).then(|| Self(text.to_owned()))
    }

    /// `None` unless the model wrote it: spliced code also holds text that the model never saw.
    pub fn quoted_from(reply: &Reply, text: &str) -> Option<Self> {
        (!text.is_empty() && reply.text().contains(text)).then(|| Self(text.to_owned()))
    }

    pub fn number(number: usize) -> Self {
        Self::new(number.to_string())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn tokens(&self) -> usize {
        crate::tokens::estimate(&self.0)
    }
}

/// `Released::fill`, but nothing at all when a part is empty.
pub fn fill(wording: &'static str, parts: &[&Released]) -> Released {
    if parts.iter().any(|part| part.is_empty()) { Released::default() } else { Released::fill(wording, parts) }
}
