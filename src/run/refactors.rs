//! The steps that inlane does from the files' own bytes, and the questions that they leave for a model.

use super::asker::Asker;
use super::context::RunContext;
use crate::dialect::uses::{self, Use};
use crate::error::{Error, Problem, Result};
use crate::intent::{Action, Step};
use crate::refactor::{self, Target};
use crate::scope::{Leftover, Refactored, Standing, Workspace};
use crate::splice::Refusal;
use crate::syntax::lines;
use crate::tokens::Budget;
use crate::words;

const MOST_USES_IN_A_QUESTION: usize = 25;
const MOST_LISTED: usize = 20;

/// Whether the imports are right afterwards. `None` for a step that needs the model.
pub fn perform(run: &mut RunContext, files: &mut Workspace, step: &Step) -> Result<Option<bool>> {
    let (scope, text) = (&run.prepared.scope, step.text(files));
    let failure = |refusal: Refusal| {
        Error::failed(format!("could not {}: {}", text.as_str(), refusal.obstacle())).cure(refusal.cure())
    };
    match (&step.action, step.place.definition_in(files[step.file].code())) {
        (Action::Remove, _) => refactor::remove(scope, files, step.file, &step.place).map_err(failure)?,
        (Action::Rename(Some(name)), Some(id)) => {
            let target = Target { file: step.file, id, member: step.member.as_ref() };
            refactor::rename(scope, files, target, name.as_str()).map_err(failure)?
        }
        (Action::Move(Some(to)), Some(id)) => {
            let name = files[step.file].code().definitions[id].name().to_owned();
            let moved = refactor::relocate(scope, files, step.file, id, *to).map_err(failure)?;
            note_on_move(&name, &moved.along).into_iter().for_each(|note| run.note(note));
            return Ok(Some(moved.are_imports_mended));
        }
        _ => return Ok(None),
    }
    Ok(Some(true))
}

pub fn note_on_move(name: &str, along: &[String]) -> Option<String> {
    let others = words::listing(along, 8);
    (!along.is_empty())
        .then(|| format!("{others} moved with `{name}`, since the two files would otherwise import each other"))
}

/// Puts to the model what the renames so far could not prove, and acts on its answers.
pub fn ask_what_is_unknown(asker: &mut Asker, files: &mut Workspace, attempt: u32) -> Result<()> {
    while let Some(at) = files.refactors().iter().position(|it| it.has_questions()) {
        let refactored = Refactored::clone(&files.refactors()[at]);
        let failure = |cause: String| Error::failed(format!("could not rename {}: {cause}", refactored.title.as_str()));
        if let Some(doubt) = refactored.doubt
            && asker.choose("what relies on the name", uses::is_relied_on(&refactored, doubt), attempt)?[0] > 0
        {
            return Err(failure(format!("{doubt}, and the model says that it is relied on"))
                .cure("Keep the name, or change it by hand."));
        }
        let chosen = chosen_uses(asker, files, &refactored, attempt)?;
        refactor::finish(files, at, &chosen).map_err(|refusal| failure(refusal.obstacle()))?;
    }
    Ok(())
}

/// The positions of the leftovers that the model says mean the definition.
fn chosen_uses(asker: &mut Asker, files: &Workspace, refactored: &Refactored, attempt: u32) -> Result<Vec<usize>> {
    let by_path = files.by_path();
    let open = refactored.leftovers.iter().enumerate().filter_map(|(position, leftover)| {
        let file = *by_path.get(&leftover.source.path).filter(|_| leftover.standing == Standing::ToAsk)?;
        let copy = &files[files.successor(file)];
        Some((position, copy, leftover.span_in(&copy.code().text)?))
    });
    let (mut open, mut chosen) = (open.peekable(), Vec::new());
    while open.peek().is_some() {
        let (mut budget, mut positions, mut batch) = (Budget(asker.fit().budgets.places), Vec::new(), Vec::new());
        while let Some((position, copy, span)) = open.peek().filter(|_| batch.len() < MOST_USES_IN_A_QUESTION) {
            let hidden = || {
                Error::failed(format!(
                    "{} has `{}` beside a secret, so it cannot be asked about",
                    copy.path(),
                    refactored.name
                ))
            };
            let next = Use::new(copy, span, batch.len() + 1)
                .ok_or_else(|| hidden().cure("Change that place by hand first."))?;
            if !budget.spend(next.tokens()) && !batch.is_empty() {
                break;
            }
            positions.push(*position);
            batch.push(next);
            open.next();
        }
        let about = format!("what `{}` means in {}", refactored.name, words::count(batch.len(), "place"));
        let answer = asker.choose(&about, uses::which_mean_it(refactored, &batch), attempt)?;
        chosen.extend(answer.into_iter().filter(|&at| at > 0).map(|at| positions[at - 1]));
    }
    Ok(chosen)
}

/// For a run that has no model to ask. `why` says why not.
pub fn unanswered(files: &Workspace, why: &Error) -> Error {
    let mut problems = Vec::new();
    for refactored in files.refactors() {
        let doubt = |doubt| format!("{} may have to keep its name: {doubt}", refactored.title.as_str());
        problems.extend(refactored.doubt.map(doubt).map(Problem::new));
        let open: Vec<&Leftover> = refactored.leftovers.iter().filter(|it| it.standing == Standing::ToAsk).collect();
        let describe = |it: &&Leftover| {
            let line = words::headline(lines::around(&it.source.code.text, it.span.start).trim(), 100);
            Problem::new(format!("{}:{} may or may not mean `{}`: {line}", it.source.path, it.line(), refactored.name))
        };
        problems.extend(open.iter().take(MOST_LISTED).map(describe));
        problems.extend(
            (open.len() > MOST_LISTED).then(|| Problem::new(format!("and so may {} more", open.len() - MOST_LISTED))),
        );
    }
    let cause = format!("only a reader can tell, and no model is at hand: {}", why.cause());
    problems.push(
        Problem::new(cause)
            .cure("Start the model's server, or write what was proved with `inlane apply` and do the rest by hand."),
    );
    Error { problems, ..Error::failed("") }
}

/// Says where the old names still stand in text that no program reads, or that the model has left.
pub fn note_mentions(run: &mut RunContext, files: &Workspace) {
    for refactored in files.refactors() {
        let mentions: Vec<&Leftover> =
            refactored.leftovers.iter().filter(|it| it.standing == Standing::Mention).collect();
        let in_files = mentions.chunk_by(|a, b| a.source.path == b.source.path);
        let places = in_files.map(|all| match all.len() {
            1 => format!("{}:{}", all[0].source.path, all[0].line()),
            count => format!("{}:{} ({count} times)", all[0].source.path, all[0].line()),
        });
        if !mentions.is_empty() {
            run.note(format!("the word `{}` is still in {}", refactored.name, words::listing(places, MOST_LISTED)));
        }
    }
}
