//! Cuts a long log down to its errors and their surroundings.

use crate::locations::Location;
use crate::scope::CUT;

/// About 1,200 tokens.
const BUDGET: usize = 4000;
/// The most that a line counts against `BUDGET`, since `scope/output/` later clips it.
const MOST_PER_LINE: usize = 400;
const LAST_LINES: usize = 6;
const BEFORE: usize = 3;
const AFTER: usize = 6;

pub fn looks_like_error(line: &str) -> bool {
    const MARKS: &[&str] =
        &["error", "exception", "traceback", "panic", "fail", "assert", "fatal", "undefined", "expected"];
    let lower = line.to_ascii_lowercase();
    let starts_a_word = |(at, _): (usize, &str)| !lower[..at].ends_with(char::is_alphanumeric);
    let is_good_news = lower.contains("... ok")
        || ["0 error", "0 fail", "no error", "errors: 0"]
            .iter()
            .any(|mark| lower.match_indices(mark).any(starts_a_word));
    line.starts_with("E  ") || (!is_good_news && MARKS.iter().any(|mark| lower.contains(mark)))
}

/// A dividing line, or carets under the line above: a model reads them slowly and cannot count columns.
fn is_ruler(line: &str) -> bool {
    line.matches(['-', '=', '~', '^']).count() >= 4 && line.chars().all(|c| "-=~^| ".contains(c))
}

pub fn condense(output: &str) -> String {
    let output = anstream::adapter::strip_str(output).to_string();
    let mut lines: Vec<&str> = output.lines().map(str::trim_end).filter(|line| !is_ruler(line)).collect();
    lines.dedup();
    let cost = |line: &str| line.len().min(MOST_PER_LINE) + 1;
    let mut kept = vec![false; lines.len()];
    let mut spent = 0;
    for index in by_importance(&lines) {
        if !kept[index] && spent + cost(lines[index]) <= BUDGET {
            kept[index] = true;
            spent += cost(lines[index]);
        }
    }
    let mut condensed: Vec<&str> =
        lines.iter().zip(&kept).map(|(line, kept)| if *kept { *line } else { CUT }).collect();
    condensed.dedup();
    condensed.join("\n").trim_matches('\n').to_owned()
}

/// The end of the log, then each distinct error with its surroundings, from both ends inward.
fn by_importance(lines: &[&str]) -> Vec<usize> {
    let count = lines.len();
    if lines.iter().map(|line| line.len() + 1).sum::<usize>() <= BUDGET {
        return (0..count).collect();
    }
    let mut seen = std::collections::HashSet::new();
    let is_fresh = |index: &usize| seen.insert(lines[*index].replace(|c: char| c.is_ascii_digit(), ""));
    let errors: Vec<usize> = (0..count).filter(|&index| looks_like_error(lines[index])).filter(is_fresh).collect();
    let mut order: Vec<usize> = (count.saturating_sub(LAST_LINES)..count).rev().collect();
    for (&first, &last) in errors.iter().zip(errors.iter().rev()).take(50) {
        for error in [first, last] {
            let around = error.saturating_sub(BEFORE)..count.min(error + AFTER + 1);
            let places = (error.saturating_sub(40)..count.min(error + 40))
                .filter(|&index| Location::in_line(lines[index]).is_some());
            order.extend([error].into_iter().chain(around).chain(places.take(8)));
        }
    }
    if errors.is_empty() {
        order.extend((0..count).rev().take(40));
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rulers_and_carets_go_but_a_diff_stays() {
        let log = "=======\n  x = a / b\n      ~~^~~\n   |  ^^^^ no such x\n- 1\n+ 2\n-\n}";
        assert_eq!(condense(log), "  x = a / b\n   |  ^^^^ no such x\n- 1\n+ 2\n-\n}");
    }

    #[test]
    fn only_a_count_of_zero_is_good_news() {
        assert!(["Found 10 errors", "20 failed", "HTTP 500 Error", "mono error"].into_iter().all(looks_like_error));
        assert!(
            !["Found 0 errors", "3 passed, 0 failed", "test fails_cleanly ... ok"].into_iter().any(looks_like_error)
        );
    }

    #[test]
    fn a_long_log_keeps_its_error_and_loses_its_noise() {
        let noise = |from: usize| (from..from + 2000).map(|n| format!("compiled module {n}\n")).collect::<String>();
        let log = noise(0) + "a.c:3:1: \x1b[31merror\x1b[0m: no x\n    3 | x++;\n" + &noise(2000);
        let condensed = condense(&log);
        assert!(condensed.contains("a.c:3:1: error: no x\n    3 | x++;"), "{condensed}");
        assert!(condensed.ends_with("module 3999") && !condensed.contains("module 1000"));
        assert!(condensed.len() < 1000);
    }
}
