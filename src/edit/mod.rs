//! Decides what to ask for, words the request, reads the reply and splices it in.

pub mod choices;
pub mod clues;
mod elision;
mod extras;
mod fences;
mod fragment;
mod guards;
mod imports;
mod insert;
mod judge;
mod leads;
pub mod locate;
mod mention;
mod merge;
mod notation;
mod place;
mod protect;
mod rebase;
mod refusal;
mod rename;
pub mod request;
#[cfg(test)]
mod round_trip;
mod splice;
mod splicer;
mod start;
mod surroundings;
mod target;
#[cfg(test)]
mod tests;
mod wish;

pub use self::fences::{FenceWatch, prose};
pub use self::guards::Doubt;
pub use self::judge::{Edit, Job, Verdict};
pub use self::rebase::rebase;
pub use self::refusal::Refusal;
pub use self::start::Start;
pub use self::target::Target;
pub use self::wish::Wish;

/// How alike two texts are by their tokens, from 0 to 1.
fn likeness(a: &str, b: &str) -> f32 {
    let (a, b) = (tokens(a), tokens(b));
    let deadline = std::time::Instant::now() + std::time::Duration::from_millis(200);
    let operations = similar::capture_diff_slices_deadline(similar::Algorithm::Myers, &a, &b, Some(deadline));
    similar::diff_ratio(&operations, a.len(), b.len())
}

/// Words, and each other character that is not white space.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let word_end = rest.find(|c| !crate::words::is_identifier_char(c)).unwrap_or(rest.len());
        let (token, tail) = rest.split_at(word_end.max(first.len_utf8()));
        tokens.push(token);
        rest = tail.trim_start();
    }
    tokens
}

/// Whether `code` gives `name` a value or declares it, as far as its neighbouring tokens tell.
fn assigns(code: &str, name: &str) -> bool {
    let tokens = tokens(code);
    let at = |index: usize| tokens.get(index).copied().unwrap_or("");
    (0..tokens.len()).filter(|&index| tokens[index] == name && at(index.wrapping_sub(1)) != ".").any(|index| {
        (at(index + 1) == "=" && at(index + 2) != "=")
            || (at(index + 1), at(index + 2)) == (":", "=")
            || ["for", "as", "let", "var", "val", "const", "mut"].contains(&at(index.wrapping_sub(1)))
    })
}
