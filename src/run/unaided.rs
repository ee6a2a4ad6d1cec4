//! A rename, a move or a removal that the user has spelled out. A model is looked for only if there is a question.

use super::asker::Asker;
use super::context::RunContext;
use super::fit::Purpose;
use super::worker::WorkOptions;
use super::{Event, closing, refactors};
use crate::error::{Error, Result};
use crate::intent::Step;
use crate::intent::closing::inspect;
use crate::journal::record::{StepOutcome, StepRecord};
use crate::scope::Workspace;

/// Makes the change in `files`, and fails unless it is whole.
pub fn carry_out(
    run: &mut RunContext,
    files: &mut Workspace,
    order: &Step,
    model: &str,
    options: WorkOptions,
) -> Result<()> {
    let (scope, before) = (&run.prepared.scope, files.clone());
    run.observer.event(Event::Planned(&[order.text(files).as_str().to_owned()]));
    run.record.attempts = 1;
    run.record.steps.push(StepRecord { outcome: StepOutcome::Failed, ..order.record(files, 1) });
    if refactors::perform(run, files, order)? == Some(false) {
        files.restore(&before);
        let cause = format!(
            "could not {}: inlane cannot mend the imports of that language by itself",
            order.text(files).as_str()
        );
        return Err(
            Error::failed(cause).cure("Have a model do it with `inlane edit`, and grant the files that use it.")
        );
    }
    run.record.steps[0].outcome = StepOutcome::Changed;
    for file in
        files.ids().filter(|&file| files[file].is_changed() && !files.is_only_refactored(file)).collect::<Vec<_>>()
    {
        let inherited = files.as_in(&before, file);
        closing::drop_orphaned_imports(run, &mut files[file], inherited.code());
    }
    let inspection = inspect(scope, files);
    let is_broken = inspection.broken().any(|end| options.answers_for(end));
    if !is_broken && files.refactors().iter().any(|it| it.has_questions()) {
        let found = run.environment.server.model(model).map_err(|why| refactors::unanswered(files, &why))?;
        run.record.models.push(model.to_owned());
        let mut asker = Asker::new(run.environment, run.prepared, found, Purpose::Change, run.record, run.observer)?;
        refactors::ask_what_is_unknown(&mut asker, files, 1)?;
    }
    // No model looks at these here, so nothing settles them.
    let mut inspection = inspection;
    inspection.loose_ends.iter_mut().for_each(|end| end.step = None);
    closing::judge(run, files, &inspection, false, options).map_or(Ok::<(), Error>(()), Err)
}
