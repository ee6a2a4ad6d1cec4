//! A task as it was written, with the line of each part. `scope` turns it into what is allowed.

mod find;
mod keys;
mod read;
pub mod schema;
#[cfg(test)]
mod tests;
mod write;
mod written;

pub use self::find::{find, in_folder, looks_like_task, offered};
pub use self::write::{Proposal, ProposedEntry};
pub use self::written::{DEFAULT_ATTEMPTS, DEFAULT_TEMPERATURE, Entry, Task, parse_budget};
