//! What `rename A to B`, `move A to PATH` and `remove A` name, whether the user or the model says so.

use std::sync::LazyLock;

use regex::Regex;

use super::{Action, Origin, Step};
use crate::index::members;
use crate::project::RelPath;
use crate::scope::{FileId, Place, Right, Scope, Workspace};
use crate::syntax::{DefinitionId, Name};
use crate::words;

static ORDER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?i:(?<verb>rename|move|remove|delete)) (?<name>[^\s(]+(?:\([^()]*\)\S*)?)(?: in (?<path>.+?))?(?: to (?<to>.+))?$";
    Regex::new(pattern).expect("the pattern is fixed")
});

/// A whole prompt of one of those forms, where `A` or `A in PATH` is exactly one thing that may change.
pub fn exact_order(scope: &Scope, files: &mut Workspace) -> Option<Step> {
    let prompt = scope.prompt.as_str().trim().trim_end_matches('.');
    let order = ORDER.captures(prompt)?;
    let part = |name: &str| order.name(name).map(|it| it.as_str().trim_matches(['`', '"', '\'']));
    let paths = match part("path") {
        Some(path) => vec![RelPath::parse(path)?],
        None => Vec::new(),
    };
    let (name, verb) = (part("name")?, part("verb")?.to_lowercase());
    let mut found = writable_definitions(scope, files, name, &paths);
    let mut member = None;
    if verb != "remove" && verb != "delete" {
        without_twins(files, &mut found);
    }
    if found.is_empty() && verb == "rename" {
        (found, member) = (holders_of_member(files, name, &paths), scope.prompt.part(name.rsplit(['.', ':']).next()?));
    }
    let [(file, id)] = found[..] else { return None };
    let action = match (verb.as_str(), part("to")) {
        ("remove" | "delete", None) => Action::Remove,
        ("rename", Some(to)) => {
            let own_name = to.trim_end_matches("()").rsplit(['.', ':']).next()?;
            let is_name = words::identifiers(own_name).next()
                == Some(own_name.trim_start_matches(['#', '$']).trim_end_matches(['?', '!']));
            Action::Rename(Some(scope.prompt.part(own_name).filter(|_| is_name)?))
        }
        ("move", Some(to)) => {
            let path = RelPath::parse(to).filter(|it| it.extension() != "" && it != files[file].path())?;
            let is_a_path = !to.contains(' ') || scope.exists(&path);
            Action::Move(Some(
                files.open(scope, &path).or_else(|| is_a_path.then(|| files.create(scope, &path).ok())?)?,
            ))
        }
        _ => return None,
    };
    Some(Step { member, ..Step::new(action, file, Place::definition(&files[file], id), Origin::Task) })
}

/// Overloads, accessors and the versions for other platforms keep one name and one file, so one stands for all.
pub fn without_twins(files: &Workspace, found: &mut Vec<(FileId, DefinitionId)>) {
    let key = |(file, id): (FileId, DefinitionId)| {
        let code = files[file].code();
        (file, &code.definitions[id].path, code.definitions[id].kind.is_value() && code.rules().has_overloads)
    };
    let mut seen = std::collections::HashSet::new();
    found.retain(|&it| !files[it.0].code().is_used_by_name(it.1) || seen.insert(key(it)));
}

/// The types with a field or a variant that `name` may mean. The files that hold it must be open.
pub fn holders_of_member(files: &Workspace, name: &str, paths: &[RelPath]) -> Vec<(FileId, DefinitionId)> {
    let wanted = files.ids().filter(|&file| paths.is_empty() || paths.contains(files[file].path()));
    let all = wanted.flat_map(|file| members::holders(files[file].code(), name).into_iter().map(move |id| (file, id)));
    all.filter(|&(file, id)| files[file].right(id) == Right::Writable).collect()
}

/// Those that a name may mean in `paths`, or in any granted file if there are none.
pub fn writable_definitions(
    scope: &Scope,
    files: &mut Workspace,
    name: &str,
    paths: &[RelPath],
) -> Vec<(FileId, DefinitionId)> {
    if paths.is_empty() {
        files.open_holding(scope, words::identifiers(name.split('(').next().unwrap_or(name)).last().as_slice());
    }
    paths.iter().for_each(|path| _ = files.open(scope, path));
    let mut found = Vec::new();
    for file in files.ids().filter(|&file| paths.is_empty() || paths.contains(files[file].path())) {
        let (copy, code) = (&files[file], files[file].code());
        let name = Name::parse(name, code);
        // A method that an interface only declares has no other definition.
        let is_own = |id: DefinitionId| {
            !code.definitions[id].kind.is_secondary()
                || code.definitions[id].kind == crate::syntax::DefinitionKind::Prototype
        };
        let matching: Vec<DefinitionId> =
            code.ids().filter(|&id| name.matches(&code.definitions[id]) && is_own(id)).collect();
        if !matching.is_empty() {
            let ids = code.find(&name).map_or(matching, |id| vec![id]);
            found.extend(ids.into_iter().filter(|&id| copy.right(id) == Right::Writable).map(|id| (file, id)));
        }
    }
    // A key or a heading that has a function's name follows that function, and so does a prototype.
    let rank = |&(file, id): &(FileId, DefinitionId)| {
        (files[file].code().is_program(), !files[file].code().definitions[id].kind.is_secondary())
    };
    let best = found.iter().map(rank).max();
    found.retain(|it| Some(rank(it)) == best);
    found
}
