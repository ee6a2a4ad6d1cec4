//! Makes tasks for the user: from a goal, a failing command, typed places, or a comment in the code.

pub mod arrivals;
mod backlog;
pub mod comments;
pub mod draft;
mod fix;
mod namesakes;
pub mod orders;
pub mod places;
pub mod question;
pub mod ranked;
mod recent;
pub mod repair;
mod sections;
pub mod symbols;
mod traces;
mod verdicts;
