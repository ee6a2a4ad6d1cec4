//! The closed list that the model plans from. Each entry is a step, so the model never names a path or a part itself.

use std::collections::{HashMap, HashSet};

use crate::intent::{Action, Origin, Ranked, Ranking, Step};
use crate::project::RelPath;
use crate::scope::fill;
use crate::scope::{Addition, Anchor, FileId, Place, Released, Scope, Workspace};
use crate::syntax::DefinitionId;
use crate::tokens::Budget;
use crate::words;

const MOST_PLACES: usize = 1000;
/// Each of the best-ranked places can also be renamed, moved and removed.
const MOST_PLACES_WITH_VERBS: usize = 400;
const MOST_CLASSES: usize = 200;
/// For a small model, a pick counts if it scores at least this share of the best place.
const SUPPORTED: f32 = 0.05;
/// The question names the places that score at least this share.
const LIKELY: f32 = 0.03;
const LIKELY_IN_DATA: f32 = 0.3;
const MOST_LIKELY: usize = 5;

#[derive(Clone, Debug)]
pub enum Pick {
    Step(Step),
    /// A file that the overview did not show, to be planned by itself.
    File(RelPath),
    EveryFile,
    Nothing,
}

/// What a menu holds beside edits and additions.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    pub renames_moves_and_removals: bool,
    /// How many tokens the paths of unopened files may take. `None` offers no other file.
    pub other_files: Option<usize>,
    /// "nothing", which then comes first.
    pub nothing: bool,
    /// Whether the ranking must support a pick. `draft` also asks capable models, and a review the user.
    pub is_small: bool,
    /// Places to leave out.
    pub is_done: &'a dyn Fn(FileId, &Place) -> bool,
}

struct Entry {
    label: Released,
    pick: Pick,
    /// Whether the ranking speaks for it, or has nothing to say.
    is_supported: bool,
    /// Another label for the entry before it.
    is_alias: bool,
}

#[derive(Default)]
pub struct Menu {
    entries: Vec<Entry>,
    /// The forms of the answers that are not names of parts.
    pub other_answers: Released,
    /// The answers that the ranking speaks for, in quotes.
    pub likeliest: Released,
    pub other_files: Released,
    /// For a small model, the step that the ranking leaves no doubt about. The model is then not asked.
    pub obvious: Option<Step>,
}

impl Menu {
    pub fn new(scope: &Scope, files: &Workspace, among: &[FileId], ranking: &Ranking, offer: Offer) -> Self {
        let (mut menu, labelled) = (Self::default(), labels(files, among, ranking));
        if offer.nothing {
            menu.push(Released::fixed("nothing"), Pick::Nothing, true);
        }
        let is_open = |it: &Ranked| files[it.file].is_whole() && !(offer.is_done)(it.file, &it.place);
        let mut likeliest = Vec::new();
        for (it, label, alias) in labelled.iter().filter(|(it, ..)| is_open(it)) {
            let is_close =
                |share: f32| (it.score >= share || ranking.places[0].score == 0.0) && (it.is_leaf || it.is_named);
            menu.push(label.clone(), edit(it.file, &it.place), is_close(SUPPORTED));
            menu.alias(alias.clone());
            // Functions that share words often change together. Keys do not, and a small model picks all that is named.
            let share = if files[it.file].code().is_program() { LIKELY } else { LIKELY_IN_DATA };
            likeliest
                .extend((it.score > 0.0 && is_close(share) && likeliest.len() < MOST_LIKELY).then_some(label.clone()));
        }
        let has_new_name = has_new_name(scope, files);
        let whole: Vec<FileId> = by_rank(among, ranking).into_iter().filter(|&file| files[file].is_whole()).collect();
        for (position, &file) in whole.iter().enumerate() {
            let supported = menu.push_file_wide(scope, files, file, ranking, offer, has_new_name);
            likeliest.extend(supported.into_iter().filter(|_| position == 0));
        }
        let mut forms: Vec<Released> = match files.has_several() {
            true => ["a new definition in FILE", "the imports of FILE", "all of FILE"],
            false => ["a new definition", "the imports", "all of FILE"],
        }
        .map(Released::fixed)
        .into();
        let before = menu.entries.len();
        for (it, id) in classes(files, ranking).filter(|(it, _)| files[it.file].is_whole()).take(MOST_CLASSES) {
            let place =
                Place::New(Addition { name: None, container: Some(Anchor::new(&files[it.file], id)), is_member: true });
            let own = labelled.iter().find(|(other, ..)| std::ptr::eq(*other, it));
            if let Some((_, label, _)) = own.filter(|_| !(offer.is_done)(it.file, &place)) {
                let is_in_data = files[it.file].code().definitions[id].is_text && it.score > 0.0;
                let is_first = menu.entries.len() == before;
                let label = menu.push(fill("a new member of {}", &[label]), edit(it.file, &place), has_new_name);
                likeliest.extend((is_in_data && is_first && has_new_name).then_some(label));
            }
        }
        forms.extend((menu.entries.len() > before).then(|| Released::fixed("a new member of NAME")));
        if offer.renames_moves_and_removals {
            forms.extend(menu.push_verbs(files, among, &labelled, scope.prompt.as_str(), offer.is_small));
        }
        if let Some(room) = offer.other_files {
            forms.extend(menu.push_other_files(scope, files, room, offer.is_small));
        }
        if offer.is_small && !offer.nothing {
            menu.obvious =
                obvious(files, among, ranking, has_new_name).filter(|step| !(offer.is_done)(step.file, &step.place));
        }
        let quoted: Vec<Released> = likeliest.iter().map(|label| fill("\"{}\"", &[label])).collect();
        Self { other_answers: Released::join(&forms, ", "), likeliest: Released::join(&quoted, ", "), ..menu }
    }

    /// Adds a new definition, the imports and all of the file. Gives those of them that the ranking speaks for.
    fn push_file_wide(
        &mut self,
        scope: &Scope,
        files: &Workspace,
        file: FileId,
        ranking: &Ranking,
        offer: Offer,
        has_new_name: bool,
    ) -> Vec<Released> {
        let (code, path) = (files[file].code(), files[file].source().label());
        let label = |alone: &'static str, in_file: &'static str| {
            if files.has_several() { fill(in_file, &[&path]) } else { Released::fixed(alone) }
        };
        let container = classes(files, ranking)
            .find(|(it, id)| it.file == file && !code.definitions[*id].is_text)
            .map(|(_, id)| Anchor::new(&files[file], id));
        let wants_new = has_new_name || !ranking.places.iter().any(|it| it.is_leaf && it.score > 0.0);
        let names_an_import = words::identifiers(scope.prompt.as_str()).any(|word| code.imports_name(word));
        // Where in a tree of data a new key goes is a choice of its own.
        let is_nested = code.rules().is_document
            && !code.rules().holds_fences
            && classes(files, ranking).any(|(it, _)| it.file == file);
        let is_unranked = !ranking.places.iter().any(|it| it.file == file && it.id.is_some() && it.score > 0.0);
        let addition = Place::New(Addition { container, ..Addition::default() });
        let entries = [
            code.language
                .is_some()
                .then(|| (label("a new definition", "a new definition in {}"), addition, wants_new && !is_nested)),
            code.is_program().then(|| (label("the imports", "the imports of {}"), Place::Imports, names_an_import)),
            Some((fill("all of {}", &[&path]), Place::File, !code.is_program() && is_unranked)),
        ];
        let push = |(label, place, is_supported): (Released, Place, bool)| {
            Some(self.push(label, edit(file, &place), is_supported)).filter(|_| is_supported)
        };
        entries.into_iter().flatten().filter(|(_, place, _)| !(offer.is_done)(file, place)).filter_map(push).collect()
    }

    fn push(&mut self, label: Released, pick: Pick, is_supported: bool) -> Released {
        self.entries.push(Entry { label: label.clone(), pick, is_supported, is_alias: false });
        label
    }

    fn alias(&mut self, label: Option<Released>) {
        let last = self.entries.last().zip(label);
        let alias = last.map(|(last, label)| Entry { label, pick: last.pick.clone(), is_alias: true, ..*last });
        self.entries.extend(alias);
    }

    /// Gives the forms of the entries that it adds.
    fn push_verbs(
        &mut self,
        files: &Workspace,
        among: &[FileId],
        labelled: &[Labelled],
        prompt: &str,
        is_small: bool,
    ) -> Vec<Released> {
        let mut forms = Vec::new();
        let mut verbs = vec![("rename {}", Action::Rename(None)), ("remove {}", Action::Remove)];
        verbs.extend(files.has_several().then_some(("move {}", Action::Move(None))));
        for (wording, action) in verbs {
            let start = self.entries.len();
            for (it, label, alias) in
                labelled.iter().take(MOST_PLACES_WITH_VERBS).filter(|(it, ..)| it.is_named || !is_small)
            {
                let code = files[it.file].code();
                let named = it.id.filter(|&id| !code.definitions[id].name_span.is_empty());
                let is_offered = match action {
                    Action::Remove => !matches!(it.place, Place::File),
                    // What stands for its whole file, as `module.exports` does, cannot leave it.
                    Action::Move(_) => named.map(|id| &code.definitions[id]).is_some_and(|definition| {
                        !definition.is_text && code.rules().export_object.as_deref() != Some(definition.name())
                    }),
                    _ => named.is_some(),
                };
                if is_offered {
                    self.push(
                        fill(wording, &[label]),
                        Pick::Step(Step::new(action.clone(), it.file, it.place.clone(), Origin::Model)),
                        true,
                    );
                    self.alias(alias.as_ref().map(|alias| fill(wording, &[alias])));
                }
            }
            forms.extend((self.entries.len() > start).then(|| fill(wording, &[&Released::fixed("NAME")])));
        }
        for &file in among.iter().filter(|&&file| files[file].is_whole()) {
            let (copy, code) = (&files[file], files[file].code());
            // An import that gives several names, or whose name is in use, changes through "the imports".
            for import in code
                .imports
                .iter()
                .filter(|import| import.bindings.iter().all(|it| code.uses_of(code.slice(&it.name)).next().is_none()))
            {
                let is_named = words::identifiers(code.slice(&import.span))
                    .last()
                    .is_some_and(|name| words::mentions(prompt, name));
                let place = Place::Import(code.slice(&import.span).to_owned());
                let path = if files.has_several() { copy.source().label() } else { Released::default() };
                let label = fill("remove {}", &[&Released::join([&place.label(copy), &path], " in ")]);
                if is_named || !is_small {
                    let label =
                        self.push(label, Pick::Step(Step::new(Action::Remove, file, place, Origin::Model)), true);
                    forms.extend(is_named.then_some(label));
                }
            }
        }
        forms
    }

    fn push_other_files(&mut self, scope: &Scope, files: &Workspace, room: usize, is_small: bool) -> Option<Released> {
        let mut budget = Budget(if is_small { 0 } else { room });
        let listed = files.unopened(scope).take_while(|(_, label)| budget.spend(label.tokens() + 1));
        let labels: Vec<Released> =
            listed.map(|(path, label)| self.push(label, Pick::File(path.clone()), true)).collect();
        self.other_files = fill("Other files, which you may pick to see them: {}", &[&Released::join(&labels, ", ")]);
        let is_swept = files.iter().filter(|copy| !copy.is_listed()).count() > 1;
        (is_swept && !is_small).then(|| self.push(Released::fixed("every file"), Pick::EveryFile, true))
    }

    pub fn choices(&self) -> Vec<Released> {
        self.entries.iter().map(|entry| entry.label.clone()).collect()
    }

    pub fn has_steps(&self) -> bool {
        self.entries.iter().any(|entry| !matches!(entry.pick, Pick::Nothing))
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.entries.iter().filter(|entry| !entry.is_alias).filter_map(|entry| match &entry.pick {
            Pick::Step(step) => Some(step),
            _ => None,
        })
    }

    /// What the answer means. Nothing after a "nothing" counts.
    pub fn picks(&self, chosen: &[usize]) -> Vec<Pick> {
        let entries = chosen.iter().map(|&index| &self.entries[index]);
        entries.take_while(|entry| !matches!(entry.pick, Pick::Nothing)).map(|entry| entry.pick.clone()).collect()
    }

    /// Small models fill the list up, and then spoil what needed no change. So only picks that the ranking supports
    /// count, and if there are none, its best place does.
    pub fn supported_picks(&self, chosen: &[usize]) -> Vec<Pick> {
        let mut supported: Vec<usize> =
            chosen.iter().copied().filter(|&index| self.entries[index].is_supported).collect();
        if supported.is_empty() {
            supported.extend(self.entries.iter().position(|entry| entry.is_supported));
        }
        self.picks(&supported)
    }
}

fn edit(file: FileId, place: &Place) -> Pick {
    Pick::Step(Step::write(file, place.clone(), Origin::Model))
}

/// Whether the prompt has a name such as `is_alive` that no open file has.
fn has_new_name(scope: &Scope, files: &Workspace) -> bool {
    let mut names = words::identifiers(scope.prompt.as_str())
        .filter(|word| words::looks_like_code(word) && word.starts_with(char::is_lowercase));
    names.any(|name| files.iter().all(|copy| !words::mentions(&copy.code().text, name) && copy.path().stem() != name))
}

/// A new name speaks for an addition, where the prompt names no place that it could belong to.
fn obvious(files: &Workspace, among: &[FileId], ranking: &Ranking, has_new_name: bool) -> Option<Step> {
    if !has_new_name {
        let favourite = ranking.clear_favourite().filter(|it| files[it.file].is_whole())?;
        return Some(Step::write(favourite.file, favourite.place.clone(), Origin::Ranking));
    }
    let (&[file], class) = (among, classes(files, ranking).next()) else { return None };
    let addition = Addition { container: class.map(|(_, id)| Anchor::new(&files[file], id)), ..Addition::default() };
    let names_a_place = ranking.places.iter().any(|it| it.is_leaf && it.is_named);
    (!names_a_place && files[file].code().is_program())
        .then(|| Step::write(file, Place::New(addition), Origin::Ranking))
}

/// A place, its label, and a shorter one that is as clear.
type Labelled<'r> = (&'r Ranked, Released, Option<Released>);

/// A name stands alone where no other file has it, since each token of an answer must be written.
fn labels<'r>(files: &Workspace, among: &[FileId], ranking: &'r Ranking) -> Vec<Labelled<'r>> {
    let names: HashMap<FileId, HashMap<DefinitionId, Released>> =
        among.iter().map(|&file| (file, files[file].source().names().into_iter().collect())).collect();
    let name =
        |it: &Ranked| it.id.map_or(Some(it.place.label(&files[it.file])), |id| names[&it.file].get(&id).cloned());
    let own_name = |it: &Ranked| it.id.map(|id| files[it.file].source().own_name(id));
    let named: Vec<(&Ranked, Released)> = ranking
        .places
        .iter()
        .filter_map(|it| Some((it, name(it).filter(|name| !name.is_empty())?)))
        .take(MOST_PLACES)
        .collect();
    let mut holders: HashMap<String, usize> = HashMap::new();
    for (it, name) in &named {
        let spellings: HashSet<String> =
            [Some(name.clone()), own_name(it)].iter().flatten().map(|it| it.as_str().to_owned()).collect();
        spellings.into_iter().for_each(|spelling| *holders.entry(spelling).or_default() += 1);
    }
    let is_unique = |name: &Released| holders[name.as_str()] == 1 && name.as_str() != "nothing";
    let label = |(it, name): (&'r Ranked, Released)| {
        let in_file = Released::join([&name, &files[it.file].source().label()], " in ");
        let alias = own_name(it).filter(|own| *own != name && is_unique(own));
        (
            it,
            if is_unique(&name) || (!files.has_several() && name.as_str() != "nothing") { name } else { in_file },
            alias,
        )
    };
    named.into_iter().map(label).collect()
}

fn classes<'r>(files: &'r Workspace, ranking: &'r Ranking) -> impl Iterator<Item = (&'r Ranked, DefinitionId)> {
    let has_members = |it: &Ranked, id: DefinitionId| it.has_members || files[it.file].code().is_class(id);
    ranking.places.iter().filter_map(move |it| Some((it, it.id.filter(|&id| has_members(it, id))?)))
}

fn by_rank(among: &[FileId], ranking: &Ranking) -> Vec<FileId> {
    let mut files = among.to_vec();
    files.sort_by_cached_key(|&file| ranking.places.iter().position(|it| it.file == file).unwrap_or(usize::MAX));
    files
}
