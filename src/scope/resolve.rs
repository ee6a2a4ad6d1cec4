//! Checks a task against the project, once, and builds its scope.

use std::rc::Rc;

use super::bans::{name_problem, place};
use super::context::{Listed, Purpose};
use super::draft::Grant;
use super::gate::{Expansion, covered};
use super::{Draft, Gate, Released, Scope, Source, Surroundings, Withheld};
use crate::error::{Findings, Place, Problem};
use crate::project::form::Placed;
use crate::project::{Format, Project, RelPath, Text};
use crate::syntax::indent::Piece;
use crate::syntax::{Name, NameError};
use crate::task::{Entry, Task};
use crate::words;

/// An entry of the task with the real paths it stands for.
struct Expanded<'t> {
    entry: &'t Entry,
    files: Vec<RelPath>,
    is_listed: bool,
}

struct Resolver<'a, 'p> {
    gate: Gate<'p>,
    task: &'a Task,
    around: &'a Surroundings,
    findings: &'a mut Findings,
    withheld: Vec<Withheld>,
}

impl<'p> Scope<'p> {
    /// Whatever is wrong goes to `findings`. A scope that came with errors must not be run.
    pub fn resolve(project: &'p Project, task: &Task, around: &Surroundings, findings: &mut Findings) -> Self {
        let gate = Gate::new(project, &task.bans, findings);
        let mut resolver = Resolver { gate, task, around, findings, withheld: Vec::new() };
        let [write, read, references] =
            [&task.write, &task.read, &task.references].map(|entries| resolver.expand(entries));
        // Every ban is in place before any file is opened, so it holds in the other lists too.
        for expanded in write.iter().chain(&read).chain(&references) {
            resolver.gate.bans.ban_functions(&expanded.files, &expanded.entry.banned, around, resolver.findings);
        }
        let drafts = resolver.drafts(&write);
        let (mut listed, mut swept) = (Vec::new(), Vec::new());
        for (entries, purpose) in [(&read, Purpose::Context), (&references, Purpose::Style)] {
            for expanded in entries {
                if expanded.is_listed || !expanded.entry.functions.is_empty() {
                    listed.extend(resolver.listed(expanded, purpose));
                } else {
                    swept.extend(expanded.files.iter().cloned());
                }
            }
        }
        if task.read_all {
            match resolver.gate.sweep(&RelPath::default(), |_| true, &mut resolver.withheld) {
                Ok(files) => swept.extend(files),
                Err(error) => error.problems.into_iter().for_each(|problem| resolver.findings.error(problem)),
            }
        }
        swept.sort_unstable();
        swept.dedup();
        let is_closed = |path: &RelPath| drafts.iter().any(|draft| draft.path() == path && !draft.may_outline());
        swept.retain(|path| !is_closed(path) && !listed.iter().any(|listed| listed.path == *path && listed.is_whole));
        let Resolver { gate, mut withheld, .. } = resolver;
        withheld.extend(drafts.iter().flat_map(|draft| draft.source().withheld()));
        Self { prompt: gate.release_instruction(&task.prompt), gate, drafts, listed, swept, withheld }
    }
}

impl<'a> Resolver<'a, '_> {
    fn keep<T>(&mut self, outcome: Result<T, Problem>, place: &Place) -> Option<T> {
        self.findings.keep(outcome.map_err(|problem| if problem.place.is_some() { problem } else { problem.at(place) }))
    }

    fn expand(&mut self, entries: &'a [Entry]) -> Vec<Expanded<'a>> {
        let mut all = Vec::new();
        for entry in entries {
            let expansion =
                self.gate.expand(&entry.path.value, &mut self.withheld).and_then(|expansion| match expansion {
                    Expansion::File(path) => Ok((vec![self.gate.clear(&path)?], true)),
                    Expansion::Sweep(files) => Ok((files, false)),
                });
            let Some((files, is_listed)) = self.keep(expansion, &entry.path.place) else { continue };
            if files.is_empty() && self.around.expected_files.is_empty() {
                let problem = Problem::new(format!("`{}` matches no file that a sweep may take", entry.path.value));
                self.findings
                    .warn(problem.cure("Paths start at the root; `**` crosses folders.").at(&entry.path.place));
            }
            all.push(Expanded { entry, files, is_listed });
        }
        all
    }

    /// The file, or `None` with the reason noted.
    fn open(&mut self, expanded: &Expanded, path: &RelPath) -> Option<Source> {
        if !expanded.is_listed {
            return self.gate.open_swept(path).map_err(|why| self.withheld.push(Withheld::file(path, why))).ok();
        }
        let source = self.keep(self.gate.open(path), &expanded.entry.path.place)?;
        if source.is_none() && !self.around.expected_files.contains(path) {
            let problem = self.missing(path).at(&expanded.entry.path.place);
            self.findings.warn(problem);
        }
        source
    }

    fn missing(&self, path: &RelPath) -> Problem {
        let files = self.gate.bans.all_files().iter().map(|file| &file.path);
        let same_name = files.clone().find(|file| file.file_name().eq_ignore_ascii_case(path.file_name()));
        let near = same_name.map(RelPath::as_str).or_else(|| words::nearest(path.as_str(), files.map(RelPath::as_str)));
        let cure =
            near.map_or("Paths start at the project's root.".to_owned(), |near| format!("Did you mean `{near}`?"));
        Problem::new(format!("{path} does not exist")).cure(cure)
    }

    /// For each source, the definitions that `names` mean. A name must be in at least one source.
    fn find_all(&mut self, sources: &[&Source], names: &[Placed<String>]) -> Vec<Vec<usize>> {
        let mut found = vec![Vec::new(); sources.len()];
        for written in names {
            let (mut unknown, mut is_known) = (None, false);
            for (source, found) in sources.iter().zip(&mut found) {
                let name = Name::parse(&written.value, &source.code);
                let problem = |error| name_problem(&source.path, &source.code, written, error);
                match source.code.find(&name) {
                    Ok(id) => found.push(id),
                    Err(error @ NameError::Ambiguous { .. }) => self.findings.error(problem(error)),
                    Err(_) if self.around.expects(&source.path, name.last()) => {}
                    Err(error) => {
                        unknown.get_or_insert_with(|| problem(error));
                        continue;
                    }
                }
                is_known = true;
            }
            unknown.filter(|_| !is_known).into_iter().for_each(|problem| self.findings.error(problem));
        }
        found
    }

    fn listed(&mut self, expanded: &Expanded, purpose: Purpose) -> Vec<Listed> {
        let sources: Vec<Source> = expanded.files.iter().filter_map(|path| self.open(expanded, path)).collect();
        let found = self.find_all(&sources.iter().collect::<Vec<_>>(), &expanded.entry.functions);
        let is_whole = expanded.entry.functions.is_empty();
        let mut listed = Vec::new();
        for (source, ids) in sources.iter().zip(found).filter(|(_, ids)| is_whole || !ids.is_empty()) {
            let visible = ids.iter().filter(|&&id| !source.is_hidden(id));
            let pieces: Vec<Piece> = match is_whole {
                true => vec![Piece::whole(&source.code)],
                false => visible.map(|&id| Piece::definition(&source.code, id)).collect(),
            };
            let text = Released::join(&pieces.iter().map(|piece| source.show(piece)).collect::<Vec<_>>(), "\n\n");
            self.withheld.extend(source.withheld());
            listed.push(Listed::new(source, &text, purpose, is_whole));
        }
        listed
    }

    fn drafts(&mut self, write: &[Expanded]) -> Vec<Draft> {
        let mut grants: Vec<Grant> = Vec::new();
        for expanded in write {
            let entry = expanded.entry;
            let mut indices = Vec::new();
            for path in &expanded.files {
                match grants.iter().position(|grant| grant.original.path == *path) {
                    Some(known) => indices.push(known),
                    None => {
                        indices.extend(self.blank_grant(expanded, path).map(|grant| {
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
        grants.retain(|grant| {
            grant.only.as_ref().is_none_or(|only| !only.is_empty() || (grant.is_listed && !grant.new.is_empty()))
        });
        if let Some(first) = self.task.write.first()
            && grants.is_empty()
            && self.findings.errors.is_empty()
            && self.around.expected_files.is_empty()
            && self.around.expected_names.is_empty()
        {
            let problem = Problem::new("nothing under `write` is left that may change");
            self.findings.error(
                problem.cure("Name a file or definition that is neither banned nor locked.").at(&first.path.place),
            );
        }
        grants.into_iter().map(Draft::new).collect()
    }

    /// A grant on the whole file, which the entries that name it then narrow.
    fn blank_grant(&mut self, expanded: &Expanded, path: &RelPath) -> Option<Grant> {
        let (project, place) = (self.gate.project, &expanded.entry.path.place);
        let is_spelled_protected =
            project.relative(&expanded.entry.path.value).is_ok_and(|written| written.is_protected());
        let is_task =
            |task: &RelPath| task == path || (project.has_hard_links(path) && project.is_same_file(task, path));
        if !expanded.is_listed {
            self.open(expanded, path).filter(|_| !self.around.task_files.iter().any(is_task))?;
        } else if path.is_protected() || is_spelled_protected || self.around.task_files.iter().any(is_task) {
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
        let bytes = text.as_ref().map(|text| text.bytes.clone());
        let format = Format::for_new_file(project.settings.encoding);
        let text = text.unwrap_or(Text { bytes: Vec::new(), text: String::new(), format });
        let original = self.keep(self.gate.source(path, &text), place)?;
        Some(Grant {
            banned: self.gate.bans.functions_in(path),
            original,
            bytes,
            format: text.format,
            only: None,
            locked: Vec::new(),
            new: Vec::new(),
            new_as_written: Vec::new(),
            imports: true,
            outline: true,
            is_listed: false,
            prompt: self.task.prompt.clone(),
        })
    }

    fn check_locks(&mut self, sources: &[&Source], locks: &[Placed<String>]) {
        for written in locks {
            let is_known = |source: &&Source| {
                let ids = self.findings.keep(place(&source.path, &source.code, written));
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
    fn narrow(&mut self, grant: &mut Grant, expanded: &Expanded, ids: Vec<usize>) {
        let entry = expanded.entry;
        let masks = Rc::clone(&grant.original.masks);
        grant.is_listed |= expanded.is_listed;
        grant.outline &= entry.outline != Some(false);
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
