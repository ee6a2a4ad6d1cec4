//! `models`, and the offers to start Ollama or pull a model when a run would otherwise fail.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use indicatif::{DecimalBytes, ProgressBar, ProgressStyle};

use crate::cli::App;
use crate::cli::ui::{ask, print};
use crate::error::{Doing, Error, Kind, Result};
use crate::model::{Installed, Server, best_installed, is_same_model};
use crate::project::user::{self, UserConfig};
use crate::run::Connection;
use crate::run::default_models;
use crate::words;

/// Has llama-server guess the next tokens from the prompt.
pub const DRAFTING: (&str, &str) = ("LLAMA_ARG_SPEC_TYPE", "ngram-simple");
const START_TIME: Duration = Duration::from_secs(30);

pub fn size(model: &Installed) -> String {
    if model.is_remote {
        "cloud, refused".to_owned()
    } else {
        model.bytes.map_or(String::new(), |bytes| DecimalBytes(bytes).to_string())
    }
}

/// Connects, after offering to start the server if need be.
pub fn ready(app: &App) -> Result<Connection> {
    let connection = app.connect()?;
    offer_help(app, &connection, &[], false)?;
    Ok(connection)
}

pub fn list(app: &App) -> Result<()> {
    let connection = ready(app)?;
    let (installed, default) =
        (connection.server.installed()?, default_models(&app.project, &connection.config).value.remove(0));
    let row = |model: &Installed| {
        vec![
            model.name.clone(),
            size(model),
            if is_same_model(&model.name, &default) { "default" } else { "" }.to_owned(),
        ]
    };
    match &installed[..] {
        _ if app.global.json => print::json(&installed),
        [] => print::plain(&format!("No models yet. Get one with `inlane models pull {default}`.")),
        _ => print::table(&[], &installed.iter().map(row).collect::<Vec<_>>()),
    }
    Ok(())
}

pub fn pull(app: &App, name: &str) -> Result<()> {
    pull_from(&ready(app)?.server, name)
}

fn pull_from(server: &Server, name: &str) -> Result<()> {
    let style = ProgressStyle::with_template("{msg:18!} {wide_bar} {decimal_bytes}/{decimal_total_bytes}");
    let bar = ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let pulled = server.pull(name, &mut |status, done, total| {
        let status = words::printable(status).into_owned();
        if bar.is_hidden() && bar.message() != status {
            print::aside(print::DIM, "", &status);
        }
        bar.set_message(status);
        if total > 0 {
            bar.set_length(total);
            bar.set_position(done);
        }
    });
    bar.finish_and_clear();
    pulled.map(|()| print::aside(print::GOOD, &format!("Pulled {name}."), ""))
}

pub fn remove(app: &App, name: &str) -> Result<()> {
    let connection = ready(app)?;
    if !ask::permission(app, &format!("Delete {name}?"), false)? {
        return Err(
            Error::new(Kind::Declined, format!("{name} was not deleted")).cure("Without a terminal, add --yes.")
        );
    }
    delete(&connection.server, name)
}

pub fn delete(server: &Server, name: &str) -> Result<()> {
    server.delete(name).map(|()| print::aside(print::GOOD, &format!("Deleted {name}."), ""))
}

/// Written where it takes effect: in the project if that names a model, else in the user's config.
pub fn set_default(app: &App, name: &str) -> Result<()> {
    let in_project = match app.project.settings_file() {
        Some(name) if !app.project.settings.models.is_empty() => Some(app.project.root().join(name)),
        _ => None,
    };
    let homeless = || Error::failed("there is no home folder for your config").cure("Set INLANE_CONFIG_DIR.");
    let path = in_project.or_else(UserConfig::path).ok_or_else(homeless)?;
    user::set_default_model(&path, name)?;
    print::aside(print::GOOD, &format!("The default model is now {name}"), &format!(", in {}", path.display()));
    Ok(())
}

/// Offers to start the server and to pull what is missing of `wanted`. The result is a model to use instead.
/// `is_named` says that a flag or a task chose the models.
///
/// Whatever is declined or cannot be helped is left for the command itself to report.
pub fn offer_help(app: &App, connection: &Connection, wanted: &[String], is_named: bool) -> Result<Option<String>> {
    let server = &connection.server;
    if !(app.global.yes || ask::has_terminal()) || (server.version().is_err() && !offer_to_start(app, server)?) {
        return Ok(None);
    }
    for name in wanted.iter().filter(|name| matches!(server.look_up(name), Ok(None))) {
        let mut others: Vec<Installed> = server.installed()?;
        others.retain(|model| !model.is_remote);
        let default = default_models(&app.project, &connection.config);
        let is_default = default.value[0] == *name;
        let best = best_installed(&others, memory_of(server)).map(|best| best.name.clone());
        others.sort_by_key(|model| Some(&model.name) != best.as_ref());
        if app.global.yes {
            // A model that the user named is never replaced unasked.
            if let Some(best) = best.filter(|_| is_default && default.origin == "the default" && !is_named) {
                print::note(&format!("{name} is not installed, so {best} is used; `inlane models default` sets one"));
                return Ok(Some(best));
            }
            server.is_ollama().then(|| pull_from(server, name)).transpose()?;
            continue;
        }
        let mut labels: Vec<String> =
            others.iter().map(|model| format!("Use {}  {}", model.name, size(model))).collect();
        labels.extend(server.is_ollama().then(|| format!("Pull {name}")));
        let question = words::printable(&format!("{name} is not installed.")).into_owned();
        match if labels.is_empty() { None } else { ask::one_of(&question, &labels)? } {
            Some(index) if index < others.len() => {
                let instead = others.swap_remove(index).name;
                if is_default && ask::yes_or_no("Make it the default?", true)? {
                    set_default(app, &instead)?;
                }
                return Ok(Some(instead));
            }
            Some(_) => pull_from(server, name)?,
            None => break,
        }
    }
    Ok(None)
}

/// `None` for a server on another machine.
fn memory_of(server: &Server) -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    Some(system.total_memory()).filter(|&bytes| bytes > 0 && server.options.address.value.is_this_machine())
}

/// Whether the server answers now.
fn offer_to_start(app: &App, server: &Server) -> Result<bool> {
    let address = &server.options.address.value;
    let ollama = |argument: &str| {
        let mut command = Command::new("ollama");
        command
            .arg(argument)
            .env("OLLAMA_HOST", address.to_string())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
    };
    let is_installed = server.is_ollama() && address.is_this_machine() && ollama("--help").status().is_ok();
    if !is_installed || !ask::permission(app, "Ollama is not running. Start it?", true)? {
        return Ok(false);
    }
    let mut serve = ollama("serve");
    // An edit mostly copies its prompt. From 0.30, Ollama passes this on to the llama-server that it runs.
    if std::env::var_os(DRAFTING.0).is_none() {
        serve.env(DRAFTING.0, DRAFTING.1);
    }
    // In a group of its own, it outlives this command and its Ctrl+C.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut serve, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut serve, 0x0000_0208);
    let (mut child, started) = (serve.spawn().doing("start `ollama serve`")?, Instant::now());
    while server.version().is_err() {
        app.cancel.check()?;
        if started.elapsed() > START_TIME || child.try_wait().is_ok_and(|status| status.is_some()) {
            return Err(Error::server("Ollama did not start").cure("Run `ollama serve` yourself to see why."));
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    print::note(&format!("Ollama is running as process {}, and stays so after inlane ends", child.id()));
    Ok(true)
}
