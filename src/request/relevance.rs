//! Which lines of a place the words of a task are about.

use std::collections::HashSet;

use crate::index::rank::Survey;
use crate::scope::{Place, Released, WorkingCopy};
use crate::tokens::{self, Budget};

const CLEAR_LEAD: f32 = 1.5;
const LINES_AROUND: usize = 4;

/// The place, or if it takes more than `room` tokens its first lines and those around the lines that fit the query best.
pub fn shortened(copy: &WorkingCopy, place: &Place, survey: &Survey, room: usize) -> Released {
    let text = place.shown(copy);
    if text.tokens() <= room {
        return text;
    }
    let (code, lines): (_, Vec<&str>) = (copy.code(), text.as_str().lines().collect());
    // Documentation has the words of any task, and the fault is seldom there.
    let definition = place.definition_in(code).map(|id| &code.definitions[id]);
    let documentation =
        definition.iter().flat_map(|it| it.docstring.clone().into_iter().chain(Some(it.span.start..it.bare.start)));
    let prose: HashSet<&str> = documentation
        .flat_map(|span| code.slice(&span).lines())
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let is_code = |row: &usize| !prose.contains(lines[*row].trim());
    let rows: Vec<usize> = (0..lines.len())
        .filter(is_code)
        .filter(|&row| row == 0 || is_code(&(row - 1)) || !lines[row].trim().is_empty())
        .collect();
    let scores = survey.score_lines(rows.iter().map(|&row| lines[row]));
    let mut best: Vec<usize> = (0..rows.len()).collect();
    best.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let (mut is_shown, mut budget) = (vec![false; lines.len()], Budget(room));
    let (first, second) = (best.first().map(|&at| (at, LINES_AROUND)), (!rows.is_empty()).then_some((0, 1)));
    for (at, around) in first.into_iter().chain(second).chain(best.iter().map(|&at| (at, LINES_AROUND))) {
        let around = &rows[at.saturating_sub(around)..rows.len().min(at + around + 1)];
        if budget.spend(around.iter().filter(|&&row| !is_shown[row]).map(|&row| tokens::estimate(lines[row]) + 1).sum())
        {
            around.iter().for_each(|&row| is_shown[row] = true);
        }
    }
    let stretch = |rows: &[usize]| match is_shown[rows[0]] {
        true => text.part(&lines[rows[0]..=rows[rows.len() - 1]].join("\n")).unwrap_or_default(),
        false => Released::fixed("..."),
    };
    let all: Vec<usize> = (0..lines.len()).collect();
    Released::join(&all.chunk_by(|&a, &b| is_shown[a] == is_shown[b]).map(stretch).collect::<Vec<_>>(), "\n")
}

/// The statement of a function that shares far more with the `task` than any other does. There is none if a comment or
/// the header shares as much, since the task may then be about those.
pub fn likeliest_line(copy: &WorkingCopy, place: &Place, task: &str) -> Option<Released> {
    let (code, shown) = (copy.code(), place.shown(copy));
    let definition = &code.definitions[place.definition_in(code)?];
    let (Some(body), true) = (&definition.body, definition.kind.is_callable()) else { return None };
    let is_statement = |line: &str| {
        let found = code.slice(body).find(line).map(|at| body.start + at);
        found.is_some_and(|at| !code.is_in_comment(at) && !code.is_in_string(at + 1))
    };
    let lines: Vec<&str> = shown.as_str().lines().map(str::trim).collect();
    let survey = Survey::of_lines(&lines, task);
    let mut ranked: Vec<(f32, &str)> = survey.score_lines(lines.iter().copied()).into_iter().zip(lines).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let [(best, line), (next, _), ..] = ranked[..] else { return None };
    let rival = ranked[1..].iter().find(|(_, other)| is_statement(other)).map_or(0.0, |(score, _)| *score);
    let is_clear = survey.words_in(line) > 1 && best > next && best >= rival * CLEAR_LEAD;
    if is_clear && is_statement(line) { Some(Released::fill("{}\n", &[&shown.part(line)?])) } else { None }
}
