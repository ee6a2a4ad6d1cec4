//! The wording of every request for code. Each token is read at a small model's pace, so there are few.

mod extent;
mod relevance;
mod remarks;
mod start;
mod surroundings;
mod wording;

pub use self::extent::{Extent, likely_reply};
pub use self::relevance::{likeliest_line, shortened};
pub use self::remarks::remark_on;
pub use self::start::{Start, after_quote};
pub use self::wording::{Requests, fenced, fill};
