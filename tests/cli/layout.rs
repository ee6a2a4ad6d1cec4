//! The rules of `docs/architecture.md`: dependencies point down, and no files import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

static GROUP: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"((?:[a-zA-Z_0-9]+::)+)\{([^{}]*)\}").unwrap());
static PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[a-zA-Z_0-9]+(?:::[a-zA-Z_0-9]+)+").unwrap());

/// From the top down. The files directly in `src` lie below them all, except as `project` is needed for paths.
const LAYERS: &[&str] = &[
    "menu", "cli", "serve", "propose", "run", "dialect", "intent", "reply", "refactor", "splice", "model", "journal",
    "console", "scope", "index", "wire", "task", "syntax", "locations", "project",
];

type Module = Vec<String>;

/// Each module's source, without its tests and comments.
fn sources() -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut sources = BTreeMap::new();
    for entry in ignore::Walk::new(&root).flatten().filter(|entry| entry.path().is_file()) {
        let path = entry.path().strip_prefix(&root).unwrap().with_extension("");
        let module = path.iter().map(|name| name.to_str().unwrap().to_owned()).filter(|name| name != "mod");
        let text = fs::read_to_string(entry.path()).unwrap();
        let lines = text.lines().take_while(|line| !line.ends_with("mod tests {"));
        let code: Vec<&str> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        sources.insert(module.collect::<Module>(), code.join("\n"));
    }
    let is_test = |module: &Module| {
        let parent = sources.get(&module[..module.len() - 1]).unwrap_or(&sources[&vec!["lib".to_owned()]]);
        parent.contains(&format!("#[cfg(test)]\nmod {};", module[module.len() - 1]))
    };
    sources.iter().filter(|(module, _)| !is_test(module)).map(|(module, text)| (module.clone(), text.clone())).collect()
}

/// The paths in `text`, with `a::{b, c}` spelled out.
fn paths(text: &str) -> Vec<Module> {
    let mut text: String = text.split_inclusive(';').filter(|part| part.contains("::")).collect();
    while GROUP.is_match(&text) {
        let spell = |found: &regex::Captures| {
            found[2].split(',').map(|item| format!("{}{}", &found[1], item.trim())).collect::<Vec<_>>().join(",")
        };
        text = GROUP.replace_all(&text, spell).into_owned();
    }
    PATH.find_iter(&text).map(|found| found.as_str().split("::").map(str::to_owned).collect()).collect()
}

/// For each module, those that define what it names. Passing a name on with `pub use` is no import.
fn imports(sources: &BTreeMap<Module, String>) -> BTreeMap<&Module, BTreeSet<Module>> {
    let passed_on = Regex::new(r"pub use [^;]*;").unwrap();
    let owner = |from: &Module, path: &[String]| -> Option<Module> {
        let mut module = match path[0].as_str() {
            "crate" => Vec::new(),
            "super" => from[..from.len() - 1].to_vec(),
            "self" => from.clone(),
            child => {
                Some([from.as_slice(), &[child.to_owned()]].concat()).filter(|child| sources.contains_key(child))?
            }
        };
        for name in &path[1..] {
            module.push(name.clone());
            if !sources.contains_key(&module) {
                module.pop();
                let lines: String = passed_on.find_iter(sources.get(&module)?).map(|line| line.as_str()).collect();
                let origin = paths(&lines).into_iter().find(|path| path.last() == Some(name));
                module.extend(origin.iter().flat_map(|path| path[1..path.len() - 1].to_vec()));
                break;
            }
        }
        Some(module).filter(|module| module != from)
    };
    let of_module = |(module, text): (&Module, &String)| -> BTreeSet<Module> {
        paths(&passed_on.replace_all(text, "")).iter().filter_map(|path| owner(module, path)).collect()
    };
    sources.iter().map(|source| (source.0, of_module(source))).collect()
}

#[test]
fn dependencies_point_down() {
    let sources = sources();
    let depth = |module: &Module| LAYERS.iter().position(|layer| *layer == module[0]).unwrap_or(LAYERS.len());
    assert!(sources.keys().all(|module| module.len() == 1 || depth(module) < LAYERS.len()), "a folder has no layer");
    for (module, imported) in imports(&sources) {
        let above: Vec<_> = imported.iter().filter(|other| depth(other) < depth(module)).collect();
        assert!(above.is_empty(), "{module:?} imports {above:?}");
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let sources = sources();
    let mut left = imports(&sources);
    assert!(left[&vec!["journal".to_owned(), "commit".to_owned()]].contains(&vec![
        "scope".into(),
        "grant".into(),
        "admit".into()
    ]));
    // A file that imports none of the others, or that none of them imports, is in no circle.
    while let Some(&free) = left.keys().find(|&&module| {
        !left[module].iter().any(|other| left.contains_key(other)) || !left.values().any(|all| all.contains(module))
    }) {
        left.remove(free);
    }
    let within = |all: &BTreeSet<Module>| -> Vec<String> {
        all.iter().filter(|other| left.contains_key(other)).map(|other| other.join("/")).collect()
    };
    let circles: Vec<String> =
        left.iter().map(|(module, all)| format!("{}: {:?}", module.join("/"), within(all))).collect();
    assert!(circles.is_empty(), "{circles:#?}");
}
