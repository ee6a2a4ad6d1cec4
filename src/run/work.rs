//! The list of things to ask for, as far as it can be made without the model.

use super::prepared::Prepared;
use crate::edit::locate::{self, Located};
use crate::edit::request::{self, Brief};
use crate::edit::{Target, Wish, clues};
use crate::model::Prompt;
use crate::scope::{Released, Scope, WorkingCopy};

/// A folder or glob that matches no more files than this is treated like a list of them.
const FEW_FILES: usize = 3;
const MOST_FILES_TO_CHOOSE_FROM: usize = 40;

/// Each `file` is a position among the drafts.
#[derive(Clone, Debug)]
pub enum Work {
    Edit {
        file: usize,
        target: Target,
        is_guess: bool,
    },
    /// Have the model choose the targets in a file.
    Choose {
        file: usize,
    },
    ChooseFiles(Vec<usize>),
}

impl Work {
    pub fn edit(file: usize, target: Target) -> Self {
        Self::Edit { file, target, is_guess: false }
    }

    pub fn guess(file: usize, target: Target) -> Self {
        Self::Edit { file, target, is_guess: true }
    }

    pub fn in_file(scope: &Scope, file: usize, wish: &Wish) -> Vec<Self> {
        match locate::locate(&scope.copies[file], wish, &|name| scope.prompt.part(name)) {
            Located::Known(targets) => targets.into_iter().map(|target| Self::edit(file, target)).collect(),
            Located::Guessed(target) => vec![Self::guess(file, target)],
            Located::Unknown => vec![Self::Choose { file }],
        }
    }

    pub fn first(scope: &Scope, wish: &Wish) -> Vec<Self> {
        let drafts = &scope.copies;
        let (mut files, mut matched): (Vec<usize>, Vec<usize>) =
            (0..drafts.len()).partition(|&file| drafts[file].is_listed() || !drafts[file].is_whole());
        let singled_out: Vec<usize> =
            matched.iter().copied().filter(|&file| locate::is_singled_out(&drafts[file], wish)).collect();
        let mut last = None;
        if wish.is_about_all_files() || (singled_out.is_empty() && matched.len() <= FEW_FILES) {
            files.extend(matched);
        } else if singled_out.is_empty() {
            let score = |file: usize| clues::ranked(&drafts[file], wish).first().map_or(0.0, |(_, score)| *score);
            matched.sort_by_cached_key(|&file| -(score(file) * 1000.0) as i64);
            matched.truncate(MOST_FILES_TO_CHOOSE_FROM);
            last = Some(Self::ChooseFiles(matched));
        } else {
            files.extend(singled_out);
        }
        files.into_iter().flat_map(|file| Self::in_file(scope, file, wish)).chain(last).collect()
    }

    /// Its first request, and how many tokens the reply is likely to take.
    pub fn request(&self, brief: &Brief) -> Option<(Prompt, usize)> {
        let drafts = brief.drafts;
        match self {
            Self::Edit { target: Target::Removal(_), .. } => None,
            Self::Edit { file, target, .. } => {
                Some((brief.edit(&drafts[*file], target, &Released::default()), likely_reply(&drafts[*file], target)))
            }
            Self::Choose { file } => Some((brief.where_to_edit(&drafts[*file], &[]).prompt, 100)),
            Self::ChooseFiles(files) => {
                Some((brief.which_files(&files.iter().map(|&file| &drafts[file]).collect::<Vec<_>>()), 200))
            }
        }
    }
}

pub fn likely_reply(draft: &WorkingCopy, target: &Target) -> usize {
    match request::shown(draft, target).tokens() {
        0 => 1000,
        tokens => tokens * 6 / 5 + 200,
    }
}

impl Prepared<'_> {
    pub fn brief<'a>(&'a self, shared: &'a Released, drafts: &'a [WorkingCopy], wish: &'a Wish) -> Brief<'a> {
        Brief { shared, task: &self.scope.prompt, error: &self.error, wish, drafts }
    }

    /// The most tokens that one of these requests takes beside the shared context, with its reply.
    pub fn largest_request(&self, work: &[Work]) -> usize {
        let nothing = Released::default();
        let brief = self.brief(&nothing, &self.scope.copies, &self.wish);
        work.iter()
            .filter_map(|work| work.request(&brief))
            .map(|(prompt, reply)| prompt.tokens() + reply)
            .max()
            .unwrap_or(0)
    }

    /// `Work::first`, with each file that is too large to retype in `window` taken a definition at a time.
    pub fn first_work(&self, window: usize) -> Vec<Work> {
        let in_pieces = |work: Work| match &work {
            Work::Edit { file, target: Target::File, .. }
                if self.largest_request(std::slice::from_ref(&work)) + self.scope.listed_tokens() > window =>
            {
                let draft = &self.scope.copies[*file];
                let callable =
                    locate::leaves(draft).into_iter().filter(|&id| !draft.code().definitions[id].kind.is_value());
                let pieces: Vec<Work> = callable.map(|id| Work::edit(*file, Target::definition(draft, id))).collect();
                if pieces.is_empty() { vec![work] } else { pieces }
            }
            _ => vec![work],
        };
        Work::first(&self.scope, &self.wish).into_iter().flat_map(in_pieces).collect()
    }
}
