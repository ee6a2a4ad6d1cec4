//! A file's imports and exports.

pub mod adding;
pub mod exports;
pub mod import_line;
mod order;
