//! From `rename PLACE NEW_NAME` or `move PLACE PATH` to a task that spells the order out.

use super::places::{TypedPlace, code_of, from_root};
use crate::error::{Error, Findings, Result};
use crate::index::members;
use crate::project::{Project, RelPath};
use crate::scope::{Gate, unknown_name};
use crate::syntax::{Language, Name};
use crate::task::{Proposal, ProposedEntry};
use crate::words;

#[derive(Clone, Copy)]
pub enum Order<'a> {
    Rename(&'a str),
    Move(&'a str),
}

impl Order<'_> {
    pub fn verb(self) -> &'static str {
        if matches!(self, Self::Rename(_)) { "rename" } else { "move" }
    }
}

pub fn proposal(project: &Project, typed: &str, order: Order) -> Result<Proposal> {
    let TypedPlace { path, name, line } = TypedPlace::parse(project, typed)?;
    let (Some(name), Some(path)) = (name, RelPath::parse(&path)) else {
        return Err(Error::usage(format!("`{typed}` names no definition"))
            .cure(format!("Write PATH:NAME or PATH:LINE. `inlane symbols {path}` lists the names.")));
    };
    let code = code_of(project, &path)?;
    let field = line.and_then(|line| members::at_line(&code, line)).filter(|_| matches!(order, Order::Rename(_)));
    let name = field.unwrap_or(name);
    let parsed = Name::parse(&name, &code);
    let is_member = || matches!(order, Order::Rename(_)) && !members::holders(&code, &name).is_empty();
    if let Err(error) = code.find(&parsed)
        && code.definitions.iter().all(|it| !parsed.matches(it))
        && !is_member()
    {
        return Err(unknown_name(&path, &code, &name, error).into());
    }
    let (prompt, other) = match order {
        Order::Rename(to)
            if words::identifiers(to).next()
                != Some(to.trim_start_matches(['#', '$']).trim_end_matches(['?', '!'])) =>
        {
            return Err(Error::usage(format!("`{to}` is not a name"))
                .cure("Give the new name alone, without its type or file."));
        }
        Order::Rename(to) => (format!("Rename {name} in {path} to {to}"), None),
        Order::Move(to) => {
            let to = destination(project, &path, to)?;
            (format!("Move {name} in {path} to {to}"), Some(to))
        }
    };
    // A file that is named is granted even where a sweep would pass it over, and one that is locked is an error.
    let named = [Some(path), other].into_iter().flatten().filter(|it| project.absolute(it).exists());
    let whole = ProposedEntry { path: "./".to_owned(), creates: true, ..ProposedEntry::default() };
    let write = std::iter::once(whole)
        .chain(named.map(|it| ProposedEntry { path: format!("./{it}"), ..ProposedEntry::default() }));
    Ok(Proposal { prompt, write: write.collect(), ..Proposal::default() })
}

/// A folder means a file of the same name in it.
fn destination(project: &Project, from: &RelPath, typed: &str) -> Result<RelPath> {
    let path = from_root(project, typed)?;
    let path =
        if typed.ends_with('/') || project.absolute(&path).is_dir() { path.join(from.file_name()) } else { path };
    let family = |path: &RelPath| Language::candidates(path, "").next().map(|it| it.family);
    if path == *from {
        return Err(Error::usage(format!("it is in {path} already")).cure("Give the file that it is to move to."));
    } else if family(&path) != family(from) {
        return Err(Error::usage(format!("{path} is not in the language of {from}"))
            .cure("Give the file that it is to move to, with its ending."));
    }
    Gate::new(project, &[], &mut Findings::default()).clear(&path)?;
    Ok(path)
}

/// The order must mean exactly one definition that may change, since no model will be asked what else it could mean.
pub fn check_understood(findings: &Findings, is_understood: bool, place: &str, order: Order) -> Result<()> {
    findings.check()?;
    if is_understood {
        return Ok(());
    }
    let cure =
        "Write it as PATH:Owner.name or PATH:LINE. What is banned or locked cannot change, and no hidden file is made.";
    Err(Error::usage(format!(
        "cannot {} `{place}`: it means several definitions, or something that may not change",
        order.verb()
    ))
    .cure(cure))
}
