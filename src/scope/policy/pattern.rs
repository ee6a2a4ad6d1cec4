//! How an entry of a task matches paths: as a pattern, and always also as the path it spells.

use globset::{GlobBuilder, GlobMatcher};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::project::RelPath;

/// gitignore patterns, matched without regard to case.
pub struct Patterns(Gitignore);

impl Patterns {
    /// A line that is no valid pattern is passed over: its literal spelling is given as well.
    pub fn new(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, String> {
        let mut builder = GitignoreBuilder::new("");
        builder.case_insensitive(true).map_err(|error| error.to_string())?;
        for line in lines {
            // The matcher folds the case of ASCII letters only.
            _ = builder.add_line(None, &line.as_ref().to_lowercase());
        }
        builder.build().map(Self).map_err(|error| error.to_string())
    }

    /// Whether they match the path or a folder above it.
    pub fn cover(&self, path: &RelPath) -> bool {
        self.0.matched_path_or_any_parents(path.as_str().to_lowercase(), false).is_ignore()
    }

    pub fn name(&self, path: &RelPath) -> bool {
        self.0.matched(path.as_str().to_lowercase(), true).is_ignore()
    }
}

/// The gitignore line that matches `text` and nothing else.
pub fn literal(text: &str) -> String {
    let escaped = |c: char| ["\\".repeat(usize::from("*?[]{}#!\\".contains(c))), c.to_string()];
    text.chars().flat_map(escaped).collect()
}

pub fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '[', '{'])
}

/// A glob from the root, where `*` stays within a folder and `**` crosses folders.
pub struct Glob(GlobMatcher);

impl Glob {
    pub fn new(pattern: &RelPath) -> Option<Self> {
        let glob = GlobBuilder::new(pattern.as_str()).literal_separator(true).build().ok()?;
        Some(Self(glob.compile_matcher()))
    }

    pub fn matches(&self, path: &RelPath) -> bool {
        self.0.is_match(path.as_str())
    }
}

/// The folders of `pattern` before its first wildcard.
pub fn fixed_start(pattern: &RelPath) -> RelPath {
    pattern
        .as_str()
        .split('/')
        .take_while(|name| !has_wildcard(name))
        .fold(RelPath::default(), |path, name| path.join(name))
}
