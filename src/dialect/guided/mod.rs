//! For small models: closed lists to plan from, and one short request for each place.
//!
//! The prompt's words rank places and decide which questions are worth asking. They never take code away: only a
//! step that the user stated or the model confirmed does.

mod agenda;
mod doubts;
mod extent;
mod menu;
pub mod questions;
mod so_far;
mod start;
#[cfg(test)]
mod tests;
mod weigh;
mod wording;

pub use self::agenda::{Agenda, Turn};
pub use self::doubts::{doubt, needs_more_lines};
pub use self::extent::{Extent, likeliest_line};
pub use self::menu::{Menu, Offer, Pick};
pub use self::so_far::SoFar;
pub use self::start::{Start, after_quote};
pub use self::weigh::Weigher;
pub use self::wording::Requests;
