//! All output. Results go to standard output and the rest to standard error; every text is made printable first.
//!
//! Colour follows the terminal and `NO_COLOR`. A closed pipe is no error: a run must still finish its commit.

use std::io::{IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use super::diff_view;
use crate::error::{Error, Problem};
use crate::words::{self, printable};

pub const JSON_VERSION: u32 = 1;
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
const CAUTION: Style = AnsiColor::Yellow.on_default();

pub fn plain(text: &str) {
    styled(Style::new(), text);
}

pub fn styled(style: Style, text: &str) {
    _ = writeln!(anstream::stdout(), "{style}{}{style:#}", printable(text).trim_end_matches('\n'));
}

/// A part of a line, shown at once.
pub fn piece(text: &str) {
    let mut out = anstream::stdout();
    _ = write!(out, "{}", printable(text)).and_then(|()| out.flush());
}

/// A line about what is going on.
pub fn aside(style: Style, label: &str, text: &str) {
    let line = format!("{style}{}{style:#}{}\n", printable(label), printable(text));
    // While the menu watches for a key, the terminal does not return the carriage by itself.
    let is_raw = std::io::stderr().is_terminal() && crossterm::terminal::is_raw_mode_enabled().unwrap_or(false);
    _ = write!(anstream::stderr(), "{}", if is_raw { line.replace('\n', "\r\n") } else { line });
}

pub fn note(text: &str) {
    aside(CAUTION, "note: ", text);
}

pub fn warning(problem: &Problem) {
    aside(CAUTION.bold(), "warning: ", &problem.to_string());
}

pub fn error(error: &Error) {
    problems(&error.problems);
}

pub fn problems(problems: &[Problem]) {
    problems.iter().for_each(|problem| aside(BAD.bold(), "error: ", &problem.to_string()));
}

/// An object of results, headed by the format's version.
pub fn versioned(mut fields: serde_json::Value) {
    if let Some(fields) = fields.as_object_mut() {
        fields.shift_insert(0, "version".to_owned(), JSON_VERSION.into());
    }
    json(&fields);
}

pub fn json(value: &impl Serialize) {
    let text = serde_json::to_string_pretty(value).unwrap_or_default();
    // JSON lets these stand, but a terminal acts on them.
    let escape = |c: char| {
        if (c.is_ascii() && c != '\x7f') || printable(c.encode_utf8(&mut [0; 4])).starts_with(c) {
            c.to_string()
        } else {
            format!("\\u{:04x}", c as u32)
        }
    };
    let text = if text.is_ascii() && !text.contains('\x7f') { text } else { text.chars().map(escape).collect() };
    _ = writeln!(std::io::stdout(), "{text}");
}

/// Exactly as they are, unless a terminal would act on them.
pub fn bytes(bytes: &[u8]) {
    if std::io::stdout().is_terminal() {
        plain(&String::from_utf8_lossy(bytes))
    } else {
        _ = std::io::stdout().write_all(bytes)
    }
}

pub fn diff(diff: &str) {
    _ = write!(anstream::stdout(), "{}", diff_view::render(diff, width()));
}

pub fn diff_aside(diff: &str) {
    _ = write!(anstream::stderr(), "{}", diff_view::render(diff, width()));
}

/// `None` when the output is not a terminal.
pub fn width() -> Option<usize> {
    let columns = std::io::stdout().is_terminal().then(crossterm::terminal::size)?.ok()?.0;
    Some(usize::from(columns)).filter(|columns| *columns > 0)
}

/// Aligned columns under an optional heading. On a narrow terminal the widest column gives way first.
pub fn table(heading: &[&str], rows: &[Vec<String>]) {
    const NARROWEST: usize = 6;
    let heading: Vec<String> = heading.iter().map(|title| (*title).to_owned()).collect();
    let all = || std::iter::once(&heading).filter(|heading| !heading.is_empty()).chain(rows);
    let columns = all().map(Vec::len).max().unwrap_or(0);
    let mut widths: Vec<usize> = (0..columns)
        .map(|at| {
            all()
                .filter_map(|row| row.get(at))
                .map(|cell| words::headline(cell, usize::MAX).chars().count())
                .max()
                .unwrap_or(0)
        })
        .collect();
    let room = width().map_or(usize::MAX, |width| width.saturating_sub(2 * columns - 1));
    while widths.iter().sum::<usize>() > room
        && let Some(widest) = widths.iter_mut().max().filter(|widest| **widest > NARROWEST)
    {
        *widest -= 1;
    }
    let mut text = String::new();
    for row in all() {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{:width$}", words::headline(cell, width)));
        let line = cells.collect::<Vec<_>>().join("  ");
        if std::ptr::eq(row, &heading) {
            styled(BOLD, line.trim_end());
        } else {
            text.extend([line.trim_end(), "\n"]);
        }
    }
    if !text.is_empty() {
        plain(&text);
    }
}

pub fn seconds(seconds: f64) -> String {
    if seconds < 10.0 { format!("{seconds:.1} s") } else { format!("{seconds:.0} s") }
}

pub fn local_time(time: jiff::Timestamp) -> String {
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}
