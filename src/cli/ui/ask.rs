//! Questions for the person at the terminal. Esc gives `None`; Ctrl+C is an interruption.

use std::fmt;
use std::io::IsTerminal;

use inquire::list_option::ListOption;
use inquire::{Confirm, InquireError, MultiSelect, Select, Text};

use super::print;
use crate::cli::App;
use crate::error::{Error, Result};
use crate::words;

const PAGE: usize = 14;

pub fn has_terminal() -> bool {
    std::io::stdin().is_terminal() && std::io::stdout().is_terminal() && std::io::stderr().is_terminal()
}

fn answer<T>(prompt: impl FnOnce() -> Result<T, InquireError>) -> Result<Option<T>> {
    match crate::cancel::while_prompting(prompt) {
        Ok(value) => Ok(Some(value)),
        Err(InquireError::OperationCanceled) => Ok(None),
        Err(InquireError::OperationInterrupted) => Err(Error::interrupted()),
        Err(cause) => {
            Err(Error::new(crate::error::Kind::Interrupted, format!("the terminal could not be read: {cause}")))
        }
    }
}

/// An entry of a list. It is shown cut to the terminal's width, and searched in full.
struct Row(String);

impl fmt::Display for Row {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&words::headline(
            &words::printable(&self.0),
            print::width().unwrap_or(80).saturating_sub(7).max(10),
        ))
    }
}

fn rows(labels: &[impl AsRef<str>]) -> Vec<Row> {
    labels.iter().map(|label| Row(label.as_ref().to_owned())).collect()
}

/// Rows that hold every typed word, those that start with it first.
fn score(typed: &str, row: &Row, _: &str, position: usize) -> Option<i64> {
    let (typed, label) = (typed.to_lowercase(), row.0.to_lowercase());
    let bonus = if label.starts_with(&typed) { 1 << 32 } else { 0 };
    typed.split_whitespace().all(|word| label.contains(word)).then_some(bonus - position as i64)
}

pub fn one_of(question: &str, labels: &[impl AsRef<str>]) -> Result<Option<usize>> {
    let list = Select::new(question, rows(labels)).with_page_size(PAGE).with_scorer(&score);
    Ok(answer(|| list.with_help_message("↑↓ move, type to search, Enter, Esc").raw_prompt())?
        .map(|chosen| chosen.index))
}

/// Ticking nothing gives an empty list.
pub fn some_of(question: &str, labels: &[impl AsRef<str>], help: &str) -> Result<Option<Vec<usize>>> {
    ticks(question, labels, &[], help, "none")
}

/// The same, with some ticked already.
pub fn amended(question: &str, labels: &[impl AsRef<str>], ticked: &[usize]) -> Result<Option<Vec<usize>>> {
    ticks(question, labels, ticked, "Space adds or strikes, Enter runs, Esc", "none")
}

fn ticks(
    question: &str,
    labels: &[impl AsRef<str>],
    ticked: &[usize],
    help: &str,
    if_none: &str,
) -> Result<Option<Vec<usize>>> {
    let tally = |chosen: &[ListOption<&Row>]| match chosen {
        [] => words::headline(&words::printable(if_none), 24),
        [one] => words::headline(&one.value.to_string(), 24),
        several => format!("{} ticked", several.len()),
    };
    let list = MultiSelect::new(question, rows(labels)).with_page_size(PAGE).with_scorer(&score).with_formatter(&tally);
    let chosen = answer(|| list.with_default(ticked).with_keep_filter(false).with_help_message(help).raw_prompt())?;
    Ok(chosen.map(|chosen| chosen.into_iter().map(|option| option.index).collect()))
}

/// Like `some_of`, for a list where nothing ticked can only be a slip.
pub fn at_least_one_of(question: &str, labels: &[impl AsRef<str>]) -> Result<Option<Vec<usize>>> {
    let if_none = if let [only] = labels { only.as_ref() } else { "none" };
    loop {
        match ticks(question, labels, &[], "Space ticks, type to search, Enter, Esc", if_none)? {
            Some(chosen) if chosen.is_empty() && labels.len() == 1 => return Ok(Some(vec![0])),
            Some(chosen) if chosen.is_empty() => print::note("tick at least one with Space"),
            chosen => return Ok(chosen),
        }
    }
}

pub fn text(question: &str, help: &str) -> Result<Option<String>> {
    Ok(answer(|| Text::new(question).with_help_message(help).prompt())?.map(|text| text.trim().to_owned()))
}

pub fn yes_or_no(question: &str, default: bool) -> Result<bool> {
    Ok(answer(|| Confirm::new(&words::printable(question)).with_default(default).prompt())?.unwrap_or(false))
}

/// `--yes` answers it. Without that and without a terminal, the answer is no.
pub fn permission(app: &App, question: &str, default: bool) -> Result<bool> {
    Ok(app.global.yes || (has_terminal() && yes_or_no(question, default)?))
}
