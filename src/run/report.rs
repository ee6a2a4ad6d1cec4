//! What a run leaves for people: its diff, the model's tips, and `inlane_report.yaml`.

use serde_json::json;

use crate::error::{Error, Result};
use crate::journal::record::{Outcome, Record};
use crate::journal::{Journal, unified_diff};
use crate::model::{Completion, End};
use crate::scope::{Withheld, WorkingCopy};
use crate::syntax::Code;
use crate::{edit, tokens, yaml};

const MOST_TIPS: usize = 5;
const MOST_WITHHELD_LISTED: usize = 200;

/// Without context lines where those could be banned: a diff goes on to pull requests and other agents.
pub fn diff_between(old: &Code, draft: &WorkingCopy) -> String {
    let before = Some(old.text.as_str()).filter(|text| !(draft.is_new_file() && text.is_empty()));
    unified_diff(
        draft.path().as_str(),
        before,
        Some(&draft.code().text),
        if draft.source().hides_something() { 0 } else { 3 },
    )
}

pub fn describe_changes(record: &mut Record, drafts: &[WorkingCopy], succeeded: bool) {
    let changed = || drafts.iter().filter(|draft| draft.is_changed());
    if changed().next().is_some() {
        record.diff = changed().map(|draft| diff_between(draft.original(), draft)).collect();
    }
    if succeeded {
        record.changed_files = changed().map(|draft| draft.path().to_string()).collect();
        record.whole_file_tokens = changed().map(|draft| tokens::estimate(&draft.code().text)).sum();
    }
}

/// A sweep of a large project withholds more files than a record should list.
pub fn shorten(withheld: &mut Vec<Withheld>) {
    if withheld.len() > MOST_WITHHELD_LISTED {
        let more = withheld.split_off(MOST_WITHHELD_LISTED).len();
        withheld.push(Withheld {
            path: format!("{more} more"),
            definition: None,
            why: "see `inlane context`".to_owned(),
        });
    }
}

pub fn tips(completion: &Completion) -> Vec<String> {
    let mut lines = edit::prose(completion.reply.text());
    if completion.end != End::Finished {
        lines.pop();
    }
    let points =
        lines.iter().map(|line| line.trim().trim_start_matches(|c: char| c.is_ascii_digit() || "-*•.) ".contains(c)));
    let says_something =
        |point: &&str| point.contains(' ') && !point.ends_with(':') && !point.to_lowercase().starts_with("nothing");
    points.filter(says_something).take(MOST_TIPS).map(str::to_owned).collect()
}

/// The keys and their forms are iris's: `task_completed` holds the prompt, and no tips are `none`.
pub fn write(journal: &Journal, record: &Record) -> Result<()> {
    let errors = record.errors.iter().map(|problem| &problem.cause);
    let tips: Vec<&String> = record.tips.iter().chain(&record.notes).chain(errors).collect();
    let report = json!({
        "task_completed": if record.outcome == Outcome::Done { json!(record.prompt) } else { json!(false) },
        "changed_files": record.changed_files,
        "tips": if tips.is_empty() { json!("none") } else { json!(tips) },
        "run": record.id,
    });
    journal.write_report(&yaml::to_string(&report).map_err(Error::failed)?)
}
