//! A file under `rules`, `read` or `ref`, as a section of a prompt.

use super::{Released, Shown};
use crate::project::RelPath;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Rules,
    Context,
    Style,
}

/// A file that the task names, which is sent in full or not at all.
#[derive(Clone)]
pub(super) struct Listed {
    pub path: RelPath,
    /// As the task has them under `func`.
    pub names: Vec<String>,
    /// Of the whole file.
    pub lines: usize,
    pub is_whole: bool,
    pub is_rule: bool,
    pub section: Released,
}

impl Listed {
    pub fn new(source: &Shown, text: &Released, purpose: Purpose, is_whole: bool) -> Self {
        let heading = match (purpose, is_whole) {
            (Purpose::Rules, _) => "Follow the rules of this project, from {}:\n{}",
            (Purpose::Style, _) => "Follow the style of {}:\n{}",
            (Purpose::Context, true) => "For reference, {}:\n{}",
            (Purpose::Context, false) => "For reference, part of {}:\n{}",
        };
        Self {
            path: source.path.clone(),
            names: Vec::new(),
            lines: source.code.text.lines().count(),
            is_whole,
            is_rule: purpose == Purpose::Rules,
            section: section(heading, source, text),
        }
    }
}

pub fn section(heading: &'static str, source: &Shown, text: &Released) -> Released {
    Released::fill(heading, &[&source.label(), &text.fenced(source.fence_tag())])
}
