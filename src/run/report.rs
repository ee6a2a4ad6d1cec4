//! What a run leaves for people: its diff, the model's tips, and `inlane_report.yaml`.

use serde_json::json;

use crate::error::{Error, Result};
use crate::journal::record::{Outcome, Record};
use crate::journal::{Journal, unified_diff};
use crate::model::{Completion, End};
use crate::scope::{Scope, Shown, Withheld, WorkingCopy, Workspace};
use crate::syntax::Code;
use crate::{reply, tokens, yaml};

const MOST_TIPS: usize = 5;
const MOST_WITHHELD_LISTED: usize = 200;

/// None where they could be banned: a diff goes on to pull requests and other agents.
fn context_lines(copy: &WorkingCopy) -> usize {
    if copy.source().hides_something() { 0 } else { 3 }
}

pub fn diff_between(old: &Code, copy: &WorkingCopy) -> String {
    let before = Some(old.text.as_str()).filter(|text| !(copy.is_new_file() && text.is_empty()));
    unified_diff(copy.path().as_str(), before, (!copy.is_removed()).then_some(&copy.code().text), context_lines(copy))
}

/// The files that the task names come first, in its order, and then the others by path.
fn changed(files: &Workspace) -> Vec<&WorkingCopy> {
    let mut changed: Vec<&WorkingCopy> = files.changed().collect();
    changed.sort_by_key(|copy| (!copy.is_listed()).then(|| copy.path()));
    changed
}

pub fn diff_of(files: &Workspace) -> String {
    changed(files).into_iter().map(|copy| diff_between(copy.original(), copy)).collect()
}

/// `pairs` are each file as the run has it, and as it is to be shown.
fn describe_diffs<'f>(record: &mut Record, pairs: impl Iterator<Item = (&'f WorkingCopy, WorkingCopy)>, scope: &Scope) {
    let (mut diff, mut to_share) = (String::new(), String::new());
    for (copy, shown) in pairs {
        let is_new = |text: &&str| copy.is_new_file() && text.is_empty();
        let of = |[before, after]: [&str; 2], context| {
            unified_diff(
                copy.path().as_str(),
                Some(before).filter(|text| !is_new(text)),
                (!copy.is_removed()).then_some(after),
                context,
            )
        };
        let context = context_lines(copy);
        diff += &of([&copy.original().text, &shown.code().text], context);
        let sides = [copy.original_source(), shown.source()].map(|source| scope.view.release_for_sharing(source));
        to_share += &of(sides.each_ref().map(|side| side.as_str()), context);
    }
    (record.diff, record.diff_to_share) = (diff, Some(to_share));
}

/// For files that a formatter has changed since the run wrote them.
pub fn describe_disk(record: &mut Record, files: &Workspace, scope: &Scope) {
    let on_disk = |copy| (copy, WorkingCopy::reopen(copy, &scope.view.gate).unwrap_or_else(|| copy.clone()));
    describe_diffs(record, changed(files).into_iter().map(on_disk), scope);
}

/// Only the lines that were removed and added, with placeholders for what is banned.
pub fn changed_lines(files: &Workspace, scope: &Scope) -> String {
    changed(files).into_iter().map(|copy| lines_between(copy.original_source(), copy.source(), scope)).collect()
}

pub fn lines_between(old: &Shown, new: &Shown, scope: &Scope) -> String {
    let [before, after] = [old, new].map(|it| scope.view.release_for_sharing(it));
    let diff = unified_diff(new.path.as_str(), Some(before.as_str()), Some(after.as_str()), 0);
    let lines = diff.split_inclusive('\n').skip(2).filter(|line| line.starts_with(['+', '-']));
    format!("{}\n{}", new.path, lines.collect::<String>())
}

pub fn describe_changes(record: &mut Record, files: &Workspace, scope: &Scope, succeeded: bool) {
    if files.changed().next().is_some() {
        describe_diffs(record, changed(files).into_iter().map(|copy| (copy, copy.clone())), scope);
        record.changed_lines = changed_lines(files, scope);
    }
    if succeeded {
        let unchanged = files.iter().filter(|copy| copy.is_listed() && !copy.is_changed());
        record.unchanged_files = unchanged.map(|copy| copy.path().to_string()).collect();
        record.changed_files = changed(files).into_iter().map(|copy| copy.path().to_string()).collect();
        record.whole_file_tokens = files.changed().map(|copy| tokens::estimate(&copy.code().text)).sum();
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
    let mut lines = reply::prose(completion.reply.text());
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
    let tips: Vec<&String> = record.tips.iter().chain(&record.doubts).chain(&record.notes).chain(errors).collect();
    let report = json!({
        "task_completed": if record.outcome == Outcome::Done { json!(record.prompt) } else { json!(false) },
        "changed_files": record.changed_files,
        "tips": if tips.is_empty() { json!("none") } else { json!(tips) },
        "run": record.id,
    });
    journal.write_report(&yaml::to_string(&report).map_err(Error::failed)?)
}

/// All that differs between two states of the files.
pub fn diff_since(before: &Workspace, after: &Workspace) -> String {
    let changed = after
        .ids()
        .map(|file| (after.as_in(before, file), &after[file]))
        .filter(|(old, new)| old.code().text != new.code().text);
    changed.map(|(old, new)| diff_between(old.code(), new)).collect()
}
