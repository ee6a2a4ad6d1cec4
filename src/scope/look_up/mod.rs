//! Answers a model's `show` and `search`, from the view alone.
//!
//! What is banned, unlisted or absent gives the same empty answer. A file that the run has changed is read as it is now.

mod questions;
mod search;
mod show;
mod visible;
