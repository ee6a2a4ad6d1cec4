//! One line of a command's output, and whether it quotes a given line of code.

use crate::locations::Location;
use crate::syntax::lines;

/// A shorter banned line, such as `return x`, is taken out only where it is all that a line quotes.
const TELLING_LENGTH: usize = 10;

pub(super) struct OutputLine<'a> {
    pub text: &'a str,
    /// With single spaces, since tools expand tabs.
    pub spaced: String,
    /// Without the line number, arrow or `E` that tools put before a quotation.
    quoted: String,
    pub is_banned: bool,
}

impl<'a> OutputLine<'a> {
    pub fn new(text: &'a str) -> Self {
        let spaced = lines::one_line(text);
        let is_gutter = |c: char| c.is_ascii_digit() || " |<>!:+-│┃".contains(c);
        let after_place = Location::in_line(&spaced).and_then(|at| spaced.split_once(&format!(":{}:", at.line)));
        let quoted = after_place
            .map_or(spaced.as_str(), |(_, rest)| rest)
            .trim_start_matches("E ")
            .trim_start_matches(is_gutter);
        let quoted = quoted.trim_start_matches("...").trim_end_matches("...").trim_matches('…').to_owned();
        Self { text, spaced, quoted, is_banned: false }
    }

    pub fn quotes(&self, banned: &str) -> bool {
        banned == self.quoted
            || banned == self.spaced
            || (banned.len() >= TELLING_LENGTH && self.spaced.contains(banned))
            || (self.quoted.len() >= 2 * TELLING_LENGTH && banned.contains(&self.quoted))
    }
}
