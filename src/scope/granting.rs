//! Turns the entries under `write` into one grant for each file.

use std::rc::Rc;

use super::lookup::{find_covered, name_problem};
use super::resolver::{Expanded, Resolver};
use super::source::covered;
use super::working_copy::Grant;
use super::{Expected, Gate, Source, WorkingCopy};
use crate::error::Problem;
use crate::project::form::Written;
use crate::project::{Format, RelPath, Text};
use crate::syntax::{DefinitionId, Name};

impl Resolver<'_, '_> {
    /// Also gives the files that only a plain folder or glob grants. Those are opened when they turn out to matter.
    pub fn copies(&mut self, write: &[Expanded]) -> (Vec<WorkingCopy>, Vec<RelPath>) {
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
                            let comment = entry.removed_comment.as_deref();
                            if let Some(source) =
                                comment.and_then(|it| grant.original.without_comment(it, &grant.banned))
                            {
                                (grant.original, grant.removed_comment) = (source, entry.removed_comment.clone());
                            }
                            let names = entries.clone().flat_map(|entry| entry.functions.iter().chain(&entry.locked));
                            grant.original.name_lines(&grant.banned, names);
                            let granted = entries.flat_map(|entry| &entry.functions);
                            grant.original.code.let_grow(granted.map(|name| name.value.as_str()));
                            grants.push(grant);
                            grants.len() - 1
                        }));
                    }
                }
            }
            let sources: Vec<&Source> = indices.iter().map(|&index| &grants[index].original).collect();
            let functions = self.find_all(&sources, &entry.functions);
            self.check_locks(&sources, &entry.locked);
            for (index, ids) in indices.into_iter().zip(functions) {
                self.narrow(&mut grants[index], expanded, ids);
            }
        }
        let mut unopened: Vec<RelPath> = plain.iter().flat_map(|expanded| expanded.files.clone()).collect();
        unopened.sort_unstable();
        unopened.dedup();
        unopened.retain(|path| !grants.iter().any(|grant| grant.original.path == *path));
        grants.retain(|grant| {
            grant.only.as_ref().is_none_or(|only| !only.is_empty() || (grant.is_listed && !grant.new.is_empty()))
        });
        if let Some(first) = self.task.write.first()
            && grants.is_empty()
            && !unopened.iter().any(|path| self.gate.grant_swept(path, self.around, &self.task.prompt).is_some())
            && self.findings.errors.is_empty()
            && self.around.expected_files.is_empty()
            && self.around.expected_names.is_empty()
        {
            let problem = Problem::new("nothing under `write` is left that may change");
            self.findings.error(
                problem.cure("Name a file or definition that is neither banned nor locked.").at(&first.path.place),
            );
        }
        (grants.into_iter().map(WorkingCopy::new).collect(), unopened)
    }

    /// A grant on the whole file, which the entries that name it then narrow.
    fn blank_grant(&mut self, expanded: &Expanded, path: &RelPath) -> Option<Grant> {
        let (project, place) = (self.gate.project, &expanded.entry.path.place);
        let is_spelled_protected =
            project.relative(&expanded.entry.path.value).is_ok_and(|written| written.is_protected());
        let is_task = self.around.is_task_file(project, path);
        if !expanded.is_listed {
            self.open(expanded, path).filter(|_| !is_task)?;
        } else if path.is_protected() || is_spelled_protected || is_task {
            let problem = Problem::new(format!("{path} is protected"));
            self.findings.error(problem.cure("No task can write inlane.yaml or a task file of its own run.").at(place));
            return None;
        }
        let text = self.keep(project.read_text(path), place)?;
        if text.is_none() && !expanded.entry.functions.is_empty() && !self.around.expected_files.contains(path) {
            let problem = self.missing(path).at(place);
            self.findings.error(problem);
            return None;
        }
        self.keep(self.gate.grant_whole(path, text, &self.task.prompt), place)
    }

    fn check_locks(&mut self, sources: &[&Source], locks: &[Written<String>]) {
        for written in locks {
            let is_known = |source: &&Source| {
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
        grant.locked.extend(entry.locked.iter().cloned());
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
                if is_protected {
                    let cause =
                        format!("`{}` is under `func` but is banned or locked, and that wins", source.code.name_of(id));
                    self.findings.warn(Problem::new(cause).at(&entry.path.place));
                }
                !is_protected
            });
        }
    }
}

impl Gate<'_> {
    /// `text` is `None` for a file that is yet to be made.
    fn grant_whole(&self, path: &RelPath, text: Option<Text>, prompt: &str) -> Result<Grant, Problem> {
        let bytes = text.as_ref().map(|text| text.bytes.clone());
        let format = Format::for_new_file(self.project.settings.encoding);
        let text = text.unwrap_or(Text { bytes: Vec::new(), text: String::new(), format });
        let original = self.source(path, &text)?;
        Ok(Grant {
            banned: self.bans.functions_in(path),
            notebook: original.code.rules().is_notebook.then_some(text.text),
            original,
            bytes,
            format: text.format,
            only: None,
            fallback: Vec::new(),
            removed_comment: None,
            locked: Vec::new(),
            new: Vec::new(),
            new_as_written: Vec::new(),
            imports: true,
            outline: true,
            is_listed: false,
            prompt: prompt.to_owned(),
        })
    }

    /// `None` for a file that no sweep may take, such as a binary or a task file.
    pub(super) fn grant_swept(&self, path: &RelPath, around: &Expected, prompt: &str) -> Option<WorkingCopy> {
        let text = self.read_swept(path).ok().filter(|_| !around.is_task_file(self.project, path))?;
        self.grant_whole(path, Some(text), prompt).ok().map(WorkingCopy::new)
    }
}
