//! Writes a tidy task file from what the menu, `fix` or `draft` proposes.

use std::fmt::Write as _;
use std::io::{ErrorKind, Write as _};
use std::path::PathBuf;
use std::time::Duration;

use crate::error::{Doing, Result};
use crate::project::Project;
use crate::words;
use crate::yaml::quote;

/// A file, and the definitions of it that are meant; none means the whole file.
#[derive(Clone, Debug, Default)]
pub struct ProposedEntry {
    pub path: String,
    pub functions: Vec<String>,
    pub fallback: Vec<String>,
    pub banned: Vec<String>,
    pub new: Vec<String>,
    pub imports: bool,
    pub creates: bool,
    pub removed_comment: Option<String>,
}

impl ProposedEntry {
    /// The entry for `path`, which is made if need be.
    pub fn of<'l>(list: &'l mut Vec<Self>, path: &str) -> &'l mut Self {
        let at = list.iter().position(|entry| entry.path == path).unwrap_or_else(|| {
            list.push(Self { path: path.to_owned(), ..Self::default() });
            list.len() - 1
        });
        &mut list[at]
    }

    pub fn add(list: &mut Vec<Self>, path: &str, function: Option<String>) {
        let functions = &mut Self::of(list, path).functions;
        functions.extend(function.filter(|function| !functions.contains(function)));
    }

    fn to_yaml(&self) -> String {
        let names =
            [("func", &self.functions), ("fallback", &self.fallback), ("ban", &self.banned), ("new", &self.new)];
        let mut details: String = names.map(|(key, names)| list(&format!("        {key}"), names)).concat();
        if self.imports && self.functions.len() + self.fallback.len() > 0 {
            details += "        imports: true\n";
        }
        if self.creates {
            details += "        create: true\n";
        }
        details.extend(self.removed_comment.iter().map(|text| format!("        remove_comment: {}\n", quote(text))));
        format!("    - {}{}\n{details}", quote(&self.path), if details.is_empty() { "" } else { ":" })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Proposal {
    pub prompt: String,
    pub write: Vec<ProposedEntry>,
    pub read: Vec<ProposedEntry>,
    pub bans: Vec<ProposedEntry>,
    pub needs: Vec<String>,
    pub uses_console: bool,
    pub verify: Vec<String>,
    pub keeps_checks: bool,
    pub attempts: Option<u32>,
    pub budget: Option<Duration>,
    pub models: Vec<String>,
}

impl Proposal {
    /// Adds the project's `read` to the task's own, which would otherwise take its place.
    pub fn keep_reading_of(&mut self, project: &Project) {
        if !self.read.is_empty() {
            for entry in project.settings.reading.entries() {
                ProposedEntry::add(&mut self.read, entry, None);
            }
        }
    }

    pub fn to_yaml(&self) -> String {
        let mut yaml = format!("prompt: {}\naccess:\n", quote(&self.prompt));
        for (key, entries) in [("write", &self.write), ("read", &self.read), ("ban", &self.bans)] {
            if !entries.is_empty() {
                _ = writeln!(yaml, "  {key}:");
            }
            yaml.extend(entries.iter().map(ProposedEntry::to_yaml));
        }
        yaml += &list("needs", &self.needs);
        if self.uses_console {
            yaml += "err: console.msg\n";
        }
        // A command named `true` or `false` must not read as a boolean; `quote` sees to that.
        match &self.verify[..] {
            [command] => _ = writeln!(yaml, "verify: {}", quote(command)),
            commands => yaml += &list("verify", commands),
        }
        if self.keeps_checks {
            yaml += "keep_checks: true\n";
        }
        yaml.extend(self.attempts.map(|attempts| format!("attempts: {attempts}\n")));
        yaml.extend(self.budget.map(|budget| format!("for: {}s\n", budget.as_secs_f64())));
        yaml + &list("model", &self.models)
    }

    /// Saves it in `yaml/` under a name made from `title`, never over another file.
    pub fn save(&self, project: &Project, title: &str) -> Result<PathBuf> {
        let words: Vec<String> =
            words::identifiers(title).take(5).map(|word| word.chars().take(20).collect()).collect();
        let stem = if words.is_empty() { "task".to_owned() } else { words.join("-").to_lowercase() };
        project.dir().create_dir_all("yaml").doing("create the folder yaml")?;
        let mut number = 1;
        loop {
            let name = if number == 1 { format!("{stem}.yaml") } else { format!("{stem}-{number}.yaml") };
            let created = project
                .dir()
                .open_with(format!("yaml/{name}"), cap_std::fs::OpenOptions::new().write(true).create_new(true));
            match created.and_then(|mut file| file.write_all(self.to_yaml().as_bytes())) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                outcome => {
                    return outcome
                        .map(|()| project.root().join("yaml").join(&name))
                        .doing(format!("write yaml/{name}"));
                }
            }
        }
    }
}

fn list(key: &str, items: &[String]) -> String {
    let quoted: Vec<String> = items.iter().map(|item| quote(item)).collect();
    if items.is_empty() { String::new() } else { format!("{key}: [{}]\n", quoted.join(", ")) }
}
