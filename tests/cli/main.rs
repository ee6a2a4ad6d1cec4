//! Tests of the `inlane` binary against a scripted server. They need no model and no network.

#[cfg(unix)]
mod acp;
#[cfg(unix)]
mod backlog;
mod boundary;
mod commands;
mod conversation;
mod daily;
#[cfg(unix)]
mod defaults;
mod docs;
mod each;
mod families;
#[cfg(unix)]
mod interruptions;
mod layout;
#[cfg(unix)]
mod mcp;
#[cfg(unix)]
mod menu;
mod new_files;
mod plans;
mod project;
#[cfg(unix)]
mod promises;
mod protocol;
mod questions;
#[cfg(unix)]
mod repairs;
#[cfg(unix)]
mod rpc;
mod scenarios;
#[path = "../support/server.rs"]
mod server;
mod sight;
mod steps;
#[cfg(unix)]
mod watch;
