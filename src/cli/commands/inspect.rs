//! Looking before running: `validate`, `context` and `symbols`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::history;
use crate::cli::ui::print;
use crate::cli::{App, Exit};
use crate::error::{Error, Problem, Result};
use crate::project::{Project, RelPath};
use crate::propose::symbols::{self, Symbol};
use crate::run::{Options, TaskList, preview};
use crate::syntax::{Code, Language};
use crate::words;

pub fn validate(app: &App, tasks: &[String]) -> Result<Exit> {
    let mut list = TaskList::load(&app.project, &app.cancel, tasks, false)?;
    let connection = app.connect()?;
    let kind = preview::check_against_server(app.environment(&connection), &mut list)?;
    let errors = list.findings.check().err().map_or(Vec::new(), |error| error.problems);
    let exit_code = if errors.is_empty() { 0 } else { kind as Exit };
    let names: Vec<&str> = list.tasks.iter().map(|listed| listed.task.name.as_str()).collect();
    if app.global.json {
        let warnings = &list.findings.warnings;
        print::versioned(json!({"exit_code": exit_code, "tasks": names, "errors": errors, "warnings": warnings}));
        return Ok(exit_code);
    }
    list.findings.warnings.iter().for_each(print::warning);
    print::problems(&errors);
    let warnings = words::count(list.findings.warnings.len(), "warning");
    match errors.len() {
        0 => print::styled(print::GOOD, &format!("{}: valid, {warnings}", words::listing(names, 5))),
        errors => print::styled(print::BAD, &format!("{}, {warnings}", words::count(errors, "error"))),
    }
    Ok(exit_code)
}

pub fn context(app: &App, task: String, models: Vec<String>) -> Result<()> {
    let list = TaskList::load(&app.project, &app.cancel, &[task], false)?;
    list.findings.warnings.iter().for_each(print::warning);
    list.findings.check()?;
    let connection = app.connect()?;
    let preview = preview::of_last_task(app.environment(&connection), list, &Options { models, ..Options::default() })?;
    preview.unchecked.iter().for_each(|why| print::note(&format!("the window is assumed, because {why}")));
    if app.global.json {
        print::json(&preview);
        return Ok(());
    }
    preview.steps.iter().for_each(|step| print::plain(&format!("The task states: {step}")));
    for (index, request) in preview.requests.iter().enumerate() {
        print::styled(
            print::BOLD,
            &format!("=== Request {} for {}, about {} tokens", index + 1, request.about, request.tokens),
        );
        if !request.system.is_empty() {
            print::styled(print::DIM, "--- system");
            print::plain(&request.system);
        }
        print::styled(print::DIM, "--- user");
        match index {
            _ if let [[context, reply]] = &request.earlier[..] => {
                print::plain(context);
                print::styled(print::DIM, "--- assistant");
                print::plain(reply);
                print::styled(print::DIM, "--- user");
                print::plain(&request.question);
            }
            _ if preview.shared.is_empty() => print::plain(&request.question),
            0 => print::plain(&format!("{}\n\n{}", preview.shared, request.question)),
            _ => print::plain(&format!("[the same files as in request 1]\n\n{}", request.question)),
        }
        if let Some(begun) = &request.begun {
            print::styled(print::DIM, "--- assistant, to be continued");
            print::plain(begun);
        }
        if !request.choices.is_empty() {
            print::styled(
                print::DIM,
                "--- the answers that the schema allows; each place that is picked then gets a request of its own",
            );
            print::plain(&request.choices.join("\n"));
        }
    }
    history::print_boundary(&preview.sent, &preview.withheld);
    if !preview.policy.is_empty() {
        print::styled(print::BOLD, "\nPolicy");
        preview.policy.iter().for_each(|line| print::plain(&format!("  {line}")));
    }
    print::plain(&format!(
        "\nFor {} with a window of {} and {} planning (from {}); {} masked.",
        preview.model,
        preview.window,
        preview.planning.value.planning(),
        preview.planning.origin,
        words::count(preview.masked_tokens, "secret")
    ));
    Ok(())
}

pub fn symbols(app: &App, paths: &[PathBuf]) -> Result<()> {
    let mut symbols = Vec::new();
    for typed in paths {
        let tries = [app.project.start(), app.project.root()]
            .map(|folder| folder.join(typed.to_string_lossy().replace('\\', "/")));
        let path = tries.iter().find_map(|path| dunce::canonicalize(path).ok());
        let path = path.ok_or_else(|| {
            Error::usage(format!("{} does not exist", typed.display())).cure("Name a source file or a folder.")
        })?;
        match app.project.within_root(&path) {
            Some(inside) => symbols.extend(symbols_under(&app.project, &inside, Path::new(""))?),
            None => {
                let other = Project::open(if path.is_dir() { &path } else { path.parent().unwrap_or(&path) })?;
                symbols.extend(symbols_under(&other, &other.within_root(&path).unwrap_or_default(), other.root())?);
            }
        }
    }
    let row = |symbol: &Symbol| {
        vec![
            format!("{}:{}-{}", symbol.path, symbol.start_line, symbol.end_line),
            symbol.kind.label(),
            symbol.name.clone(),
        ]
    };
    match &symbols[..] {
        _ if app.global.json => print::json(&symbols),
        [] => print::note("there are no definitions here; a task can still name these files whole"),
        _ => print::table(&[], &symbols.iter().map(row).collect::<Vec<_>>()),
    }
    Ok(())
}

fn symbols_under(project: &Project, path: &RelPath, shown_root: &Path) -> Result<Vec<Symbol>> {
    if !project.absolute(path).is_dir() {
        return Ok(symbols_of(project, path, shown_root)?);
    }
    let files =
        project.source_files(path)?.into_iter().filter(|file| !file.is_link && Language::is_program(&file.path));
    Ok(files
        .filter_map(|file| symbols_of(project, &file.path, shown_root).map_err(|problem| print::warning(&problem)).ok())
        .flatten()
        .collect())
}

fn symbols_of(project: &Project, path: &RelPath, shown_root: &Path) -> Result<Vec<Symbol>, Problem> {
    let code = Code::of_file(path, project.read_text(path)?.map(|text| text.text).unwrap_or_default())?;
    Ok(symbols::of(&shown_root.join(path).display().to_string(), &code, |_| true))
}
