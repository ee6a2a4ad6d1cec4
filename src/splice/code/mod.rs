//! Replies for programs.

pub mod decorations;
pub mod elision;
pub mod fragment;
pub mod merge;
pub mod omissions;
pub mod pairing;
pub mod protect;
pub mod region;
pub mod slot;
pub mod statements;
pub mod swap;
