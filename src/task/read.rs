//! Fills a `Task` from YAML. Legacy keys are aliases, and two spellings of a key are united.

use std::path::PathBuf;
use std::time::Duration;

use regex::{Regex, RegexBuilder};

use super::{Entry, Task, keys, parse_budget};
use crate::error::{Findings, Problem, Result};
use crate::limits;
use crate::project::form::{Field, Form, Key, Written};
use crate::project::{Ban, Planning, Project, Sandbox, Verify, read_settings_text};
use crate::yaml::{Document, Node, Value};

impl Task {
    /// Fails only when nothing can be read from it.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        Self::read(name, text, false)
    }

    /// One that writes nothing.
    pub fn question(name: &str, text: &str) -> Result<Self> {
        Self::read(name, text, true)
    }

    fn read(name: &str, text: &str, is_a_question: bool) -> Result<Self> {
        let task = task(&Document::parse(name, text)?, is_a_question);
        Ok(Self { name: name.to_owned(), text: text.to_owned(), ..task })
    }

    /// Reads standard input when `file` is `None`.
    pub fn load(project: &Project, file: Option<PathBuf>) -> Result<Self> {
        let name = file.as_deref().map_or("<stdin>".to_owned(), |file| match project.within_root(file) {
            Some(path) => path.to_string(),
            None => file.display().to_string(),
        });
        let task = Self::parse(&name, &read_settings_text(file.as_deref(), &name)?)?;
        Ok(Self { file, ..task })
    }
}

fn task(document: &Document, is_a_question: bool) -> Task {
    let mut findings = Findings::default();
    let mut form = Form { document, findings: &mut findings };
    let mut task = Task { is_a_question, ..Task::default() };
    let mut prompt = Vec::new();
    let mut access = &document.root;
    for field in form.fields(&document.root, keys::TASK) {
        match field.name {
            "prompt" => prompt.extend(sentences(&mut form, &field).into_iter().map(|text| text.value)),
            "access" => {
                access = field.value;
                read_access(&mut form, field.value, &mut task);
            }
            "each" => task.each = pattern(&mut form, &field),
            "model" => task.models = form.strings(&field),
            "temperature" => task.temperature = form.number(&field, 0.0, 2.0),
            "ref" => task.references.extend(entries(&mut form, &field, keys::READ)),
            "err" => task.errors.extend(sentences(&mut form, &field)),
            "verify" => task.verify = Verify::read(&mut form, &field),
            "verify_timeout" => task.verify_timeout = Verify::read_timeout(&mut form, &field),
            "sandbox" => task.sandbox = Sandbox::read(&mut form, &field),
            "keep_checks" => task.keeps_checks = form.flag(&field) == Some(true),
            "attempts" => task.attempts = form.number(&field, 1, limits::ATTEMPTS),
            "for" => task.budget = budget(&mut form, &field),
            "think" => task.thinks = form.flag(&field),
            "planning" => task.planning = Planning::read(&mut form, &field),
            "needs" => task.needs = form.texts(&field),
            "feed" => task.report |= form.flag(&field) == Some(true),
            "tips" => task.tips |= form.flag(&field) == Some(true),
            _ => task.drop_backup = form.flag(&field) == Some(false),
        }
    }
    prompt.dedup();
    task.prompt = prompt.join("\n");
    if task.prompt.is_empty() {
        let cure = "Say what to do: `prompt: Health must never drop below 0`. Quote text that starts with #.";
        form.refuse(&document.root, "the task has no `prompt`", cure);
    }
    if task.write.is_empty() && !is_a_question {
        form.refuse(access, "the task has no `access.write`", "List what may change: `access: {write: [src/app.py]}`.");
    }
    Task { tips: task.tips || task.report, findings, ..task }
}

fn budget(form: &mut Form, field: &Field) -> Option<Duration> {
    let budget = parse_budget(&form.text(field)?.value);
    budget.map_err(|cause| form.refuse(field.value, format!("`for` is not valid: {cause}"), "Write `for: 10m`.")).ok()
}

fn pattern(form: &mut Form, field: &Field) -> Option<Written<Regex>> {
    let (written, place) = match &field.value.value {
        // White space at its ends counts.
        Value::Text { text, .. } if !text.is_empty() => (text, form.document.place(field.value)),
        _ => {
            form.refuse(field.value, "`each` takes one regular expression", "Write it in quotes: `each: 'print\\('`.");
            return None;
        }
    };
    let compiled =
        RegexBuilder::new(written.trim_end_matches('\n')).multi_line(true).crlf(true).build().map_err(|cause| {
            let why = cause.to_string().lines().last().unwrap_or("").trim_start_matches("error: ").to_owned();
            let cure = "Put a backslash before each of ( ) [ ] { } . * + ? | that is meant as it stands.";
            form.refuse(field.value, format!("the pattern `{written}` is not a valid regular expression: {why}"), cure);
        });
    Some(Written { value: compiled.ok()?, place })
}

fn read_access<'a>(form: &mut Form<'a>, access: &'a Node, task: &mut Task) {
    for field in form.fields(access, keys::ACCESS) {
        task.has_read |= field.name == "read";
        match (field.name, field.value.boolean()) {
            ("read", Some(all)) => task.read_all = all,
            ("read", None) => task.read = entries(form, &field, keys::READ),
            ("write", Some(_)) => form.refuse(field.value, "`write` takes paths", "List files, folders or globs."),
            ("write", None) => task.write = entries(form, &field, keys::WRITE),
            _ => task.bans.extend(Ban::read(form, &field)),
        }
    }
}

fn entries<'a>(form: &mut Form<'a>, field: &Field<'a>, keys: &'static [Key]) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (path, fields) in form.paths(field, keys) {
        let [functions, fallback, banned, locked, new] = Default::default();
        let mut entry = Entry {
            path,
            functions,
            fallback,
            removed_comment: None,
            banned,
            locked,
            new,
            imports: None,
            outline: None,
            creates: false,
        };
        for field in fields {
            match field.name {
                "func" => entry.functions.extend(form.some_names(&field)),
                "fallback" => entry.fallback.extend(form.some_names(&field)),
                "remove_comment" => entry.removed_comment = form.text(&field).map(|text| text.value),
                "ban" => entry.banned.extend(form.names(&field)),
                "lock" => entry.locked.extend(form.names(&field)),
                "new" => entry.new.extend(form.names(&field)),
                "imports" => entry.imports = form.flag(&field),
                "create" => entry.creates = form.flag(&field).unwrap_or(false),
                _ => entry.outline = form.flag(&field),
            }
        }
        entry.functions.extend(entry.fallback.iter().cloned());
        entries.push(entry);
    }
    entries
}

/// Free text. To YAML `- Note: keep it short` is a mapping, but its author wrote a sentence.
fn sentences(form: &mut Form, field: &Field) -> Vec<Written<String>> {
    let mut sentences = Vec::new();
    for item in field.value.items() {
        let place = form.document.place(item);
        let text = match &item.value {
            Value::Null => continue,
            Value::Text { text, .. } => text.trim(),
            Value::List(_) | Value::Map(_) => form.document.as_written(item),
        };
        if let Some(lost) = form.document.cut_off(item) {
            let problem =
                Problem::new(format!("`{}` ends before `{lost}`, which YAML reads as a comment", field.spelling));
            form.findings.warn(problem.cure("Put quotes around the text to keep all of it.").at(&place));
        }
        if !text.is_empty() {
            sentences.push(Written { value: text.to_owned(), place });
        }
    }
    sentences
}
