//! An agent for editors, by version 1 of the Agent Client Protocol.

mod agent;
mod attachments;
mod editor;
mod peer;
mod turn;

pub use self::agent::serve;
