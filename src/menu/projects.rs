//! The screen that sets a project up or switches to one.

use std::path::PathBuf;

use crate::cli::App;
use crate::cli::commands::init;
use crate::cli::ui::{ask, print};
use crate::error::{Error, Result};
use crate::project::profile::Profile;
use crate::project::{settings_file_in, user};

/// The end of a path says most, so that is what stays when it must leave `margin` columns free.
pub fn tail(path: &str, margin: usize) -> String {
    let (length, room) = (path.chars().count(), print::width().unwrap_or(80).saturating_sub(margin).max(10));
    if length <= room {
        path.to_owned()
    } else {
        std::iter::once('…').chain(path.chars().skip(length - room + 1)).collect()
    }
}

pub fn switch(app: &mut App) -> Result<()> {
    let mut folders = user::recent_projects();
    folders.retain(|folder| folder != app.project.root());
    let recent = folders.iter().map(|folder| tail(&folder.display().to_string(), 8));
    let labels: Vec<String> =
        ["This folder".to_owned()].into_iter().chain(recent).chain(["Another folder".to_owned()]).collect();
    folders.insert(0, app.project.root().to_owned());
    let Some(index) = ask::one_of("Which project?", &labels)? else { return Ok(()) };
    let Some(folder) = folders.get(index).map_or_else(|| typed_folder(app), |folder| Ok(Some(folder.clone())))? else {
        return Ok(());
    };
    if settings_file_in(&folder)?.is_some() {
        print::plain("It is set up already.");
    } else {
        let suggested = Profile::detect(&folder)?.remove(0).name;
        let mut profiles = Profile::all()?;
        profiles.sort_by_key(|profile| profile.name != suggested);
        let labels: Vec<String> =
            profiles.iter().map(|profile| format!("{}: {}", profile.name, profile.about)).collect();
        let Some(index) = ask::one_of("Which profile?", &labels)? else { return Ok(()) };
        init::init(&folder, Some(&profiles[index].name), false, &app.cancel)?;
    }
    *app = App::open(&folder, &app.global, &app.cancel)?;
    user::remember_project(app.project.root());
    Ok(())
}

fn typed_folder(app: &App) -> Result<Option<PathBuf>> {
    let Some(typed) = ask::text("Its path:", "An existing folder")? else { return Ok(None) };
    // Dragging a folder onto a terminal puts quotes around it.
    let typed = typed.trim_matches(['"', '\'']);
    let from_home = typed.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let folder = from_home.unwrap_or_else(|| app.project.start().join(typed));
    if folder.is_dir() {
        Ok(Some(folder))
    } else {
        Err(Error::usage(format!("{typed} is not a folder")).cure("Check the path."))
    }
}
