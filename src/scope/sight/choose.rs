//! Finds what the code to change depends on, what depends on it, and what the prompt is about.

use std::rc::Rc;

use super::piece::{Piece, Sight, Worth};
use crate::index::rank::{Survey, subject_of};
use crate::index::{Index, Site, Source};
use crate::project::RelPath;
use crate::scope::{Place, Scope, WorkingCopy};
use crate::syntax::{DefinitionId, Span, contains, overlaps};

const fn worth(points: f32, why: &'static str) -> Worth {
    Worth { points, why }
}

const NAMED: Worth = worth(12.0, "the prompt names it");
const USED: Worth = worth(10.0, "the code uses it");
const IMPORTS: Worth = worth(10.0, "the imports of the code");
const EXAMPLE: Worth = worth(9.0, "an example of style");
const TESTED: Worth = worth(8.0, "the code under test");
const CALLER: Worth = worth(7.0, "it uses the code");
const FITTING: Worth = worth(7.0, "it fits the prompt");
const INHERITED: Worth = worth(7.0, "the code's type builds on it");
const OWN_MEMBER: Worth = worth(6.0, "a member of the code's type");
const MEMBER: Worth = worth(5.0, "a member of a type that the code handles");
const INDIRECT: Worth = worth(4.5, "a type that the code is handed");
const SAME_FILE: Worth = worth(4.0, "in the same file");
const IMPORTED: Worth = worth(4.0, "the file imports it");
const NEIGHBOUR: Worth = worth(3.0, "it stands beside the code");
const FAR_MEMBER: Worth = worth(2.5, "a member of a type within reach");
const NEARBY: Worth = worth(1.5, "in a module that the file uses");
/// What fitting the prompt best adds to anything.
const FOR_FITTING: f32 = 3.0;

const MOST_TARGETS: usize = 8;
const MOST_CALLERS: usize = 5;
const MOST_FITTING: usize = 40;
const MOST_FITTING_IN_FULL: usize = 2;
const MOST_EXAMPLES: usize = 2;
const MOST_FILES_OF_A_PACKAGE: usize = 20;
const MOST_ANCESTORS: usize = 3;

struct Chooser<'s> {
    scope: &'s Scope<'s>,
    index: &'s Index,
    sight: Sight,
    /// The code to change, which is shown in any case.
    targets: Vec<(&'s Rc<Source>, Span)>,
}

impl Scope<'_> {
    /// What may help with `targets`. If it is `for_the_run`, also what the prompt is about beyond the writable files.
    pub fn sight(&self, targets: &[(&WorkingCopy, &Place)], words: &str, for_the_run: bool) -> Sight {
        let is_granted = |path: &RelPath| {
            self.unopened.binary_search(path).is_ok() || self.copies.iter().any(|it| it.path() == path && it.is_whole())
        };
        let is_elsewhere = |path: &RelPath| !targets.iter().any(|(copy, _)| copy.path() == path && copy.is_whole());
        let may_show = |path: &RelPath| if targets.is_empty() { !is_granted(path) } else { is_elsewhere(path) };
        if !self.view.readable.iter().any(may_show) && (for_the_run || self.view.readable.is_empty()) {
            return Sight::default();
        }
        let spans = targets
            .iter()
            .take(MOST_TARGETS)
            .map(|(copy, place)| (copy.source().shared(), place.span_in(copy.code()).unwrap_or(0..0)));
        let index = self.nearby.as_ref().unwrap_or_else(|| self.view.index());
        let mut chooser = Chooser { scope: self, index, sight: Sight::default(), targets: spans.collect() };
        for (copy, place) in targets.iter().take(MOST_TARGETS) {
            chooser.around(copy, place);
        }
        chooser.by_words(words, &|path| for_the_run && (!targets.is_empty() || !is_granted(path)));
        chooser.sight
    }
}

fn members(site: &Site) -> impl Iterator<Item = Site> {
    let code = &site.source.code;
    let is_member =
        |id: &DefinitionId| code.definitions[*id].owner() == Some(site.definition().name()) && code.stands_alone(*id);
    code.ids().filter(is_member).map(|id| Site { id, ..site.clone() })
}

fn top_level(source: &Rc<Source>) -> impl Iterator<Item = Site> {
    let code = &source.code;
    let is_outermost = |id: &DefinitionId| code.definitions[*id].owner().is_none() && code.stands_alone(*id);
    code.ids().filter(is_outermost).map(|id| Site { id, source: Rc::clone(source) })
}

/// The names in a definition that stand outside its body.
fn in_header(site: &Site) -> impl Iterator<Item = &Span> {
    let definition = site.definition();
    let is_declared_by_body =
        !definition.kind.is_callable() && site.source.code.children(Some(site.id)).next().is_none();
    let end = match &definition.body {
        Some(body) if !is_declared_by_body => body.start,
        _ => definition.span.end,
    };
    let header = definition.core_start()..end;
    site.source.code.identifiers.iter().filter(move |span| contains(&header, span) && **span != definition.name_span)
}

impl Chooser<'_> {
    fn add(&mut self, source: &Rc<Source>, piece: Piece, worth: Worth) {
        // The index has the file as it is on disk, and the run may hold another text of it.
        let own = self.targets.iter().find(|(own, _)| own.path == source.path).map(|(own, _)| *own);
        let is_target =
            |span: &Span| self.targets.iter().any(|(own, target)| own.path == source.path && overlaps(target, span));
        let is_needless = match piece {
            Piece::Declaration(id) | Piece::Definition(id) if source.is_hidden(id) => true,
            Piece::Declaration(id) => is_target(&source.code.definitions[id].name_span),
            Piece::Definition(id) => is_target(&source.code.definitions[id].span),
            Piece::Use(at) => is_target(&(at..at + 1)),
            Piece::Imports | Piece::WholeFile => false,
        };
        if is_needless || own.is_some_and(|own| !Rc::ptr_eq(own, source) && own.code.text != source.code.text) {
            return;
        }
        let Some(shown) = self.scope.view.show(source) else { return };
        let (_, pieces) = self.sight.files.entry(source.path.clone()).or_insert((shown, Default::default()));
        let known = pieces.entry(piece).or_insert(worth);
        *known = if known.points < worth.points { worth } else { *known };
    }

    fn declare(&mut self, site: &Site, worth: Worth) {
        self.add(&site.source, Piece::Declaration(site.id), worth);
    }

    fn declare_with_members(&mut self, site: &Site, worth: Worth, of_members: Worth) {
        self.declare(site, worth);
        members(site).for_each(|member| self.declare(&member, of_members));
    }

    /// The types that the headers of `sites` name.
    fn types_in(&self, sites: &[Site]) -> Vec<Site> {
        let mut types = Vec::new();
        let mut sites: Vec<&Site> = sites.iter().collect();
        sites.sort_by_key(|site| &site.source.path);
        for of_a_file in sites.chunk_by(|a, b| Rc::ptr_eq(&a.source, &b.source)).take(MOST_TARGETS) {
            let code = &of_a_file[0].source.code;
            let names = of_a_file.iter().flat_map(|site| in_header(site));
            let names = names
                .filter(|span| code.slice(span).starts_with(char::is_uppercase) || code.rules().folder_shares_names);
            types.extend(self.index.used_at(&of_a_file[0].source, names.collect()));
        }
        types.retain(|site| !site.definition().kind.is_callable() && !site.definition().kind.is_value());
        types
    }

    fn around(&mut self, copy: &WorkingCopy, place: &Place) {
        let (source, code) = (copy.source().shared(), copy.code());
        let site = |id| Site { source: Rc::clone(source), id };
        if matches!(place, Place::Imports) {
            let is_new = |name: &&str| copy.original().uses_of(name).next().is_none() && !code.defines(name);
            let wanted = self
                .index
                .definitions_of(source, code.identifiers.iter().map(|span| code.slice(span)).filter(is_new).collect());
            return wanted.iter().filter(|it| it.definition().owner().is_none()).for_each(|it| self.declare(it, USED));
        }
        let own = place.definition_in(code).map(site);
        let used = self.index.used_in(source, &place.span_in(code).unwrap_or(0..0));
        used.iter().for_each(|it| self.declare_with_members(it, USED, MEMBER));
        self.types_in(&used).iter().for_each(|it| self.declare_with_members(it, INDIRECT, FAR_MEMBER));
        let container = if let Place::New(addition) = place {
            addition.container.as_ref().and_then(|it| it.id_in(code))
        } else {
            None
        };
        let owner =
            own.as_ref().and_then(|own| own.definition().owner()).or(container.map(|id| code.definitions[id].name()));
        let mut types: Vec<Site> =
            code.ids().filter(|&id| Some(code.definitions[id].name()) == owner).map(site).collect();
        // A header, or another file of the package, may declare the type.
        if let Some(owner) = owner.filter(|_| types.iter().all(|it| it.definition().kind.is_secondary())) {
            let declared = self.index.definitions_of(source, [owner].into()).into_iter();
            types.extend(declared.filter(|it| it.is_class() && it.source.path != source.path).take(1));
            types.iter().for_each(|it| self.declare_with_members(it, USED, OWN_MEMBER));
        }
        let siblings: Vec<Site> = code
            .ids()
            .filter(|&id| owner.is_some() && code.definitions[id].owner() == owner && code.stands_alone(id))
            .map(site)
            .collect();
        siblings.iter().for_each(|it| self.declare(it, OWN_MEMBER));
        // Where fields are not declared, the constructor shows them.
        if let Some(constructor) =
            siblings.iter().find(|it| code.is_constructor(it.id) && !code.rules().implicit_receiver)
        {
            self.add(source, Piece::Definition(constructor.id), OWN_MEMBER);
        }
        let holders: Vec<Site> = siblings
            .iter()
            .filter(|it| it.definition().kind.is_value() || code.is_constructor(it.id))
            .cloned()
            .collect();
        self.types_in(&holders).iter().for_each(|it| self.declare_with_members(it, INDIRECT, FAR_MEMBER));
        types.iter().for_each(|it| self.declare(it, USED));
        for _ in 0..MOST_ANCESTORS {
            types = self.types_in(&types);
            types.iter().for_each(|it| self.declare_with_members(it, INHERITED, MEMBER));
        }
        self.in_reach_of(source);
        if let Some(own) = own.filter(|own| code.is_used_by_name(own.id)) {
            let called = match own.definition().parent {
                Some(class) if code.is_constructor(own.id) => site(class),
                _ => own.clone(),
            };
            for (rank, (user, span)) in self.index.uses_of(&called).iter().take(MOST_CALLERS).enumerate() {
                self.add(user, Piece::Use(span.start), Worth { points: CALLER.points - rank as f32, ..CALLER });
            }
            let beside = code.children(own.definition().parent).filter(|&id| code.definitions[id].kind.is_callable());
            beside
                .take_while(|&id| id < own.id)
                .last()
                .into_iter()
                .for_each(|id| self.add(source, Piece::Definition(id), NEIGHBOUR));
        }
    }

    /// What the file can use as it stands: its own definitions, its imports, its package and the code that it tests.
    fn in_reach_of(&mut self, source: &Rc<Source>) {
        let code = &source.code;
        self.add(source, Piece::Imports, IMPORTS);
        top_level(source).for_each(|it| self.declare_with_members(&it, SAME_FILE, FAR_MEMBER));
        let imported =
            self.index.used_at(source, code.imports.iter().flat_map(|it| &it.bindings).map(|it| &it.name).collect());
        imported.iter().for_each(|it| self.declare_with_members(it, IMPORTED, FAR_MEMBER));
        let is_tested = |path: &&RelPath| {
            source.path.is_of_tests() && !path.is_of_tests() && subject_of(path) == subject_of(&source.path)
        };
        let tested =
            self.index.paths().iter().filter(is_tested).filter(|path| path.extension() == source.path.extension());
        for tested in self.index.open_all(tested.take(MOST_EXAMPLES)) {
            self.add(&tested, Piece::WholeFile, OWN_MEMBER.because(TESTED));
            top_level(&tested).for_each(|it| self.declare_with_members(&it, TESTED, TESTED));
        }
        let modules = self.index.open_all(self.index.in_reach_of(source).into_iter().take(MOST_FILES_OF_A_PACKAGE));
        for module in modules.iter().chain(imported.iter().map(|it| &it.source)) {
            top_level(module).for_each(|it| self.declare(&it, NEARBY));
        }
    }

    /// Adds what the words are about, from the files that `may_add` allows, and weighs all by how it fits them.
    fn by_words(&mut self, words: &str, may_add: &dyn Fn(&RelPath) -> bool) {
        let survey = Survey::of(self.index, words);
        let query = &survey.query;
        if let Some((source, _)) = self.targets.first().cloned() {
            let quoted =
                query.names.iter().filter(|(_, it)| it.is_code && it.is_in_prose).map(|(name, _)| name.as_str());
            let named = self.index.definitions_of(source, quoted.collect());
            named
                .iter()
                .filter(|it| it.definition().owner().is_none())
                .for_each(|it| self.declare_with_members(it, FITTING.because(NAMED), FAR_MEMBER.because(NAMED)));
        }
        let examples = survey.files().filter(|path| self.scope.examples.binary_search(path).is_ok());
        for example in self.index.open_all(examples.filter(|path| may_add(path)).take(MOST_EXAMPLES)) {
            self.add(&example, Piece::WholeFile, EXAMPLE);
        }
        let mut sources: Vec<Rc<Source>> =
            self.sight.files.values().map(|(shown, _)| Rc::clone(shown.shared())).collect();
        let is_new = |path: &&RelPath| may_add(path) && !self.sight.files.contains_key(*path);
        sources.extend(self.index.open_all(survey.worth_parsing().filter(is_new)));
        let is_named =
            |it: &&Rc<Source>| query.names_file(&it.path) && self.targets.iter().all(|(own, _)| own.path != it.path);
        for source in sources.iter().filter(is_named).take(MOST_TARGETS).collect::<Vec<_>>() {
            self.add(source, Piece::WholeFile, NAMED);
            top_level(source)
                .for_each(|it| self.declare_with_members(&it, TESTED.because(NAMED), OWN_MEMBER.because(NAMED)));
        }
        let ranked = survey.rank(&sources.iter().map(Rc::as_ref).collect::<Vec<_>>());
        for (rank, it) in ranked.iter().take_while(|it| it.score > 0.0).enumerate() {
            let (source, fit) = (&sources[it.file], it.score.powf(0.2));
            let Some(id) = it.part.id else {
                if rank < MOST_FITTING && !source.code.is_program() {
                    self.add(source, Piece::WholeFile, Worth { points: FITTING.points * fit, ..FITTING });
                }
                continue;
            };
            let site = Site { source: Rc::clone(source), id };
            let is_quoted = query.names.get(site.definition().name()).is_some_and(|mention| mention.is_code);
            if rank < MOST_FITTING {
                let worth = if is_quoted { NAMED } else { FITTING };
                let worth = Worth { points: worth.points * fit.sqrt(), ..worth };
                self.declare_with_members(&site, worth, Worth { points: worth.points / 3.0, ..worth });
                if it.part.is_leaf && (rank < MOST_FITTING_IN_FULL || is_quoted || site.definition().is_text) {
                    self.add(source, Piece::Definition(id), Worth { points: worth.points * fit * 0.7, ..worth });
                }
            }
            let known =
                self.sight.files.get_mut(&source.path).and_then(|(_, pieces)| pieces.get_mut(&Piece::Declaration(id)));
            known.into_iter().for_each(|worth| worth.points += FOR_FITTING * fit);
        }
    }
}

impl Worth {
    fn because(self, other: Self) -> Self {
        Self { why: other.why, ..self }
    }
}
