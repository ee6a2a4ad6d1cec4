//! What is to be done, as steps: those that the user stated, those that the model picks, and those that follow.
//!
//! The prompt's words are read here and nowhere below. They rank places and decide which questions are worth asking.
//! They never allow a change.

mod agenda;
mod calls;
pub mod closing;
mod doubts;
mod menu;
mod overview;
pub mod questions;
mod rank;
mod stated;
mod step;
#[cfg(test)]
mod tests;
mod weigh;

pub use self::agenda::{Agenda, Turn};
pub use self::doubts::doubt;
pub use self::menu::{Menu, Offer, Pick};
pub use self::overview::{Detail, overview};
pub use self::rank::Ranking;
pub use self::stated::{Stated, at_fault, in_pieces, is_one_piece};
pub use self::step::{Action, Origin, Step};
pub use self::weigh::{Open, Scale};
