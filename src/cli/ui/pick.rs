//! Picking files and then definitions from searchable lists, for a new task or for `fix`.

use super::{ask, print};
use crate::cli::App;
use crate::error::{Findings, Result};
use crate::project::RelPath;
use crate::scope::Gate;
use crate::syntax::{DefinitionId, Language};
use crate::task::ProposedEntry;

const NEW_FILE: &str = "(a new file)";

/// What may change. `None` when the user backs out.
pub fn grants(app: &App) -> Result<Option<Vec<ProposedEntry>>> {
    let mut findings = Findings::default();
    let gate = Gate::new(&app.project, &[], &mut findings);
    findings.check()?;
    let is_offered = |path: &RelPath| {
        path.parent().as_str() != "yaml" && !path.file_name().starts_with('.') && gate.lock_on(path).is_none()
    };
    let mut files = gate.sweep(&RelPath::default(), is_offered, &mut Vec::new())?;
    files.sort_by_cached_key(|path| !Language::is_program(path));
    let labels: Vec<&str> = files.iter().map(RelPath::as_str).chain([NEW_FILE]).collect();
    let Some(chosen) = ask::at_least_one_of("Which files may change?", &labels)? else { return Ok(None) };
    let mut entries = Vec::new();
    for index in chosen {
        let entry = match files.get(index) {
            Some(path) => definitions(&gate, path)?,
            None => ask::text("Its path:", "From the project's root")?
                .filter(|path| !path.is_empty())
                .map(|path| ProposedEntry { path, ..ProposedEntry::default() }),
        };
        let Some(entry) = entry else { return Ok(None) };
        entries.push(entry);
    }
    Ok(Some(entries))
}

fn definitions(gate: &Gate, path: &RelPath) -> Result<Option<ProposedEntry>> {
    let mut entry = ProposedEntry { path: path.to_string(), ..ProposedEntry::default() };
    let Some(source) = gate.open(path)? else { return Ok(None) };
    let mut named: Vec<(DefinitionId, String)> = source.code.symbols();
    named.retain(|(id, _)| source.code.stands_alone(*id) && !source.is_hidden(*id));
    named.sort_by_key(|(id, _)| !source.code().definitions[*id].kind.is_callable());
    if named.is_empty() {
        return Ok(Some(entry));
    }
    print::styled(print::BOLD, path.as_str());
    let labels = |named: &[(DefinitionId, String)]| named.iter().map(|(_, name)| name.clone()).collect::<Vec<_>>();
    let Some(granted) = ask::some_of("What may change?", &labels(&named), "Space ticks; none means the whole file")?
    else {
        return Ok(None);
    };
    entry.functions = granted.iter().map(|&index| named[index].1.clone()).collect();
    // Banning a class would take the granted methods with it.
    let holders: Vec<DefinitionId> = granted.iter().flat_map(|&index| source.code().lineage(named[index].0)).collect();
    named.retain(|(id, _)| !holders.contains(id));
    if !named.is_empty() {
        let Some(banned) = ask::some_of("What must never be sent?", &labels(&named), "Space ticks; none is fine")?
        else {
            return Ok(None);
        };
        entry.banned = banned.into_iter().map(|index| named[index].1.clone()).collect();
    }
    Ok(Some(entry))
}
