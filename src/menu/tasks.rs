//! The screens that make, check and run tasks.

use std::path::PathBuf;

use super::result;
use crate::cli::App;
use crate::cli::arguments::EditArguments;
use crate::cli::commands::{edit, inspect, propose, running};
use crate::cli::ui::{ask, pick, print};
use crate::error::Result;
use crate::run::{Options, TaskList};
use crate::task::{self, Proposal, ProposedEntry, Task};
use crate::words;

/// The full paths of the ticked task files.
fn choose(app: &App, question: &str) -> Result<Option<Vec<String>>> {
    let files = task::offered(&app.project);
    if files.is_empty() {
        print::note("there is no task file in the root or yaml/; choose \"New task\" to make one");
        return Ok(None);
    }
    let label = |file: &PathBuf| {
        let prompt = Task::load(&app.project, Some(file.clone())).map_or("(not valid)".to_owned(), |task| task.prompt);
        let name =
            words::headline(&file.file_name().unwrap_or_default().to_string_lossy(), print::width().unwrap_or(80) / 3);
        format!("{name}: {}", words::headline(&prompt, 200))
    };
    let chosen = ask::at_least_one_of(question, &files.iter().map(label).collect::<Vec<_>>())?;
    Ok(chosen.map(|chosen| chosen.into_iter().map(|index| files[index].display().to_string()).collect()))
}

fn start(app: &App, tasks: &[String]) -> Result<()> {
    let list = TaskList::load(&app.project, &app.cancel, tasks, false)?;
    result::after(app, || running::run(app, list, Options::default(), true).map(drop))
}

pub fn run(app: &App) -> Result<()> {
    choose(app, "Which tasks?")?.map_or(Ok(()), |tasks| start(app, &tasks))
}

pub fn validate(app: &App) -> Result<()> {
    choose(app, "Check which?")?.map_or(Ok(()), |tasks| inspect::validate(app, &tasks).map(drop))
}

fn required_text(question: &str, help: &str) -> Result<Option<String>> {
    loop {
        match ask::text(question, help)? {
            Some(text) if text.is_empty() => {}
            text => return Ok(text),
        }
    }
}

pub fn create(app: &App) -> Result<()> {
    let Some(write) = pick::grants(app)? else { return Ok(()) };
    let Some(bans) = ask::text("Files to ban:", "Such as private/, *.sql; Enter for none")? else { return Ok(()) };
    let Some(prompt) = required_text("What should be done?", "One or two plain sentences")? else { return Ok(()) };
    let Some(verify) = ask::text("Check it with:", "A command such as pytest -q; Enter for none")? else {
        return Ok(());
    };
    let bans = bans.split(',').map(str::trim).filter(|ban| !ban.is_empty());
    let bans = bans.map(|ban| ProposedEntry { path: ban.to_owned(), ..ProposedEntry::default() }).collect();
    let proposal = Proposal {
        prompt,
        write,
        bans,
        verify: Vec::from_iter(Some(verify).filter(|command| !command.is_empty())),
        ..Proposal::default()
    };
    let file = proposal.save(&app.project, &proposal.prompt)?;
    print::styled(print::BOLD, &format!("Saved {}", app.project.within_root(&file).unwrap_or_default()));
    print::plain(&proposal.to_yaml());
    offer_to_run(app, &[file.display().to_string()])
}

fn offer_to_run(app: &App, tasks: &[String]) -> Result<()> {
    if ask::yes_or_no("Run it now?", true)? { start(app, tasks) } else { Ok(()) }
}

pub fn edit(app: &App) -> Result<()> {
    let Some(prompt) = required_text("What should change?", "inlane then proposes the files")? else { return Ok(()) };
    result::after(app, || edit::edit(app, EditArguments { prompt, ..EditArguments::default() }, true).map(drop))
}

pub fn draft(app: &App) -> Result<()> {
    let Some(goal) = required_text("The goal:", "What should change, in a sentence")? else { return Ok(()) };
    offer_to_run(app, &propose::draft(app, &goal, Vec::new())?)
}

pub fn fix(app: &App) -> Result<()> {
    let Some(command) = required_text("The failing command:", "Such as pytest -q")? else { return Ok(()) };
    result::after(app, || propose::fix(app, &[command], false, Options::default(), true).map(drop))
}
