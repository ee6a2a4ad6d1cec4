//! Keeps the generated and the numeric parts of the manual in step with the code.

use std::fmt::Write;

use clap::{Command, CommandFactory};

use super::arguments::Arguments;
use crate::limits;
use crate::testing::{assert_generated, in_repository};

const INTRODUCTION: &str = "# Commands

Generated from `--help` by `UPDATE_DOCS=1 cargo test`.

| Exit code | Meaning |
|---|---|
| 0 | done |
| 1 | no usable edit, a conflict, or a file that could not be written |
| 2 | bad usage or task |
| 3 | verify failed, or could not be run |
| 4 | declined |
| 5 | no usable server or model |
| 130 | interrupted |

`console` exits as its command did.
";

fn options(command: &Command) -> String {
    let mut table = String::new();
    for argument in command.get_arguments() {
        let value =
            argument.get_value_names().map_or(argument.get_id().as_str().to_uppercase(), |names| names[0].to_string());
        let flags = argument
            .get_short()
            .map(|short| format!("-{short}"))
            .into_iter()
            .chain(argument.get_long().map(|long| format!("--{long}")));
        let flags = flags.collect::<Vec<_>>().join(", ");
        let form = if argument.get_action().takes_values() { format!("{flags} {value}") } else { flags };
        writeln!(table, "| `{}` | {} |", form.trim(), argument.get_help().expect("every argument is explained"))
            .unwrap();
    }
    if table.is_empty() { table } else { format!("\n| Argument | Meaning |\n|---|---|\n{table}") }
}

fn describe(page: &mut String, prefix: &str, command: &Command) {
    let name = format!("{prefix}{}", command.get_name());
    let after = command.get_after_help().unwrap_or_else(|| panic!("{name} has no example")).to_string();
    let example = after.lines().nth(1).unwrap().trim();
    Arguments::command().try_get_matches_from(shlex::split(example.split(" > ").next().unwrap()).unwrap()).unwrap();
    write!(page, "\n## {name}\n\n{}.\n\n```sh\n{example}\n```\n{}", command.get_about().unwrap(), options(command))
        .unwrap();
    command.get_subcommands().for_each(|inner| describe(page, &format!("{name} "), inner));
}

#[test]
fn the_command_reference_is_current_and_every_example_parses() {
    let root = Arguments::command();
    let mut page = format!("{INTRODUCTION}\n## Options for every command\n{}", options(&root));
    root.get_subcommands().for_each(|command| describe(&mut page, "", command));
    assert_generated("docs/commands.md", &page);
}

#[test]
fn the_stated_limits_are_the_real_ones() {
    let page = std::fs::read_to_string(in_repository("docs/limits.md")).unwrap().replace(',', "");
    for row in [
        format!(
            "| A task or settings file | {} MiB {} levels {} values |",
            limits::TASK_BYTES >> 20,
            limits::YAML_DEPTH,
            limits::YAML_VALUES
        ),
        format!("| A source file | {} MiB |", limits::SOURCE_BYTES >> 20),
        format!(
            "| Nesting in a source file | {} definitions or indented blocks {} syntax nodes |",
            limits::DEFINITION_DEPTH,
            limits::SYNTAX_DEPTH
        ),
        format!("| A reply | {} MiB |", limits::REPLY_BYTES >> 20),
        format!("| A capture | {} MiB |", limits::CAPTURE_BYTES >> 20),
        format!("| `attempts` | {} |", limits::ATTEMPTS),
        format!("| Attempts within `for` | {} in", limits::ATTEMPTS_IN_A_BUDGET),
    ] {
        assert!(page.contains(&row), "{row}");
    }
}
