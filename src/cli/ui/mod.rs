//! What the commands print, and what they ask at the terminal.

pub mod ask;
pub mod diff_view;
pub mod markdown;
pub mod pick;
pub mod print;
pub mod progress;
pub mod review;
pub mod stop_keys;
pub mod summary;
