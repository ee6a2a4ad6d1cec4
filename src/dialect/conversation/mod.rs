//! For capable models: one conversation, which only grows, so that the server's cache serves it.

pub mod meaning;
mod opening;
pub mod targets;
mod transcript;
pub mod wording;

pub use self::opening::Opening;
pub use self::transcript::Transcript;
