//! The record: `history`, `show` and `usage`.

use crate::cli::App;
use crate::cli::ui::summary::{check_result, tokens_line};
use crate::cli::ui::{markdown, print};
use crate::error::{Error, Result};
use crate::journal::record::{LookUp, Record, StepRecord};
use crate::journal::{self, State};
use crate::run::sharing;
use crate::run::usage::{self, Usage};
use crate::scope::{Sent, Withheld};
use crate::words;

/// Newest first. A damaged record is reported and passed over.
pub fn records(app: &App, limit: Option<usize>) -> Result<Vec<Record>> {
    let Some(state) = State::existing(&app.project)? else { return Ok(Vec::new()) };
    let readable =
        state.runs()?.filter_map(|record| record.map_err(|error| error.problems.iter().for_each(print::warning)).ok());
    Ok(readable.take(limit.unwrap_or(usize::MAX)).collect())
}

pub fn list(app: &App, limit: Option<usize>) -> Result<()> {
    let records = records(app, limit)?;
    let row = |r: &Record| {
        vec![
            r.id.to_string(),
            print::local_time(r.started),
            r.status(),
            r.task.clone(),
            r.model().to_owned(),
            words::headline(&r.prompt, 60),
        ]
    };
    match &records[..] {
        _ if app.global.json => print::json(&records),
        [] => print::plain("No runs yet."),
        _ => print::table(
            &["run", "started", "outcome", "task", "model", "prompt"],
            &records.iter().map(row).collect::<Vec<_>>(),
        ),
    }
    Ok(())
}

pub fn show(app: &App, run: Option<u64>, as_markdown: bool) -> Result<()> {
    let (_, record) = State::with_run(&app.project, run)?;
    if app.global.json {
        print::json(&record);
    } else if as_markdown {
        print::plain(&markdown::of_run(&sharing::shareable(&app.project, &app.cancel, &record)?));
    } else {
        print_record(&record);
    }
    Ok(())
}

pub fn show_patch(app: &App, run: Option<u64>) -> Result<()> {
    let (state, record) = State::with_run(&app.project, run)?;
    let prefix = crate::run::git::prefix(&app.project);
    let patch: Vec<u8> = state.result(record.id)?.iter().flat_map(|change| journal::patch(change, &prefix)).collect();
    if patch.is_empty() {
        return Err(Error::failed(format!("run {} has no change, or its copies were not kept", record.id)));
    }
    print::bytes(&patch);
    Ok(())
}

pub fn print_boundary(sent: &[Sent], withheld: &[Withheld]) {
    print::styled(print::BOLD, "\nSent");
    print::table(
        &[],
        &sent
            .iter()
            .map(|sent| {
                vec![format!("  {}", sent.path), sent.form.clone(), format!("{} tokens", sent.tokens), sent.why.clone()]
            })
            .collect::<Vec<_>>(),
    );
    print::styled(print::BOLD, "\nWithheld");
    let what = |withheld: &Withheld| {
        withheld
            .definition
            .as_ref()
            .map_or(format!("  {}", withheld.path), |name| format!("  `{name}` in {}", withheld.path))
    };
    let mut rows: Vec<Vec<String>> =
        withheld.iter().map(|withheld| vec![what(withheld), withheld.why.clone()]).collect();
    rows.push(vec!["  all else".to_owned(), "not listed, or skipped by git or the profile".to_owned()]);
    print::table(&[], &rows);
}

fn indented(text: &str) {
    text.trim_end().lines().for_each(|line| print::styled(print::DIM, &format!("    {line}")));
}

fn print_record(record: &Record) {
    print::styled(print::BOLD, &format!("Run {}: {}", record.id, record.status()));
    print::plain(&format!(
        "{}, {}, {}",
        record.task,
        print::local_time(record.started),
        print::seconds(record.seconds)
    ));
    print::plain(&format!("{}, window {}, {}", record.models.join(" then "), record.window, tokens_line(record)));
    indented(&record.prompt);
    if !record.steps.is_empty() {
        print::styled(print::BOLD, &format!("\nSteps, with {} planning", record.planning));
        let row = |step: &StepRecord| {
            vec![
                format!("  {step}"),
                format!("attempt {}", step.attempt),
                format!("from the {}", step.planned_by),
                step.outcome.label(),
            ]
        };
        print::table(&[], &record.steps.iter().map(row).collect::<Vec<_>>());
    }
    print_boundary(&record.sent, &record.withheld);
    if !record.look_ups.is_empty() {
        print::styled(print::BOLD, "\nLooked up");
        let row = |it: &LookUp| vec![format!("  {}", it.command), words::listing(&it.paths, 4)];
        print::table(&[], &record.look_ups.iter().map(row).collect::<Vec<_>>());
    }
    for exchange in &record.exchanges {
        let by = exchange.answered_by.as_ref().unwrap_or(&exchange.model);
        print::styled(print::BOLD, &format!("\nReply for {}, attempt {}, from {by}", exchange.about, exchange.attempt));
        indented(&exchange.reply);
        exchange.refused.iter().for_each(|why| print::styled(print::BAD, &format!("  not used: {why}")));
    }
    let without_edit = record.checks_without_edit.iter().map(|check| (check, " without the edit"));
    for (check, when) in record.checks.iter().map(|check| (check, "")).chain(without_edit) {
        print::styled(
            print::BOLD,
            &format!("\nCheck `{}`{when}: {}, {}", check.command, check_result(check), print::seconds(check.seconds)),
        );
        indented(&check.output);
    }
    if !record.diff.is_empty() {
        print::styled(
            print::BOLD,
            if record.changed_files.is_empty() { "\nThe last diff, which was not kept" } else { "\nDiff" },
        );
        print::diff(&record.diff);
    }
    let errors = record.errors.iter().map(|problem| format!("error: {problem}"));
    let remarks = record
        .tips
        .iter()
        .map(|tip| format!("tip: {tip}"))
        .chain(record.doubts.iter().map(|doubt| format!("not verified: {doubt}")))
        .chain(record.notes.iter().map(|note| format!("note: {note}")));
    remarks.chain(errors).for_each(|line| print::plain(&line));
}

pub fn usage(app: &App) -> Result<()> {
    let models = usage::by_model(records(app, None)?.into_iter());
    let row = |usage: &Usage| {
        let each = |total: f64, decimals: usize| {
            if usage.passed == 0 { "-".to_owned() } else { format!("{:.decimals$}", total / usage.passed as f64) }
        };
        let tokens = usage.tokens_read as f64 + usage.tokens_written as f64;
        let share = format!("{}%", usage.passed * 100 / usage.runs);
        vec![
            usage.model.clone(),
            usage.runs.to_string(),
            share,
            each(usage.attempts as f64, 1),
            each(tokens, 0),
            usage.tokens_cached.map_or("-".to_owned(), |cached| each(cached as f64, 0)),
            each(usage.seconds, 1),
        ]
    };
    match &models[..] {
        _ if app.global.json => print::json(&models),
        [] => print::plain("No runs yet."),
        _ => {
            print::table(
                &["model", "runs", "passed", "attempts", "tokens", "cached", "seconds"],
                &models.iter().map(row).collect::<Vec<_>>(),
            );
            print::styled(print::DIM, "The last four are for each success, failures included.");
        }
    }
    Ok(())
}
