//! Cuts a check's output into what it says of each fault, or of each failed test.

use std::collections::HashMap;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use regex::Regex;

use crate::locations::{self, Location, Role};
use crate::{console, words};

const MOST_LINES_OF_A_FAULT: usize = 25;

/// A finding may move, and say how long a line is.
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b[0-9]+(?:\.[0-9]+)?(?:m?s)?\b").expect("the pattern is fixed"));
/// What runners put around the name of a test: their verdict, its number, its parameters and its time.
static AROUND_A_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"^\W*(?:(?:FAIL\w*|ERROR|Failed|not ok [0-9]+|test)\b\W*)*|\s*(?:\.\.\.|[\[(]|\bFAIL|<<<).*$|\s[0-9]+m?s$";
    Regex::new(pattern).expect("the pattern is fixed")
});

pub struct Section {
    /// The same in a later run that finds the same.
    pub message: String,
    pub text: String,
}

pub fn steady(text: &str) -> String {
    NUMBER.replace_all(text, "").trim_start_matches([':', ',', ')', ' ']).trim().to_owned()
}

/// Each fault and each warning. A fault's text goes on to the next one, so it has its notes.
pub fn of_faults(output: &str) -> Vec<(Location, Section)> {
    let rows: Vec<&str> = output.lines().collect();
    let mut found = locations::find(output);
    // A note under rustc's message points at a place too.
    let is_a_note = |at: &Location| {
        rows[at.message_row].trim_start().starts_with("note") || rows[at.row][at.end..].contains(" note: ")
    };
    found.retain(|at| matches!(at.role, Role::Diagnostic | Role::Warning) && !is_a_note(at));
    found.sort_by_key(|at| at.row);
    let ends: Vec<usize> = found.iter().skip(1).map(|next| next.message_row).chain([rows.len()]).collect();
    let section = |(at, end): (Location, usize)| {
        let (own, has_path) = (rows[at.row], rows[at.row].replace('\\', "/").contains(at.path()));
        let message = steady(if at.message_row == at.row { &own[at.end..] } else { rows[at.message_row] });
        let after = rows[at.row + 1..end.max(at.row + 1)].iter().take(MOST_LINES_OF_A_FAULT);
        let text = match has_path {
            true => rows[at.message_row..=at.row]
                .iter()
                .chain(after.take_while(|row| !row.trim().is_empty()))
                .copied()
                .collect::<Vec<_>>()
                .join("\n"),
            false => format!("{}:{}", at.path(), own.trim()),
        };
        (at, Section { message, text })
    };
    found.into_iter().zip(ends).map(section).collect()
}

fn own_name(verdict: &str) -> String {
    let name = AROUND_A_NAME.replace_all(verdict, "");
    ["::", " › ", " > "].iter().fold(&*name, |name, joint| name.rsplit(joint).next().unwrap_or(name)).trim().to_owned()
}

/// A line that names a failed test starts a stretch about it, which goes on until one names another.
pub fn of_tests(output: &str) -> Vec<Section> {
    let verdicts: Vec<(&str, String)> =
        console::failed_test_names(output).map(|it| (it, own_name(it))).filter(|(_, name)| !name.is_empty()).collect();
    let Ok(finder) =
        AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(verdicts.iter().map(|(_, name)| name))
    else {
        return Vec::new();
    };
    let (mut texts, mut current) = (HashMap::<&str, String>::new(), None);
    for line in output.lines() {
        let is_frame = || Location::in_line(line).is_some() && console::failed_test_names(line).next().is_none();
        let named = finder.find_iter(line).filter(|found| words::is_whole_word(line, &found.range())).last();
        current = named.filter(|_| !is_frame()).map(|found| &line[found.range()]).or(current);
        current.into_iter().for_each(|name| texts.entry(name).or_default().extend([line, "\n"]));
    }
    let section = |(verdict, name): &(&str, String)| {
        // A number in its name tells one test from another.
        let message = format!("{name} {}", steady(&verdict.replace(name, "")));
        Section { message, text: texts.get(name.as_str()).cloned().unwrap_or_else(|| (*verdict).to_owned()) }
    };
    verdicts.iter().map(section).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_has_its_own_name_in_any_runners_words() {
        for (verdict, name) in [
            ("FAILED tests/t.py::Cart::test_total[1-2]", "test_total"),
            ("tests/t.py::test_total FAILED [ 50%]", "test_total"),
            ("FAIL: test_total (t.Cart.test_total)", "test_total"),
            ("--- FAIL: TestTotal/empty (0.00s)", "TestTotal/empty"),
            ("test cart::tests::adds_up ... FAILED", "adds_up"),
            ("● cart › adds up", "adds up"),
            ("✕ adds up (3 ms)", "adds up"),
            ("FAIL  src/cart.test.ts > cart > adds up", "adds up"),
            ("not ok 2 - adds up", "adds up"),
            ("FAIL", ""),
        ] {
            assert_eq!(own_name(verdict), name, "{verdict}");
        }
    }

    #[test]
    fn each_test_gets_what_is_said_of_it() {
        let output = "__ test_a __\nt.py:3: in test_a\nE one\n__ test_ab __\nE two\nFAILED t.py::test_a - x\nFAILED t.py::test_ab";
        let texts: Vec<String> = of_tests(output).into_iter().map(|section| section.text).collect();
        assert!(texts[0].contains("one") && !texts[0].contains("two") && texts[1].contains("two"), "{texts:?}");
    }

    #[test]
    fn a_fault_is_the_same_when_it_has_moved() {
        for (output, moved) in [
            ("a.py:3:1: E501 too long (95 > 88)\na.py:3: note: see", "a.py:7:2: E501 too long (91 > 88)"),
            ("error: unused `x`\n --> a.rs:3:1\n  |\nnote: here\n --> b.rs:1:1", "error: unused `x`\n --> a.rs:9:5"),
            ("src/a.js\n  3:7  error  no var", "src/a.js\n  14:1  error  no var"),
            ("a.ts(3,7): error TS2322: no", "a.ts(13,17): error TS2322: no"),
        ] {
            let [before, after] = [output, moved].map(of_faults);
            assert!(before.len() == 1 && before[0].1.text.contains("a."), "{output}");
            assert_eq!(before[0].1.message, after[0].1.message);
        }
    }
}
