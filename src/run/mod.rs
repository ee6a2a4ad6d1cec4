//! The pipeline: plan, work through the steps, close, commit, verify, report. It emits events and prints nothing.

mod asker;
mod checker;
mod checks;
mod context;
mod environment;
mod events;
mod execute;
mod fit;
mod follow_up;
pub mod git;
mod landing;
mod planner;
mod positions;
mod prepared;
pub mod preview;
mod receiving;
mod report;
mod retry;
mod review;
mod second_opinion;
mod session;
pub mod sharing;
mod task_list;
pub mod usage;
mod worker;
mod writing;

pub use self::checks::timeout_in;
pub use self::checks::trial::try_automatic_checks;
pub use self::environment::{Environment, Options, default_models};
pub use self::events::{Event, Observer, PlanReview, Review};
pub use self::execute::{Summary, TaskOutcome, execute};
pub use self::fit::planning_for;
pub use self::planner::plan_only;
pub use self::task_list::TaskList;
