//! From a goal or a failing command to a task. Nothing is granted here: the user does that by running the task.

pub mod draft;
pub mod fix;
