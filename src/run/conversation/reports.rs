//! The facts that the model is told: what has landed, what is left undone, and why a reply went back.

use super::changes;
use super::turns::Conversation;
use crate::dialect::conversation::wording::{self, list};
use crate::dialect::remark_on;
use crate::intent::closing::Inspection;
use crate::intent::{LooseEnd, Origin, Severity, Step, at_fault};
use crate::journal::record::{Warning, WarningKind};
use crate::project::RelPath;
use crate::run::checks::verify::Failure;
use crate::scope::{FileId, Place, Released, Workspace, fill};
use crate::splice::Refusal;
use crate::tokens::Budget;
use crate::wire::Reply;
use crate::words;

const MOST_LISTED: usize = 30;

impl Conversation<'_> {
    pub(super) fn what_landed(&self, before: &Workspace) -> Released {
        let texts =
            changes::between(before, &self.files).iter().map(|change| change.text(&self.files)).collect::<Vec<_>>();
        let more = Released::fixed(if texts.len() > MOST_LISTED { "- and more" } else { "" });
        Released::join([&list("Written:", &texts[..texts.len().min(MOST_LISTED)]), &more], "\n")
    }

    /// inlane writes the imports of a move, and keeps no name in its old file that nothing there uses.
    pub(super) fn imports_since(&self, before: &Workspace) -> Released {
        let mut budget = Budget(self.asker.fit().budgets.look_up);
        let section = |file: FileId| {
            let (copy, imports) = (&self.files[file], Place::Imports.shown(&self.files[file]));
            let section = wording::code(copy, &Place::Imports, &imports);
            (imports != Place::Imports.shown(&self.files.as_in(before, file)) && budget.spend(section.tokens()))
                .then_some(section)
        };
        let heading =
            Released::fixed("What has moved can be imported from its old file only if that file now imports it.");
        Released::join(
            &std::iter::once(heading).chain(self.files.ids().filter_map(section)).collect::<Vec<_>>(),
            "\n\n",
        )
    }

    /// The code of those places that the model has not seen as they are now, as far as `room` goes.
    pub(super) fn unseen_code<'p>(&self, places: impl Iterator<Item = (FileId, &'p Place)>, room: usize) -> Released {
        let (mut budget, mut sections) = (Budget(room), Vec::new());
        for (file, place) in places {
            let text = place.as_in_file(&self.files[file]);
            let section = wording::code(&self.files[file], place, &text);
            if !self.transcript.has_seen(&text) && !sections.contains(&section) && budget.spend(section.tokens()) {
                sections.push(section);
            }
        }
        Released::join(&sections, "\n\n")
    }

    /// With what the task names and is still not there.
    pub(super) fn inspect(&mut self) -> Inspection {
        let prepared = self.asker.prepared;
        let mut inspection = self.options.inspect(&prepared.scope, &mut self.files);
        for step in prepared.stated.steps.iter().filter(|step| step.origin == Origin::Task) {
            let copy = &self.files[step.file];
            let is_wanted = match &step.place {
                Place::File if copy.is_new_file() && !copy.is_changed() => {
                    words::mentions(prepared.scope.prompt.as_str(), copy.path().stem())
                }
                Place::New(new)
                    if let Some(name) = new.name.as_ref().filter(|name| copy.names_to_add().any(|it| it == *name)) =>
                {
                    words::mentions(
                        prepared.scope.prompt.as_str(),
                        name.as_str().rsplit(['.', ':']).next().unwrap_or(""),
                    )
                }
                _ => continue,
            };
            let warning =
                Warning::new(WarningKind::NotAdded, format!("{} has not been written", step.place.describe(copy)));
            inspection.loose_ends.push(LooseEnd {
                warning: warning.at(copy.path(), None),
                reason: Released::fixed("It has not been written."),
                step: Some(step.clone()),
                // The grant allows it. Only a prompt that names it too is known to want it.
                severity: if is_wanted { Severity::Broken } else { Severity::Suspect },
                denial: None,
            });
        }
        for (path, denial) in &self.denied_files {
            let warning =
                Warning { path: Some(path.clone()), ..Warning::new(WarningKind::NeedsFile, denial.cause(path)) };
            let end = LooseEnd::new(warning, Released::default(), None, Severity::Broken);
            inspection.loose_ends.push(LooseEnd { denial: Some(*denial), ..end });
        }
        inspection
    }

    pub(super) fn tell_of<'e>(&self, ends: impl Iterator<Item = &'e LooseEnd>) -> Released {
        let ends: Vec<&LooseEnd> = ends.filter(|end| !end.reason.is_empty()).take(MOST_LISTED).collect();
        let row = |end: &&LooseEnd| match (&end.step, end.warning.kind, end.severity) {
            (_, WarningKind::UnknownName, _) => {
                let copy = self.files.iter().find(|copy| Some(copy.path().as_str()) == end.warning.path.as_deref());
                let wording = if end.step.is_some() {
                    "{}: {}"
                } else {
                    "{}: {} You may not add imports there, so do without it if you can."
                };
                fill(wording, &[&copy.map(|copy| copy.source().label()).unwrap_or_default(), &end.reason])
            }
            (Some(step), _, Severity::Unsure) => fill("{} may be concerned: {}", &[&self.title(step), &end.reason]),
            (Some(step), ..) => fill("{}: {}", &[&self.title(step), &end.reason]),
            (None, WarningKind::UnusedImport | WarningKind::NeedsFile, _) => end.reason.clone(),
            (None, _, Severity::Unsure) => Released::default(),
            (None, ..) => {
                let path = end.warning.path.as_deref().and_then(RelPath::parse);
                let home = path.and_then(|path| self.asker.prepared.scope.label_if_visible(&self.files, &path));
                let holder = home.map_or(Released::fixed("Code"), |path| fill("Code in {}", &[&path]));
                fill(
                    "{} that you may not change relies on what was there before. {}",
                    &[&holder, &first_sentence(&end.reason)],
                )
            }
        };
        let mut rows: Vec<Released> = Vec::new();
        ends.iter().map(row).for_each(|row| rows.extend((!row.is_empty() && !rows.contains(&row)).then_some(row)));
        let places = ends.iter().filter_map(|end| end.step.as_ref()).map(|step| (step.file, &step.place));
        let code = self.unseen_code(places, self.asker.fit().budgets.look_up);
        Released::join([&list("Still open:", &rows), &code], "\n\n")
    }

    fn title(&self, step: &Step) -> Released {
        wording::title(&self.files[step.file], &step.place)
    }

    /// `remark` has the output. The code that it points at comes along.
    pub(super) fn tell_of_failure(&mut self, failure: Option<&Failure>, remark: &Released) -> Released {
        let output = failure.map_or("", |failure| &failure.output);
        self.files.open_blamed(&self.asker.prepared.scope, output);
        let blamed: Vec<Step> = self.files.ids().flat_map(|file| at_fault(&self.files, file, output)).collect();
        let code =
            self.unseen_code(blamed.iter().map(|step| (step.file, &step.place)), self.asker.fit().budgets.look_up);
        Released::join([&code, remark], "\n\n")
    }

    pub(super) fn tell_of_refusal(&mut self, refusal: &Refusal, reply: &Reply) -> Released {
        let quoted = match refusal {
            Refusal::Anchor { line, .. } | Refusal::Syntax { line } => self.transcript.quote(line),
            _ => None,
        };
        let remark = match refusal {
            Refusal::NoCode => Released::fixed(wording::NO_ACTION),
            Refusal::Missing => {
                Released::fixed("Your block has none of the definitions that you may change, under its name.")
            }
            Refusal::Diff | Refusal::Incomplete => remark_on(&Refusal::NoPlace, reply, &Released::default()),
            _ => remark_on(refusal, reply, &quoted.unwrap_or_default()),
        };
        let way_out = match refusal {
            Refusal::NeedsImport { .. }
            | Refusal::NeedsHelper { .. }
            | Refusal::Breach(_)
            | Refusal::Name { .. }
            | Refusal::Refactor { .. } => "If the task cannot be done without that, reply `cannot:` with the reason.",
            _ => "",
        };
        let again = Released::fixed(if matches!(refusal, Refusal::NoCode | Refusal::NoLookUpsLeft) {
            ""
        } else {
            wording::NOTHING_LANDED
        });
        let file = fill("In {}:", &[&self.refused_in.take().unwrap_or_default()]);
        Released::join([&file, &remark, &again, &Released::fixed(way_out)], " ")
    }
}

fn first_sentence(text: &Released) -> Released {
    text.as_str().split_inclusive(". ").next().and_then(|it| text.part(it.trim_end())).unwrap_or_default()
}
