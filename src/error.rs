//! The one error type: what went wrong, where, the way out, and the exit code it earns.

use std::fmt;

use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// No usable edit, a conflict, or a file that could not be written.
    Failed = 1,
    Usage = 2,
    Verify = 3,
    Declined = 4,
    Server = 5,
    Interrupted = 130,
}

/// A line of a task or settings file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileLine {
    pub file: String,
    pub line: usize,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub cause: String,
    pub cure: Option<String>,
    pub place: Option<FileLine>,
}

impl Problem {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), cure: None, place: None }
    }

    pub fn cure(self, cure: impl Into<String>) -> Self {
        Self { cure: Some(cure.into()), ..self }
    }

    pub fn at(self, place: &FileLine) -> Self {
        Self { place: Some(place.clone()), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some(place) => {
                write!(out, "{}:{}: {}\n  {} | {}", place.file, place.line, self.cause, place.line, place.text)?;
            }
            None => write!(out, "{}", self.cause)?,
        }
        self.cure.iter().try_for_each(|cure| write!(out, "\n  {cure}"))
    }
}

#[derive(Clone, Debug)]
pub struct Error {
    pub kind: Kind,
    pub problems: Vec<Problem>,
    /// It lies with one model, so the next of a ladder may do better.
    pub is_the_models: bool,
}

impl Error {
    pub fn of(kind: Kind, problems: Vec<Problem>) -> Self {
        Self { kind, problems, is_the_models: false }
    }

    pub fn of_the_model(self) -> Self {
        Self { is_the_models: true, ..self }
    }

    pub fn new(kind: Kind, cause: impl Into<String>) -> Self {
        Self::of(kind, vec![Problem::new(cause)])
    }

    pub fn failed(cause: impl Into<String>) -> Self {
        Self::new(Kind::Failed, cause)
    }

    pub fn usage(cause: impl Into<String>) -> Self {
        Self::new(Kind::Usage, cause)
    }

    pub fn server(cause: impl Into<String>) -> Self {
        Self::new(Kind::Server, cause)
    }

    pub fn interrupted() -> Self {
        Self::new(Kind::Interrupted, "interrupted")
    }

    pub fn cure(mut self, cure: impl Into<String>) -> Self {
        if let Some(last) = self.problems.last_mut() {
            last.cure = Some(cure.into());
        }
        self
    }

    pub fn exit_code(&self) -> u8 {
        self.kind as u8
    }

    pub fn cause(&self) -> &str {
        self.problems.first().map_or("", |problem| &problem.cause)
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::of(Kind::Usage, vec![problem])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))
    }
}

/// Names what was being done when a file operation failed.
pub trait Doing<T> {
    fn doing(self, what: impl fmt::Display) -> Result<T>;
}

impl<T> Doing<T> for std::io::Result<T> {
    fn doing(self, what: impl fmt::Display) -> Result<T> {
        use std::io::ErrorKind::{FileTooLarge, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
        self.map_err(|cause| {
            let error = Error::failed(format!("could not {what}: {cause}"));
            match cause.kind() {
                StorageFull | QuotaExceeded | FileTooLarge => error.cure("Free some disk space and try again."),
                PermissionDenied | ReadOnlyFilesystem => error.cure("Check the permissions of it and its folder."),
                _ => error,
            }
        })
    }
}

/// Collects every mistake in an input, so that all can be shown at once.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl Findings {
    const MOST_SHOWN: usize = 100;

    pub fn error(&mut self, problem: Problem) {
        Self::note(&mut self.errors, problem);
    }

    pub fn warn(&mut self, problem: Problem) {
        Self::note(&mut self.warnings, problem);
    }

    fn note(list: &mut Vec<Problem>, problem: Problem) {
        if list.len() < Self::MOST_SHOWN && !list.contains(&problem) {
            list.push(problem);
        }
    }

    pub fn keep<T>(&mut self, outcome: Result<T, Problem>) -> Option<T> {
        outcome.map_err(|problem| self.error(problem)).ok()
    }

    pub fn check(&self) -> Result<()> {
        let mut problems = self.errors.clone();
        problems.sort_by(|a, b| a.place.cmp(&b.place));
        if problems.is_empty() { Ok(()) } else { Err(Error::of(Kind::Usage, problems)) }
    }
}
