//! Which server to use and how: from a flag, the environment or the user's config, never the project.

use serde::Serialize;

use crate::error::{Error, Problem, Result};
use crate::project::user::UserConfig;
use crate::wire::{Address, Api};

/// A value, and where it came from.
#[derive(Clone, Debug, Serialize)]
pub struct Setting<T> {
    pub value: T,
    pub origin: &'static str,
}

#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub host: Option<String>,
    pub api: Option<String>,
    pub max_window: Option<u64>,
    pub stall_timeout: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub api: Setting<Api>,
    pub address: Setting<Address>,
    pub max_window: Setting<Option<u64>>,
    pub stall_timeout: Setting<u64>,
    pub api_key: Option<String>,
}

const CONFIG: &str = "your config";
const DEFAULT: &str = "the default";

fn variable(name: &'static str) -> (Option<String>, &'static str) {
    (std::env::var(name).ok().filter(|value| !value.trim().is_empty()), name)
}

/// The first source that has a value.
fn first<T>(
    sources: impl IntoIterator<Item = (Option<String>, &'static str)>,
    default: &str,
    read: impl Fn(&str) -> Result<T, String>,
) -> Result<Setting<T>> {
    let given = sources.into_iter().find_map(|(value, origin)| Some((value?, origin)));
    let (text, origin) = given.unwrap_or((default.to_owned(), DEFAULT));
    let invalid =
        |cause| Problem::new(format!("`{text}`, from {origin}, is not valid: {cause}")).cure("Correct it there.");
    Ok(Setting { value: read(&text).map_err(invalid)?, origin })
}

fn at_least(least: u64) -> impl Fn(&str) -> Result<u64, String> {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| (least..=1 << 24).contains(number));
        number.ok_or(format!("it must be a whole number from {least} to {}", 1 << 24))
    }
}

impl Options {
    pub fn resolve(flags: &Flags, config: &UserConfig) -> Result<Self> {
        let config_api = config.api.as_ref().map(|api| api.value.clone());
        let api =
            first([(flags.api.clone(), "--api"), variable("INLANE_API"), (config_api, CONFIG)], "ollama", |text| {
                match text.trim().to_lowercase().as_str() {
                    "ollama" => Ok(Api::Ollama),
                    "openai" => Ok(Api::OpenAi),
                    _ => Err("the choices are ollama and openai".to_owned()),
                }
            })?;
        let ollama_host = Some(variable("OLLAMA_HOST")).filter(|_| api.value == Api::Ollama).unwrap_or_default();
        let hosts =
            [(flags.host.clone(), "--host"), variable("INLANE_HOST"), ollama_host, (config.host.clone(), CONFIG)];
        let address = first(hosts, "", |text| match api.value {
            Api::Ollama => Address::parse(text, 11434),
            Api::OpenAi => Address::parse(text, 9931).map(Address::without_version),
        })?;
        if address.value.is_ollama_cloud() {
            let cause = format!("{} names Ollama's cloud, and inlane sends code to no cloud", address.origin);
            return Err(Error::server(cause).cure("Point it at a server of your own."));
        }
        let numbers = |flag: (Option<u64>, &'static str), name, configured: Option<u64>| {
            [(flag.0.map(|n| n.to_string()), flag.1), variable(name), (configured.map(|n| n.to_string()), CONFIG)]
        };
        let windows = numbers((flags.max_window, "--max-window"), "INLANE_MAX_WINDOW", config.max_window);
        let timeouts = numbers((flags.stall_timeout, "--stall-timeout"), "INLANE_STALL_TIMEOUT", config.stall_timeout);
        Ok(Self {
            api,
            address,
            max_window: first(windows, "", |text| {
                Some(text).filter(|text| !text.is_empty()).map(at_least(512)).transpose()
            })?,
            stall_timeout: first(timeouts, "120", at_least(1))?,
            api_key: variable("INLANE_API_KEY").0,
        })
    }
}
