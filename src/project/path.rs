//! A path inside the project, in one spelling.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::words;

pub const SETTINGS_FILE: &str = "inlane.yaml";
pub const SETTINGS_FILES: [&str; 2] = [SETTINGS_FILE, "inlane.yml"];
pub const STATE_FOLDER: &str = ".inlane";
pub const REPORT_FILE: &str = "inlane_report.yaml";

/// Relative to the root, with `/`, and without `.` or `..`. The root itself is the empty path.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct RelPath(String);

impl RelPath {
    /// `None` when the path is absolute or climbs above the root.
    pub fn parse(written: &str) -> Option<Self> {
        let has_drive = matches!(written.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
        if written.starts_with('/') || has_drive || written.contains('\0') || (cfg!(windows) && written.contains(':')) {
            return None;
        }
        let mut names = Vec::new();
        for name in written.split('/') {
            match name {
                "" | "." => {}
                ".." => _ = names.pop()?,
                name => names.push(name),
            }
        }
        Some(Self(names.join("/")))
    }

    pub fn from_native(path: &Path) -> Option<Self> {
        Self::parse(&path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn file_name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or("")
    }

    pub fn stem(&self) -> &str {
        self.file_name().rsplit_once('.').map_or(self.file_name(), |(stem, _)| stem)
    }

    pub fn extension(&self) -> &str {
        self.file_name().rsplit_once('.').map_or("", |(_, extension)| extension)
    }

    /// Whether a word in it, such as `test` or `spec`, says that it holds tests.
    pub fn is_of_tests(&self) -> bool {
        let is_test_word =
            |word: &str| ["test", "tests", "spec", "specs", "conftest"].contains(&word.to_lowercase().as_str());
        words::identifiers(self.as_str()).flat_map(words::parts).any(is_test_word)
    }

    pub fn parent(&self) -> Self {
        Self(self.0.rsplit_once('/').map_or("", |(parent, _)| parent).to_owned())
    }

    /// The folders that it lies in, from the inside out, without the root.
    pub fn folders(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.parent()), |folder| Some(folder.parent())).take_while(|it| !it.is_root())
    }

    /// The rest of the path after `folder`. `None` if it lies elsewhere.
    pub fn below(&self, folder: &Self) -> Option<Self> {
        if folder.is_root() {
            return Some(self.clone());
        }
        match self.0.strip_prefix(&folder.0)? {
            "" => Some(Self::default()),
            rest => rest.strip_prefix('/').map(|rest| Self(rest.to_owned())),
        }
    }

    pub fn join(&self, name: &str) -> Self {
        Self(if self.is_root() { name.to_owned() } else { format!("{}/{name}", self.0) })
    }

    /// Inside `.git` or `.inlane`, which hold copies of banned text and are neither read nor written.
    pub fn is_private(&self) -> bool {
        self.0.split('/').any(|name| is_spelling_of(name, ".git") || is_spelling_of(name, STATE_FOLDER))
    }

    pub fn is_protected(&self) -> bool {
        self.is_root() || self.is_private() || SETTINGS_FILES.iter().any(|name| is_spelling_of(self.file_name(), name))
    }
}

/// Windows and macOS ignore case, and Windows drops trailing dots and spaces.
fn is_spelling_of(name: &str, wanted: &str) -> bool {
    name.trim_end_matches(['.', ' ']).eq_ignore_ascii_case(wanted)
}

impl TryFrom<String> for RelPath {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text).filter(|path| path.0 == text).ok_or_else(|| format!("{text} is not a path in the project"))
    }
}

impl AsRef<Path> for RelPath {
    fn as_ref(&self) -> &Path {
        Path::new(if self.is_root() { "." } else { &self.0 })
    }
}

impl fmt::Display for RelPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(if self.is_root() { "." } else { &self.0 })
    }
}

#[cfg(test)]
mod tests {
    use super::RelPath;

    #[test]
    fn paths_that_leave_the_root_are_refused() {
        assert_eq!(RelPath::parse("./a//b/../c.py").unwrap().as_str(), "a/c.py");
        for outside in ["../a", "a/../../b", "/etc/passwd", "C:/a"] {
            assert_eq!(RelPath::parse(outside), None, "{outside}");
        }
    }

    #[test]
    fn protected_paths_are_known_in_every_spelling() {
        for path in [".git/config", "sub/.GIT/x", ".git./x", ".inlane/lock", "Inlane.YAML", "sub/inlane.yaml"] {
            assert!(RelPath::parse(path).unwrap().is_protected(), "{path}");
        }
        assert!(!RelPath::parse(".github/ci.yaml").unwrap().is_protected());
    }
}
