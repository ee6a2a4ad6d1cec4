//! Replies for documents, data and plain text.

pub mod parts;
pub mod text;
pub mod typography;
