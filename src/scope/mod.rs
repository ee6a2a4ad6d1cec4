//! Turns a task and a project into what may be seen and what may change.
//!
//! Two types here carry the promises. Only this module makes a [`Released`], and a prompt holds nothing
//! else. Only this module makes an [`Admitted`], and the journal commits nothing else.

mod admit;
mod bans;
mod context;
mod diffs;
mod draft;
mod gate;
mod grants;
mod mask;
mod outline;
mod output;
mod pattern;
mod placing;
mod rank;
mod released;
mod resolve;
mod source;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

pub use self::admit::{Admitted, Breach};
pub use self::context::{Context, Sent};
pub use self::diffs::CUT;
pub use self::draft::{Draft, Right};
pub use self::gate::Gate;
pub use self::released::{Released, Reply};
pub use self::source::Source;
use crate::project::RelPath;

pub struct Scope<'p> {
    pub gate: Gate<'p>,
    pub prompt: Released,
    /// One for each writable file, as it is before any edit.
    pub drafts: Vec<Draft>,
    listed: Vec<context::Listed>,
    swept: Vec<RelPath>,
    withheld: Vec<Withheld>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Withheld {
    pub path: String,
    pub definition: Option<String>,
    pub why: String,
}

impl Withheld {
    fn file(path: &RelPath, why: impl Into<String>) -> Self {
        Self { path: path.to_string(), definition: None, why: why.into() }
    }
}

/// What a plan knows beyond one task.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    /// The plan's task files, which no task may write.
    pub task_files: HashSet<RelPath>,
    /// Files that an earlier task may create or add definitions to.
    expected_files: HashSet<RelPath>,
    expected_names: HashSet<(RelPath, String)>,
}

impl Surroundings {
    pub fn new(task_files: HashSet<RelPath>) -> Self {
        Self { task_files, ..Self::default() }
    }

    /// Counts what `scope`'s task may create as present, for checking the tasks after it.
    pub fn expect_work_of(&mut self, scope: &Scope) {
        for draft in &scope.drafts {
            if draft.is_whole() {
                self.expected_files.insert(draft.path().clone());
            }
            self.expected_names
                .extend(draft.new_names().iter().map(|name| (draft.path().clone(), name.last().to_owned())));
        }
    }

    fn expects(&self, path: &RelPath, name: &str) -> bool {
        self.expected_files.contains(path) || self.expected_names.contains(&(path.clone(), name.to_owned()))
    }
}
