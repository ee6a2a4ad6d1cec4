//! The writable code as the model first sees it.
//!
//! All of it when that is cheap. Otherwise the names in each file, the best-ranked places in full, and the lines of
//! other places that hold the prompt's words.

use std::collections::{BTreeMap, HashMap};

use super::relevance::shortened;
use crate::budgets::Budgets;
use crate::intent::{Ranked, Ranking};
use crate::scope::{FileId, Place, Released, WorkingCopy, Workspace, fill};
use crate::syntax::{DefinitionId, lines};
use crate::tokens::Budget;

/// A definition that holds others, or the top level of a file.
type Parent = (FileId, Option<DefinitionId>);

/// A place is shown only if it has at least this share of the best one's chance.
const CLOSE_TO_BEST: f32 = 0.003;
/// Of the room for code, in percent: what the best place may take, and what any may.
const FOR_THE_BEST: f32 = 12.0;
const FOR_ANY: f32 = 3.5;
/// An excerpt of fewer tokens says too little.
const LEAST_ROOM: usize = 200;
const LONGEST_LINE: usize = 110;
const MOST_LINES_OF_A_PLACE: usize = 3;

pub fn overview(files: &Workspace, among: &[FileId], ranking: &Ranking, budgets: &Budgets) -> Released {
    let whole = |copy: &WorkingCopy| {
        fill("This is {}:\n{}", &[&copy.source().label(), &copy.source().fenced(&Place::File.shown(copy))])
    };
    let is_cheap = among.iter().map(|&file| files[file].code().text.len() / 4).sum::<usize>() <= budgets.whole_files;
    if is_cheap && among.iter().all(|&file| files[file].is_whole()) {
        let all = Released::join(&among.iter().map(|&file| whole(&files[file])).collect::<Vec<_>>(), "\n\n");
        if all.tokens() <= budgets.whole_files {
            return all;
        }
    }
    let (mut budget, mut bodies, mut others) = (Budget(budgets.bodies), Vec::new(), Vec::new());
    for it in ranking.places.iter().filter(|it| it.is_leaf && it.score > 0.0) {
        let (copy, share) = (&files[it.file], (FOR_THE_BEST * it.score.sqrt()).max(FOR_ANY) / 100.0);
        let room = ((budgets.bodies as f32 * share) as usize).max(LEAST_ROOM).min(budget.0);
        let is_wanted = it.score >= CLOSE_TO_BEST && room >= LEAST_ROOM.min(it.span.len() / 4);
        let text = if is_wanted {
            shortened(copy, &it.place, it.place.as_in_file(copy), &ranking.survey, room)
        } else {
            Released::default()
        };
        let body = fill(
            "{}:\n{}",
            &[&Released::join([&it.place.label(copy), &copy.source().label()], " in "), &copy.source().fenced(&text)],
        );
        if !body.is_empty() && budget.spend(body.tokens()) { bodies.push(body) } else { others.push(it) }
    }
    let sections = [
        names(files, among, ranking, Budget(budgets.names)),
        fill(
            "Lines that hold words of the task:\n{}",
            &[&matching_lines(files, others.into_iter(), ranking, budgets.matching_lines)],
        ),
        // The best comes last, nearest to the question.
        Released::join(bodies.iter().rev(), "\n\n"),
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
        let (text, code) = (files[it.file].source().searchable(), files[it.file].code());
        let rows: Vec<(usize, &str)> = lines::with_offsets(&text[it.span.clone()]).collect();
        let weighed = |((offset, line), score): (&(usize, &str), f32)| {
            let at = it.span.start + offset + lines::leading_space(line).len();
            (if code.is_in_comment(at) || code.is_in_string(at) { score / 2.0 } else { score }, it, at)
        };
        let scores = ranking.survey.score_lines(rows.iter().map(|(_, line)| *line));
        let mut own: Vec<_> = rows.iter().zip(scores).map(weighed).filter(|(score, ..)| *score > 0.0).collect();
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
