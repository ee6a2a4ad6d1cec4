//! Proposes a task from a failing command's output. No model is involved.

use crate::error::{Findings, Result};
use crate::locations::{self, Role};
use crate::project::{Project, RelPath};
use crate::scope::{Gate, Source};
use crate::syntax::{DefinitionId, Language, lines};
use crate::task::{Proposal, ProposedEntry};
use crate::words;

const MOST_TARGETS: usize = 4;
const MOST_TESTS: usize = 2;
const SEARCHED_BYTES: usize = 1 << 20;

fn is_test(source: &Source, id: Option<DefinitionId>) -> bool {
    let code = source.code();
    let is_marked = |id: DefinitionId| {
        let definition = &code.definitions[id];
        words::parts(definition.name())
            .next()
            .is_some_and(|first| ["test", "tests"].contains(&first.to_lowercase().as_str()))
            || code.is_marked_as_test(id)
    };
    source.path.is_of_tests() || id.is_some_and(|id| code.lineage(id).any(is_marked))
}

/// `write` is empty when the output points at nothing that may be written.
pub fn propose(project: &Project, output: &str, verify: &str, allow_tests: bool) -> Result<Proposal> {
    let mut findings = Findings::default();
    let gate = Gate::new(project, &[], &mut findings);
    findings.check()?;
    let files = gate.sweep(&RelPath::default(), Language::is_program, &mut Vec::new())?;
    let mut proposal = Proposal {
        prompt: "Fix the cause of the error".to_owned(),
        uses_console: true,
        verify: Some(verify.to_owned()),
        ..Proposal::default()
    };
    let (mut targets, mut tests, mut clues) = (0, 0, Vec::new());
    for location in locations::find(output).into_iter().take(200) {
        let path = files
            .iter()
            .filter(|path| location.is_in(path))
            .max_by_key(|path| (location.fit(path), std::cmp::Reverse(path.as_str().len())));
        let Some(source) = path.and_then(|path| gate.open_swept(path).ok()) else { continue };
        let (code, id) = (source.code(), source.code().definition_at_line(location.line));
        let Some(line) =
            lines::span_of_line(&code.text, location.line).filter(|_| !id.is_some_and(|id| source.is_hidden(id)))
        else {
            continue;
        };
        let name = id.map(|id| code.name_of(id));
        // A compiler lists separate faults, and a stack one fault's callers.
        let most_targets = if location.role == Role::Diagnostic { MOST_TARGETS } else { 1 };
        if is_test(&source, id) && tests < MOST_TESTS {
            tests += 1;
            clues.extend([
                code.slice(&line).to_owned(),
                id.map_or(code.text.as_str(), |id| code.text_of(id)).to_owned(),
            ]);
            ProposedEntry::add(
                if allow_tests { &mut proposal.write } else { &mut proposal.read },
                source.path.as_str(),
                name,
            );
        } else if is_test(&source, id) || (location.role == Role::Warning && targets > 0) {
            continue;
        } else if name.is_some() && targets < most_targets {
            targets += 1;
            ProposedEntry::add(&mut proposal.write, source.path.as_str(), name);
        } else if name.is_none() && targets == 0 {
            clues.push(code.slice(&line).to_owned());
            if location.role == Role::Diagnostic {
                targets += 1;
                ProposedEntry::add(&mut proposal.write, source.path.as_str(), None);
            }
        }
    }
    // A failed assertion points only at the test. What its line calls, or else what the test calls, is at fault.
    let called = clues
        .iter()
        .filter(|_| targets == 0)
        .map(|clue| called_by(clue, project, &gate, &files))
        .find(|found| !found.is_empty());
    for (path, name) in called.into_iter().flatten().take(MOST_TARGETS) {
        ProposedEntry::add(&mut proposal.write, path.as_str(), Some(name));
    }
    // Told only of an error, a model tends to raise a tidier one instead of doing what the test expects.
    if tests > 0 {
        "Make the failing test pass".clone_into(&mut proposal.prompt);
    }
    proposal.write.iter_mut().for_each(|entry| entry.imports = true);
    Ok(proposal)
}

fn called_by(clue: &str, project: &Project, gate: &Gate, files: &[RelPath]) -> Vec<(RelPath, String)> {
    let is_called = |name: &str| words::occurrences(clue, name).any(|at| clue[at + name.len()..].starts_with('('));
    let names: Vec<&str> = words::identifiers(clue).filter(|name| is_called(name)).collect();
    let may_define = |path: &&RelPath| {
        project.skim(path, SEARCHED_BYTES).is_some_and(|text| names.iter().any(|name| words::mentions(&text, name)))
    };
    let mut found = Vec::new();
    for source in
        files.iter().filter(|path| !path.is_of_tests()).filter(may_define).filter_map(|path| gate.open_swept(path).ok())
    {
        for (id, name) in source.names() {
            let definition = &source.code().definitions[id];
            if definition.kind.is_callable() && names.contains(&definition.name()) && !is_test(&source, Some(id)) {
                found.push((source.path.clone(), name.as_str().to_owned()));
            }
        }
    }
    found
}
