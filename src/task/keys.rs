//! Every key of a task file. Reading, suggestions and the JSON Schema all come from these tables.

use crate::project::form::{Key, Shape};
use crate::project::{Ban, Planning, Sandbox, Verify};

pub const TASK: &[Key] = &[
    Key::new("prompt", &["task", "instructions"], Shape::Texts, "What to do."),
    Key::new("access", &[], Shape::Section(ACCESS), "What may be read, written and never seen."),
    Key::new(
        "each",
        &[],
        Shape::Text,
        "A regular expression. The prompt is applied to every granted place that matches.",
    ),
    Key::new("model", &[], Shape::Texts, "A model, a ladder's name, or a list that is tried in order."),
    Key::new("temperature", &[], Shape::Number, "From 0 to 2. Default: 0.1, or 0.6 while the model reasons."),
    Key::new("ref", &["reference"], Shape::Paths(READ), "Files to send as examples of style."),
    Key::new("err", &["error"], Shape::Texts, "An error's text, or `console.msg` for the last captured output."),
    Verify::KEY,
    Verify::TIMEOUT_KEY,
    Sandbox::KEY,
    Key::new("keep_checks", &[], Shape::Flag, "Refuse an edit that skips or removes a test or an assertion."),
    Key::new("attempts", &[], Shape::Integer, "How often each model may try. Default: 3."),
    Key::new("for", &[], Shape::Text, "How long to keep trying, such as 10m."),
    Key::new("think", &[], Shape::Flag, "Whether the model reasons before it writes. Default: only when stuck."),
    Planning::KEY,
    Key::new("needs", &[], Shape::Texts, "Task files that run first."),
    Key::new("feed", &["feedback"], Shape::Flag, "Ask for tips and write inlane_report.yaml."),
    Key::new("tips", &[], Shape::Flag, "Ask the model what else the change needs."),
    Key::new("backup", &[], Shape::Flag, "With false, the run cannot be undone. Default: true."),
];

pub const ACCESS: &[Key] = &[
    Key::new("read", &[], Shape::PathsOrFlag(READ), "Files, folders and globs to send, or true for the project."),
    Key::new("write", &[], Shape::Paths(WRITE), "Files, folders and globs that may change."),
    Key::new("ban", &["forbidden"], Shape::Paths(Ban::KEYS), "gitignore patterns that are never sent or changed."),
];

const BAN: Key = Key::new("ban", &["forbidden_functions"], Shape::Texts, "Definitions that are never sent or changed.");

pub const READ: &[Key] = &[Key::new("func", &["functions"], Shape::Texts, "Send only these definitions."), BAN];

pub const WRITE: &[Key] = &[
    Key::new("func", &["functions"], Shape::Texts, "Only these definitions may change."),
    BAN,
    Key::new("lock", &[], Shape::Texts, "Definitions that are sent but never changed."),
    Key::new(
        "fallback",
        &[],
        Shape::Texts,
        "Definitions that may change too, and are tried when a check keeps failing.",
    ),
    Key::new("remove_comment", &[], Shape::Text, "A comment that is not sent, and goes with the edit."),
    Key::new("new", &[], Shape::Texts, "Definitions that may be added."),
    Key::new("imports", &[], Shape::Flag, "Whether imports may be added. Default: false with `func`, else true."),
    Key::new("outline", &[], Shape::Flag, "With false, nothing else of this file is sent."),
    Key::new("create", &[], Shape::Flag, "On a folder: whether files may be added there. Default: false."),
];
