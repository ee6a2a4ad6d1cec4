//! Checks a task against the project, once, and builds its scope.

use std::rc::Rc;

use super::gate::Expansion;
use super::listed::Purpose;
use super::resolver::Resolver;
use super::{Expected, Gate, Scope, View};
use crate::error::Findings;
use crate::project::{Project, Reading, RelPath};
use crate::syntax::Language;
use crate::task::Task;

impl<'p> Scope<'p> {
    /// Whatever is wrong goes to `findings`. A scope that came with errors must not be run.
    pub fn resolve(project: &'p Project, task: &Task, around: &Expected, findings: &mut Findings) -> Self {
        let view = View::new(Gate::new(project, &task.bans, findings));
        let mut resolver = Resolver { view, task, around, findings, withheld: Vec::new() };
        let [write, read, references] =
            [&task.write, &task.read, &task.references].map(|entries| resolver.expand(entries));
        // Every ban is in place before any file is opened, so it holds in the other lists too.
        for expanded in write.iter().chain(&read).chain(&references) {
            resolver.view.gate.bans.add_functions(&expanded.files, &expanded.entry.banned, around, resolver.findings);
        }
        let write_patterns = write.iter().filter(|it| !it.is_listed).map(|it| it.entry.path.value.clone()).collect();
        let ((copies, unopened), creatable) = (resolver.copies(&write), resolver.creatable(&write));
        let (mut listed, mut swept, mut examples) = (resolver.rules(), Vec::new(), Vec::new());
        for (entries, purpose, files) in
            [(&read, Purpose::Context, &mut swept), (&references, Purpose::Style, &mut examples)]
        {
            for expanded in entries {
                if expanded.is_listed || !expanded.entry.functions.is_empty() {
                    let mut more = resolver.listed(expanded, purpose);
                    more.retain(|it| !listed.iter().any(|rule| rule.is_rule && rule.path == it.path));
                    listed.extend(more);
                } else {
                    files.extend(expanded.files.iter().cloned());
                }
            }
        }
        swept.extend(examples.iter().cloned());
        swept.extend(resolver.files_of(&Reading::of_flag(task.read_all)));
        let of_project = if task.has_read { Vec::new() } else { resolver.files_of(&project.settings.reading) };
        let Resolver { mut view, mut withheld, .. } = resolver;
        let is_closed = |path: &RelPath| copies.iter().any(|copy| copy.path() == path && !copy.may_outline());
        let whole = copies.iter().filter(|copy| copy.is_whole() && !copy.is_new_file()).map(|copy| copy.path());
        let named = whole
            .chain(listed.iter().filter(|it| it.is_whole).map(|it| &it.path))
            .filter(|it| Language::is_program(it));
        view.readable = swept
            .iter()
            .chain(&of_project)
            .chain(&unopened)
            .chain(named)
            .filter(|it| !is_closed(it))
            .cloned()
            .collect();
        swept.retain(|path| !is_closed(path) && !listed.iter().any(|listed| listed.path == *path && listed.is_whole));
        for paths in [&mut view.readable, &mut swept, &mut examples] {
            paths.sort_unstable();
            paths.dedup();
        }
        // A pin must be set before the file first shifts, whether or not this task reads it.
        let gate = &view.gate;
        gate.bans.files_with_functions().chain(gate.locks.files_with_functions()).for_each(|path| gate.pin(path));
        gate.counted.warnings.take().into_iter().for_each(|problem| findings.warn(problem));
        withheld.extend(copies.iter().flat_map(|copy| copy.source().withheld()));
        Self {
            prompt: view.masks.release(&task.prompt),
            view: Rc::new(view),
            numbers_lines: task.is_a_question,
            nearby: None,
            likeliest: Default::default(),
            copies,
            unopened,
            write_patterns,
            creatable,
            of_unopened: Default::default(),
            around: around.clone(),
            raw_prompt: task.prompt.clone(),
            last_output: Default::default(),
            listed,
            swept,
            examples,
            withheld,
        }
    }
}

impl Resolver<'_, '_> {
    /// What may be looked up. A file that a ban covers is left out, since a task may ban what the project allows.
    fn files_of(&mut self, reading: &Reading) -> Vec<RelPath> {
        let gate = &self.view.gate;
        let entries = match reading {
            Reading::All => {
                let files = gate.sweep(&RelPath::default(), |_| true, &mut self.withheld);
                return self.findings.keep(files.map_err(|mut error| error.problems.remove(0))).unwrap_or_default();
            }
            Reading::Paths(entries) => entries,
        };
        let mut files = Vec::new();
        for written in entries {
            let Some(path) =
                self.findings.keep(gate.project.relative(&written.value).map_err(|it| it.at(&written.place)))
            else {
                continue;
            };
            match gate.expand(&written.value, &mut self.withheld) {
                Ok(Expansion::Sweep(swept)) => files.extend(swept),
                Ok(Expansion::File(_)) if !gate.project.absolute(&path).exists() => {
                    self.findings.warn(self.missing(&path).at(&written.place));
                }
                Ok(Expansion::File(_)) => files.extend(gate.clear(&path)),
                Err(_) => {}
            }
        }
        files
    }
}
