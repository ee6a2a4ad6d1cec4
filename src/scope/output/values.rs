//! Finds the short values of banned files in a text, such as a password that a program has read and printed.
//!
//! They are too short to be told from chance by their letters. So only what stands as a value in the banned text
//! counts: with `DB_PASSWORD=Tr0ub4dor` banned, `pwd=Tr0ub4dor` becomes `pwd=[banned text]`.

use foldhash::HashMap;

use super::quotations::{DIGIT, KINDS, LETTER, REMOVED, RUN, counts, squeezed};
use crate::syntax::Span;

const SHORTEST: usize = 4;
/// From this length on, a value that is no plain word is found at the end of a longer word too, as in `-pTr0ub4dor`.
const SHORTEST_GLUED: usize = 6;
const LONGEST_LINE: usize = 4096;

/// Literals, log levels, stages and the local host: every tool says these, and they tell nothing.
const COMMON: &str = "true false null none trace debug info warn warning error fatal test testing development staging \
                      production local localhost 127.0.0.1 0.0.0.0 utf-8";

pub struct Values {
    /// Each piece of the text that could be a value, and whether it is a banned one.
    pieces: HashMap<String, bool>,
    /// The outlines of the pieces. Most values of a banned file fit none, which is quicker to tell than their letters.
    outlines: Vec<bool>,
}

/// One banned text, as it is read piece by piece.
pub struct ValueReading {
    is_code: bool,
    line: String,
}

impl ValueReading {
    pub fn new(is_code: bool) -> Self {
        Self { is_code, line: String::new() }
    }
}

fn is_plain_word(text: &str) -> bool {
    text.chars().all(char::is_alphabetic)
}

/// A number for the first and the last character of a value.
fn outline(value: &str) -> usize {
    value.bytes().next().zip(value.bytes().next_back()).map_or(0, |ends| u16::from_le_bytes(ends.into()).into())
}

/// The stretches of a line that end with a word, and are too short to hold a run.
fn pieces(line: &str) -> Vec<Span> {
    let all: Vec<Span> = line.char_indices().filter(|&(_, c)| counts(c)).map(|(at, c)| at..at + c.len_utf8()).collect();
    let mut pieces = Vec::new();
    for (first, start) in all.iter().enumerate() {
        let starts_word = first == 0 || all[first - 1].end < start.start;
        for (last, end) in all.iter().enumerate().skip(first).take(RUN - 1) {
            let (ends_word, piece) =
                (all.get(last + 1).is_none_or(|next| next.start > end.end), &line[start.start..end.end]);
            let may_be_glued = piece.len() >= SHORTEST_GLUED && !is_plain_word(piece);
            if ends_word && piece.len() >= SHORTEST && (starts_word || may_be_glued) {
                pieces.push(start.start..end.end);
            }
        }
    }
    pieces
}

/// What stands as a value in a line of a program: a string or a number that is assigned, or a string that is no word.
fn values_in_code(line: &str, take: &mut impl FnMut(&str)) {
    for quote in ['"', '\'', '`'] {
        let mut parts = line.split(quote);
        while let Some((before, string)) = parts.next().zip(parts.next()) {
            if before.trim_end().ends_with(['=', ':']) || !string.chars().all(|c| c.is_alphabetic() || c == '_') {
                take(string);
            }
        }
    }
    let assigned = line.split(['=', ':']).skip(1).filter_map(|rest| rest.trim_start().split(|c| !counts(c)).next());
    assigned.filter(|value| value.starts_with(|c: char| c.is_ascii_digit())).for_each(take);
}

/// In settings and data: all that follows the key, each string or field that is no key itself, and each
/// word of both letters and digits.
fn values_in_data(line: &str, take: &mut impl FnMut(&str)) {
    let line = line.trim_start();
    if line.starts_with(['#', ';']) && !line.contains(['=', ':']) {
        return;
    }
    let bytes = line.as_bytes();
    let (mut field, mut word, mut kinds, mut key_end, mut last_space) = (0, 0, 0, None, None);
    for at in 0..=bytes.len() {
        let byte = bytes.get(at).copied().unwrap_or(b',');
        let is_in_word = byte.is_ascii() || line[line.floor_char_boundary(at)..].starts_with(counts);
        let kind = if is_in_word { KINDS[usize::from(byte)] } else { 0 };
        if kind != 0 {
            kinds |= kind;
            continue;
        }
        if std::mem::take(&mut kinds) == DIGIT | LETTER {
            take(&line[word..at]);
        }
        word = at + 1;
        match byte {
            b'=' | b':' => key_end = key_end.or(Some(word)),
            b' ' | b'\t' => last_space = Some(word),
            _ => {}
        }
        if matches!(byte, b'=' | b':' | b',' | b';' | b'@' | b'/' | b'<' | b'>' | b'|' | b'&' | b'\t' | b'"' | b'\'') {
            let next = bytes[at..].iter().find(|byte| !matches!(byte, b'"' | b'\'' | b' '));
            let is_key = byte == b'>' || matches!(next, Some(b'=' | b':'));
            let is_section = field == 0 && line.starts_with('[');
            if at - field >= SHORTEST && !is_key && !is_section {
                take(&line[field..at]);
            }
            field = word;
        }
    }
    if let Some(rest) = key_end.or(last_space).map(|at| &line[at..]) {
        take(rest);
        rest.match_indices('#')
            .filter(|(at, _)| rest[..*at].ends_with(' '))
            .take(1)
            .for_each(|(at, _)| take(&rest[..at]));
    }
}

impl Values {
    pub fn of(text: &str) -> Self {
        let of_line = |line: &'_ str| pieces(line).into_iter().map(|piece| squeezed(&line[piece])).collect::<Vec<_>>();
        let telling = text
            .lines()
            .flat_map(of_line)
            .filter(|piece| !COMMON.split(' ').any(|word| word.eq_ignore_ascii_case(piece)));
        let pieces: HashMap<String, bool> = telling.map(|piece| (piece, false)).collect();
        let mut outlines = vec![false; 1 << u16::BITS];
        pieces.keys().for_each(|piece| outlines[outline(piece)] = true);
        Self { pieces, outlines }
    }

    /// Takes the next piece of a banned text. The last piece must end its line.
    pub fn read_banned(&mut self, reading: &mut ValueReading, piece: &str) {
        let mut take = |value: &str| {
            let is_bare = |end: Option<u8>| end.is_some_and(|byte| byte.is_ascii_alphanumeric());
            let value = match is_bare(value.bytes().next()) && is_bare(value.bytes().next_back()) {
                true => value,
                false => value.trim_matches(|c| !counts(c)),
            };
            if (SHORTEST..4 * RUN).contains(&value.len()) && self.outlines[outline(value)] {
                let found = match value.bytes().all(|byte| byte.is_ascii_graphic()) {
                    true => self.pieces.get_mut(value),
                    false => self.pieces.get_mut(&squeezed(value)),
                };
                found.into_iter().for_each(|is_banned| *is_banned = true);
            }
        };
        let mut read = |line: &str| match reading.is_code {
            true => values_in_code(line.trim_end(), &mut take),
            false => values_in_data(line.trim_end(), &mut take),
        };
        reading.line.extend(piece.split('\0'));
        let mut rest = reading.line.as_str();
        let cut = |text: &str| {
            let longest = text.floor_char_boundary(LONGEST_LINE);
            memchr::memchr(b'\n', &text.as_bytes()[..longest])
                .or_else(|| text[longest..].find(['\n', ',']).map(|at| longest + at))
        };
        while let Some(end) = cut(rest) {
            read(&rest[..end]);
            rest = &rest[end + 1..];
        }
        if rest.len() > 2 * LONGEST_LINE {
            read(std::mem::take(&mut rest));
        }
        reading.line = rest.to_owned();
    }

    pub fn has_any(&self) -> bool {
        self.pieces.values().any(|&is_banned| is_banned)
    }

    /// Clears what also stands in a text that the model may see. This comes after all the banned text.
    pub fn read_visible(&mut self, text: &str) {
        let visible = squeezed(text);
        self.pieces.retain(|piece, is_banned| *is_banned && !visible.contains(piece));
    }

    pub fn masked(&self, line: &str) -> String {
        let mask = |line: &str| {
            let (mut masked, mut done) = (String::new(), 0);
            let is_banned = |piece: &Span| self.pieces.get(&squeezed(&line[piece.clone()])) == Some(&true);
            for piece in pieces(line).into_iter().filter(is_banned) {
                if piece.start >= done {
                    masked.extend([&line[done..piece.start], REMOVED]);
                }
                done = done.max(piece.end);
            }
            masked + &line[done..]
        };
        line.split(REMOVED).map(mask).collect::<Vec<_>>().join(REMOVED)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(banned: &str, is_code: bool, output: &str) -> String {
        let mut values = Values::of(output);
        values.read_banned(&mut ValueReading::new(is_code), &format!("{banned}\n"));
        values.masked(output)
    }

    #[test]
    fn a_value_is_found_in_any_kind_of_settings() {
        for (banned, value) in [
            ("DB_PASSWORD=Tr0ub4dor", "Tr0ub4dor"),
            ("export PIN='4821'", "4821"),
            ("password = hunter # old", "hunter"),
            ("  pass: p@ss:w0rd", "p@ss:w0rd"),
            (r#"{"user": "orion", "pass": "tulip"}"#, "orion"),
            ("URL=postgres://app:tulip@db/x", "tulip"),
            ("<pass>tulip</pass>", "tulip"),
            ("machine h login me password tulip", "tulip"),
            ("ada,tulip,7", "tulip"),
            ("WORD=two bees", "two bees"),
        ] {
            assert_eq!(
                masked(banned, false, &format!("no: u=app p={value} (1)")),
                "no: u=app p=[banned text] (1)",
                "{banned}"
            );
        }
        assert_eq!(masked("P=Tr0ub4dor", false, "mysql -pTr0ub4dor"), "mysql -p[banned text]");
        assert_eq!(masked("PASS = 'tulip'; login('b33s')", true, "tulip b33s"), "[banned text] [banned text]");
    }

    #[test]
    fn keys_literals_and_the_names_in_code_stay() {
        let output = "error: server host is true, tulips";
        assert_eq!(masked("# an error\n[server]\nhost = true\nflower = tulip\nlevel = error", false, output), output);
        assert_eq!(masked("x = server.get('host') or error", true, output), output);
    }
}
