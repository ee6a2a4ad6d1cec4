//! What one run of a check has found, grouped by place, and how two such runs differ.

use std::collections::{HashMap, HashSet};

use crate::error::Result;
use crate::task::{Proposal, ProposedEntry};

#[derive(Clone, Debug, Default)]
pub struct Finding {
    /// Where it would be mended. The path is empty if that is not known, and the name in top-level code.
    pub path: String,
    pub name: String,
    /// Without line numbers and times, which differ between two runs that find the same.
    pub message: String,
    /// A failed test is the same finding wherever it fails.
    pub is_test: bool,
    /// What the check says of it.
    pub output: String,
}

/// The findings of one place, and what is granted for them.
#[derive(Clone, Debug)]
pub struct Group {
    pub findings: Vec<Finding>,
    pub write: Vec<ProposedEntry>,
    pub read: Vec<ProposedEntry>,
}

#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub groups: Vec<Group>,
    /// Those that point at nothing which may change.
    pub out_of_reach: Vec<Finding>,
    /// They are not mended while there are errors, but are no news once those are gone.
    pub warnings: Vec<Finding>,
}

/// Reads a check's output. It is called while the files that were checked are on disk.
pub type Triage<'p> = Box<dyn FnMut(&str) -> Result<Listing> + 'p>;

pub struct Backlog<'p> {
    /// What the task was made from. It grows with the grant.
    pub proposal: Proposal,
    pub listing: Listing,
    pub triage: Triage<'p>,
}

type Identity<'f> = [&'f str; 3];

impl Finding {
    fn identity(&self) -> Identity<'_> {
        if self.is_test { ["", "", &self.message] } else { [&self.path, &self.name, &self.message] }
    }
}

impl Group {
    /// "`heal` in player.py"
    pub fn title(&self) -> String {
        let Finding { path, name, .. } = &self.findings[0];
        if name.is_empty() { path.clone() } else { format!("`{name}` in {path}") }
    }

    pub fn may_change(&self, finding: &Finding) -> bool {
        let has_it =
            |entry: &ProposedEntry| entry.functions.iter().chain(&entry.fallback).any(|name| *name == finding.name);
        self.write
            .iter()
            .any(|entry| entry.path == finding.path && (has_it(entry) || (entry.is_whole() && finding.name.is_empty())))
    }

    pub fn output(&self) -> String {
        let mut seen = HashSet::new();
        let outputs = self.findings.iter().map(|it| it.output.as_str()).filter(|output| seen.insert(*output));
        outputs.collect::<Vec<_>>().join("\n")
    }
}

fn tally<'f>(identities: impl Iterator<Item = Identity<'f>>) -> HashMap<Identity<'f>, usize> {
    let mut counts = HashMap::new();
    identities.for_each(|identity| *counts.entry(identity).or_default() += 1);
    counts
}

fn take<'f>(counts: &mut HashMap<Identity<'f>, usize>, identity: Identity<'f>) -> bool {
    counts.get_mut(&identity).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
}

impl Listing {
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.groups.iter().flat_map(|group| &group.findings).chain(&self.out_of_reach)
    }

    pub fn count(&self) -> usize {
        self.findings().count()
    }

    /// Those that `earlier` lacks. One that has only come to stand under another name is not new.
    pub fn added_since<'l>(&'l self, earlier: &'l Self) -> Vec<&'l Finding> {
        let mut left = tally(earlier.findings().chain(&earlier.warnings).map(Finding::identity));
        let places: HashSet<[&str; 2]> = earlier.findings().map(|it| [it.path.as_str(), &it.name]).collect();
        let mut added: Vec<&Finding> = self.findings().filter(|it| !take(&mut left, it.identity())).collect();
        let mut gone = tally(
            left.into_iter().flat_map(|([path, _, message], count)| std::iter::repeat_n([path, "", message], count)),
        );
        added.retain(|it| {
            it.is_test
                || places.contains(&[it.path.as_str(), &it.name])
                || !take(&mut gone, [&it.path, "", &it.message])
        });
        added
    }

    /// For each of `groups`, which are of an earlier run, whether it has fewer of its findings now.
    pub fn has_mended<'g>(&self, groups: impl Iterator<Item = &'g Group>) -> Vec<bool> {
        let now = tally(self.findings().map(Finding::identity));
        let has_fewer = |(identity, count): (Identity, usize)| now.get(&identity).is_none_or(|left| *left < count);
        groups.map(|group| tally(group.findings.iter().map(Finding::identity)).into_iter().any(has_fewer)).collect()
    }
}
