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

    pub fn is_whole(&self) -> bool {
        self.functions.is_empty() && self.fallback.is_empty()
    }

    /// Adds what this grants to the file's entry in `list`.
    pub fn merge_into(&self, list: &mut Vec<Self>) {
        let Some(entry) = list.iter_mut().rfind(|entry| entry.path == self.path) else {
            return list.push(self.clone());
        };
        if self.is_whole() || entry.is_whole() {
            (entry.functions, entry.fallback) = Default::default();
            return;
        }
        entry
            .functions
            .extend(self.functions.iter().filter(|it| !entry.functions.contains(it)).cloned().collect::<Vec<_>>());
        entry
            .fallback
            .extend(self.fallback.iter().filter(|it| !entry.fallback.contains(it)).cloned().collect::<Vec<_>>());
        entry.fallback.retain(|name| !entry.functions.contains(name));
    }

    /// "player.py: heal, hurt"
    pub fn describe(&self) -> String {
        if self.is_whole() {
            self.path.clone()
        } else {
            format!("{}: {}", self.path, [&self.functions[..], &self.fallback].concat().join(", "))
        }
    }

    fn to_yaml(&self) -> String {
        let names =
            [("func", &self.functions), ("fallback", &self.fallback), ("ban", &self.banned), ("new", &self.new)];
        let mut details: String = names.map(|(key, names)| list(&format!("        {key}"), names)).concat();
        if self.imports && !self.is_whole() {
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
    pub each: Option<String>,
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
    /// Each definition gets an entry of its own, so that a unit can be sent only those that it needs.
    pub fn read_each_of<'e>(&mut self, entries: impl Iterator<Item = &'e ProposedEntry>) {
        for (entry, name) in entries.flat_map(|entry| entry.functions.iter().map(move |name| (entry, name))) {
            if !self.read.iter().any(|it| it.path == entry.path && it.functions.contains(name)) {
                self.read.push(ProposedEntry { functions: vec![name.clone()], ..entry.clone() });
            }
        }
    }

    /// Adds the project's `read` to the task's own, which would otherwise take its place.
    pub fn keep_reading_of(&mut self, project: &Project) {
        if !self.read.is_empty() {
            for entry in project.settings.reading.entries() {
                ProposedEntry::add(&mut self.read, entry, None);
            }
        }
    }

    pub fn to_yaml(&self) -> String {
        let each = self.each.as_ref().map_or(String::new(), |pattern| format!("each: {}\n", quote(pattern)));
        let mut yaml = format!("prompt: {}\n{each}access:\n", quote(&self.prompt));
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
