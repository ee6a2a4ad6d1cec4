//! Runs a command so that it can write only in given folders.

mod bubblewrap;
mod confinement;
#[cfg(target_os = "linux")]
mod landlock;
mod seatbelt;

pub use self::confinement::{Confinement, Means};
