//! Which definitions a piece of code uses, and which code uses a definition.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::{Index, Site, Source, Symbol, receiver};
use crate::project::RelPath;
use crate::syntax::{Code, DefinitionId, DefinitionKind, Language, Span, contains};
use crate::words;

/// Of the files that hold a name, this many are parsed in search of its definition.
const MOST_FILES_OF_A_NAME: usize = 4;
const MOST_FILES_OF_USERS: usize = 12;
const MOST_RENAMINGS: usize = 2;
/// Past this many files, code is taken to reach everything.
const MOST_FILES_FOLLOWED: usize = 300;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// Something of its name is called, though no import is seen to lead to it.
    Name,
    Possible,
    Sure,
}

impl Index {
    /// Those of the `methods` that no code calls by name. The language may, for an operator or a conversion.
    pub fn never_called(&self, methods: Vec<Site>) -> Vec<Site> {
        let calls: Vec<String> = methods
            .iter()
            .map(|it| it.definition().name())
            .flat_map(|it| [format!(".{it}"), format!("::{it}(")])
            .collect();
        let holders = self.holders(&calls.iter().map(String::as_str).collect::<Vec<_>>(), Language::is_program);
        let called: BTreeSet<usize> =
            holders.iter().flat_map(|holder| holder.names.keys()).map(|call| call / 2).collect();
        methods.into_iter().enumerate().filter(|(at, _)| !called.contains(at)).map(|(_, method)| method).collect()
    }

    /// Where the nearest files use `site`, or may: sure uses first, and code before tests.
    pub fn uses_of(&self, site: &Site) -> Vec<(Rc<Source>, Span)> {
        let home = &site.source;
        let mut holders = self.holders(&[site.definition().name()], is_kin_of(home));
        holders.retain(|holder| *holder.path != home.path);
        holders.sort_by_cached_key(|holder| (holder.path.is_of_tests(), Reverse(nearness(home, holder.path))));
        let others = self.open_all(holders.iter().take(MOST_FILES_OF_USERS).map(|holder| holder.path));
        let sources: Vec<Rc<Source>> =
            self.has(&home.path).then(|| Rc::clone(home)).into_iter().chain(others).collect();
        let symbol = Symbol::among(sources.iter().map(|it| (&it.path, &it.code)), &home.path, &home.code, site.id);
        let mut found = Vec::new();
        for source in &sources {
            let uses = symbol.uses_in(&source.path, &source.code);
            let all =
                uses.sure.into_iter().map(|span| (false, span)).chain(uses.unsure.into_iter().map(|span| (true, span)));
            let is_use = |span: &Span| {
                let is_own = source.path == home.path && contains(&site.definition().span, span);
                !is_own && !source.hides(span) && source.code.imports.iter().all(|import| !contains(&import.span, span))
            };
            found.extend(
                all.filter(|(_, span)| is_use(span)).map(|(is_unsure, span)| (is_unsure, Rc::clone(source), span)),
            );
        }
        found.sort_by_key(|(is_unsure, source, _)| (source.path.is_of_tests(), *is_unsure));
        found.into_iter().map(|(_, source, span)| (source, span)).collect()
    }

    /// The files that `source` imports as modules, or shares its names with, the nearest first.
    pub fn in_reach_of(&self, source: &Source) -> Vec<&RelPath> {
        let (code, is_kin) = (&source.code, is_kin_of(source));
        let imports: Vec<&str> = code.imports.iter().map(|import| code.slice(&import.span)).collect();
        let is_imported = |name: &str| imports.iter().any(|import| words::mentions(import, name));
        let is_in_reach = |path: &&RelPath| {
            let is_beside = path.parent() == source.path.parent();
            let is_package = code.rules().import_form.is_some() && is_imported(path.parent().file_name());
            let is_module = is_imported(path.stem())
                && (is_beside || is_imported(path.parent().file_name()) || path.parent().file_name() == "src");
            ((is_beside && code.rules().folder_shares_names) || is_package || is_module)
                && is_kin(path)
                && !path.is_of_tests()
        };
        let mut paths: Vec<&RelPath> =
            self.paths().iter().filter(|path| **path != source.path).filter(is_in_reach).collect();
        paths.sort_by_cached_key(|path| Reverse(nearness(source, path)));
        paths
    }

    /// Whether the files at `start` name one of `names` or are a `goal`, or name a file that does, however indirectly.
    pub fn leads_to(&self, start: Vec<&RelPath>, names: &BTreeSet<&str>, is_goal: impl Fn(&RelPath) -> bool) -> bool {
        let mut reached: BTreeSet<&RelPath> = start.into_iter().collect();
        let mut pending = reached.clone();
        while !pending.is_empty() {
            let texts = self.skim(|path| pending.contains(path), |_, text| Some(text.to_owned()));
            let named: BTreeSet<&str> = texts.iter().flat_map(|text| words::identifiers(text)).collect();
            if pending.iter().any(|path| is_goal(path))
                || !named.is_disjoint(names)
                || reached.len() > MOST_FILES_FOLLOWED
            {
                return true;
            }
            let is_named = |other: &&RelPath| {
                let is_package = || !other.is_of_tests() && named.contains(other.parent().file_name());
                Language::is_program(other)
                    && (words::identifiers(other.stem()).all(|part| named.contains(part)) || is_package())
            };
            pending = self.paths().iter().filter(is_named).filter(|other| reached.insert(other)).collect();
        }
        false
    }

    /// What the code in `span` uses, the surest first. Of namesakes, the surest and then the nearest count.
    pub fn used_in(&self, user: &Rc<Source>, span: &Span) -> Vec<Site> {
        self.used_at(user, user.code().identifiers.iter().filter(|it| contains(span, it) && !user.hides(it)).collect())
    }

    /// The definitions of `names` that `user` could import, the likeliest first.
    pub fn definitions_of(&self, user: &Rc<Source>, names: BTreeSet<&str>) -> Vec<Site> {
        let mut sources = self.defining(user, names.clone());
        sources.sort_by_cached_key(|source| Reverse(nearness(user, &source.path)));
        let of_name =
            |name| sources.iter().flat_map(move |it| named(it, name).map(|id| Site { source: Rc::clone(it), id }));
        names.into_iter().flat_map(|name| of_name(name).take(MOST_FILES_OF_A_NAME)).collect()
    }

    /// What single names in the code or its imports mean.
    pub fn used_at(&self, user: &Rc<Source>, mentions: Vec<&Span>) -> Vec<Site> {
        self.meant_by(user, mentions, MOST_RENAMINGS)
    }

    fn meant_by(&self, user: &Rc<Source>, mentions: Vec<&Span>, renamings: usize) -> Vec<Site> {
        let code = user.code();
        let originals: Vec<&Span> = mentions.iter().map(|mention| original(code, mention)).collect();
        let sources = self.defining(user, originals.iter().map(|it| code.slice(it)).collect());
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
        found.sort_by_key(|(evidence, _)| Reverse(*evidence));
        found.into_iter().map(|(_, site)| site).collect()
    }

    /// What a test gets as its parameters, from its own file or a `conftest` above it.
    pub fn fixtures_of(&self, test: &Site) -> Vec<Site> {
        let serves = |path: &&RelPath| {
            path.stem() == "conftest" && test.source.path.as_str().starts_with(path.parent().as_str())
        };
        let shared: Vec<Rc<Source>> = self.open_all(self.paths().iter().filter(serves));
        let fixture = |name: &str| {
            let mut sources = [&test.source].into_iter().chain(shared.iter().rev());
            sources.find_map(|source| Some(Site { id: named(source, name).next()?, source: Rc::clone(source) }))
        };
        test.definition().params.iter().flatten().filter_map(|param| fixture(&param.name)).collect()
    }

    /// The `user`, and for each of the `names` the files of the program that are the likeliest to define it or pass it on.
    fn defining(&self, user: &Rc<Source>, names: BTreeSet<&str>) -> Vec<Rc<Source>> {
        let (names, is_kin, home) = (Vec::from_iter(names), is_kin_of(user), &user.path);
        let is_test = user.path.is_of_tests();
        let holders = self.holders(&names, |path| is_kin(path) && path != home && (is_test || !path.is_of_tests()));
        let mut by_name = vec![Vec::new(); names.len()];
        for holder in &holders {
            let nearness = nearness(user, holder.path);
            for (&name, &looks_defined) in &holder.names {
                // An index file may pass a name on without defining it.
                if looks_defined || (nearness.1 > 0 && user.code.imports_name(names[name])) {
                    by_name[name].push((Reverse((looks_defined, !holder.path.is_of_tests(), nearness)), holder.path));
                }
            }
        }
        by_name.iter_mut().for_each(|holders| holders.sort_unstable());
        let paths: BTreeSet<&RelPath> =
            by_name.iter().flat_map(|it| it.iter().take(MOST_FILES_OF_A_NAME)).map(|it| it.1).collect();
        [Rc::clone(user)].into_iter().chain(self.open_all(paths)).collect()
    }
}

/// Whether a file is in a language whose code can use the names of `source`.
fn is_kin_of(source: &Source) -> impl Fn(&RelPath) -> bool + Sync + use<> {
    let family = source.code.language.map(|language| language.family);
    move |path| {
        Language::candidates(path, "").any(|language| Some(language.family) == family && !language.rules.is_document)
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
            && (kind.is_callable() || kind.is_value() || kind == DefinitionKind::Type || code.is_class(id))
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
