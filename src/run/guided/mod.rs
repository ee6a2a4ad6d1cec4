//! A run with a small model: it picks places from closed lists, and writes one in each request.

mod fit;
mod planner;
mod receiving;
mod review;
mod worker;
mod writing;

pub use self::planner::plan_only;
pub use self::worker::Guided;
