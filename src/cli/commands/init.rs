//! `init`: sets a project up, and says what it has turned on.

use std::path::Path;

use serde_json::json;

use crate::cancel::Cancel;
use crate::cli::ui::print;
use crate::error::{Doing, Result};
use crate::model::DEFAULT_MODEL;
use crate::project::form::Written;
use crate::project::profile::Profile;
use crate::project::{Project, settings_file_in, setup};
use crate::run::try_automatic_checks;

pub fn init(folder: &Path, profile: Option<&str>, as_json: bool, cancel: &Cancel) -> Result<()> {
    let profile = match profile {
        Some(name) => Profile::named(name)?,
        None => Profile::detect(folder)?.remove(0),
    };
    std::fs::create_dir_all(folder).doing(format_args!("create {}", folder.display()))?;
    let trial = match settings_file_in(folder)? {
        Some(_) => None,
        None => {
            let mut project = Project::rooted_at(folder)?;
            project.settings.profile = Some(Written { value: profile.name.clone(), place: Default::default() });
            cancel.catch_signals();
            Some(try_automatic_checks(&project, cancel, &|command| print::note(&format!("trying `{command}`")))?)
        }
    };
    let [rules, too_long] = setup::conventions(folder);
    let files = setup::init(folder, &profile, DEFAULT_MODEL, &rules, matches!(trial, Some(Ok(_))))?;
    if as_json {
        let written: Vec<&str> = files.iter().filter(|(_, is_new)| *is_new).map(|(name, _)| *name).collect();
        print::versioned(json!({"profile": profile.name, "written": written}));
        return Ok(());
    }
    if let Some(trial) = trial {
        print::plain(&format!("Profile: {} ({})", profile.name, profile.about));
        print::plain(&match trial {
            Ok(commands) => format!("Verify: on, since `{}` passes", commands.join("` and `")),
            Err(why) => format!("Verify: off, since {why}. Set `verify` in inlane.yaml"),
        });
        print::plain("Read: the model may look up any file that is not banned, ignored or a likely secret");
        rules.iter().for_each(|name| print::plain(&format!("Rules: {name} is sent with every request")));
        too_long.iter().for_each(|name| print::plain(&format!("Rules: {name} is left out, since it is too long")));
    }
    for (name, is_new) in files {
        print::plain(&format!("{} {name}", if is_new { "Wrote" } else { "Kept your" }));
    }
    print::styled(print::GOOD, "Try it with: inlane run example");
    Ok(())
}
