//! Renames a definition and its sure uses, in every granted file that holds the name.

use crate::index::Uses;
use crate::scope::{FileId, Scope, Workspace};
use crate::splice::Refusal;
use crate::splice::replace::{replace, replace_all, revise};
use crate::syntax::{Definition, DefinitionId};

pub fn rename(scope: &Scope, files: &mut Workspace, home: FileId, id: DefinitionId, to: &str) -> Result<(), Refusal> {
    let copy = files[home].clone();
    let (code, old) = (copy.code(), &copy.code().definitions[id]);
    // Java and Kotlin also let a method have the name of a field.
    let may_overload =
        |other: &Definition| code.rules().has_overloads && (old.kind.is_callable() || other.kind.is_callable());
    let is_rival = |other: &Definition| other.name() == to && other.owner() == old.owner() && !may_overload(other);
    if code.definitions.iter().any(is_rival) || (old.owner().is_none() && code.imports_name(to)) {
        return Err(Refusal::NameTaken { name: to.to_owned() });
    }
    if !code.is_used_by_name(id) {
        // Of `it('adds up')` only the text in quotes is a name.
        let label = to.split_once("('").and_then(|(_, rest)| rest.strip_suffix("')")).unwrap_or(to);
        let span = Some(old.name_span.clone()).filter(|span| !span.is_empty()).ok_or(Refusal::Missing)?;
        files[home] = revise(&copy, replace(code, &span, label)?)?;
        return Ok(());
    }
    files.open_holding(scope, &[old.name(), old.owner().unwrap_or(old.name())]);
    let symbol = files.symbol(copy.path(), code, id);
    let mut renamed = files.clone();
    for file in files.ids() {
        let Uses { definitions, sure, in_prose, .. } = symbol.uses_in(files[file].path(), files[file].code());
        if file == home && definitions.is_empty() {
            return Err(Refusal::Missing);
        }
        let spans = [definitions, sure, in_prose].concat().into_iter().filter(|span| files[file].may_change(span));
        let changes: Vec<_> = spans.map(|span| (span, to.to_owned())).collect();
        if !changes.is_empty() {
            renamed[file] = revise(&files[file], replace_all(files[file].code(), changes)?)?;
        }
    }
    *files = renamed;
    Ok(())
}
