//! Which lines of a place the words of a task are about.

use std::collections::{HashMap, HashSet};

use crate::scope::{Place, Released, WorkingCopy};
use crate::words;

/// More than one word, even one that no other line has.
const LEAST_SCORE: f32 = 1.25;
const CLEAR_LEAD: f32 = 1.5;

/// How much each line shares with `words`. A word counts for less the more lines have it.
pub(super) fn scores(lines: &[&str], words: &str) -> Vec<f32> {
    let terms = |text| -> HashSet<String> {
        let is_no_word = |it: &&str| !it.is_ascii() || words::looks_like_code(it);
        words::stems(text)
            .into_iter()
            .chain(words::tokens(text).into_iter().filter(is_no_word).map(str::to_owned))
            .collect()
    };
    let wanted = terms(words);
    let shared: Vec<HashSet<String>> = lines.iter().map(|line| &terms(line) & &wanted).collect();
    let mut holders: HashMap<&String, f32> = HashMap::new();
    shared.iter().flatten().for_each(|term| *holders.entry(term).or_default() += 1.0);
    shared.iter().map(|terms| terms.iter().map(|term| holders[term].recip()).sum()).collect()
}

/// The statement of a function that shares far more with the `task` than any other does. There is none if a comment or
/// the header shares as much, since the task may then be about those.
pub fn likeliest_line(copy: &WorkingCopy, place: &Place, task: &str) -> Option<Released> {
    let (code, shown) = (copy.code(), place.shown(copy));
    let definition = &code.definitions[place.definition_in(code)?];
    let body = definition.body.as_ref().filter(|_| definition.kind.is_callable())?;
    let is_statement = |line: &str| {
        let found = code.slice(body).find(line).map(|at| body.start + at);
        found.is_some_and(|at| !code.is_in_comment(at) && !code.is_in_string(at + 1))
    };
    let lines: Vec<&str> = shown.as_str().lines().map(str::trim).collect();
    let mut ranked: Vec<(f32, &str)> = scores(&lines, task).into_iter().zip(lines).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let [(best, line), (next, _), ..] = ranked[..] else { return None };
    let rival = ranked[1..].iter().find(|(_, other)| is_statement(other)).map_or(0.0, |(score, _)| *score);
    let is_clear = best >= LEAST_SCORE && best > next && best >= rival * CLEAR_LEAD;
    Some(Released::fill("{}\n", &[&shown.part(line).filter(|_| is_clear && is_statement(line))?]))
}
