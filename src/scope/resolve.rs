//! Checks a task against the project, once, and builds its scope.

use super::listed::Purpose;
use super::resolver::Resolver;
use super::{Expected, Gate, Scope};
use crate::error::Findings;
use crate::project::{Project, RelPath};
use crate::task::Task;

impl<'p> Scope<'p> {
    /// Whatever is wrong goes to `findings`. A scope that came with errors must not be run.
    pub fn resolve(project: &'p Project, task: &Task, around: &Expected, findings: &mut Findings) -> Self {
        let gate = Gate::new(project, &task.bans, findings);
        let mut resolver = Resolver { gate, task, around, findings, withheld: Vec::new() };
        let [write, read, references] =
            [&task.write, &task.read, &task.references].map(|entries| resolver.expand(entries));
        // Every ban is in place before any file is opened, so it holds in the other lists too.
        for expanded in write.iter().chain(&read).chain(&references) {
            resolver.gate.bans.add_functions(&expanded.files, &expanded.entry.banned, around, resolver.findings);
        }
        let (copies, unopened) = resolver.copies(&write);
        let (mut listed, mut swept) = (resolver.rules(), Vec::new());
        for (entries, purpose) in [(&read, Purpose::Context), (&references, Purpose::Style)] {
            for expanded in entries {
                if expanded.is_listed || !expanded.entry.functions.is_empty() {
                    let mut more = resolver.listed(expanded, purpose);
                    more.retain(|it| !listed.iter().any(|rule| rule.is_rule && rule.path == it.path));
                    listed.extend(more);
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
        let is_closed = |path: &RelPath| copies.iter().any(|copy| copy.path() == path && !copy.may_outline());
        swept.retain(|path| !is_closed(path) && !listed.iter().any(|listed| listed.path == *path && listed.is_whole));
        let Resolver { gate, mut withheld, .. } = resolver;
        // A pin must be set before the file first shifts, whether or not this task reads it.
        gate.bans.files_with_functions().chain(gate.locks.files_with_functions()).for_each(|path| gate.pin(path));
        gate.counted.warnings.take().into_iter().for_each(|problem| findings.warn(problem));
        withheld.extend(copies.iter().flat_map(|copy| copy.source().withheld()));
        Self {
            prompt: gate.masks.release(&task.prompt),
            gate,
            copies,
            unopened,
            around: around.clone(),
            raw_prompt: task.prompt.clone(),
            listed,
            swept,
            withheld,
        }
    }
}
