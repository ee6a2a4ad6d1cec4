//! What may change: the writable files, their places, and the check of a change against its grant.

pub mod admit;
pub mod creating;
pub mod expected;
mod exposure;
pub mod granting;
pub mod place;
pub mod refactored;
pub mod remainder;
pub mod rows;
pub mod working_copy;
pub mod workspace;
