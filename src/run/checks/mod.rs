//! The user's checks: which run, how they are confined, and what a pass is worth.

mod automatic;
pub mod baseline;
mod commands;
mod readers;
pub mod sandbox;
mod snapshot;
pub mod trial;
pub mod verify;
pub mod weakening;

pub use self::commands::{Checks, timeout_in};
