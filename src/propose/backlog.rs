//! Groups all that a check finds by the place where it would be mended. No model is involved.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::fix::{self, Proposer};
use super::namesakes;
use super::sections::{self, Section};
use super::traces::Spot;
use crate::console;
use crate::error::Result;
use crate::index::Site;
use crate::locations::{Location, Role};
use crate::project::Project;
use crate::run::jobs::{Backlog, Finding, Group, Listing};
use crate::syntax::contains;
use crate::task::{DEFAULT_ATTEMPTS, Proposal, ProposedEntry};

const MOST_SUSPECTS: usize = 3;
const MOST_TESTS_READ: usize = 3;

static QUOTED_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"[`'"‘]([\w.:]+)[`'"’]"#).expect("the pattern is fixed"));

/// What is granted for a finding. It is mended at the first place under `write`.
#[derive(Clone, Default)]
struct Needs {
    write: Vec<ProposedEntry>,
    read: Vec<ProposedEntry>,
}

struct Triage<'p> {
    project: &'p Project,
    verify: String,
    allow_tests: bool,
    /// Following a test to its code is slow, and most fail alike from one check to the next.
    of_tests: HashMap<String, Needs>,
}

pub fn of<'p>(project: &'p Project, output: &str, verify: &str, allow_tests: bool) -> Result<Backlog<'p>> {
    let mut triage = Triage { project, verify: verify.to_owned(), allow_tests, of_tests: HashMap::new() };
    let listing = triage.read(output)?;
    let has_tests = listing.findings().any(|finding| finding.is_test);
    let mut proposal = Proposal {
        prompt: if has_tests {
            "Make the failing test pass"
        } else {
            "Fix the cause of each error. Keep what the code does, unless that is the error"
        }
        .to_owned(),
        uses_console: true,
        verify: vec![verify.to_owned()],
        attempts: Some(DEFAULT_ATTEMPTS),
        keeps_checks: !allow_tests,
        ..Proposal::default()
    };
    listing.groups.iter().flat_map(|group| &group.write).for_each(|entry| entry.merge_into(&mut proposal.write));
    proposal.read_each_of(listing.groups.iter().flat_map(|group| &group.read));
    proposal.keep_reading_of(project);
    Ok(Backlog { proposal, listing, triage: Box::new(move |output| triage.read(output)) })
}

fn finding(Section { message, text }: Section, is_test: bool) -> Finding {
    Finding { message, output: text, is_test, ..Finding::default() }
}

fn needs_of(proposal: Proposal) -> Needs {
    Needs { write: proposal.write, read: proposal.read.into_iter().filter(|entry| !entry.is_whole()).collect() }
}

impl Triage<'_> {
    fn read(&mut self, output: &str) -> Result<Listing> {
        let output = &anstream::adapter::strip_str(output).to_string();
        let proposer = &Proposer::new(self.project, &self.verify, self.allow_tests)?;
        let mut found: Vec<(Finding, Needs)> = Vec::new();
        for section in sections::of_tests(output) {
            let lines = sections::steady(&section.text);
            let needs = self.of_tests.entry(lines).or_insert_with(|| needs_of(fix::propose(proposer, &section.text)));
            found.push((finding(section, true), needs.clone()));
        }
        let mut listing = Listing::default();
        // A build that fails is called a failure too.
        if found.iter().all(|(_, needs)| needs.read.is_empty() && (!self.allow_tests || needs.write.is_empty())) {
            let is_a_path = |word: &str| self.project.start().join(word).exists();
            let runs_tests = console::failed_test_names(output).next().is_some()
                || self
                    .verify
                    .split_whitespace()
                    .any(|word| word.contains("test") && !word.starts_with('-') && !is_a_path(word));
            let (faults, rows) = (sections::of_faults(output), output.lines().collect::<Vec<_>>());
            let has_errors = faults.iter().any(|(at, _)| at.role == Role::Diagnostic);
            found.retain(|_| faults.is_empty());
            for (at, section) in faults {
                let (finding, needs) = at_fault(proposer, &rows, &at, section, runs_tests);
                if has_errors && at.role == Role::Warning {
                    listing.warnings.push(finding)
                } else {
                    found.push((finding, needs))
                }
            }
        }
        if found.is_empty() {
            let text = console::condense(output);
            let needs = needs_of(fix::propose(proposer, &text));
            found.push((
                finding(Section { message: sections::steady(text.lines().last().unwrap_or("")), text }, true),
                needs,
            ));
        }
        Ok(grouped(found, listing))
    }
}

/// While the tests are the judge, a fault in one of them is blamed on the code that it tests.
fn at_fault(proposer: &Proposer, rows: &[&str], at: &Location, section: Section, runs_tests: bool) -> (Finding, Needs) {
    let Proposer { gate, files, index, .. } = proposer;
    let source = namesakes::meant(gate.project(), rows, at, files).and_then(|path| index.open(path));
    let Some(spot) = source.and_then(|source| Spot::of(source, at.line.max(1))) else {
        return (
            Finding { message: format!("{} {}", at.path(), section.message), ..finding(section, false) },
            Needs::default(),
        );
    };
    // A linter gives a column, names its rule or lists by file, and a failed assertion does none of that.
    let rest = &rows[at.row][at.end..];
    let has_column = rest.starts_with(|c: char| c.is_ascii_digit())
        || rest.get(1..).is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    let is_under_a_heading = !rows[at.row].contains(spot.source.path.file_name());
    let runs_tests = runs_tests || !(has_column || is_under_a_heading || rest.trim_end().ends_with(']'));
    if (runs_tests && spot.is_test(proposer.verify)) || gate.is_locked(&spot.source, spot.id) {
        let needs = if runs_tests { needs_of(fix::propose(proposer, &section.text)) } else { Needs::default() };
        return (
            Finding { message: format!("{} {}", spot.source.path, section.message), ..finding(section, false) },
            needs,
        );
    }
    let (mut write, site) = (Vec::new(), spot.site());
    ProposedEntry::add(&mut write, spot.source.path.as_str(), site.as_ref().map(|site| site.name()));
    if let Some(site) = &site {
        let (code, quoted) = (site.source.code(), QUOTED_NAME.captures_iter(&section.message));
        let names: Vec<&str> = quoted.filter_map(|it| it.get(1)).flat_map(|it| it.as_str().split(['.', ':'])).collect();
        let mentions =
            names.iter().filter_map(|name| code.uses_of(name).find(|span| contains(&site.definition().span, span)));
        let mentions: Vec<_> = mentions.collect();
        let named = if mentions.is_empty() { Vec::new() } else { index.used_at(&site.source, mentions) };
        let is_free = |it: &&Site| {
            !it.overlaps(site)
                && !it.is_test()
                && !it.definition().kind.is_secondary()
                && !gate.is_locked(&it.source, Some(it.id))
        };
        for suspect in named.iter().filter(is_free).take(MOST_SUSPECTS) {
            ProposedEntry::of(&mut write, suspect.source.path.as_str()).fallback.push(suspect.name());
        }
    }
    write.iter_mut().for_each(|entry| entry.imports = true);
    let (path, name) = (spot.source.path.to_string(), site.map(|site| site.name()).unwrap_or_default());
    (Finding { path, name, ..finding(section, false) }, Needs { write, read: Vec::new() })
}

fn grouped(found: Vec<(Finding, Needs)>, mut listing: Listing) -> Listing {
    let mut positions: HashMap<(String, String), usize> = HashMap::new();
    for (finding, needs) in found {
        let Some(first) = needs.write.first() else {
            listing.out_of_reach.push(finding);
            continue;
        };
        let (path, name) =
            (first.path.clone(), first.functions.iter().chain(&first.fallback).next().cloned().unwrap_or_default());
        let at = *positions.entry((path.clone(), name.clone())).or_insert(listing.groups.len());
        if at == listing.groups.len() {
            listing.groups.push(Group { findings: Vec::new(), write: Vec::new(), read: Vec::new() });
        }
        let group = &mut listing.groups[at];
        needs.write.iter().for_each(|entry| entry.merge_into(&mut group.write));
        if group.findings.len() < MOST_TESTS_READ {
            needs.read.iter().for_each(|entry| entry.merge_into(&mut group.read));
        }
        group.findings.push(Finding { path, name, ..finding });
    }
    listing
}
