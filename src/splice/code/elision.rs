//! Spots comments that stand in for code: `# ... rest unchanged`.

use std::collections::HashSet;

use crate::splice::Refusal;
use crate::syntax::indent::Piece;
use crate::syntax::lines;
use crate::words::{self, likeness};

const MARKS: &[&str] = &["<!--", "{/*", "//", "/*", "--", "#", ";", "%", "[", "(", "<"];
const STAND_INS: &[&str] = &[
    "rest of",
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
    // Models comment in the prompt's language.
    "不变",
    "省略",
    "其余",
    "変更なし",
    "без изменений",
    "остальной код",
    "sin cambios",
    "resto del",
    "restante do",
    "inchangé",
    "reste du",
    "unverändert",
    "restliche",
];
/// A few words that start with one of these are a stand-in too.
const EARLIER: &[&str] = &["existing", "previous", "original", "remaining", "other"];
/// These say that code is missing even where none was before.
const ADMISSIONS: &[&str] =
    &["rest of the", "goes here", "code here", "logic here", "implementation here", "for brevity", "existing code"];
const LONGEST_ADMISSION: usize = 60;

pub fn is_bare_ellipsis(line: &str) -> bool {
    matches!(line.trim().trim_end_matches([';', ',']), "..." | "…")
}

/// What a line says, if it is, or ends in, a comment or a bracketed aside.
fn aside(piece: &Piece, at: usize, line: &str) -> Option<String> {
    let comments = &piece.code.comments;
    let text = match comments.iter().find(|comment| (at..at + line.len()).contains(&comment.start)) {
        Some(comment) => &line[comment.start - at..],
        None if piece.code.is_program() => return None,
        None => line.trim_start(),
    };
    // A sentence of prose may start with dots too.
    let is_dotted = text.starts_with("...") && (text.len() < LONGEST_ADMISSION || text.trim_end().ends_with("..."));
    let inside = MARKS.iter().find_map(|mark| text.strip_prefix(mark)).or(is_dotted.then_some(text))?;
    Some(inside.trim_matches(|c: char| c.is_whitespace() || "/*#->])}".contains(c)).replace('…', "...").to_lowercase())
}

/// A stand-in is one line. The same words in the middle of a longer comment are prose.
fn continues_a_comment(piece: &Piece, line_start: usize) -> bool {
    let text = &piece.code.text;
    let previous = lines::trimmed(text, lines::start(text, line_start.saturating_sub(1))..line_start);
    !previous.is_empty() && piece.code.is_in_comment(previous.start) && !text[previous].ends_with('.')
}

/// How much of the old text the new one lacks.
struct Loss<'a> {
    lost: Vec<&'a str>,
    added: Vec<&'a str>,
    is_from_nothing: bool,
}

impl<'a> Loss<'a> {
    fn between(old: &'a str, new: &'a str) -> Self {
        let content = |text: &'a str| text.lines().map(str::trim).filter(|line| !line.is_empty());
        let only_in = |text: &'a str, other: &'a str| {
            let others: HashSet<&str> = content(other).collect();
            content(text).filter(|line| !others.contains(line)).collect()
        };
        Self { lost: only_in(old, new), added: only_in(new, old), is_from_nothing: old.is_empty() }
    }

    /// The plainer a comment says that code is missing, the less must be missing for it to be believed.
    fn is_explained_by(&self, said: &str, stands_alone: bool) -> bool {
        let has = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
        let words: Vec<&str> = words::identifiers(said).collect();
        let stands_in = has(STAND_INS) || (words.len() <= 5 && words.iter().take(2).any(|word| EARLIER.contains(word)));
        let is_reworded = |line: &&str| self.added.iter().any(|other| likeness(line, other) >= 0.45);
        if said.starts_with("...") || (has(ADMISSIONS) && said.len() < LONGEST_ADMISSION) {
            self.is_from_nothing || !self.lost.is_empty()
        } else if stands_in && said.ends_with("...") {
            self.is_from_nothing || !self.lost.iter().all(is_reworded)
        } else {
            stands_in && stands_alone && self.lost.len() > 1 && self.added.len() <= self.lost.len()
        }
    }
}

pub fn check(old: &str, new: &Piece) -> Result<(), Refusal> {
    let loss = Loss::between(old, new.text());
    let added: HashSet<&str> = loss.added.iter().copied().collect();
    for (offset, line) in lines::with_offsets(new.text()) {
        let at = new.span.start + offset;
        if !added.contains(line.trim()) || new.code.is_in_string(at) {
            continue;
        }
        let is_elided = if is_bare_ellipsis(line) || line.trim_end().ends_with(": ...") {
            // In Python, `...` is also the whole body of a stub.
            !loss.lost.is_empty() && !old.contains("...")
        } else {
            aside(new, at, line).is_some_and(|said| loss.is_explained_by(&said, !continues_a_comment(new, at)))
        };
        if is_elided {
            return Err(Refusal::Elided { line: line.trim().chars().take(120).collect() });
        }
    }
    Ok(())
}
