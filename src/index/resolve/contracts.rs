//! Whether something outside the project relies on a name.

use super::family::{Family, scope_of};
use super::meaning::{Declared, Value};
use super::members::Ancestry;
use super::program::Program;
use crate::syntax::names::{Kind, Reach, Space};
use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contract {
    /// The language calls it by that name.
    OfTheLanguage,
    Overrides,
    /// From here on, only a reader can tell.
    MayOverride,
    Convention,
    Mark,
    Computed,
    NeverCalled,
}

impl Contract {
    pub fn is_certain(self) -> bool {
        matches!(self, Self::OfTheLanguage | Self::Overrides)
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::OfTheLanguage => "the language gives that name a meaning",
            Self::Overrides => "it overrides or implements a member of a type from outside the project",
            Self::MayOverride => {
                "its type builds on one from outside the project, which may have a member of that name"
            }
            Self::Convention => "libraries and tools look for that name",
            Self::Computed => {
                "its file looks up names that it puts together as it runs, and that start as this one does"
            }
            Self::Mark => "a decorator or an attribute may use its name",
            Self::NeverCalled => "nothing in the project uses it, so it may be there for a library",
        }
    }
}

impl Program<'_> {
    /// The surest that holds for any of the family. `is_used` says whether the project's code uses it.
    pub(super) fn contract(&self, family: &Family, is_used: bool) -> Option<(Contract, Declared)> {
        let all = family
            .members
            .iter()
            .filter(|it| !it.is_local())
            .filter_map(|it| Some((self.contract_of(it, is_used)?, it.clone())));
        all.min_by_key(|(contract, _)| !contract.is_certain())
    }

    fn contract_of(&self, declared: &Declared, is_used: bool) -> Option<Contract> {
        let (description, header, kind) = (declared.file.description(), declared.header(), declared.get().kind);
        let is_method = declared.is_member() && kind == Kind::Function;
        let is_entry = kind == Kind::Function && (declared.is_member() == declared.file.code().rules().members_only);
        let is_called = is_entry || description.is_dynamic || description.reflects_on_all;
        if description.contracts.matches(declared.name()) && is_called && kind != Kind::Variant {
            return Some(Contract::OfTheLanguage);
        }
        let is_private = description.private_mark.matches(&header);
        if let Some(contract) = self.inherited_contract(declared, &header, is_private) {
            return Some(contract);
        }
        let uses_names = |header: &str| {
            description.marks_using_names.all(header).count() > description.plain_marks.all(header).count()
        };
        let is_data = matches!(kind, Kind::Variable | Kind::Variant | Kind::Component)
            && declared.is_member()
            && !words::mentions(&header, "static");
        let is_of_a_test = !declared.is_member() && declared.file.path().is_of_tests();
        // A derive reads the names of a type's members, and only a decorator that of the type.
        let is_marked = uses_names(&header) && (kind != Kind::Type || description.is_dynamic);
        let starts_it = |look_up: regex::Captures| {
            let (holder, string) = look_up[0].split_once(['"', '\'', '`']).unwrap_or_default();
            declared.is_member() != holder.contains("globals")
                && words::identifiers(string)
                    .next()
                    .is_some_and(|start| declared.name().starts_with(start.trim_end_matches('$')))
        };
        if is_marked || (is_data && declared.holder().is_some_and(|it| uses_names(&it.header()))) {
            Some(Contract::Mark)
        } else if description.computed_names.all(&declared.file.code().text).any(starts_it) {
            Some(Contract::Computed)
        } else if description.conventions.matches(declared.name())
            && (is_method || is_of_a_test || (declared.is_member() && description.is_dynamic) || kind == Kind::Type)
        {
            Some(Contract::Convention)
        } else if ((description.implements_silently && is_method && !is_private) || declared.scope().is_literal)
            && !is_used
        {
            Some(Contract::NeverCalled)
        } else {
            None
        }
    }

    fn inherited_contract(&self, member: &Declared, header: &str, is_private: bool) -> Option<Contract> {
        let (file, description, kind) = (&member.file, member.file.description(), member.get().kind);
        let mut met = Ancestry::default();
        if !member.is_member() || !self.overridden(member, &mut met).is_empty() {
            return None;
        } else if member.scope().is_literal {
            let is_a_library_type = |it: &Value| matches!(it, Value::Foreign(it) if !it.is_container(file));
            return met.others.iter().any(is_a_library_type).then_some(Contract::MayOverride);
        }
        let text = file.code().slice(&member.get().span);
        let signature = text.split(['{', ';', '\n']).next().unwrap_or("");
        if description.override_mark.matches(header)
            || (!description.is_dynamic && description.override_mark.matches(signature))
        {
            return Some(Contract::Overrides);
        } else if description.reach == Reach::ModuleTree && member.scope().owner.is_some() {
            return met
                .others
                .first()
                .map(|it| if *it == Value::Unknown { Contract::MayOverride } else { Contract::Overrides });
        } else if description.implements_silently && kind == Kind::Function && !member.scope().is_structural {
            let Value::Types(types) = self.type_of_member(member) else { return None };
            self.inherited(&types, "", Space::Any, &mut met);
        }
        let is_opaque = |base: &Value| match base {
            Value::Foreign(it) if description.implements_silently => !it.is_plain(file),
            Value::Foreign(it) => !description.plain_bases.matches(it.name()),
            _ => true,
        };
        // Who marks one override in a file has marked them all.
        let marks_overrides = description.marks_every_override.unwrap_or(!description.is_dynamic)
            && description.override_mark.matches(&file.code().text);
        let may_override = kind == Kind::Function
            || description.is_dynamic
            || (kind == Kind::Variable && !description.separate_methods && !description.implements_silently);
        let is_in_a_trait = description.reach == Reach::ModuleTree && scope_of(member).get().owner.is_none();
        (may_override && !is_private && !marks_overrides && !is_in_a_trait && met.others.iter().any(is_opaque))
            .then_some(Contract::MayOverride)
    }
}
