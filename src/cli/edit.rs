//! `edit`: a task from one command line.

use std::fs::File;
use std::io::Write;

use super::arguments::EditArguments;
use super::{App, Exit, print, running};
use crate::error::{Error, Result};
use crate::project::Project;
use crate::propose::places::TypedPlace;
use crate::run::TaskList;
use crate::task::{Proposal, ProposedEntry, Task};

fn proposal(project: &Project, arguments: &EditArguments) -> Result<Proposal> {
    // The rest of an unquoted prompt, or a second model, would otherwise become a new file.
    let is_stray = |word: &&String| {
        !word.contains(['.', '/', '\\', ':', '*'])
            && [project.start(), project.root()].iter().all(|it| !it.join(word).exists())
    };
    if let Some(word) = arguments.places.iter().find(is_stray).filter(|_| arguments.places.len() > 1) {
        return Err(Error::usage(format!("`{word}` stands among the places, but there is no such file"))
            .cure(format!("Put the prompt in quotes, and commas between models. To make that file, write ./{word}")));
    }
    let parse = |typed: &[String]| typed.iter().map(|it| TypedPlace::parse(project, it)).collect::<Result<Vec<_>>>();
    let bans = arguments.ban.iter().map(|it| TypedPlace::parse_ban(project, it)).collect::<Result<Vec<_>>>()?;
    let mut write = TypedPlace::entries(&parse(&arguments.places)?);
    for place in parse(&arguments.new)? {
        let entry = write.iter_mut().find(|entry| entry.path == place.path).zip(place.name);
        let (entry, name): (&mut ProposedEntry, _) = entry.ok_or_else(|| {
            Error::usage("--new takes PATH:NAME, in a file that is among the places")
                .cure("Give a place in that file too.")
        })?;
        entry.new.push(name);
    }
    write.iter_mut().for_each(|entry| entry.imports = arguments.imports);
    Ok(Proposal {
        prompt: arguments.prompt.clone(),
        write,
        read: TypedPlace::entries(&parse(&arguments.read)?),
        bans: TypedPlace::entries(&bans.into_iter().flatten().collect::<Vec<_>>()),
        verify: arguments.verify.clone(),
        budget: arguments.flags.budget,
        models: arguments.flags.model.models.clone(),
        ..Proposal::default()
    })
}

pub fn edit(app: &App, arguments: EditArguments) -> Result<Exit> {
    let text = proposal(&app.project, &arguments)?.to_yaml();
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
    running::run(app, list, running::options(arguments.flags), false)
}
