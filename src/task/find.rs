//! Finds task files by the names people type.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::Problem;
use crate::project::{Project, read_settings_text};
use crate::words;

/// A file or a folder: beside `near`, then under the root, then in `yaml/`. The extension may differ or be left off.
pub fn find(project: &Project, near: &Path, typed: &str) -> Result<PathBuf, Problem> {
    let slashed = typed.replace('\\', "/");
    let stem = slashed.strip_suffix(".yaml").or(slashed.strip_suffix(".yml")).unwrap_or(&slashed);
    let names = [slashed.clone(), format!("{stem}.yaml"), format!("{stem}.yml")];
    let folders = [near.to_owned(), project.root().to_owned(), project.root().join("yaml")];
    let found = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).find(|path| path.exists());
    found.map(|path| dunce::canonicalize(&path).unwrap_or(path)).ok_or_else(|| {
        let known = offered(project);
        let cure = match words::nearest(typed, known.iter().filter_map(|path| path.file_name()?.to_str())) {
            Some(near) => format!("Did you mean `{near}`?"),
            None => {
                "It is looked for as typed, under the root and in yaml/. `inlane init` writes an example.".to_owned()
            }
        };
        Problem::new(format!("there is no task file {typed}")).cure(cure)
    })
}

/// The task files directly in `folder`, by name. Other YAML is passed over.
pub fn in_folder(folder: &Path) -> Vec<PathBuf> {
    let is_task = |path: &PathBuf| {
        path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml")
            && path.is_file()
            && read_settings_text(Some(path), "").map_or(true, |text| looks_like_task(&text))
    };
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut tasks: Vec<PathBuf> = paths.filter(is_task).collect();
    tasks.sort();
    tasks
}

pub fn offered(project: &Project) -> Vec<PathBuf> {
    [in_folder(project.root()), in_folder(&project.root().join("yaml"))].concat()
}

/// Judged by its words, so that a task with a mistake in it still counts as one.
pub fn looks_like_task(text: &str) -> bool {
    let has_key = |key: &str| {
        words::occurrences(text, key)
            .any(|at| text[at + key.len()..].trim_start_matches(['"', '\'', ' ']).starts_with(':'))
    };
    ["prompt", "instructions", "task"].into_iter().any(has_key) && (has_key("access") || has_key("write"))
}
