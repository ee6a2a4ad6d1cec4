//! Picks the file that a location means, where several have the path that the output gives.

use std::cmp::Reverse;
use std::sync::LazyLock;

use regex::Regex;

use crate::locations::Location;
use crate::project::{Project, RelPath};
use crate::words;

const MANIFESTS: [&str; 3] = ["package.json", "Cargo.toml", "pyproject.toml"];
const MOST_WEIGHED: usize = 200;
const SKIMMED_BYTES: usize = 1 << 20;
/// A shorter line could be anywhere.
const SHORTEST_QUOTATION: usize = 12;

static PACKAGE_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\bname"?\s*[:=]\s*"([^"]+)""#).expect("the pattern is fixed"));

/// `output` holds the lines that `location` was found in.
pub fn meant<'f>(project: &Project, output: &[&str], location: &Location, files: &'f [RelPath]) -> Option<&'f RelPath> {
    let (spelled, _) = files.iter().filter_map(|path| location.fit(path)).max()?;
    let candidates: Vec<&RelPath> =
        files.iter().filter(|path| location.fit(path).is_some_and(|fit| fit.0 == spelled)).collect();
    if let [only] = candidates[..] {
        return Some(only);
    }
    let start = project.within_root(project.start()).unwrap_or_default();
    let evidence = |path: &&RelPath| {
        let folder = RelPath::parse(&path.as_str()[..path.as_str().len() - spelled]).unwrap_or_default();
        let text = project.skim(path, SKIMMED_BYTES).unwrap_or_default();
        let line = text.lines().nth(location.line.saturating_sub(1)).map(str::trim);
        let mut nearby = output.iter().skip(location.row).take(8);
        let is_quoted =
            line.is_some_and(|line| line.len() >= SHORTEST_QUOTATION && nearby.any(|said| said.contains(line)));
        let named = distance_to_name(&names_of(project, &folder), output, location).map(Reverse);
        let is_below_start = folder.as_str().starts_with(start.as_str());
        (line.is_some(), is_quoted, named, folder == start, is_below_start, Reverse(path.as_str().len()))
    };
    candidates.into_iter().take(MOST_WEIGHED).max_by_key(evidence)
}

/// What make, a task runner or a compiler may call the package in `folder`.
fn names_of(project: &Project, folder: &RelPath) -> Vec<String> {
    let manifests = MANIFESTS.iter().filter_map(|name| project.skim(&folder.join(name), SKIMMED_BYTES));
    let packages = manifests.filter_map(|text| Some(PACKAGE_NAME.captures(&text)?[1].to_owned()));
    let paths = [folder.as_str(), folder.file_name()].into_iter().filter(|name| !name.is_empty());
    packages.chain(paths.map(str::to_owned)).collect()
}

/// How far from the location the nearest line with one of `names` is, and how little of a name that is.
fn distance_to_name(names: &[String], output: &[&str], location: &Location) -> Option<(usize, Reverse<usize>)> {
    let named = |line: &&str| {
        let line = line.replace(location.path(), "");
        names.iter().filter(|name| words::mentions(&line, name)).map(String::len).max()
    };
    // Go names the package under its failures, and the others above theirs.
    let rows: Vec<usize> = match location.path().ends_with(".go") && !location.path().contains('/') {
        true => (location.row..output.len()).collect(),
        false => (0..=location.row).rev().collect(),
    };
    let (row, length) = rows.into_iter().find_map(|row| Some((row, named(&output[row])?)))?;
    (!output[row].contains("Leaving directory")).then_some((row.abs_diff(location.row), Reverse(length)))
}
