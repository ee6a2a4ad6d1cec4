//! What is to be done, as steps: those that the user stated, those that the model picks, and those that follow.
//!
//! The prompt's words rank places and decide which questions are worth asking. They never take code away: only a
//! step that the user stated or the model confirmed does.

mod agenda;
mod calls;
pub mod closing;
mod doubts;
mod menu;
mod overview;
pub mod questions;
mod rank;
mod so_far;
mod stated;
mod step;
#[cfg(test)]
mod tests;
mod unknown;
mod weigh;

pub use self::agenda::{Agenda, Turn};
pub use self::doubts::{doubt, needs_more_lines};
pub use self::menu::{Menu, Offer, Pick};
pub use self::overview::overview;
pub use self::rank::Ranking;
pub use self::so_far::SoFar;
pub use self::stated::{Stated, in_pieces, is_one_piece, with_stated};
pub use self::step::{Action, Origin, Step};
pub use self::weigh::{OpenEffect, Weigher};
