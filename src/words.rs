//! Small operations on words: identifiers, their parts, near spellings, and text made safe to print.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

/// Scripts written without spaces are left out, so that a name inside such a sentence stands alone.
pub fn is_identifier_char(c: char) -> bool {
    c == '_' || (c.is_alphanumeric() && c < '\u{0e00}')
}

pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_identifier_char(c)).filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))
}

/// Where `name` stands in `text` as a whole word.
pub fn occurrences<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    text.match_indices(name).map(|(at, _)| at).filter(move |&at| is_whole_word(text, &(at..at + name.len())))
}

pub fn is_whole_word(text: &str, span: &std::ops::Range<usize>) -> bool {
    let name = &text[span.clone()];
    let joined_before = name.starts_with(is_identifier_char) && text[..span.start].ends_with(is_identifier_char);
    let joined_after = name.ends_with(is_identifier_char) && text[span.end..].starts_with(is_identifier_char);
    !name.is_empty() && !joined_before && !joined_after
}

pub fn mentions(text: &str, name: &str) -> bool {
    occurrences(text, name).next().is_some()
}

/// Whether a word can only be a name from code: `take_damage`, `isEmpty`, `MAX`.
pub fn looks_like_code(word: &str) -> bool {
    word.contains('_') || word.chars().skip(1).any(|c| c.is_uppercase() || c.is_ascii_digit())
}

/// Splits `parseHTTPBody_size` into `parse`, `HTTP`, `Body` and `size`.
pub fn parts(identifier: &str) -> impl Iterator<Item = &str> {
    let mut rest = identifier;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches('_');
        let mut previous = '_';
        let starts_part = |&(at, c): &(usize, char)| {
            // The `s` of `URLs` starts no word.
            let starts_word = || rest[at..].chars().skip(1).take(2).filter(|next| next.is_lowercase()).count() == 2;
            let was = std::mem::replace(&mut previous, c);
            c == '_' || (c.is_uppercase() && (was.is_lowercase() || (at > 0 && starts_word())))
        };
        let end = rest.char_indices().find(starts_part).map_or(rest.len(), |(at, _)| at);
        let (part, tail) = rest.split_at(end);
        rest = tail;
        (!part.is_empty()).then_some(part)
    })
}

/// Whether a word, in lower case, is one that any sentence about code has.
pub fn is_filler(word: &str) -> bool {
    static FILLER: LazyLock<foldhash::HashSet<&str>> = LazyLock::new(|| {
        "a an as at be by do i if in is it me my no of on or so to us we the and for that this with when should must not \
         are its from into make fix bug code function method return returns self def but has have than then only also \
         all any instead change use please error was does never always there which each every file can could would will \
         you they them these those what how why been were some such like just here"
            .split(' ')
            .collect()
    });
    FILLER.contains(word)
}

/// Lower case without its ending, so that `items`, `Item` and `item` meet.
pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(&word.to_lowercase()).into_owned()
}

/// The stems of the words in `text` that carry meaning.
pub fn stems(text: &str) -> HashSet<String> {
    let words: HashSet<&str> = identifiers(text).flat_map(parts).filter(|part| part.len() > 2).collect();
    words.into_iter().filter(|part| !is_filler(&part.to_lowercase())).map(stem).collect()
}

/// How alike two texts are by their tokens, from 0 to 1.
pub fn likeness(a: &str, b: &str) -> f32 {
    let (a, b) = (tokens(a), tokens(b));
    let deadline = std::time::Instant::now() + std::time::Duration::from_millis(200);
    let operations = similar::capture_diff_slices_deadline(similar::Algorithm::Myers, &a, &b, Some(deadline));
    similar::diff_ratio(&operations, a.len(), b.len())
}

/// Words, and each other character that is not white space.
pub fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let word_end = rest.find(|c| !is_identifier_char(c)).unwrap_or(rest.len());
        let (token, tail) = rest.split_at(word_end.max(first.len_utf8()));
        tokens.push(token);
        rest = tail.trim_start();
    }
    tokens
}

/// Whether `code` gives `name` a value or declares it, as far as its neighbouring tokens tell.
pub fn assigns(code: &str, name: &str) -> bool {
    let tokens = tokens(code);
    let at = |index: usize| tokens.get(index).copied().unwrap_or("");
    let is_argument = |index: usize| {
        let count = |bracket: &str| tokens[..index].iter().filter(|token| **token == bracket).count();
        ["(", ","].contains(&at(index.wrapping_sub(1))) && count("(") > count(")")
    };
    let is_type = |index: usize| opens_type(&code[..tokens[index].as_ptr().addr() - code.as_ptr().addr()]);
    (0..tokens.len()).filter(|&index| tokens[index] == name && at(index.wrapping_sub(1)) != ".").any(|index| {
        (at(index + 1) == "=" && !["=", ">"].contains(&at(index + 2)) && !is_argument(index) && !is_type(index))
            || (at(index + 1), at(index + 2)) == (":", "=")
            || (["for", "as", "let", "var", "val", "const", "mut"].contains(&at(index.wrapping_sub(1)))
                && !matches!((at(index.wrapping_sub(2)), at(index.wrapping_sub(1))), ("&" | "*", "mut" | "const")))
    })
}

/// Whether a type comes next, as after `let total: &` and not after `if empty:`.
fn opens_type(before: &str) -> bool {
    let statement = before.rsplit(['\n', ';', '{']).next().unwrap_or("");
    let blocks = ["if", "elif", "else", "for", "while", "with", "try", "except", "finally", "case", "default"];
    let is_block = identifiers(statement).next().is_some_and(|first| blocks.contains(&first));
    !is_block
        && statement.rsplit_once(':').is_some_and(|(name, kind)| !name.ends_with(':') && !kind.contains(['=', ',']))
}

/// The candidate most like `word`, if any is near enough to be a slip.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(200).collect();
    let scored = candidates.into_iter().map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), name));
    scored.filter(|(score, _)| *score > 0.8).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, name)| name)
}

/// "Did you mean …?", or else the first few of the choices.
pub fn suggestion<'a>(word: &str, choices: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match nearest(word, choices.clone()) {
        Some(near) => format!("Did you mean `{near}`?"),
        None => format!("The choices are: {}.", listing(choices, 20)),
    }
}

/// `a, b and 3 more`
pub fn listing(items: impl IntoIterator<Item = impl AsRef<str>>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(most).map(|item| item.as_ref().to_owned()).collect();
    match items.count() {
        0 if shown.is_empty() => "none".to_owned(),
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// `1 file`, `2 files`
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first line of `text`, cut to `most` characters.
pub fn headline(text: &str, most: usize) -> String {
    let line = text.lines().find(|line| !line.trim().is_empty()).unwrap_or("").trim_end();
    if line.chars().nth(most).is_none() {
        return line.to_owned();
    }
    line.chars().take(most.saturating_sub(1)).chain(['…']).collect()
}

/// Shows control characters as pictures, so that a terminal never acts on them.
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts = |c: char| {
        (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(acts) {
        return Cow::Borrowed(text);
    }
    let picture = |c: char| char::from_u32(0x2400 + c as u32).filter(|_| c < ' ').unwrap_or('\u{fffd}');
    Cow::Owned(text.replace("\r\n", "\n").chars().map(|c| if acts(c) { picture(c) } else { c }).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_only_as_a_whole_word_in_any_script() {
        assert!(mentions("healを直して", "heal"));
        assert!(mentions("исправь `heal`", "heal"));
        assert!(!mentions("healing and self_heal", "heal"));
    }

    #[test]
    fn forms_of_a_word_share_a_stem() {
        assert_eq!(stems("removeItems"), stems("the item is removed"));
        assert_eq!(parts("parseHTTPBody_URLs").collect::<Vec<_>>(), ["parse", "HTTP", "Body", "URLs"]);
        assert_eq!(["class", "classes"].map(stem), ["class"; 2]);
    }

    #[test]
    fn a_type_before_an_equals_sign_is_not_assigned() {
        for code in ["let i: Bill = x", "let i: &mut Bill = x", "def f(a, b: None | Bill = 1):", "else:\n  i: Bill = x"]
        {
            assert!(!assigns(code, "Bill"), "{code}");
        }
        for code in ["if a: n = 1", "def f():\n  n = 1", "a: int = 1; n = 2", "int Cart::n = 1", "case 1: n = 2"] {
            assert!(assigns(code, "n"), "{code}");
        }
    }

    #[test]
    fn control_characters_become_pictures() {
        assert_eq!(printable("a\x1b[2Jb\u{9b}\r\n\tc\r"), "a␛[2Jb\u{fffd}\n\tc␍");
    }
}
