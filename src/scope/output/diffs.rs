//! Finds banned text in the diffs that git, `diff` and formatters print.
//!
//! One side of a diff is not on disk, so no banned line matches it. It is known by where it stands instead.

use std::sync::LazyLock;

use regex::Regex;

use super::quotations::MaskedLine;
use crate::locations::Location;

/// Stands in condensed output for the lines that were left out.
pub const CUT: &str = "[...]";

static HUNK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^@@ -[0-9,]+ \+([0-9]+)[0-9,]* @@").expect("the pattern is fixed"));

/// Marks each run of added and removed lines that holds or touches banned text. A run beside a cut could be from
/// anywhere, so it is marked too when the project `is_hiding` anything.
pub(super) fn mark_changes(
    originals: &[&str],
    masked: &mut [MaskedLine],
    is_hiding: bool,
    is_banned: impl Fn(&Location) -> bool,
) {
    mark_hunks(originals, masked, is_banned);
    let mut start = 0;
    while start < originals.len() {
        let end = start + originals[start..].iter().take_while(|line| is_change(line) || is_filler(line)).count();
        let around = start.saturating_sub(1)..originals.len().min(end + 1);
        let touches_ban = masked[around.clone()].iter().any(|line| line.is_quotation);
        let touches_cut = is_hiding && originals[around].contains(&CUT);
        for index in (start..end).filter(|&index| is_change(originals[index])) {
            // Test runners indent their expected and actual values, which are worth keeping.
            if touches_ban || (touches_cut && !originals[index].starts_with(' ')) {
                masked[index] = MaskedLine::removed();
            }
        }
        start = end + 1;
    }
}

/// Marks the header of each hunk that starts at a banned place, which is all the context that some hunks have.
fn mark_hunks(originals: &[&str], masked: &mut [MaskedLine], is_banned: impl Fn(&Location) -> bool) {
    let (mut paths, mut previous) = (Vec::new(), "");
    for (line, masked) in originals.iter().zip(masked) {
        if let Some((old, new)) = previous.strip_prefix("--- ").zip(line.strip_prefix("+++ ")) {
            paths = [old, new, old.trim_start_matches("a/"), new.trim_start_matches("b/")].to_vec();
        }
        previous = line;
        if let Some(hunk) = HUNK.captures(line) {
            let number = hunk[1].parse().unwrap_or(1).max(1);
            let mut without_time = paths.iter().filter_map(|path| path.split('\t').next());
            masked.is_quotation |= without_time.any(|path| is_banned(&Location::of(path, number, 0)));
            // After the numbers git quotes a line of the old file.
            hunk[0].clone_into(&mut masked.text);
        }
    }
}

fn is_change(line: &str) -> bool {
    let after_gutter = line.trim_start_matches(|c: char| c.is_ascii_digit() || " |│".contains(c));
    let is_signed =
        after_gutter.starts_with(['+', '-']) || ["< ", "> ", "! "].iter().any(|sign| line.starts_with(sign));
    let is_word_diff =
        [("[-", "-]"), ("{+", "+}")].iter().any(|(open, close)| line.contains(open) && line.contains(close));
    is_word_diff || (is_signed && !["--> ", "--- FAIL: "].iter().any(|mark| after_gutter.starts_with(mark)))
}

/// A line that says nothing of where it is from, such as `}`.
fn is_filler(line: &str) -> bool {
    line != CUT && (!line.contains(char::is_alphabetic) || line.starts_with("\\ "))
}
