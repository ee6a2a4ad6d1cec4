//! Likely secrets: files that sweeps leave out, and tokens that travel under a stand-in name.

use std::cell::RefCell;
use std::sync::{LazyLock, OnceLock};

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use super::Released;
use super::policy::pattern::Patterns;
use crate::project::{RelPath, is_raw_byte};
use crate::syntax::{Span, contains, overlaps};
use crate::yaml;

pub const PREFIX: &str = "MASKED_SECRET_";

#[derive(Deserialize)]
struct Secrets {
    files: Vec<String>,
    tokens: Vec<TokenShape>,
}

#[derive(Deserialize)]
struct TokenShape {
    starts: Vec<String>,
    pattern: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl TokenShape {
    fn regex(&self) -> &Regex {
        let compile = || RegexBuilder::new(&self.pattern).unicode(false).build().expect("a test compiles every shape");
        self.compiled.get_or_init(compile)
    }
}

static SECRETS: LazyLock<Secrets> =
    LazyLock::new(|| yaml::from_str(include_str!("../../data/secrets.yaml")).expect("a test reads this table"));

pub fn is_secret(path: &RelPath) -> bool {
    static FILES: LazyLock<Patterns> =
        LazyLock::new(|| Patterns::new(&SECRETS.files).expect("a test reads this table"));
    FILES.cover(path)
}

/// The tokens masked so far in one run; each one's position is its number.
#[derive(Debug, Default)]
pub struct Masks(RefCell<Vec<String>>);

fn stand_in(index: usize) -> String {
    format!("{PREFIX}{}_", index + 1)
}

impl Masks {
    /// The last step of every release.
    pub fn release(&self, text: &str) -> Released {
        let mut text = text.replace("\r\n", "\n").replace(is_raw_byte, "\u{fffd}");
        let mut known = self.0.borrow_mut();
        for shape in &SECRETS.tokens {
            if !shape.starts.iter().any(|start| text.contains(start)) {
                continue;
            }
            let (mut masked, mut done) = (String::new(), 0);
            for found in shape.regex().captures_iter(text.as_bytes()) {
                let span = found.get(1).unwrap_or(found.get_match()).range();
                let token = &text[span.clone()];
                let index = known.iter().position(|other| other == token).unwrap_or_else(|| {
                    known.push(token.to_owned());
                    known.len() - 1
                });
                masked.extend([&text[done..span.start], &stand_in(index)]);
                done = span.end;
            }
            text = masked + &text[done..];
        }
        Released::new(text)
    }

    /// Puts the tokens back. Fails with the stand-in of one that `homes` lack: a secret must not move to another file.
    pub fn restore(&self, text: &str, homes: &[&str]) -> Result<String, String> {
        let mut text = text.to_owned();
        for (index, token) in self.0.borrow().iter().enumerate().rev() {
            let name = stand_in(index);
            if text.contains(&name) && homes.iter().any(|home| holds(home, token)) {
                text = text.replace(&name, token);
            }
        }
        let is_strange = |word: &&str| word.contains(PREFIX) && !homes.iter().any(|home| home.contains(*word));
        let strange = crate::words::identifiers(&text).find(is_strange).map(str::to_owned);
        strange.map_or(Ok(text), Err)
    }

    pub fn count(&self) -> usize {
        self.0.borrow().len()
    }
}

/// Where the tokens of `text` stand, each with all that marks it as one.
pub fn tokens_in(text: &str) -> Vec<Span> {
    let shapes = SECRETS.tokens.iter().filter(|shape| shape.starts.iter().any(|start| text.contains(start)));
    shapes.flat_map(|shape| shape.regex().find_iter(text.as_bytes()).map(|found| found.range())).collect()
}

/// Whether `span` holds some of one of the `tokens`, but not all.
pub fn cuts(tokens: &[Span], span: &Span) -> bool {
    tokens.iter().any(|token| overlaps(span, token) && !contains(span, token))
}

pub fn cuts_a_token(text: &str, span: &Span) -> bool {
    cuts(&tokens_in(text), span)
}

/// Line by line, because a key was masked after its line ends and indentation were changed.
fn holds(home: &str, token: &str) -> bool {
    token.lines().all(|line| home.contains(line.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_are_masked_and_come_back_only_to_their_own_file() {
        SECRETS.tokens.iter().for_each(|shape| assert!(!shape.regex().is_match(b"sk-fading-circle-spinner-large")));
        let token = format!("ghp_{}", "a1".repeat(18));
        let text = format!("KEY = '{token}'\nDB = 'postgres://app:hunter22@db/x'\n");
        let masks = Masks::default();
        let sent = masks.release(&text);
        assert_eq!(sent.as_str(), "KEY = 'MASKED_SECRET_1_'\nDB = 'postgres://app:MASKED_SECRET_2_@db/x'\n");
        assert_eq!(masks.restore(sent.as_str(), &[&text]), Ok(text));
        assert_eq!(masks.restore(sent.as_str(), &["another file"]), Err("MASKED_SECRET_1_".to_owned()));
    }
}
