//! Finds the changes of a batch that remove findings and add none, with few runs of the check.

use super::findings::{Finding, Group, Listing};
use crate::error::Result;

/// Runs the check on the changes that are kept so far, with some candidates on top.
pub trait Bench {
    /// `None` if it passes, which ends the job.
    fn check(&mut self, candidates: &[usize]) -> Result<Option<Listing>>;
    /// Keeps the candidates of the last check.
    fn keep(&mut self);
}

#[derive(Debug)]
pub enum Fate {
    Kept,
    /// Its findings are all still there.
    Useless,
    /// With what it has added. If it `may_reveal`, it has mended its own, and those lie where it has changed nothing.
    Worse {
        added: Vec<Finding>,
        may_reveal: bool,
    },
}

pub struct Sifting<'s> {
    pub bench: &'s mut dyn Bench,
    /// What the check finds with the changes that are kept.
    pub now: &'s mut Listing,
    /// Each candidate's group, and whether new findings in other places are taken for ones that it has brought to light.
    pub candidates: &'s [(&'s Group, bool)],
    pub fates: Vec<(usize, Fate)>,
}

impl Sifting<'_> {
    /// Whether the check has passed.
    pub fn sift(&mut self, batch: &[usize]) -> Result<bool> {
        if batch.is_empty() {
            return Ok(false);
        }
        let Some(after) = self.bench.check(batch)? else {
            self.fates.extend(batch.iter().map(|&at| (at, Fate::Kept)));
            return Ok(true);
        };
        let candidates = self.candidates;
        let added: Vec<Finding> = after.added_since(self.now).into_iter().cloned().collect();
        let own = |at: usize| added.iter().filter(move |finding| candidates[at].0.may_change(finding));
        let mended = batch.iter().zip(after.has_mended(batch.iter().map(|&at| candidates[at].0)));
        let useless: Vec<usize> = mended.filter(|(_, has_mended)| !has_mended).map(|(at, _)| *at).collect();
        let (blamed, others): (Vec<usize>, Vec<usize>) = batch.iter().partition(|&&at| own(at).next().is_some());
        let may_reveal = blamed.is_empty() && added.iter().all(|finding| !finding.path.is_empty());
        if added.is_empty() || (may_reveal && batch.iter().all(|&at| candidates[at].1)) {
            if !useless.is_empty() {
                self.fates.extend(useless.iter().map(|&at| (at, Fate::Useless)));
                return self.sift(&batch.iter().copied().filter(|at| !useless.contains(at)).collect::<Vec<_>>());
            }
            self.bench.keep();
            self.fates.extend(batch.iter().map(|&at| (at, Fate::Kept)));
            *self.now = after;
        } else if let [only] = *batch {
            self.fates.push((only, Fate::Worse { added, may_reveal: may_reveal && useless.is_empty() }));
        } else if blamed.is_empty() {
            // A new finding is most often in the file of its cause.
            let is_near =
                |at: &usize| candidates[*at].0.write.iter().any(|entry| added.iter().any(|it| it.path == entry.path));
            let (near, far): (Vec<usize>, Vec<usize>) = batch.iter().copied().partition(is_near);
            let (first, second) =
                if near.is_empty() || far.is_empty() { batch.split_at(batch.len() / 2) } else { (&far[..], &near[..]) };
            return Ok(self.sift(first)? || self.sift(second)?);
        } else {
            let known = self.fates.len();
            if self.sift(&others)? {
                return Ok(true);
            } else if self.fates[known..].iter().any(|(_, fate)| matches!(fate, Fate::Worse { .. })) {
                // One of the others may have broken their places.
                return self.sift(&blamed);
            }
            self.fates.extend(
                blamed.iter().map(|&at| (at, Fate::Worse { added: own(at).cloned().collect(), may_reveal: false })),
            );
        }
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::task::ProposedEntry;

    fn group(file: usize, message: &str) -> Group {
        let path = format!("{file}.py");
        let finding = Finding { path: path.clone(), message: message.to_owned(), ..Finding::default() };
        Group {
            findings: vec![finding],
            write: vec![ProposedEntry { path, ..ProposedEntry::default() }],
            read: Vec::new(),
        }
    }

    /// Change `n` mends file `n`, unless it is idle, and breaks the file that it is paired with.
    #[derive(Default)]
    struct Linter {
        idle: Vec<usize>,
        breaks: Vec<(usize, usize)>,
        kept: Vec<usize>,
        last: Vec<usize>,
        checks: usize,
    }

    const FILES: usize = 32;

    impl Bench for Linter {
        fn check(&mut self, candidates: &[usize]) -> Result<Option<Listing>> {
            (self.last, self.checks) = ([&self.kept, candidates].concat(), self.checks + 1);
            let left =
                (0..FILES).filter(|at| !self.last.contains(at) || self.idle.contains(at)).map(|at| group(at, "old"));
            let broken = self.breaks.iter().filter(|(at, _)| self.last.contains(at)).map(|&(_, at)| group(at, "new"));
            Ok(Some(Listing { groups: left.chain(broken).collect(), ..Listing::default() }).filter(|it| it.count() > 0))
        }

        fn keep(&mut self) {
            self.kept.clone_from(&self.last);
        }
    }

    /// The changes that are not kept, and the number of checks.
    fn sifted(mut linter: Linter) -> (Vec<usize>, usize) {
        let groups: Vec<Group> = (0..FILES).map(|at| group(at, "old")).collect();
        let candidates: Vec<_> = groups.iter().map(|group| (group, false)).collect();
        let mut now = Listing { groups: groups.clone(), ..Listing::default() };
        let mut sifting = Sifting { bench: &mut linter, now: &mut now, candidates: &candidates, fates: Vec::new() };
        sifting.sift(&(0..FILES).collect::<Vec<_>>()).unwrap();
        assert_eq!(sifting.fates.len(), FILES);
        let mut lost: Vec<usize> =
            sifting.fates.iter().filter(|(_, fate)| !matches!(fate, Fate::Kept)).map(|it| it.0).collect();
        lost.sort_unstable();
        (lost, linter.checks)
    }

    #[test]
    fn a_bad_change_is_found_and_lost_alone() {
        assert_eq!(sifted(Linter::default()), (vec![], 1));
        assert_eq!(sifted(Linter { idle: vec![3, 9], ..Linter::default() }), (vec![3, 9], 2));
        assert_eq!(sifted(Linter { breaks: vec![(4, 4), (20, 20)], ..Linter::default() }), (vec![4, 20], 2));
        for victim in [7, 99] {
            let (lost, checks) = sifted(Linter { breaks: vec![(21, victim)], ..Linter::default() });
            assert!(lost == [21] && checks <= 13, "{lost:?} after {checks} checks");
        }
    }
}
