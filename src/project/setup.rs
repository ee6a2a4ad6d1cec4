//! `init`: a short settings file and an example task. Nothing is overwritten.

use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write};
use std::path::Path;

use super::SETTINGS_FILE;
use super::profile::Profile;
use crate::error::{Doing, Result};
use crate::yaml::quote;

const EXAMPLE_FILE: &str = "yaml/example.yaml";

const EXAMPLE: &str = "\
# Run this with `inlane run example`, and take it back with `inlane undo`.
prompt: Write a function greet(name) that returns a friendly greeting
access:
  write:
    - {file}    # a whole file, made if it is missing
    # - src/player.py:
    #     func: [take_damage]    # only this may change
    #     ban: [delete_save]     # never sent
  # read: [docs/, \"lib/*.py\"]
# verify: auto
";

/// Each file's name, and whether it was written rather than found there.
pub fn init(folder: &Path, profile: &Profile, model: &str, can_confine: bool) -> Result<Vec<(&'static str, bool)>> {
    let settings = format!(
        "# Holds for every task in this project.\n\
         profile: {}\n\
         # model: {model}    # for tasks that name none\n\
         # verify: auto    # run after each edit; a command works too\n\
         {}sandbox: true    # verify writes only in the project, and has no network\n\
         # ban: [private/]    # never sent or changed, whatever a task says\n",
        quote(&profile.name),
        if can_confine { "" } else { "# " }
    );
    let example = EXAMPLE.replace("{file}", &quote(profile.example.as_deref().unwrap_or("greet.py")));
    fs::create_dir_all(folder.join("yaml")).doing(format_args!("create {}", folder.display()))?;
    let write = |(name, text): (&'static str, String)| {
        let file = OpenOptions::new().write(true).create_new(true).open(folder.join(name));
        match file.and_then(|mut file| file.write_all(text.as_bytes())) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok((name, false)),
            outcome => outcome.map(|()| (name, true)).doing(format_args!("write {name}")),
        }
    };
    [(SETTINGS_FILE, settings), (EXAMPLE_FILE, example)].into_iter().map(write).collect()
}
