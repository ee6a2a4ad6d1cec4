//! One prompt: an edit of what is attached, a follow-up on the last one, or a command.

use std::path::Path;

use serde_json::{Value, json};

use super::attachments::{self, Attached};
use super::editor::Editor;
use crate::error::{Error, Findings, Kind, Result};
use crate::journal::record::{Outcome, Record};
use crate::journal::{Journal, Selection};
use crate::project::Project;
use crate::propose::places::TypedPlace;
use crate::propose::{question, ranked};
use crate::run::TaskList;
use crate::run::inquiry::{self, Against};
use crate::scope::Gate;
use crate::serve::backend::Backend;
use crate::task::{Proposal, ProposedEntry, Task};
use crate::words;

/// What a session keeps from one prompt to the next.
#[derive(Clone, Default)]
pub struct Memory {
    places: Vec<String>,
    /// The last run on those places.
    last: Option<u64>,
    /// Its change was rejected, cancelled or held back by unsaved text.
    is_rejected: bool,
    /// The runs that it has written and not undone, in order.
    written: Vec<u64>,
}

pub fn commands() -> Value {
    json!([
        {"name": "ask", "description": "Answer a question on the code, and change nothing", "input": {"hint": "the question"}},
        {"name": "review", "description": "List what is wrong with the uncommitted changes"},
        {"name": "undo", "description": "Take this session's last change back"},
    ])
}

pub fn take(
    backend: &Backend,
    folder: &Path,
    blocks: &[Value],
    memory: &mut Memory,
    editor: &mut Editor,
) -> Result<()> {
    let (project, cancel) = (&Project::open(folder)?, &editor.cancel.clone());
    editor.project = Some(project.clone());
    let attached = attachments::read(project, blocks)?;
    let words = attached.words.trim();
    match words.split_once(char::is_whitespace).unwrap_or((words, "")) {
        ("", _) | ("/ask", "") => Err(Error::usage("Say what you want, in a sentence.")),
        ("/ask", words) => {
            let task = question::task(
                project,
                words,
                if attached.places.is_empty() { &memory.places } else { &attached.places },
                &[],
            )?;
            backend.with(project, cancel, |environment, options| {
                inquiry::ask(environment, &task, &options, editor).map(drop)
            })
        }
        ("/review", words) => {
            let task = question::task(
                project,
                if words.is_empty() { question::REVIEW } else { words },
                &attached.places,
                &[],
            )?;
            let report = backend.with(project, cancel, |environment, options| {
                inquiry::review(environment, &task, &Against::LastCommit, &options, editor)
            })?;
            editor.say(&report.in_words().replace('\n', "\n\n"));
            Ok(())
        }
        ("/undo", _) => {
            let run = *memory.written.last().ok_or_else(|| Error::usage("This session has no change to take back."))?;
            let journal = Journal::open(project)?;
            let reversal = journal.plan_undo(Selection { run: Some(run), whole_plan: false })?;
            reversal.files().try_for_each(|(path, _)| editor.check_is_saved(project, path))?;
            journal.apply(&reversal, false)?;
            memory.written.pop();
            editor.say(&format!("Undid run {run}."));
            Ok(())
        }
        (command, _) if command.strip_prefix('/').is_some_and(|name| name.chars().all(char::is_alphabetic)) => {
            Err(Error::usage(format!("There is no command {command}."))
                .cure("There are /ask, /review and /undo. Any other prompt edits."))
        }
        _ => edit(backend, project, attached, memory, editor),
    }
}

fn edit(
    backend: &Backend,
    project: &Project,
    attached: Attached,
    memory: &mut Memory,
    editor: &mut Editor,
) -> Result<()> {
    let (cancel, words) = (&editor.cancel.clone(), attached.words.trim());
    let list = match memory.last.filter(|_| attached.places.is_empty() || attached.places == memory.places) {
        Some(run) if memory.is_rejected => TaskList::instead(project, cancel, run, words)?,
        Some(run) => TaskList::again(project, cancel, Some(run), words, &[])?,
        None => {
            let mut proposal = Proposal {
                prompt: words.to_owned(),
                write: TypedPlace::entries_of(project, &attached.places)?,
                ..Proposal::default()
            };
            // A locked file is attached to be read.
            let gate = Gate::new(project, &[], &mut Findings::default());
            let is_locked = |entry: &mut ProposedEntry| {
                project.relative(&entry.path).is_ok_and(|path| gate.lock_on(&path).is_some())
            };
            proposal.read = proposal.write.extract_if(.., is_locked).collect();
            proposal.keep_reading_of(project);
            if proposal.write.is_empty() {
                proposal.write = agree_on_grant(project, &proposal, editor)?;
            }
            proposal.write.iter_mut().for_each(|entry| entry.imports = true);
            (memory.places, memory.last) = (attached.places.clone(), None);
            TaskList::of(project, cancel, Task::parse("<editor>", &proposal.to_yaml())?)?
        }
    };
    let outcome = backend.run(project, cancel, list, false, editor);
    editor.close_call(outcome.as_ref().is_ok_and(|record| record.outcome == Outcome::Done));
    let record = outcome?;
    (memory.last, memory.is_rejected) = (Some(record.id), editor.has_refused || record.outcome == Outcome::Interrupted);
    memory.written.extend(record.stands().then_some(record.id));
    editor.say(&summary(&record));
    Ok(())
}

/// Ranking alone authorises nothing, so nothing is sent before the user agrees.
fn agree_on_grant(project: &Project, proposal: &Proposal, editor: &mut Editor) -> Result<Vec<ProposedEntry>> {
    let mut suggestions = ranked::suggest(project, &Task::parse("<editor>", &proposal.to_yaml())?)?;
    suggestions.retain(|suggestion| suggestion.is_granted);
    let declined =
        |cause: &str| Error::new(Kind::Declined, cause).cure("Attach the files or the selection that may change.");
    if suggestions.is_empty() {
        return Err(declined("Nothing that may change fits the prompt."));
    }
    let reasons: Vec<String> =
        suggestions.iter().map(|it| format!("- {} (for {})", it.path, it.names.join(", "))).collect();
    let call = json!({
        "title": format!("Let the model work on {}", words::listing(suggestions.iter().map(|it| it.path.as_str()), 3)),
        "kind": "other",
        "content": [{"type": "content", "content": {"type": "text", "text": reasons.join("\n")}}],
        "locations": suggestions.iter().map(|it| json!({"path": project.absolute(&it.path)})).collect::<Value>(),
    });
    if !editor.is_allowed(call)? {
        return Err(declined("Nothing was granted."));
    }
    editor.close_call(true);
    Ok(suggestions.iter().map(|it| ProposedEntry { path: it.path.to_string(), ..ProposedEntry::default() }).collect())
}

fn summary(record: &Record) -> String {
    let files = words::count(record.changed_files.len(), "file");
    let outcome = match record.outcome {
        Outcome::Done if record.verified => format!("{files} changed and verified. /undo takes it back."),
        Outcome::Done => format!("{files} changed, not verified. /undo takes it back."),
        outcome if record.changed_files.is_empty() => format!("{}, no file changed.", outcome.label()),
        outcome => format!("{}, {files} not restored.", outcome.label()),
    };
    let remarks = record
        .errors
        .iter()
        .map(ToString::to_string)
        .chain(record.warnings.iter().map(|it| it.message.clone()))
        .chain(record.doubts.iter().cloned());
    remarks.chain([format!("Run {}: {outcome}", record.id)]).collect::<Vec<_>>().join("\n\n")
}
