//! What a task file says.

use std::path::PathBuf;
use std::time::Duration;

use regex::Regex;

use crate::error::Findings;
use crate::project::form::Written;
use crate::project::{Ban, Planning, Sandbox, Verify};

pub const DEFAULT_ATTEMPTS: u32 = 3;
pub const DEFAULT_TEMPERATURE: f64 = 0.1;

/// Reads a time such as `90s`, `10m` or `1h30m`.
pub fn parse_budget(written: &str) -> Result<Duration, String> {
    let time = written.trim().parse::<jiff::SignedDuration>().ok().and_then(|time| Duration::try_from(time).ok());
    time.filter(|time| !time.is_zero() && time.as_secs() <= 24 * 3600)
        .ok_or_else(|| "it must be a time with its unit, such as 90s, 10m or 1h30m, and at most 24h".to_owned())
}

/// A path, folder or glob in `read`, `write` or `ref`, with what narrows it.
#[derive(Clone, Debug)]
pub struct Entry {
    pub path: Written<String>,
    pub functions: Vec<Written<String>>,
    /// Those of `functions` that get no step at first.
    pub fallback: Vec<Written<String>>,
    pub removed_comment: Option<String>,
    pub banned: Vec<Written<String>>,
    pub locked: Vec<Written<String>>,
    pub new: Vec<Written<String>>,
    pub imports: Option<bool>,
    pub outline: Option<bool>,
    /// For a folder: files may be added there.
    pub creates: bool,
}

impl Entry {
    /// Whether it is a path and nothing more, bans aside.
    pub fn is_plain(&self) -> bool {
        let has_names = [&self.functions, &self.locked, &self.new].iter().any(|names| !names.is_empty());
        !has_names && self.imports.is_none() && self.outline.is_none() && self.removed_comment.is_none()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Task {
    /// How messages and records call it: its path from the root, where it has one.
    pub name: String,
    pub file: Option<PathBuf>,
    pub text: String,
    pub prompt: String,
    /// Nothing may change, and code is sent with the numbers of its lines.
    pub is_a_question: bool,
    pub each: Option<Written<Regex>>,
    pub models: Vec<String>,
    pub temperature: Option<f64>,
    /// It has the key `read`, which takes the place of the project's.
    pub has_read: bool,
    pub read_all: bool,
    pub read: Vec<Entry>,
    pub write: Vec<Entry>,
    pub bans: Vec<Ban>,
    pub references: Vec<Entry>,
    pub errors: Vec<Written<String>>,
    pub verify: Option<Verify>,
    /// The commands of `verify`, if they were given beside the task's text.
    pub given_verify: Vec<String>,
    pub verify_timeout: Option<u64>,
    pub sandbox: Option<Sandbox>,
    pub keeps_checks: bool,
    pub attempts: Option<u32>,
    pub budget: Option<Duration>,
    pub thinks: Option<bool>,
    pub planning: Option<Planning>,
    pub needs: Vec<Written<String>>,
    pub report: bool,
    pub tips: bool,
    pub drop_backup: bool,
    /// The mistakes that reading it found. A task with errors is kept so that the rest can be checked too.
    pub findings: Findings,
}

impl Task {
    pub fn replace_verify(&mut self, commands: Vec<String>) {
        self.verify = Some(if commands == ["auto"] { Verify::Auto } else { Verify::Commands(commands.clone()) });
        self.given_verify = commands;
    }
}
