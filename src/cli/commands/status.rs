//! `status`, and the facts that head the menu.

use serde::Serialize;

use super::history;
use crate::cli::App;
use crate::cli::ui::print;
use crate::error::Result;
use crate::journal::State;
use crate::run::Connection;
use crate::run::default_models;
use crate::words;

/// The facts that head the menu.
#[derive(Serialize)]
pub struct Overview {
    version: u32,
    pub project: String,
    pub profile: String,
    pub server: String,
    pub server_answers: bool,
    pub model: String,
    /// `None` when the server could not be asked.
    pub model_installed: Option<bool>,
    pub last_run: Option<String>,
    pub captured: Option<String>,
}

impl Overview {
    pub fn of(app: &App) -> Result<Self> {
        let Connection { config, server } = app.connect()?;
        let models = default_models(&app.project, &config).value;
        let installed = server.installed().ok();
        let captured = State::existing(&app.project)?.and_then(|state| state.captured().ok()?);
        Ok(Self {
            version: print::JSON_VERSION,
            project: app.project.root().display().to_string(),
            profile: app.project.profiles()?.remove(0).name,
            server: server.options.address.value.to_string(),
            server_answers: installed.is_some(),
            model_installed: installed.map(|_| server.model(&models[0]).is_ok()),
            model: models.join(", "),
            last_run: history::records(app, Some(1))?
                .first()
                .map(|run| format!("{} {}: {}", run.id, run.status(), words::headline(&run.prompt, 60))),
            captured: captured
                .map(|c| format!("exit code {}, {}: {}", c.exit_code, print::local_time(c.time), c.command)),
        })
    }

    pub fn rows(&self) -> Vec<Vec<String>> {
        let server = self.server.trim_start_matches("http://");
        let rows = [
            ("Project", self.project.clone()),
            ("Server", format!("{server}{}", if self.server_answers { "" } else { ", not answering" })),
            (
                "Model",
                format!("{}{}", self.model, if self.model_installed == Some(false) { ", not installed" } else { "" }),
            ),
            ("Last run", self.last_run.clone().unwrap_or("none".to_owned())),
        ];
        rows.map(|(label, value)| vec![label.to_owned(), value]).into()
    }
}

pub fn status(app: &App) -> Result<()> {
    let overview = Overview::of(app)?;
    if app.global.json {
        print::json(&overview);
        return Ok(());
    }
    let mut rows = overview.rows();
    let unset = if app.project.settings_file().is_some() { "" } else { ", no inlane.yaml" };
    rows.insert(1, vec!["Profile".to_owned(), format!("{}{unset}", overview.profile)]);
    rows.extend(overview.captured.map(|captured| vec!["Captured".to_owned(), captured]));
    print::table(&[], &rows);
    Ok(())
}
