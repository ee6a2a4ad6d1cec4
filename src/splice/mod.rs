//! A file, a place and a reply's code give a new text. Nothing here knows the prompt: each effect beyond the place
//! is put to the caller, who permits it or not.
//!
//! Removing, renaming and moving need no reply, and are here too.

mod apply;
mod decorations;
mod document;
mod effect;
mod elision;
mod exports;
mod fragment;
mod import_line;
mod imports;
mod insert;
mod layout;
mod linker;
mod merge;
mod omissions;
mod pairing;
mod protect;
mod rebase;
mod refusal;
mod region;
mod relocate;
mod removal;
mod rename;
mod replace;
mod slot;
mod splicer;
mod statements;
mod swap;
mod text;
mod typography;

pub use self::apply::{Spliced, apply, apply_aside};
pub use self::effect::{Effect, Form, Part, Permits, Usage};
pub use self::rebase::rebase;
pub use self::refusal::Refusal;
pub use self::relocate::relocate;
pub use self::removal::{drop_orphaned_imports, remove};
pub use self::rename::rename;
