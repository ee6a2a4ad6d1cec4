//! The names that a task can use in a file.

use serde::Serialize;

use crate::syntax::{Code, DefinitionId, DefinitionKind};

#[derive(Serialize)]
pub struct Symbol {
    pub path: String,
    pub name: String,
    pub kind: DefinitionKind,
    pub start_line: usize,
    pub end_line: usize,
}

pub fn of(path: &str, code: &Code, is_listed: impl Fn(DefinitionId) -> bool) -> Vec<Symbol> {
    let line_ends: Vec<usize> = code.text.match_indices('\n').map(|(at, _)| at).collect();
    let line = |at: usize| line_ends.partition_point(|&end| end < at) + 1;
    let symbol = |(id, name): (DefinitionId, String)| {
        let definition = &code.definitions[id];
        let (start_line, end_line) = (line(definition.span.start), line(definition.span.end));
        Symbol { path: path.to_owned(), name, kind: definition.kind, start_line, end_line }
    };
    code.symbols().into_iter().filter(|(id, _)| is_listed(*id)).map(symbol).collect()
}
