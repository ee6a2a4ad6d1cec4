//! Lines and their ends, by byte offset.

use super::Span;

pub fn start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// Where the line's content ends, before any `\r\n`.
pub fn end(text: &str, at: usize) -> usize {
    let Some(newline) = text[at..].find('\n') else { return text.len() };
    at + text[at..at + newline].trim_end_matches('\r').len()
}

/// The same, if that is at most `most` bytes away.
pub fn end_within(text: &str, at: usize, most: usize) -> Option<usize> {
    let near = &text[..text.ceil_char_boundary(at + most)];
    Some(end(near, at)).filter(|&end| end < near.len() || near.len() == text.len())
}

/// Where the following line starts.
pub fn next(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |newline| at + newline + 1)
}

pub fn around(text: &str, at: usize) -> &str {
    &text[start(text, at)..end(text, at)]
}

pub fn leading_space(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub fn indent_at(text: &str, at: usize) -> &str {
    leading_space(&text[start(text, at)..])
}

pub fn begins_line(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// Counted from 1.
pub fn number(text: &str, at: usize) -> usize {
    1 + text[..at].bytes().filter(|&byte| byte == b'\n').count()
}

/// Each line with its offset and its line end.
pub fn with_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    text.split_inclusive('\n').scan(0, |at, line| Some((std::mem::replace(at, *at + line.len()), line)))
}

pub fn span_of_line(text: &str, number: usize) -> Option<Span> {
    with_offsets(text).nth(number.checked_sub(1)?).map(|(at, line)| at..at + line.len())
}

/// The line end that most lines of `text` have.
pub fn usual_end(text: &str) -> Option<&'static str> {
    let (all, windows) = (text.matches('\n').count(), text.matches("\r\n").count());
    (all > 0).then_some(if windows * 2 > all { "\r\n" } else { "\n" })
}

/// `span` without the white space at its ends.
pub fn trimmed(text: &str, span: Span) -> Span {
    let piece = text[span.clone()].trim_start();
    let start = span.end - piece.len();
    start..start + piece.trim_end().len()
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
