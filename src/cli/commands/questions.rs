//! `ask` and `review`.

use serde_json::json;

use super::models;
use crate::cli::App;
use crate::cli::ui::print;
use crate::cli::ui::progress::Progress;
use crate::error::Result;
use crate::run::inquiry::{self, Against, Cost};
use crate::run::{Connection, Options};
use crate::task::Task;

/// After the offers to start the server, or to use another model.
fn connect(app: &App, task: &Task, models: Vec<String>) -> Result<(Connection, Options)> {
    app.cancel.catch_signals();
    let (connection, options) = (app.connect()?, Options { models, ..Options::default() });
    let wanted = app.environment(&connection).ladder(task, &options);
    let instead = models::offer_help(app, &connection, &wanted[..1], !options.models.is_empty())?;
    Ok((connection, Options { models: instead.map_or(options.models, |name| vec![name]), ..Options::default() }))
}

fn print_cost(cost: &Cost) {
    let cached = cost.tokens_cached.map_or(String::new(), |tokens| format!(" ({tokens} from the cache)"));
    print::aside(
        print::DIM,
        &format!("{}: {} tokens read{cached}, {} written", cost.model, cost.tokens_read, cost.tokens_written),
        "",
    );
}

pub fn ask(app: &App, task: &Task, models: Vec<String>) -> Result<()> {
    let (connection, options) = connect(app, task, models)?;
    let answer =
        inquiry::ask(app.environment(&connection), task, &options, &mut Progress::new(&app.cancel, app.global.json))?;
    if app.global.json {
        print::versioned(json!(answer))
    } else {
        print_cost(&answer.cost)
    }
    Ok(())
}

pub fn review(app: &App, task: &Task, against: &Against, models: Vec<String>) -> Result<()> {
    let (connection, options) = connect(app, task, models)?;
    let report =
        inquiry::review(app.environment(&connection), task, against, &options, &mut Progress::new(&app.cancel, true))?;
    if app.global.json {
        print::versioned(json!(report));
    } else {
        print::plain(&report.in_words());
        if !report.reviewed.is_empty() {
            print_cost(&report.cost);
        }
    }
    Ok(())
}
