//! Removes a part without the model, and the imports that a run has left unused.

use super::obstacle::obstacle;
use crate::scope::{FileId, Place, Scope, WorkingCopy, Workspace};
use crate::splice::imports::{adding, exports};
use crate::splice::replace::{new_fault, revise};
use crate::splice::{Refusal, insert};
use crate::syntax::{Code, DefinitionId, Span, contains};
use crate::words;

/// A definition takes its exports with it, and the imports of it that nothing uses.
pub fn remove(scope: &Scope, files: &mut Workspace, home: FileId, place: &Place) -> Result<(), Refusal> {
    let copy = files[home].clone();
    let (code, span) = (copy.code(), place.span_in(copy.code()).ok_or(Refusal::Missing)?);
    let Some(id) = place.definition_in(code) else {
        let rest = match place {
            Place::Import(_) => adding::remove(code.clone(), code, &span)?,
            _ => insert::remove_lines(code, &span)?,
        };
        files[home] = revise(&copy, rest)?;
        return Ok(());
    };
    let name = code.definitions[id].name();
    check_is_alone(code, id)?;
    if !code.is_used_by_name(id) {
        files[home] = revise(&copy, insert::remove(code, id)?)?;
        return Ok(());
    }
    files.open_holding(scope, &[name]);
    let symbol = files.symbol(copy.path(), code, id);
    files[home] = revise(&copy, insert::remove(code, id)?)?;
    if symbol.is_member() || files[home].code().defines(name) {
        return Ok(());
    }
    for file in files.ids().filter(|&file| files[file].is_whole()).collect::<Vec<_>>() {
        let (path, mut code) = (files[file].path().clone(), files[file].code().clone());
        if !symbol.uses_in(&path, &code).sure.is_empty() {
            code = exports::remove(code, name)?;
        }
        let sure = symbol.uses_in(&path, &code).sure;
        let imported = code.imports.iter().flat_map(|import| &import.bindings).find(|b| sure.contains(&b.original));
        if let Some(binding) = imported.filter(|binding| !is_used(&code, code.slice(&binding.name))) {
            code = adding::remove(code.clone(), &code, &binding.item)?;
        }
        files[file] = revise(&files[file], code)?;
    }
    Ok(())
}

/// `WIDTH, HEIGHT = 3, 4` is one definition, so neither name can go alone.
pub fn check_is_alone(code: &Code, id: DefinitionId) -> Result<(), Refusal> {
    let Some(other) = code.definitions[id].further_names.first() else { return Ok(()) };
    Err(obstacle(
        format!("the same statement declares `{other}` too"),
        "Give each name a statement of its own first.",
        "Its statement declares other names too. Give that change as old and new lines.",
    ))
}

/// A type that a comment or a string names counts as used: documentation tools and annotations look it up.
/// So does any name in a component, whose template the script's parser does not read.
fn is_used(code: &Code, name: &str) -> bool {
    let is_outside_imports = |at: usize| !code.imports.iter().any(|import| contains(&import.span, &(at..at)));
    code.free_uses_of(name).next().is_some()
        || code.export_of(name).is_some()
        || ((name.starts_with(char::is_uppercase) || code.has_regions())
            && words::occurrences(&code.text, name).any(is_outside_imports))
}

/// Drops the imports whose last use has gone since `before`. Where an unused import is an error, new ones go too.
pub fn drop_orphaned_imports(before: &Code, copy: &WorkingCopy) -> Result<(WorkingCopy, Vec<String>), Refusal> {
    let now = copy.code();
    let is_orphan = |name: &str| {
        let was_used = match before.imports_name(name) {
            true => (copy.is_whole() || !copy.original().imports_name(name)) && is_used(before, name),
            false => now.rules().unused_imports_fail && !name.contains(|c: char| c.is_ascii_digit()),
        };
        was_used && !is_used(now, name) && !now.rules().may_act_unnamed(name)
    };
    // What a package's index imports, it also offers.
    let is_index =
        now.rules().modules.as_ref().is_some_and(|it| it.package_mark.as_deref() == Some(copy.path().file_name()));
    let bindings = now.imports.iter().flat_map(|import| &import.bindings).filter(|_| !is_index);
    let orphans: Vec<(&Span, &str)> =
        bindings.map(|binding| (&binding.item, now.slice(&binding.name))).filter(|(_, name)| is_orphan(name)).collect();
    let (mut code, mut dropped) = (now.clone(), Vec::new());
    for (item, name) in orphans {
        let without = adding::remove(code.clone(), now, item)?;
        // The import may be all that a block holds.
        if new_fault(&code, &without).is_none() {
            code = without;
            dropped.push(name.to_owned());
        }
    }
    Ok((revise(copy, code)?, dropped))
}
