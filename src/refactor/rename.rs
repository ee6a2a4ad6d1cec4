//! Renames a definition and what is proved to mean it. Every other occurrence of the name is accounted for.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::follow;
use super::obstacle::{obstacle, place_of};
use crate::index::members;
use crate::index::resolve::{Account, Contract, Occurrence, Verdict};
use crate::project::RelPath;
use crate::scope::{FileId, Leftover, Refactored, Released, Scope, Standing, WorkingCopy, Workspace, fill};
use crate::splice::Refusal;
use crate::splice::replace::{replace, replace_all, revise};
use crate::syntax::names::Half;
use crate::syntax::{Code, Definition, DefinitionId, Span, lines};
use crate::words;

const LONGEST_DEFINITION_SHOWN: usize = 12;

/// A definition, or with `member` one of its fields or variants that is no definition itself.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub file: FileId,
    pub id: DefinitionId,
    pub member: Option<&'a Released>,
}

/// The changes to one file, in order.
#[derive(Default)]
struct Edits(Vec<(Span, String)>);

impl Edits {
    /// For each offset of `starts`, which are in order, where it lies afterwards.
    fn shifted(&self, starts: impl Iterator<Item = usize>) -> Vec<usize> {
        let (mut edits, mut shift) = (self.0.iter().peekable(), 0);
        let shifted = |at: usize| {
            while let Some((span, text)) = edits.next_if(|(span, _)| span.start < at) {
                shift += text.len().cast_signed() - span.len().cast_signed();
            }
            at.saturating_add_signed(shift)
        };
        starts.map(shifted).collect()
    }
}

pub fn rename(scope: &Scope, files: &mut Workspace, target: Target, to: &str) -> Result<(), Refusal> {
    let copy = files[target.file].clone();
    let (code, definition) = (copy.code(), &copy.code().definitions[target.id]);
    let (Some(language), true) = (code.language, code.is_used_by_name(target.id)) else {
        return relabel(files, target, to);
    };
    let span = name_span(code, target)?;
    let name = code.slice(&span);
    check_name(code, target, name, to)?;
    files.open_holding(scope, &[name]);
    let before = files.program(scope, language);
    let account = before.account(&before.file(copy.path()).ok_or(Refusal::Missing)?, &span);
    check_contract(&account, to)?;
    let prefix = |word: &str| language.names().is_some_and(|it| it.description.found_by_prefix.matches(word));
    let loses_its_prefix = copy.path().is_of_tests() && prefix(name) && !prefix(to);
    let label = Released::join([&copy.source().name(target.id)].into_iter().chain(target.member), ".");
    let mut refactored = Refactored {
        name: name.to_owned(),
        new_name: to.to_owned(),
        title: fill("`{}` in {}", &[&label, &copy.source().label()]),
        definition: excerpt(&copy, if target.member.is_some() { &span } else { &definition.span }),
        doubt: account
            .contract
            .as_ref()
            .map(|(contract, _)| *contract)
            .or(loses_its_prefix.then_some(Contract::Convention))
            .map(Contract::reason),
        leftovers: Vec::new(),
        accounted: HashMap::new(),
    };
    let (mut renamed, by_path) = (files.clone(), files.by_path());
    let mut new_places: HashSet<(RelPath, usize)> = HashSet::new();
    for occurrences in account.occurrences.chunk_by(|a, b| Rc::ptr_eq(&a.file, &b.file)) {
        let path = occurrences[0].file.path();
        let places = rewrite(&mut renamed, by_path.get(path).copied(), occurrences, &mut refactored)?;
        new_places.extend(places.into_iter().map(|at| (path.clone(), at)));
    }
    if before.is_held(to) && refactored.leftovers.iter().all(|it| it.standing != Standing::Proved) {
        check_capture(scope, &renamed, target.file, (&account, &span), to, &new_places)?;
    }
    if target.member.is_none() {
        follow::keep_stored_values(&mut renamed, target.file, target.id, name)?;
        follow::rename_file(scope, &mut renamed, target.file, target.id, name)?;
    }
    renamed.note_refactor(files, refactored);
    *files = renamed;
    Ok(())
}

/// Changes what may change of one file's occurrences, and keeps the rest. Gives where the new name stands as code.
fn rewrite(
    files: &mut Workspace,
    file: Option<FileId>,
    occurrences: &[Occurrence],
    refactored: &mut Refactored,
) -> Result<Vec<usize>, Refusal> {
    let (name, to) = (&refactored.name, &refactored.new_name);
    let (mut edits, mut places, mut left) = (Edits::default(), Vec::new(), Vec::new());
    for halves in occurrences.chunk_by(|a, b| a.span == b.span) {
        let span = &halves[0].span;
        let open = file.filter(|&file| files[file].may_change(span));
        let changes = |half: Half| {
            let is_it = |it: &&Occurrence| it.half == half || it.half == Half::Both;
            open.is_some()
                && halves.iter().filter(is_it).any(|it| matches!(it.verdict, Verdict::Ours | Verdict::Documented))
        };
        // A shorthand keeps its key, or its value.
        let (text, offset) = match (changes(Half::Key), changes(Half::Value)) {
            (true, true) => (Some(to.clone()), 0),
            (true, false) => (Some(format!("{to}: {name}")), 0),
            (false, true) => (Some(format!("{name}: {to}")), name.len() + 2),
            (false, false) => (None, 0),
        };
        places.extend((text.is_some() && halves[0].verdict != Verdict::Documented).then_some((span.start, offset)));
        for it in halves {
            let standing = match (it.verdict, open) {
                (Verdict::Other, _) | (Verdict::Ours | Verdict::Documented, Some(_)) => continue,
                (Verdict::Ours, None) => Standing::Proved,
                (Verdict::Unknown, Some(_)) => Standing::ToAsk,
                (Verdict::Unknown, None) => Standing::Unknown,
                (Verdict::Documented | Verdict::Mentioned, _) => Standing::Mention,
            };
            let offset = if it.half == Half::Value && text.is_some() { to.len() + 2 } else { 0 };
            left.push((span.start, offset, standing, it.half == Half::Key && text.is_none()));
        }
        edits.0.extend(text.map(|text| (span.clone(), text)));
    }
    let starts = edits.shifted(left.iter().map(|it| it.0));
    let places = edits
        .shifted(places.iter().map(|it| it.0))
        .into_iter()
        .zip(&places)
        .map(|(at, (_, offset))| at + offset)
        .collect();
    let mut source = Rc::clone(&occurrences[0].file.source);
    if let Some(file) = file.filter(|_| !edits.0.is_empty()) {
        files[file] = revise(&files[file], replace_all(files[file].code(), edits.0)?)?;
        source = files[file].snapshot();
    }
    for (start, (_, offset, standing, is_key)) in starts.into_iter().zip(left) {
        let span = start + offset..start + offset + name.len();
        refactored.leftovers.push(Leftover { source: Rc::clone(&source), span, standing, is_key });
    }
    refactored.accounted.insert(source.path.clone(), source);
    Ok(places)
}

/// For what no code uses by name: a key, a heading or a test. Of `it('adds up')` only the text in quotes is a name.
fn relabel(files: &mut Workspace, target: Target, to: &str) -> Result<(), Refusal> {
    let copy = files[target.file].clone();
    check_siblings(copy.code(), target.id, to)?;
    let label = to.split_once("('").and_then(|(_, rest)| rest.strip_suffix("')")).unwrap_or(to);
    let span = Some(copy.code().definitions[target.id].name_span.clone()).filter(|span| !span.is_empty());
    files[target.file] = revise(&copy, replace(copy.code(), &span.ok_or(Refusal::Missing)?, label)?)?;
    Ok(())
}

fn name_span(code: &Code, target: Target) -> Result<Span, Refusal> {
    let definition = &code.definitions[target.id];
    let own = || {
        let at = words::occurrences(code.slice(&definition.name_span), definition.name()).last()?
            + definition.name_span.start;
        Some(at..at + definition.name().len())
    };
    target.member.map_or_else(own, |member| members::declared(code, target.id, member.as_str())).ok_or(Refusal::Missing)
}

fn check_siblings(code: &Code, id: DefinitionId, to: &str) -> Result<(), Refusal> {
    let old = &code.definitions[id];
    // Java and Kotlin also let a method have the name of a field.
    let may_share =
        |other: &Definition| code.rules().has_overloads && old.kind.is_callable() != other.kind.is_callable();
    let is_rival = |other: &Definition| other.name() == to && other.owner() == old.owner() && !may_share(other);
    if code.definitions.iter().any(is_rival) || (old.owner().is_none() && code.imports_name(to)) {
        return Err(Refusal::NameTaken { name: to.to_owned() });
    }
    Ok(())
}

fn check_name(code: &Code, target: Target, name: &str, to: &str) -> Result<(), Refusal> {
    let description = code.language.and_then(|it| it.names()).map(|tables| tables.description);
    let word = to.trim_start_matches(['#', '$']).trim_end_matches(['?', '!']);
    let another = "Choose another name.";
    if name == to {
        Err(obstacle(format!("it is called `{to}` already"), another, "It has that name already."))
    } else if words::identifiers(word).next() != Some(word)
        || description.is_some_and(|it| it.reserved.has(to) || it.contracts.matches(to))
    {
        Err(obstacle(
            format!("`{to}` is no name, or one that the language keeps for itself"),
            another,
            "That cannot be a name.",
        ))
    } else if target.member.is_some() {
        Ok(())
    } else if code.is_constructor(target.id) && code.definitions[target.id].owner() == Some(name) {
        Err(obstacle(
            "a constructor has the name of its class".to_owned(),
            "Rename the class.",
            "Rename its class instead.",
        ))
    } else {
        check_siblings(code, target.id, to)
    }
}

fn check_contract(account: &Account, to: &str) -> Result<(), Refusal> {
    if let Some((contract, holder)) = account.contract.as_ref().filter(|(contract, _)| contract.is_certain()) {
        let cause = format!("{} ({})", contract.reason(), place_of(&holder.file.source, holder.get().name.start));
        return Err(obstacle(
            cause,
            "That name must stay.",
            "Something outside the project needs that name, so it must stay.",
        ));
    }
    let Some(first) = account.family.first() else { return Ok(()) };
    let exported = &first.file.description().exported;
    let is_abroad = |it: &&Occurrence| {
        it.verdict == Verdict::Ours
            && (it.file.path().parent(), &it.file.names.scopes[0].package)
                != (first.file.path().parent(), &first.file.names.scopes[0].package)
    };
    match account.occurrences.iter().find(is_abroad).filter(|_| exported.matches(first.name()) && !exported.matches(to))
    {
        Some(user) => Err(obstacle(
            format!(
                "`{to}` would be private to its package, and {} uses it",
                place_of(&user.file.source, user.span.start)
            ),
            "Start the new name with a capital letter.",
            "Other packages use it, so its name must start with a capital letter.",
        )),
        None => Ok(()),
    }
}

/// Afterwards the new name must mean the definition exactly where it was written for the old one.
fn check_capture(
    scope: &Scope,
    files: &Workspace,
    home: FileId,
    old: (&Account, &Span),
    to: &str,
    places: &HashSet<(RelPath, usize)>,
) -> Result<(), Refusal> {
    let ((account, span), copy) = (old, &files[home]);
    let after = files.program(scope, copy.code().language.ok_or(Refusal::Missing)?);
    let is_changed =
        |it: &&Occurrence| it.file.path() == copy.path() && it.verdict == Verdict::Ours && it.span.start < span.start;
    let mut earlier: Vec<usize> = account.occurrences.iter().filter(is_changed).map(|it| it.span.start).collect();
    earlier.dedup();
    let mut own: Vec<usize> = places.iter().filter(|(path, _)| path == copy.path()).map(|(_, at)| *at).collect();
    own.sort_unstable();
    let at = *own.get(earlier.len()).ok_or(Refusal::Missing)?;
    let now = after.account(&after.file(copy.path()).ok_or(Refusal::Missing)?, &(at..at + to.len()));
    for halves in now.occurrences.chunk_by(|a, b| a.span == b.span && Rc::ptr_eq(&a.file, &b.file)) {
        let (file, span) = (&halves[0].file, &halves[0].span);
        let is_new = places.contains(&(file.path().clone(), span.start));
        // Without a description of the language, a namesake in the same file is all that can be seen.
        let is_near = account.family.is_empty() && file.path() == copy.path() && file.code().identifiers.contains(span);
        let cause = match (is_new, halves.iter().any(|it| it.verdict == Verdict::Ours) || is_near) {
            (true, false) if !account.family.is_empty() => {
                format!("`{to}` means something else at {}", place_of(&file.source, span.start))
            }
            (false, true) => format!("the `{to}` at {} would come to mean it", place_of(&file.source, span.start)),
            _ => continue,
        };
        return Err(obstacle(
            cause,
            "Choose another name, or rename that one first.",
            "The new name means something else where it is used.",
        ));
    }
    Ok(())
}

/// The first lines of `span`.
fn excerpt(copy: &WorkingCopy, span: &Span) -> Released {
    let (text, start) = (&copy.code().text, copy.code().text[..span.start].trim_end_matches([' ', '\t']).len());
    let rows = lines::with_offsets(&text[start..lines::end(text, span.end)]).take(LONGEST_DEFINITION_SHOWN);
    let end = rows.last().map_or(span.end, |(at, line)| start + at + line.trim_end().len());
    copy.source().fenced(&copy.show_excerpt(&(span.start..end.max(span.start))).unwrap_or_default())
}

/// Renames the occurrences that the model has said mean the definition. The rest of those asked about stay.
pub fn finish(files: &mut Workspace, at: usize, chosen: &[usize]) -> Result<(), Refusal> {
    let (before, mut refactored) = (files.clone(), Refactored::clone(&files.refactors()[at]));
    let (name, to) = (refactored.name.clone(), refactored.new_name.clone());
    let mut edits: HashMap<FileId, Vec<(Span, String)>> = HashMap::new();
    let (mut left, by_path) = (Vec::new(), files.by_path());
    for (position, leftover) in std::mem::take(&mut refactored.leftovers).into_iter().enumerate() {
        let (Standing::ToAsk, Some(&file)) = (leftover.standing, by_path.get(&leftover.source.path)) else {
            left.push(leftover);
            continue;
        };
        let file = files.successor(file);
        match leftover.span_in(&files[file].code().text) {
            Some(span) if chosen.contains(&position) => {
                let text = if leftover.is_key { format!("{to}: {name}") } else { to.clone() };
                let own = edits.entry(file).or_default();
                // Both halves of a shorthand.
                let text = if own.pop_if(|(last, _)| *last == span).is_some() { to.clone() } else { text };
                own.push((span, text));
            }
            Some(_) => left.push(Leftover { standing: Standing::Mention, ..leftover }),
            None => {}
        }
    }
    for (file, edits) in edits {
        files[file] = revise(&files[file], replace_all(files[file].code(), edits)?)?;
        refactored.accounted.insert(files[file].path().clone(), files[file].snapshot());
    }
    files.replace_refactor(&before, at, Refactored { leftovers: left, doubt: None, ..refactored });
    Ok(())
}
