//! What is to be done: the steps that the user stated, the likeliest places, and what a change has left undone.

mod calls;
pub mod closing;
mod loose_end;
pub mod orders;
mod packages;
mod rank;
mod stated;
mod step;
mod unknown;

pub use self::loose_end::{LooseEnd, Severity};
pub use self::rank::{Ranked, Ranking};
pub use self::stated::{Stated, at_fault, in_pieces, is_one_piece, named_addition, with_stated};
pub use self::step::{Action, Origin, Step};
