//! Orders a sweep by what the targets import and name, and by the prompt's words.

use std::collections::{HashMap, HashSet};
use std::thread;

use super::{Scope, Withheld};
use crate::project::{Project, RelPath};
use crate::words;

/// Only this much of each file is searched.
const SKIMMED_BYTES: usize = 64 * 1024;
const MOST_CLUES: usize = 128;
const MOST_STEMS: usize = 24;
const IMPORTED_FILE: f32 = 40.0;
const NAMED_FILE: f32 = 60.0;
const DEFINING_WORDS: &[&str] =
    &["def", "class", "function", "fn", "func", "fun", "struct", "enum", "interface", "trait", "type", "const", "void"];

/// The words worth finding. Each has one bit in a file's `Hits`.
#[derive(Default)]
struct Clues {
    index: HashMap<String, usize>,
    weights: Vec<f32>,
    imported: HashSet<String>,
    /// Those that also count as part of a longer name.
    stems: Vec<String>,
}

#[derive(Clone, Copy, Default)]
struct Hits {
    used: u128,
    defined: u128,
}

impl Clues {
    fn of_words(text: &str) -> Self {
        let mut clues = Self::default();
        for word in words::identifiers(text) {
            clues.add(word, if words::looks_like_code(word) { 4.0 } else { 1.5 });
        }
        clues
    }

    fn of(scope: &Scope) -> Self {
        let mut clues = Self::of_words(scope.prompt.as_str());
        for copy in &scope.copies {
            let code = copy.code();
            let imports = code.imports.iter().flat_map(|import| words::identifiers(code.slice(&import.span)));
            clues.imported.extend(imports.map(str::to_lowercase));
            let texts = copy
                .granted()
                .into_iter()
                .map(|id| code.text_of(id))
                .chain(copy.is_whole().then_some(code.text.as_str()));
            texts.flat_map(words::identifiers).for_each(|word| clues.add(word, 1.0));
        }
        clues
    }

    fn add(&mut self, word: &str, weight: f32) {
        let word = word.to_lowercase();
        let is_telling = word.len() > 2 && !words::FILLER.contains(&word.as_str());
        if is_telling && self.weights.len() < MOST_CLUES && !self.index.contains_key(&word) {
            self.index.insert(word, self.weights.len());
            self.weights.push(weight);
        }
    }

    fn hits(&self, text: &str) -> Hits {
        let text = text.to_lowercase();
        let (mut hits, mut previous) = (Hits::default(), "");
        for word in words::identifiers(&text) {
            if let Some(&bit) = self.index.get(word) {
                hits.used |= 1 << bit;
                hits.defined |= u128::from(DEFINING_WORDS.contains(&previous)) << bit;
            }
            previous = word;
        }
        for bit in self.stems.iter().filter(|stem| text.contains(*stem)).filter_map(|stem| self.index.get(stem)) {
            hits.used |= 1 << bit;
        }
        hits
    }

    fn skim_all(&self, project: &Project, paths: &[RelPath]) -> Vec<Option<Hits>> {
        let skim = |path: &RelPath| project.skim(path, SKIMMED_BYTES).map(|text| self.hits(&format!("{path} {text}")));
        let share = paths.len().div_ceil(thread::available_parallelism().map_or(1, usize::from)).max(256);
        thread::scope(|threads| {
            let workers: Vec<_> = paths
                .chunks(share)
                .map(|part| threads.spawn(move || part.iter().map(skim).collect::<Vec<_>>()))
                .collect();
            workers
                .into_iter()
                .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        })
    }
}

/// The files that a sweep may read, the most relevant first.
pub fn to_read<'s>(scope: &'s Scope, withheld: &mut Vec<Withheld>) -> Vec<&'s RelPath> {
    by_relevance(scope, &Clues::of(scope), &scope.swept, withheld)
}

/// The unopened files that may be written, the likeliest to need a change first.
pub fn to_write<'s>(scope: &'s Scope, error: &str) -> Vec<&'s RelPath> {
    let text = format!("{} {error}", scope.prompt.as_str());
    let mut clues = Clues::of_words(&text);
    let mut stems = Vec::from_iter(words::stems(&text));
    stems.sort_unstable();
    for stem in stems.into_iter().take(MOST_STEMS) {
        clues.add(&stem, 1.0);
        clues.stems.push(stem);
    }
    by_relevance(scope, &clues, &scope.unopened, &mut Vec::new())
}

fn by_relevance<'s>(
    scope: &Scope,
    clues: &Clues,
    paths: &'s [RelPath],
    withheld: &mut Vec<Withheld>,
) -> Vec<&'s RelPath> {
    let all_hits = clues.skim_all(scope.gate.project, paths);
    // A word that few files hold says more than one that many do.
    let worth = |(bit, weight): (usize, &f32)| {
        let holders = all_hits.iter().flatten().filter(|hits| hits.used >> bit & 1 == 1).count();
        weight * (1.0 + all_hits.len() as f32 / (holders.max(1) as f32)).ln()
    };
    let worths: Vec<f32> = clues.weights.iter().enumerate().map(worth).collect();
    let sum = |bits: u128| -> f32 {
        worths.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, worth)| worth).sum()
    };
    let mut scored = Vec::new();
    for (path, hits) in paths.iter().zip(&all_hits) {
        let Some(hits) = hits else {
            withheld.push(Withheld::file(path, "not text"));
            continue;
        };
        let mut score = sum(hits.used) + 3.0 * sum(hits.defined);
        score += if clues.imported.contains(&path.stem().to_lowercase()) { IMPORTED_FILE } else { 0.0 };
        score += if scope.prompt.as_str().contains(path.file_name()) { NAMED_FILE } else { 0.0 };
        // A target's own file matches every clue, and its outline is sent anyway.
        let is_target = scope.copies.iter().any(|copy| copy.path() == path);
        scored.push((if is_target { score.min(IMPORTED_FILE / 2.0) } else { score }, path));
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().map(|(_, path)| path).collect()
}
