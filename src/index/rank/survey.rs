//! One pass over the text of all files: how rare each term of a query is, and which files are worth parsing.

use std::collections::{HashMap, HashSet};

use super::Query;
use super::query::{Form, Term};
use super::role::Role;
use super::scanner::{Counts, Scanner};
use crate::index::occurrences::looks_defined;
use crate::index::{Index, Source};
use crate::project::RelPath;

/// About as long as a function. Rarity is counted over stretches of this many bytes.
pub(super) const PASSAGE: usize = 1200;
/// Only this much of a file is searched. What is longer is data or generated.
const MOST_BYTES_SEARCHED: usize = 1 << 20;
const MOST_FILES_PARSED: usize = 80;
const MOST_BYTES_PARSED: usize = 1_200_000;
/// BM25's two constants: how soon a repeated term stops counting, and how much length counts against a text.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.75;

/// The texts among which a term is rare or common.
#[derive(Clone, Copy)]
pub(super) enum Among {
    Passages,
    Files,
    Paths,
}

struct Skimmed {
    path: RelPath,
    length: usize,
    counts: Counts,
    passages: Vec<Counts>,
    in_path: Counts,
    /// The query's names that it seems to define.
    defined: HashSet<String>,
}

pub struct Survey {
    pub query: Query,
    /// For each term, among passages, among files and among paths.
    pub(super) rarity: [Vec<f32>; 3],
    pub(super) mean_file_length: f32,
    /// How many files seem to define each name of the query.
    pub(super) definers: HashMap<String, f32>,
    /// The likeliest first, each with its length and whether it has anything of the query.
    files: Vec<(RelPath, usize, bool)>,
}

fn skim(scanner: &mut Scanner, path: &RelPath, text: &str) -> Skimmed {
    let text = &text[..text.floor_char_boundary(MOST_BYTES_SEARCHED)];
    let found = scanner.scan(text);
    Skimmed {
        path: path.clone(),
        length: text.len(),
        counts: found.counts_in(&(0..text.len())),
        passages: (0..text.len()).step_by(PASSAGE).map(|start| found.counts_in(&(start..start + PASSAGE))).collect(),
        in_path: scanner.counts(path.as_str().trim_end_matches(path.extension())),
        defined: found
            .names
            .iter()
            .filter(|span| looks_defined(text, span))
            .map(|span| text[span.clone()].to_owned())
            .collect(),
    }
}

/// Divides by the largest, so that evidence of every kind runs from 0 to 1.
pub(super) fn normalise<'v>(values: impl Iterator<Item = &'v mut f32>) {
    let mut values: Vec<&mut f32> = values.collect();
    let largest = values.iter().map(|value| **value).fold(f32::MIN_POSITIVE, f32::max);
    values.iter_mut().for_each(|value| **value /= largest);
}

impl Survey {
    pub fn of(index: &Index, text: &str) -> Self {
        let query = Query::new(text);
        let files =
            index.skim_with(|_| true, || Scanner::new(&query), |scanner, path, text| Some(skim(scanner, path, text)));
        Self::from(query, files)
    }

    /// Of files as a run holds them.
    pub fn among(sources: &[&Source], text: &str) -> Self {
        let query = Query::new(text);
        let mut scanner = Scanner::new(&query);
        let files = sources.iter().map(|source| skim(&mut scanner, &source.path, &source.searchable())).collect();
        Self::from(query, files)
    }

    /// With each line as a text of its own.
    pub fn of_lines(lines: &[&str], text: &str) -> Self {
        let query = Query::new(text);
        let mut scanner = Scanner::new(&query);
        let files = lines.iter().map(|line| skim(&mut scanner, &RelPath::default(), line)).collect();
        Self::from(query, files)
    }

    fn from(query: Query, files: Vec<Skimmed>) -> Self {
        let roles: Vec<Role> = files.iter().map(|file| Role::of(&file.path)).collect();
        // A word is rare if the code seldom has it, however often the tests and the manual do.
        let shares = || roles.iter().map(|role| if *role == Role::Code { 1.0 } else { 0.1 });
        let rarity = |texts: fn(&Skimmed) -> &[Counts]| {
            let (mut holders, mut all) = (vec![0.0_f32; query.terms.len()], 0.0_f32);
            for (counts, share) in
                files.iter().zip(shares()).flat_map(|(file, share)| texts(file).iter().map(move |it| (it, share)))
            {
                all += share;
                counts.iter().for_each(|&(term, _)| holders[term] += share);
            }
            holders.into_iter().map(|holders| (1.0 + (all - holders + 0.5) / (holders + 0.5)).ln()).collect()
        };
        let rarity = [
            rarity(|it| &it.passages),
            rarity(|it| std::slice::from_ref(&it.counts)),
            rarity(|it| std::slice::from_ref(&it.in_path)),
        ];
        let lengths = files.iter().zip(shares()).map(|(file, share)| file.length as f32 * share);
        let mean_file_length = (lengths.sum::<f32>() / shares().sum::<f32>().max(0.1)).max(1.0);
        let mut definers = HashMap::new();
        for (file, share) in files.iter().zip(shares()) {
            file.defined.iter().for_each(|name| *definers.entry(name.clone()).or_default() += share);
        }
        let mut survey = Self { query, rarity, mean_file_length, definers, files: Vec::new() };
        survey.order(files, &roles);
        survey
    }

    fn order(&mut self, files: Vec<Skimmed>, roles: &[Role]) {
        let evidence = |file: &Skimmed| {
            let passages = file.passages.iter().map(|counts| self.bm25(counts, Among::Passages, 1.0, Term::weight));
            let mut defined: Vec<f32> = file.defined.iter().map(|name| self.worth_of_name(name)).collect();
            defined.sort_by(f32::total_cmp);
            [
                self.bm25(&file.counts, Among::Files, file.length as f32 / self.mean_file_length, Term::weight),
                passages.fold(0.0, f32::max),
                self.bm25(&file.in_path, Among::Paths, 1.0, Term::weight),
                defined.iter().sum(),
                (self.query.spells(&file.path) + self.query.frames_in(&file.path).count()).min(2) as f32,
            ]
        };
        let mut all: Vec<[f32; 5]> = files.iter().map(evidence).collect();
        (0..5).for_each(|kind| normalise(all.iter_mut().map(|evidence| &mut evidence[kind])));
        let weighed = all.iter().map(|it| 5.0 * it[0] + 4.0 * it[1] + 2.0 * it[2] + 2.0 * it[3] + 3.0 * it[4]);
        let scored: Vec<(f32, Role, Skimmed)> =
            weighed.zip(roles).zip(files).map(|((score, role), file)| (score, *role, file)).collect();
        // A file with nothing of the query comes after all that have something.
        let key = |(score, role, file): &(f32, Role, Skimmed)| {
            (if *score > 0.0 { *score } else { -10.0 }) - role.handicap(&self.query, self.query.spells(&file.path) > 0)
        };
        let mut scored: Vec<_> = scored.into_iter().map(|it| (key(&it), it)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.files = scored.into_iter().map(|(_, (score, _, file))| (file.path, file.length, score > 0.0)).collect();
    }

    /// How much it says that something defines a name which the query has. Many definitions make that less.
    pub(super) fn worth_of_name(&self, name: &str) -> f32 {
        let Some(mention) = self.query.names.get(name).filter(|mention| mention.is_code) else { return 0.0 };
        let place = if mention.is_in_title {
            1.0
        } else if mention.is_in_prose {
            0.7
        } else {
            0.4
        };
        place / self.definers.get(name).map_or(1.0, |definers| definers.max(1.0).sqrt())
    }

    /// `length` is that of the text over the usual one.
    pub(super) fn bm25(&self, counts: &Counts, among: Among, length: f32, weight: impl Fn(&Term) -> f32) -> f32 {
        let damping = SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length);
        let worth = |&(term, count): &(usize, f32)| {
            weight(&self.query.terms[term]) * self.rarity[among as usize][term] * count / (count + damping)
        };
        counts.iter().map(worth).sum()
    }

    /// Every file, the likeliest first.
    pub fn files(&self) -> impl Iterator<Item = &RelPath> {
        self.files.iter().map(|(path, ..)| path)
    }

    /// The likeliest, as many as can be parsed in under a second.
    pub fn worth_parsing(&self) -> impl Iterator<Item = &RelPath> {
        let mut bytes = 0;
        let touched = self.files.iter().take_while(|(.., has_terms)| *has_terms).take(MOST_FILES_PARSED);
        let within = touched.take_while(move |(_, length, _)| {
            bytes += length;
            bytes - length < MOST_BYTES_PARSED
        });
        within.map(|(path, ..)| path)
    }

    /// How many words of the query a line has.
    pub fn words_in(&self, line: &str) -> usize {
        Scanner::new(&self.query)
            .counts(line)
            .iter()
            .filter(|(term, _)| self.query.terms[*term].form == Form::Stem)
            .count()
    }

    /// How much each line shares with the query.
    pub fn score_lines<'l>(&self, lines: impl IntoIterator<Item = &'l str>) -> Vec<f32> {
        let mut scanner = Scanner::new(&self.query);
        lines.into_iter().map(|line| self.bm25(&scanner.counts(line), Among::Passages, 1.0, Term::weight)).collect()
    }
}

impl Term {
    /// A word that the text repeats or has in its first line says more. A pair says little beyond its two words.
    pub(super) fn weight(&self) -> f32 {
        let form = if self.form == Form::Pair { 0.4 } else { 1.0 };
        form * (1.0 + self.count.ln() + if self.is_in_title { 1.5 } else { 0.0 })
    }
}
