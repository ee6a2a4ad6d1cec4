//! How a run ended, in the few lines that follow it.

use super::print;
use crate::journal::record::{Check, Outcome, Record, StepOutcome, StepRecord};
use crate::words;

const MOST_MATCHES_LISTED: usize = 20;

pub fn tokens_line(record: &Record) -> String {
    let about = if record.exchanges.iter().any(|exchange| exchange.tokens_estimated) { "about " } else { "" };
    let retyped = match record.whole_file_tokens {
        0 => String::new(),
        tokens => format!(" (a whole-file rewrite: about {tokens})"),
    };
    let cached = record.tokens_cached.map_or(String::new(), |tokens| format!(" ({tokens} from the cache)"));
    format!("{about}{} tokens read{cached}, {} written{retyped}", record.tokens_read, record.tokens_written)
}

/// The steps of the last round that found nothing to change, and that no later step took up again.
fn idle_steps(record: &Record) -> impl Iterator<Item = &StepRecord> {
    let round = record.steps.chunk_by(|a, b| a.attempt == b.attempt).next_back().unwrap_or_default();
    let is_last_word = |at: usize| round[at + 1..].iter().all(|later| later.subject() != round[at].subject());
    let last_words = (0..round.len()).filter(move |&at| is_last_word(at)).map(|at| &round[at]);
    let was_changed = |step: &StepRecord| {
        record.steps.iter().any(|other| other.subject() == step.subject() && other.outcome == StepOutcome::Changed)
    };
    last_words
        .filter(move |step| step.outcome == StepOutcome::Unchanged && step.planned_by != "check" && !was_changed(step))
}

/// The diff and one summary line.
pub fn print_result(record: &Record) {
    let files = words::count(record.changed_files.len(), "file");
    let verified = if record.verified { " and verified" } else { ", not verified," };
    let unconfined = if record.unconfined { "; the checks ran unconfined" } else { "" };
    let (style, what) = match record.outcome {
        Outcome::Done => (print::GOOD, format!("{files} changed{verified}")),
        Outcome::DryRun => (print::BOLD, format!("dry run, {files} would change")),
        // The error has said it all.
        _ if record.exchanges.is_empty() && record.checks.is_empty() => return,
        outcome if !record.changed_files.is_empty() => {
            (print::BAD, format!("{}, {files} not restored", outcome.label()))
        }
        outcome if !record.changed_by_verify.is_empty() => {
            let others = words::count(record.changed_by_verify.len(), "file");
            (print::BAD, format!("{}, no edit kept, but verify changed {others}", outcome.label()))
        }
        outcome => (print::BAD, format!("{}, no file changed", outcome.label())),
    };
    if matches!(record.outcome, Outcome::Done | Outcome::DryRun) {
        print::diff(&record.diff);
        idle_steps(record).for_each(|step| print::plain(&format!("needed no change: {}", step.subject())));
        let left_undone = |step: &&StepRecord| matches!(step.outcome, StepOutcome::Struck | StepOutcome::Rejected);
        record
            .steps
            .iter()
            .filter(left_undone)
            .for_each(|step| print::plain(&format!("left out in review: {}", step.subject())));
        let (shown, more) = record.remaining_matches.split_at(record.remaining_matches.len().min(MOST_MATCHES_LISTED));
        shown.iter().for_each(|place| print::plain(&format!("still matches: {place}")));
        if !more.is_empty() {
            print::plain(&format!("and {} more, which `inlane show --json` lists", more.len()));
        }
        record.doubts.iter().for_each(|doubt| print::styled(print::BOLD, &format!("not verified: {doubt}")));
        record.unchanged_files.iter().for_each(|path| print::plain(&format!("stayed as it was: {path}")));
    }
    record.tips.iter().for_each(|tip| print::plain(&format!("tip: {tip}")));
    let commit = record.git_commit.as_ref().map_or(String::new(), |hash| format!(", commit {hash}"));
    let cost = match record.follows.filter(|_| record.models.is_empty()) {
        Some(earlier) => format!("the change is that of run {earlier}"),
        None => tokens_line(record),
    };
    print::styled(
        style,
        &format!("Run {}: {what} in {}{commit}{unconfined}; {cost}", record.id, print::seconds(record.seconds)),
    );
}

pub fn check_result(check: &Check) -> String {
    if check.timed_out { "timed out".to_owned() } else { format!("exit code {}", check.exit_code) }
}
