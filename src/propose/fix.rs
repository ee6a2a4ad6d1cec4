//! Proposes a task from a failing command's output. No model is involved.

use super::namesakes;
use crate::error::{Findings, Result};
use crate::locations::{self, Location, Role};
use crate::project::{Project, RelPath};
use crate::scope::{Gate, Source};
use crate::syntax::{DefinitionId, Language, Name, lines};
use crate::task::{Proposal, ProposedEntry};
use crate::words;

const MOST_TARGETS: usize = 4;
const MOST_TESTS: usize = 2;
const MOST_SUSPECTS: usize = 3;
const MOST_LINES_BACK: usize = 10;
const MOST_LOCATIONS: usize = 200;
/// A check judges each try, so more of them pay.
const ATTEMPTS: u32 = 6;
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

/// What an output points at.
#[derive(Default)]
struct Traces {
    /// A place without a name is the whole file.
    faults: Vec<(RelPath, Option<String>)>,
    /// The callers of the innermost frame.
    callers: Vec<(RelPath, String)>,
    tests: Vec<(RelPath, Option<String>)>,
    /// For each failed test or script, the texts whose calls may lead to its fault. The likeliest is first.
    clues: Vec<Vec<(RelPath, String)>>,
}

impl Traces {
    fn add(&mut self, location: &Location, source: &Source) {
        let (code, id) = (source.code(), source.code().definition_at_line(location.line));
        let line =
            lines::span_of_line(&code.text, location.line).filter(|_| !id.is_some_and(|id| source.is_hidden(id)));
        let Some(line) = line.map(|line| code.slice(&line).to_owned()) else { return };
        let place = (source.path.clone(), id.map(|id| code.name_of(id)));
        let is_known = self.faults.contains(&place) || self.tests.contains(&place);
        match location.role {
            _ if is_known => {}
            // Warnings come last, and count only where nothing else failed.
            Role::Warning if !self.tests.is_empty() => {}
            _ if is_test(source, id) => {
                if self.tests.len() < MOST_TESTS {
                    let test = id.map_or(code.text.as_str(), |id| code.text_of(id)).to_owned();
                    self.clues.push([line, test].map(|clue| (place.0.clone(), clue)).into());
                    self.tests.push(place);
                }
            }
            // A compiler lists separate faults, and a stack one fault's callers.
            Role::Diagnostic | Role::Warning => self.faults.extend((self.faults.len() < MOST_TARGETS).then_some(place)),
            // A script may check what the lines before have done.
            _ if id.is_none() => {
                let so_far: Vec<&str> = code.text.lines().take(location.line).collect();
                let nearest = so_far.iter().rev().take(MOST_LINES_BACK);
                self.clues.push(nearest.map(|&line| (place.0.clone(), line.to_owned())).collect());
            }
            _ if self.faults.is_empty() => self.faults.push(place),
            _ => self.callers.extend(place.1.map(|name| (place.0, name))),
        }
    }
}

/// `write` is empty when the output points at nothing that may be written.
pub fn propose(project: &Project, output: &str, verify: &str, allow_tests: bool) -> Result<Proposal> {
    let mut findings = Findings::default();
    let gate = Gate::new(project, &[], &mut findings);
    findings.check()?;
    let files = gate.sweep(&RelPath::default(), Language::is_program, &mut Vec::new())?;
    let (rows, mut traces) = (output.lines().collect::<Vec<_>>(), Traces::default());
    let mut has_fault = false;
    for location in locations::find(output).into_iter().take(MOST_LOCATIONS) {
        let source = namesakes::meant(project, &rows, &location, &files).and_then(|path| gate.open_swept(path).ok());
        if location.role != Role::Warning || !has_fault {
            source.iter().for_each(|source| traces.add(&location, source));
        }
        has_fault |= location.role != Role::Warning && !traces.faults.is_empty();
    }
    let Traces { mut faults, callers, tests, clues } = traces;
    if faults.is_empty() {
        // A failed assertion points only at the test. What its line calls, or else what the test calls, is at fault.
        for clues in &clues {
            let calls = clues.iter().filter(|(_, clue)| clue.contains('('));
            let called = calls.map(|clue| called_by(clue, project, &gate, &files)).find(|found| !found.is_empty());
            for place in called.into_iter().flatten().map(|(path, name)| (path, Some(name))) {
                faults.extend((faults.len() < MOST_TARGETS && !faults.contains(&place)).then_some(place));
            }
        }
    }
    // Told only of an error, a model tends to raise a tidier one instead of doing what the test expects.
    let prompt = if tests.is_empty() { "Fix the cause of the error" } else { "Make the failing test pass" };
    let mut proposal = Proposal {
        prompt: prompt.to_owned(),
        uses_console: true,
        verify: vec![verify.to_owned()],
        attempts: Some(ATTEMPTS),
        ..Proposal::default()
    };
    let is_whole = |path: &RelPath| faults.contains(&(path.clone(), None));
    for (path, name) in &faults {
        ProposedEntry::add(&mut proposal.write, path.as_str(), name.clone().filter(|_| !is_whole(path)));
    }
    // What a compiler or linter points at is itself at fault.
    if !(tests.is_empty() && callers.is_empty() && clues.is_empty()) {
        let bodies =
            faults.iter().filter_map(|(path, name)| Some((path.clone(), body_of(&gate, path, name.as_ref()?)?)));
        let callees = bodies.flat_map(|body| called_by(&body, project, &gate, &files));
        let mut suspects: Vec<(RelPath, String)> = Vec::new();
        for (path, name) in callees.chain(callers) {
            let is_new = !faults.contains(&(path.clone(), Some(name.clone())))
                && !suspects.contains(&(path.clone(), name.clone()));
            if is_new && !is_whole(&path) && suspects.len() < MOST_SUSPECTS {
                ProposedEntry::of(&mut proposal.write, path.as_str()).fallback.push(name.clone());
                suspects.push((path, name));
            }
        }
    }
    for (path, name) in tests {
        ProposedEntry::add(if allow_tests { &mut proposal.write } else { &mut proposal.read }, path.as_str(), name);
    }
    proposal.write.iter_mut().for_each(|entry| entry.imports = true);
    Ok(proposal)
}

fn body_of(gate: &Gate, path: &RelPath, name: &str) -> Option<String> {
    let source = gate.open_swept(path).ok()?;
    let id = source.code().find(&Name::parse(name, source.code())).ok()?;
    Some(source.code().slice(source.code().definitions[id].body.as_ref()?).to_owned())
}

/// Of namesakes, those count whose file the caller's file names, and then those that lie nearest to it.
fn called_by(
    (caller, clue): &(RelPath, String),
    project: &Project,
    gate: &Gate,
    files: &[RelPath],
) -> Vec<(RelPath, String)> {
    let is_called = |name: &str| words::occurrences(clue, name).any(|at| clue[at + name.len()..].starts_with('('));
    let names: Vec<&str> = words::identifiers(clue).filter(|name| is_called(name)).collect();
    let may_define = |path: &&RelPath| {
        project.skim(path, SEARCHED_BYTES).is_some_and(|text| names.iter().any(|name| words::mentions(&text, name)))
    };
    let callers_text = project.skim(caller, SEARCHED_BYTES).unwrap_or_default();
    let nearness = |path: &RelPath| {
        let shared = path.as_str().split('/').zip(caller.as_str().split('/')).take_while(|(a, b)| a == b).count();
        (path == caller || words::mentions(&callers_text, path.stem()), shared)
    };
    let mut found = Vec::new();
    for source in
        files.iter().filter(|path| !path.is_of_tests()).filter(may_define).filter_map(|path| gate.open_swept(path).ok())
    {
        for (id, name) in source.names() {
            let definition = &source.code().definitions[id];
            if definition.kind.is_callable() && names.contains(&definition.name()) && !is_test(&source, Some(id)) {
                found.push((
                    nearness(&source.path),
                    definition.name().to_owned(),
                    source.path.clone(),
                    name.as_str().to_owned(),
                ));
            }
        }
    }
    let nearest =
        found.iter().filter(|(own, name, ..)| !found.iter().any(|(other, same, ..)| same == name && other > own));
    nearest.map(|(.., path, name)| (path.clone(), name.clone())).collect()
}
