//! `.inlane/`: commits that are all or nothing, undo and redo, and the record of every run.
//!
//! `docs/state.md` describes the format.

mod commit;
mod conversations;
mod diff;
mod disk;
mod entry;
mod files;
mod lock;
mod merge;
mod prune;
pub mod record;
mod results;
mod rollback;
mod state;
#[cfg(test)]
mod tests;
mod undo;
mod units;

pub use self::commit::{Committed, Landed, Pending};
pub use self::conversations::KeptConversation;
pub use self::diff::{patch, unified_diff};
pub use self::entry::Change;
pub use self::lock::Journal;
pub use self::merge::with as with_change;
pub use self::state::State;
pub use self::undo::{Reversal, Selection};
