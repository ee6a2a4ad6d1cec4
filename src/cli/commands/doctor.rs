//! `doctor`: checks the set-up, and says where each setting came from and how to mend what fails.

use serde::Serialize;
use serde_json::json;

use crate::cli::arguments::Global;
use crate::cli::ui::print;
use crate::cli::{App, Exit};
use crate::console::Means;
use crate::dialect::Dialect;
use crate::error::{Error, Findings, Problem, Result};
use crate::journal::State;
use crate::model::{Setting, window};
use crate::project::user::UserConfig;
use crate::project::{Planning, RelPath, SETTINGS_FILE};
use crate::run::Connection;
use crate::run::default_models;
use crate::scope::{Expected, Scope};
use crate::task::Task;
use crate::words;

/// The first Ollama that can be told not to cut a prompt silently.
const OLDEST_OLLAMA: [u32; 3] = [0, 12, 6];

#[derive(Serialize)]
struct Finding {
    check: &'static str,
    ok: bool,
    detail: String,
    cure: Option<String>,
}

#[derive(Default)]
struct Examination {
    findings: Vec<Finding>,
    exit_code: Exit,
}

impl Examination {
    fn note<T>(&mut self, check: &'static str, outcome: Result<T>, describe: impl FnOnce(&T) -> String) -> Option<T> {
        match &outcome {
            Ok(value) => self.findings.push(Finding { check, ok: true, detail: describe(value), cure: None }),
            Err(error) => {
                self.exit_code = if self.exit_code == 0 { error.exit_code() } else { self.exit_code };
                for problem in error.problems.iter().cloned() {
                    let detail = Problem { cure: None, ..problem.clone() }.to_string();
                    self.findings.push(Finding { check, ok: false, detail, cure: problem.cure });
                }
            }
        }
        outcome.ok()
    }

    fn setting(&mut self, check: &'static str, value: impl std::fmt::Display, origin: &str) {
        self.findings.push(Finding { check, ok: true, detail: format!("{value} (from {origin})"), cure: None });
    }

    fn project(&mut self, app: &App) {
        let (project, settings) = (&app.project, &app.project.settings);
        let file = project.settings_file().unwrap_or(SETTINGS_FILE);
        let origin = |is_set: bool| if is_set { file } else { "the default" };
        let profile_origin = if settings.profile.is_some() { file } else { "the files here" };
        self.note("profile", project.profiles(), |profiles| format!("{} (from {profile_origin})", profiles[0].name));
        self.setting(
            "encoding",
            settings.encoding.map_or("UTF-8", |encoding| encoding.name()),
            origin(settings.encoding.is_some()),
        );
        let verify = settings.verify.as_ref().map_or("none".to_owned(), ToString::to_string);
        self.setting("verify", verify, origin(settings.verify.is_some()));
        let entries = settings.reading.entries();
        let reading = if entries.is_empty() { "only what a task lists".to_owned() } else { entries.join(", ") };
        self.setting("read", reading, origin(!entries.is_empty()));
        self.sandbox(app, origin(settings.sandbox.is_some()));
        let mut findings = Findings::default();
        let scope = Scope::resolve(project, &Task::default(), &Expected::default(), &mut findings);
        // The settings files further down are read as a sweep meets them.
        let files = scope.view.gate.sweep(&RelPath::default(), |_| true, &mut Vec::new()).unwrap_or_default();
        scope.view.gate.locked_among(&files);
        let policy = scope.view.gate.policy();
        let count = |key| words::count(policy.iter().filter(|line| line.key == key).count(), key);
        self.note("bans", findings.check(), |()| format!("{} and {}", count("ban"), count("lock")));
        policy.iter().for_each(|line| self.setting(line.key, &line.value, &line.origin));
        let runs = State::existing(project).and_then(|state| state.map(|state| state.check()).transpose());
        self.note("state", runs, |runs| {
            runs.map_or("no .inlane yet".to_owned(), |runs| {
                format!("{} in .inlane, all readable", words::count(runs, "run"))
            })
        });
    }

    fn sandbox(&mut self, app: &App, origin: &str) {
        match &app.project.settings.sandbox {
            Some(sandbox) if sandbox.is_on => {
                let means = Means::strict(sandbox.allows_network).map_err(Error::from);
                self.note("sandbox", means, |means| format!("on, by {means} (from {origin})"));
            }
            Some(_) => self.setting("sandbox", "off, so checks run unconfined", origin),
            None => match Means::best() {
                Ok(means) => self.setting("sandbox", format!("writes are confined by {means}"), origin),
                Err(Problem { cause, cure, .. }) => {
                    let detail = format!("checks run unconfined, since {cause}");
                    self.findings.push(Finding { check: "sandbox", ok: true, detail, cure });
                }
            },
        }
    }

    fn server(&mut self, app: &App) -> Option<()> {
        let config_name = UserConfig::path().map_or("none".to_owned(), |path| {
            format!("{}{}", path.display(), if path.exists() { "" } else { " (not there)" })
        });
        let Connection { config, server } = self.note("config", app.connect(), |_| config_name)?;
        let options = &server.options;
        let Setting { value: models, origin } = default_models(&app.project, &config);
        self.setting("api", json!(options.api.value).as_str().unwrap_or(""), options.api.origin);
        self.setting("host", &options.address.value, options.address.origin);
        self.setting(
            "max window",
            options.max_window.value.map_or("the model's limit".to_owned(), |cap| cap.to_string()),
            options.max_window.origin,
        );
        self.setting("stall timeout", format!("{} s", options.stall_timeout.value), options.stall_timeout.origin);
        self.setting("default model", models.join(", "), origin);
        let version = self.note("server", server.version(), |_| "answers".to_owned())?;
        // llama-server answers to any name with its one model.
        let standing = if version.is_some() { "is installed" } else { "is a name that the server accepts" };
        if let Some(version) = version {
            self.note("version", check_version(&version), |()| format!("Ollama {version}"));
        }
        let (variable, kind) = super::models::DRAFTING;
        self.note("drafting", Ok(()), |()| match server.is_ollama() {
            true => format!("Ollama 0.30 and later may write faster if started with {variable}={kind}"),
            false => format!("llama-server may write faster if started with --spec-type {kind}"),
        });
        for name in models {
            let Some(model) = self.note("model", server.model(&name), |_| format!("{name} {standing}")) else {
                continue;
            };
            let loaded = model.loaded_window.map_or(String::new(), |window| format!(", loaded with {window}"));
            self.note("window", Ok(()), |()| {
                format!("up to {} tokens{loaded}", window::largest(&model, options.max_window.value))
            });
            let speed = model.habits.reading_speed;
            self.note("reading", Ok(()), |()| {
                speed.map_or("not timed yet".to_owned(), |it| format!("{it} tokens a second"))
            });
            self.note("abilities", Ok(()), |()| model.abilities());
            let planning = Dialect::choose(&model, app.project.settings.planning.unwrap_or(Planning::Auto));
            self.setting("planning", planning.value.planning().to_owned(), planning.origin);
        }
        Some(())
    }
}

fn check_version(version: &str) -> Result<()> {
    let numbers: Vec<u32> = version.split(['.', '-']).map_while(|part| part.parse().ok()).collect();
    // A build from source calls itself 0.0.0.
    if numbers[..] >= OLDEST_OLLAMA[..] || numbers.iter().all(|&number| number == 0) {
        return Ok(());
    }
    Err(Error::server(format!("Ollama {version} cuts long prompts without saying so"))
        .cure("Update it to 0.12.6 or later."))
}

/// Takes the attempt to open the project, since a broken `inlane.yaml` is one of the things it reports.
pub fn examine(app: Result<App>, global: &Global) -> Exit {
    let mut examination = Examination::default();
    if let Some(app) = examination.note("project", app, |app| app.project.root().display().to_string()) {
        examination.project(&app);
        examination.server(&app);
    }
    if global.json {
        print::versioned(json!({"exit_code": examination.exit_code, "checks": examination.findings}));
        return examination.exit_code;
    }
    for Finding { check, ok, detail, cure } in &examination.findings {
        print::styled(
            if *ok { anstyle::Style::new() } else { print::BAD },
            &format!("{:4} {check}: {detail}", if *ok { "ok" } else { "FAIL" }),
        );
        cure.iter().for_each(|cure| print::plain(&format!("     {cure}")));
    }
    examination.exit_code
}
