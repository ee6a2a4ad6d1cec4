//! Writes task files from a goal. The model plans as in a run, but from names alone, since nothing is granted yet.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::intent::{Action, Step};
use crate::run::{self, Environment, Observer, Options, TaskList};
use crate::scope::{Place, Workspace};
use crate::task::{Proposal, ProposedEntry, Task};

/// A goal in several stages gives several tasks, each needing the one before.
pub fn draft(
    environment: Environment,
    goal: &str,
    options: &Options,
    observer: &mut dyn Observer,
) -> Result<Vec<PathBuf>> {
    let proposals = stages(goal).into_iter().map(|stage| propose(environment, stage, options, observer));
    let proposals = proposals.collect::<Result<Vec<_>>>()?;
    if proposals.is_empty() {
        return Err(Error::usage("the goal is empty").cure("Say what should change, in a sentence."));
    }
    let mut saved: Vec<PathBuf> = Vec::new();
    for mut proposal in proposals {
        proposal.needs.extend(saved.last().and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned())));
        saved.push(proposal.save(environment.project, &proposal.prompt)?);
    }
    Ok(saved)
}

fn stages(goal: &str) -> Vec<&str> {
    let mut stages: Vec<&str> = goal.lines().collect();
    for separator in ["; then ", ", and then ", " and then ", ", then ", ". Then ", "; "] {
        stages = stages.into_iter().flat_map(|stage| stage.split(separator)).collect();
    }
    stages.into_iter().map(|stage| stage.trim().trim_start_matches("- ")).filter(|stage| !stage.is_empty()).collect()
}

fn propose(environment: Environment, goal: &str, options: &Options, observer: &mut dyn Observer) -> Result<Proposal> {
    let mut proposal = Proposal { prompt: goal.to_owned(), ..Proposal::default() };
    let everything = Proposal {
        write: vec![ProposedEntry { path: "./".to_owned(), ..ProposedEntry::default() }],
        ..proposal.clone()
    };
    let (files, steps) =
        run::plan_only(environment, &Task::parse("the goal", &everything.to_yaml())?, options, observer)?;
    let mut whole = Vec::new();
    for step in &steps {
        let copy = &files[step.file];
        let name = step
            .place
            .definition_in(copy.code())
            .filter(|_| step.action == Action::Write)
            .map(|id| copy.code().name_of(id));
        let is_whole = name.is_none() && !matches!(step.place, Place::Imports);
        ProposedEntry::add(&mut proposal.write, copy.path().as_str(), name);
        whole.extend(is_whole.then(|| copy.path().to_string()));
        whole.extend(other_files(step, &files));
    }
    whole.iter().for_each(|path| ProposedEntry::add(&mut proposal.write, path, None));
    for entry in &mut proposal.write {
        entry.functions.retain(|_| !whole.contains(&entry.path));
        entry.imports = true;
    }
    if proposal.write.is_empty() {
        return Err(Error::failed("the model found no place for the goal")
            .cure("Name the function or file in it, or try a larger model."));
    }
    TaskList::of(environment.project, environment.cancel, Task::parse("the draft", &proposal.to_yaml())?)?
        .findings
        .check()?;
    Ok(proposal)
}

/// The files that a rename, a move or a removal reaches beside its own.
fn other_files(step: &Step, files: &Workspace) -> Vec<String> {
    let copy = &files[step.file];
    let Some(id) = step.place.definition_in(copy.code()).filter(|_| step.action != Action::Write) else {
        return Vec::new();
    };
    let symbol = files.symbol(copy.path(), copy.code(), id);
    let is_reached = |&file: &_| {
        let uses = symbol.uses_in(files[file].path(), files[file].code());
        step.action == Action::Move(Some(file))
            || !(uses.sure.is_empty() && uses.unsure.is_empty() && uses.definitions.is_empty())
    };
    files.ids().filter(is_reached).map(|file| files[file].path().to_string()).collect()
}
