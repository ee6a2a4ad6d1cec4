//! Text from outside the task, such as a command's output, and the banned text in it.

mod diffs;
pub(super) mod quotations;
mod release;
mod search;
mod values;

pub use self::diffs::CUT;
pub use self::release::Screened;
