//! Proposes a task from a failing command's output. No model is involved.

use std::rc::Rc;

use super::namesakes;
use super::reach::{Reach, Site};
use crate::error::{Findings, Result};
use crate::locations::{self, Location, Role};
use crate::project::{Project, RelPath};
use crate::scope::{Gate, Source};
use crate::syntax::{DefinitionId, Language, Span, lines};
use crate::task::{Proposal, ProposedEntry};
use crate::words;

const MOST_TARGETS: usize = 4;
const MOST_TESTS_READ: usize = 2;
const MOST_TESTS_FOLLOWED: usize = 10;
const MOST_HELPERS: usize = 4;
const MOST_SUSPECTS: usize = 6;
const MOST_LINES_BACK: usize = 10;
const MOST_LOCATIONS: usize = 200;
/// A check judges each try, so more of them pay.
const ATTEMPTS: u32 = 6;

/// A line that the output points at.
struct Spot {
    source: Rc<Source>,
    /// `None` in top-level code.
    id: Option<DefinitionId>,
    line: Span,
}

impl Spot {
    fn of(source: Rc<Source>, line: usize) -> Option<Self> {
        let id = source.code().definition_at_line(line);
        let line = lines::span_of_line(&source.code().text, line)?;
        (!id.is_some_and(|id| source.is_hidden(id))).then_some(Self { source, id, line })
    }

    fn site(&self) -> Option<Site> {
        Some(Site { source: Rc::clone(&self.source), id: self.id? })
    }

    /// An assertion in the program that the `command` runs is a test too, whatever its file is called.
    fn is_test(&self, command: &str) -> bool {
        let Some(site) = self.site() else { return self.source.path.is_of_tests() };
        let first_word = words::identifiers(self.source.code().slice(&self.line)).next().unwrap_or("");
        let is_run = words::mentions(command, self.source.path.file_name()) || site.definition().name() == "main";
        site.is_test() || (is_run && first_word.to_lowercase().starts_with("assert"))
    }

    /// The code that may have led to a failure here, the likeliest first.
    fn clues(&self) -> Vec<Span> {
        let code = self.source.code();
        let Some(id) = self.id else {
            let earlier = |line: &Span| Some(lines::start(&code.text, line.start.checked_sub(1)?)..line.start);
            return std::iter::successors(Some(self.line.clone()), earlier).take(MOST_LINES_BACK).collect();
        };
        let test = &code.definitions[id].span;
        vec![self.line.clone(), test.start..self.line.start.max(test.start), test.clone()]
    }
}

/// What an output points at.
#[derive(Default)]
struct Traces {
    faults: Vec<Spot>,
    /// The callers of the innermost frame.
    callers: Vec<Site>,
    tests: Vec<Spot>,
    /// Top-level code on a stack, which may check what the lines before it have done.
    scripts: Vec<Spot>,
}

impl Traces {
    fn add(&mut self, location: &Location, spot: Spot, command: &str) {
        let is_same = |other: &Spot| other.source.path == spot.source.path && other.id == spot.id;
        match location.role {
            _ if self.faults.iter().chain(&self.tests).any(is_same) => {}
            // Warnings come last, and count only where nothing else failed.
            Role::Warning if !self.tests.is_empty() => {}
            _ if spot.is_test(command) => self.tests.push(spot),
            // A compiler lists separate faults, and a stack one fault's callers.
            Role::Diagnostic | Role::Warning => self.faults.extend((self.faults.len() < MOST_TARGETS).then_some(spot)),
            _ if spot.id.is_none() => self.scripts.push(spot),
            _ if self.faults.is_empty() => self.faults.push(spot),
            _ => self.callers.extend(spot.site()),
        }
    }
}

/// A failed assertion points only at the test. This gives what it tests, and what else it uses on the way there.
fn under_test(check: &Spot, reach: &mut Reach) -> (Vec<Site>, Vec<Site>) {
    let mut clues: Vec<(Rc<Source>, Span)> = check.clues().into_iter().map(|it| (check.source.clone(), it)).collect();
    let mut helpers = check.site().map(|test| reach.fixtures_of(&test)).unwrap_or_default();
    let (mut groups, mut followed) = (Vec::<Vec<Site>>::new(), 0);
    while groups.len() < clues.len() {
        let (source, span) = clues[groups.len()].clone();
        let (own, used): (Vec<Site>, _) = reach.used_in(&source, &span).into_iter().partition(Site::is_test);
        own.into_iter().for_each(|site| helpers.extend(Some(site).filter(|site| !helpers.contains(site))));
        let unfollowed = helpers.iter().take(MOST_HELPERS).skip(followed);
        clues.extend(unfollowed.map(|helper| (helper.source.clone(), helper.definition().span.clone())));
        followed = helpers.len();
        groups.push(used.into_iter().filter(|site| check.site().as_ref() != Some(site)).collect());
    }
    // Where it calls no function, it may test a class through its operators, or a value.
    let kinds: [fn(&Site) -> bool; 3] = [Site::is_run, Site::is_class, |_| true];
    let of_kind = |is_kind: fn(&Site) -> bool| {
        let found = groups.iter().map(|group| group.iter().filter(|it| is_kind(it)).cloned().collect::<Vec<_>>());
        found.into_iter().find(|found| !found.is_empty())
    };
    (kinds.into_iter().find_map(of_kind).unwrap_or_default(), groups.concat())
}

/// What the `faults` use, then the `others`, then what those use in turn.
fn suspects(faults: &[Site], others: Vec<Site>, is_taken: impl Fn(&Site) -> bool, reach: &mut Reach) -> Vec<Site> {
    let (mut found, mut users, mut others) = (Vec::<Site>::new(), faults.to_vec(), others);
    while !users.is_empty() && found.len() < MOST_SUSPECTS {
        let used = users.iter().flat_map(|user| reach.used_in(&user.source, &user.definition().span));
        let known = found.len();
        for site in used.collect::<Vec<_>>().iter().chain(&std::mem::take(&mut others)).flat_map(Site::entrances) {
            let is_new = !faults.iter().chain(&found).any(|other| other.overlaps(&site));
            found.extend((is_new && !site.is_test() && !is_taken(&site)).then_some(site));
        }
        found.truncate(MOST_SUSPECTS);
        users = found[known..].to_vec();
    }
    found
}

/// `write` is empty when the output points at nothing that may be written.
pub fn propose(project: &Project, output: &str, verify: &str, allow_tests: bool) -> Result<Proposal> {
    let mut findings = Findings::default();
    let gate = Gate::new(project, &[], &mut findings);
    findings.check()?;
    let files = gate.sweep(&RelPath::default(), Language::is_program, &mut Vec::new())?;
    let mut reach = Reach::new(project, &gate, &files);
    let (rows, mut traces) = (output.lines().collect::<Vec<_>>(), Traces::default());
    let mut has_fault = false;
    for location in locations::find(output).into_iter().take(MOST_LOCATIONS) {
        let source = namesakes::meant(project, &rows, &location, &files).and_then(|path| reach.open(path));
        let spot = source.and_then(|source| Spot::of(source, location.line));
        if let Some(spot) = spot.filter(|_| location.role != Role::Warning || !has_fault) {
            traces.add(&location, spot, verify);
        }
        has_fault |= location.role != Role::Warning && !traces.faults.is_empty();
    }
    let Traces { faults: spots, callers, tests, scripts } = traces;
    let whole: Vec<&RelPath> = spots.iter().filter(|it| it.id.is_none()).map(|it| &it.source.path).collect();
    let (mut faults, mut others) = (spots.iter().filter_map(Spot::site).collect::<Vec<_>>(), callers);
    // What a compiler or linter points at is itself at fault.
    let has_suspects = !(tests.is_empty() && others.is_empty() && scripts.is_empty());
    let mut on_the_way = Vec::new();
    for check in tests.iter().chain(&scripts).take(MOST_TESTS_FOLLOWED) {
        let (tested, used) = under_test(check, &mut reach);
        for site in tested.into_iter().filter(|site| !tests.iter().any(|test| test.site().as_ref() == Some(site))) {
            let has_room = spots.is_empty() && faults.len() < MOST_TARGETS;
            let is_new = !faults.iter().any(|fault| fault.overlaps(&site));
            if has_room && is_new { faults.push(site) } else { others.push(site) }
        }
        on_the_way.extend(used);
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
    let is_taken =
        |site: &Site| whole.contains(&&site.source.path) || tests.iter().any(|test| test.site().as_ref() == Some(site));
    whole.iter().for_each(|path| ProposedEntry::add(&mut proposal.write, path.as_str(), None));
    for fault in faults.iter().filter(|fault| !is_taken(fault)) {
        ProposedEntry::add(&mut proposal.write, fault.source.path.as_str(), Some(fault.name()));
    }
    if has_suspects {
        for suspect in suspects(&faults, [others, on_the_way].concat(), is_taken, &mut reach) {
            ProposedEntry::of(&mut proposal.write, suspect.source.path.as_str()).fallback.push(suspect.name());
        }
    }
    for test in tests.iter().take(MOST_TESTS_READ) {
        let list = if allow_tests { &mut proposal.write } else { &mut proposal.read };
        ProposedEntry::add(list, test.source.path.as_str(), test.site().map(|site| site.name()));
    }
    proposal.write.iter_mut().for_each(|entry| entry.imports = true);
    Ok(proposal)
}
