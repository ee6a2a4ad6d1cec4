//! Carries out a call with the functions that the command line uses.

use serde_json::{Value, json};

use super::limits::Reach;
use super::results;
use super::tools::{Call, Edit};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::journal::{Journal, Selection, State};
use crate::project::Project;
use crate::propose::{question, ranked, repair, symbols};
use crate::run::inquiry::{self, Against};
use crate::run::{self, Observer, TaskList};
use crate::serve::backend::Backend;
use crate::syntax::Language;
use crate::task::{Proposal, Task};

const FOUND_BY_DEFAULT: usize = 10;
const MOST_SYMBOLS: usize = 2000;

pub struct Caller<'c> {
    pub project: &'c Project,
    pub backend: &'c Backend,
    pub cancel: &'c Cancel,
    pub observer: &'c mut dyn Observer,
}

impl Caller<'_> {
    /// The result has yet to pass the ban gate.
    pub fn carry_out(&mut self, call: Call) -> Result<Value> {
        let (project, cancel, backend) = (self.project, self.cancel, self.backend);
        let reach = Reach::of(project)?;
        match call {
            Call::Find { text, limit } => {
                Ok(json!({"found": ranked::find(project, &text, limit.map_or(FOUND_BY_DEFAULT, usize::from))?}))
            }
            Call::Symbols { paths } => symbols_in(&reach, &paths),
            Call::Ask { prompt, places } => {
                let task = reach.entries(&places).and_then(|_| question::task(project, &prompt, &places, &[]))?;
                backend.with(project, cancel, |environment, options| {
                    Ok(json!(inquiry::ask(environment, &task, &options, self.observer)?))
                })
            }
            Call::Review { revision: Some(_), staged: true, .. } => {
                Err(Error::usage("`revision` and `staged` exclude each other").cure("Give one of them."))
            }
            Call::Review { revision, staged, read } => {
                let task = reach.entries(&read).and_then(|_| question::task(project, question::REVIEW, &read, &[]))?;
                let against =
                    revision.map_or(if staged { Against::Staged } else { Against::LastCommit }, Against::Revision);
                backend.with(project, cancel, |environment, options| {
                    Ok(json!(inquiry::review(environment, &task, &against, &options, self.observer)?))
                })
            }
            Call::Edit(edit) => {
                let list = TaskList::of(project, cancel, Task::parse("<mcp>", &proposal(&reach, &edit)?.to_yaml())?)?;
                self.run(list, edit.dry_run)
            }
            Call::Fix { dry_run } => self.fix(dry_run),
            Call::Show { run } => results::of_run(project, cancel, &State::with_run(project, run)?.1),
            Call::Undo { run } => undo(&reach, run),
        }
    }

    fn run(&mut self, list: TaskList, dry_run: bool) -> Result<Value> {
        results::of_run(
            self.project,
            self.cancel,
            &self.backend.run(self.project, self.cancel, list, dry_run, self.observer)?,
        )
    }

    fn fix(&mut self, dry_run: bool) -> Result<Value> {
        let project = self.project;
        // It keeps another run's unverified edit from being taken for the project's state.
        let journal = Journal::open(project)?;
        let Some(failed) = run::first_failure(project, self.cancel)? else {
            return Ok(
                json!({"outcome": "done", "verified": true, "changed_files": [], "notes": ["the checks pass, so there is nothing to fix"]}),
            );
        };
        journal.state.keep_captured(&failed)?;
        drop(journal);
        let (mut proposal, mut backlog) = repair::of(project, &failed, &failed.command, false, false)?;
        if proposal.write.is_empty() {
            let said = crate::console::condense(&failed.output);
            let check = json!({"command": failed.command, "exit_code": failed.exit_code, "output": results::of_output(project, self.cancel, &said)?});
            let error = Error::failed("the check's output points at no code that may be changed")
                .cure("Use `edit` on the places at fault.");
            return Ok(
                json!({"outcome": "failed", "checks": [check], "errors": results::of_problems(&error.problems)}),
            );
        }
        // All the project's checks judge the change, and not only the one that has failed.
        proposal.verify.clear();
        backlog.iter_mut().for_each(|backlog| backlog.proposal.verify.clear());
        let mut list = TaskList::of(project, self.cancel, Task::parse("<mcp>", &proposal.to_yaml())?)?;
        list.backlog = backlog;
        self.run(list, dry_run)
    }
}

fn proposal(reach: &Reach, edit: &Edit) -> Result<Proposal> {
    let (project, mut write) = (reach.gate.project(), reach.entries(&edit.places)?);
    for entry in &mut write {
        let is_folder = entry.path.ends_with('/') || project.root().join(&entry.path).is_dir();
        (entry.imports, entry.creates) = (true, edit.create && is_folder);
    }
    if write.is_empty() {
        return Err(Error::usage("`places` is empty").cure("Name what may change; `find` lists the likeliest places."));
    }
    let mut proposal =
        Proposal { prompt: edit.prompt.clone(), write, read: reach.entries(&edit.read)?, ..Proposal::default() };
    proposal.keep_reading_of(project);
    Ok(proposal)
}

fn symbols_in(reach: &Reach, typed: &[String]) -> Result<Value> {
    let (project, mut found) = (reach.gate.project(), Vec::new());
    for entry in reach.entries(typed)? {
        let named = project.relative(&entry.path).and_then(|path| project.real(&path))?;
        if !project.absolute(&named).exists() {
            return Err(Error::usage(format!("{named} does not exist"))
                .cure("Name a file or a folder, from the project's root."));
        }
        let paths = reach
            .files
            .iter()
            .filter(|path| **path == named || (path.below(&named).is_some() && Language::is_program(path)));
        for source in paths.filter_map(|path| reach.gate.open_swept(path).ok()) {
            found.extend(symbols::of(source.path.as_str(), &source.code, |id| !source.is_hidden(id)));
            if found.len() > MOST_SYMBOLS {
                return Err(Error::usage(format!("there are more than {MOST_SYMBOLS} definitions"))
                    .cure("Name fewer files, or use `find`."));
            }
        }
    }
    Ok(json!({"symbols": found}))
}

fn undo(reach: &Reach, run: Option<u64>) -> Result<Value> {
    let project = reach.gate.project();
    State::with_run(project, run)?;
    let journal = Journal::open(project)?;
    let reversal = journal.plan_undo(Selection { run, whole_plan: false })?;
    let is_free = |(path, _): (_, _)| reach.has(path);
    if !reversal.files().all(is_free) || reversal.changes_banned_parts(&reach.gate) {
        return Err(Error::usage("that run has changed what is not open to callers")
            .cure("Only the project's user can undo it."));
    }
    journal.apply(&reversal, false)?;
    let files: Vec<Value> = reversal.files().map(|(path, change)| json!({"path": path, "change": change})).collect();
    Ok(json!({"runs": reversal.runs, "files": files}))
}
