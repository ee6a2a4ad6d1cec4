//! The screen that lists, pulls and deletes models.

use crate::cli::App;
use crate::cli::commands::models;
use crate::cli::ui::ask;
use crate::error::Result;
use crate::model::{DEFAULT_MODEL, Installed, is_same_model};
use crate::run::default_models;

pub fn manage(app: &App) -> Result<()> {
    let connection = models::ready(app)?;
    let installed = connection.server.installed()?;
    let default = default_models(&app.project, &connection.config).value.remove(0);
    let label = |model: &Installed| {
        format!(
            "{}  {}{}",
            model.name,
            models::size(model),
            if is_same_model(&model.name, &default) { "  default" } else { "" }
        )
    };
    let labels: Vec<String> = installed.iter().map(label).chain(["Pull a model".to_owned()]).collect();
    let Some(index) = ask::one_of("Models", &labels)? else { return Ok(()) };
    let Some(Installed { name, .. }) = installed.get(index) else {
        let name = ask::text("Its name:", &format!("Enter for {DEFAULT_MODEL}"))?;
        return name.map_or(Ok(()), |name| models::pull(app, if name.is_empty() { DEFAULT_MODEL } else { &name }));
    };
    match ask::one_of("And then?", &["Make it the default", "Delete it"])? {
        Some(0) => models::set_default(app, name),
        Some(_) if ask::yes_or_no(&format!("Delete {name}?"), false)? => models::delete(&connection.server, name),
        _ => Ok(()),
    }
}
