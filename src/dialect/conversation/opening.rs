//! The message that sets the task: the code to change or the likeliest candidates, the grant, and the user's words.

use super::Transcript;
use super::wording::{code, list, title};
use crate::budgets::Budgets;
use crate::dialect::relevance::{likely_reply, shortened};
use crate::dialect::{overview, surroundings};
use crate::index::rank::Survey;
use crate::intent::{Origin, Ranking, Stated, Step};
use crate::scope::{Context, FileId, Place, Released, Scope, WorkingCopy, Workspace, fill};
use crate::syntax::lines;
use crate::tokens::Budget;

/// A place that does not fit is shown as an excerpt, if at least this much room is left.
const LEAST_EXCERPT: usize = 150;
const LEAST_REPLY: usize = 600;
const LINES_OF_A_START: usize = 25;
const LONGEST_START: usize = 1_200;
const MOST_FILES_NAMED: usize = 12;

pub struct Opening<'a> {
    pub scope: &'a Scope<'a>,
    pub stated: &'a Stated,
    pub error: &'a Released,
    /// Of the run that this one follows up on.
    pub last_change: &'a Released,
    /// What the message before this one holds.
    pub context: &'a Context,
    pub files: &'a Workspace,
    pub budgets: &'a Budgets,
}

impl Opening<'_> {
    /// For people.
    pub fn about(&self) -> String {
        match &self.stated.steps[..] {
            [step] if !self.stated.leaves_a_choice => step.place.describe(&self.files[step.file]),
            _ => "the change".to_owned(),
        }
    }

    /// Of a long place, the model is likely to write only some lines.
    pub fn likely_reply(&self) -> usize {
        let in_full: usize =
            self.stated.steps.iter().map(|step| likely_reply(&self.files[step.file], &step.place)).sum();
        in_full.min(self.budgets.places / 2).max(LEAST_REPLY.min(self.budgets.places))
    }

    fn words(&self) -> String {
        format!("{}\n{}", self.scope.prompt.as_str(), self.error.as_str())
    }

    /// `news` is what has happened so far, where the conversation starts afresh.
    pub fn message(&self, transcript: &Transcript, news: &Released) -> Released {
        let (mut seen, mut budget) = (transcript.clone(), Budget(self.budgets.places));
        // A conversation that goes on from an earlier run has that run's context.
        let mut sections: Vec<Released> =
            self.context.sections.iter().filter(|it| !seen.has_seen(it)).cloned().collect();
        sections.push(self.whole_files(transcript));
        sections.iter().for_each(|section| seen.count_as_seen(section));
        sections.extend(self.imports_and_conflicts(&seen));
        sections.extend(self.starts_of_documents(&seen));
        for file in self.files.ids() {
            let places: Vec<&Place> =
                self.stated.steps.iter().filter(|it| it.file == file).map(|it| &it.place).collect();
            sections.extend(self.surroundings(&self.files[file], &places, &seen));
            sections.extend(places.into_iter().map(|place| self.place(&self.files[file], place, &seen, &mut budget)));
        }
        let mut budget = Budget(self.budgets.suspects);
        let suspect =
            |step: &Step| code(&self.files[step.file], &step.place, &step.place.as_in_file(&self.files[step.file]));
        let suspects =
            self.stated.suspects.iter().map(suspect).filter(|it| !seen.has_seen(it) && budget.spend(it.tokens()));
        sections.extend(suspects);
        let error =
            if self.error.is_empty() { Released::default() } else { fill("The error:\n{}", &[&self.error.fenced("")]) };
        let task = Released::join([&fill("Task: {}", &[&self.scope.prompt]), news, &self.order(news)], "\n");
        let matches = fill(
            "The task is meant for each of these lines, and other requests see to the rest of the project. Give all their \
             changes in this reply, or `done` if none needs one.\n{}",
            &[&self.stated.matches],
        );
        sections.extend([self.grant(), self.last_change.clone(), error, matches, task]);
        Released::join(&sections, "\n\n")
    }

    fn whole_files(&self, seen: &Transcript) -> Released {
        let is_unseen =
            |file: &FileId| self.files[*file].is_whole() && !seen.has_seen(&Place::File.shown(&self.files[*file]));
        let among: Vec<FileId> = self.files.ids().filter(is_unseen).collect();
        if among.is_empty() {
            return Released::default();
        } else if self.scope.is_a_part() && !self.stated.needs_a_plan {
            // A unit knows its places, and a long file would only slow each of its many requests.
            let whole = |&file: &FileId| code(&self.files[file], &Place::File, &Place::File.shown(&self.files[file]));
            let short: Vec<Released> =
                among.iter().map(whole).filter(|it| it.tokens() <= self.budgets.related).collect();
            return Released::join(&short, "\n\n");
        }
        let shown = overview(self.files, &among, &Ranking::new(self.files, &among, &self.words()), self.budgets);
        let mut budget = Budget(self.budgets.other_files);
        let others =
            self.files.unopened(self.scope).map(|(_, label)| label).take_while(|it| budget.spend(it.tokens() + 1));
        let others = fill(
            "Some of the other files that you may change: {}",
            &[&Released::join(&others.collect::<Vec<_>>(), ", ")],
        );
        Released::join([&others, &shown], "\n\n")
    }

    /// What any change to a file that is not shown whole must know of. Only the likeliest files get room for it.
    fn imports_and_conflicts(&self, seen: &Transcript) -> Vec<Released> {
        let (mut for_imports, mut for_conflicts, mut sections) =
            (Budget(self.budgets.related), Budget(self.budgets.suspects), Vec::new());
        for (rank, copy) in self.files.iter().filter(|copy| copy.is_whole()).enumerate() {
            let imports = (copy.is_listed() || rank == 0).then_some(Place::Imports);
            let conflicts = copy.code().conflicts.iter().filter_map(|&at| Place::at(copy, at));
            for place in imports.into_iter().chain(conflicts) {
                let (text, budget) = (
                    place.as_in_file(copy),
                    if matches!(place, Place::Imports) { &mut for_imports } else { &mut for_conflicts },
                );
                let section = code(copy, &place, &text);
                if !seen.has_seen(&text) && !sections.contains(&section) && budget.spend(section.tokens()) {
                    sections.push(section);
                }
            }
        }
        sections
    }

    /// A changelog takes its new entries at the top, and any document shows its form there.
    fn starts_of_documents(&self, seen: &Transcript) -> Vec<Released> {
        let mut budget = Budget(self.budgets.related);
        let start = |copy: &WorkingCopy| {
            let rows = lines::with_offsets(&copy.code().text).take(LINES_OF_A_START);
            let end =
                rows.map(|(at, line)| at + line.trim_end().len()).take_while(|&end| end <= LONGEST_START).last()?;
            let text = copy.show_excerpt(&(0..end)).filter(|text| !seen.has_seen(text))?;
            Some(fill("{} starts so:\n{}", &[&copy.source().label(), &copy.source().fenced(&text)]))
        };
        let documents = self.files.iter().filter(|it| it.is_whole() && it.is_listed() && !it.code().is_program());
        documents.filter_map(start).filter(|section| budget.spend(section.tokens())).collect()
    }

    fn surroundings(&self, copy: &WorkingCopy, places: &[&Place], seen: &Transcript) -> [Released; 2] {
        if places.is_empty() || (copy.is_whole() && seen.has_seen(&Place::File.shown(copy))) {
            return Default::default();
        }
        let (outline, related) = surroundings::around(copy, places, self.scope.prompt.as_str(), self.budgets.related);
        let is_in_context = self.context.sent.iter().any(|sent| sent.path == copy.path().as_str());
        let unless = |is_known: bool, text: Released| if is_known { Released::default() } else { text };
        let path = copy.source().label();
        [
            unless(is_in_context || seen.has_seen(&outline), fill("Outline of {}:\n{}", &[&path, &outline])),
            unless(seen.has_seen(&related), fill("Also in {}:\n{}", &[&path, &copy.source().fenced(&related)])),
        ]
    }

    fn place(&self, copy: &WorkingCopy, place: &Place, seen: &Transcript, budget: &mut Budget) -> Released {
        let text = place.as_in_file(copy);
        let has_its_lines_shown = matches!(place, Place::File) && !self.stated.matches.is_empty();
        if text.is_empty() || has_its_lines_shown || (copy.is_whole() && seen.has_seen(&text)) {
            Released::default()
        } else if budget.spend(text.tokens()) {
            code(copy, place, &text)
        } else if budget.0 >= LEAST_EXCERPT {
            let excerpt = shortened(copy, place, text, &Survey::among(&[copy.source()], &self.words()), budget.0 / 2);
            budget.0 = budget.0.saturating_sub(excerpt.tokens());
            Released::fill(
                "{}\nThat is an excerpt, so give only old and new lines for it.",
                &[&code(copy, place, &excerpt)],
            )
        } else {
            Released::default()
        }
    }

    fn grant(&self) -> Released {
        let of_file = |copy: &WorkingCopy| {
            let name = |id| fill("`{}`", &[&copy.source().name(id)]);
            let names = |ids: &[_]| Released::join(&ids.iter().copied().map(name).collect::<Vec<_>>(), ", ");
            let new: Vec<Released> = copy.names_to_add().map(|name| fill("`{}`", &[name])).collect();
            let new = fill("add {}", &[&Released::join(&new, ", ")]);
            let rights = match (copy.is_whole(), copy.may_import()) {
                (true, _) if copy.code().text.trim().is_empty() => Released::fixed("write it; it is new"),
                (true, _) => Released::join(
                    [&Released::fixed("all of it"), &fill("but {}", &[&names(copy.locked())]), &new],
                    " ",
                ),
                (false, may_import) => {
                    let imports = match may_import {
                        _ if !copy.code().is_program() => "nothing else",
                        true => "add imports; nothing else",
                        false => "nothing else, and no new import",
                    };
                    let (suspects, own): (Vec<_>, Vec<_>) =
                        copy.granted().into_iter().partition(|&id| copy.is_fallback(id));
                    let suspects = fill("{} if the fault lies there", &[&names(&suspects)]);
                    Released::join([&names(&own), &suspects, &new, &Released::fixed(imports)], "; ")
                }
            };
            Released::fill("{}: {}", &[&copy.source().label(), &rights])
        };
        let is_named =
            |copy: &&WorkingCopy| copy.is_listed() || !copy.is_whole() || self.files.iter().count() <= MOST_FILES_NAMED;
        let mut rows: Vec<Released> = self.files.iter().filter(is_named).map(of_file).collect();
        let has_more = rows.len() < self.files.iter().count() || self.files.unopened(self.scope).len() > 0;
        rows.extend(has_more.then(|| fill("the existing files that match {}", &[&self.scope.swept_for_writing()])));
        rows.extend(
            Some(fill("new files in {}: give each whole, under its full path", &[&self.scope.creatable()]))
                .filter(|it| !it.is_empty()),
        );
        list("You may change:", &rows)
    }

    fn order(&self, news: &Released) -> Released {
        let blamed: Vec<Released> = self
            .stated
            .steps
            .iter()
            .filter(|it| it.origin == Origin::Error)
            .map(|it| title(&self.files[it.file], &it.place))
            .collect();
        match &self.stated.steps[..] {
            _ if !news.is_empty() => Released::default(),
            [Step { file, place: place @ Place::Definition(_), .. }]
                if !self.stated.leaves_a_choice && self.stated.suspects.is_empty() =>
            {
                fill("Write the updated `{}`, or the lines of it that change.", &[&place.label(&self.files[*file])])
            }
            _ => fill("The error points at {}. Change only what has the fault.", &[&Released::join(&blamed, ", ")]),
        }
    }
}
