//! Writes task files from a goal. The model chooses among real definitions; the user grants by running them.

use std::collections::HashSet;
use std::path::PathBuf;

use super::fix::is_test_file;
use super::{Environment, Event, Observer, Options, Plan};
use crate::edit::{Wish, choices};
use crate::error::{Error, Findings, Result};
use crate::model::{Flow, Request, window};
use crate::project::RelPath;
use crate::scope::{Gate, Released};
use crate::syntax::Language;
use crate::task::{Proposal, ProposedEntry, Task};
use crate::words;

const MOST_FILES_PARSED: usize = 150;
const MOST_CANDIDATES: usize = 20;
const SEARCHED_BYTES: usize = 256 * 1024;
/// The score for a definition that the goal names.
const NAMED: usize = 6;

struct Candidate {
    path: RelPath,
    name: String,
    label: Released,
    signature: Released,
    score: usize,
}

/// A goal in several steps gives several tasks, each needing the one before.
pub fn draft(
    environment: Environment,
    goal: &str,
    options: &Options,
    observer: &mut dyn Observer,
) -> Result<Vec<PathBuf>> {
    let mut findings = Findings::default();
    let gate = Gate::new(environment.project, &[], &mut findings);
    findings.check()?;
    let proposals = steps(goal).into_iter().map(|step| propose(environment, &gate, step, options, observer));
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

fn steps(goal: &str) -> Vec<&str> {
    let mut steps: Vec<&str> = goal.lines().collect();
    for separator in ["; then ", ", and then ", " and then ", ", then ", ". Then ", "; "] {
        steps = steps.into_iter().flat_map(|step| step.split(separator)).collect();
    }
    steps.into_iter().map(|step| step.trim().trim_start_matches("- ")).filter(|step| !step.is_empty()).collect()
}

fn propose(
    environment: Environment,
    gate: &Gate,
    step: &str,
    options: &Options,
    observer: &mut dyn Observer,
) -> Result<Proposal> {
    let candidates = candidates(environment, gate, step)?;
    if candidates.is_empty() {
        let error = Error::failed("this project has no definition that a task could name");
        return Err(error.cure("Write the task by hand; `inlane init` makes an example."));
    }
    let rows: Vec<Released> = candidates
        .iter()
        .map(|candidate| Released::fill("{} = {}", &[&candidate.label, &candidate.signature]))
        .collect();
    let labels = candidates.iter().map(|candidate| candidate.label.clone()).collect();
    let prompt = choices::which_definitions(&gate.release_instruction(step), &rows, labels);
    let model = environment.server.model(&environment.ladder(&Task::default(), options)[0])?;
    observer.event(Event::Step(&format!("asking {} where to: {}", model.name, words::headline(step, 50))));
    let window = window::choose(&model, prompt.tokens() + 300, environment.server.options.max_window.value);
    let request = Request { model: &model, prompt: &prompt, window, reply_cap: 300, temperature: 0.0, seed: None };
    let chosen = prompt.chosen(environment.server.complete(&request, &mut |_| Flow::Continue)?.reply.text());
    let mut proposal = Proposal { prompt: step.to_owned(), ..Proposal::default() };
    let mut chosen: Vec<&Candidate> = chosen.into_iter().map(|index| &candidates[index]).collect();
    // A small model pads its list. Where the goal's words back its first choice, they must back the others too.
    if chosen.first().is_some_and(|first| first.score > 0) {
        chosen.retain(|candidate| candidate.score > 0);
    }
    for candidate in chosen {
        ProposedEntry::add(&mut proposal.write, candidate.path.as_str(), Some(candidate.name.clone()));
    }
    let Some(first) = proposal.write.first_mut() else {
        return Err(Error::failed("the model chose none of the candidates")
            .cure("Name the function or file in the goal, or try a larger model."));
    };
    let is_known = |name: &str| candidates.iter().any(|candidate| words::mentions(&candidate.name, name));
    first.new = Wish::new(step, "").additions(is_known).into_iter().flatten().map(str::to_owned).collect();
    Plan::of(environment.project, Task::parse("the draft", &proposal.to_yaml())?)?.findings.check()?;
    Ok(proposal)
}

/// The unbanned definitions whose names, signatures and paths share most words with the goal.
fn candidates(environment: Environment, gate: &Gate, goal: &str) -> Result<Vec<Candidate>> {
    let wanted: HashSet<String> = words::stems(goal);
    let shared = |text: &str| words::stems(text).intersection(&wanted).count();
    let mut files = gate.sweep(&RelPath::default(), Language::has_definitions, &mut Vec::new())?;
    files.retain(|path| !is_test_file(path) || wanted.contains("test"));
    if files.len() > MOST_FILES_PARSED {
        let hits = |path: &RelPath| {
            let text =
                format!("{path} {}", environment.project.skim(path, SEARCHED_BYTES).unwrap_or_default()).to_lowercase();
            wanted.iter().filter(|word| text.contains(*word)).count() + 2 * shared(path.as_str())
        };
        files.sort_by_cached_key(|path| std::cmp::Reverse(hits(path)));
        files.truncate(MOST_FILES_PARSED);
    }
    let mut candidates = Vec::new();
    for source in files.iter().filter_map(|path| gate.open_swept(path).ok()) {
        environment.cancel.check()?;
        let code = source.code();
        let names = source.names();
        // Naming a component's handler names the component.
        let is_in_goal = |id: &usize| words::mentions(goal, code.definitions[*id].name());
        let named: HashSet<usize> =
            names.iter().map(|(id, _)| *id).filter(is_in_goal).flat_map(|id| code.lineage(id)).collect();
        for (id, name) in
            names.into_iter().filter(|(id, _)| code.stands_alone(*id) && !code.definitions[*id].kind.is_container())
        {
            let (signature, own_name) = (source.signature(id), code.definitions[id].name());
            let score = NAMED * usize::from(named.contains(&id))
                + 4 * shared(own_name)
                + 2 * shared(signature.as_str())
                + shared(&format!("{} {}", source.path, name.as_str()));
            let label = Released::fill("{}: {}", &[&source.label(), &name]);
            candidates.push(Candidate {
                path: source.path.clone(),
                name: name.as_str().to_owned(),
                label,
                signature,
                score,
            });
        }
    }
    candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.score));
    candidates.truncate(MOST_CANDIDATES);
    if candidates.first().is_some_and(|best| best.score >= NAMED) {
        candidates.retain(|candidate| candidate.score > 0);
    }
    Ok(candidates)
}
