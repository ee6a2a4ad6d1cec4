//! `verify: auto`: for each file that may change, the command that checks it.

use std::collections::BTreeMap;

use crate::error::Problem;
use crate::project::profile::{AutoCheck, Profile};
use crate::project::{Project, RelPath};
use crate::syntax::Language;
use crate::{console, words};

/// A folder, and the extension of files in it.
type Group = (RelPath, String);

pub struct Automatic {
    by_group: BTreeMap<Group, Option<String>>,
    /// For documents and data, which any test may read.
    general: Option<String>,
}

fn group_of(path: &RelPath) -> Group {
    (path.parent(), path.extension().to_ascii_lowercase())
}

struct Chooser<'a> {
    project: &'a Project,
    files: Vec<RelPath>,
    is_writable: &'a dyn Fn(&RelPath) -> bool,
    /// Whether a check, given by its profile and position, applies in a folder.
    known: BTreeMap<(String, usize, RelPath), bool>,
}

impl Chooser<'_> {
    /// `extension` is `None` for a file that is no program.
    fn command(&mut self, profile: &Profile, folder: &RelPath, extension: Option<&str>) -> Option<String> {
        let mut folders: Vec<RelPath> = folder.join("_").folders().chain([RelPath::default()]).collect();
        if !profile.nearest {
            folders.reverse();
        }
        let covers = |check: &AutoCheck| extension.is_none_or(|extension| profile.checks_files(check, extension));
        folders.into_iter().find_map(|folder| {
            let mut checks = profile.verify.iter().enumerate().filter(|(_, check)| covers(check));
            let (_, check) = checks.find(|(position, check)| {
                let is_trusted = || !(check.defines_command && (self.is_writable)(&folder.join(&check.when)));
                let applies = || check.applies(self.project.root(), &folder, &self.files) && is_trusted();
                *self.known.entry((profile.name.clone(), *position, folder.clone())).or_insert_with(applies)
            })?;
            Some(console::in_folder(&folder, check.command()))
        })
    }
}

impl Automatic {
    pub fn of(project: &Project, paths: &[&RelPath], is_writable: &dyn Fn(&RelPath) -> bool) -> Result<Self, Problem> {
        let own = project.profiles().map_err(|error| Problem::new(error.cause()))?;
        let others = Profile::all()?;
        let files = project.source_files(&RelPath::default()).unwrap_or_default().into_iter().map(|file| file.path);
        let mut chooser = Chooser { project, files: files.collect(), is_writable, known: BTreeMap::new() };
        let general = own.iter().find_map(|profile| chooser.command(profile, &RelPath::default(), None));
        let mut by_group = BTreeMap::new();
        for path in paths
            .iter()
            .filter(|path| Language::is_program(path) || own.iter().any(|it| it.extensions.contains(&group_of(path).1)))
        {
            by_group.entry(group_of(path)).or_insert_with_key(|(folder, extension)| {
                // The first that knows the language speaks for it: Unity's C# is not for `dotnet test`.
                let of_language = own.iter().chain(&others).find(|profile| profile.extensions.contains(extension));
                let of_any = own.iter().filter(|profile| profile.extensions.is_empty());
                let mut profiles: Vec<&Profile> = of_language.into_iter().chain(of_any).collect();
                // One that the project is not of can only apply in a folder further down, where it is the better fit.
                profiles.sort_by_key(|profile| own.iter().position(|it| it.name == profile.name));
                profiles.into_iter().find_map(|profile| chooser.command(profile, folder, Some(extension)))
            });
        }
        if general.is_none() && by_group.values().all(Option::is_none) {
            let names = words::listing(own.iter().map(|profile| &profile.name), 5);
            let cause = format!(
                "`verify: auto` finds no check here, or only one that the task may rewrite (profiles: {names})"
            );
            return Err(Problem::new(cause).cure("Give the command itself, as in `verify: pytest -q`."));
        }
        Ok(Self { by_group, general })
    }

    fn own_command(&self, path: &RelPath) -> Option<&String> {
        self.by_group.get(&group_of(path))?.as_ref()
    }

    pub fn commands_for(&self, changed: &[&RelPath]) -> Vec<String> {
        let mut commands: Vec<String> = Vec::new();
        for command in changed.iter().filter_map(|path| self.own_command(path)) {
            if !commands.contains(command) {
                commands.push(command.clone());
            }
        }
        if commands.is_empty() { Vec::from_iter(self.general.clone()) } else { commands }
    }

    /// Whether it is a program that none of the commands checks.
    pub fn misses(&self, path: &RelPath) -> bool {
        Language::is_program(path) && self.own_command(path).is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Sandbox;

    fn commands(files: &[(&str, &str)], changed: &str) -> Vec<String> {
        let (sandbox, path) = (Sandbox::new(files), RelPath::parse(changed).unwrap());
        let automatic = Automatic::of(&sandbox.project, &[&path], &|_| false).ok().filter(|it| !it.misses(&path));
        automatic.map_or(Vec::new(), |automatic| automatic.commands_for(&[&path]))
    }

    #[test]
    fn each_file_gets_a_command_that_checks_it() {
        let placeholder = ("package.json", r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#);
        let references = ("tsconfig.json", r#"{"files": [], "references": [{"path": "./app.json"}]}"#);
        let tested = ("package.json", r#"{"scripts": {"a": "b}", "test": "echo a && jest"}}"#);
        for (files, changed, expected) in [
            (&[placeholder, references][..], "src/a.ts", "npx --no-install tsc -b"),
            (&[placeholder, references], "src/a.js", ""),
            (&[("package.json", r#"{"scripts": {}, "babel": {"test": "a"}}"#)], "a.js", ""),
            (&[tested], "a.js", "npm test --silent"),
            (&[tested, ("api/go.mod", "")], "api/x/a.go", "cd ./api && go test ./..."),
            (&[("go.mod", ""), ("tool/go.mod", "")], "tool/a.go", "cd ./tool && go test ./..."),
            (&[("Cargo.toml", "")], "src/a.rs", "cargo test --workspace --quiet"),
            (&[("pom.xml", ""), ("core/pom.xml", "")], "core/A.java", "mvn -B -q test"),
            (&[("Makefile", "unittest:\n\tx\ntest := 1\n")], "a.sh", ""),
            (&[("Makefile", "lint test: all\n\tx\n")], "a.sh", "make test"),
            (&[("Makefile", "test:\n\tx\n"), ("test/a.sh", "")], "a.sh", "make -B test"),
            (&[("Makefile", ".PHONY: all \\\n test\ntest:\n\tx\n"), ("test/a.sh", "")], "a.sh", "make test"),
            (&[("pyproject.toml", "[tool.pytest]")], "a.py", ""),
            (&[("ProjectSettings/a", ""), ("Game.sln", "")], "A.cs", ""),
        ] {
            assert_eq!(commands(files, changed).concat(), expected, "{files:?}");
        }
    }
}
