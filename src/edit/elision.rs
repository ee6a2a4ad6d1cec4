//! Spots comments that stand in for code: `# ... rest unchanged`.

use std::collections::HashSet;

use super::Refusal;
use crate::syntax::indent::Piece;
use crate::syntax::lines;

const MARKS: &[&str] = &["<!--", "{/*", "//", "/*", "--", "#", ";", "%", "[", "(", "<"];
const STAND_INS: &[&str] = &[
    "rest of",
    "remaining code",
    "existing code",
    "existing logic",
    "existing implementation",
    "existing methods",
    "previous code",
    "original code",
    "other methods",
    "other functions",
    "other code",
    "unchanged",
    "the same",
    "same as",
    "as before",
    "omitted",
    "goes here",
    "code here",
    "logic here",
    "implementation here",
    "for brevity",
    "and so on",
    "no change",
    "keep existing",
    "keep the rest",
];
/// These say that code is missing even where none was before.
const ADMISSIONS: &[&str] =
    &["rest of the", "goes here", "code here", "logic here", "implementation here", "for brevity", "existing code"];

pub fn is_bare_ellipsis(line: &str) -> bool {
    matches!(line.trim().trim_end_matches([';', ',']), "..." | "…")
}

/// What a line says, if it is, or ends in, a comment or a bracketed aside.
fn aside(piece: &Piece, at: usize, line: &str) -> Option<String> {
    let comments = &piece.code.comments;
    let text = match comments.iter().find(|comment| (at..at + line.len()).contains(&comment.start)) {
        Some(comment) => &line[comment.start - at..],
        None if piece.code.language.is_some_and(|language| !language.rules.definitions.is_empty()) => return None,
        None => line.trim_start(),
    };
    let inside = MARKS.iter().find_map(|mark| text.strip_prefix(mark)).or(text.starts_with("...").then_some(text))?;
    Some(inside.trim_matches(|c: char| c.is_whitespace() || "/*#->])}".contains(c)).replace('…', "...").to_lowercase())
}

pub fn check(old: &str, new: &Piece) -> Result<(), Refusal> {
    let content = |text| -> Vec<&str> { str::lines(text).map(str::trim).filter(|line| !line.is_empty()).collect() };
    let (old_lines, new_lines) = (content(old), content(new.text()));
    let (known, kept): (HashSet<_>, HashSet<_>) = (old_lines.iter().collect(), new_lines.iter().collect());
    let lost = old_lines.iter().filter(|line| !kept.contains(line)).count();
    for (offset, line) in lines::with_offsets(new.text()) {
        let at = new.span.start + offset;
        if known.contains(&line.trim()) || new.code.is_in_string(at) {
            continue;
        }
        // In Python, `...` is the whole body of a stub.
        let is_elided = match aside(new, at, line) {
            _ if is_bare_ellipsis(line) || line.trim_end().ends_with(": ...") => lost > 0 && !old.contains("..."),
            Some(said) => {
                let has = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
                let trails_off = said.starts_with("...") || (said.ends_with("...") && has(STAND_INS));
                let shrank = lost > 0 && new_lines.len() <= old_lines.len();
                (trails_off && (lost > 0 || old.is_empty()))
                    || (has(ADMISSIONS) && (lost > 0 || old.is_empty()) && said.len() < 60)
                    || (has(STAND_INS) && shrank && lost > 1)
            }
            None => false,
        };
        if is_elided {
            return Err(Refusal::Elided { line: line.trim().chars().take(120).collect() });
        }
    }
    Ok(())
}
