//! Builds `grammars/` and `profiles/` into the binary, so that adding to either needs no Rust.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("grammars.rs"), grammars(&root.join("grammars"))?)?;
    fs::write(out.join("profiles.rs"), profiles(&root.join("profiles"))?)?;
    println!("cargo::rerun-if-changed=grammars\ncargo::rerun-if-changed=profiles");
    Ok(())
}

/// The keys that pick a language are lifted out here, so a run reads only the descriptions it needs.
fn grammars(folder: &Path) -> Outcome<String> {
    let mut table = String::from("[");
    for (name, path) in entries(folder)? {
        let file = path.join("language.yaml");
        let text = fs::read_to_string(&file)?;
        let value = |key: &str| text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(": "));
        let list = |key: &str| -> Vec<&str> {
            value(key).map_or(Vec::new(), |list| list.trim().trim_matches(['[', ']']).split(", ").collect())
        };
        let parser = value("parser").map_or("None".to_owned(), |parser| format!("Some({parser})"));
        let names = Some(path.join("names.yaml")).filter(|it| it.exists());
        let names = names.map_or("None".to_owned(), |file| format!("Some(include_str!({file:?}))"));
        writeln!(
            table,
            "Grammar {{ name: {name:?}, parser: {parser}, extensions: &{:?}, shared_extensions: &{:?}, \
             interpreters: &{:?}, file_names: &{:?}, description: include_str!({file:?}), names: {names}, \
             loaded: OnceLock::new() }},",
            list("extensions"),
            list("shared_extensions"),
            list("interpreters"),
            list("file_names"),
        )?;
    }
    Ok(format!("static GRAMMARS: [Grammar; {}] = {table}];", entries(folder)?.len()))
}

fn profiles(folder: &Path) -> Outcome<String> {
    let mut table = String::from("&[");
    for (name, path) in entries(folder)? {
        writeln!(table, "({name:?}, include_str!({path:?})),")?;
    }
    Ok(table + "]")
}

fn entries(folder: &Path) -> Outcome<Vec<(String, PathBuf)>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if !name.starts_with('.') {
            found.push((name, path));
        }
    }
    found.sort();
    Ok(found)
}
