//! Writes a tidy task file from what the menu, `fix` or `draft` proposes.

use std::fmt::Write as _;
use std::io::{ErrorKind, Write as _};
use std::path::PathBuf;

use crate::error::{Doing, Result};
use crate::project::Project;
use crate::words;
use crate::yaml::quote;

/// A file, and the definitions of it that are meant; none means the whole file.
#[derive(Clone, Debug, Default)]
pub struct ProposedEntry {
    pub path: String,
    pub functions: Vec<String>,
    pub banned: Vec<String>,
    pub new: Vec<String>,
    pub imports: bool,
}

impl ProposedEntry {
    /// Adds `function` to the entry for `path`, making that entry if need be.
    pub fn add(list: &mut Vec<Self>, path: &str, function: Option<String>) {
        let at = list.iter().position(|entry| entry.path == path).unwrap_or_else(|| {
            list.push(Self { path: path.to_owned(), ..Self::default() });
            list.len() - 1
        });
        let functions = &mut list[at].functions;
        functions.extend(function.filter(|function| !functions.contains(function)));
    }
}

#[derive(Clone, Debug, Default)]
pub struct Proposal {
    pub prompt: String,
    pub write: Vec<ProposedEntry>,
    pub read: Vec<ProposedEntry>,
    pub bans: Vec<String>,
    pub needs: Vec<String>,
    pub uses_console: bool,
    pub verify: Option<String>,
}

impl Proposal {
    pub fn to_yaml(&self) -> String {
        let mut yaml = format!("prompt: {}\naccess:\n", quote(&self.prompt));
        for (key, entries) in [("write", &self.write), ("read", &self.read)] {
            if !entries.is_empty() {
                _ = writeln!(yaml, "  {key}:");
            }
            for entry in entries {
                let imports = if entry.imports && !entry.functions.is_empty() { "        imports: true\n" } else { "" };
                let details = list("        func", &entry.functions)
                    + &list("        ban", &entry.banned)
                    + &list("        new", &entry.new)
                    + imports;
                _ = write!(
                    yaml,
                    "    - {}{}\n{details}",
                    quote(&entry.path),
                    if details.is_empty() { "" } else { ":" }
                );
            }
        }
        yaml += &(list("  ban", &self.bans) + &list("needs", &self.needs));
        if self.uses_console {
            yaml += "err: console.msg\n";
        }
        if let Some(command) = &self.verify {
            // A command named `true` or `false` must not read as a boolean; `quote` sees to that.
            _ = writeln!(yaml, "verify: {}", quote(command));
        }
        yaml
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
