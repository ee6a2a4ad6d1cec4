//! What the bans and locks of a task and of the settings files cover.

mod copies;
mod counted;
pub mod lookup;
mod matcher;
pub mod pattern;
mod restrictions;

pub use self::copies::Copies;
pub use self::counted::{Counted, moved_name};
pub use self::restrictions::{PolicyLine, Restrictions};
