//! Proposes a task from a failing command's output. No model is involved.

use std::cell::OnceCell;
use std::rc::Rc;

use super::recent;
use super::traces::{MOST_TARGETS, Spot, Traces};
use crate::error::{Findings, Result};
use crate::index::{Index, Site, Source};
use crate::project::{Project, RelPath};
use crate::scope::Gate;
use crate::syntax::{Language, Span};
use crate::task::{Proposal, ProposedEntry};

const MOST_TESTS_READ: usize = 2;
const MOST_TESTS_FOLLOWED: usize = 10;
const MOST_HELPERS: usize = 4;
const MOST_SUSPECTS: usize = 6;
/// A check judges each try, so more of them pay.
const ATTEMPTS: u32 = 6;

/// A failed assertion points only at the test. This gives what it tests, and what else it uses on the way there.
fn under_test(check: &Spot, index: &Index) -> (Vec<Site>, Vec<Site>) {
    let mut clues: Vec<(Rc<Source>, Span)> = check.clues().into_iter().map(|it| (check.source.clone(), it)).collect();
    let mut helpers = check.site().map(|test| index.fixtures_of(&test)).unwrap_or_default();
    let (mut groups, mut followed) = (Vec::<Vec<Site>>::new(), 0);
    while groups.len() < clues.len() {
        let (source, span) = clues[groups.len()].clone();
        let (own, used): (Vec<Site>, _) = index.used_in(&source, &span).into_iter().partition(Site::is_test);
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

struct Suspects<'s> {
    faults: &'s [Site],
    is_barred: &'s dyn Fn(&Site) -> bool,
    found: Vec<Site>,
}

impl Suspects<'_> {
    fn extend(&mut self, sites: impl IntoIterator<Item = Site>) {
        for site in sites {
            let is_new = !self.faults.iter().chain(&self.found).any(|other| other.overlaps(&site));
            let has_room = self.found.len() < MOST_SUSPECTS;
            self.found.extend((has_room && is_new && !site.is_test() && !(self.is_barred)(&site)).then_some(site));
        }
    }

    /// What the faults use, then the `others`, then what those use in turn, then what their classes run unasked.
    fn follow(&mut self, mut others: Vec<Site>, index: &Index) {
        let (mut users, mut classes) = (self.faults.to_vec(), self.faults.to_vec());
        while !users.is_empty() && self.found.len() < MOST_SUSPECTS {
            let used = users.iter().flat_map(|user| index.used_in(&user.source, &user.definition().span));
            let (used, known): (Vec<Site>, _) = (used.chain(others.drain(..)).collect(), self.found.len());
            self.extend(used.iter().flat_map(Site::entrances));
            classes.extend(used.into_iter().filter(Site::is_class));
            users = self.found[known..].to_vec();
        }
        if self.found.len() < MOST_SUSPECTS {
            self.extend(index.never_called(classes.iter().flat_map(Site::methods).collect()));
        }
    }
}

/// In a folder of mostly tests, away from the faults. A model could pass the check by changing what loads their data.
fn serves_tests(site: &Site, faults: &[Site], files: &[RelPath]) -> bool {
    let folder = site.source.path.parent();
    let (tests, others): (Vec<&RelPath>, _) =
        files.iter().filter(|path| path.parent() == folder).partition(|path| path.is_of_tests());
    tests.len() > 2 * others.len() && faults.iter().all(|fault| fault.source.path.parent() != folder)
}

/// The project's programs as they are on disk now, and the command that has failed on them.
pub struct Proposer<'p> {
    pub(super) gate: Gate<'p>,
    pub(super) files: Vec<RelPath>,
    pub(super) index: Index,
    pub(super) verify: &'p str,
    pub(super) allow_tests: bool,
    recent: OnceCell<Vec<Site>>,
}

impl<'p> Proposer<'p> {
    pub fn new(project: &'p Project, verify: &'p str, allow_tests: bool) -> Result<Self> {
        let mut findings = Findings::default();
        let gate = Gate::new(project, &[], &mut findings);
        findings.check()?;
        let files = gate.sweep(&RelPath::default(), Language::is_program, &mut Vec::new())?;
        Ok(Self { index: gate.index(files.clone()), gate, files, verify, allow_tests, recent: OnceCell::new() })
    }
}

/// `write` is empty when the output points at nothing that may be written.
pub fn propose(proposer: &Proposer, output: &str) -> Proposal {
    let Proposer { ref gate, ref files, ref index, verify, allow_tests, .. } = *proposer;
    let Traces { faults: spots, callers, tests, scripts, has_run, named } =
        Traces::read(gate.project(), output, verify, files, index);
    let is_free = |source: &Source, id| !gate.is_locked(source, id);
    let (spots, locked): (Vec<Spot>, Vec<Spot>) = spots.into_iter().partition(|spot| is_free(&spot.source, spot.id));
    let whole: Vec<&RelPath> = spots.iter().filter(|it| it.id.is_none()).map(|it| &it.source.path).collect();
    let (mut faults, mut others) = (spots.iter().filter_map(Spot::site).collect::<Vec<_>>(), callers);
    // Where the fault shows in locked code, its caller is the first that could be mended.
    others.retain(|site| is_free(&site.source, Some(site.id)));
    if spots.is_empty() && !locked.is_empty() && !others.is_empty() {
        faults.push(others.remove(0));
    }
    let mut on_the_way = Vec::new();
    for check in tests.iter().chain(&scripts).take(MOST_TESTS_FOLLOWED) {
        let (tested, used) = under_test(check, index);
        for site in tested.into_iter().filter(|site| !tests.iter().any(|test| test.site().as_ref() == Some(site))) {
            let has_room = spots.is_empty() && faults.len() < MOST_TARGETS && is_free(&site.source, Some(site.id));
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
        keeps_checks: !allow_tests,
        ..Proposal::default()
    };
    let is_taken =
        |site: &Site| whole.contains(&&site.source.path) || tests.iter().any(|test| test.site().as_ref() == Some(site));
    whole.iter().for_each(|path| ProposedEntry::add(&mut proposal.write, path.as_str(), None));
    for fault in faults.iter().filter(|fault| !is_taken(fault)) {
        ProposedEntry::add(&mut proposal.write, fault.source.path.as_str(), Some(fault.name()));
    }
    let is_barred =
        |site: &Site| is_taken(site) || serves_tests(site, &faults, files) || !is_free(&site.source, Some(site.id));
    let mut suspects = Suspects { faults: &faults, is_barred: &is_barred, found: Vec::new() };
    if has_run {
        suspects.follow([others, on_the_way].concat(), index);
    } else {
        suspects.extend(named);
    }
    let mut changed = match tests.is_empty() {
        true => Vec::new(),
        false => proposer.recent.get_or_init(|| recent::changed(gate.project(), files, index)).clone(),
    };
    changed.retain(|site| !is_barred(site) && !faults.iter().chain(&suspects.found).any(|other| other.overlaps(site)));
    // A prototype has the name of its definition.
    for suspect in suspects.found.into_iter().chain(changed).filter(|it| !it.definition().kind.is_secondary()) {
        ProposedEntry::of(&mut proposal.write, suspect.source.path.as_str()).fallback.push(suspect.name());
    }
    for test in tests.iter().take(MOST_TESTS_READ) {
        let list = if allow_tests && is_free(&test.source, test.id) { &mut proposal.write } else { &mut proposal.read };
        ProposedEntry::add(list, test.source.path.as_str(), test.site().map(|site| site.name()));
    }
    for site in locked.iter().filter_map(Spot::site) {
        ProposedEntry::add(&mut proposal.read, site.source.path.as_str(), Some(site.name()));
    }
    proposal.keep_reading_of(gate.project());
    proposal.write.iter_mut().for_each(|entry| entry.imports = true);
    proposal
}
