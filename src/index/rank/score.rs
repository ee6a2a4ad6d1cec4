//! Weighs the evidence for each part of the likeliest files.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::evidence::{BY_TERMS, Evidence, FileEvidence};
use super::role::Role;
use super::scanner::Scanner;
use super::survey::normalise;
use super::{Part, Survey};
use crate::index::{Index, Source};

/// What it adds to be used by the likeliest part. An issue names what the user called, and the fault lies behind that.
const IS_USED_BY_THE_BEST: f32 = 2.0;

#[derive(Clone, Debug)]
pub struct Ranked {
    /// The position of its file among those that were ranked.
    pub file: usize,
    pub part: Part,
    /// Its chance beside the best one's, which is 1. It is 0 for a part that has nothing of the query.
    pub score: f32,
    /// Whether the query holds its very name.
    pub is_named: bool,
}

pub struct Hit {
    pub source: Rc<Source>,
    pub part: Part,
    pub score: f32,
}

struct Candidate<'s> {
    file: usize,
    part: Part,
    name: &'s str,
    /// The other names in its code.
    uses: HashSet<&'s str>,
    evidence: Evidence,
}

impl Candidate<'_> {
    fn log_odds(&self) -> f32 {
        self.evidence.by_terms.iter().zip(BY_TERMS).map(|(share, weight)| share * weight).sum::<f32>()
            + self.evidence.other
    }
}

/// Passes each part's chance on to what it uses. A name that many define or use says little of which is meant.
fn spread(all: &mut [Candidate]) {
    let best = all.iter().map(Candidate::log_odds).fold(f32::MIN, f32::max);
    let (mut definers, mut users) = (HashMap::<&str, f32>::new(), HashMap::<&str, (f32, f32)>::new());
    for candidate in all.iter() {
        *definers.entry(candidate.name).or_default() += 1.0;
        let chance = ((candidate.log_odds() - best) / 2.0).exp();
        for name in &candidate.uses {
            let (count, likeliest) = users.entry(name).or_default();
            (*count, *likeliest) = (*count + 1.0, likeliest.max(chance));
        }
    }
    for candidate in all {
        if let Some((count, chance)) = users.get(candidate.name) {
            candidate.evidence.other += IS_USED_BY_THE_BEST * chance / (definers[candidate.name] * count.sqrt()).sqrt();
        }
    }
}

impl Survey {
    /// The parts of the index that have something of the query, the likeliest first.
    pub fn hits(&self, index: &Index) -> Vec<Hit> {
        let sources = index.open_all(self.worth_parsing());
        let ranked = self.rank(&sources.iter().map(Rc::as_ref).collect::<Vec<_>>()).into_iter();
        let hit = |it: Ranked| Hit { source: Rc::clone(&sources[it.file]), part: it.part, score: it.score };
        ranked.take_while(|it| it.score > 0.0).map(hit).collect()
    }

    /// Every part of `sources`, the likeliest first.
    pub fn rank(&self, sources: &[&Source]) -> Vec<Ranked> {
        let (mut scanner, mut all) = (Scanner::new(&self.query), Vec::new());
        for (file, source) in sources.iter().enumerate() {
            let (code, of_file, role) =
                (&source.code, FileEvidence::of(self, source, &mut scanner), Role::of(&source.path));
            for part in Part::all_of(source) {
                let name = part.id.map_or("", |id| code.definitions[id].name());
                let [first, end] =
                    [part.own.start, part.own.end].map(|edge| code.identifiers.partition_point(|it| it.start < edge));
                let visible = code.identifiers[first..end.max(first)].iter().filter(|span| !source.hides(span));
                let uses = visible.map(|span| code.slice(span)).filter(|used| *used != name).collect();
                let mut evidence = of_file.about(&part, &mut scanner);
                let is_test = part.id.is_some_and(|id| code.is_marked_as_test(id));
                evidence.other -= if is_test { Role::Test } else { role }.handicap(&self.query, of_file.is_spelled());
                all.push(Candidate { file, part, name, uses, evidence });
            }
        }
        (0..BY_TERMS.len()).for_each(|kind| normalise(all.iter_mut().map(|it| &mut it.evidence.by_terms[kind])));
        spread(&mut all);
        let best = all.iter().filter(|it| it.evidence.is_touched).map(Candidate::log_odds).fold(f32::MIN, f32::max);
        let scored = |it: Candidate| Ranked {
            score: if it.evidence.is_touched { (it.log_odds() - best).exp() } else { 0.0 },
            file: it.file,
            is_named: it.evidence.is_named,
            part: it.part,
        };
        let mut ranked: Vec<Ranked> = all.into_iter().map(scored).collect();
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score).then(b.part.is_leaf.cmp(&a.part.is_leaf)));
        ranked
    }
}
