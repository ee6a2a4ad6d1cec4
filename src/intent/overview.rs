//! The writable code as the model sees it when it plans.
//!
//! All of it when that is cheap. Otherwise the names in each file, the best-ranked places in full, and the lines of
//! other places that hold the prompt's words.

use std::collections::{BTreeMap, HashMap};

use super::Ranking;
use super::rank::Ranked;
use crate::request::{fenced, fill};
use crate::scope::{FileId, Place, Released, WorkingCopy, Workspace};
use crate::syntax::{DefinitionId, lines};
use crate::tokens::Budget;

/// A definition that holds others, or the top level of a file.
type Parent = (FileId, Option<DefinitionId>);

/// A place is shown only if it scores at least this share of the best one.
const CLOSE_TO_BEST: f32 = 0.3;
const LONGEST_LINE: usize = 110;
const MOST_LINES_OF_A_PLACE: usize = 3;

/// How many tokens each part of an overview may take.
#[derive(Clone, Copy)]
pub struct Detail {
    everything: usize,
    names: usize,
    bodies: usize,
    lines: usize,
}

impl Detail {
    /// A quarter to a half of a small window, so that a place and its reply fit beside it.
    pub fn full(window: usize) -> Self {
        let share = |most: usize, part: usize| most.min(window / part);
        Self { everything: share(1500, 4), names: share(2500, 4), bodies: share(700, 8), lines: share(350, 16) }
    }

    pub const BRIEF: Self = Self { everything: 0, names: 120, bodies: 0, lines: 0 };
    /// For a goal that has granted nothing yet.
    pub const NAMES_ONLY: Self = Self { everything: 0, names: 1000, bodies: 0, lines: 0 };
}

pub fn overview(files: &Workspace, among: &[FileId], ranking: &Ranking, detail: Detail) -> Released {
    let whole = |copy: &WorkingCopy| {
        fill("This is {}:\n{}", &[&copy.source().label(), &fenced(copy, &Place::File.shown(copy))])
    };
    let is_cheap = among.iter().map(|&file| files[file].code().text.len() / 4).sum::<usize>() <= detail.everything;
    if is_cheap && among.iter().all(|&file| files[file].is_whole()) {
        let all = Released::join(&among.iter().map(|&file| whole(&files[file])).collect::<Vec<_>>(), "\n\n");
        if all.tokens() <= detail.everything {
            return all;
        }
    }
    let close = || {
        ranking
            .places
            .iter()
            .filter(|it| it.is_leaf && it.score > 0.0 && it.score >= ranking.best_score() * CLOSE_TO_BEST)
    };
    let mut budget = Budget(detail.bodies);
    let (bodies, others): (Vec<&Ranked>, Vec<&Ranked>) = close()
        .partition(|it| it.span.len() / 5 < budget.0 && budget.spend(it.place.shown(&files[it.file]).tokens() + 8));
    let body = |it: &&Ranked| {
        let (copy, label) = (&files[it.file], it.place.label(&files[it.file]));
        fill(
            "{}:\n{}",
            &[&Released::join([&label, &copy.source().label()], " in "), &fenced(copy, &it.place.shown(copy))],
        )
    };
    let weaker = ranking.places.iter().filter(|it| it.is_leaf && it.score > 0.0).skip(close().count());
    let sections = [
        names(files, among, ranking, Budget(detail.names)),
        fill(
            "Lines that hold words of the task:\n{}",
            &[&matching_lines(files, others.into_iter().chain(weaker), ranking, detail.lines)],
        ),
        // The best comes last, nearest to the question.
        Released::join(&bodies.iter().rev().map(body).collect::<Vec<_>>(), "\n\n"),
    ];
    Released::join(&sections, "\n\n")
}

/// One line for each file's top level and for each class. The best-ranked names have first claim on the room.
fn names(files: &Workspace, among: &[FileId], ranking: &Ranking, mut budget: Budget) -> Released {
    let mut rows: BTreeMap<Parent, Vec<(usize, Released)>> = BTreeMap::new();
    let full_names: HashMap<FileId, HashMap<DefinitionId, Released>> =
        among.iter().map(|&file| (file, files[file].source().names().into_iter().collect())).collect();
    for it in &ranking.places {
        let (copy, parent) = (&files[it.file], it.id.and_then(|id| files[it.file].code().definitions[id].parent));
        let name = match it.id {
            Some(id) => full_names[&it.file].get(&id).map(|name| without_owner(name, copy, parent)).unwrap_or_default(),
            None => it.place.label(copy),
        };
        if !name.is_empty() && budget.spend(name.tokens() + 1) {
            rows.entry((it.file, parent)).or_default().push((it.span.start, name));
        }
    }
    let of_file = |&file: &FileId| {
        let row = |((_, parent), names): (&Parent, &Vec<(usize, Released)>)| {
            let mut names = names.clone();
            names.sort_by_key(|(start, _)| *start);
            let list = Released::join(names.iter().map(|(_, name)| name), ", ");
            parent.map_or(list.clone(), |parent| {
                Released::fill("in {}: {}", &[&files[file].source().name(parent), &list])
            })
        };
        let rows: Vec<Released> = rows.iter().filter(|((other, _), _)| *other == file).map(row).collect();
        match (files[file].source().label(), Released::join(&rows, "\n")) {
            (path, rows) if rows.is_empty() => Released::fill("There is also {}.", &[&path]),
            (path, rows) => Released::fill("The parts of {}:\n{}", &[&path, &rows]),
        }
    };
    Released::join(&among.iter().map(of_file).collect::<Vec<_>>(), "\n\n")
}

fn without_owner(name: &Released, copy: &WorkingCopy, parent: Option<DefinitionId>) -> Released {
    let owner = parent.map(|parent| format!("{}.", copy.code().definitions[parent].short_path.join(".")));
    owner.and_then(|owner| name.part(name.as_str().strip_prefix(&owner)?)).unwrap_or_else(|| name.clone())
}

fn matching_lines<'r>(
    files: &Workspace,
    places: impl Iterator<Item = &'r Ranked>,
    ranking: &Ranking,
    room: usize,
) -> Released {
    let mut found: Vec<(f32, &Ranked, usize)> = Vec::new();
    for it in places.take(if room == 0 { 0 } else { 40 }) {
        let (copy, code) = (&files[it.file], files[it.file].code());
        let score = |(offset, line): (usize, &str)| {
            let visible = copy.source().visible(&(it.span.start + offset..it.span.start + offset + line.len()));
            let at = it.span.start + offset + lines::leading_space(line).len();
            (
                ranking.score_of_line(&visible)
                    * if code.is_in_comment(at) || code.is_in_string(at) { 0.5 } else { 1.0 },
                it,
                at,
            )
        };
        let mut own: Vec<_> =
            lines::with_offsets(code.slice(&it.span)).map(score).filter(|(score, ..)| *score > 0.0).collect();
        own.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.extend(own.into_iter().take(MOST_LINES_OF_A_PLACE));
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (least, mut budget) = (found.first().map_or(0.0, |(best, ..)| best * 0.5), Budget(room));
    let row = |&(_, it, at): &(f32, &Ranked, usize)| {
        let copy = &files[it.file];
        let line =
            copy.show_briefly(&(at..lines::end(&copy.code().text, at).min(it.span.end).max(at)), LONGEST_LINE)?;
        let label =
            Some(it.place.label(copy)).filter(|label| !label.is_empty()).unwrap_or_else(|| copy.source().label());
        Some(Released::fill("{}: {}", &[&label, &line]))
    };
    let rows =
        found.iter().filter(|(score, ..)| *score >= least).filter_map(row).filter(|row| budget.spend(row.tokens() + 1));
    Released::join(&rows.collect::<Vec<_>>(), "\n")
}
