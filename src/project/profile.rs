//! Kinds of project: how to recognise one, what sweeps skip in it, and how it is checked.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use globset::Glob;
use regex::Regex;
use serde::Deserialize;

use super::{RelPath, read_settings_text, user};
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
    /// Of the programs that its checks cover. Without any, they cover all.
    pub extensions: Vec<String>,
    /// A file is checked from the nearest folder above it in which a check applies, rather than from the outermost.
    pub nearest: bool,
    pub verify: Vec<AutoCheck>,
    /// The folders outside the project that its tools write, which a sandbox leaves open.
    pub caches: Vec<String>,
    /// The file that the example task of `init` makes.
    pub example: Option<String>,
}

/// A command that `verify: auto` picks in a folder where `when` exists and its other conditions hold.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AutoCheck {
    run: String,
    /// Instead of `run`.
    on_windows: Option<String>,
    pub when: String,
    containing: Option<String>,
    /// Regular expressions that the text of `when` must and must not match.
    matching: Option<String>,
    unless: Option<String>,
    /// A glob that some source file under the folder must match.
    beside: Option<String>,
    /// A program that must be on the PATH.
    program: Option<String>,
    /// Instead of the profile's.
    extensions: Option<Vec<String>>,
    /// The file decides what `run` does, as a Makefile does for `make`.
    #[serde(default)]
    pub defines_command: bool,
}

impl AutoCheck {
    pub fn command(&self) -> &str {
        self.on_windows.as_ref().filter(|_| cfg!(windows)).unwrap_or(&self.run)
    }

    /// `files` are the source files of the project at `root`.
    pub fn applies(&self, root: &Path, folder: &RelPath, files: &[RelPath]) -> bool {
        if !is_present(&root.join(folder), &self.when) {
            return false;
        }
        let text =
            String::from_utf8_lossy(&fs::read(root.join(folder).join(&self.when)).unwrap_or_default()).into_owned();
        let matches = |pattern: &String| Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(&text));
        let is_beside = |glob: &String| {
            let Ok(glob) = Glob::new(glob).map(|glob| glob.compile_matcher()) else { return false };
            files.iter().filter_map(|file| file.below(folder)).any(|file| glob.is_match(file.as_str()))
        };
        self.containing.as_ref().is_none_or(|words| text.contains(words))
            && self.matching.as_ref().is_none_or(matches)
            && !self.unless.as_ref().is_some_and(matches)
            && self.beside.as_ref().is_none_or(is_beside)
            && self.program.as_deref().is_none_or(is_on_path)
    }

    fn mistake(&self) -> Option<String> {
        let in_pattern = self.matching.iter().chain(&self.unless).find_map(|pattern| Regex::new(pattern).err());
        in_pattern.map(|it| it.to_string()).or_else(|| Glob::new(self.beside.as_ref()?).err().map(|it| it.to_string()))
    }
}

fn is_on_path(program: &str) -> bool {
    let name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(&name).is_file())
}

impl Profile {
    pub fn checks_files(&self, check: &AutoCheck, extension: &str) -> bool {
        let extensions = check.extensions.as_ref().unwrap_or(&self.extensions);
        extensions.is_empty() || extensions.iter().any(|own| own == extension)
    }

    /// The built-in profiles and the user's own, which replace those of the same name.
    pub fn all() -> Result<Vec<Self>, Problem> {
        static READ: LazyLock<Vec<Profile>> = LazyLock::new(|| {
            let read = |text| yaml::from_str(text).expect("a test reads every built-in profile");
            BUILT_IN.iter().map(|(name, text)| Profile { name: (*name).to_owned(), ..read(text) }).collect()
        });
        let own = user::config_folder().and_then(|folder| fs::read_dir(folder.join("profiles")).ok());
        let paths = own.into_iter().flatten().flatten().map(|entry| entry.path());
        let is_yaml = |path: &PathBuf| path.extension().is_some_and(|it| it == "yaml" || it == "yml");
        let mut all = paths.filter(is_yaml).map(|path| Self::load(&path)).collect::<Result<Vec<_>, _>>()?;
        all.extend(READ.iter().cloned());
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all.dedup_by(|later, earlier| later.name == earlier.name);
        Ok(all)
    }

    fn load(path: &Path) -> Result<Self, Problem> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let invalid = |cause: String| {
            Problem::new(format!("the profile `{name}` is not valid: {cause}"))
                .cure("Its keys are about, marks, priority, skip, extensions, nearest, verify, caches and example.")
        };
        let profile: Self =
            yaml::from_str(&read_settings_text(Some(path), &path.display().to_string())?).map_err(invalid)?;
        match profile.verify.iter().find_map(AutoCheck::mistake) {
            Some(cause) => Err(invalid(cause)),
            None => Ok(Self { name, ..profile }),
        }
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
    fn every_built_in_pattern_compiles() {
        let checks: Vec<AutoCheck> = Profile::all().unwrap().into_iter().flat_map(|profile| profile.verify).collect();
        assert!(checks.iter().any(|check| check.matching.is_some()));
        assert_eq!(checks.iter().find_map(AutoCheck::mistake), None);
    }

    #[test]
    fn a_unity_project_is_not_taken_for_plain_dotnet() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("Game.sln"), "").unwrap();
        assert_eq!(Profile::detect(folder.path()).unwrap()[0].name, "dotnet");
        fs::create_dir(folder.path().join("ProjectSettings")).unwrap();
        assert_eq!(Profile::detect(folder.path()).unwrap()[0].name, "unity");
    }
}
