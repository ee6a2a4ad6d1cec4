//! A Jupyter notebook as code, and back. Only the cells' sources are shown, and only they can change.
//!
//! ```text
//! # %% [1] markdown
//!
//! # Totals by month
//!
//! # %% [2]
//!
//! print(rate)
//! ```

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Code, DefinitionId, Language, lines};

const MARK: &str = "# %% [";
const EMPTY: &str = "{\n \"cells\": [],\n \"metadata\": {},\n \"nbformat\": 4,\n \"nbformat_minor\": 5\n}\n";

#[derive(PartialEq)]
struct Cell {
    kind: String,
    source: String,
}

fn cells_of(notebook: &Value) -> Result<Vec<Cell>, String> {
    let cell = |cell: &Value| Cell {
        kind: cell["cell_type"].as_str().unwrap_or("code").to_owned(),
        source: match &cell["source"] {
            Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
            source => source.as_str().unwrap_or("").to_owned(),
        },
    };
    Ok(notebook["cells"].as_array().ok_or("is not a notebook of format 4: it has no cells")?.iter().map(cell).collect())
}

fn parse(json: &str) -> Result<Value, String> {
    let json = if json.trim().is_empty() { EMPTY } else { json };
    serde_json::from_str(json).map_err(|cause| format!("is not valid JSON: {cause}"))
}

fn body(cell: &Cell) -> String {
    let shown = |line: &str| match cell.kind.as_str() {
        "code" => line.to_owned(),
        _ => format!("#{}{line}", if line.is_empty() { "" } else { " " }),
    };
    without_blank_ends(&cell.source).lines().map(shown).collect::<Vec<_>>().join("\n")
}

fn without_blank_ends(text: &str) -> &str {
    let content = lines::trimmed(text, 0..text.len());
    if content.is_empty() { "" } else { &text[lines::start(text, content.start)..lines::end(text, content.end)] }
}

pub fn as_code(json: &str) -> Result<String, String> {
    let (notebook, mut shown) = (parse(json)?, Vec::new());
    let language = ["/metadata/kernelspec/language", "/metadata/language_info/name"]
        .iter()
        .find_map(|at| notebook.pointer(at)?.as_str());
    let other = language.filter(|name| !name.to_lowercase().starts_with("python"));
    let other = other.map_or(String::new(), |name| format!(" in {}", crate::words::headline(name, 20)));
    for (cell, number) in cells_of(&notebook)?.iter().zip(1..) {
        let (kind, body) = (if cell.kind == "code" { other.clone() } else { format!(" {}", cell.kind) }, body(cell));
        if body.lines().any(|line| line.starts_with(MARK)) {
            return Err(format!(
                "has a line in cell {number} that starts with `{MARK}`, which is how inlane marks a cell"
            ));
        }
        shown.push(format!(
            "{MARK}{number}]{kind}\n{}{body}{}",
            if body.is_empty() { "" } else { "\n" },
            if body.is_empty() { "" } else { "\n" }
        ));
    }
    Ok(shown.join("\n"))
}

/// The code cells of any other notebook are marked with its language, and are only text.
pub fn is_in_python(code: &str) -> bool {
    !code.lines().any(|line| line.starts_with(MARK) && line.contains("] in "))
}

/// Each cell of `code`, with the position that it had in the notebook. Text before the first mark is a new cell.
fn read_cells(code: &str) -> Vec<(Option<usize>, Cell)> {
    let mut cells = vec![(None, Cell { kind: "code".to_owned(), source: String::new() })];
    for line in code.lines() {
        match (line.strip_prefix(MARK).and_then(|rest| rest.split_once(']')), cells.last_mut()) {
            (Some((number, kind)), _) => {
                let kind = ["markdown", "raw"].into_iter().find(|known| kind.contains(known)).unwrap_or("code");
                let position = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
                cells.push((position, Cell { kind: kind.to_owned(), source: String::new() }));
            }
            (None, Some((_, cell))) => {
                let uncommented = line.strip_prefix("# ").or(line.strip_prefix('#').filter(|rest| rest.is_empty()));
                cell.source.extend([uncommented.filter(|_| cell.kind != "code").unwrap_or(line), "\n"]);
            }
            (None, None) => {}
        }
    }
    cells.iter_mut().for_each(|(_, cell)| cell.source = without_blank_ends(&cell.source).to_owned());
    cells.drain(usize::from(cells[0].1.source.is_empty())..).collect()
}

/// `json` with the cells of `code`. A cell that is as it was keeps every byte, and a changed one all but its source.
pub fn with_code(json: &str, code: &str) -> Result<String, String> {
    let (notebook, json) = (parse(json)?, if json.trim().is_empty() { EMPTY } else { json });
    let (old, tree) = (cells_of(&notebook)?, Code::parse(Language::named("json"), json.to_owned())?);
    let key = |parent, name: &str| tree.children(parent).rfind(|&id| tree.definitions[id].name() == name);
    let value = |id: DefinitionId| tree.definitions[id].body.clone();
    let list = key(None, "cells").ok_or("has no cells")?;
    let items: Vec<DefinitionId> = tree.children(Some(list)).collect();
    let step = lines::indent_at(json, tree.definitions[list].span.start);
    let line_end = if step.is_empty() { "" } else { lines::usual_end(json).unwrap_or("\n") };
    let layout = Layout { step, line_end };
    let (cells, mut taken, mut written) = (read_cells(code), vec![false; old.len()], Vec::new());
    for (index, (position, cell)) in cells.iter().enumerate() {
        let is_same = |at: usize, cell: &Cell| body(&old[at]) == body(cell);
        // A new cell may have been given the number of one that follows it.
        let is_claimed = |at: usize| {
            !is_same(at, cell) && cells[index + 1..].iter().any(|(it, later)| *it == Some(at) && is_same(at, later))
        };
        let position =
            position.filter(|&at| at < items.len() && !taken[at] && old[at].kind == cell.kind && !is_claimed(at));
        let Some((at, source)) = position.and_then(|at| Some((at, value(key(Some(items[at]), "source")?)?))) else {
            written.push(layout.write(&new_cell(cell, index, &notebook), 2));
            continue;
        };
        taken[at] = true;
        let span = &tree.definitions[items[at]].span;
        let lines = if is_same(at, cell) { json[source.clone()].to_owned() } else { layout.write(&source_of(cell), 3) };
        written.push([&json[span.start..source.start], &lines, &json[source.end..span.end]].concat());
    }
    let (span, spans) = (value(list).ok_or("has no cells")?, || items.iter().map(|&id| &tree.definitions[id].span));
    let between = items.get(1).map(|&id| &json[tree.definitions[items[0]].span.end..tree.definitions[id].span.start]);
    let written = written.join(between.unwrap_or(&format!(",{}", layout.new_line(2))));
    let text = match spans().next().zip(spans().next_back()) {
        Some((first, last)) => [&json[..first.start], &written, &json[last.end..]].concat(),
        None => format!(
            "{}[{}{written}{}]{}",
            &json[..span.start],
            layout.new_line(2),
            layout.new_line(1),
            &json[span.end..]
        ),
    };
    parse(&text).map(|_| text)
}

fn source_of(cell: &Cell) -> Value {
    cell.source.split_inclusive('\n').collect()
}

/// With its keys in the order that Jupyter writes them.
fn new_cell(cell: &Cell, position: usize, notebook: &Value) -> Value {
    let digest = Sha256::digest(format!("{position} {}", cell.source));
    let id: String = digest[..4].iter().map(|byte| format!("{byte:02x}")).collect();
    let mut value = json!({"cell_type": cell.kind, "execution_count": null, "id": id, "metadata": {}, "outputs": [], "source": source_of(cell)});
    // Cells have had ids since format 4.5, and may not have one before.
    let is_kept = |key: &str| match key {
        "id" => notebook["nbformat_minor"].as_u64() >= Some(5),
        "execution_count" | "outputs" => cell.kind == "code",
        _ => true,
    };
    value.as_object_mut().into_iter().for_each(|fields| fields.retain(|key, _| is_kept(key)));
    value
}

struct Layout<'a> {
    step: &'a str,
    line_end: &'a str,
}

impl Layout<'_> {
    fn new_line(&self, depth: usize) -> String {
        format!("{}{}", self.line_end, self.step.repeat(depth))
    }

    fn write(&self, value: &Value, depth: usize) -> String {
        let pretty = format!("{value:#}");
        let mut rows = pretty.lines().map(|row| (lines::leading_space(row).len() / 2, row.trim_start()));
        let first = rows.next().map_or("", |(_, row)| row).to_owned();
        rows.fold(first, |text, (level, row)| text + &self.new_line(depth + level) + row)
    }
}
