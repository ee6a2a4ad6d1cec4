//! Makes tasks for the user: from a goal, a failing command, typed places, or a comment in the code.

pub mod arrivals;
pub mod backlog;
pub mod comments;
pub mod draft;
pub mod fix;
mod namesakes;
pub mod orders;
pub mod places;
pub mod ranked;
mod sections;
mod traces;
mod verdicts;
