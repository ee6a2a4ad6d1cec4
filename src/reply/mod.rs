//! Reads a model's reply: its reasoning, its chatter and its blocks of code.

mod fences;
mod gaps;
mod hunks;
mod marks;
mod patch;
mod quote;
mod reading;
#[cfg(test)]
mod round_trip;
mod subject;
#[cfg(test)]
mod tests;
mod thinking;

pub use self::fences::{FenceWatch, ends_in_a_block, may_go_on};
pub use self::hunks::has_marks;
pub use self::quote::{first_block, is_copying, is_version_of, quoted_lines};
pub use self::reading::{Reading, may_hold_fences};
pub use self::subject::is_about;
pub use self::thinking::{after_thinking, has_thought, may_be_draft, prose};
