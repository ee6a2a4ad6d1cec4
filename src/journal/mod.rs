//! `.inlane/`: commits that are all or nothing, undo and redo, and the record of every run.
//!
//! `docs/state.md` describes the format.

mod commit;
mod disk;
mod entry;
mod lock;
mod merge;
mod prune;
pub mod record;
mod state;
#[cfg(test)]
mod tests;
mod undo;

pub use self::commit::{Committed, Pending};
pub use self::lock::Journal;
pub use self::merge::unified_diff;
pub use self::state::State;
pub use self::undo::{Reversal, Selection};
