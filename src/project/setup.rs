//! `init`: a short settings file and an example task. Nothing is overwritten.

use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write};
use std::path::Path;

use super::profile::Profile;
use super::{SETTINGS_FILE, settings_file_in};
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

/// Where teams and other tools keep the conventions for code.
const CONVENTIONS: [&str; 6] =
    ["AGENTS.md", "CLAUDE.md", "GEMINI.md", "CONVENTIONS.md", ".cursorrules", ".github/copilot-instructions.md"];
/// More would take too much of a small window from every request.
const MOST_BYTES_OF_RULES: usize = 16_000;

/// The convention files in `folder`: those that fit, and those that are too long. A link or a copy counts once.
pub fn conventions(folder: &Path) -> [Vec<&'static str>; 2] {
    let (mut texts, [mut fitting, mut too_long]) = (Vec::<Vec<u8>>::new(), [Vec::new(), Vec::new()]);
    for (name, text) in CONVENTIONS.into_iter().filter_map(|name| Some((name, fs::read(folder.join(name)).ok()?))) {
        if texts.contains(&text) {
            continue;
        } else if texts.iter().chain([&text]).map(Vec::len).sum::<usize>() > MOST_BYTES_OF_RULES {
            too_long.push(name);
        } else {
            fitting.push(name);
            texts.push(text);
        }
    }
    [fitting, too_long]
}

/// Each file's name, and whether it was written rather than found there.
pub fn init(
    folder: &Path,
    profile: &Profile,
    model: &str,
    rules: &[&str],
    verifies: bool,
) -> Result<Vec<(&'static str, bool)>> {
    let unless = |is_on: bool| if is_on { "" } else { "# " };
    let settings = format!(
        "# Holds for every task in this project.\n\
         profile: {}\n\
         # model: {model}    # for tasks that name none\n\
         read: true    # the model is shown what it needs of any file that is not banned; or list folders\n\
         {}rules: [{}]    # conventions, sent with every request\n\
         {}verify: auto    # run after each edit, unless a task names its own; a command works too\n\
         # checks: [make lint]    # run after that, whatever a task says\n\
         # ban: [private/]    # never sent or changed\n\
         # lock: [migrations/]    # may be sent, never changed\n\
         # sandbox: true    # checks get no network, and never run unconfined\n",
        quote(&profile.name),
        unless(!rules.is_empty()),
        if rules.is_empty() { CONVENTIONS[0].to_owned() } else { rules.join(", ") },
        unless(verifies),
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
    [(settings_file_in(folder)?.unwrap_or(SETTINGS_FILE), settings), (EXAMPLE_FILE, example)]
        .into_iter()
        .map(write)
        .collect()
}
