use std::collections::BTreeMap;
use std::path::Path;

use super::{Names, Role};
use crate::project::{Project, RelPath};
use crate::syntax::{Code, lines};

/// For each language: how many names its files have, and the lines of those that its description does not explain.
fn unexplained(folder: &Path) -> BTreeMap<&'static str, (usize, Vec<String>)> {
    let (project, mut found) = (Project::open(folder).unwrap(), BTreeMap::<_, (usize, Vec<String>)>::new());
    let below = project.relative(&folder.canonicalize().unwrap().to_string_lossy()).unwrap_or(RelPath::default());
    for file in project.source_files(&below).unwrap() {
        let Some(code) =
            project.read_text(&file.path).ok().flatten().and_then(|it| Code::of_file(&file.path, it.text).ok())
        else {
            continue;
        };
        let Some((language, names)) = code.language.zip(Names::of(&code)) else { continue };
        let (count, rows) = found.entry(language.name).or_default();
        *count += names.mentions.len();
        let open = names.mentions.iter().filter(|it| matches!(it.role, Role::Unexplained));
        rows.extend(open.map(|it| {
            format!("{}: {} in {}", file.path, code.slice(&it.span), lines::around(&code.text, it.span.start).trim())
        }));
    }
    found
}

#[test]
#[ignore = "needs a folder of real code in INLANE_CORPUS"]
fn nearly_every_name_of_a_corpus_is_explained() {
    let found = unexplained(Path::new(&std::env::var("INLANE_CORPUS").expect("INLANE_CORPUS names a folder")));
    for (language, (count, rows)) in &found {
        println!("{language}: {} of {count} names are not explained", rows.len());
        rows.iter().step_by(rows.len() / 12 + 1).for_each(|row| println!("  {}", crate::words::headline(row, 160)));
    }
    assert!(!found.is_empty() && found.values().all(|(count, rows)| rows.len() * 10 <= *count));
}
