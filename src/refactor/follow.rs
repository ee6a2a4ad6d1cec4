//! What follows a renamed definition beside its uses: the file that is named after it, and stored values.

use super::obstacle::obstacle;
use crate::project::RelPath;
use crate::scope::{Denial, FileId, Scope, Workspace};
use crate::splice::Refusal;
use crate::splice::replace::{replace, revise};
use crate::syntax::names::Description;
use crate::syntax::{Code, DefinitionId, DefinitionKind, lines};

fn description(code: &Code) -> Option<&'static Description> {
    Some(code.language?.names()?.description)
}

fn header(code: &Code, id: DefinitionId) -> String {
    code.without_comments(&(code.definitions[id].span.start..code.definitions[id].name_span.end))
}

/// Unity finds a field's value in a prefab by its name, unless a mark gives the old one.
pub fn keep_stored_values(
    files: &mut Workspace,
    file: FileId,
    id: DefinitionId,
    old_name: &str,
) -> Result<(), Refusal> {
    let code = files[file].code();
    let (definition, header) = (&code.definitions[id], header(code, id));
    let rules = description(code).into_iter().flat_map(|it| &it.keeps_old_name);
    let mut fitting = rules.filter(|rule| {
        let is_of_its_kind =
            definition.kind == if rule.only_fields { DefinitionKind::Field } else { DefinitionKind::Property };
        is_of_its_kind
            && rule.in_file.matches(&code.text)
            && rule.header.matches(&header)
            && !rule.unless.matches(&header)
    });
    let Some(rule) = fitting.next() else { return Ok(()) };
    let at = definition
        .decorations
        .iter()
        .find(|it| !code.is_in_comment(it.span.start))
        .map_or(definition.core_start(), |it| it.span.start);
    let gap = match lines::begins_line(&code.text, at) {
        true => format!("{}{}", lines::usual_end(&code.text).unwrap_or("\n"), lines::indent_at(&code.text, at)),
        false => " ".to_owned(),
    };
    files[file] = revise(&files[file], replace(code, &(at..at), &(rule.mark.replace("{}", old_name) + &gap))?)?;
    Ok(())
}

/// Whether the language demands that the type's file is named after it.
pub fn names_its_file(scope: &Scope, path: &RelPath, code: &Code, id: DefinitionId) -> bool {
    let mut rules = description(code).into_iter().flat_map(|it| &it.file_follows);
    code.is_class(id)
        && code.definitions[id].owner().is_none()
        && rules.any(|rule| {
            rule.required_by.matches(&header(code, id))
                || companion(path, &rule.companion).is_some_and(|it| scope.exists(&it))
        })
}

fn companion(path: &RelPath, ending: &Option<String>) -> Option<RelPath> {
    ending.as_ref().map(|ending| path.parent().join(&format!("{}.{ending}", path.file_name())))
}

pub fn rename_file(
    scope: &Scope,
    files: &mut Workspace,
    file: FileId,
    id: DefinitionId,
    old_name: &str,
) -> Result<(), Refusal> {
    let copy = files[file].clone();
    let (code, path) = (copy.code(), copy.path());
    let may_follow = description(code).is_some_and(|it| !it.file_follows.is_empty());
    if !may_follow || !code.is_class(id) || code.definitions[id].owner().is_some() || path.stem() != old_name {
        return Ok(());
    }
    let new = path.parent().join(&format!("{}.{}", code.definitions[id].name(), path.extension()));
    let mut moved = files.clone();
    match move_file(scope, &mut moved, file, &new) {
        Ok(_) => *files = moved,
        Err(refusal) if names_its_file(scope, path, code, id) => return Err(refusal),
        Err(_) => {}
    }
    Ok(())
}

/// With the file that accompanies it.
pub fn move_file(scope: &Scope, files: &mut Workspace, file: FileId, to: &RelPath) -> Result<FileId, Refusal> {
    let (from, rules) =
        (files[file].path().clone(), description(files[file].code()).into_iter().flat_map(|it| &it.file_follows));
    let refusal = |denial: Denial| {
        let cause = format!(
            "{from} would have to become {to}, and {}",
            denial.cause(if denial == Denial::Protected { "one of them" } else { to.as_str() })
        );
        obstacle(cause, denial.cure(), "Its file would need a new name, which you may not give it.")
    };
    let new = files.move_file(scope, &from, to).map_err(refusal)?;
    for (old, new) in rules.filter_map(|rule| companion(&from, &rule.companion).zip(companion(to, &rule.companion))) {
        if scope.exists(&old) {
            files.move_file(scope, &old, &new).map_err(refusal)?;
        }
    }
    Ok(new)
}
