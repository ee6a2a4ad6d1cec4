//! What a caller gets to see. Every text of a result passes the ban gate.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::limits::Reach;
use crate::cancel::Cancel;
use crate::error::{Error, Findings, Problem, Result};
use crate::journal::State;
use crate::journal::record::Record;
use crate::project::{Ban, Project, RelPath};
use crate::scope::{Expected, Revision, Scope, Version};
use crate::task::Task;

/// They hold inlane's own words or the name of an open definition, which banned text could happen to spell.
const FIXED: [&str; 5] = ["outcome", "kind", "form", "change", "name"];

/// With the project's bans and those of `task`. Only what a sweep takes counts as visible.
fn scope_of<'p>(project: &'p Project, task: Task) -> Scope<'p> {
    let entries = [task.write, task.read, task.references].into_iter().flatten().filter(|it| !it.banned.is_empty());
    let bans = task.bans.into_iter().chain(entries.map(|it| Ban { pattern: it.path, functions: it.banned }));
    let task = Task { bans: bans.collect(), read_all: true, has_read: true, ..Task::default() };
    Scope::resolve(project, &task, &Expected::default(), &mut Findings::default())
}

/// Without the line of a settings file or a task that a problem may quote.
pub fn of_problems(problems: &[Problem]) -> Value {
    problems.iter().map(|problem| json!({"cause": problem.cause, "cure": problem.cure})).collect()
}

pub fn of_output(project: &Project, cancel: &Cancel, output: &str) -> Result<String> {
    Ok(scope_of(project, Task::default()).release_output(output, cancel)?.as_str().to_owned())
}

/// The diff is made anew from the run's copies, since the bans may have grown after the run.
pub fn of_run(project: &Project, cancel: &Cancel, record: &Record) -> Result<Value> {
    let (scope, reach) =
        (scope_of(project, Task::parse(&record.task, &record.task_text).unwrap_or_default()), Reach::of(project)?);
    let (open, closed): (Vec<_>, Vec<_>) =
        State::with_run(project, Some(record.id))?.0.result(record.id)?.into_iter().partition(|it| reach.has(&it.path));
    let pairs = open.into_iter().map(|it| {
        [it.before, it.after].map(|bytes| Version { path: it.path.clone(), bytes: bytes.unwrap_or_default() })
    });
    let (revisions, withheld) = scope.revisions(pairs.collect(), cancel)?;
    // What the model or a check has said may quote any file that the run has seen.
    let mut seen = record.sent.iter().filter_map(|sent| project.relative(sent.path.rsplit(" in ").next()?).ok());
    let is_private = !closed.is_empty() || seen.any(|path| project.absolute(&path).exists() && !reach.has(&path));
    let mut notes: Vec<String> = record.notes.iter().chain(&record.doubts).filter(|_| !is_private).cloned().collect();
    notes.extend(withheld.iter().map(|it| format!("the diff leaves out a change to {}: {}", it.path, it.why)));
    notes.extend(
        is_private.then(|| {
            "the run has seen files that are not open to callers, so what was said in it is left out".to_owned()
        }),
    );
    let failed = record.checks.last().filter(|check| !check.passed() && !is_private);
    let checks = failed.map(|it| Ok::<_, Error>(json!({"command": it.command, "exit_code": it.exit_code, "output": scope.release_output(&it.output, cancel)?.as_str()})));
    Ok(json!({
        "run": record.id,
        "outcome": record.outcome,
        "undone": record.undone,
        "verified": record.verified,
        "changed_files": record.changed_files,
        "diff": revisions.iter().map(Revision::as_diff).collect::<String>(),
        "notes": notes,
        "checks": Vec::from_iter(checks.transpose()?),
        "errors": of_problems(if is_private { &[] } else { &record.errors }),
        "tokens_read": record.tokens_read,
        "tokens_written": record.tokens_written,
    }))
}

fn texts<'v>(value: &'v mut Value, all: &mut Vec<&'v mut String>) {
    match value {
        Value::String(text) => all.push(text),
        Value::Array(items) => items.iter_mut().for_each(|item| texts(item, all)),
        Value::Object(fields) => {
            fields.iter_mut().filter(|(key, _)| !FIXED.contains(&key.as_str())).for_each(|(_, it)| texts(it, all))
        }
        _ => {}
    }
}

pub fn gated(project: &Project, cancel: &Cancel, mut result: Value) -> Result<Value> {
    let (scope, mut all) = (scope_of(project, Task::default()), Vec::new());
    texts(&mut result, &mut all);
    // The gate lets pass what also stands in an open file, if the text points at that file.
    let named = all.iter().flat_map(|text| text.lines()).map(|line| line.trim_start_matches("+++ b/"));
    let open: BTreeSet<&str> =
        named.filter(|line| RelPath::parse(line).is_some_and(|it| scope.may_read(&it))).collect();
    let mut pointers: String = open.into_iter().map(|path| format!("{path}:1: open\n")).collect();
    all.push(&mut pointers);
    scope.make_shareable(&mut all, cancel)?;
    Ok(result)
}
