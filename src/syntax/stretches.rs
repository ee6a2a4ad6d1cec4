//! The parts of a text that has no language: stretches of lines, named by their numbers.

use std::ops::RangeInclusive;

use similar::Algorithm;

use super::{Code, Definition, DefinitionId, DefinitionKind, Span, contains, lines};

/// A text of more lines than this is cut, at a blank line where there is one.
const LONGEST_UNCUT: usize = 60;
const SHORTEST: usize = 15;
const LONGEST: usize = 40;

type Lines = RangeInclusive<usize>;

/// `lines 10-20`, `10-20`, `line 7` or `7`.
pub fn range_in(name: &str) -> Option<Lines> {
    let numbers = name.trim_start_matches("lines ").trim_start_matches("line ");
    let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
    Some(first.trim().parse().ok()?..=last.trim().parse().ok()?).filter(|range| *range.start() > 0 && !range.is_empty())
}

pub fn name_of(range: &Lines) -> String {
    format!("lines {}-{}", range.start(), range.end())
}

fn spans_of_lines(text: &str) -> Vec<Span> {
    lines::with_offsets(text).map(|(at, line)| at..at + line.trim_end_matches(['\r', '\n']).len()).collect()
}

/// The `named` ranges, and stretches of what lies outside them. One that crosses an earlier one is left out.
pub fn cut(text: &str, named: &[Lines]) -> Vec<Definition> {
    let (rows, mut ranges) = (spans_of_lines(text), Vec::<Lines>::new());
    let crosses = |a: &Lines, b: &Lines| a.start() < b.start() && b.start() <= a.end() && a.end() < b.end();
    for range in named.iter().filter(|range| *range.end() <= rows.len()) {
        let is_free = ranges.iter().all(|other| other != range && !crosses(other, range) && !crosses(range, other));
        ranges.extend(is_free.then(|| range.clone()));
    }
    let is_blank = |number: usize| text[rows[number - 1].clone()].trim().is_empty();
    let is_free = |number: usize| number <= rows.len() && !named.iter().any(|range| range.contains(&number));
    let mut first = 1;
    while first <= rows.len() && rows.len() > LONGEST_UNCUT {
        let is_last = |&last: &usize| {
            !is_free(last + 1) || last + 1 - first == LONGEST || (last + 1 - first >= SHORTEST && is_blank(last + 1))
        };
        let last = if is_free(first) && !is_blank(first) { (first..).find(is_last) } else { None };
        ranges.extend(last.map(|last| first..=last));
        first = last.unwrap_or(first) + 1;
    }
    ranges.sort_by_key(|range| (*range.start(), usize::MAX - range.end()));
    nested(ranges.iter().map(|range| (name_of(range), rows[range.start() - 1].start..rows[range.end() - 1].end)))
}

fn nested(stretches: impl Iterator<Item = (String, Span)>) -> Vec<Definition> {
    let (mut parts, mut open): (Vec<Definition>, Vec<DefinitionId>) = Default::default();
    for (name, span) in stretches {
        open.retain(|&outer| contains(&parts[outer].span, &span));
        parts.push(Definition {
            parent: open.last().copied(),
            ..Definition::of_text(DefinitionKind::Lines, vec![name], span)
        });
        open.push(DefinitionId(parts.len() - 1));
    }
    parts
}

/// Where the stretches of `old` stand in `text`. Each keeps its name, so that a grant or a ban stays on its lines.
pub fn follow(old: &Code, text: &str) -> Vec<Definition> {
    let (was, is) = (spans_of_lines(&old.text), spans_of_lines(text));
    let [old_lines, new_lines] = [(&was, old.text.as_str()), (&is, text)]
        .map(|(rows, text)| rows.iter().map(|row| text[row.clone()].trim()).collect::<Vec<_>>());
    // For each old line, the new lines that stand for it.
    let mut now: Vec<std::ops::Range<usize>> = Vec::new();
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
        let (from, to) = (operation.old_range(), operation.new_range());
        now.extend((0..from.len()).map(|step| {
            let start = (to.start + step).min(to.end);
            start..if step + 1 < from.len() { (start + 1).min(to.end) } else { to.end }
        }));
    }
    let row = |at: usize| was.partition_point(|row| row.start <= at) - 1;
    let grows = |part: &&Definition| old.growing.iter().any(|name| name == part.name());
    // Between two that grow, the upper one takes the lines.
    for part in old.definitions.iter().filter(grows) {
        let (first, last) = (row(part.span.start), row(part.span.end));
        now[first].start = first.checked_sub(1).map_or(0, |above| now[above].end);
        now[last].end = now.get(last + 1).map_or(is.len(), |below| below.start);
    }
    let moved = |part: &Definition| {
        let rows = now[row(part.span.start)].start..now[row(part.span.end)].end;
        (!rows.is_empty()).then(|| (part.name().to_owned(), is[rows.start].start..is[rows.end - 1].end))
    };
    nested(old.definitions.iter().filter_map(moved))
}
