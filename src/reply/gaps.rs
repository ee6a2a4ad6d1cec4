//! Fills a line such as `# ... rest unchanged` with the lines that it stands for.
//!
//! Those are the old lines between the last line before it and the first line after it that are in the old text, each
//! in one place only. A new line beside the gap that looks like one of them may be its new version, so then the gap is
//! not filled.

use super::patch::places;
use crate::syntax::lines::leading_space;
use crate::words::{likeness, tokens};

const ALIKE: f32 = 0.5;
const MOST_LINES_COMPARED: usize = 6;
/// How many lines a reply must copy before the rest is taken to be a copy too.
const LINES_IN_STEP: usize = 2;
/// With more bytes than this after its last line break, no line of a reply has just ended.
const LONGEST_TOKEN: usize = 24;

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

/// A reply that goes on from the first `head` bytes of `old`, with the rest of `old` after it and its fence closed.
/// `None` until it has changed something, has passed the row `last`, and copies the old lines again.
pub fn with_tail(old: &str, head: usize, last: usize, reply: &str) -> Option<String> {
    let written = &reply[..=reply.rfind('\n')?];
    // A reply that has a fence has either ended, or begun afresh.
    if written.contains("```") || reply.len() - written.len() > LONGEST_TOKEN {
        return None;
    }
    let so_far = format!("{}{written}", &old[..head]);
    let (old, new): (Vec<&str>, Vec<&str>) = (old.lines().collect(), so_far.lines().collect());
    let mut worded = (0..new.len()).rev().filter(|&row| new[row].contains(char::is_alphanumeric));
    let start = worded.nth(LINES_IN_STEP - 1).filter(|_| !new[new.len() - 1].trim().is_empty())?;
    let [copied] = &places(&old, &new[start..])[..] else { return None };
    let is_in_step = leading_space(old[copied.start]) == leading_space(new[start]);
    let has_changed = tokens(&old[..copied.end].join("\n")) != tokens(&so_far);
    (is_in_step && has_changed && copied.end > last)
        .then(|| format!("{written}{}\n```\n", old[copied.end..].join("\n")))
}

/// Whether a reply that was begun in the middle of `old` closes its fence with many lines still to come.
pub fn stops_short(old: &str, head: usize, reply: &str) -> bool {
    let written = reply.split("```").next().unwrap_or("");
    let is_afresh = written.trim().is_empty() && reply.matches("```").count() > 1;
    !is_afresh && written.lines().count() + 2 < old[head..].lines().count()
}
