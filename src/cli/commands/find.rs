//! `find`: the likeliest definitions for a text.

use std::io::Read;

use crate::cli::App;
use crate::cli::ui::print;
use crate::error::{Doing, Error, Result};
use crate::limits;
use crate::propose::ranked;

/// A pasted log may hold any bytes.
fn read_input() -> Result<String> {
    let mut bytes = Vec::new();
    std::io::stdin().take(limits::TASK_BYTES as u64 + 1).read_to_end(&mut bytes).doing("read standard input")?;
    if bytes.len() > limits::TASK_BYTES {
        let cause = format!("the text is larger than the limit of {} MiB", limits::TASK_BYTES >> 20);
        return Err(Error::usage(cause).cure("Give only the part that describes the fault."));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

pub fn find(app: &App, words: &[String], limit: usize) -> Result<()> {
    let text = if words == ["-"] { read_input()? } else { words.join(" ") };
    let found = ranked::find(&app.project, &text, limit)?;
    if found.is_empty() {
        print::note("nothing fits these words; try a name from the code, or the text of an error");
    }
    if app.global.json {
        print::json(&found);
    } else {
        let row = |it: &ranked::Found| vec![format!("{}:{}-{}", it.path, it.start_line, it.end_line), it.name.clone()];
        print::table(&[], &found.iter().map(row).collect::<Vec<_>>());
    }
    Ok(())
}
