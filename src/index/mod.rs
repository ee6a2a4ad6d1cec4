//! What is defined where, who uses it, and what a text is about.
//!
//! Nothing is kept on disk. A question first skims the files' text in parallel, and then parses only the few that
//! matter. The index knows no policy: `scope` gives it the files that it may look at, with their banned parts marked.

mod files;
mod graph;
pub mod members;
mod occurrences;
pub mod rank;
pub mod receiver;
mod references;
pub mod resolve;
mod site;
mod source;

pub use self::files::Index;
pub use self::occurrences::Holder;
pub use self::references::Symbol;
pub use self::site::Site;
pub use self::source::{Source, covered};
