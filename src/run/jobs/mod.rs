//! Big jobs: one change in many files, and a backlog of findings. Each is split into units that need nothing of each other.

mod backlog;
mod crew;
mod each;
mod findings;
mod on_disk;
mod shift;
mod sifting;
mod unit;

pub(super) use self::backlog::{Cleared, Clearing};
pub(super) use self::crew::Job;
pub(super) use self::each::{Each, first_unit};
pub use self::findings::{Backlog, Finding, Group, Listing};
