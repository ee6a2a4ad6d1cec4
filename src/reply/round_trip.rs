//! The checker for real code: each definition, given back as its own reply, must change no byte.
//!
//! `INLANE_CORPUS=FOLDER cargo test --release corpus -- --ignored --nocapture`

use std::collections::BTreeMap;
use std::path::Path;

use super::Reading;
use crate::project::{Project, RelPath, is_raw_byte};
use crate::scope::{Place, WorkingCopy};
use crate::syntax::indent::Piece;
use crate::syntax::{DefinitionId, Language, Name};
use crate::{testing, words};

/// Splicing parses the whole file again, so only some definitions are also changed.
const CHANGE_EVERY: usize = 10;

#[derive(Default)]
struct Tally {
    definitions: usize,
    changed_bytes: Vec<String>,
    refused: Vec<String>,
    edits: usize,
    wrong_edits: Vec<String>,
}

fn splice(copy: &WorkingCopy, id: DefinitionId, code: &str) -> Result<String, String> {
    let reading = Reading { copy, place: &Place::definition(copy, id), permits: &|_, _| false, takes_changes: false };
    let spliced = reading.read(None, &format!("``````````\n{code}\n``````````\n"));
    spliced.map(|spliced| spliced.copy.code().text.clone()).map_err(|refusal| refusal.reason())
}

/// With its own margin, and with that margin taken from every line, strings included.
fn replies(copy: &WorkingCopy, id: DefinitionId, text: &str) -> [String; 2] {
    let (code, margin) = (copy.code(), Piece::definition(copy.code(), id).base());
    let first_indent = Piece::new(code, code.definitions[id].span.clone()).base();
    let indented = format!("{first_indent}{text}").replace("\r\n", "\n");
    let flush: Vec<&str> = indented.split('\n').map(|line| line.strip_prefix(margin).unwrap_or(line)).collect();
    [flush.join("\n"), indented]
}

/// Where a name in the body ends, so that a letter can be added to it.
fn place_to_edit(copy: &WorkingCopy, id: DefinitionId) -> Option<usize> {
    let code = copy.code();
    let body = code.definitions[id].body.as_ref().filter(|_| code.definitions[id].kind.is_callable())?;
    let is_free = |word: &&str| {
        word.len() > 5
            && *word != "macro_rules"
            && words::looks_like_code(word)
            && !code.definitions.iter().any(|d| d.name() == *word)
    };
    let word = words::identifiers(code.slice(body)).find(is_free)?;
    Some(body.start + words::occurrences(code.slice(body), word).next()? + word.len())
        .filter(|&at| !code.is_in_string(at))
}

fn check_file(copy: &WorkingCopy, tally: &mut Tally, change_every: usize) {
    let code = copy.code();
    for (id, name) in code.symbols().into_iter().filter(|(id, _)| !code.text_of(*id).contains(is_raw_byte)) {
        let (span, place) = (&code.definitions[id].span, format!("{} {name}", copy.path()));
        assert_eq!(code.find(&Name::parse(&name, code)), Ok(id), "{place}");
        tally.definitions += 1;
        match replies(copy, id, code.text_of(id))
            .iter()
            .map(|reply| splice(copy, id, reply))
            .find(|text| text.as_ref() != Ok(&code.text))
        {
            Some(Ok(text)) => {
                let first = text.lines().zip(code.text.lines()).position(|(new, old)| new != old).unwrap_or(0);
                tally.changed_bytes.push(format!("{place}, line {}: {:?}", first + 1, text.lines().nth(first)));
            }
            Some(Err(reason)) => tally.refused.push(format!("{place}: {reason}")),
            None => {
                let Some(at) = place_to_edit(copy, id).filter(|_| tally.definitions.is_multiple_of(change_every))
                else {
                    continue;
                };
                let wanted = format!("{}q{}", &code.text[..at], &code.text[at..]);
                let [flush, _] = replies(copy, id, &wanted[span.start..=span.end]);
                tally.edits += 1;
                match splice(copy, id, &flush) {
                    Ok(text) if text == wanted => {}
                    other => tally.wrong_edits.push(format!("{place}: {}", other.err().unwrap_or_default())),
                }
            }
        }
    }
}

fn check(folder: &Path, change_every: usize) -> BTreeMap<&'static str, Tally> {
    let project = Project::open(folder).unwrap();
    let mut tallies: BTreeMap<&str, Tally> = BTreeMap::new();
    for file in project
        .source_files(&RelPath::default())
        .unwrap()
        .iter()
        .filter(|file| file.path.extension() == "txt" || Language::candidates(&file.path, "").next().is_some())
    {
        if let Ok(copy) = testing::copy_in(&project, &crate::yaml::quote(file.path.as_str()), "Fix it") {
            check_file(
                &copy,
                tallies.entry(copy.code().language.map_or("text", |language| language.name)).or_default(),
                change_every,
            );
        }
    }
    for (language, tally) in &tallies {
        let Tally { definitions, changed_bytes, refused, edits, wrong_edits } = tally;
        let counts = (changed_bytes.len(), refused.len(), edits - wrong_edits.len());
        println!(
            "{language}: {definitions} definitions, {} changed a byte, {} refused; {} of {edits} edits exact",
            counts.0, counts.1, counts.2
        );
        for (label, places) in [("changed", changed_bytes), ("refused", refused), ("inexact", wrong_edits)] {
            places.iter().take(6).for_each(|place| println!("  {label} {place}"));
        }
    }
    tallies
}

#[test]
fn the_sample_of_each_language_comes_back_whole() {
    let tallies = check(&testing::in_repository("fixtures/languages"), 1);
    assert_eq!(tallies.len(), Language::all().count());
    for (language, tally) in tallies {
        assert!(tally.definitions > 2, "{language}");
        assert_eq!([tally.changed_bytes, tally.refused, tally.wrong_edits].concat(), [""; 0], "{language}");
    }
}

#[test]
#[ignore = "needs a folder of real code in INLANE_CORPUS"]
fn a_corpus_comes_back_whole() {
    let tallies =
        check(Path::new(&std::env::var("INLANE_CORPUS").expect("INLANE_CORPUS names a folder")), CHANGE_EVERY);
    assert!(!tallies.is_empty() && tallies.values().all(|tally| tally.changed_bytes.is_empty()));
}
