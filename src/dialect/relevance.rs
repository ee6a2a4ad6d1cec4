//! How large a place is, and which of its lines the words of a task are about.

use std::collections::HashSet;

use crate::index::rank::Survey;
use crate::scope::{Place, Released, WorkingCopy};
use crate::tokens::{self, Budget};

const LINES_AROUND: usize = 4;

/// The `text` of the place, or if it takes more than `room` tokens its first lines and those around the lines that fit the query best.
pub fn shortened(copy: &WorkingCopy, place: &Place, text: Released, survey: &Survey, room: usize) -> Released {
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

/// How many tokens it is likely to take to write a place in full.
pub fn likely_reply(copy: &WorkingCopy, place: &Place) -> usize {
    match place.shown(copy).tokens() {
        0 => 1000,
        tokens => tokens * 6 / 5 + 200,
    }
}
