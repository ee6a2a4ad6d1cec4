//! Tells one failing output from another: which tests or faults it lists, and whether it says anything new.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::locations::{self, Role};

/// A line on which a runner gives its verdict on one test.
static VERDICT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\bFAIL(?:ED|URE)?\b|^ERROR[ :]|^not ok\b|^[✕×✗✖●] |^Failed ").expect("the pattern is fixed")
});
static TALLY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)[0-9] (?:passed|failed)|^\W*[0-9]+ \w+ \([0-9]+ errors?\b|(?:failures|errors)[=:] ?[0-9]")
        .expect("the pattern is fixed")
});
/// Times, addresses and line numbers differ between two runs that fail alike.
static CHANCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"0x[0-9a-f]+|[0-9.]+ ?m?s\b|(?:line |:|\(|_ms:? )[0-9][0-9.,]*|(?m)^[ >]*[0-9]+ *\|")
        .expect("the pattern is fixed")
});

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Failures {
    /// The failed tests, or else the compiler's faults. Empty where the output lists neither.
    pub names: BTreeSet<String>,
    gist: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Some failures are gone, and none is new.
    Better,
    Same,
    Different,
}

impl Failures {
    pub fn of(output: &str) -> Self {
        let output = anstream::adapter::strip_str(output).to_string();
        let steady = |text: &str| CHANCE.replace_all(text, "").trim().to_owned();
        let mut names: BTreeSet<String> = failed_test_names(&output).map(steady).collect();
        if names.is_empty() {
            let lines: Vec<&str> = output.lines().collect();
            let faults = locations::find(&output).into_iter().filter(|location| location.role == Role::Diagnostic);
            names = faults.map(|fault| format!("{} {}", fault.path(), steady(lines[fault.message_row]))).collect();
        }
        Self { names, gist: steady(&super::condense(&output)) }
    }

    pub fn since(&self, earlier: &Self) -> Progress {
        if !self.names.is_empty() && self.names.len() < earlier.names.len() && self.names.is_subset(&earlier.names) {
            Progress::Better
        } else if self.gist == earlier.gist {
            Progress::Same
        } else {
            Progress::Different
        }
    }

    /// Whether all of them were there before.
    pub fn were_all_in(&self, earlier: &Self) -> bool {
        self.gist == earlier.gist || (!self.names.is_empty() && self.names.is_subset(&earlier.names))
    }
}

/// Each with the runner's words around it.
pub fn failed_test_names(output: &str) -> impl Iterator<Item = &str> {
    output.lines().map(str::trim).filter(|line| VERDICT.is_match(line) && !TALLY.is_match(line)).map(test_name)
}

/// pytest gives the reason after a dash, and TAP the name.
fn test_name(verdict: &str) -> &str {
    verdict.split_once(" - ").filter(|_| !verdict.starts_with("not ok")).map_or(verdict, |(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fewer_failures_and_no_new_one_is_progress() {
        for (a, b, c) in [
            (
                "FAILED t.py::a - assert 1 == 2",
                "FAILED t.py::b - assert 3 == 4",
                "FAILED t.py::c - x\n2 failed in 0.1s",
            ),
            ("--- FAIL: TestA (0.00s)", "--- FAIL: TestB (0.01s)", "--- FAIL: TestC (0.00s)"),
            ("test a ... FAILED", "test b ... FAILED", "test c ... FAILED"),
            ("a.c:3:1: error: no x", "a.c:9:1: error: no y", "a.c:9:1: error: no z"),
            ("error: no x\n --> a.rs:1:1", "error: no y\n --> a.rs:2:1", "error: no z\n --> a.rs:2:1"),
        ] {
            let before = Failures::of(&format!("{a}\n{b}"));
            assert_eq!(Failures::of(b).since(&before), Progress::Better, "{b}");
            assert_eq!(Failures::of(c).since(&before), Progress::Different, "{c}");
        }
    }

    #[test]
    fn times_and_line_numbers_are_no_news() {
        let [first, second] =
            ["File \"a.py\", line 3\nValueError\nin 0.12s", "File \"a.py\", line 4\nValueError\nin 0.2s"];
        assert_eq!(Failures::of(second).since(&Failures::of(first)), Progress::Same);
    }
}
