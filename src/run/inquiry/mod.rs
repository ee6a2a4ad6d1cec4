//! Questions and reviews: conversations that look things up as a run does, and write nothing.

mod answer;
mod interview;
mod review;
mod versions;

pub use self::answer::ask;
pub use self::interview::Cost;
pub use self::review::review;
pub use self::versions::Against;
