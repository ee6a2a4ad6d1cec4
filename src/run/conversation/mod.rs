//! A run with a capable model: it replies, the reply lands or goes back, and inlane reports what came of it.

mod answers;
mod blocks;
mod changes;
mod commands;
mod landing;
mod look_ups;
mod passed_over;
mod questions;
mod reports;
mod review;
mod turns;
mod worker;

pub use self::turns::Conversation;
