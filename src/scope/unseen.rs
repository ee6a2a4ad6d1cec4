//! Tells the user of the files and definitions that the prompt names and the model will not see.

use super::Scope;
use crate::error::Problem;
use crate::index::rank::Query;
use crate::project::RelPath;
use crate::syntax::Language;
use crate::words;

const MOST_NAMED: usize = 3;
/// A name with more definitions than this is a common word, and means none of them.
const MOST_DEFINITIONS: usize = 2;

impl Scope<'_> {
    /// A warning, if there is any such.
    pub fn unseen(&self) -> Option<Problem> {
        let (prompt, query) = (self.raw_prompt.as_str(), Query::new(&self.raw_prompt));
        let is_seen = |path: &RelPath| {
            self.view.may_read(path)
                || self.copies.iter().any(|it| it.path() == path)
                || self.listed.iter().any(|it| it.path == *path)
        };
        let is_spelled_as_code = |name: &str| words::looks_like_code(name) || prompt.contains(&format!("`{name}"));
        let mut names: Vec<&str> =
            query.names.keys().map(String::as_str).filter(|name| is_spelled_as_code(name)).collect();
        names.retain(|name| {
            !self
                .copies
                .iter()
                .any(|copy| copy.code().defines(name) || copy.new_names().iter().any(|new| new.ends_in(name)))
        });
        names.sort_unstable();
        let mut spelled: Vec<&str> = prompt
            .split(|c: char| c.is_whitespace() || "`'\"(),:;".contains(c))
            .map(|word| word.trim_end_matches('.'))
            .collect();
        spelled.retain(|word| {
            word.rsplit_once('.')
                .is_some_and(|(stem, ending)| !stem.is_empty() && ending.starts_with(char::is_alphabetic))
        });
        let spells =
            |word: &str, path: &RelPath| format!("/{path}").ends_with(&format!("/{}", word.trim_start_matches("./")));
        spelled.retain(|word| !self.copies.iter().any(|copy| spells(word, copy.path())));
        if names.is_empty() && spelled.is_empty() {
            return None;
        }
        let is_wanted = |path: &RelPath| {
            (!names.is_empty() && Language::is_program(path)) || spelled.iter().any(|word| spells(word, path))
        };
        let files = self.view.gate.sweep(&RelPath::default(), is_wanted, &mut Vec::new()).ok()?;
        if files.iter().all(is_seen) {
            return None;
        }
        let mut unseen: Vec<(String, RelPath)> = Vec::new();
        let mut note = |label: &dyn Fn(&RelPath) -> String, homes: Vec<&RelPath>| {
            if (1..=MOST_DEFINITIONS).contains(&homes.len()) && !homes.iter().any(|home| is_seen(home)) {
                unseen.push((label(homes[0]), homes[0].clone()));
            }
        };
        spelled
            .iter()
            .for_each(|word| note(&RelPath::to_string, files.iter().filter(|path| spells(word, path)).collect()));
        let index = self.view.gate.index(files.clone());
        let holders = index.holders(&names, Language::is_program);
        for (position, name) in names.iter().enumerate() {
            let likely = holders.iter().filter(|it| it.names.get(&position) == Some(&true)).map(|it| it.path);
            let sources = index.open_all(likely.take(2 * MOST_DEFINITIONS + 1));
            let homes = sources.iter().filter(|it| {
                it.code
                    .ids()
                    .any(|id| it.code.definitions[id].name() == *name && !it.is_hidden(id) && !it.code.is_local(id))
            });
            note(&|home| format!("`{name}` in {home}"), homes.map(|source| &source.path).collect());
        }
        let (first, labels) = (&unseen.first()?.1, words::listing(unseen.iter().map(|(label, _)| label), MOST_NAMED));
        Some(Problem::new(format!("the prompt names {labels}, which the model will not see")).cure(format!(
            "Add `--read {first}`, or list it under `read`: the task's if it has one, or else that of inlane.yaml."
        )))
    }
}
