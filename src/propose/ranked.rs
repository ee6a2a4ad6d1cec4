//! The likeliest places for a text, and the small grant that they suggest. No model is involved.

use serde::Serialize;

use crate::error::{Error, Findings, Result};
use crate::index::rank::{Hit, Survey};
use crate::project::{Project, RelPath};
use crate::scope::Gate;
use crate::syntax::lines;
use crate::task::Task;

const MOST_FILES_GRANTED: usize = 3;
const MOST_FILES_OFFERED: usize = 10;
const MOST_NAMES_OF_A_FILE: usize = 3;
/// A file is granted if its best part has at least this share of the best one's chance.
const WORTH_GRANTING: f32 = 0.05;

#[derive(Serialize)]
pub struct Found {
    pub path: RelPath,
    pub name: String,
    pub start_line: usize,
    pub end_line: usize,
}

impl Found {
    fn of(hit: &Hit) -> Self {
        let (code, span) = (&hit.source.code, lines::trimmed(&hit.source.code.text, hit.part.span.clone()));
        let nameless = if code.is_program() { "top-level code" } else { "the whole file" };
        Self {
            path: hit.source.path.clone(),
            name: hit.part.id.map_or(nameless.to_owned(), |id| code.name_of(id)),
            start_line: lines::number(&code.text, span.start),
            end_line: lines::number(&code.text, span.end),
        }
    }
}

fn hits(gate: &Gate, text: &str) -> Result<Vec<Hit>> {
    if !text.contains(char::is_alphanumeric) {
        return Err(Error::usage("there is no word to look for").cure("Give a sentence, an issue or a traceback."));
    }
    let index = gate.index_of_all()?;
    Ok(Survey::of(&index, text).hits(&index))
}

pub fn find(project: &Project, text: &str, limit: usize) -> Result<Vec<Found>> {
    let mut findings = Findings::default();
    let gate = Gate::new(project, &[], &mut findings);
    findings.check()?;
    Ok(hits(&gate, text)?.iter().take(limit).map(Found::of).collect())
}

pub struct Suggestion {
    pub path: RelPath,
    /// Its likeliest parts.
    pub names: Vec<String>,
    pub is_granted: bool,
}

/// Files for a task that has none under `write` yet, the likeliest first. None is banned or locked.
pub fn suggest(project: &Project, task: &Task) -> Result<Vec<Suggestion>> {
    let mut findings = Findings::default();
    let gate = Gate::new(project, &task.bans, &mut findings);
    findings.check()?;
    let mut files: Vec<Suggestion> = Vec::new();
    for hit in hits(&gate, &task.prompt)?
        .iter()
        .take(10 * MOST_FILES_OFFERED)
        .filter(|hit| !gate.is_locked(&hit.source, hit.part.id))
    {
        let (path, count) = (&hit.source.path, files.len());
        match files.iter_mut().find(|file| file.path == *path) {
            Some(file) if file.names.len() < MOST_NAMES_OF_A_FILE => file.names.push(Found::of(hit).name),
            None if count < MOST_FILES_OFFERED => {
                let is_granted = count == 0 || (count < MOST_FILES_GRANTED && hit.score >= WORTH_GRANTING);
                files.push(Suggestion { path: path.clone(), names: vec![Found::of(hit).name], is_granted });
            }
            _ => {}
        }
    }
    Ok(files)
}
