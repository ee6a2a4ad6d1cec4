//! Sorts the places that a failing command's output points at into faults, their callers, and tests.

use std::rc::Rc;

use super::{namesakes, verdicts};
use crate::index::{Index, Site, Source};
use crate::locations::{self, Location, Role};
use crate::project::{Project, RelPath};
use crate::syntax::{DefinitionId, Span, lines};
use crate::words;

pub const MOST_TARGETS: usize = 4;
const MOST_LINES_BACK: usize = 10;
const MOST_LOCATIONS: usize = 200;

/// A line that the output points at.
pub struct Spot {
    pub source: Rc<Source>,
    /// `None` in top-level code.
    pub id: Option<DefinitionId>,
    line: Span,
}

impl Spot {
    pub fn of(source: Rc<Source>, line: usize) -> Option<Self> {
        let id = source.code().definition_at_line(line);
        let line = lines::span_of_line(&source.code().text, line)?;
        (!id.is_some_and(|id| source.is_hidden(id))).then_some(Self { source, id, line })
    }

    fn all_of(test: Site) -> Self {
        Self { line: test.definition().span.clone(), id: Some(test.id), source: test.source }
    }

    pub fn site(&self) -> Option<Site> {
        Some(Site { source: Rc::clone(&self.source), id: self.id? })
    }

    /// An assertion in the program that the `command` runs is a test too, whatever its file is called.
    pub fn is_test(&self, command: &str) -> bool {
        let Some(site) = self.site() else { return self.source.path.is_of_tests() };
        let mut said = words::identifiers(self.source.code().slice(&self.line)).flat_map(words::parts);
        let is_run = words::mentions(command, self.source.path.file_name()) || site.definition().name() == "main";
        site.is_test() || (is_run && said.any(|word| word.to_lowercase().starts_with("assert")))
    }

    /// The code that may have led to a failure here, the likeliest first.
    pub fn clues(&self) -> Vec<Span> {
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
pub struct Traces {
    pub faults: Vec<Spot>,
    /// The callers of the innermost frame.
    pub callers: Vec<Site>,
    pub tests: Vec<Spot>,
    /// Top-level code on a stack, which may check what the lines before it have done.
    pub scripts: Vec<Spot>,
    /// Whether the code failed while it ran. What a compiler or linter points at is as a rule itself at fault.
    pub has_run: bool,
    /// What a fault uses and its message names, such as the type that lacks a field.
    pub named: Vec<Site>,
}

impl Traces {
    pub fn read(project: &Project, output: &str, command: &str, files: &[RelPath], index: &Index) -> Self {
        let (rows, mut traces) = (output.lines().collect::<Vec<_>>(), Self::default());
        let locations = locations::find(output).into_iter().take(MOST_LOCATIONS);
        let (warnings, failures): (Vec<Location>, _) = locations.partition(|it| it.role == Role::Warning);
        let follow = |traces: &mut Self, locations: Vec<Location>, index: &Index| {
            for location in locations {
                let source = namesakes::meant(project, &rows, &location, files).and_then(|path| index.open(path));
                let Some(spot) = source.and_then(|source| Spot::of(source, location.line)) else { continue };
                let known = traces.faults.len();
                traces.add(location.role, spot, command);
                if let Some(fault) = traces.faults.get(known).and_then(Spot::site) {
                    let used = index.used_in(&fault.source, &fault.definition().span).into_iter();
                    let message = rows[location.message_row];
                    traces.named.extend(used.filter(|site| words::mentions(message, site.definition().name())));
                }
            }
        };
        follow(&mut traces, failures, index);
        for test in verdicts::failed_tests(output, index) {
            traces.add(Role::FrameInnermostFirst, Spot::all_of(test), command);
        }
        if traces.faults.is_empty() && traces.tests.is_empty() {
            follow(&mut traces, warnings, index);
        }
        traces
    }

    fn add(&mut self, role: Role, spot: Spot, command: &str) {
        self.has_run |= spot.is_test(command) || !matches!(role, Role::Diagnostic | Role::Warning);
        let is_same = |other: &Spot| other.source.path == spot.source.path && other.id == spot.id;
        match role {
            _ if self.faults.iter().chain(&self.tests).any(is_same) => {}
            _ if spot.is_test(command) => self.tests.push(spot),
            // A compiler lists separate faults, and a stack one fault's callers.
            Role::Diagnostic | Role::Warning => self.faults.extend((self.faults.len() < MOST_TARGETS).then_some(spot)),
            _ if spot.id.is_none() => self.scripts.push(spot),
            _ if self.faults.is_empty() => self.faults.push(spot),
            _ => self.callers.extend(spot.site()),
        }
    }
}
