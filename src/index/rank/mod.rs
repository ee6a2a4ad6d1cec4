//! Orders definitions by how likely a sentence, an issue or a traceback is about them. It needs no model.
//!
//! A `Survey` skims every file for the terms of the `Query`, which tells how rare each is and which files are worth
//! parsing. Each `Part` of those files is then scored on the evidence of `evidence.rs`.

mod evidence;
mod parts;
mod query;
mod role;
mod scanner;
mod score;
mod survey;

pub use self::parts::Part;
pub use self::query::Query;
pub use self::role::subject_of;
pub use self::score::Hit;
pub use self::survey::Survey;
