//! Finds where a text quotes banned text, in whatever shape a tool has given it.
//!
//! Only letters and digits are compared, so margins, boxes, wrapping, clipping and quoting make no difference. With
//! `rate = secret_factor * 7` banned, the line `│ ❱ 3 │ rate = secret_fact… │` reads as `3ratesecretfact`. That holds
//! the run `ratesecretfa`, and so does the banned text. The runs of the short text go into a table, and the banned
//! text, however long, is read past it once.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use foldhash::HashMap;
use regex::Regex;

use crate::syntax::{Span, lines};

/// This many letters and digits in a row are a quotation.
pub const RUN: usize = 12;
/// A whole banned line that is shorter counts from this many, or else where it is all that a line says.
const SHORTEST_PHRASE: usize = 5;
/// Each run holds a stretch of this many letters that starts at a multiple of `STRIDE`.
const SAMPLE: usize = size_of::<u64>();
const STRIDE: usize = RUN - SAMPLE + 1;
const SIEVE_BITS: u32 = 18;
pub const DIGIT: u8 = 1;
pub const LETTER: u8 = 2;
/// What each byte is in a word, or 0. All beyond ASCII pass for letters.
pub static KINDS: [u8; 256] = {
    let (mut kinds, mut byte) = ([LETTER; 256], 0_u8);
    while byte.is_ascii() {
        kinds[byte as usize] = byte.is_ascii_digit() as u8 * DIGIT + byte.is_ascii_alphabetic() as u8 * LETTER;
        byte += 1;
    }
    kinds
};
pub const REMOVED: &str = "[banned text]";

/// The name of an exception is the language's own, even where only banned code spells it.
static FAILURE_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[E ]*[A-Za-z.]+(?:Error|Exception)\b:?").expect("the pattern is fixed"));

/// Tools quote the names and values that they speak of.
static QUOTED_WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"[`'"‘“](\w+)\\?[`'"’”]"#).expect("the pattern is fixed"));

/// Accented Latin letters do not count, so that text compares alike in UTF-8 and in the older encodings.
pub fn counts(c: char) -> bool {
    c.is_ascii_alphanumeric() || (c > '\u{2ff}' && c.is_alphanumeric())
}

pub fn letters(text: &str) -> usize {
    text.chars().filter(|&c| counts(c)).count()
}

/// Without white space. Short text needs its punctuation to be told from chance.
pub fn squeezed(text: &str) -> String {
    text.chars().filter(|&c| is_kept(c)).collect()
}

pub fn is_kept(c: char) -> bool {
    c.is_ascii_graphic() || counts(c)
}

/// One byte for a letter. That some letters beyond ASCII share theirs can only hide more.
fn as_byte(letter: char) -> u8 {
    letter as u8 | u8::from(!letter.is_ascii()) << 7
}

/// Adds the letters of `text`, a byte each.
fn push_letters(text: &str, letters: &mut Vec<u8>) {
    if !text.is_ascii() {
        return letters.extend(text.chars().filter(|&c| counts(c)).map(as_byte));
    }
    // Without a branch for each byte, since gigabytes pass through here.
    let mut end = letters.len();
    letters.resize(end + text.len(), 0);
    let room = letters.as_mut_slice();
    for byte in text.bytes() {
        room[end] = byte;
        end += usize::from(KINDS[usize::from(byte)].min(1));
    }
    letters.truncate(end);
}

/// Where the sample that `letters` start with lies in the sieve.
fn hole(letters: &[u8]) -> Option<usize> {
    let sample = u64::from_le_bytes(*letters.first_chunk()?);
    Some((sample.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SIEVE_BITS)) as usize)
}

#[derive(Default)]
struct Sighting {
    spans: Vec<Span>,
    is_banned: bool,
}

pub struct Quotations<'t> {
    text: &'t str,
    runs: HashMap<[u8; RUN], Sighting>,
    /// The samples of all runs. Nearly all of a banned file falls through here, which is quicker than a look in `runs`.
    sieve: Vec<bool>,
    phrases: HashMap<String, Sighting>,
    /// Those in quotes that are too short to hold a run.
    words: HashMap<String, Sighting>,
    any_word: Option<AhoCorasick>,
}

/// One banned text, as it is read piece by piece.
#[derive(Default)]
pub struct Reading {
    /// The letters that a run may yet start with.
    recent: Vec<u8>,
    /// The current line from its first letter, while it is short.
    line: String,
    letters: usize,
    /// The start of the current word.
    word: String,
}

pub struct MaskedLine {
    pub text: String,
    /// Most of it was banned.
    pub is_quotation: bool,
}

impl MaskedLine {
    pub fn removed() -> Self {
        Self { text: REMOVED.to_owned(), is_quotation: true }
    }
}

impl<'t> Quotations<'t> {
    pub fn of(text: &'t str) -> Self {
        let (runs, phrases, words) = Default::default();
        let mut this = Self { text, runs, sieve: vec![false; 1 << SIEVE_BITS], phrases, words, any_word: None };
        let quoted = QUOTED_WORD.captures_iter(text).filter_map(|found| found.get(1));
        for word in quoted.filter(|word| (SHORTEST_PHRASE..RUN).contains(&letters(word.as_str()))) {
            this.words.entry(squeezed(word.as_str())).or_default().spans.push(word.range());
        }
        this.any_word = AhoCorasick::new(this.words.keys()).ok().filter(|_| !this.words.is_empty());
        let all = lines::with_offsets(text).map(|(at, line)| at..at + line.len());
        // A wrapped quotation goes on in the next line, perhaps after a line number.
        this.add_runs(all.clone());
        this.add_runs(all.clone().map(|line| line.start + margin(&text[line.clone()])..line.end));
        all.for_each(|line| this.add_phrases(line));
        this
    }

    fn letters_in(&self, span: Span) -> impl Iterator<Item = (Span, char)> + use<'t> {
        let start = span.start;
        let letters = self.text[span].char_indices().filter(|&(_, c)| counts(c));
        letters.map(move |(at, c)| (start + at..start + at + c.len_utf8(), c))
    }

    fn add_runs(&mut self, lines: impl Iterator<Item = Span>) {
        let letters: Vec<(Span, char)> = lines.flat_map(|line| self.letters_in(line)).collect();
        let bytes: Vec<u8> = letters.iter().map(|(_, letter)| as_byte(*letter)).collect();
        for (run, letters) in bytes.array_windows().zip(letters.array_windows::<RUN>()) {
            self.runs.entry(*run).or_default().spans.push(letters[0].0.start..letters[RUN - 1].0.end);
        }
        bytes.windows(SAMPLE).filter_map(hole).for_each(|hole| self.sieve[hole] = true);
    }

    fn add_phrases(&mut self, line: Span) {
        let mut words: Vec<Span> = Vec::new();
        for (letter, _) in self.letters_in(line.clone()) {
            match words.last_mut().filter(|word| word.end == letter.start) {
                Some(word) => word.end = letter.end,
                None => words.push(letter),
            }
        }
        let after_margin = line.start + margin(&self.text[line]);
        for (first, start) in words.iter().enumerate() {
            for (last, end) in words.iter().enumerate().skip(first) {
                let phrase = &self.text[start.start..end.end];
                if letters(phrase) >= RUN {
                    break;
                }
                let is_telling = letters(phrase) >= SHORTEST_PHRASE && !phrase.chars().all(char::is_alphabetic);
                if is_telling || (start.start <= after_margin && last + 1 == words.len()) {
                    self.phrases.entry(squeezed(phrase)).or_default().spans.push(start.start..end.end);
                }
            }
        }
    }

    /// Takes the next piece of a banned text. The last piece must end its line.
    pub fn read_banned(&mut self, reading: &mut Reading, piece: &str) {
        for part in piece.split_inclusive('\n') {
            let earlier = reading.recent.len();
            push_letters(part, &mut reading.recent);
            reading.letters += reading.recent.len() - earlier;
            if (1..RUN).contains(&reading.letters) {
                let part = if reading.line.is_empty() { part.trim_start_matches(|c| !counts(c)) } else { part };
                reading.line.extend(part.chars().filter(|&c| is_kept(c)));
            }
            if part.ends_with('\n') {
                if reading.letters < RUN
                    && let Some(sighting) = self.phrases.get_mut(reading.line.trim_end_matches(|c| !counts(c)))
                {
                    sighting.is_banned = true;
                }
                reading.line.clear();
                reading.letters = 0;
            }
        }
        self.judge_runs(&reading.recent, true);
        reading.recent.drain(..reading.recent.len().saturating_sub(RUN - 1));
        // Few pieces spell any of the words. In the others only the ends matter, where a word may be cut.
        let is_plain = piece.is_ascii() && !piece.contains('\0');
        let lacks_them = is_plain && self.any_word.as_ref().is_some_and(|any| !any.is_match(piece));
        let ends = piece.find('\n').zip(piece.rfind('\n')).filter(|_| lacks_them);
        match ends {
            _ if self.words.is_empty() => {}
            Some((first, last)) => {
                [&piece[..=first], &piece[last..]].into_iter().for_each(|end| self.read_words(&mut reading.word, end));
            }
            None => self.read_words(&mut reading.word, piece),
        }
    }

    /// `word` is what the earlier piece ended in.
    fn read_words(&mut self, word: &mut String, piece: &str) {
        let is_in_word = |c: char| counts(c) || c == '_';
        let ends_word = |c: char| !is_in_word(c) && c != '\0' && (c.is_ascii() || !c.is_alphanumeric());
        let mut parts = piece.split(ends_word).peekable();
        while let Some(part) = parts.next() {
            if word.len() + part.len() >= SHORTEST_PHRASE || parts.peek().is_none() {
                word.extend(part.chars().filter(|&c| is_in_word(c)).take((4 * RUN).saturating_sub(word.len())));
            }
            if parts.peek().is_some() {
                if word.len() >= SHORTEST_PHRASE
                    && let Some(sighting) = self.words.get_mut(word.as_str())
                {
                    sighting.is_banned = true;
                }
                word.clear();
            }
        }
    }

    /// Clears what also stands in a text that the model may see. This comes after all the banned text.
    pub fn read_visible(&mut self, text: &str) {
        let mut letters = Vec::new();
        push_letters(text, &mut letters);
        self.judge_runs(&letters, false);
        let visible = squeezed(text);
        for (phrase, sighting) in
            self.phrases.iter_mut().chain(&mut self.words).filter(|(_, sighting)| sighting.is_banned)
        {
            sighting.is_banned = !visible.contains(phrase);
        }
    }

    fn judge_runs(&mut self, letters: &[u8], is_banned: bool) {
        let passes = |letters: &[u8]| hole(letters).is_some_and(|hole| self.sieve[hole]);
        for at in (0..letters.len()).step_by(STRIDE).filter(|&at| passes(&letters[at..])) {
            let runs = letters[at.saturating_sub(STRIDE - 1)..letters.len().min(at + RUN)].array_windows::<RUN>();
            for run in runs.filter(|run| passes(*run) && passes(&run[RUN - SAMPLE..])) {
                self.runs.get_mut(run).into_iter().for_each(|sighting| sighting.is_banned = is_banned);
            }
        }
    }

    pub fn has_any(&self) -> bool {
        self.banned_spans().next().is_some()
    }

    fn banned_spans(&self) -> impl Iterator<Item = &Span> {
        self.runs
            .values()
            .chain(self.phrases.values())
            .chain(self.words.values())
            .filter(|it| it.is_banned)
            .flat_map(|it| &it.spans)
    }

    /// One for each line of the text.
    pub fn masked_lines(&self) -> Vec<MaskedLine> {
        let mut is_marked = vec![false; self.text.len()];
        self.banned_spans().for_each(|span| is_marked[span.clone()].fill(true));
        let mask = |(at, line): (usize, &str)| masked(line.trim_end_matches(['\r', '\n']), &is_marked[at..]);
        lines::with_offsets(self.text).map(mask).collect()
    }
}

/// The length of the line number, box, arrow or pytest's `E` that stands before what a line says.
fn margin(line: &str) -> usize {
    let rest = line.strip_prefix("E ").unwrap_or(line);
    line.len() - rest.trim_start_matches(|c: char| !c.is_alphabetic()).len()
}

/// All between the first and the last marked word goes: a piece too short to be found may lie there.
fn masked(line: &str, is_marked: &[bool]) -> MaskedLine {
    let head = FAILURE_NAME.find(line).map_or(0, |name| name.end());
    let marked: Vec<usize> =
        line.char_indices().filter(|&(at, c)| at >= head && is_marked[at] && counts(c)).map(|(at, _)| at).collect();
    let said = letters(&line[head.max(margin(line))..]);
    // A run may reach a letter or two into the next line by chance.
    let Some((&first, &last)) = marked.first().zip(marked.last()).filter(|_| marked.len() >= said.min(3)) else {
        return MaskedLine { text: line.to_owned(), is_quotation: false };
    };
    let is_quotation = marked.len() * 2 >= said;
    let (before, after) = match is_quotation {
        true => (&line[..head], ""),
        false => (
            &line[..line[..first].trim_end_matches(|c: char| !c.is_whitespace()).len().max(head)],
            line[last..].trim_start_matches(|c: char| !c.is_whitespace()),
        ),
    };
    let space = if before.is_empty() || before.ends_with(' ') { "" } else { " " };
    MaskedLine { text: format!("{before}{space}{REMOVED}{after}"), is_quotation }
}
