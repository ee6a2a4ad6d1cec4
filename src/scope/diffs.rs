//! Finds banned text in the diffs that git, `diff` and formatters print.
//!
//! One side of a diff is not on disk, so no banned line matches it. It is known by where it stands instead.

use std::sync::LazyLock;

use regex::Regex;

use super::output_line::OutputLine;
use crate::locations::{Location, Role};

/// Stands in condensed output for the lines that were left out.
pub const CUT: &str = "[...]";

static HUNK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^@@ -[0-9,]+ \+([0-9]+)[0-9,]* @@").expect("the pattern is fixed"));

/// Marks each run of added and removed lines that holds or touches banned text. A run beside a cut could be from
/// anywhere, so it is marked too when the project `is_hiding` anything.
pub(super) fn mark_changes(output: &mut [OutputLine], is_hiding: bool, is_banned: impl Fn(&Location) -> bool) {
    mark_hunks(output, is_banned);
    let mut start = 0;
    while start < output.len() {
        let is_in_run = |line: &&OutputLine| is_change(line.text) || is_filler(line.text);
        let end = start + output[start..].iter().take_while(is_in_run).count();
        let around = &output[start.saturating_sub(1)..output.len().min(end + 1)];
        let touches_ban = around.iter().any(|line| line.is_banned);
        let touches_cut = is_hiding && around.iter().any(|line| line.text == CUT);
        for line in output[start..end].iter_mut().filter(|line| is_change(line.text)) {
            // Test runners indent their expected and actual values, which are worth keeping.
            line.is_banned |= touches_ban || (touches_cut && !line.text.starts_with(' '));
        }
        start = end + 1;
    }
}

/// Marks the header of each hunk that starts at a banned place, which is all the context that some hunks have.
fn mark_hunks(output: &mut [OutputLine], is_banned: impl Fn(&Location) -> bool) {
    let (mut paths, mut previous) = (Vec::new(), "");
    for line in output {
        if let Some((old, new)) = previous.strip_prefix("--- ").zip(line.text.strip_prefix("+++ ")) {
            paths = [old, new, old.trim_start_matches("a/"), new.trim_start_matches("b/")].to_vec();
        }
        previous = line.text;
        if let Some(hunk) = HUNK.captures(line.text) {
            let number = hunk[1].parse().unwrap_or_default();
            let without_time = paths.iter().filter_map(|path| path.split('\t').next());
            line.is_banned |= without_time
                .map(|path| Location { path: path.to_owned(), line: number, role: Role::Diagnostic })
                .any(|at| is_banned(&at));
            // After the numbers git quotes a line of the old file.
            line.text = &line.text[..hunk[0].len()];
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
