//! The declarations that must keep one name: overloads, overrides, implementations and interface members.

use std::collections::HashSet;
use std::rc::Rc;

use super::meaning::{Context, Declared, File, Meaning, ScopeIn, Value, original_of};
use super::members::Ancestry;
use super::program::Program;
use crate::project::RelPath;
use crate::syntax::names::{Kind, Reach, Space};
use crate::words;

/// Past this many namesakes, those of types that only their shape could relate are not compared, but all doubted.
const MOST_SHAPES_COMPARED: usize = 200;

#[derive(Default)]
pub struct Family {
    pub members: Vec<Declared>,
    keys: HashSet<(RelPath, usize)>,
    /// Namesakes that may stand in for a member, as an object literal of no stated type may.
    doubtful: HashSet<(RelPath, usize)>,
    pub has_namesakes: bool,
}

fn key(declared: &Declared) -> (RelPath, usize) {
    (declared.file.path().clone(), declared.get().name.start)
}

pub(super) fn space_of(declared: &Declared) -> Space {
    if declared.get().kind == Kind::Function { Space::Method } else { Space::Field }
}

pub(super) fn scope_of(declared: &Declared) -> ScopeIn {
    ScopeIn { file: Rc::clone(&declared.file), id: declared.get().scope }
}

impl Family {
    pub fn has(&self, declared: &Declared) -> bool {
        self.keys.contains(&key(declared))
    }

    pub fn may_have(&self, declared: &Declared) -> bool {
        self.doubtful.contains(&key(declared))
    }

    /// Takes in each of the `ties` that has a member in it, until none is left that does.
    fn grow(&mut self, ties: &mut Vec<Vec<Declared>>) -> bool {
        let before = self.members.len();
        loop {
            let joining: Vec<Vec<Declared>> = ties.extract_if(.., |tie| tie.iter().any(|it| self.has(it))).collect();
            if joining.is_empty() {
                return self.members.len() > before;
            }
            for declared in joining.into_iter().flatten() {
                // One word may declare a parameter and a field.
                if self.keys.insert(key(&declared))
                    || self.members.iter().all(|it| it.id != declared.id || *it != declared)
                {
                    self.members.push(declared);
                }
            }
        }
    }
}

impl Program<'_> {
    /// `files` are all that hold the name, and `meanings` are those of its mentions in them.
    pub(super) fn family(&self, target: &Declared, files: &[Rc<File>], meanings: &[&Meaning]) -> Family {
        let all = files
            .iter()
            .flat_map(|file| file.names.named(target.name()).iter().map(|&id| Declared { file: Rc::clone(file), id }));
        let is_own = |it: &Declared| !it.is_local() && original_of(it).is_none() && it.get().kind != Kind::Unexplained;
        let namesakes: Vec<Declared> = all.filter(is_own).collect();
        let mut ties: Vec<Vec<Declared>> =
            meanings.iter().map(|it| it.declarations()).filter(|it| it.len() > 1).map(<[_]>::to_vec).collect();
        ties.extend(
            namesakes
                .iter()
                .map(|it| [vec![it.clone()], self.overridden(it, &mut Ancestry::default()), self.twins(it)].concat()),
        );
        let mut family = Family { members: vec![target.clone()], keys: [key(target)].into(), ..Family::default() };
        family.grow(&mut ties);
        let mut compared = 0;
        while compared < family.members.len() {
            let others: Vec<&Declared> = namesakes.iter().filter(|it| it.is_member() && !family.has(it)).collect();
            for ours in family.members[compared..].iter().filter(|it| it.is_member()) {
                for &other in &others {
                    let is_alike = || {
                        others.len() > MOST_SHAPES_COMPARED
                            || self.may_stand_for(ours, other)
                            || self.may_stand_for(other, ours)
                    };
                    let is_tied =
                        || ours.file.description().implements_silently && others.len() <= MOST_SHAPES_COMPARED;
                    if space_of(ours) != space_of(other) && !ours.file.description().is_dynamic {
                        continue;
                    } else if self.have_a_common_heir(ours, other) {
                        ties.push(vec![ours.clone(), other.clone()]);
                    } else if (ours.scope().is_structural || other.scope().is_structural) && is_alike() {
                        if is_tied() {
                            ties.push(vec![ours.clone(), other.clone()])
                        } else {
                            _ = family.doubtful.insert(key(other))
                        }
                    }
                }
            }
            compared = family.members.len();
            family.grow(&mut ties);
        }
        family.has_namesakes = namesakes.iter().any(|it| !family.has(it));
        family
    }

    /// The members of its type's bases that it overrides or implements.
    pub(super) fn overridden(&self, member: &Declared, met: &mut Ancestry) -> Vec<Declared> {
        let description = member.file.description();
        // Elsewhere a field hides its namesake.
        let may_override = description.is_dynamic
            || !description.separate_methods
            || matches!(member.get().kind, Kind::Function | Kind::Alias | Kind::Component)
            || member.scope().owner.is_some();
        if !member.is_member() || !may_override || description.implements_silently {
            return Vec::new();
        }
        let scope = scope_of(member);
        let parts = if scope.get().owner.is_some() {
            vec![scope]
        } else {
            self.parts(&scope).into_iter().filter(|it| it.get().owner.is_none()).collect()
        };
        let space =
            if matches!(member.get().kind, Kind::Function | Kind::Component) { Space::Method } else { Space::Any };
        self.inherited(&parts, member.name(), space, met)
    }

    /// Its other declarations in other files: prototypes, versions for other platforms, and stubs.
    fn twins(&self, declared: &Declared) -> Vec<Declared> {
        let (file, name) = (&declared.file, declared.name());
        match file.description().reach {
            _ if declared.is_member() && declared.scope().owner.is_some() && declared.scope().bases.is_empty() => {
                self.member(&self.own_type(&scope_of(declared)), name, space_of(declared), file).declarations().to_vec()
            }
            _ if declared.is_member() => Vec::new(),
            Reach::Folder => self.in_folder(&file.path().parent(), Some(&declared.scope().package), name, Space::Any),
            Reach::Package if file.description().file_private_mark.matches(&declared.header()) => Vec::new(),
            Reach::Package => self.in_package(&declared.scope().package, name, Space::Any, file),
            _ => Vec::new(),
        }
    }

    /// The type that a member belongs to, with all that is added to it elsewhere.
    pub(super) fn type_of_member(&self, member: &Declared) -> Value {
        match member.holder() {
            Some(holder)
                if member.scope().owner.is_none() && holder.get().kind == Kind::Type && !member.scope().is_literal =>
            {
                self.value_of(&holder, Context::Type)
            }
            _ => self.own_type(&scope_of(member)),
        }
    }

    /// Whether the type of `member` has all that the shape which holds `wanted` demands.
    fn may_stand_for(&self, member: &Declared, wanted: &Declared) -> bool {
        let (shape, names) = (scope_of(wanted), &wanted.file.names);
        let mut met = Ancestry::default();
        let is_typed = |it: &Declared, met: &mut Ancestry| !self.overridden(it, met).is_empty();
        if !shape.get().is_structural {
            return false;
        } else if shape.get().is_literal {
            return !is_typed(wanted, &mut met);
        }
        let (own_type, code) = (self.type_of_member(member), wanted.file.code());
        let mut demanded =
            names.declarations.iter().filter(|it| it.scope == shape.id && it.kind != Kind::TypeParameter);
        demanded.all(|it| {
            let found = self.member(&own_type, code.slice(&it.name), Space::Any, &member.file);
            code.text[it.name.end..].starts_with('?') || matches!(found, Meaning::Declared(_) | Meaning::Foreign(_))
        })
    }

    /// A class that extends one type and implements another may do that with what it inherits.
    fn have_a_common_heir(&self, a: &Declared, b: &Declared) -> bool {
        let (Some(first), Some(second)) = (a.holder(), b.holder()) else { return false };
        if a.get().kind != Kind::Function || matches!(a.file.description().reach, Reach::Folder | Reach::ModuleTree) {
            return false;
        }
        let files = self.holding(first.name(), |_, text| words::mentions(text, second.name()));
        let scopes =
            files.iter().flat_map(|file| (0..file.names.scopes.len()).map(|id| ScopeIn { file: Rc::clone(file), id }));
        scopes.filter(|it| it.get().bases.len() > 1).any(|heir| {
            let found = self.inherited(&[heir], a.name(), Space::Method, &mut Ancestry::default());
            found.contains(a) && found.contains(b)
        })
    }
}
