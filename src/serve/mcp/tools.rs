//! The tools, with the schemas of their arguments and results.

use rmcp::model::{Tool, ToolAnnotations};
use serde::Deserialize;
use serde_json::{Map, Value, json};

const PLACES: &str = "Each is PATH, PATH:NAME or PATH:LINE, from the project's root. A path may be a folder or a glob.";

#[derive(Deserialize)]
#[serde(tag = "name", content = "arguments", rename_all = "lowercase", deny_unknown_fields)]
pub enum Call {
    Find {
        text: String,
        limit: Option<std::num::NonZeroUsize>,
    },
    Symbols {
        paths: Vec<String>,
    },
    Ask {
        prompt: String,
        #[serde(default)]
        places: Vec<String>,
    },
    Review {
        revision: Option<String>,
        #[serde(default)]
        staged: bool,
        #[serde(default)]
        read: Vec<String>,
    },
    Edit(Edit),
    Fix {
        #[serde(default)]
        dry_run: bool,
    },
    Show {
        run: Option<u64>,
    },
    Undo {
        run: Option<u64>,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub places: Vec<String>,
    pub prompt: String,
    #[serde(default)]
    pub read: Vec<String>,
    #[serde(default)]
    pub create: bool,
    #[serde(default)]
    pub dry_run: bool,
}

impl Call {
    pub fn writes(&self) -> bool {
        matches!(self, Self::Edit(_) | Self::Fix { .. } | Self::Undo { .. })
    }
}

fn field(kind: &str, about: &str) -> Value {
    json!({"type": kind, "description": about})
}

fn texts(about: &str) -> Value {
    json!({"type": "array", "items": {"type": "string"}, "description": about})
}

/// A list of objects that have these fields, each with its type.
fn rows(fields: &[(&str, &str)]) -> Value {
    let properties: Map<String, Value> =
        fields.iter().map(|(name, kind)| ((*name).to_owned(), json!({"type": kind}))).collect();
    json!({"type": "array", "items": {"type": "object", "properties": properties}})
}

fn tool(name: &'static str, about: &'static str, required: &[&str], arguments: Value, mut result: Value) -> Tool {
    let schema = |value: Value| if let Value::Object(fields) = value { fields } else { Map::new() };
    let input = json!({"type": "object", "properties": arguments, "required": required, "additionalProperties": false});
    result["errors"] = rows(&[("cause", "string")]);
    let is_read_only = !["edit", "fix", "undo"].contains(&name);
    let hints = ToolAnnotations::new().read_only(is_read_only).destructive(!is_read_only).open_world(false);
    Tool::new(name, about, schema(input))
        .with_raw_output_schema(schema(json!({"type": "object", "properties": result})).into())
        .with_annotations(hints)
}

pub fn all(is_read_only: bool) -> Vec<Tool> {
    let part = [("path", "string"), ("name", "string"), ("start_line", "integer"), ("end_line", "integer")];
    let (number, dry_run) = (
        field("integer", "The run's number; by default the last."),
        field("boolean", "Give the diff, and change no file."),
    );
    let run = json!({
        "run": {"type": "integer"},
        "outcome": field("string", "`done`, `dry-run`, or how it failed. A run that fails changes no file."),
        "verified": field("boolean", "The project's checks ran and passed."),
        "changed_files": texts("Those that were written, or in a dry run would be."),
        "diff": field("string", "Without banned text. Of a failed run, the last change that it tried."),
        "notes": texts("What inlane noticed."),
        "checks": rows(&[("command", "string"), ("exit_code", "integer"), ("output", "string")]),
    });
    let mut tools = vec![
        tool(
            "find",
            "Lists the likeliest definitions for a sentence, an issue or a traceback. It needs no model.",
            &["text"],
            json!({"text": {"type": "string"}, "limit": field("integer", "Default: 10.")}),
            json!({"found": rows(&part)}),
        ),
        tool(
            "symbols",
            "Lists the definitions of files, by the names that places take.",
            &["paths"],
            json!({"paths": texts("Files or folders, from the project's root.")}),
            json!({"symbols": rows(&part)}),
        ),
        tool(
            "ask",
            "Has the local model answer a question on the code, with references as PATH:LINE.",
            &["prompt"],
            json!({"prompt": {"type": "string"}, "places": texts(&format!("What it is about; by default what the project lets be read. {PLACES}"))}),
            json!({"answer": {"type": "string"}, "references": rows(&[("path", "string"), ("line", "integer"), ("exists", "boolean")])}),
        ),
        tool(
            "review",
            "Has the local model list what is wrong with a git diff, by default all that is not committed.",
            &[],
            json!({"revision": field("string", "A commit or a range, as for `git diff`."), "staged": field("boolean", "Only what is staged."),
                "read": texts(&format!("Where else to look for callers. {PLACES}"))}),
            json!({"findings": rows(&[("path", "string"), ("line", "integer"), ("message", "string"), ("exists", "boolean")]),
                "reviewed": texts("The changed files that were sent."), "withheld": rows(&[("path", "string"), ("why", "string")])}),
        ),
        tool(
            "edit",
            "Has the local model change the given places and nothing else. The project's checks verify it, and `undo` takes it back.",
            &["places", "prompt"],
            json!({"places": texts(&format!("What may change. A name lets imports be added to its file too. {PLACES}")), "prompt": field("string", "What to do."),
                "read": texts("What else the model may see, written as the places are."),
                "create": field("boolean", "Lets it add files to the folders among the places."), "dry_run": dry_run}),
            run.clone(),
        ),
        tool(
            "fix",
            "Runs the project's own checks, and has the local model mend what they find.",
            &[],
            json!({"dry_run": dry_run}),
            run.clone(),
        ),
        tool("show", "Gives the outcome and the diff of a run.", &[], json!({"run": number}), run),
        tool(
            "undo",
            "Takes a run back, and keeps later work.",
            &[],
            json!({"run": field("integer", "The run's number; by default the last that still stands.")}),
            json!({"runs": {"type": "array", "items": {"type": "integer"}}, "files": rows(&[("path", "string"), ("change", "string")])}),
        ),
    ];
    tools.retain(|tool| {
        !is_read_only || tool.annotations.as_ref().is_some_and(|hints| hints.read_only_hint == Some(true))
    });
    tools
}
