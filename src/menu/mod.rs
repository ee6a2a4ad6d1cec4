//! The menu. Each screen gathers what a command needs and then calls that command.

mod models;
mod projects;
mod record;
mod result;
mod tasks;

use crate::cli::commands::history;
use crate::cli::commands::status::{self, Overview};
use crate::cli::ui::{ask, print};
use crate::cli::{App, Exit};
use crate::error::{Kind, Result};
use crate::project::user;

type Screen = fn(&mut App) -> Result<()>;

const SCREENS: &[(&str, Screen)] = &[
    ("Run", |app| tasks::run(app)),
    ("Edit from a sentence", |app| tasks::edit(app)),
    ("New task", |app| tasks::create(app)),
    ("Draft a task from a goal", |app| tasks::draft(app)),
    ("Fix a failing command", |app| tasks::fix(app)),
    ("Validate", |app| tasks::validate(app)),
    ("Undo", |app| record::undo_last(app)),
    ("Redo", |app| record::reverse(app, None)),
    ("History", |app| record::browse(app)),
    ("Usage by model", |app| history::usage(app)),
    ("Models", |app| models::manage(app)),
    ("Init or switch project", projects::switch),
    ("Status", |app| status::status(app)),
];

pub fn open(mut app: App) -> Result<Exit> {
    app.cancel.catch_signals();
    user::remember_project(app.project.root());
    let labels: Vec<&str> = SCREENS.iter().map(|(label, _)| *label).chain(["Exit"]).collect();
    let mut header = Vec::new();
    loop {
        // Shown again only when it has changed, so that a result stays in view above the menu.
        let rows = header_rows(&app);
        if rows != header {
            print::styled(print::BOLD, &format!("\ninlane {}", env!("CARGO_PKG_VERSION")));
            print::table(&[], &rows);
            header = rows;
        }
        app.cancel.check()?;
        let Some((_, screen)) = ask::one_of("What next?", &labels)?.and_then(|index| SCREENS.get(index)) else {
            return Ok(0);
        };
        let outcome = screen(&mut app);
        app.cancel.next_run();
        match outcome {
            Err(error) if error.kind == Kind::Interrupted => return Err(error),
            Err(error) => print::error(&error),
            Ok(()) => {}
        }
        app.cancel.check()?;
        // The user may have edited inlane.yaml meanwhile, and a screen may have.
        match App::open(app.project.start(), &app.global, &app.cancel) {
            Ok(fresh) => app = fresh,
            Err(error) => print::error(&error),
        }
    }
}

fn header_rows(app: &App) -> Vec<Vec<String>> {
    let mut rows = Overview::of(app)
        .map_or_else(|error| vec![vec!["Problem".to_owned(), error.cause().to_owned()]], |overview| overview.rows());
    rows[0][1] = projects::tail(&rows[0][1], 12);
    rows
}
