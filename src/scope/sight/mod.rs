//! What an engineer would look up before changing some code, within what the task lets the model read.

mod choose;
mod piece;
mod render;

pub use self::piece::Sight;
