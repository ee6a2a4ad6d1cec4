//! The scope of one unit of a big job. It can only be narrower than the job's.

use std::rc::Rc;

use super::{Scope, WorkingCopy};
use crate::index::rank::Survey;
use crate::project::RelPath;

/// If more files may be read, a search of them all for each unit would make a job's time grow with its square.
const MOST_NEARBY: usize = 200;
const MOST_LIKELIEST: usize = 10;
const MOST_IN_REACH: usize = 20;

impl Scope<'_> {
    /// A writable file as it is on disk.
    pub fn copy_of(&self, path: &RelPath) -> Option<WorkingCopy> {
        match self.unopened.binary_search(path) {
            Ok(_) => self.view.grant_swept(path, &self.around, &self.raw_prompt),
            Err(_) => self.copies.iter().find(|copy| copy.path() == path).cloned(),
        }
    }

    /// Only `copies` may change in it. `is_sent` picks from the listed files, by the path and the names under `func`.
    pub fn part(&self, copies: Vec<WorkingCopy>, is_sent: impl Fn(&RelPath, &[String]) -> bool) -> Self {
        let index = self.view.index();
        let mut nearby: Vec<&RelPath> = index.paths().iter().take(MOST_NEARBY + 1).collect();
        if nearby.len() > MOST_NEARBY {
            let likeliest = || Survey::of(index, self.prompt.as_str()).files().take(MOST_LIKELIEST).cloned().collect();
            let in_reach = copies.iter().flat_map(|it| index.in_reach_of(it.source()).into_iter().take(MOST_IN_REACH));
            nearby = in_reach
                .chain(self.likeliest.get_or_init(likeliest))
                .chain(copies.iter().map(|it| it.path()))
                .collect();
        }
        let is_few = self.swept.len() <= MOST_NEARBY;
        Self {
            view: Rc::clone(&self.view),
            prompt: self.prompt.clone(),
            raw_prompt: self.raw_prompt.clone(),
            last_output: Default::default(),
            around: self.around.clone(),
            numbers_lines: self.numbers_lines,
            nearby: Some(index.among(nearby)),
            listed: self.listed.iter().filter(|it| it.is_whole || is_sent(&it.path, &it.names)).cloned().collect(),
            swept: if is_few { self.swept.clone() } else { Vec::new() },
            examples: self.examples.clone(),
            copies,
            unopened: Vec::new(),
            write_patterns: Vec::new(),
            creatable: Vec::new(),
            withheld: Vec::new(),
            of_unopened: Default::default(),
            likeliest: Default::default(),
        }
    }

    pub fn is_a_part(&self) -> bool {
        self.nearby.is_some()
    }
}
