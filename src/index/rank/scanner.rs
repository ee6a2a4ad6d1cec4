//! Finds the terms of a query in a text.

use foldhash::{HashMap, HashMapExt, HashSet};

use super::Query;
use super::query::{TermId, telling_parts, whole_name, words_of};
use crate::syntax::Span;
use crate::words;

/// Longer words are data, and remembering each would take memory for nothing.
const LONGEST_WORD: usize = 80;

/// What one word of a text comes to.
struct Word {
    /// `None` for a part that the query lacks.
    stems: Vec<Option<TermId>>,
    whole: Option<TermId>,
    is_quoted_name: bool,
}

pub struct Scanner<'q> {
    query: &'q Query,
    /// Code repeats its words, and stemming is the slow part.
    words: HashMap<String, Word>,
    /// A stem starts as its word does, so most words need no stemming at all.
    openings: HashSet<&'q [u8]>,
    is_ascii: bool,
}

/// How often each term occurs, by term.
pub type Counts = Vec<(TermId, f32)>;

pub fn counted(mut terms: Vec<TermId>) -> Counts {
    terms.sort_unstable();
    terms.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as f32)).collect()
}

#[derive(Default)]
pub struct Found {
    /// Each term with where its word starts, in order.
    pub terms: Vec<(usize, TermId)>,
    /// Where a name stands that the query has as code.
    pub names: Vec<Span>,
}

impl Found {
    pub fn counts_in(&self, span: &Span) -> Counts {
        let [first, end] = [span.start, span.end].map(|edge| self.terms.partition_point(|&(at, _)| at < edge));
        counted(self.terms[first..end.max(first)].iter().map(|&(_, term)| term).collect())
    }
}

fn opening(word: &str) -> &[u8] {
    &word.as_bytes()[..word.len().min(2)]
}

/// Several times as quick as `words_of`, above all on translations.
fn ascii_words_of(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (bytes, mut done) = (text.as_bytes(), 0);
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    std::iter::from_fn(move || {
        let start = done + bytes[done..].iter().position(is_letter)?;
        done = start + bytes[start..].iter().take_while(|byte| is_letter(byte)).count();
        Some((start, &text[start..done]))
    })
}

impl<'q> Scanner<'q> {
    pub fn new(query: &'q Query) -> Self {
        let openings = query.stems.keys().map(|stem| opening(stem)).collect();
        Self { query, words: HashMap::new(), openings, is_ascii: query.stems.keys().all(|stem| stem.is_ascii()) }
    }

    fn learn(&self, word: &str) -> Word {
        let query = self.query;
        let stem = |part: String| match self.openings.contains(opening(&part)) {
            true => query.stems.get(&words::stem(&part)).copied(),
            false => None,
        };
        Word {
            stems: telling_parts(word).map(stem).collect(),
            whole: whole_name(word).and_then(|name| query.wholes.get(&name).copied()),
            is_quoted_name: query.names.get(word).is_some_and(|mention| mention.is_code),
        }
    }

    pub fn scan(&mut self, text: &str) -> Found {
        if self.is_ascii { self.scan_words(ascii_words_of(text)) } else { self.scan_words(words_of(text)) }
    }

    fn scan_words<'t>(&mut self, words: impl Iterator<Item = (usize, &'t str)>) -> Found {
        let (mut found, mut previous) = (Found::default(), None);
        for (at, written) in words.filter(|(_, word)| word.len() <= LONGEST_WORD) {
            let word = match self.words.get(written) {
                Some(word) => word,
                None => {
                    let word = self.learn(written);
                    self.words.entry(written.to_owned()).or_insert(word)
                }
            };
            for &stem in &word.stems {
                let pair = previous.zip(stem).and_then(|pair| self.query.pairs.get(&pair).copied());
                found.terms.extend(stem.into_iter().chain(pair).map(|term| (at, term)));
                previous = stem;
            }
            found.terms.extend(word.whole.map(|term| (at, term)));
            if word.is_quoted_name {
                found.names.push(at..at + written.len());
            }
        }
        found
    }

    pub fn counts(&mut self, text: &str) -> Counts {
        self.scan(text).counts_in(&(0..text.len()))
    }
}
