//! Kinds of project: how to recognise one, what sweeps skip in it, and how it is checked.

use std::fs;
use std::path::Path;

use serde::Deserialize;

use super::{read_settings_text, user};
use crate::error::{Problem, Result};
use crate::{words, yaml};

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/profiles.rs"));
const FALLBACK: &str = "custom";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    #[serde(skip)]
    pub name: String,
    pub about: String,
    /// Paths from the root, or `*.extension`; any one marks the project.
    pub marks: Vec<String>,
    /// Higher wins when several profiles' marks are found.
    pub priority: i32,
    /// gitignore patterns.
    pub skip: Vec<String>,
    pub verify: Vec<AutoCheck>,
    /// The folders outside the project that its tools write, which a sandbox leaves open.
    pub caches: Vec<String>,
    /// The file that the example task of `init` makes.
    pub example: Option<String>,
}

/// A command that `verify: auto` picks when `when` exists and holds `containing`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AutoCheck {
    run: String,
    /// Instead of `run`.
    on_windows: Option<String>,
    pub when: String,
    pub containing: Option<String>,
    /// The file decides what `run` does, as a Makefile does for `make`.
    #[serde(default)]
    pub defines_command: bool,
}

impl AutoCheck {
    pub fn command(&self) -> &str {
        self.on_windows.as_ref().filter(|_| cfg!(windows)).unwrap_or(&self.run)
    }

    pub fn applies(&self, root: &Path) -> bool {
        let holds = |text: &String| fs::read_to_string(root.join(&self.when)).is_ok_and(|file| file.contains(text));
        is_present(root, &self.when) && self.containing.as_ref().is_none_or(holds)
    }
}

impl Profile {
    /// The built-in profiles and the user's own, which replace those of the same name.
    pub fn all() -> Result<Vec<Self>, Problem> {
        let mut sources: Vec<(String, String)> = Vec::new();
        let own = user::config_folder().and_then(|folder| fs::read_dir(folder.join("profiles")).ok());
        for path in own.into_iter().flatten().flatten().map(|entry| entry.path()) {
            if path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml") {
                let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                sources.push((name, read_settings_text(Some(&path), &path.display().to_string())?));
            }
        }
        sources.extend(BUILT_IN.iter().map(|(name, text)| ((*name).to_owned(), (*text).to_owned())));
        sources.sort_by(|a, b| a.0.cmp(&b.0));
        sources.dedup_by(|later, earlier| later.0 == earlier.0);
        let read = |(name, text): (String, String)| match yaml::from_str(&text) {
            Ok(profile) => Ok(Self { name, ..profile }),
            Err(cause) => Err(Problem::new(format!("the profile `{name}` is not valid: {cause}"))
                .cure("Its keys are about, marks, priority, skip, verify, caches and example.")),
        };
        sources.into_iter().map(read).collect()
    }

    pub fn named(name: &str) -> Result<Self, Problem> {
        let all = Self::all()?;
        all.iter().find(|profile| profile.name.eq_ignore_ascii_case(name)).cloned().ok_or_else(|| {
            let names = all.iter().map(|profile| profile.name.as_str());
            Problem::new(format!("unknown profile `{name}`")).cure(words::suggestion(name, names))
        })
    }

    /// Never empty, and the best match is first.
    pub fn detect(root: &Path) -> Result<Vec<Self>> {
        let mut found = Self::all()?;
        found.retain(|profile| profile.name == FALLBACK || profile.marks.iter().any(|mark| is_present(root, mark)));
        found.sort_by_key(|profile| (profile.name == FALLBACK, -profile.priority));
        Ok(found)
    }
}

fn is_present(root: &Path, mark: &str) -> bool {
    let Some(ending) = mark.strip_prefix('*') else { return root.join(mark).exists() };
    let mut entries = fs::read_dir(root).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().to_string_lossy().ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unity_project_is_not_taken_for_plain_dotnet() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("Game.sln"), "").unwrap();
        assert_eq!(Profile::detect(folder.path()).unwrap()[0].name, "dotnet");
        fs::create_dir(folder.path().join("ProjectSettings")).unwrap();
        assert_eq!(Profile::detect(folder.path()).unwrap()[0].name, "unity");
    }
}
