//! What a file is for. Code comes before tests, data and prose, unless the query asks for those.

use super::Query;
use crate::project::RelPath;
use crate::syntax::Language;
use crate::words;

/// Folders near the root whose code uses the project, or is not its own.
const BESIDE_THE_CODE: [&str; 10] =
    ["example", "examples", "sample", "samples", "benches", "benchmarks", "doc", "docs", "vendor", "third_party"];
const PROSE: [&str; 6] = ["md", "mdx", "rst", "txt", "adoc", "po"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Code,
    /// Tests, and the examples and benchmarks that use the code as they do.
    Test,
    Prose,
    Data,
}

impl Role {
    pub fn of(path: &RelPath) -> Self {
        let is_beside = || path.as_str().split('/').take(2).any(|name| BESIDE_THE_CODE.contains(&name));
        match Language::is_program(path) {
            true if path.is_of_tests() || is_beside() => Self::Test,
            true => Self::Code,
            false if PROSE.contains(&path.extension()) || path.is_of_tests() => Self::Prose,
            false => Self::Data,
        }
    }

    /// What speaks against a file of this role, as a logarithm of odds. Little does if the query spells its path.
    pub fn handicap(self, query: &Query, is_spelled: bool) -> f32 {
        match self {
            Self::Code => 0.0,
            Self::Test if query.wants_tests => 1.0,
            Self::Prose if query.wants_documents => 0.0,
            _ if is_spelled => 1.0,
            Self::Data => 2.5,
            Self::Test | Self::Prose => 5.0,
        }
    }
}

/// What a file is named after, without what marks it as a test: `cart` for `test_cart.py` and `cart/index.spec.ts`.
pub fn subject_of(path: &RelPath) -> String {
    let parts = words::identifiers(path.stem()).flat_map(words::parts).map(str::to_lowercase);
    let own: String =
        parts.filter(|part| !["test", "tests", "spec", "index", "init", "mod"].contains(&part.as_str())).collect();
    match path.parent() {
        folder if own.is_empty() && !folder.is_root() => subject_of(&folder),
        _ => own,
    }
}
