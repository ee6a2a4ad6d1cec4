//! A run's record for a pull request. Whatever users, models and commands wrote stays inside code spans and fences.

use super::print;
use super::summary::{check_result, tokens_line};
use crate::journal::record::Record;
use crate::syntax::lines;

fn backticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(1).max(least))
}

fn span(text: &str) -> String {
    format!("{0} {1} {0}", backticks(text, 1), lines::one_line(text))
}

fn block(tag: &str, text: &str) -> String {
    format!("{0}{tag}\n{1}\n{0}", backticks(text, 3), text.trim_end())
}

fn section(title: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let list: String = items.map(|item| format!("\n- {item}")).collect();
    (!list.is_empty()).then(|| format!("### {title}\n{list}"))
}

pub fn of_run(record: &Record) -> String {
    let models: Vec<String> = record.models.iter().map(|model| span(model)).collect();
    let facts = format!(
        "Task {}, with {}: {}, {}.",
        span(&record.task),
        models.join(" then "),
        print::seconds(record.seconds),
        tokens_line(record)
    );
    let refused = record
        .exchanges
        .iter()
        .filter_map(|exchange| Some(format!("attempt {}: {}", exchange.attempt, span(exchange.refused.as_ref()?))));
    let withheld = record.withheld.iter().map(|item| {
        format!(
            "{}: {}",
            span(&[item.path.as_str(), item.definition.as_deref().unwrap_or("")].join(" ")),
            span(&item.why)
        )
    });
    let errors = record.errors.iter().map(|problem| &problem.cause);
    let parts = [
        Some(format!("## inlane run {}: {}", record.id, record.status())),
        Some(block("text", &record.prompt)),
        Some(facts),
        Some(&record.diff).filter(|diff| !diff.is_empty()).map(|diff| block("diff", diff)),
        section(
            "Steps",
            record.steps.iter().map(|step| format!("{}: {}", span(&step.to_string()), step.outcome.label())),
        ),
        section(
            "Checks",
            record.checks.iter().map(|check| format!("{}: {}", span(&check.command), check_result(check))),
        ),
        section("Not verified", record.doubts.iter().map(|doubt| span(doubt))),
        section(
            "Sent",
            record.sent.iter().map(|sent| format!("{} {}, {} tokens", span(&sent.path), span(&sent.form), sent.tokens)),
        ),
        section("Withheld", withheld),
        section("Replies not used", refused),
        section("Notes", record.tips.iter().chain(&record.notes).chain(errors).map(|note| span(note))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}
