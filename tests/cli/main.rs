//! Tests of the `inlane` binary against a scripted server. They need no model and no network.

mod boundary;
mod commands;
mod docs;
#[cfg(unix)]
mod interruptions;
mod layout;
#[cfg(unix)]
mod menu;
mod plans;
mod project;
mod protocol;
mod scenarios;
#[path = "../support/server.rs"]
mod server;
mod steps;
