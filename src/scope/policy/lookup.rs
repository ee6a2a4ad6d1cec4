//! Finds the definitions that a task names in a file, or says why that cannot be done with certainty.

use crate::error::Problem;
use crate::project::RelPath;
use crate::project::form::Written;
use crate::syntax::{Code, DefinitionId, Name, NameError, Span, contains, lines};
use crate::words;

/// The definitions that a ban or lock covers. It is refused where some of that text might lie outside them.
pub fn find_covered(path: &RelPath, code: &Code, written: &Written<String>) -> Result<Vec<DefinitionId>, Problem> {
    let name = Name::parse(&written.value, code);
    let ids = code.covered_by(&name);
    if code.language.is_none() && ids.is_empty() && name.is_range_of_lines() {
        return Err(unsure(path, written, "the file is shorter, or another range crosses it", "Correct the numbers."));
    }
    // The name may be that of code inside the text, as in a page's script.
    if !code.is_program() && ids.is_empty() && words::mentions(&code.text, name.last()) {
        let cure = "Name a part that `inlane symbols` lists, or ban the whole file.";
        return Err(unsure(path, written, "no part of it has that name", cure));
    }
    let hides_name = |fault: &&Span| {
        words::mentions(
            &code.text[lines::start(&code.text, fault.start)..lines::end(&code.text, fault.end)],
            name.last(),
        )
    };
    let is_uncovered = |span: &&Span| !ids.iter().any(|&id| contains(&code.definitions[id].span, span));
    let mut unread = code.faults.iter().chain(code.unparsed.iter().filter(is_uncovered));
    let fault = unread.find(hides_name).or_else(|| ids.iter().find_map(|&id| blurring_fault(code, id)));
    fault.map_or(Ok(ids), |fault| {
        let why = format!("line {} does not parse", lines::number(&code.text, fault.start));
        Err(unsure(path, written, &why, "Mend the file, or ban all of it."))
    })
}

/// Also refused where part of a variable's value is given later, as in `KEYS["live"] = "..."`.
pub fn find_banned(path: &RelPath, code: &Code, written: &Written<String>) -> Result<Vec<DefinitionId>, Problem> {
    let ids = find_covered(path, code, written)?;
    let covered = || ids.iter().map(|&id| &code.definitions[id]);
    let adds_to_value = |assignment: &&Span| {
        let assigned = words::identifiers(code.slice(assignment)).next();
        covered().any(|d| d.kind.is_value() && d.parent.is_none() && assigned == Some(d.name()))
            && covered().all(|d| !contains(&d.span, assignment))
    };
    let Some(assignment) = code.assignments.iter().find(adds_to_value) else { return Ok(ids) };
    let why = format!("line {} assigns to it too", lines::number(&code.text, assignment.start));
    Err(unsure(path, written, &why, "Set it in one statement, or ban the whole file."))
}

fn unsure(path: &RelPath, written: &Written<String>, why: &str, cure: &str) -> Problem {
    Problem::new(format!("cannot tell where `{}` ends in {path}: {why}", written.value)).cure(cure).at(&written.place)
}

/// A fault in the definition or just after it, or any later one when its body seems to go on.
fn blurring_fault(code: &Code, id: DefinitionId) -> Option<&Span> {
    let span = &code.definitions[id].span;
    let rest = lines::next(&code.text, code.definitions[id].with_comments.end);
    let next_text = lines::trimmed(&code.text, rest..code.text.len()).start;
    let goes_on = lines::indent_at(&code.text, next_text).len() > lines::indent_at(&code.text, span.start).len();
    let next_definition = code.definitions.iter().map(|next| next.span.start).find(|&start| start >= span.end);
    let reach = next_definition.filter(|_| !goes_on).unwrap_or(code.text.len() + 1);
    code.faults.iter().find(|fault| fault.end >= span.start && fault.start < reach)
}

pub fn name_problem(path: &RelPath, code: &Code, written: &Written<String>, error: NameError) -> Problem {
    unknown_name(path, code, &written.value, error).at(&written.place)
}

pub fn unknown_name(path: &RelPath, code: &Code, name: &str, error: NameError) -> Problem {
    match error {
        _ if code.language.is_none() => {
            Problem::new(format!("inlane knows no definitions in files like {path}, so it cannot find `{name}`"))
                .cure("Name the whole file instead, or lines that it has, as in `lines 10-20`.")
        }
        NameError::Unknown { advice } => {
            let fault = code.faults.first().map(|fault| lines::number(&code.text, fault.start));
            let note = fault.map_or(String::new(), |line| format!(" Line {line} of it does not parse."));
            Problem::new(format!("{path} has no definition `{name}`")).cure(advice + &note)
        }
        NameError::Ambiguous { choices } => {
            Problem::new(format!("`{name}` names {} definitions in {path}", choices.len()))
                .cure(format!("Write one of: {}", words::listing(&choices, 20)))
        }
    }
}
