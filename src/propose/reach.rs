//! Finds the project's definitions that a piece of code uses, so that a failed test leads to its fault.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::project::{Project, RelPath};
use crate::scope::{Gate, Source};
use crate::splice::{Symbol, receiver};
use crate::syntax::{Code, Definition, DefinitionId, DefinitionKind, Span, contains};
use crate::words;

const SEARCHED_BYTES: usize = 1 << 20;
/// A name that more files hold is too common to be followed into all of them.
const MOST_FILES_OF_A_NAME: usize = 40;
const MOST_RENAMINGS: usize = 2;

/// A definition in a file.
#[derive(Clone)]
pub struct Site {
    pub source: Rc<Source>,
    pub id: DefinitionId,
}

impl PartialEq for Site {
    fn eq(&self, other: &Self) -> bool {
        self.source.path == other.source.path && self.id == other.id
    }
}

impl Site {
    pub fn definition(&self) -> &Definition {
        &self.source.code().definitions[self.id]
    }

    pub fn name(&self) -> String {
        self.source.code().name_of(self.id)
    }

    pub fn is_test(&self) -> bool {
        let code = self.source.code();
        let is_marked = |id: DefinitionId| {
            let first = words::parts(code.definitions[id].name()).next().unwrap_or("").to_lowercase();
            ["test", "tests"].contains(&first.as_str()) || code.is_marked_as_test(id)
        };
        self.source.path.is_of_tests() || code.lineage(self.id).any(is_marked)
    }

    /// Whether using it runs code, as a function or a property does.
    pub fn is_run(&self) -> bool {
        self.definition().kind.is_callable() || self.definition().kind == DefinitionKind::Property
    }

    pub fn is_class(&self) -> bool {
        self.source.code().is_class(self.id)
    }

    /// For a class, its constructors. Anything else stands for itself.
    pub fn entrances(&self) -> Vec<Self> {
        let code = self.source.code();
        let constructors = code.children(Some(self.id)).filter(|&id| code.is_constructor(id));
        let visible = constructors.filter(|&id| !self.source.is_hidden(id));
        if self.is_class() { visible.map(|id| Self { id, ..self.clone() }).collect() } else { vec![self.clone()] }
    }

    /// The methods that its file gives this class, or the class of this method.
    pub fn methods(&self) -> Vec<Self> {
        let class = if self.is_class() { Some(self.definition().name()) } else { self.definition().owner() };
        let all =
            self.source.code().ids().filter(|&id| !self.source.is_hidden(id)).map(|id| Self { id, ..self.clone() });
        all.filter(|site| site.is_run() && class.is_some() && site.definition().owner() == class).collect()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let holds = |outer: &Self, inner: &Self| contains(&outer.definition().span, &inner.definition().span);
        self.source.path == other.source.path && (holds(self, other) || holds(other, self))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// Something of its name is called, though no import is seen to lead to it.
    Name,
    Possible,
    Sure,
}

pub struct Reach<'a> {
    project: &'a Project,
    gate: &'a Gate<'a>,
    files: &'a [RelPath],
    opened: HashMap<RelPath, Option<Rc<Source>>>,
}

impl<'a> Reach<'a> {
    pub fn new(project: &'a Project, gate: &'a Gate<'a>, files: &'a [RelPath]) -> Self {
        Self { project, gate, files, opened: HashMap::new() }
    }

    pub fn open(&mut self, path: &RelPath) -> Option<Rc<Source>> {
        self.opened.entry(path.clone()).or_insert_with(|| self.gate.open_swept(path).ok().map(Rc::new)).clone()
    }

    pub fn texts(&self) -> impl Iterator<Item = (&'a RelPath, String)> + use<'a> {
        let project = self.project;
        self.files.iter().map(move |path| (path, project.skim(path, SEARCHED_BYTES).unwrap_or_default()))
    }

    /// Those of the `methods` that no code calls by name. The language may, for an operator or a conversion.
    pub fn never_called(&self, mut methods: Vec<Site>) -> Vec<Site> {
        let mut texts = self.texts();
        while !methods.is_empty()
            && let Some((_, text)) = texts.next()
        {
            methods.retain(|method| {
                let name = method.definition().name();
                !(words::mentions(&text, &format!(".{name}")) || text.contains(&format!("::{name}(")))
            });
        }
        methods
    }

    /// What the code in `span` uses, the surest first. Of namesakes, the surest and then the nearest count.
    pub fn used_in(&mut self, user: &Rc<Source>, span: &Span) -> Vec<Site> {
        self.meant_by(user, user.code().identifiers.iter().filter(|it| contains(span, it)).collect(), MOST_RENAMINGS)
    }

    fn meant_by(&mut self, user: &Rc<Source>, mentions: Vec<&Span>, renamings: usize) -> Vec<Site> {
        let code = user.code();
        let originals: Vec<&Span> = mentions.iter().map(|mention| original(code, mention)).collect();
        let sources = self.holding(user, &originals.iter().map(|it| code.slice(it)).collect());
        let known = || sources.iter().map(|source| (&source.path, source.code()));
        let mut weighed: HashMap<(&RelPath, DefinitionId), _> = HashMap::new();
        let mut found: Vec<(Evidence, Site)> = Vec::new();
        for (mention, original) in mentions.into_iter().zip(originals) {
            let mut candidates = Vec::new();
            for (source, id) in sources.iter().flat_map(|it| named(it, code.slice(original)).map(move |id| (it, id))) {
                let uses = weighed.entry((&source.path, id)).or_insert_with(|| {
                    Symbol::among(known(), &source.path, source.code(), id).uses_in(&user.path, code)
                });
                let site = Site { source: Rc::clone(source), id };
                let evidence = if uses.sure.contains(original) {
                    Evidence::Sure
                } else if uses.unsure.contains(original) {
                    Evidence::Possible
                } else if may_call(code, mention, &site) {
                    Evidence::Name
                } else {
                    continue;
                };
                candidates.push(((evidence, nearness(user, &source.path)), site));
            }
            if candidates.is_empty() && renamings > 0 && code.imports_name(code.slice(mention)) {
                // An index file may pass it on under this name.
                for index in sources.iter().filter(|source| source.path != user.path) {
                    let Some(earlier) = renamed_to(index.code(), code.slice(original)) else { continue };
                    let meant = self.meant_by(index, vec![earlier], renamings - 1);
                    candidates
                        .extend(meant.into_iter().map(|it| ((Evidence::Possible, nearness(user, &index.path)), it)));
                }
            }
            let best = candidates.iter().map(|(rank, _)| *rank).max();
            found.extend(candidates.into_iter().filter(|it| Some(it.0) == best).map(|(rank, site)| (rank.0, site)));
        }
        found.sort_by_key(|(evidence, _)| std::cmp::Reverse(*evidence));
        found.into_iter().map(|(_, site)| site).collect()
    }

    /// What a test gets as its parameters, from its own file or a `conftest` above it.
    pub fn fixtures_of(&mut self, test: &Site) -> Vec<Site> {
        let serves = |path: &&RelPath| {
            path.stem() == "conftest" && test.source.path.as_str().starts_with(path.parent().as_str())
        };
        let shared: Vec<Rc<Source>> = self.files.iter().filter(serves).filter_map(|path| self.open(path)).collect();
        let fixture = |name: &str| {
            let mut sources = [&test.source].into_iter().chain(shared.iter().rev());
            sources.find_map(|source| Some(Site { id: named(source, name).next()?, source: Rc::clone(source) }))
        };
        test.definition().params.iter().flatten().filter_map(|param| fixture(&param.name)).collect()
    }

    /// The `user`, and for each of the `names` the nearest files of the program that hold it.
    fn holding(&mut self, user: &Rc<Source>, names: &HashSet<&str>) -> Vec<Rc<Source>> {
        let mut holders: HashMap<&str, Vec<&RelPath>> = HashMap::new();
        for (path, text) in self.texts().filter(|(path, _)| !path.is_of_tests() && **path != user.path) {
            let held = names.iter().filter(|name| words::mentions(&text, name));
            held.for_each(|name| holders.entry(name).or_default().push(path));
        }
        let mut paths: Vec<&RelPath> = Vec::new();
        for mut held in holders.into_values() {
            held.sort_by_cached_key(|path| std::cmp::Reverse(nearness(user, path)));
            paths.extend(held.into_iter().take(MOST_FILES_OF_A_NAME));
        }
        paths.sort_unstable();
        paths.dedup();
        [Rc::clone(user)].into_iter().chain(paths.into_iter().filter_map(|path| self.open(path))).collect()
    }
}

/// Where the file spells what `mention` stands for: in its import, if that gives it another name.
fn original<'c>(code: &'c Code, mention: &'c Span) -> &'c Span {
    renamed_to(code, code.slice(mention)).unwrap_or(mention)
}

/// What an import brings in under the other `name`.
fn renamed_to<'c>(code: &'c Code, name: &str) -> Option<&'c Span> {
    let binding = code.imports.iter().flat_map(|import| &import.bindings).find(|it| code.slice(&it.name) == name)?;
    Some(&binding.original).filter(|original| code.slice(original) != name)
}

/// The definitions of that name which can be granted, and can hold a fault.
fn named<'s>(source: &'s Source, name: &'s str) -> impl Iterator<Item = DefinitionId> + 's {
    let code = source.code();
    code.ids().filter(move |&id| {
        let kind = code.definitions[id].kind;
        code.definitions[id].name() == name
            && (kind.is_callable() || kind.is_value() || code.is_class(id))
            && !(kind.is_secondary() || kind == DefinitionKind::Field || code.definitions[id].is_text)
            // An include guard makes one statement of a whole header.
            && (code.stands_alone(id) || (kind == DefinitionKind::Constant && code.definitions[id].parent.is_none()))
            && !source.is_hidden(id)
    })
}

fn may_call(code: &Code, mention: &Span, site: &Site) -> bool {
    let needs_receiver = site.definition().owner().is_some() && code.rules().modules.is_some();
    site.definition().kind.is_callable()
        && code.text[mention.end..].starts_with('(')
        && !code.definitions.iter().any(|it| it.name_span == *mention)
        && !(needs_receiver && receiver::before(code, mention).is_none() && code.rules().export_object.is_none())
}

/// Whether it is the `user` itself, how many names of its path the imports spell, and how many folders they share.
fn nearness(user: &Source, path: &RelPath) -> (bool, usize, usize) {
    let code = user.code();
    let is_imported = |name: &&str| code.imports.iter().any(|import| words::mentions(code.slice(&import.span), name));
    let folder = path.parent();
    let imported = folder.as_str().split('/').chain([path.stem()]).filter(is_imported).count();
    let shared = path.as_str().split('/').zip(user.path.as_str().split('/')).take_while(|(a, b)| a == b).count();
    (*path == user.path, imported, shared)
}
