//! What a model is told when it answers a question or reviews a change, and how its words are read.

use std::sync::LazyLock;

use regex::Regex;

use crate::scope::{Released, fill};

const LOOK_UPS: &str = "\
Each line of code has its number before it. If you need more code, reply with nothing but such lines:
show NAME, show PATH or show PATH:10-40 - gives you that code
search TEXT - gives you the lines that hold the text";

pub const READY: &str = "I have read it.";
pub const NO_MORE_LOOK_UPS: &str = "You have no look-ups left. Answer from what you have seen.";
pub const FORM_OF_FINDINGS: &str = "Give each finding on a line that starts with PATH:LINE: or reply `none`.";

/// `path:12`, `path:12-20` or `path#L12`. A path has a folder or an ending, or is one of the bare names of build files.
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    let path = r"(?:[\w.@+-]|\[[\w.]+\])*(?:[/\\](?:[\w.@+-]|\[[\w.]+\]|\([\w.]+\))+|\.[A-Za-z]\w*|file)+";
    Regex::new(&format!(r"({path})(?::L?|#L)([0-9]+)(?:[-–]L?([0-9]+))?\b")).expect("the pattern is fixed")
});

pub struct Written<'t> {
    pub path: &'t str,
    pub first: usize,
    pub last: usize,
    pub span: std::ops::Range<usize>,
}

pub fn for_a_question() -> Released {
    let task = "You are a careful programmer, and answer a question on a project. Go only by its code, and say so if \
                that does not tell. Be brief. Back each claim with a reference in the form PATH:LINE, such as src/cart.py:12.";
    Released::join([&Released::fixed(task), &Released::fixed(LOOK_UPS)], "\n\n")
}

pub fn for_a_review() -> Released {
    let task = "You are a careful programmer, and review a change to a project. Report only what is wrong with the change: \
                a bug, a caller that it breaks, a breach of the project's rules. Give no praise and no summary. Give each \
                finding on a line of its own, as PATH:LINE: what is wrong. If there is none, reply `none`.\n\n\
                A new line has + after its number. A removed line has - instead of a number.";
    Released::join([&Released::fixed(task), &Released::fixed(LOOK_UPS)], "\n")
}

pub fn question(code: &Released, words: &Released) -> Released {
    Released::join([code, &fill("Question: {}", &[words])], "\n\n")
}

pub fn review(callers: &Released, sections: &[Released], words: &Released) -> Released {
    Released::join([callers, &fill("The change:\n\n{}", &[&Released::join(sections, "\n\n")]), words], "\n\n")
}

/// The verb and its argument. In prose a line may start with such a word too, but then seldom in lower case.
pub fn look_up_in(line: &str) -> Option<(&'static str, &str)> {
    let line = line.trim_end().trim_matches('`');
    ["show", "search"]
        .into_iter()
        .find_map(|verb| Some((verb, line.strip_prefix(verb)?.strip_prefix(' ')?.trim().trim_matches(['`', '"']))))
}

/// Whether the line may yet turn out to be a look-up.
pub fn may_become_a_look_up(start: &str) -> bool {
    let start = start.trim_start_matches('`');
    ["show ", "search "].iter().any(|verb| verb.starts_with(start) || start.starts_with(verb))
}

pub fn references(text: &str) -> impl Iterator<Item = Written<'_>> {
    REFERENCE.captures_iter(text).filter_map(|found| {
        let (path, number) = (found.get(1)?, |at| found.get(at).map(|it| it.as_str().parse().unwrap_or(usize::MAX)));
        let is_an_address = path.as_str().starts_with("//")
            || text[..path.start()].ends_with(":/")
            || text[..path.start()].ends_with("://");
        let is_a_slice = text[..path.start()].strip_suffix('[').is_some_and(|it| it.ends_with(char::is_alphanumeric));
        let span = found.get_match().range();
        Some(Written { path: path.as_str(), first: number(2)?, last: number(3).or(number(2))?, span })
            .filter(|_| !is_an_address && !is_a_slice)
    })
}

/// Each with the lines that follow it, up to an empty one. `None` if the reply is neither findings nor says that it has none.
pub fn findings(reply: &str) -> Option<Vec<(Written<'_>, String)>> {
    let (mut found, mut goes_on): (Vec<(Written, String)>, _) = (Vec::new(), false);
    for line in reply.lines().map(str::trim) {
        let first = references(line).next().filter(|it| !line[..it.span.start].contains(char::is_alphabetic));
        match (first, found.last_mut()) {
            (Some(at), _) => {
                let message = line[at.span.end..]
                    .trim_start_matches([':', '*', '`'])
                    .trim_start_matches([':', ' ', '-', '–', '—'])
                    .to_owned();
                found.push((at, message));
                goes_on = true;
            }
            (None, Some((_, message))) if goes_on && !line.is_empty() && !line.starts_with("```") => {
                message.extend([if message.is_empty() { "" } else { " " }, line]);
            }
            _ => goes_on = false,
        }
    }
    let says_none = |line: &str| {
        let words = line.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
        words == "none" || (words.starts_with("no ") && words.split(' ').count() <= 4)
    };
    Some(found)
        .filter(|found| !found.is_empty() || (references(reply).next().is_none() && reply.lines().any(says_none)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reference_is_told_from_a_time_and_an_address() {
        let text =
            "See `src/a.py:12-14`, (b.rs#L3), app/[id]/page.tsx:7 and Makefile:2, at 10:30 on http://host.org:8080/x.";
        let found: Vec<_> = references(text).map(|it| (it.path, it.first, it.last)).collect();
        assert_eq!(found, [("src/a.py", 12, 14), ("b.rs", 3, 3), ("app/[id]/page.tsx", 7, 7), ("Makefile", 2, 2)]);
    }

    #[test]
    fn findings_are_read_from_any_list() {
        let reply =
            "Two things.\n1. **a.py:3**: off by one,\n   as b.py:9 shows\n\n- `b.py:4` - unused\n\nThat is all.";
        let found: Vec<_> = findings(reply).unwrap().into_iter().map(|(at, message)| (at.first, message)).collect();
        assert_eq!(found, [(3, "off by one, as b.py:9 shows".to_owned()), (4, "unused".to_owned())]);
        assert!(findings("`none`").unwrap().is_empty() && findings("No issues found.").unwrap().is_empty());
        assert!(findings("The loop in a.py:3 is wrong.\nNone").is_none() && findings("It is off by one.").is_none());
    }
}
