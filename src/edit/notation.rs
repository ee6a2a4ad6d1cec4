//! What models write in a block that is about the code and no part of it: diff marks, file labels, comments in JSON.

use std::collections::HashSet;

use super::fragment::syntax_error;
use super::{Refusal, Wish};
use crate::project::RelPath;
use crate::syntax::{Code, lines};

const DIFF_HEADERS: &[&str] = &["@@ -", "<<<<<<< "];
const LABEL_WORDS: &[&str] = &["", "file", "filename", "filepath", "path"];

/// A diff parses as plain text, and `- a();` even as JavaScript, so no syntax error gives it away.
pub fn refuse_diff(old: &str, block: &str, wish: &Wish) -> Result<(), Refusal> {
    let old_lines: HashSet<&str> = old.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let fresh = || block.lines().filter(|line| !old_lines.contains(line.trim()));
    let has_header = |header: &&str| !old.contains(header) && fresh().any(|line| line.starts_with(header));
    let strikes_old_line =
        fresh().filter_map(|line| line.strip_prefix('-')).any(|rest| old_lines.contains(rest.trim()));
    let is_diff =
        DIFF_HEADERS.iter().any(has_header) || (strikes_old_line && fresh().any(|line| line.starts_with('+')));
    let may_quote_one = old_lines.is_empty() || wish.has_any(&["diff", "patch", "conflict"]);
    if is_diff && !may_quote_one { Err(Refusal::Diff) } else { Ok(()) }
}

/// `block` without a first line such as `// src/app.js`, unless the file had that or the prompt may ask for it.
pub fn without_label<'b>(block: &'b str, path: &RelPath, old: &str, wish: &Wish) -> &'b str {
    let (first, rest) = block.split_at(lines::next(block, 0));
    let label = [path.as_str(), path.file_name()].into_iter().find_map(|name| first.split_once(name));
    let is_label = label.is_some_and(|(before, after)| {
        let word = before.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        ["//", "/*", "#", "--", "<!--"].iter().any(|mark| before.starts_with(mark))
            && LABEL_WORDS.contains(&word.as_str())
            && !after.contains(char::is_alphanumeric)
    });
    let is_wanted = old.contains(first.trim()) || wish.has_any(&["comment", "header", "heading", "title"]);
    if is_label && !is_wanted { rest } else { block }
}

/// Only a JSON file that has a comment is known to be read by something that allows them.
pub fn refuse_first_comment(old: &Code, new: &Code, wish: &Wish) -> Result<(), Refusal> {
    let is_strict = old.language.is_some_and(|language| language.rules.comments_need_precedent)
        && old.comments.is_empty()
        && !wish.has_any(&["comment"]);
    new.comments.first().filter(|_| is_strict).map_or(Ok(()), |comment| Err(syntax_error(new, comment)))
}
