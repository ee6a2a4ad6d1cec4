//! The steps that are certain because the user stated them, and so need no model.

use super::orders::exact_order;
use super::{Action, Origin, Step};
use crate::locations::{self, Role};
use crate::scope::{Addition, Anchor, FileId, Place, Released, Scope, WorkingCopy, Workspace};
use crate::syntax::{DefinitionId, Name, lines};

/// Below this, finding the place costs more than retyping the file.
const SMALL_FILE_LINES: usize = 15;
const SMALL_FILE_BYTES: usize = 2000;
const MOST_FAULTS_IN_A_FILE: usize = 6;

#[derive(Clone, Default)]
pub struct Stated {
    pub steps: Vec<Step>,
    /// For the definitions under `fallback`.
    pub suspects: Vec<Step>,
    /// Whether the grant holds places beyond these, among which the model may choose.
    pub leaves_a_choice: bool,
    /// Whether the model must choose before any step is done.
    pub needs_a_plan: bool,
    /// For a unit of `each`: the lines that match.
    pub matches: Released,
}

impl Stated {
    /// The rename, move or removal that the prompt spells out.
    pub fn order(&self) -> Option<&Step> {
        self.steps.iter().find(|step| step.action != Action::Write)
    }

    pub fn of_an_order(scope: &Scope, files: &mut Workspace, error: &str) -> Option<Self> {
        let step = exact_order(scope, files).filter(|_| error.is_empty())?;
        Some(Self { steps: vec![step], ..Self::default() })
    }

    pub fn of(scope: &Scope, files: &mut Workspace, error: &str) -> Self {
        if let Some(stated) = Self::of_an_order(scope, files, error) {
            return stated;
        }
        let (mut steps, mut suspects, mut open) = (Vec::new(), Vec::new(), Vec::new());
        for file in files.ids() {
            let copy = &files[file];
            let (later, first): (Vec<_>, Vec<_>) = copy.granted().into_iter().partition(|&id| copy.is_fallback(id));
            suspects.extend(later.into_iter().map(|id| Step::write(file, Place::definition(copy, id), Origin::Check)));
            let mut places: Vec<Place> = first.into_iter().map(|id| Place::definition(copy, id)).collect();
            if copy.is_whole() && is_one_piece(copy) && (!files.has_several() || copy.is_new_file()) {
                places.push(Place::File);
            } else if copy.is_whole() {
                open.push(file);
            }
            places.extend(copy.names_to_add().map(|name| Place::New(named_addition(copy, name))));
            steps.extend(places.into_iter().map(|place| Step::write(file, place, Origin::Task)));
        }
        let blamed: Vec<Step> = open.iter().flat_map(|&file| at_fault(files, file, error)).collect();
        let needs_a_plan = blamed.is_empty() && open.iter().any(|&file| steps.iter().all(|step| step.file != file));
        if steps.is_empty() && open.is_empty() && !suspects.is_empty() {
            steps.push(suspects.remove(0));
        }
        Self {
            steps: [steps, blamed].concat(),
            suspects,
            leaves_a_choice: !open.is_empty(),
            needs_a_plan,
            ..Self::default()
        }
    }
}

/// Whether the file is only ever written whole.
pub fn is_one_piece(copy: &WorkingCopy) -> bool {
    let code = copy.code();
    let is_small = code.text.lines().count() < SMALL_FILE_LINES && code.text.len() < SMALL_FILE_BYTES;
    is_small
        || (!code.ids().any(|id| code.stands_alone(id))
            && code.statement_runs().len() + code.import_block().iter().len() < 2)
}

pub fn named_addition(copy: &WorkingCopy, name: &Released) -> Addition {
    let (code, parsed) = (copy.code(), Name::parse(name.as_str(), copy.code()));
    let is_owner = |&id: &DefinitionId| {
        !parsed.qualifiers().is_empty() && code.definitions[id].path.ends_with(parsed.qualifiers())
    };
    let owner = code.ids().filter(is_owner).max_by_key(|&id| code.children(Some(id)).count());
    let around = || {
        copy.granted()
            .first()
            .and_then(|&id| code.definitions[id].parent)
            .or_else(|| code.ids().find(|&id| code.is_class(id)))
    };
    Addition {
        name: Some(name.clone()),
        container: owner.or_else(around).map(|id| Anchor::new(copy, id)),
        is_member: owner.is_some(),
    }
}

/// What the lines of an error point at: each fault that a compiler lists, or the innermost frame of a stack.
pub fn at_fault(files: &Workspace, file: FileId, error: &str) -> Vec<Step> {
    let (copy, mut steps) = (&files[file], Vec::new());
    for location in locations::find(error).into_iter().filter(|location| location.is_in(copy.path())) {
        if steps.len() >= MOST_FAULTS_IN_A_FILE || (location.role != Role::Diagnostic && !steps.is_empty()) {
            break;
        }
        let line =
            lines::span_of_line(&copy.code().text, location.line).map(|line| lines::trimmed(&copy.code().text, line));
        let place = line.and_then(|line| Place::at(copy, line.start));
        steps.extend(place.map(|place| Step::write(file, place, Origin::Error)));
    }
    steps
}

/// The same step on each function and type inside its place, for when that is too large to write at once.
pub fn in_pieces(step: &Step, files: &Workspace) -> Vec<Step> {
    let copy = &files[step.file];
    let is_piece = |&id: &DefinitionId| {
        !copy.code().definitions[id].kind.is_value() && step.place.definition_in(copy.code()) != Some(id)
    };
    let places = copy.leaves().into_iter().filter(is_piece).map(|id| Place::definition(copy, id));
    places.filter(|place| step.place.covers(place, copy.code())).map(|place| Step { place, ..step.clone() }).collect()
}

/// The stated steps, then the planned ones. A new file that a move fills need not be written as well.
pub fn with_stated(mut stated: Vec<Step>, planned: Vec<Step>) -> Vec<Step> {
    let is_filled = |file: FileId| planned.iter().any(|step| step.action == Action::Move(Some(file)));
    stated.retain(|step| !(matches!(step.place, Place::File) && is_filled(step.file)));
    [stated, planned].concat()
}
