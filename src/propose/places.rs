//! Places as they are typed on a command line: `path`, `path:name` or `path:LINE`.

use crate::error::{Error, Findings, Result};
use crate::project::{Project, RelPath};
use crate::scope::Gate;
use crate::syntax::{Code, lines, overlaps};
use crate::task::ProposedEntry;

pub struct TypedPlace {
    pub path: String,
    /// `None` for the whole file.
    pub name: Option<String>,
    /// If the name was given by its line.
    pub line: Option<usize>,
}

/// The file that `typed` starts with, and what follows its colon. Both a path and a name may hold colons.
pub fn split<'t>(project: &Project, typed: &'t str) -> (&'t str, Option<&'t str>) {
    let is_there = |path: &str| [project.start(), project.root()].iter().any(|folder| folder.join(path).exists());
    let mut splits =
        typed.match_indices(':').filter(|(at, _)| *at > 0).map(|(at, _)| (&typed[..at], Some(&typed[at + 1..])));
    let is_no_drive = |(path, _): &(&str, _)| path.len() > 1;
    let found = splits.clone().find(|(path, _)| is_there(path)).or_else(|| splits.find(is_no_drive));
    found.filter(|_| !is_there(typed)).unwrap_or((typed, None))
}

/// A path counts from where inlane was started, or else from the root.
pub(super) fn from_root(project: &Project, typed: &str) -> Result<RelPath> {
    let (here, there) = (project.start().join(typed), project.root().join(typed));
    Ok(project.relative(&if there.exists() && !here.exists() { there } else { here }.to_string_lossy())?)
}

pub(super) fn code_of(project: &Project, path: &RelPath) -> Result<Code> {
    let mut findings = Findings::default();
    let source = Gate::new(project, &[], &mut findings).open(path)?;
    let missing = || Error::usage(format!("{path} does not exist")).cure("To make a file, give its path alone.");
    findings.check().and_then(|()| source.map(|source| source.code().clone()).ok_or_else(missing))
}

impl TypedPlace {
    pub fn parse(project: &Project, typed: &str) -> Result<Self> {
        let (written, part) = split(project, typed);
        let path = from_root(project, written)?;
        // `path:12:5` is how compilers spell a line and a column.
        let line = part.and_then(|part| part.split(':').next()?.parse::<usize>().ok());
        let name = match (part, line) {
            (Some(""), _) => {
                return Err(Error::usage(format!("`{typed}` has no name after its colon"))
                    .cure(format!("`inlane symbols {written}` lists the names.")));
            }
            (_, Some(line)) => Some(name_at(&code_of(project, &path)?, &path, line)?),
            (part, None) => part.map(str::to_owned),
        };
        let is_folder = written.ends_with(['/', '\\']) || path.is_root();
        Ok(Self {
            path: format!("{}{}", if path.is_root() { "." } else { path.as_str() }, if is_folder { "/" } else { "" }),
            name,
            line,
        })
    }

    /// A ban that is no existing path is a pattern. Without a slash, that holds in every folder. With one, it may count
    /// from where inlane was started or from the root, and is banned in both.
    fn parse_ban(project: &Project, typed: &str) -> Result<Vec<Self>> {
        let as_typed = Self { path: typed.to_owned(), name: None, line: None };
        if project.start().join(split(project, typed).0).exists() || typed.contains(':') || typed.starts_with("..") {
            return Ok(vec![Self::parse(project, typed)?]);
        }
        let from_here = typed.trim_end_matches('/').contains('/').then(|| Self::parse(project, typed)).transpose()?;
        Ok(from_here.into_iter().chain([as_typed]).collect())
    }

    pub fn entries_of(project: &Project, typed: &[String]) -> Result<Vec<ProposedEntry>> {
        Ok(Self::entries(&typed.iter().map(|it| Self::parse(project, it)).collect::<Result<Vec<_>>>()?))
    }

    pub fn bans_of(project: &Project, typed: &[String]) -> Result<Vec<ProposedEntry>> {
        let places = typed.iter().map(|it| Self::parse_ban(project, it)).collect::<Result<Vec<_>>>()?;
        Ok(Self::entries(&places.into_iter().flatten().collect::<Vec<_>>()))
    }

    /// One entry for each file. A whole file beats its parts.
    pub fn entries(places: &[Self]) -> Vec<ProposedEntry> {
        let mut entries = Vec::new();
        for place in places {
            let is_whole = places.iter().any(|other| other.path == place.path && other.name.is_none());
            ProposedEntry::add(&mut entries, &place.path, place.name.clone().filter(|_| !is_whole));
        }
        entries
    }
}

fn name_at(code: &Code, path: &RelPath, line: usize) -> Result<String> {
    if lines::span_of_line(&code.text, line).is_none_or(|span| span.start >= code.text.len()) {
        return Err(
            Error::usage(format!("{path} has no line {line}")).cure(format!("It has {}.", code.text.lines().count()))
        );
    }
    match code.definition_at_line(line) {
        _ if code.language.is_none() => Ok(format!("line {line}")),
        Some(id) => Ok(code.name_of(id)),
        None => {
            let span = lines::span_of_line(&code.text, line).unwrap_or_default();
            let imports = code.imports.iter().map(|import| &import.statement);
            let statement = code.statements.iter().chain(imports).chain(&code.comments).find(|it| overlaps(it, &span));
            let blank = || {
                Error::usage(format!("{path}:{line} lies in no part or statement")).cure(format!(
                    "Give the path alone to grant the whole file. `inlane symbols {path}` lists its parts."
                ))
            };
            let statement = statement.or((!code.slice(&span).trim().is_empty()).then_some(&span)).ok_or_else(blank)?;
            let [first, last] = [statement.start, statement.end.saturating_sub(1)]
                .map(|at| lines::number(&code.text, code.text.floor_char_boundary(at)));
            Ok(format!("lines {first}-{last}"))
        }
    }
}

/// The parts that the lines from `first` to `last` touch.
pub fn names_between(project: &Project, path: &RelPath, first: usize, last: usize) -> Result<Vec<String>> {
    let code = code_of(project, path)?;
    let rows =
        (first..=last).zip(code.text.lines().skip(first.saturating_sub(1))).filter(|(_, text)| !text.trim().is_empty());
    let mut names = rows.map(|(line, _)| name_at(&code, path, line)).collect::<Result<Vec<_>>>()?;
    names.dedup();
    let has_lines = |names: &[String]| names.iter().filter(|name| name.starts_with("line ")).count() > 1;
    Ok(if has_lines(&names) { vec![format!("lines {first}-{}", last.min(code.text.lines().count()))] } else { names })
}

/// The places that complete `typed`, once it has a file and a colon.
pub fn completions(project: &Project, typed: &str) -> Vec<String> {
    let (written, Some(begun)) = split(project, typed) else { return Vec::new() };
    let code = from_root(project, written).and_then(|path| code_of(project, &path)).unwrap_or_default();
    let names = code.symbols().into_iter().flat_map(|(id, name)| {
        let own = code.definitions[id].name();
        [name.clone(), if begun.is_empty() { name } else { own.to_owned() }]
    });
    let mut places: Vec<String> =
        names.filter(|name| name.starts_with(begun)).map(|name| format!("{written}:{name}")).collect();
    places.dedup();
    places
}
