//! The record of one run: what was asked, sent, answered, refused, changed and checked.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::State;
use crate::error::{Error, Kind, Problem, Result};
use crate::project::{Project, RelPath};
use crate::scope::{Sent, Withheld};

const FOLDER: &str = "runs";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// Still running, or its process died.
    #[default]
    Unfinished,
    Done,
    DryRun,
    Failed,
    Refused,
    VerifyFailed,
    Declined,
    ServerFailed,
    Interrupted,
}

impl Outcome {
    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Failed => Self::Failed,
            Kind::Usage => Self::Refused,
            Kind::Verify => Self::VerifyFailed,
            Kind::Declined => Self::Declined,
            Kind::Server => Self::ServerFailed,
            Kind::Interrupted => Self::Interrupted,
        }
    }

    pub fn label(self) -> String {
        label(self)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Exchange {
    pub model: String,
    pub answered_by: Option<String>,
    /// The place, or what else was asked.
    pub about: String,
    pub attempt: u32,
    /// The last message of the request, without the shared context.
    pub question: String,
    pub reply: String,
    pub refused: Option<String>,
    pub tokens_read: usize,
    /// Those of them that came from the server's cache, if it tells.
    #[serde(default)]
    pub tokens_cached: Option<usize>,
    pub tokens_written: usize,
    /// A reply that is not read to its end brings no counts from the server.
    pub tokens_estimated: bool,
    pub seconds: f64,
}

/// A `show` or `search` of the model's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LookUp {
    pub command: String,
    /// The files that the answer quotes.
    pub paths: Vec<String>,
    pub tokens: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WarningKind {
    /// Of the task or the settings, before any request.
    Task,
    UnknownName,
    /// Of a name that is gone.
    StaleUse,
    CallMismatch,
    NotAdded,
    /// The change needs a file that may not be made.
    NeedsFile,
    UnusedImport,
    /// One that is left in a file where the run has resolved another.
    Conflict,
    /// A part of a reply that was not written.
    LeftOut,
    /// Code that inlane's grammar cannot read.
    Unparsed,
    /// A likely slip of a small model.
    Doubt,
    OtherModel,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    pub kind: WarningKind,
    pub message: String,
    pub path: Option<String>,
    pub line: Option<usize>,
}

impl Warning {
    pub fn new(kind: WarningKind, message: String) -> Self {
        Self { kind, message, path: None, line: None }
    }

    pub fn at(self, path: &RelPath, line: Option<usize>) -> Self {
        Self { path: Some(path.to_string()), line, ..self }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Check {
    pub command: String,
    pub exit_code: i32,
    pub timed_out: bool,
    pub seconds: f64,
    /// Condensed, and without banned lines.
    pub output: String,
}

impl Check {
    pub fn passed(&self) -> bool {
        self.exit_code == 0 && !self.timed_out
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepOutcome {
    NotStarted,
    Changed,
    /// Its place needed no change.
    Unchanged,
    Failed,
    /// In review, before it was asked for.
    Struck,
    /// In review, once its change had been seen.
    Rejected,
    /// Its change was given up when the run started afresh.
    TakenBack,
}

impl StepOutcome {
    pub fn label(self) -> String {
        label(self)
    }
}

fn label(outcome: impl Serialize) -> String {
    serde_json::json!(outcome).as_str().unwrap_or_default().replace('-', " ")
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StepRecord {
    /// `edit`, `add`, `rewrite`, `remove`, `rename` or `move`.
    pub action: String,
    pub path: String,
    /// `None` for the whole file.
    pub place: Option<String>,
    /// The new name, or the file that it moves to.
    pub to: Option<String>,
    /// `task`, `error`, `model`, `ranking`, `check` or `user`.
    pub planned_by: String,
    pub attempt: u32,
    pub outcome: StepOutcome,
}

impl StepRecord {
    /// "heal in player.py"
    pub fn subject(&self) -> String {
        self.place.as_ref().map_or(self.path.clone(), |place| format!("{place} in {}", self.path))
    }
}

impl std::fmt::Display for StepRecord {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let to = self.to.as_ref().map_or(String::new(), |to| format!(" to {to}"));
        write!(out, "{} {}{to}", self.action, self.subject())
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub id: u64,
    /// The id of the first run of the same plan.
    pub plan: u64,
    /// The run that `again` or `apply` followed up on.
    #[serde(default)]
    pub follows: Option<u64>,
    pub started: jiff::Timestamp,
    pub seconds: f64,
    pub task: String,
    pub task_text: String,
    pub prompt: String,
    /// The commands that `again` has put in place of the task's `verify`.
    #[serde(default)]
    pub verify: Vec<String>,
    pub outcome: Outcome,
    pub errors: Vec<Problem>,
    /// The models that were tried, in order.
    pub models: Vec<String>,
    pub window: usize,
    pub attempts: u32,
    pub sent: Vec<Sent>,
    pub withheld: Vec<Withheld>,
    /// `free` or `guided`.
    #[serde(default)]
    pub planning: String,
    #[serde(default)]
    pub steps: Vec<StepRecord>,
    pub exchanges: Vec<Exchange>,
    #[serde(default)]
    pub look_ups: Vec<LookUp>,
    pub checks: Vec<Check>,
    /// Run once an attempt had gone wrong, to tell old failures from new.
    #[serde(default)]
    pub checks_without_edit: Vec<Check>,
    /// Checks ran and passed, and nothing casts doubt on that.
    #[serde(default)]
    pub verified: bool,
    /// Why checks that passed do not verify the change.
    #[serde(default)]
    pub doubts: Vec<String>,
    /// Checks ran, and could write anywhere.
    #[serde(default)]
    pub unconfined: bool,
    /// The files that the run left changed. After a failure, those that could not be restored.
    pub changed_files: Vec<String>,
    /// The files that the task grants by name and that stayed as they were.
    #[serde(default)]
    pub unchanged_files: Vec<String>,
    /// As `path:line`, where the pattern of `each` still matches.
    #[serde(default)]
    pub remaining_matches: Vec<String>,
    /// The files that changed while `verify` ran, apart from an edit that was kept.
    #[serde(default)]
    pub changed_by_verify: BTreeSet<String>,
    /// For a run that failed, the last change that it tried.
    pub diff: String,
    /// The same, with placeholders for banned definitions and tokens.
    #[serde(default)]
    pub diff_to_share: Option<String>,
    /// Only the lines that the model removed and added, as `again` shows them to it.
    #[serde(default)]
    pub changed_lines: String,
    pub tokens_read: usize,
    #[serde(default)]
    pub tokens_cached: Option<usize>,
    pub tokens_written: usize,
    /// An estimate of what retyping the changed files would have written.
    pub whole_file_tokens: usize,
    /// What inlane noticed.
    pub notes: Vec<String>,
    /// Those of the notes which say that the change may be wrong or incomplete.
    #[serde(default)]
    pub warnings: Vec<Warning>,
    /// The model's advice.
    pub tips: Vec<String>,
    pub undoable: bool,
    pub git_commit: Option<String>,
    /// Worked out from the journal when the record is read.
    #[serde(default)]
    pub undone: bool,
}

impl Record {
    pub fn add(&mut self, exchange: Exchange) {
        self.tokens_read = self.tokens_read.saturating_add(exchange.tokens_read);
        self.tokens_cached = self.tokens_cached.into_iter().chain(exchange.tokens_cached).reduce(usize::saturating_add);
        self.tokens_written = self.tokens_written.saturating_add(exchange.tokens_written);
        self.exchanges.push(exchange);
    }

    /// Whether its change was written and has not been undone.
    pub fn stands(&self) -> bool {
        self.outcome == Outcome::Done && !self.undone
    }

    pub fn model(&self) -> &str {
        self.models.last().map_or("", String::as_str)
    }

    pub fn status(&self) -> String {
        if self.undone { "undone".to_owned() } else { self.outcome.label() }
    }
}

pub(super) fn path(id: u64) -> String {
    format!("{FOLDER}/{id}.json")
}

impl State {
    pub(super) fn run_numbers(&self) -> Result<Vec<u64>> {
        self.numbers(FOLDER, ".json")
    }

    pub fn next_run(&self) -> Result<u64> {
        Ok(self.run_numbers()?.last().copied().unwrap_or(0).max(self.last_journalled_run()?) + 1)
    }

    pub fn save(&self, record: &Record) -> Result<()> {
        self.write_json(&path(record.id), record)
    }

    pub(super) fn record(&self, id: u64) -> Result<Record> {
        let missing = || Error::usage(format!("there is no run {id}")).cure("`inlane history` lists the runs.");
        self.read_json(&path(id))?.ok_or_else(missing)
    }

    /// One run, by default the last. `None` when there has been none.
    pub fn run(&self, id: Option<u64>) -> Result<Option<Record>> {
        let Some(id) = id.or(self.run_numbers()?.last().copied()) else { return Ok(None) };
        Ok(Some(Record { undone: self.undone_runs()?.contains(&id), ..self.record(id)? }))
    }

    /// For a command that needs a run, by default the last.
    pub fn with_run(project: &Project, id: Option<u64>) -> Result<(Self, Record)> {
        let none = || {
            Error::failed("there has been no run in this project").cure("Start one with `inlane edit` or `inlane run`.")
        };
        let state = Self::existing(project)?.ok_or_else(none)?;
        state.run(id)?.map(|record| (state, record)).ok_or_else(none)
    }

    /// Every run, newest first, each read when it is reached.
    pub fn runs(&self) -> Result<impl Iterator<Item = Result<Record>> + '_> {
        let undone = self.undone_runs()?;
        Ok(self
            .run_numbers()?
            .into_iter()
            .rev()
            .map(move |id| Ok(Record { undone: undone.contains(&id), ..self.record(id)? })))
    }
}
