//! The pipeline: have the model make the change, close, commit, verify, report.
//! It emits events and prints nothing.

mod asker;
mod checker;
mod checks;
mod closing;
mod context;
mod conversation;
mod environment;
mod events;
mod execute;
mod fit;
mod follow_up;
pub mod git;
mod guided;
pub mod inquiry;
pub mod jobs;
mod landing;
mod look_ups;
mod positions;
mod prepared;
pub mod preview;
mod refactors;
mod replay;
mod report;
mod retry;
mod second_opinion;
mod session;
pub mod sharing;
mod task_list;
mod unaided;
pub mod usage;
mod worker;

pub use self::checks::timeout_in;
pub use self::checks::trial::{first_failure, try_automatic_checks};
pub use self::environment::{Connection, Environment, Options, default_models};
pub use self::events::{Event, Observer, PlanReview, Review};
pub use self::execute::{Summary, TaskOutcome, execute};
pub use self::guided::plan_only;
pub use self::task_list::TaskList;
