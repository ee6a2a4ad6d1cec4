//! The likeliest places for a text, and the small grant that they suggest. No model is involved.

use serde::Serialize;

use crate::error::{Error, Findings, Result};
use crate::index::Index;
use crate::index::rank::{Hit, Survey, subject_of};
use crate::project::{Project, RelPath};
use crate::scope::Gate;
use crate::syntax::{Language, lines};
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

fn index_for(gate: &Gate, text: &str) -> Result<Index> {
    if !text.contains(char::is_alphanumeric) {
        return Err(Error::usage("there is no word to look for").cure("Give a sentence, an issue or a traceback."));
    }
    gate.index_of_all()
}

pub fn find(project: &Project, text: &str, limit: usize) -> Result<Vec<Found>> {
    let mut findings = Findings::default();
    let gate = Gate::new(project, &[], &mut findings);
    findings.check()?;
    let index = index_for(&gate, text)?;
    Ok(Survey::of(&index, text).hits(&index).iter().take(limit).map(Found::of).collect())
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
    let index = index_for(&gate, &task.prompt)?;
    let (survey, mut files) = (Survey::of(&index, &task.prompt), Vec::<Suggestion>::new());
    let mut hits = survey.hits(&index);
    hits.sort_by_cached_key(|hit| !survey.query.title_names_file(&hit.source.path));
    for hit in hits.iter().take(10 * MOST_FILES_OFFERED).filter(|hit| !gate.is_locked(&hit.source, hit.part.id)) {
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
    let tests = tests_for(&index, &survey, &hits).and_then(|path| index.open(path));
    if let Some(tests) = tests.filter(|tests| !gate.is_locked(tests, None)) {
        files.retain(|file| file.path != tests.path);
        files.iter_mut().for_each(|file| file.is_granted = false);
        files
            .insert(0, Suggestion { path: tests.path.clone(), names: vec!["a new test".to_owned()], is_granted: true });
    }
    Ok(files)
}

/// For a prompt that asks for a test: the tests of the code that it names, or else of the likeliest code.
fn tests_for<'i>(index: &'i Index, survey: &Survey, hits: &[Hit]) -> Option<&'i RelPath> {
    let code = || hits.iter().filter(|hit| survey.query.wants_tests && !hit.source.path.is_of_tests());
    let is_named = |hit: &&Hit| {
        hit.part
            .id
            .and_then(|id| survey.query.names.get(hit.source.code.definitions[id].name()))
            .is_some_and(|it| it.is_code)
    };
    let tested = &code().find(is_named).or(code().next())?.source.path;
    let shared_folders = |path: &RelPath| {
        path.as_str().split('/').filter(|name| tested.as_str().split('/').any(|it| it == *name)).count()
    };
    let is_its_test =
        |path: &&RelPath| path.is_of_tests() && Language::is_program(path) && subject_of(path) == subject_of(tested);
    index.paths().iter().filter(is_its_test).max_by_key(|path| shared_folders(path))
}
