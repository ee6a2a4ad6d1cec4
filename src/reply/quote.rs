//! Finds the lines that a small model says must change. It is then shown them as they really are, and rewrites them.

use super::{fences, patch};
use crate::scope::Released;
use crate::splice::Refusal;
use crate::syntax::lines::leading_space;
use crate::words::{self, likeness};

/// A model that quotes more is copying the whole place.
const MOST_QUOTED_LINES: usize = 8;
const ALIKE: f32 = 0.7;

/// The block that `reply` goes on with or opens, once it is closed.
pub fn first_block(reply: &str) -> Option<&str> {
    let (before, after) = reply.split_once("```")?;
    let is_closing = !before.trim().is_empty() && after.lines().next().is_some_and(|tag| tag.trim().is_empty());
    if is_closing { Some(before) } else { fences::split(reply).blocks.first().map(|block| block.code) }
}

pub fn is_copying(reply: &str) -> bool {
    !reply.contains("```") && reply.lines().count() > MOST_QUOTED_LINES
}

/// The lines of `shown` that `reply` quotes, without their margin. One line may be quoted with a slip.
pub fn quoted_lines(shown: &Released, reply: &str) -> Result<Released, Refusal> {
    let block = first_block(reply).or_else(|| reply.strip_suffix("```")).unwrap_or(reply);
    if is_copying(block) {
        return Err(Refusal::Incomplete);
    }
    let (lines, quote): (Vec<&str>, Vec<&str>) = (shown.as_str().lines().collect(), block.trim().lines().collect());
    let mut found = patch::places(&lines, &quote.iter().map(|line| line.trim()).collect::<Vec<_>>());
    if let ([], [line]) = (&found[..], &quote[..]) {
        found = (0..lines.len()).filter(|&row| likeness(lines[row], line) >= ALIKE).map(|row| row..row + 1).collect();
    }
    let [rows] = &found[..] else {
        return Err(Refusal::Anchor { line: words::headline(quote.first().unwrap_or(&""), 80), count: found.len() });
    };
    let lines = &lines[rows.clone()];
    let margins = lines.iter().filter(|line| !line.trim().is_empty()).map(|line| leading_space(line).len());
    let margin = margins.min().unwrap_or(0);
    let flush = lines.iter().filter_map(|line| shown.part(line.get(margin..).unwrap_or("")));
    Ok(Released::join(&flush.map(|line| Released::fill("{}\n", &[&line])).collect::<Vec<_>>(), ""))
}
