//! Applies a hunk to the text that the model was shown. Old lines that are there twice, or not at all, are refused.

use std::ops::Range;

use super::hunks::Hunk;
use crate::splice::Refusal;
use crate::syntax::lines::leading_space;
use crate::words;

pub fn filled<'t>(lines: &[&'t str]) -> Vec<&'t str> {
    lines.iter().copied().filter(|line| !line.trim().is_empty()).collect()
}

/// Without the spaces and quotes that a model may change as it copies.
fn significant(line: &str) -> impl Iterator<Item = char> {
    line.chars().filter(|c| !c.is_whitespace() && !"'\"‘’“”".contains(*c))
}

/// Where the lines `wanted` stand in `text`, blank lines aside. The strictest comparison that finds any decides.
pub fn places(text: &[&str], wanted: &[&str]) -> Vec<Range<usize>> {
    let (wanted, rows) =
        (filled(wanted), (0..text.len()).filter(|&row| !text[row].trim().is_empty()).collect::<Vec<_>>());
    let comparisons: [fn(&str, &str) -> bool; 3] =
        [|a, b| a.trim_end() == b.trim_end(), |a, b| a.trim() == b.trim(), |a, b| significant(a).eq(significant(b))];
    let found = |is_same: fn(&str, &str) -> bool| -> Vec<Range<usize>> {
        let fits = |rows: &&[usize]| rows.iter().zip(&wanted).all(|(&row, line)| is_same(text[row], line));
        rows.windows(wanted.len().max(1)).filter(fits).map(|rows| rows[0]..rows[rows.len() - 1] + 1).collect()
    };
    comparisons
        .into_iter()
        .filter(|_| !wanted.is_empty())
        .map(found)
        .find(|places| !places.is_empty())
        .unwrap_or_default()
}

/// The same, where `...` among the old lines stands for all between those before it and those after it.
pub fn places_with_gap(text: &[&str], old: &[&str]) -> Vec<Range<usize>> {
    let (plain, gap) = (places(text, old), old.iter().position(|line| line.trim() == "..."));
    let Some(gap) = gap.filter(|_| plain.is_empty()) else { return plain };
    let to_end = |head: Range<usize>| {
        let tails = places(&text[head.end..], &old[gap + 1..]);
        tails.into_iter().map(move |tail| head.start..head.end + tail.end)
    };
    places(text, &old[..gap]).into_iter().flat_map(to_end).collect()
}

/// A model that writes a change as often as its old lines are there means each of them. `times` is how often.
pub fn apply(text: &str, hunk: &Hunk, times: usize) -> Result<String, Refusal> {
    let mut lines: Vec<&str> = text.lines().collect();
    let (old, found) = (filled(&hunk.old), places_with_gap(&lines, &hunk.old));
    let refusal = |count| Refusal::Anchor { line: words::headline(old.first().unwrap_or(&"").trim(), 80), count };
    if let ([], [piece], [replacement]) = (&found[..], &old[..], &filled(&hunk.new)[..]) {
        let at: Vec<usize> = words::occurrences(text, piece.trim()).collect();
        let [at] = at[..] else { return Err(refusal(at.len())) };
        return Ok([&text[..at], replacement.trim(), &text[at + piece.trim().len()..]].concat());
    }
    let is_each = found.len() == times && found.windows(2).all(|pair| pair[0].end <= pair[1].start);
    if found.len() != 1 && !is_each {
        return Err(refusal(found.len()));
    }
    let blank_at_ends = |lines: &[&str]| {
        let is_blank = |line: &&&str| line.trim().is_empty();
        (lines.iter().take_while(is_blank).count(), lines.iter().rev().take_while(is_blank).count())
    };
    let ((old_before, old_after), (before, after)) = (blank_at_ends(&hunk.old), blank_at_ends(&hunk.new));
    let start = before.min(old_before);
    let new = &hunk.new[start..(hunk.new.len() - after.min(old_after)).max(start)];
    let replacements: Vec<_> = found.into_iter().map(|rows| fitted(&lines, rows, old[0], new)).collect();
    for (rows, new) in replacements.iter().rev() {
        lines.splice(rows.clone(), new.iter().map(String::as_str));
    }
    Ok(lines.join("\n"))
}

/// The rows that `new` replaces, and `new` at their indentation. New lines that run on into the text take its place.
fn fitted(text: &[&str], mut rows: Range<usize>, first_old: &str, new: &[&str]) -> (Range<usize>, Vec<String>) {
    let is_same = |a: &[&str], b: &[&str]| a.iter().map(|line| line.trim()).eq(b.iter().map(|line| line.trim()));
    let is_telling = |lines: &[&str]| lines.iter().any(|line| line.contains(char::is_alphanumeric));
    let spare = new.len().saturating_sub(1);
    let repeats_before =
        |&count: &usize| is_same(&new[..count], &text[rows.start - count..rows.start]) && is_telling(&new[..count]);
    let before = (1..=spare.min(rows.start)).rfind(repeats_before).unwrap_or(0);
    let repeats_after = |&count: &usize| {
        let end = &new[new.len() - count..];
        is_same(end, &text[rows.end..rows.end + count])
            && is_telling(end)
            && !is_same(end, &text[rows.end.saturating_sub(count)..rows.end])
    };
    let after = (1..=(spare - before).min(text.len() - rows.end)).rfind(repeats_after).unwrap_or(0);
    let is_moved = leading_space(first_old) != leading_space(text[rows.start]);
    rows = rows.start - before..rows.end + after;
    let (margin, own) = (leading_space(text[rows.start]), filled(new).first().map_or("", |line| leading_space(line)));
    let moved = |line: &&str| match line.strip_prefix(own).filter(|_| is_moved && !line.trim().is_empty()) {
        Some(rest) => format!("{margin}{rest}"),
        None if is_moved && !line.trim().is_empty() => {
            let lacking = own.len().saturating_sub(leading_space(line).len());
            format!("{}{}", &margin[..margin.len().saturating_sub(lacking)], line.trim_start())
        }
        None => (*line).to_owned(),
    };
    (rows, new.iter().map(moved).collect())
}
