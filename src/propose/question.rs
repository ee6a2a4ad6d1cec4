//! The task of a question or a review.

use super::places::TypedPlace;
use crate::error::Result;
use crate::project::Project;
use crate::task::{Proposal, Task};

pub const REVIEW: &str = "Review it.";

/// `places` add to what the project lets be read.
pub fn task(project: &Project, prompt: &str, places: &[String], bans: &[String]) -> Result<Task> {
    let (read, bans) = (TypedPlace::entries_of(project, places)?, TypedPlace::bans_of(project, bans)?);
    let mut proposal = Proposal { prompt: prompt.to_owned(), read, bans, ..Proposal::default() };
    proposal.keep_reading_of(project);
    Task::question("<question>", &proposal.to_yaml())
}
