//! What makes a passing check prove less: an edit that skips or removes a part of it, or a check that ran nothing.

use std::sync::LazyLock;

use regex::Regex;

use crate::scope::{WorkingCopy, Workspace};
use crate::syntax::{Code, Span, lines};
use crate::words;

const MOST_NAMED: usize = 5;

/// How test runners and make say that they passed without doing anything.
static IDLE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m)^(?:Ran 0 tests|No tests? (?:files )?found|[#ℹ] tests 0$|\s*0 passing|=* ?[0-9]+ (?:skipped|deselected)(?:, [0-9]+ (?:skipped|deselected|warnings?))* in |g?make: (?:Nothing to be done for [`'](?:test|check)'|[`'](?:test|check)' is up to date))";
    Regex::new(pattern).expect("the pattern is fixed")
});

/// Why a pass with this output proves nothing, if it does not.
pub fn idle(command: &str, output: &str) -> Option<String> {
    let output = anstream::adapter::strip_str(output).to_string();
    let line = lines::around(&output, IDLE.find(&output)?.end() - 1);
    Some(format!("`{command}` checked nothing: {}", words::headline(line.trim_matches([' ', '=']), 80)))
}

/// The texts on one side of the edit, each with its file.
fn all(
    files: &Workspace,
    side: fn(&WorkingCopy) -> &Code,
    find: fn(&WorkingCopy, &Code) -> Vec<String>,
) -> Vec<(String, String)> {
    let of = |copy| find(copy, side(copy)).into_iter().map(move |text| (text, copy.path().to_string()));
    files.changed().flat_map(of).collect()
}

/// If there are `more` than `fewer`, those that have no like there. So what is moved or reworded does not count.
fn surplus(mut more: Vec<(String, String)>, fewer: &[(String, String)]) -> Vec<(String, String)> {
    if more.len() <= fewer.len() {
        return Vec::new();
    }
    let mut left = std::collections::HashMap::<&str, usize>::new();
    fewer.iter().for_each(|(text, _)| *left.entry(text).or_default() += 1);
    more.retain(|(text, _)| left.get_mut(text.as_str()).filter(|left| **left > 0).map(|left| *left -= 1).is_none());
    more
}

fn lines_of(copy: &WorkingCopy, code: &Code, spans: Vec<Span>) -> Vec<String> {
    // No edit changes what is banned, and it must not be quoted.
    let protected = copy.protected_in(code);
    let is_open = |span: &Span| !protected.iter().any(|&id| code.definitions[id].with_comments.contains(&span.start));
    spans.into_iter().filter(is_open).map(|span| lines::one_line(lines::around(&code.text, span.start))).collect()
}

/// Each way in which the edit weakens the checks, as in "removes the test `test_total` from test_cart.py".
pub fn of(files: &Workspace) -> Vec<String> {
    let (old, new) = (WorkingCopy::original, WorkingCopy::code);
    let tests = |_: &WorkingCopy, code: &Code| code.tests().map(|id| code.name_of(id)).collect();
    let assertions = |copy: &WorkingCopy, code: &Code| lines_of(copy, code, code.assertions(copy.path().is_of_tests()));
    let skip_marks = |copy: &WorkingCopy, code: &Code| lines_of(copy, code, code.skip_marks());
    let raises = |copy: &WorkingCopy, code: &Code| lines_of(copy, code, code.raises());
    let kept = [all(files, new, assertions), surplus(all(files, new, raises), &all(files, old, raises))].concat();
    let kinds = [
        (surplus(all(files, old, tests), &all(files, new, tests)), "removes the test", "from"),
        (surplus(all(files, new, skip_marks), &all(files, old, skip_marks)), "adds the skip mark", "to"),
        (surplus(all(files, old, assertions), &kept), "removes the assertion", "from"),
    ];
    let mut found = Vec::new();
    for (surplus, what, way) in kinds {
        let name = |(text, path): (String, String)| format!("{what} `{}` {way} {path}", words::headline(&text, 80));
        found.extend(surplus.into_iter().take(MOST_NAMED).map(name));
    }
    found
}
