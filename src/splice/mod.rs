//! A file, a place and a reply's code give a new text. Nothing here knows the prompt: each effect beyond the place
//! is put to the caller, who permits it or not.

mod apply;
pub mod code;
pub mod document;
mod effect;
pub mod imports;
pub mod insert;
mod layout;
mod rebase;
mod refusal;
pub mod replace;
mod splicer;

pub use self::apply::{Spliced, apply, apply_aside, apply_text};
pub use self::effect::{Effect, Form, Part, Permits, Usage};
pub use self::rebase::rebase;
pub use self::refusal::Refusal;
