//! A three-way merge that follows each named part, wherever it has been moved.
//!
//! At each level the parts give way to numbered marks, so that `def a…⏎def b…` becomes `‹0›⏎‹1›`, and `‹1›⏎‹0›` on a
//! side that has swapped them. These outlines are merged by line. Then each mark is filled with the merge of that
//! part's three texts, in the same way.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::lines;
use crate::syntax::{Code, DefinitionId, Span, contains};

/// No text file holds it.
const MARK: char = '\0';

#[derive(Default)]
pub struct Findings {
    pub has_conflict: bool,
    /// A part that only their side should have changed is already so on ours.
    pub is_partly_done: bool,
}

/// A whole file, or one part of it.
#[derive(Clone)]
pub struct Side<'c> {
    code: &'c Code,
    id: Option<DefinitionId>,
    span: Span,
}

impl<'c> Side<'c> {
    pub fn whole(code: &'c Code) -> Self {
        Self { code, id: None, span: 0..code.text.len() }
    }

    fn text(&self) -> &'c str {
        self.code.slice(&self.span)
    }

    /// Each with its name, and with that name and its parameters. A name that is only a number says where the part
    /// stands, not which it is, so such a part is left to the merge of lines.
    fn parts(&self) -> Vec<([String; 2], Self)> {
        let (mut parts, mut done) = (Vec::new(), self.span.start);
        for id in self.code.children(self.id) {
            let definition = &self.code.definitions[id];
            let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
            let is_numbered = has_digit(definition.name()) && !has_digit(self.code.slice(&definition.name_span));
            if !is_numbered && contains(&(done..self.span.end), &definition.with_comments) {
                let name = format!("{:?} {}", definition.path, definition.kind.is_secondary());
                let kinds: Vec<&str> = definition.params.iter().flatten().map(|param| param.kind.as_str()).collect();
                let part = Self { code: self.code, id: Some(id), span: definition.with_comments.clone() };
                done = part.span.end;
                parts.push(([name.clone(), format!("{name} {kinds:?}")], part));
            }
        }
        parts
    }

    fn nameless_text(&self) -> Option<[&'c str; 2]> {
        let name = Some(&self.code.definitions[self.id?].name_span).filter(|name| contains(&self.span, name))?;
        Some([&self.code.text[self.span.start..name.start], &self.code.text[name.end..self.span.end]])
    }

    fn outline<'p>(&self, parts: impl Iterator<Item = (usize, &'p Self)>) -> String
    where
        'c: 'p,
    {
        let mut parts: Vec<_> = parts.collect();
        parts.sort_by_key(|(_, part)| part.span.start);
        let (mut outline, mut done) = (String::new(), self.span.start);
        for (number, part) in parts {
            outline += &format!("{}{MARK}{number}{MARK}", &self.code.text[done..part.span.start]);
            done = part.span.end;
        }
        outline + &self.code.text[done..self.span.end]
    }
}

/// One part in the base, on our side and on theirs.
type Versions<'c> = [Option<Side<'c>>; 3];

/// Namesakes that even their parameters do not tell apart are left out.
fn paired<'c>(sides: &[Side<'c>; 3]) -> Vec<Versions<'c>> {
    let parts = sides.each_ref().map(Side::parts);
    let mut repeated: HashSet<&String> = HashSet::new();
    for of_side in &parts {
        let mut seen = HashSet::new();
        repeated.extend(of_side.iter().flat_map(|(keys, _)| keys).filter(|key| !seen.insert(*key)));
    }
    let mut by_key: BTreeMap<&String, Versions> = BTreeMap::new();
    for (side, of_side) in parts.iter().enumerate() {
        for (keys, part) in of_side {
            if let Some(key) = keys.iter().find(|key| !repeated.contains(key)) {
                by_key.entry(key).or_default()[side] = Some(part.clone());
            }
        }
    }
    let mut all: Vec<Versions> = by_key.into_values().collect();
    [1, 2].into_iter().for_each(|side| follow_renames(&mut all, side));
    all
}

/// A part was renamed if it is the only one that `side` has lost, and the only one gained, with such a text.
fn follow_renames(all: &mut [Versions], side: usize) {
    let mut by_text: HashMap<[&str; 2], [Vec<usize>; 2]> = HashMap::new();
    for (index, versions) in all.iter().enumerate() {
        let (part, is_gained) = match (&versions[0], &versions[side]) {
            (Some(lost), None) => (lost, false),
            (None, Some(gained)) => (gained, true),
            _ => continue,
        };
        part.nameless_text()
            .into_iter()
            .for_each(|text| by_text.entry(text).or_default()[usize::from(is_gained)].push(index));
    }
    for [lost, gained] in by_text.into_values() {
        if let ([lost], [gained]) = (&lost[..], &gained[..]) {
            all[*lost][side] = all[*gained][side].take();
        }
    }
}

/// Where the sides conflict, the result holds theirs.
pub fn merge(sides: [Side; 3], findings: &mut Findings) -> String {
    let [base, ours, theirs] = sides.each_ref().map(Side::text);
    findings.is_partly_done |= differs_in_form_only(ours, theirs) && !differs_in_form_only(base, theirs);
    if base == theirs || ours == theirs {
        return ours.to_owned();
    } else if base == ours {
        return theirs.to_owned();
    }
    let all = paired(&sides);
    let [base, ours, theirs] = [0, 1, 2].map(|side| {
        sides[side].outline(all.iter().enumerate().filter_map(|(number, it)| Some((number, it[side].as_ref()?))))
    });
    let outline = lines::merge(&base, &ours, &theirs);
    findings.has_conflict |= outline.has_conflict;
    let mut texts: Vec<Option<String>> = all.into_iter().map(|versions| merge_part(versions, findings)).collect();
    let mut merged = String::new();
    for (index, piece) in outline.text.split(MARK).enumerate() {
        match piece.parse::<usize>().ok().filter(|_| index % 2 == 1).map(|number| texts[number].take()) {
            None => merged += piece,
            Some(Some(text)) => merged += &text,
            Some(None) => findings.has_conflict = true,
        }
    }
    findings.has_conflict |= texts.iter().any(Option::is_some);
    merged
}

/// `None` when the part is to be absent.
fn merge_part(versions: Versions, findings: &mut Findings) -> Option<String> {
    if let [Some(base), Some(ours), Some(theirs)] = versions {
        return Some(merge([base, ours, theirs], findings));
    }
    let [base, ours, theirs] = versions.each_ref().map(|side| side.as_ref().map(Side::text));
    findings.is_partly_done |= base != theirs && ours == theirs;
    findings.has_conflict |= base != theirs && base != ours && ours != theirs;
    (if base == theirs { ours } else { theirs }).map(str::to_owned)
}

/// Whether a formatter could have made one of the other.
pub fn differs_in_form_only(a: &str, b: &str) -> bool {
    let is_substance = |c: &char| !c.is_whitespace() && !"'\"(),;".contains(*c);
    a.chars().filter(is_substance).eq(b.chars().filter(is_substance))
}
