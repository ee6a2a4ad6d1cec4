//! Fills a line such as `# ... rest unchanged` with the lines that it stands for.
//!
//! Those are the old lines between the last line before it and the first line after it that are in the old text, each
//! in one place only. A new line beside the gap that looks like one of them may be its new version, so then the gap is
//! not filled.

use super::patch::places;
use crate::syntax::lines::leading_space;
use crate::words::likeness;

const ALIKE: f32 = 0.5;
const MOST_LINES_COMPARED: usize = 6;

/// The row of `old` that the line nearest to the gap repeats, and how many new lines lie between. `near` starts with
/// the line beside the gap, and runs in the same direction as `old`, so both are reversed for what precedes it.
fn anchor(old: &[&str], near: &[&str]) -> Option<Option<(usize, usize)>> {
    let Some(skipped) = near.iter().position(|line| !places(old, &[line]).is_empty()) else { return Some(None) };
    let mut tries =
        (1..=MOST_LINES_COMPARED.min(near.len() - skipped)).map(|count| places(old, &near[skipped..skipped + count]));
    let found = tries.find(|found| found.len() <= 1).filter(|found| found.len() == 1);
    // A closing bracket is everywhere, but one that ends the reply is the one that ends the text.
    let ends_both = near[skipped..].iter().rev().zip(old.iter().rev()).all(|(a, b)| a.trim() == b.trim());
    let at_end = ends_both.then(|| old.len().checked_sub(near.len() - skipped)).flatten();
    Some(Some((found.map(|found| found[0].start).or(at_end)?, skipped)))
}

/// `reply` with the gap that `elided` starts filled from `old`.
pub fn fill(old: &str, reply: &str, elided: &str) -> Option<String> {
    let (old, mut new): (Vec<&str>, Vec<&str>) = (old.lines().collect(), reply.lines().collect());
    let is_gap = |line: &&str| line.trim().starts_with(elided) && (line.trim() == elided || elided.len() > 100);
    let at = new.iter().position(is_gap).filter(|_| !elided.starts_with(char::is_alphanumeric))?;
    let is_filled = |line: &&str| !line.trim().is_empty();
    let before: Vec<&str> = new[..at].iter().rev().copied().filter(is_filled).collect();
    let after: Vec<&str> = new[at + 1..].iter().copied().filter(is_filled).collect();
    let reversed: Vec<&str> = old.iter().rev().copied().collect();
    let (start, new_before) =
        anchor(&reversed, &before)?.map_or((0, before.len()), |(row, skipped)| (old.len() - row, skipped));
    let (end, new_after) =
        anchor(&old[start..], &after)?.map_or((old.len(), after.len()), |(row, skipped)| (start + row, skipped));
    let (hidden, beside) = (&old[start..end], [&before[..new_before], &after[..new_after]].concat());
    let has_version = hidden.iter().any(|line| beside.iter().any(|other| likeness(line, other) >= ALIKE));
    let first = hidden.iter().copied().find(is_filled).filter(|_| !has_version && !beside.iter().any(is_gap))?;
    // The reply may have another margin than the text, or have wrapped the lines in a block.
    let (from, to) = (leading_space(first), leading_space(new[at]));
    let is_level = hidden.iter().copied().filter(is_filled).all(|line| line.starts_with(from));
    let moved = |line: &&str| {
        line.strip_prefix(from)
            .filter(|_| is_level && is_filled(line) && !to.is_empty())
            .map_or((*line).to_owned(), |rest| format!("{to}{rest}"))
    };
    let filling = hidden.iter().map(moved).collect::<Vec<_>>().join("\n");
    new[at] = filling.trim_matches('\n');
    Some(new.join("\n"))
}
