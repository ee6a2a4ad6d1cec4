//! `inlane.yaml`: what holds for every task in a project.

use std::collections::BTreeMap;
use std::path::Path;

use encoding_rs::Encoding;

use super::form::{Field, Form, Key, Shape, Written};
use super::read_settings_text;
use super::sandbox::Sandbox;
use crate::error::{Findings, Problem, Result};
use crate::yaml::{Document, Value};

/// A banned or locked path pattern, or with `functions` only those definitions in it.
#[derive(Clone, Debug)]
pub struct Ban {
    pub pattern: Written<String>,
    pub functions: Vec<Written<String>>,
}

impl Ban {
    pub const KEYS: &[Key] = &[Key::new("func", &["functions"], Shape::Texts, "Only these definitions.")];

    pub fn read<'a>(form: &mut Form<'a>, field: &Field<'a>) -> Vec<Self> {
        let mut bans = Vec::new();
        for (pattern, fields) in form.paths(field, Self::KEYS) {
            if pattern.value.starts_with('!') {
                let problem =
                    Problem::new(format!("a {0} cannot start with `!`, because a {0} always wins", field.name));
                form.findings.error(problem.cure("Narrow the others instead.").at(&pattern.place));
            } else if pattern.value.contains('\n') || pattern.value.contains(", ") {
                let problem = Problem::new(format!("this {} is one pattern, but it reads like several", field.name));
                form.findings.error(problem.cure("Write a list: [one, two].").at(&pattern.place));
            } else {
                bans.push(Self {
                    pattern,
                    functions: fields.iter().flat_map(|field| form.some_names(field)).collect(),
                });
            }
        }
        bans
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verify {
    Auto,
    Commands(Vec<String>),
}

impl Verify {
    pub const KEY: Key =
        Key::new("verify", &[], Shape::PathsOrFlag(&[]), "A command, a list of commands, or `auto`. `[]` runs none.");
    pub const TIMEOUT_KEY: Key =
        Key::new("verify_timeout", &[], Shape::Integer, "Seconds that each verify command may take. Default: 600.");

    pub fn read(form: &mut Form, field: &Field) -> Option<Self> {
        if field.value.is_null() {
            return None;
        }
        // Unquoted, these are YAML's booleans; quoted, they are the commands of that name.
        if let (Value::Text { quoted: false, .. }, Some(wanted)) = (&field.value.value, field.value.boolean()) {
            return Some(if wanted { Self::Auto } else { Self::Commands(Vec::new()) });
        }
        let commands = form.strings(field);
        Some(if commands == ["auto"] { Self::Auto } else { Self::Commands(commands) })
    }

    pub fn read_timeout(form: &mut Form, field: &Field) -> Option<u64> {
        form.number(field, 1, 86_400)
    }
}

impl std::fmt::Display for Verify {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Auto => out.write_str("auto"),
            Self::Commands(commands) => out.write_str(&crate::words::listing(commands, usize::MAX)),
        }
    }
}

/// What the project lets any task look up.
#[derive(Clone, Debug)]
pub enum Reading {
    All,
    Paths(Vec<Written<String>>),
}

impl Reading {
    pub fn of_flag(is_all: bool) -> Self {
        if is_all { Self::All } else { Self::default() }
    }

    /// As entries under a task's `read`.
    pub fn entries(&self) -> Vec<&str> {
        match self {
            Self::All => vec!["./"],
            Self::Paths(paths) => paths.iter().map(|path| path.value.as_str()).collect(),
        }
    }
}

impl Default for Reading {
    fn default() -> Self {
        Self::Paths(Vec::new())
    }
}

/// How much of the plan is left to the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Planning {
    /// `Guided` for a model that is known to be small, and otherwise `Free`.
    Auto,
    /// It sees code and every choice, and what it picks is done.
    Free,
    /// For small models, which pad lists: it sees less, and only picks that the ranking supports count.
    Guided,
}

impl Planning {
    pub const KEY: Key = Key::new(
        "planning",
        &[],
        Shape::Text,
        "How much is left to the model: `free`, `guided`, or `auto` for guided only under 2.5B parameters.",
    );

    pub fn read(form: &mut Form, field: &Field) -> Option<Self> {
        match form.text(field)?.value.as_str() {
            "auto" => Some(Self::Auto),
            "free" => Some(Self::Free),
            "guided" => Some(Self::Guided),
            other => {
                let cure = crate::words::suggestion(other, ["auto", "free", "guided"]);
                form.refuse(field.value, format!("`planning` cannot be `{other}`"), cure);
                None
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub profile: Option<Written<String>>,
    pub models: Vec<String>,
    pub ladders: BTreeMap<String, Vec<String>>,
    pub verify: Option<Verify>,
    pub verify_timeout: Option<u64>,
    pub sandbox: Option<Sandbox>,
    pub planning: Option<Planning>,
    pub encoding: Option<&'static Encoding>,
    pub bans: Vec<Ban>,
    pub locks: Vec<Ban>,
    pub reading: Reading,
    pub rules: Vec<Written<String>>,
    pub checks: Vec<Written<String>>,
    pub protected_branches: Vec<String>,
}

impl Settings {
    pub const KEYS: &[Key] = &[
        Key::new("profile", &[], Shape::Text, "The kind of project. Default: every profile whose marks are found."),
        Key::new("model", &[], Shape::Texts, "The model, list of models or ladder for tasks that name none."),
        Key::new("ladders", &[], Shape::NamedLists, "Named lists of models, usable wherever a model is named."),
        Planning::KEY,
        Verify::KEY,
        Verify::TIMEOUT_KEY,
        Sandbox::KEY,
        Key::new("encoding", &[], Shape::Text, "The encoding of files without a BOM. Default: utf-8."),
        Key::new("ban", &["forbidden"], Shape::Paths(Ban::KEYS), "Bans that no task can lift."),
        Key::new("lock", &[], Shape::Paths(Ban::KEYS), "Paths and definitions that may be sent but never changed."),
        Key::new("read", &[], Shape::PathsOrFlag(&[]), "What a task without its own `read` may look up."),
        Key::new("rules", &[], Shape::Texts, "Files of conventions, sent whole with every request."),
        Key::new("checks", &[], Shape::Texts, "Commands that run after the `verify` of every task."),
        Key::new("protected_branches", &[], Shape::Texts, "Branches, or globs of them, where `--commit` refuses."),
    ];

    /// `name` is what messages call the file.
    pub fn load(path: &Path, name: &str) -> Result<Self> {
        let document = Document::parse(name, &read_settings_text(Some(path), name)?)?;
        let mut findings = Findings::default();
        let mut form = Form { document: &document, findings: &mut findings };
        let mut settings = Self::default();
        for field in form.fields(&document.root, Self::KEYS) {
            match field.name {
                "profile" => settings.profile = form.text(&field),
                "model" => settings.models = form.strings(&field),
                "ladders" => settings.ladders = ladders(&mut form, &field),
                "verify" => settings.verify = Verify::read(&mut form, &field),
                "verify_timeout" => settings.verify_timeout = Verify::read_timeout(&mut form, &field),
                "sandbox" => settings.sandbox = Sandbox::read(&mut form, &field),
                "planning" => settings.planning = Planning::read(&mut form, &field),
                "encoding" => settings.encoding = encoding(&mut form, &field),
                "ban" => settings.bans.extend(Ban::read(&mut form, &field)),
                "lock" => settings.locks = Ban::read(&mut form, &field),
                "read" => {
                    settings.reading =
                        field.value.boolean().map_or_else(|| Reading::Paths(form.texts(&field)), Reading::of_flag);
                }
                "rules" => settings.rules = form.texts(&field),
                "checks" => settings.checks = form.texts(&field),
                _ => settings.protected_branches = form.strings(&field),
            }
        }
        findings.check().map(|()| settings)
    }
}

fn ladders(form: &mut Form, field: &Field) -> BTreeMap<String, Vec<String>> {
    const EXAMPLE: &str = "Write, for example: ladders: {careful: [small-model, large-model]}";
    let mut ladders = BTreeMap::new();
    match &field.value.value {
        Value::Null => {}
        Value::Map(pairs) => {
            for (name, value) in pairs {
                let models = form.strings(&Field { value, ..*field });
                if models.is_empty() {
                    form.refuse(name, "this ladder lists no model", EXAMPLE);
                }
                ladders.insert(name.text().unwrap_or_default().to_owned(), models);
            }
        }
        _ => form.refuse(field.value, "`ladders` takes names, each with a list of models", EXAMPLE),
    }
    ladders
}

fn encoding(form: &mut Form, field: &Field) -> Option<&'static Encoding> {
    let label = form.text(field)?.value;
    let encoding = Encoding::for_label_no_replacement(label.as_bytes());
    if encoding.is_none() {
        let cure = "Use a name such as utf-8, windows-1252, latin1, windows-1251, shift_jis or gbk.";
        form.refuse(field.value, format!("unknown encoding `{label}`"), cure);
    }
    encoding
}
