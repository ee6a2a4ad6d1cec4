//! A prompt's words, and the places that its files and selections stand for.
//!
//! The editor's copy of a file is only compared with the disk. It is never sent, since it has not passed the bans.

use std::sync::LazyLock;

use regex::Regex;
use reqwest::Url;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::project::{Project, RelPath};
use crate::propose::places;

/// `L10:20`, `L10-L20` or `L10`.
static SELECTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^L?([0-9]+)(?:[:-]L?([0-9]+))?$").expect("the pattern is fixed"));

#[derive(Default)]
pub struct Attached {
    pub words: String,
    /// As they are typed on a command line.
    pub places: Vec<String>,
}

pub fn unsaved(path: &RelPath) -> Error {
    Error::failed(format!("The editor has changes to {path} that are not saved, so nothing was done."))
        .cure("Save the file, and ask again.")
}

/// Editors differ in line ends, and in whether they keep a byte order mark and the last line's end.
pub fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").trim_end_matches('\n').to_owned()
}

pub fn read(project: &Project, blocks: &[Value]) -> Result<Attached> {
    let mut attached = Attached::default();
    for block in blocks {
        let resource = if block["type"] == "resource" { &block["resource"] } else { block };
        match (block["type"].as_str(), resource["uri"].as_str()) {
            (Some("text"), _) => attached.words += block["text"].as_str().unwrap_or(""),
            (Some("resource" | "resource_link"), Some(uri)) => {
                let (name, places) = places_of(project, uri, resource["text"].as_str())?;
                // A mention is a part of its sentence, as in "move it to @cart.py".
                if !attached.words.trim().is_empty() && attached.words.ends_with(' ') {
                    attached.words += &name;
                }
                attached.places.extend(places);
            }
            _ => return Err(Error::usage("inlane takes only text, files and selections.")),
        }
    }
    Ok(attached)
}

/// With the path that they are in.
fn places_of(project: &Project, uri: &str, text: Option<&str>) -> Result<(String, Vec<String>)> {
    let foreign = || {
        Error::usage(format!("{uri} is no file of this project.")).cure("Attach files or selections of the project.")
    };
    let url = Url::parse(uri).map_err(|_| foreign())?;
    // Zed gives a selection a scheme of its own, and its file as a parameter.
    let file = url.query_pairs().find(|(key, _)| key == "path").map(|(_, path)| path.into_owned().into());
    let file = url.to_file_path().ok().filter(|_| url.scheme() == "file").or(file).ok_or_else(foreign)?;
    let path = project.within_root(&file).ok_or_else(foreign)?;
    let whole = file.to_string_lossy().into_owned();
    let number = |found: &regex::Captures, at| found.get(at)?.as_str().parse::<usize>().ok();
    let lines = url
        .fragment()
        .and_then(|it| SELECTION.captures(it))
        .and_then(|it| Some((number(&it, 1)?, number(&it, 2).or(number(&it, 1))?)));
    if let Some(text) = text.filter(|_| !file.is_dir()).map(plain) {
        let saved = plain(&project.read_text(&project.real(&path)?)?.map(|it| it.text).unwrap_or_default());
        let is_saved = match lines {
            None => saved == text,
            Some((first, last)) => saved
                .lines()
                .take(last)
                .skip(first.saturating_sub(1))
                .collect::<Vec<_>>()
                .join("\n")
                .contains(text.trim()),
        };
        if !is_saved {
            return Err(unsaved(&path));
        }
    }
    let Some((first, last)) = lines else { return Ok((path.to_string(), vec![whole])) };
    let names = places::names_between(project, &path, first.max(1), last)?;
    if names.is_empty() {
        return Err(
            Error::usage(format!("The selection in {path} holds no code.")).cure("Select some, or attach the file.")
        );
    }
    Ok((path.to_string(), names.iter().map(|name| format!("{whole}:{name}")).collect()))
}
