//! The definitions that have changed since the last commit, which are the likeliest to have broken a test.

use super::traces::Spot;
use crate::index::{Index, Site};
use crate::project::{Project, RelPath};
use crate::run::git;

/// More of them would say little about any one.
const MOST: usize = 8;

/// The first and the last new line of `@@ -7,2 +7,3 @@`.
fn new_lines(header: &str) -> Option<[usize; 2]> {
    let range = header.strip_prefix("@@ ")?.split(' ').nth(1)?.strip_prefix('+')?;
    let (first, count) = range.split_once(',').unwrap_or((range, "1"));
    let first: usize = first.parse().ok()?;
    Some([first, first + count.parse::<usize>().ok()?.saturating_sub(1)])
}

pub fn changed(project: &Project, files: &[RelPath], index: &Index) -> Vec<Site> {
    let arguments = "--no-optional-locks -c diff.autoRefreshIndex=false -c core.quotePath=false diff --no-ext-diff \
                     --no-textconv --no-color --no-prefix --relative --unified=0 HEAD --";
    let diff = git::output(project, &arguments.split_whitespace().collect::<Vec<_>>()).unwrap_or_default();
    let (mut sites, mut source) = (Vec::new(), None);
    for line in String::from_utf8_lossy(&diff).lines() {
        if let Some(path) = line.strip_prefix("+++ ") {
            source = files
                .iter()
                .find(|it| it.as_str() == path.trim_end() && !it.is_of_tests())
                .and_then(|it| index.open(it));
        }
        for number in new_lines(line).into_iter().flatten() {
            let site = source.clone().and_then(|source| Spot::of(source, number)?.site());
            sites.extend(site.filter(|site| !site.is_test() && !site.is_class() && !sites.contains(site)));
        }
        if sites.len() > MOST {
            return Vec::new();
        }
    }
    sites
}
