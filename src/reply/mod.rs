//! Reads a model's reply: its reasoning, its chatter and its blocks of code.

mod actions;
mod blocks;
mod edits;
mod fences;
mod gaps;
mod hunks;
mod marks;
mod patch;
mod quote;
mod reading;
#[cfg(test)]
mod round_trip;
#[cfg(test)]
mod tests;
mod thinking;
mod tool_calls;

pub use self::actions::{Action, actions_in};
pub use self::blocks::{Block, Content, has_stray_mark};
pub use self::edits::Editor;
pub use self::fences::{FenceWatch, ends_in_a_block, may_go_on};
pub use self::hunks::{Hunk, has_marks};
pub use self::quote::{first_block, is_copying, is_version_of, quoted_lines};
pub use self::reading::{Reading, SHELL_TAGS, may_hold_fences};
pub use self::thinking::{after_thinking, has_thought, may_be_draft, prose};
pub use self::tool_calls::in_plain_form;
