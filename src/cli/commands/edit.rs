//! `edit`: a task from one command line.

use std::fs::File;
use std::io::Write;

use super::running;
use crate::cli::arguments::EditArguments;
use crate::cli::ui::{ask, pick, print};
use crate::cli::{App, Exit};
use crate::error::{Error, Kind, Result};
use crate::project::Project;
use crate::propose::places::TypedPlace;
use crate::propose::ranked;
use crate::run::{Options, TaskList};
use crate::task::{Proposal, ProposedEntry, Task};

fn proposal(project: &Project, arguments: &EditArguments) -> Result<Proposal> {
    // The rest of an unquoted prompt, or a second model, would otherwise become a new file.
    let is_stray = |word: &&String| {
        !word.contains(['.', '/', '\\', ':', '*'])
            && [project.start(), project.root()].iter().all(|it| !it.join(word).exists())
    };
    if let Some(word) = arguments.places.iter().find(is_stray)
        && arguments.places.len() > 1
    {
        return Err(Error::usage(format!("`{word}` stands among the places, but there is no such file"))
            .cure(format!("Put the prompt in quotes, and commas between models. To make that file, write ./{word}")));
    }
    let mut write = TypedPlace::entries_of(project, &arguments.places)?;
    for place in &arguments.new {
        let place = TypedPlace::parse(project, place)?;
        let entry = write.iter_mut().find(|entry| entry.path == place.path).zip(place.name);
        let (entry, name): (&mut ProposedEntry, _) = entry.ok_or_else(|| {
            Error::usage("--new takes PATH:NAME, in a file that is among the places")
                .cure("Give a place in that file too.")
        })?;
        entry.new.push(name);
    }
    let is_folder = |path: &str| path.ends_with('/') || project.root().join(path).is_dir();
    for entry in &mut write {
        (entry.imports, entry.creates) = (arguments.imports, arguments.create && is_folder(&entry.path));
    }
    if arguments.create && write.iter().all(|entry| !entry.creates) {
        return Err(
            Error::usage("--create needs a folder among the places").cure("Add the folder that new files may go in.")
        );
    }
    Ok(Proposal {
        prompt: arguments.prompt.clone(),
        each: arguments.each.clone(),
        write,
        read: TypedPlace::entries_of(project, &arguments.read)?,
        bans: TypedPlace::bans_of(project, &arguments.ban)?,
        verify: arguments.verify.clone(),
        budget: arguments.flags.budget,
        models: arguments.flags.model.models.clone(),
        ..Proposal::default()
    })
}

/// What may change, for a prompt that came without a place. Ranking alone authorises nothing, so the user is asked.
fn agree_on_grant(app: &App, proposal: &Proposal) -> Result<Vec<ProposedEntry>> {
    let suggestions = ranked::suggest(&app.project, &Task::parse("<edit>", &proposal.to_yaml())?)?;
    let declined = |cause: &str| Error::new(Kind::Declined, cause);
    let labels: Vec<String> =
        suggestions.iter().map(|it| format!("{} (for {})", it.path, it.names.join(", "))).collect();
    let mut chosen: Vec<usize> = (0..suggestions.len()).filter(|&at| suggestions[at].is_granted).collect();
    let mut more = Vec::new();
    if app.global.yes || !ask::has_terminal() {
        if chosen.is_empty() {
            return Err(Error::failed("nothing that may change fits the prompt; what is banned or locked may not")
                .cure("Name the place: inlane edit PATH -p ..."));
        }
        chosen.iter().for_each(|&at| print::aside(print::BOLD, "may change ", &labels[at]));
        if !app.global.yes {
            return Err(declined("the proposed grant was not accepted").cure("Add --yes, or name the places."));
        }
    } else {
        let labels = [labels, vec!["(other files or single definitions)".to_owned()]].concat();
        chosen = ask::amended("Which files may change?", &labels, &chosen)?
            .ok_or_else(|| declined("nothing was granted"))?;
        if chosen.pop_if(|last| *last == suggestions.len()).is_some() {
            more = pick::grants(app)?.ok_or_else(|| declined("nothing was granted"))?;
        }
    }
    let whole =
        chosen.iter().map(|&at| ProposedEntry { path: suggestions[at].path.to_string(), ..ProposedEntry::default() });
    let entries: Vec<ProposedEntry> = whole.chain(more).collect();
    if entries.is_empty() { Err(declined("nothing was granted")) } else { Ok(entries) }
}

pub fn edit(app: &App, arguments: EditArguments, stops_on_keys: bool) -> Result<Exit> {
    let mut proposal = proposal(&app.project, &arguments)?;
    proposal.keep_reading_of(&app.project);
    if proposal.write.is_empty() {
        proposal.write = agree_on_grant(app, &proposal)?;
    }
    let text = proposal.to_yaml();
    let mut list = TaskList::of(&app.project, &app.cancel, Task::parse("<edit>", &text)?)?;
    list.forget_lines();
    if let Some(typed) = &arguments.save {
        list.findings.check()?;
        let file = app.project.start().join(typed);
        let saved = file
            .parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| File::create_new(&file)?.write_all(text.as_bytes()));
        saved.map_err(|cause| {
            Error::usage(format!("could not save {}: {cause}", typed.display()))
                .cure("Give --save a file that is not there yet.")
        })?;
        print::note(&format!("the task is saved as {}", typed.display()));
        list = TaskList::of(&app.project, &app.cancel, Task::load(&app.project, Some(file))?)?;
    }
    running::run(app, list, Options { resume: arguments.resume, ..running::options(arguments.flags) }, stops_on_keys)
}
