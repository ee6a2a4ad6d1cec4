//! Accounts for every whole-word occurrence of a definition's name in the project.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::contracts::Contract;
use super::family::Family;
use super::meaning::{Context, Declared, File, Meaning, Value, Verdict, is_in_space};
use super::program::Program;
use super::text::{self, Subject};
use crate::project::RelPath;
use crate::syntax::names::{Declaration, Expression, Half, Kind, Mention, Reach, Role, Space};
use crate::syntax::{Definition, DefinitionKind, Span};
use crate::words;

pub struct Occurrence {
    pub file: Rc<File>,
    pub span: Span,
    pub half: Half,
    pub verdict: Verdict,
}

pub struct Account {
    /// By file, and in order.
    pub occurrences: Vec<Occurrence>,
    /// Empty where the language's description does not explain the definition.
    pub family: Vec<Declared>,
    pub contract: Option<(Contract, Declared)>,
}

/// What a mention could be to the definition, going by its kind alone.
struct Target<'a> {
    name: &'a str,
    family: Family,
    is_member: bool,
    /// A library's types may have it, as they may a method of the project's trait.
    serves_foreign_types: bool,
}

impl Program<'_> {
    /// `name` is where the definition has its name in `home`.
    pub fn account(&self, home: &Rc<File>, name: &Span) -> Account {
        let (span, name) = (name, home.code().slice(name));
        let own = home.names.named(name).iter().map(|&id| Declared { file: Rc::clone(home), id });
        let declared = own
            .filter(|it| it.get().name == *span && it.get().kind != Kind::Unexplained)
            .min_by_key(Declared::is_local);
        let declared = declared
            .or_else(|| self.meaning(home, home.names.mentions_at(span.start).next()?).declarations().first().cloned());
        let files = if declared.as_ref().is_some_and(Declared::is_local) {
            vec![Rc::clone(home)]
        } else {
            self.all_holding(name)
        };
        let mut found: Vec<(&Rc<File>, Span, Option<_>)> = Vec::new();
        for file in &files {
            for span in words::occurrences(&file.code().text, name).map(|at| at..at + name.len()) {
                // `#size` and `$size` are names of their own.
                let start = span.start - usize::from(file.code().text[..span.start].ends_with(['#', '$']));
                let mentions = file.names.mentions_at(span.start).filter(|&it| file.names.mentions[it].span == span);
                let before = found.len();
                found.extend(mentions.map(|it| (file, span.clone(), Some((it, self.meaning(file, it))))));
                let is_in_a_longer_name =
                    file.names.mentions_at(start).chain(file.names.mentions_at(span.start)).next().is_some();
                if found.len() == before && !is_in_a_longer_name {
                    found.push((file, span, None));
                }
            }
        }
        let meanings: Vec<&Meaning> = found.iter().filter_map(|(.., it)| Some(&it.as_ref()?.1)).collect();
        let family = declared.as_ref().map(|it| self.family(it, &files, &meanings)).unwrap_or_default();
        let definition = home.code().definitions.iter().find(|it| it.name_span.end == span.end);
        let is_member =
            declared.as_ref().map_or(definition.is_some_and(|it| it.owner().is_some()), Declared::is_member);
        let kind = declared.as_ref().map(|it| it.get().kind);
        let has_namesakes = family.has_namesakes
            || (declared.is_none()
                && files
                    .iter()
                    .flat_map(|it| &it.code().definitions)
                    .filter(|it| it.name() == name && !it.is_text)
                    .count()
                    > 1);
        let owners = family.members.iter().filter_map(|it| match self.type_of_member(it) {
            Value::Types(types) if it.is_member() => Some(types.first()?.declared()?.name().to_owned()),
            _ => None,
        });
        let is_ours = |meaning: &Meaning| meaning.declarations().iter().any(|it| family.has(it));
        let users =
            found.iter().filter(|(.., it)| !is_member && it.as_ref().is_some_and(|it| is_ours(&it.1))).map(|it| it.0);
        let modules = users
            .chain((!is_member).then_some(home))
            .flat_map(|it| [it.path().stem().to_owned(), it.path().parent().file_name().to_owned()]);
        let qualifiers: BTreeSet<String> =
            owners.chain(modules).chain(definition.and_then(|it| it.owner()).map(str::to_owned)).collect();
        let subject = Subject {
            name,
            qualifiers: qualifiers.iter().map(String::as_str).collect(),
            is_member,
            is_data: is_member && kind.is_none_or(|it| matches!(it, Kind::Variable | Kind::Variant | Kind::Component)),
            is_type: kind == Some(Kind::Type) || definition.is_some_and(|it| it.kind == DefinitionKind::Class),
            is_reflected: declared.is_none()
                || home.description().reflects_on_all
                || (is_member && home.description().implements_silently),
            is_unmistakable: words::looks_like_code(name)
                && !has_namesakes
                && !declared.as_ref().is_some_and(Declared::is_local),
        };
        let serves_foreign_types = family.members.iter().any(|it| self.serves_foreign_types(it));
        let target = Target { name, family, is_member, serves_foreign_types };
        let judge = |(file, at, mention): &(&Rc<File>, Span, Option<(usize, Meaning)>)| {
            let mention = mention.as_ref().map(|(position, meaning)| (&file.names.mentions[*position], meaning));
            let verdict = match mention {
                _ if Rc::ptr_eq(file, home) && at == span && mention.is_none_or(|(it, _)| it.half == Half::Both) => {
                    Verdict::Ours
                }
                Some((mention, meaning)) => self.verdict(&target, file, mention, meaning),
                None if target.opens_its_documentation(file, at) => Verdict::Documented,
                None if let Some(verdict) = self.linked(&target, file, at) => verdict,
                None if self.is_kin(file.code()) => {
                    subject.in_program(file, at, || Rc::ptr_eq(file, home) || self.holds_modules(file))
                }
                None => subject.elsewhere(file, at),
            };
            Occurrence {
                file: Rc::clone(file),
                span: at.clone(),
                half: mention.map_or(Half::Both, |(it, _)| it.half),
                verdict,
            }
        };
        let mut occurrences: Vec<Occurrence> = found.iter().map(judge).collect();
        if let Some(prefix) = &home.description().example_prefix
            && !declared.as_ref().is_some_and(Declared::is_local)
        {
            let owner = definition.and_then(|it| it.owner()).map_or(String::new(), |owner| format!("{owner}_"));
            occurrences.extend(self.examples(home, &format!("{prefix}{owner}"), name));
            occurrences.sort_by(|a, b| (a.file.path(), a.span.start).cmp(&(b.file.path(), b.span.start)));
        }
        let is_used = occurrences.iter().filter(|it| matches!(it.verdict, Verdict::Ours | Verdict::Unknown)).count()
            > target.family.members.len();
        Account { contract: self.contract(&target.family, is_used), family: target.family.members, occurrences }
    }

    /// Go's `ExampleCart_Total` is about `Cart` and its `Total`, and `go test` fails if there are none.
    fn examples(&self, home: &File, prefix: &str, name: &str) -> Vec<Occurrence> {
        let start = format!("{prefix}{name}");
        let is_beside = |path: &RelPath, text: &str| {
            path.parent() == home.path().parent() && path.is_of_tests() && text.contains(&start)
        };
        let in_file = |file: Rc<File>| {
            let is_one = |it: &&Definition| {
                it.parent.is_none()
                    && it.name().strip_prefix(&start).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
            };
            let occurrence = |it: &Definition| Occurrence {
                file: Rc::clone(&file),
                span: it.name_span.start + prefix.len()..it.name_span.start + start.len(),
                half: Half::Both,
                verdict: Verdict::Documented,
            };
            file.code().definitions.iter().filter(is_one).map(occurrence).collect::<Vec<_>>()
        };
        self.holding("", is_beside).into_iter().flat_map(in_file).collect()
    }

    /// For `Cart#total` or `Cart.total` in a comment, where the file knows `Cart`.
    fn linked(&self, target: &Target, file: &Rc<File>, span: &Span) -> Option<Verdict> {
        let (code, names) = (file.code(), &file.names);
        let before = text::around(&code.text, span).0;
        let owner = text::qualifier(before)
            .filter(|_| target.is_member && !names.scopes.is_empty() && text::is_prose(file, span))?;
        // A comment above a class speaks from inside it.
        let at = code.definition_at(span.start).map_or(span.start, |id| code.definitions[id].span.end - 1);
        let scope = (0..names.scopes.len()).rfind(|&it| names.scopes[it].span.contains(&at))?;
        let mention = Mention { span: at..at, scope, role: Role::Bare, space: Space::Type, half: Half::Both };
        let own_object = file.code().rules().implicit_receiver && owner.is_empty() && before.ends_with('#');
        let of = match self.bare(file, &mention, if own_object { "this" } else { owner }) {
            Meaning::Is(value) => value,
            meaning => self.value_of(meaning.declarations().first()?, Context::Type),
        };
        // `#total()` is a method, and `#total` either.
        let space = if code.text[span.end..].starts_with('(') { Space::Method } else { Space::Any };
        let found = self.member(&of, target.name, space, file);
        let is_ours = found.declarations().iter().any(|it| target.family.has(it));
        (!found.declarations().is_empty()).then_some(if is_ours { Verdict::Documented } else { Verdict::Other })
    }

    fn holds_modules(&self, file: &Rc<File>) -> bool {
        let is_one = |it: &Declaration| match &it.value {
            whole @ Expression::Module(_) => !matches!(self.value(file, whole, Context::Value), Value::Foreign(_)),
            other => {
                it.kind == Kind::Import
                    && matches!(self.value(file, other, Context::Value), Value::Module(_) | Value::Folder(_))
            }
        };
        file.names.declarations.iter().any(is_one)
    }

    /// What access rules say of a member on a value of unknown type, if anything.
    fn by_visibility(target: &Target, file: &Rc<File>) -> Option<Verdict> {
        let (members, description) = (&target.family.members, file.description());
        let is_private =
            |it: &Declared| description.file_private_mark.matches(&it.header()) && !Rc::ptr_eq(&it.file, file);
        let first = members.first().filter(|_| target.is_member)?;
        if description.reach == Reach::Folder && !description.exported.matches(target.name) {
            // No library's unexported member can be named either.
            let is_beside = first.file.path().parent() == file.path().parent();
            return if is_beside {
                (!target.family.has_namesakes).then_some(Verdict::Ours)
            } else {
                Some(Verdict::Other)
            };
        }
        (file.code().rules().members_only && members.iter().all(is_private)).then_some(Verdict::Other)
    }

    fn serves_foreign_types(&self, member: &Declared) -> bool {
        let (scope, text) = (member.scope(), member.file.code().slice(&member.get().span));
        let is_extension = text.split(['{', ';']).next().is_some_and(|header| header.contains("(this "));
        let is_of_a_trait = member.file.description().reach == Reach::ModuleTree
            && scope.owner.as_ref().is_some_and(|it| match self.value(&member.file, it, Context::Type) {
                Value::Types(types) => {
                    types.iter().any(|it| it.declared().is_some_and(|it| it.get().kind == Kind::TypeParameter))
                }
                _ => true,
            });
        is_extension || is_of_a_trait
    }

    fn verdict(&self, target: &Target, file: &Rc<File>, mention: &Mention, meaning: &Meaning) -> Verdict {
        let (family, description, rules) = (&target.family, file.description(), file.code().rules());
        let could_be_it =
            || family.members.is_empty() || family.members.iter().any(|it| is_in_space(it, mention.space));
        let is_unsure = match (meaning, &mention.role) {
            (Meaning::Declared(all), _) if all.iter().any(|it| family.has(it)) => return Verdict::Ours,
            (Meaning::Declared(all), _) => all.iter().any(|it| {
                // A test runner hands a fixture to the parameter of its name.
                let is_injected = || {
                    it.get().kind == Kind::Parameter && family.members.iter().any(|it| it.header().contains("fixture"))
                };
                family.may_have(it) || (family.members.is_empty() && it.is_member()) || is_injected()
            }),
            (Meaning::Is(_), _) | (_, Role::Label) => false,
            (Meaning::Unknown, Role::Member(_)) if let Some(verdict) = Self::by_visibility(target, file) => {
                return verdict;
            }
            (Meaning::Foreign(_), role) => {
                target.serves_foreign_types && matches!(role, Role::Member(_)) && could_be_it()
            }
            (Meaning::Undeclared, _) => {
                (!target.is_member || rules.implicit_receiver)
                    && rules.is_builtin(target.name) != Some(true)
                    && mention.space != Space::Root
                    && could_be_it()
            }
            (Meaning::Unknown, Role::Keyword(_)) => family.members.iter().any(|it| {
                // With a constructor of its own, a class takes that one's parameters.
                let constructors =
                    rules.constructors.iter().map(|name| it.file.names.declared_in(it.get().scope, name).count());
                it.is_member() && it.get().kind != Kind::Function && constructors.sum::<usize>() == 0
            }),
            (Meaning::Unknown, Role::Member(of)) if !target.is_member => match self.value(file, of, Context::Value) {
                Value::Types(_) | Value::Foreign(_) | Value::AnyOf(_) => false,
                // Only where modules are objects can a value be one.
                Value::Unknown if description.is_dynamic => {
                    let is_loaded = matches!(of, Expression::Module(_) | Expression::DefaultOf(_));
                    is_loaded || self.holds_modules(file) || words::looks_like_code(target.name)
                }
                Value::Unknown => {
                    !matches!(mention.space, Space::Method | Space::Field) && description.reach != Reach::Folder
                }
                _ => true,
            },
            (Meaning::Unknown, _) => could_be_it(),
        };
        if is_unsure { Verdict::Unknown } else { Verdict::Other }
    }
}

impl Target<'_> {
    /// As in Go's `// parse reads a line.`
    fn opens_its_documentation(&self, file: &Rc<File>, span: &Span) -> bool {
        let code = file.code();
        let is_ours =
            |name: &Span| self.family.members.iter().any(|it| Rc::ptr_eq(&it.file, file) && it.get().name == *name);
        code.is_in_comment(span.start)
            && code.definitions.iter().any(|it| {
                it.span.start <= span.start
                    && span.end < it.name_span.start
                    && !code.text[it.span.start..span.start].contains(char::is_alphanumeric)
                    && is_ours(&it.name_span)
            })
    }
}
