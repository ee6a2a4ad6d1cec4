//! The JSON Schema that editors use to complete task and settings files.

use serde_json::{Map, Value, json};

use super::keys;
use crate::project::Settings;
use crate::project::form::{Key, Shape};

pub fn of_task() -> Value {
    let mut schema = titled("inlane task", keys::TASK);
    schema["required"] = json!(["access"]);
    schema["anyOf"] = keys::TASK[0].spellings().map(|name| json!({"required": [name]})).collect();
    schema["properties"]["access"]["required"] = json!(["write"]);
    schema
}

pub fn of_settings() -> Value {
    titled("inlane.yaml", Settings::KEYS)
}

fn titled(title: &str, keys: &[Key]) -> Value {
    let mut schema = section(keys);
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!(title);
    schema
}

fn section(keys: &[Key]) -> Value {
    let mut properties = Map::new();
    for key in keys {
        for spelling in key.spellings() {
            let mut schema = shape(key.shape);
            let is_alias = spelling != key.name;
            schema["description"] =
                json!(if is_alias { format!("The same as `{}`.", key.name) } else { key.about.to_owned() });
            properties.insert(spelling.to_owned(), schema);
        }
    }
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}

fn shape(shape: Shape) -> Value {
    let text = json!({"type": "string"});
    let one_or_many = |item: Value| json!({"anyOf": [item, {"type": "array", "items": item}, {"type": "null"}]});
    let paths = |keys: &[Key]| {
        let narrowed = json!({"type": "object", "additionalProperties": {"anyOf": [section(keys), {"type": "null"}]}});
        one_or_many(if keys.is_empty() { text.clone() } else { json!({"anyOf": [text, narrowed]}) })
    };
    match shape {
        Shape::Flag => json!({"type": "boolean"}),
        Shape::Number => json!({"type": "number", "minimum": 0}),
        Shape::Integer => json!({"type": "integer", "minimum": 1}),
        Shape::Text => text,
        Shape::Texts => one_or_many(text),
        Shape::Section(keys) => section(keys),
        Shape::FlagOrSection(keys) => json!({"anyOf": [{"type": "boolean"}, section(keys)]}),
        Shape::Paths(keys) => paths(keys),
        Shape::PathsOrFlag(keys) => json!({"anyOf": [{"type": "boolean"}, paths(keys)]}),
        Shape::NamedLists => json!({"type": "object", "additionalProperties": one_or_many(text)}),
    }
}
