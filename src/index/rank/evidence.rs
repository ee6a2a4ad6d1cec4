//! What speaks for one part being the place that a query is about, and how much each kind of that counts.
//!
//! The weights are logarithms of odds. They were fitted on half of the public issues and commits in
//! `docs/performance.md` and rounded, except `IS_FUNCTION`: those sets hold only functions, which would inflate it.

use super::query::{Form, Term, telling_parts};
use super::scanner::{Found, Scanner};
use super::survey::{Among, PASSAGE};
use super::{Part, Survey};
use crate::index::Source;
use crate::syntax::{DefinitionKind, lines};
use crate::words;

/// Of the query's terms, each kind as a share of what the best part has. The order is that of `Evidence::by_terms`.
pub const BY_TERMS: [f32; 9] = [3.0, 1.0, 0.5, 1.0, 1.0, 1.0, 3.0, 0.5, 1.5];
/// The first six of those are about the part itself, and the others about its file.
const OF_THE_PART: usize = 6;
const IS_NAMED: f32 = 0.5;
const IS_NAMED_AS_CODE: f32 = 0.5;
const OWNER_IS_NAMED: f32 = 0.5;
const IS_NAMED_WITH_OWNER: f32 = 1.0;
const PATH_IS_SPELLED: f32 = 1.0;
/// Not fitted: it is for short prompts such as "Fix the typo in README.md", which those sets lack.
const FILE_IS_NAMED_IN_TITLE: f32 = 4.0;
const IS_INNERMOST_FRAME: f32 = 1.5;
const IS_FUNCTION: f32 = 1.0;
/// Times the logarithm of its length. More code holds more faults.
const LENGTH: f32 = 0.7;
const LONGEST_COUNTED: usize = 6000;

pub struct Evidence {
    pub by_terms: [f32; 9],
    /// All the rest, weighed already.
    pub other: f32,
    pub is_named: bool,
    /// Whether it has anything of the query at all.
    pub is_touched: bool,
}

/// What all the parts of one file share.
pub struct FileEvidence<'s> {
    survey: &'s Survey,
    source: &'s Source,
    found: Found,
    by_terms: [f32; 3],
    /// How many names of its path the query spells.
    spelled: usize,
    is_named_in_title: bool,
}

fn of_title(term: &Term) -> f32 {
    if term.is_in_title && term.form != Form::Pair { 1.0 } else { 0.0 }
}

fn weight_if(holds: bool, weight: f32) -> f32 {
    if holds { weight } else { 0.0 }
}

impl<'s> FileEvidence<'s> {
    pub fn of(survey: &'s Survey, source: &'s Source, scanner: &mut Scanner) -> Self {
        let (found, path, bytes) = (scanner.scan(&source.searchable()), &source.path, source.code.text.len());
        let (counts, length) = (found.counts_in(&(0..bytes)), bytes as f32 / survey.mean_file_length);
        let in_path = scanner.counts(path.as_str().trim_end_matches(path.extension()));
        let by_terms = [
            survey.bm25(&counts, Among::Files, length, of_title),
            survey.bm25(&counts, Among::Files, length, Term::weight),
            survey.bm25(&in_path, Among::Paths, 1.0, Term::weight),
        ];
        Self {
            survey,
            source,
            found,
            by_terms,
            spelled: survey.query.spells(path),
            is_named_in_title: survey.query.title_names_file(path),
        }
    }

    pub fn is_spelled(&self) -> bool {
        self.spelled > 0
    }

    /// A name counts by how many of its own words the query has, too: `heal` fits "heal" better than `heal_all` does.
    fn in_name(&self, name: &str, scanner: &mut Scanner, weight: fn(&Term) -> f32) -> f32 {
        let counts = scanner.counts(name);
        let shared = counts.iter().filter(|(term, _)| self.survey.query.terms[*term].form == Form::Stem).count();
        let all = words::identifiers(name).flat_map(telling_parts).count();
        self.survey.bm25(&counts, Among::Passages, 1.0, weight) * shared as f32 / all.max(shared).max(1) as f32
    }

    /// How far from the innermost frame of a traceback the part is. The file may have shifted since, so its name counts.
    fn depth_of(&self, part: &Part, name: &str) -> Option<usize> {
        let (text, mut frames) = (&self.source.code.text, self.survey.query.frames_in(&self.source.path));
        let holds =
            |line| lines::span_of_line(text, line).is_some_and(|line| part.own.contains(&(line.end.max(1) - 1)));
        frames
            .find(|(_, at, row)| row.get(at.end..).is_some_and(|rest| words::mentions(rest, name)) || holds(at.line))
            .map(|it| it.0)
    }

    pub fn about(&self, part: &Part, scanner: &mut Scanner) -> Evidence {
        let (survey, query) = (self.survey, &self.survey.query);
        let definition = part.id.map(|id| &self.source.code.definitions[id]);
        let owner = definition.and_then(|it| it.owner()).unwrap_or("");
        let name = definition
            .filter(|it| !matches!(it.kind, DefinitionKind::Lines | DefinitionKind::Item))
            .map_or("", |it| it.name());
        let (counts, length) = (self.found.counts_in(&part.own), part.own.len() as f32 / PASSAGE as f32);
        let in_text =
            |form| survey.bm25(&counts, Among::Passages, length, |term| weight_if(term.form == form, term.weight()));
        let [file_by_title, file, path] = self.by_terms;
        let by_terms = [
            in_text(Form::Stem),
            in_text(Form::Pair),
            in_text(Form::Whole),
            survey.bm25(&counts, Among::Passages, length, of_title),
            self.in_name(name, scanner, of_title),
            self.in_name(owner, scanner, Term::weight),
            file_by_title,
            file,
            path,
        ];
        let is_named = match name.contains(|c| !words::is_identifier_char(c)) {
            true => words::mentions(&query.text, name),
            false => query.names.contains_key(name),
        };
        let qualifier = if owner.is_empty() { self.source.path.stem() } else { owner };
        let depth = self.depth_of(part, name);
        let other = weight_if(is_named, IS_NAMED)
            + IS_NAMED_AS_CODE * survey.worth_of_name(name)
            + OWNER_IS_NAMED * survey.worth_of_name(owner)
            + weight_if(query.joins(qualifier, name), IS_NAMED_WITH_OWNER)
            + PATH_IS_SPELLED * self.spelled.min(2) as f32 / 2.0
            + weight_if(self.is_named_in_title, FILE_IS_NAMED_IN_TITLE)
            + depth.map_or(0.0, |depth| IS_INNERMOST_FRAME / (1.0 + depth as f32).sqrt())
            + weight_if(definition.is_some_and(|it| it.kind.is_callable()), IS_FUNCTION)
            + LENGTH * (1.0 + part.own.len().min(LONGEST_COUNTED) as f32 / 100.0).ln();
        let has_terms = by_terms[..OF_THE_PART].iter().any(|share| *share > 0.0);
        Evidence {
            by_terms,
            other,
            is_named,
            is_touched: has_terms || is_named || depth.is_some() || self.is_spelled(),
        }
    }
}
