//! Finds the tests that an output calls failed, since a failure may come with no line of its test, or with none at all.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::index::{Holder, Index, Site};
use crate::project::RelPath;
use crate::{console, words};

const MOST_VERDICTS: usize = 10;
const MOST_FILES_WEIGHED: usize = 40;

pub fn failed_tests(output: &str, index: &Index) -> Vec<Site> {
    let verdicts: Vec<HashSet<&str>> =
        console::failed_test_names(output).take(MOST_VERDICTS).map(|name| words::identifiers(name).collect()).collect();
    let said: Vec<&str> = verdicts.iter().flatten().copied().collect::<HashSet<_>>().into_iter().collect();
    let all = index.holders(&said, |_| true);
    let holders = verdicts.iter().map(|verdict| {
        // Counting letters lets a test's own long name outweigh `test` and `FAILED`.
        let letters = |holder: &Holder| {
            let is_held = |word: &&&str| {
                holder.names.keys().any(|&at| said[at] == **word) || words::mentions(holder.path.as_str(), word)
            };
            verdict.iter().filter(is_held).map(|word| word.len()).sum()
        };
        all.iter().map(|holder| (letters(holder), holder.path)).collect::<Vec<(usize, &RelPath)>>()
    });
    let named = |(said, mut holders): (&HashSet<&str>, Vec<(usize, &RelPath)>)| {
        holders.sort_by_key(|(letters, _)| Reverse(*letters));
        let likeliest = holders.into_iter().take_while(|(letters, _)| *letters > 0).take(MOST_FILES_WEIGHED);
        let sources = likeliest.filter_map(|(_, path)| index.open(path));
        let sites = sources.flat_map(|source| source.code().ids().map(move |id| Site { source: source.clone(), id }));
        let tests = sites.filter(|site| said.contains(site.definition().name()) && site.is_run() && site.is_test());
        tests.filter(|test| !test.source.is_hidden(test.id)).min_by_key(|test| Reverse(fit(test, said)))
    };
    verdicts.iter().zip(holders).filter_map(named).collect()
}

/// How many of the words that were `said` are in the test's name and path.
fn fit(test: &Site, said: &HashSet<&str>) -> usize {
    let own = format!("{} {}", test.source.path, test.definition().path.join(" "));
    said.iter().filter(|word| words::mentions(&own, word)).count()
}
