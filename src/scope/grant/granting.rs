//! Turns the entries under `write` into one grant for each file.

use std::rc::Rc;

use super::working_copy::{Grant, RemovedComment};
use crate::error::Problem;
use crate::index::{Source, covered};
use crate::project::form::Written;
use crate::project::{Format, RelPath, Text};
use crate::scope::policy::lookup::{find_covered, name_problem};
use crate::scope::resolver::{Expanded, Resolver};
use crate::scope::{Expected, Shown, View, WorkingCopy};
use crate::syntax::{Code, DefinitionId, Name, range_in};
use crate::task::Entry;
use crate::words;

impl Resolver<'_, '_> {
    /// Also gives the files that only a plain folder or glob grants. Those are opened when they turn out to matter.
    pub fn copies(&mut self, write: &[Expanded]) -> (Vec<WorkingCopy>, Vec<RelPath>) {
        write.iter().for_each(|expanded| self.refuse_if_locked(expanded));
        let mut grants: Vec<Grant> = Vec::new();
        let (plain, detailed): (Vec<_>, Vec<_>) =
            write.iter().partition(|entry| !entry.is_listed && entry.entry.is_plain());
        for expanded in detailed {
            let entry = expanded.entry;
            let mut indices = Vec::new();
            for path in &expanded.files {
                match grants.iter().position(|grant| grant.original.path == *path) {
                    Some(known) => indices.push(known),
                    None => {
                        indices.extend(self.blank_grant(expanded, path).map(|mut grant| {
                            let entries = write.iter().filter(|it| it.files.contains(path)).map(|it| it.entry);
                            remove_comment(&mut grant, entry);
                            let locked = entries.clone().flat_map(|entry| entry.locked.clone()).collect();
                            let (project, code) = (self.view.gate.project, &grant.original.code);
                            grant.locked.extend(self.view.gate.counted.followed(project, path, code, locked));
                            let names = entries.clone().flat_map(|entry| &entry.functions);
                            self.open_lines(&mut grant, names.clone());
                            grant.original.name_lines(&grant.banned, grant.locked.iter().chain(names));
                            let granted = entries.flat_map(|entry| &entry.functions);
                            grant.original.code.let_grow(granted.map(|name| name.value.as_str()));
                            grants.push(grant);
                            grants.len() - 1
                        }));
                    }
                }
            }
            let sources: Vec<&Shown> = indices.iter().map(|&index| &grants[index].original).collect();
            let functions = self.find_all(&sources, &entry.functions);
            self.check_locks(&sources, &entry.locked);
            for (index, ids) in indices.into_iter().zip(functions) {
                self.narrow(&mut grants[index], expanded, ids);
            }
        }
        let mut unopened: Vec<RelPath> = plain.iter().flat_map(|expanded| expanded.files.clone()).collect();
        unopened.sort_unstable();
        unopened.dedup();
        unopened.retain(|path| {
            self.view.gate.lock_on(path).is_none() && !grants.iter().any(|grant| grant.original.path == *path)
        });
        grants.retain(|grant| {
            grant.only.as_ref().is_none_or(|only| !only.is_empty() || (grant.is_listed && !grant.new.is_empty()))
        });
        if let Some(first) = self.task.write.first()
            && grants.is_empty()
            && !self.task.write.iter().any(|entry| entry.creates)
            && !unopened.iter().any(|path| self.view.grant_swept(path, self.around, &self.task.prompt).is_some())
            && self.findings.errors.is_empty()
            && !self.around.has_earlier_work()
        {
            let problem = Problem::new("nothing under `write` is left that may change");
            self.findings.error(
                problem.cure("Name a file or definition that is neither banned nor locked.").at(&first.path.place),
            );
        }
        (grants.into_iter().map(WorkingCopy::new).collect(), unopened)
    }

    /// Top-level code has no name, so it is granted by its lines, and the file is then handled as plain text.
    fn open_lines<'n>(&mut self, grant: &mut Grant, mut names: impl Iterator<Item = &'n Written<String>> + Clone) {
        let (code, is_lines) = (&grant.original.code, |name: &&Written<String>| {
            name.value.starts_with("line") && range_in(&name.value).is_some()
        });
        let Some(lines) = names.clone().find(is_lines).filter(|_| code.is_program() && !code.rules().is_notebook)
        else {
            return;
        };
        if !(names.all(|name| is_lines(&name)) && grant.banned.is_empty() && grant.locked.is_empty()) {
            let cause =
                format!("`{}` cannot stand beside a name, a ban or a lock in {}", lines.value, grant.original.path);
            return self
                .findings
                .error(Problem::new(cause).cure("Grant the whole file, or only lines of it.").at(&lines.place));
        }
        let plain =
            Source::new(grant.original.path.clone(), Code::parse(None, code.text.clone()).unwrap_or_default(), &[]);
        let plain = grant.original.with(plain);
        grant.program = Some(std::mem::replace(&mut grant.original, plain));
    }

    /// The folders that `create` is set on.
    pub fn creatable(&mut self, write: &[Expanded]) -> Vec<RelPath> {
        let mut folders = Vec::new();
        for Expanded { entry, is_listed, .. } in write.iter().filter(|it| it.entry.creates) {
            let (project, written) = (self.view.gate.project, &entry.path);
            let is_glob =
                |path: &RelPath| path.as_str().contains(['*', '?', '[', '{']) && !project.absolute(path).is_dir();
            match project.relative(&written.value).and_then(|path| project.real(&path)) {
                Ok(folder) if !is_listed && !is_glob(&folder) => folders.push(folder),
                _ => self.findings.error(
                    Problem::new(format!("`create` is for a folder, and `{}` is none", written.value))
                        .cure("Set it on the folder that new files may go in, written with a slash at its end.")
                        .at(&written.place),
                ),
            }
        }
        folders
    }

    /// A file or folder that an entry names must be free. What a sweep merely finds is left out instead.
    fn refuse_if_locked(&mut self, expanded: &Expanded) {
        let (gate, written) = (&self.view.gate, &expanded.entry.path);
        let Ok(path) = gate.project.relative(&written.value) else { return };
        let lock = match &expanded.files[..] {
            [real] if expanded.is_listed => gate.locks.on_name(&path).or_else(|| gate.lock_on(real)),
            _ => gate.lock_on_folder(&path),
        };
        if let Some(lock) = lock {
            self.findings.error(locked(&path.to_string(), &lock).at(&written.place));
        }
    }

    /// A grant on the whole file, which the entries that name it then narrow.
    fn blank_grant(&mut self, expanded: &Expanded, path: &RelPath) -> Option<Grant> {
        let (project, place) = (self.view.gate.project, &expanded.entry.path.place);
        let is_spelled_protected =
            project.relative(&expanded.entry.path.value).is_ok_and(|written| written.is_protected());
        let is_task = self.around.is_task_file(project, path);
        if self.view.gate.lock_on(path).is_some() {
            return None;
        } else if !expanded.is_listed {
            if self.open(expanded, path).is_none() || is_task {
                return None;
            }
        } else if path.is_protected() || is_spelled_protected || is_task {
            let problem = Problem::new(format!("{path} is protected"));
            self.findings.error(problem.cure("No task can write inlane.yaml or a task file of its own run.").at(place));
            return None;
        }
        let text = self.keep(self.view.gate.read_named(path), place)?;
        if text.is_none() && !expanded.entry.functions.is_empty() && !self.around.expected_files.contains(path) {
            let problem = self.missing(path).at(place);
            self.findings.error(problem);
            return None;
        }
        if text.is_none() {
            self.warn_of_namesake(&expanded.entry.path, path);
        }
        self.keep(self.view.grant_whole(path, text, &self.task.prompt), place)
    }

    /// A bare file name that is not at the root may have been meant for the one file that has it.
    fn warn_of_namesake(&mut self, written: &Written<String>, path: &RelPath) {
        if written.value != path.file_name() || self.around.expected_files.contains(path) {
            return;
        }
        let is_namesake = |other: &RelPath| other.file_name().eq_ignore_ascii_case(path.file_name());
        let namesakes = self.view.gate.sweep(&RelPath::default(), is_namesake, &mut Vec::new()).unwrap_or_default();
        if !namesakes.is_empty() {
            let others = words::listing(namesakes.iter().map(RelPath::as_str), 3);
            let problem = Problem::new(format!("{path} will be a new file at the root, though there is {others}"));
            let cure = format!("Write the full path to change that, or `./{path}` to mean a new file.");
            self.findings.warn(problem.cure(cure).at(&written.place));
        }
    }

    fn check_locks(&mut self, sources: &[&Shown], locks: &[Written<String>]) {
        for written in locks {
            let is_known = |source: &&Shown| {
                let ids = self.findings.keep(find_covered(&source.path, &source.code, written));
                let name = Name::parse(&written.value, &source.code);
                ids.is_none_or(|ids| !ids.is_empty()) || self.around.expects(&source.path, name.last())
            };
            if let (0, Some(source)) = (sources.iter().copied().filter(is_known).count(), sources.first()) {
                let error = source.code.unknown(&Name::parse(&written.value, &source.code));
                self.findings.error(name_problem(&source.path, &source.code, written, error));
            }
        }
    }

    /// Where entries overlap, lists are united and a narrower entry beats a wider one.
    fn narrow(&mut self, grant: &mut Grant, expanded: &Expanded, ids: Vec<DefinitionId>) {
        let entry = expanded.entry;
        let masks = Rc::clone(&grant.original.masks);
        grant.is_listed |= expanded.is_listed;
        grant.outline &= entry.outline != Some(false);
        grant.fallback.extend(entry.fallback.iter().cloned());
        grant.new.extend(entry.new.iter().map(|name| Name::parse(&name.value, &grant.original.code)));
        grant.new_as_written.extend(entry.new.iter().map(|name| masks.release(&name.value)));
        let starts_narrowing = grant.only.is_none() && !entry.functions.is_empty();
        grant.imports = entry.imports.unwrap_or(grant.imports && !starts_narrowing);
        if !entry.functions.is_empty() {
            let only = grant.only.get_or_insert_default();
            ids.into_iter().for_each(|id| only.extend(Some(id).filter(|id| !only.contains(id))));
        }
        let (source, locked) = (&grant.original, covered(&grant.original.code, &grant.locked));
        if let Some(only) = &mut grant.only {
            only.retain(|&id| {
                let is_protected = source.is_hidden(id) || source.code.lineage(id).any(|outer| locked.contains(&outer));
                if self.view.gate.is_locked(source, Some(id)) && expanded.is_listed {
                    let what = format!("`{}` in {}", source.code.name_of(id), source.path);
                    self.findings.error(self::locked(&what, "the project's settings").at(&entry.path.place));
                } else if is_protected {
                    let cause =
                        format!("`{}` is under `func` but is banned or locked, and that wins", source.code.name_of(id));
                    self.findings.warn(Problem::new(cause).at(&entry.path.place));
                }
                !is_protected
            });
        }
    }
}

fn remove_comment(grant: &mut Grant, entry: &Entry) {
    let Some(comment) = &entry.removed_comment else { return };
    let parts: Vec<String> = entry.functions.iter().map(|name| name.value.clone()).collect();
    if let Some(source) = grant.original.without_comment(comment, &parts, true, &grant.banned) {
        let has_twins = source.code.text.contains(comment);
        (grant.original, grant.removed_comment) =
            (grant.original.with(source), Some(RemovedComment { text: comment.clone(), parts, has_twins }));
    }
}

fn locked(what: &str, lock: &str) -> Problem {
    Problem::new(format!("{what} is locked by {lock}, so it cannot be under `write`"))
        .cure("List it under `read` to send it. `inlane doctor` shows where each lock is written.")
}

impl View<'_> {
    /// `text` is `None` for a file that is yet to be made.
    pub(super) fn grant_whole(&self, path: &RelPath, text: Option<Text>, prompt: &str) -> Result<Grant, Problem> {
        let bytes = text.as_ref().map(|text| text.bytes.clone());
        let format = Format::for_new_file(self.gate.project.settings.encoding);
        let text = text.unwrap_or(Text { bytes: Vec::new(), text: String::new(), format });
        let mut original = Shown::new(self.gate.source(path, &text)?, &self.masks);
        let (banned, locked) = (self.gate.banned_in(path, &original.code), self.gate.locked_in(path, &original.code));
        original.name_lines(&banned, locked.iter());
        Ok(Grant {
            banned,
            notebook: original.code.rules().is_notebook.then_some(text.text),
            original,
            bytes,
            format: text.format,
            program: None,
            only: None,
            fallback: Vec::new(),
            removed_comment: None,
            locked,
            new: Vec::new(),
            new_as_written: Vec::new(),
            imports: true,
            outline: true,
            is_listed: false,
            prompt: prompt.to_owned(),
        })
    }

    /// `None` for a file that no sweep may take, such as a binary or a task file.
    pub(in crate::scope) fn grant_swept(&self, path: &RelPath, around: &Expected, prompt: &str) -> Option<WorkingCopy> {
        if around.is_task_file(self.gate.project, path) {
            return None;
        }
        let text = self.gate.read_swept(path).ok()?;
        self.grant_whole(path, Some(text), prompt).ok().map(WorkingCopy::new)
    }
}
