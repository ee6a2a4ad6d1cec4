//! Orders the writable places by how much they share with the words of the prompt and the error.
//!
//! A word is worth more the fewer places have it. For "the late fee is too low", `late_fee` has both words in its name
//! and leads; `total`, which only calls it, follows; a place with neither scores nothing.

use std::collections::{HashMap, HashSet};

use crate::scope::{FileId, Place, Right, WorkingCopy, Workspace};
use crate::syntax::{DefinitionId, DefinitionKind, Span};
use crate::words;

const IN_NAME: f32 = 3.0;
const IN_OWNER_OR_PATH: f32 = 0.7;
/// For a definition that the prompt spells out as only code is spelled.
const NAMED: f32 = 20.0;
/// A text of this many distinct words counts half as much for each.
const LONG_TEXT: f32 = 120.0;
const LONGEST_RECORD: usize = 400;
const CLEAR_LEAD: f32 = 1.5;

#[derive(Clone, Debug)]
pub struct Ranked {
    pub file: FileId,
    pub place: Place,
    /// Where it stands in the file as that was when it was ranked.
    pub span: Span,
    pub id: Option<DefinitionId>,
    pub score: f32,
    /// The part of the score that does not come from being named.
    by_words: f32,
    /// Whether the words hold its very name.
    pub is_named: bool,
    /// False for a class with members, whose score is that of its name alone. A section has text of its own.
    pub is_leaf: bool,
    pub has_members: bool,
}

/// The best first.
pub struct Ranking {
    pub places: Vec<Ranked>,
    /// How much each of the words says, by its stem or, for a name from code, in full.
    worth: HashMap<String, f32>,
}

/// The stems of `text`, and its numbers and names from code as they stand.
fn terms(text: &str) -> HashSet<String> {
    let mut terms = words::stems(text);
    terms.extend(words::identifiers(text).filter(|word| words::looks_like_code(word)).map(str::to_owned));
    terms.extend(
        words::tokens(text).into_iter().filter(|it| it.len() > 2 && it.parse::<u64>().is_ok()).map(str::to_owned),
    );
    terms
}

struct Candidate {
    ranked: Ranked,
    in_name: HashSet<String>,
    around: HashSet<String>,
    in_text: HashSet<String>,
    length: usize,
}

impl Ranking {
    pub fn new(files: &Workspace, among: &[FileId], text: &str) -> Self {
        let wanted = terms(text);
        let candidates: Vec<Candidate> =
            among.iter().flat_map(|&file| candidates(&files[file], file, text, &wanted)).collect();
        let mut holders: HashMap<String, f32> = HashMap::new();
        for candidate in &candidates {
            candidate
                .in_text
                .union(&candidate.in_name)
                .for_each(|term| *holders.entry(term.clone()).or_default() += 1.0);
        }
        let rarity = |holders: f32| ((candidates.len() as f32 + 1.0) / holders).ln();
        let worth: HashMap<String, f32> = holders.into_iter().map(|(term, holders)| (term, rarity(holders))).collect();
        // In a fixed order, so that equal scores stay equal.
        let sum = |terms: &HashSet<String>| {
            let mut worths: Vec<f32> = terms.iter().map(|term| worth.get(term).copied().unwrap_or(1.0)).collect();
            worths.sort_by(f32::total_cmp);
            worths.iter().sum::<f32>()
        };
        let scored = |candidate: &Candidate| {
            let in_text = sum(&candidate.in_text) / (1.0 + candidate.length as f32 / LONG_TEXT);
            let own = IN_NAME * sum(&candidate.in_name) + in_text;
            let around = if own > 0.0 { IN_OWNER_OR_PATH * sum(&candidate.around) } else { 0.0 };
            let score = (candidate.ranked.score + own + around) * if candidate.ranked.is_leaf { 1.0 } else { 0.3 };
            Ranked { score, by_words: own + around, ..candidate.ranked.clone() }
        };
        let mut places: Vec<Ranked> = candidates.iter().map(scored).collect();
        places.sort_by(|a, b| b.score.total_cmp(&a.score).then(b.is_leaf.cmp(&a.is_leaf)));
        Self { places, worth }
    }

    pub fn best_score(&self) -> f32 {
        self.places.first().map_or(0.0, |best| best.score)
    }

    /// The one place that stands out from all others, even without the weight that being named gives.
    pub fn clear_favourite(&self) -> Option<&Ranked> {
        let mut leaves = self.places.iter().filter(|it| it.is_leaf);
        let best = leaves.next().filter(|best| best.by_words > 0.0)?;
        leaves.all(|other| !other.is_named && other.by_words * CLEAR_LEAD <= best.by_words).then_some(best)
    }

    /// How much one line of code shares with the words.
    pub fn score_of_line(&self, line: &str) -> f32 {
        terms(line).iter().filter_map(|term| self.worth.get(term)).sum()
    }
}

fn candidates(copy: &WorkingCopy, file: FileId, text: &str, wanted: &HashSet<String>) -> Vec<Candidate> {
    let code = copy.code();
    // "Withdrawal" meets `withdraw`, and "validation" `valid`.
    let is_wanted = |term: &String| {
        wanted.contains(term)
            || (term.len() >= 5
                && term.chars().all(char::is_alphabetic)
                && wanted.iter().any(|word| word.starts_with(term) && word.len() < term.len() + 6))
    };
    let shared = |text: &str| -> HashSet<String> { terms(text).into_iter().filter(is_wanted).collect() };
    let candidate = |place: Place, span: Span, id: Option<DefinitionId>, has_members: bool| {
        let definition = id.map(|id| &code.definitions[id]);
        let name = definition
            .filter(|_| !id.is_some_and(|id| code.is_constructor(id)))
            .filter(|definition| !matches!(definition.kind, DefinitionKind::Lines | DefinitionKind::Item))
            .map_or("", |definition| definition.name());
        let owner = definition.and_then(|definition| definition.owner()).unwrap_or("");
        let has_own_text = definition.is_none_or(|it| it.kind == DefinitionKind::Section && code.rules().holds_fences);
        // A `<dependency>` is known by what it holds, and is short enough to be shown.
        let is_record = definition.is_some_and(|it| matches!(it.kind, DefinitionKind::Item | DefinitionKind::Element))
            && span.len() < LONGEST_RECORD;
        let is_leaf = !has_members || has_own_text || is_record;
        let first_member = || code.children(id).next().map_or(span.end, |first| code.definitions[first].span.start);
        let own = span.start..if has_members && has_own_text { first_member().max(span.start) } else { span.end };
        let all = if is_leaf { terms(&copy.source().visible(&own)) } else { HashSet::new() };
        let is_named = words::mentions(text, name);
        let is_spelled_as_code =
            |at: usize| text[..at].ends_with(['`', '.', ':', '#']) || text[at + name.len()..].starts_with(['`', '(']);
        let is_code = words::looks_like_code(name) || words::occurrences(text, name).any(is_spelled_as_code);
        let bonus = if is_named && is_code { NAMED } else { f32::from(u8::from(is_named)) * IN_NAME };
        Candidate {
            ranked: Ranked { file, place, span, id, score: bonus, by_words: 0.0, is_named, is_leaf, has_members },
            in_name: shared(name),
            around: shared(&format!("{owner} {}", copy.path().stem())),
            length: all.len(),
            in_text: all.into_iter().filter(is_wanted).collect(),
        }
    };
    let leaves: HashSet<DefinitionId> = copy.leaves().into_iter().collect();
    let is_offered = |&id: &DefinitionId| {
        leaves.contains(&id)
            || (code.definitions[id].kind.is_container() && code.stands_alone(id) && copy.right(id) == Right::Writable)
    };
    let definitions = code.ids().filter(is_offered).map(|id| {
        candidate(Place::definition(copy, id), code.definitions[id].span.clone(), Some(id), !leaves.contains(&id))
    });
    let runs = code.statement_runs().into_iter().filter(|_| copy.is_whole());
    let has_parts = code.children(None).any(|id| code.stands_alone(id));
    let whole =
        (copy.is_whole() && !code.is_program()).then(|| candidate(Place::File, 0..code.text.len(), None, has_parts));
    let whole = whole.filter(|it| !has_parts || !it.in_text.is_empty());
    definitions.chain(runs.map(|run| candidate(Place::statements(copy, &run), run, None, false))).chain(whole).collect()
}
