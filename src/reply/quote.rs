//! Finds the lines that a small model says must change. It is then shown them as they really are, and rewrites them.

use std::collections::HashSet;

use super::{fences, patch};
use crate::scope::Released;
use crate::splice::Refusal;
use crate::syntax::lines::leading_space;
use crate::words::{self, likeness};

/// A model that quotes more is copying the whole place.
const MOST_QUOTED_LINES: usize = 8;
const ALIKE: f32 = 0.7;
const MISQUOTED: f32 = 0.8;

/// The block that `reply` goes on with or opens, once it is closed.
pub fn first_block(reply: &str) -> Option<&str> {
    let (before, after) = reply.split_once("```")?;
    let is_closing = !before.trim().is_empty() && after.lines().next().is_some_and(|tag| tag.trim().is_empty());
    if is_closing { Some(before) } else { fences::split(reply).blocks.first().map(|block| block.code) }
}

fn code_in(reply: &str) -> &str {
    first_block(reply).or_else(|| reply.strip_suffix("```")).unwrap_or(reply)
}

pub fn is_copying(reply: &str) -> bool {
    !reply.contains("```") && reply.lines().count() > MOST_QUOTED_LINES
}

/// The lines of `shown` that `reply` quotes, without their margin. One line may be quoted with a slip.
pub fn quoted_lines(shown: &Released, reply: &str) -> Result<Released, Refusal> {
    let block = code_in(reply);
    if is_copying(block) {
        return Err(Refusal::Incomplete);
    }
    let (lines, quote): (Vec<&str>, Vec<&str>) = (shown.as_str().lines().collect(), block.trim().lines().collect());
    let mut found = patch::places(&lines, &quote.iter().map(|line| line.trim()).collect::<Vec<_>>());
    if let ([], [line]) = (&found[..], &quote[..]) {
        let is_a_part = lines.iter().any(|it| it.contains(line));
        let fits = |it: &str| if is_a_part { it.contains(line) } else { likeness(it, line) >= MISQUOTED };
        found = (0..lines.len()).filter(|&row| fits(lines[row])).map(|row| row..row + 1).collect();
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

/// Whether `reply` is plainly a new version of the `quoted` lines of `shown`, and of no others. If it is not, it may be
/// meant to go beside them, or to replace others too.
pub fn is_version_of(quoted: &str, shown: &str, reply: &str) -> bool {
    let new = code_in(reply);
    let words_of = |text| -> HashSet<&str> {
        words::tokens(text).into_iter().filter(|token| token.starts_with(words::is_identifier_char)).collect()
    };
    let (was, is) = (words_of(quoted), words_of(new));
    let is_related = was.intersection(&is).count() * 2 >= was.len().min(is.len());
    let closeness = |text: &str, line: &str| text.lines().map(|other| likeness(other, line)).fold(0.0, f32::max);
    let is_of_another = |line: &&str| {
        let to_any = closeness(shown, line);
        (ALIKE..1.0).contains(&to_any) && to_any > closeness(quoted, line)
    };
    let (lines, margin) = (patch::filled(&new.lines().collect::<Vec<_>>()), margin_of(quoted, shown));
    let has_grown = lines.len() > quoted.lines().count();
    // The quote was shown without its margin. If only the first line lacks it, the depth of the rest is unclear.
    let is_depth_unclear = has_grown
        && !margin.is_empty()
        && !lines[0].starts_with(margin)
        && lines[1..].iter().all(|line| line.starts_with(margin));
    let only_copies = || lines.iter().all(|line| closeness(shown, line) >= 1.0);
    is_related && !is_depth_unclear && !(has_grown && (lines.iter().any(is_of_another) || only_copies()))
}

fn margin_of<'s>(quoted: &str, shown: &'s str) -> &'s str {
    let lines: Vec<&str> = shown.lines().collect();
    patch::places(&lines, &quoted.lines().collect::<Vec<_>>())
        .first()
        .map_or("", |rows| leading_space(lines[rows.start]))
}
