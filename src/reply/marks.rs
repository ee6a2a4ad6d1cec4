//! What models write in a block that is about the code and no part of it: diff marks and file labels.

use std::collections::HashSet;

use crate::project::RelPath;
use crate::splice::Refusal;
use crate::syntax::lines;

const DIFF_HEADERS: &[&str] = &["@@ -", "<<<<<<< "];
const LABEL_WORDS: &[&str] = &["", "file", "filename", "filepath", "path"];

/// A diff parses as plain text, and `- a();` even as JavaScript, so no syntax error gives it away.
pub fn refuse_diff(old: &str, block: &str) -> Result<(), Refusal> {
    let old_lines: HashSet<&str> = old.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let fresh = || block.lines().filter(|line| !old_lines.contains(line.trim()));
    let has_header = |header: &&str| !old.contains(header) && fresh().any(|line| line.starts_with(header));
    let strikes_old_line =
        fresh().filter_map(|line| line.strip_prefix('-')).any(|rest| old_lines.contains(rest.trim()));
    let is_diff =
        DIFF_HEADERS.iter().any(has_header) || (strikes_old_line && fresh().any(|line| line.starts_with('+')));
    let may_quote_one = old_lines.is_empty() || block.contains("```");
    if is_diff && !may_quote_one { Err(Refusal::Diff) } else { Ok(()) }
}

/// `block` without a first line such as `// src/app.js`, unless the file had that.
pub fn without_label<'b>(block: &'b str, path: &RelPath, old: &str) -> &'b str {
    let (first, rest) = block.split_at(lines::next(block, 0));
    let label = [path.as_str(), path.file_name()].into_iter().find_map(|name| first.split_once(name));
    let is_label = label.is_some_and(|(before, after)| {
        let word = before.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        ["//", "/*", "#", "--", "<!--"].iter().any(|mark| before.starts_with(mark))
            && LABEL_WORDS.contains(&word.as_str())
            && !after.contains(char::is_alphanumeric)
    });
    if is_label && !old.contains(first.trim()) { rest } else { block }
}
