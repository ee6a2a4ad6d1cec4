//! The user's own config and recent projects, which live outside any project.

use std::fs;
use std::path::{Path, PathBuf};

use directories::ProjectDirs;

use super::form::{Form, Key, Shape, Written};
use super::read_settings_text;
use crate::error::{Doing, Error, Findings, Result};
use crate::yaml::{self, Document};

#[derive(Clone, Debug, Default)]
pub struct UserConfig {
    pub host: Option<String>,
    pub api: Option<Written<String>>,
    pub models: Vec<String>,
    pub max_window: Option<u64>,
    pub stall_timeout: Option<u64>,
    pub notify: Option<String>,
    pub notify_after: Option<u64>,
}

pub fn config_folder() -> Option<PathBuf> {
    match std::env::var_os("INLANE_CONFIG_DIR") {
        Some(folder) => Some(folder.into()),
        None => ProjectDirs::from("", "", "inlane").map(|folders| folders.config_dir().to_owned()),
    }
}

impl UserConfig {
    pub const KEYS: &[Key] = &[
        Key::new("host", &[], Shape::Text, "The server's address."),
        Key::new("api", &[], Shape::Text, "`ollama` (the default) or `openai`."),
        Key::new("model", &[], Shape::Texts, "The model for tasks and projects that name none."),
        Key::new("max_window", &[], Shape::Integer, "The largest context window to ask for, in tokens."),
        Key::new("stall_timeout", &[], Shape::Integer, "Seconds of silence after which a reply is given up."),
        Key::new("notify", &[], Shape::Text, "A command to run when a long run ends."),
        Key::new("notify_after", &[], Shape::Integer, "Seconds that make a run long. Default: 30."),
    ];

    pub fn path() -> Option<PathBuf> {
        config_folder().map(|folder| folder.join("config.yaml"))
    }

    pub fn load() -> Result<Self> {
        let mut config = Self::default();
        let Some(path) = Self::path().filter(|path| path.exists()) else { return Ok(config) };
        let name = path.display().to_string();
        let document = Document::parse(&name, &read_settings_text(Some(&path), &name)?)?;
        let mut findings = Findings::default();
        let mut form = Form { document: &document, findings: &mut findings };
        for field in form.fields(&document.root, Self::KEYS) {
            match field.name {
                "host" => config.host = form.text(&field).map(|text| text.value),
                "api" => config.api = form.text(&field),
                "model" => config.models = form.strings(&field),
                "max_window" => config.max_window = form.number(&field, 512, 1 << 24),
                "stall_timeout" => config.stall_timeout = form.number(&field, 1, 86_400),
                "notify" => config.notify = form.text(&field).map(|text| text.value),
                _ => config.notify_after = form.number(&field, 0, 86_400),
            }
        }
        findings.check().map(|()| config)
    }
}

/// Sets `model` in a settings file and leaves its other lines and comments as they are.
pub fn set_default_model(path: &Path, model: &str) -> Result<()> {
    let name = path.display().to_string();
    let old = if path.exists() { read_settings_text(Some(path), &name)? } else { String::new() };
    let line = format!("model: {}{}", yaml::quote(model), if old.contains("\r\n") { "\r\n" } else { "\n" });
    let mut lines: Vec<&str> = old.split_inclusive('\n').collect();
    match lines.iter().position(|line| line.starts_with("model:")) {
        Some(at) => {
            let continued = lines[at + 1..].iter().take_while(|line| line.starts_with([' ', '-'])).count();
            lines.splice(at..=at + continued, [line.as_str()]);
        }
        None => lines.extend([if old.is_empty() || old.ends_with('\n') { "" } else { "\n" }, &line]),
    }
    let new = lines.concat();
    Document::parse(&name, &new)
        .map_err(|_| Error::failed(format!("could not place `model` in {name}")).cure("Set it there by hand."))?;
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, new)).doing(format!("write {name}"))
}

fn recent_file() -> Option<PathBuf> {
    config_folder().map(|folder| folder.join("recent-projects.json"))
}

pub fn recent_projects() -> Vec<PathBuf> {
    let stored = recent_file().and_then(|file| serde_json::from_slice(&fs::read(file).ok()?).ok());
    let mut projects: Vec<PathBuf> = stored.unwrap_or_default();
    projects.retain(|project| project.is_dir());
    projects
}

/// Best effort: the list is a convenience, and a read-only home must not stop the menu.
pub fn remember_project(root: &Path) {
    let others = recent_projects().into_iter().filter(|project| project != root);
    let projects: Vec<PathBuf> = std::iter::once(root.to_owned()).chain(others).take(8).collect();
    if let (Some(folder), Some(file), Ok(json)) = (config_folder(), recent_file(), serde_json::to_vec(&projects)) {
        _ = fs::create_dir_all(folder).and_then(|()| fs::write(file, json));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn setting_the_model_keeps_the_rest_of_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("config.yaml");
        std::fs::write(&path, "# mine\nmodel:\n  - a\n  - b\nhost: box # lab\n").unwrap();
        super::set_default_model(&path, "c:7b").unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "# mine\nmodel: \"c:7b\"\nhost: box # lab\n");
    }
}
