//! Finds the definitions that a task names in a file, or says why that cannot be done with certainty.

use crate::error::Problem;
use crate::project::RelPath;
use crate::project::form::Written;
use crate::syntax::{Code, DefinitionId, Name, NameError, Span, contains, lines};
use crate::words;

/// The definitions that a ban or lock covers. It is refused where some of that text might lie outside them.
pub fn find_covered(path: &RelPath, code: &Code, written: &Written<String>) -> Result<Vec<DefinitionId>, Problem> {
    let name = Name::parse(&written.value, code);
    if code.language.is_none_or(|language| language.rules.definitions.is_empty()) {
        let is_there = words::mentions(&code.text, name.last());
        let why = "inlane knows no definitions in such files";
        return if is_there { Err(unsure(path, written, why, "Ban the whole file.")) } else { Ok(Vec::new()) };
    }
    let ids = code.covered_by(&name);
    let hides_name = |fault: &&Span| {
        words::mentions(
            &code.text[lines::start(&code.text, fault.start)..lines::end(&code.text, fault.end)],
            name.last(),
        )
    };
    let fault = code.faults.iter().find(hides_name).or_else(|| ids.iter().find_map(|&id| blurring_fault(code, id)));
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
    let name = &written.value;
    let problem = match error {
        _ if code.language.is_none_or(|language| language.rules.definitions.is_empty()) => {
            Problem::new(format!("inlane knows no definitions in files like {path}, so it cannot find `{name}`"))
                .cure("Name the whole file instead.")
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
    };
    problem.at(&written.place)
}
