//! The commands. Each reads its arguments, calls the library and prints; the menu calls the same functions.

pub mod completions;
pub mod doctor;
pub mod edit;
pub mod find;
pub mod history;
pub mod init;
pub mod inspect;
pub mod models;
pub mod propose;
pub mod questions;
pub mod refactor;
pub mod running;
pub mod status;
pub mod undo;
pub mod watch;
