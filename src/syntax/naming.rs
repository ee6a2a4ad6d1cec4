//! The names a task gives to definitions: `heal`, `Player.heal`, `Box::area`, `Fire(int)`, `fmt#2`, `database.password`.

use std::collections::HashMap;

use super::rules::Rules;
use super::{Code, Definition, DefinitionId, DefinitionKind, Param, lines, stretches};
use crate::words;

/// Splits a qualified name at `.`, `::` and `:`, dropping generic arguments.
fn segments(name: &str) -> Vec<String> {
    let (qualifiers, operator) = name.split_at(words::occurrences(name, "operator").next().unwrap_or(name.len()));
    let mut depth = 0;
    let outside_generics = |c: &char| {
        depth += i32::from(*c == '<');
        let is_outside = depth == 0;
        depth -= i32::from(*c == '>' && depth > 0);
        is_outside
    };
    // Ruby has methods named `<<` and `<=>`.
    let is_generic = qualifiers.contains('<') && qualifiers.contains('>') && qualifiers.contains(char::is_alphabetic);
    let plain: String =
        if is_generic { qualifiers.chars().filter(outside_generics).collect() } else { qualifiers.to_owned() };
    let operator = match operator.strip_prefix("operator()") {
        Some(_) => "operator()",
        None => operator.split('(').next().unwrap_or(""),
    };
    let names = plain.split(['.', ':', '\\']).chain([operator]).map(squeeze);
    names.filter(|name| !name.is_empty() && name != "prototype").collect()
}

/// Free text as one segment of a path.
pub(super) fn phrase(text: &str) -> String {
    lines::one_line(text).replace(" / ", "/")
}

/// The segments of a name as the language qualifies its names.
pub(super) fn own_path(name: &str, rules: &Rules) -> Vec<String> {
    if !rules.dotted_names {
        return if rules.free_form_names { vec![phrase(name)] } else { segments(name) };
    }
    let mut depth = 0;
    let parts = name.split(|c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        c == '.' && depth <= 0
    });
    let unquoted = |part: &str| {
        let part = part.trim().trim_matches(['"', '\'', '`']);
        phrase(part.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(part))
    };
    let (mut parts, mut path) = (parts.peekable(), Vec::new());
    while let Some(part) = parts.next() {
        // The key `.`, as in a package's `exports`, leaves two empty parts.
        let is_a_dot = part.is_empty() && parts.next_if_eq(&"").is_some();
        path.extend(Some(if is_a_dot { ".".to_owned() } else { unquoted(part) }).filter(|part| !part.is_empty()));
    }
    if path.is_empty() { vec![phrase(name)] } else { path }
}

/// Whether `wanted` is `own` or a shorter way to say it: `string` or `title` for `string[title]`, and `/books` or
/// `GET /books` for `router.get('/books')`.
fn spells(wanted: &str, own: &str) -> bool {
    let split = |open, close| own.strip_suffix(close)?.split_once(open);
    if wanted == own {
        true
    } else if let Some((callee, label)) = split("('", "')") {
        let is_called = |word: &str| callee.rsplit('.').next().is_some_and(|last| last.eq_ignore_ascii_case(word));
        wanted == label
            || wanted.strip_suffix(label).and_then(|rest| rest.strip_suffix(' ')).is_some_and(is_called)
            || own.strip_suffix(wanted).is_some_and(|rest| rest.ends_with('.') && wanted.contains("('"))
    } else {
        own.strip_suffix("(...)") == Some(wanted)
            || split("[", "]").is_some_and(|(tag, key)| is_a_tag(tag) && (wanted == tag || wanted == key))
    }
}

fn is_a_tag(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && !text.contains(' ')
}

fn squeeze(text: &str) -> String {
    text.split_whitespace().collect()
}

/// A name as a task wrote it.
#[derive(Clone, Debug)]
pub struct Name {
    written: String,
    path: Vec<String>,
    /// The name split at ` / `, which reaches the parts whose names are free text in any language.
    phrases: Vec<String>,
    params: Option<String>,
    ordinal: Option<usize>,
    /// Parameters that people leave out when they name an overload.
    receivers: &'static [String],
}

impl Name {
    pub fn parse(written: &str, code: &Code) -> Self {
        let numbered = written.rsplit_once('#').filter(|(name, _)| !name.ends_with(' '));
        let numbered = numbered.and_then(|(name, digits)| Some((name, Some(digits.parse().ok()?))));
        let (name, ordinal) = numbered.unwrap_or((written, None));
        let (written, rules) = (written.to_owned(), code.rules());
        let phrases = match stretches::range_in(name).filter(|_| code.language.is_none()) {
            Some(range) => vec![stretches::name_of(&range)],
            None => name.split(" / ").map(lines::one_line).collect(),
        };
        let receivers = rules.receivers.as_slice();
        if rules.free_form_names || phrases.len() > 1 || code.language.is_none() {
            let path = if rules.dotted_names && phrases.len() == 1 { own_path(name, rules) } else { phrases.clone() };
            return Self { written, path, phrases, params: None, ordinal, receivers };
        }
        let after_operator = name.find("operator()").map_or(0, |at| at + "operator()".len());
        let open = name[after_operator..].find('(').map(|at| at + after_operator).filter(|_| name.ends_with(')'));
        let params = open.map(|open| squeeze(&name[open + 1..name.len() - 1]));
        Self { written, path: segments(&name[..open.unwrap_or(name.len())]), phrases, params, ordinal, receivers }
    }

    pub fn last(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn qualifiers(&self) -> &[String] {
        &self.path[..self.path.len().saturating_sub(1)]
    }

    pub fn is_range_of_lines(&self) -> bool {
        stretches::range_in(&self.written).is_some()
    }

    /// Whether it means another part once something is put in above.
    pub fn is_by_position(&self) -> bool {
        self.ordinal.is_some() || self.is_range_of_lines()
    }

    /// Whether a definition with this own name could be meant.
    pub fn ends_in(&self, own_name: &str) -> bool {
        [&self.path, &self.phrases].iter().any(|path| path.last().is_some_and(|last| spells(last, own_name)))
    }

    pub fn matches(&self, definition: &Definition) -> bool {
        let ends = |wanted: &[String]| ends(&definition.path, wanted) || ends(&definition.short_path, wanted);
        (ends(&self.path) && self.takes_params_of(definition)) || ends(&self.phrases)
    }

    fn is_exactly(&self, path: &[String]) -> bool {
        path == self.path || path == self.phrases
    }

    fn takes_params_of(&self, definition: &Definition) -> bool {
        let Some(wanted) = &self.params else { return true };
        let params = definition.params.as_deref().unwrap_or_default();
        let skips_receiver = params.first().is_some_and(|first| self.receivers.contains(&first.name));
        let spellings: [fn(&Param) -> &str; 4] = [|p| &p.kind, |p| &p.bare_kind, |p| &p.written, |p| &p.name];
        // Swift names an overload by its labels: `move(from:to:)`.
        let labels = params.iter().filter_map(|param| words::identifiers(&param.written).next());
        labels.map(|label| format!("{label}:")).collect::<String>() == *wanted
            || [params, &params[usize::from(skips_receiver)..]].iter().any(|params| {
                spellings
                    .iter()
                    .any(|spell| *wanted == squeeze(&params.iter().map(spell).collect::<Vec<_>>().join(",")))
            })
    }
}

fn ends(path: &[String], wanted: &[String]) -> bool {
    (1..=path.len()).contains(&wanted.len())
        && path.iter().rev().zip(wanted.iter().rev()).all(|(own, wanted)| spells(wanted, own))
}

#[derive(Debug, PartialEq, Eq)]
pub enum NameError {
    Unknown { advice: String },
    Ambiguous { choices: Vec<String> },
}

impl Code {
    /// Every definition that a ban or a lock on `name` covers: all that match, and a type's members elsewhere.
    pub fn covered_by(&self, name: &Name) -> Vec<DefinitionId> {
        if name.ordinal.is_some() {
            return self.meant_by(name, self.ids());
        }
        let is_member =
            |d: &Definition| name.params.is_none() && (1..d.path.len()).any(|end| ends(&d.path[..end], &name.path));
        let in_selector_list = |d: &Definition| {
            d.kind == DefinitionKind::Rule && d.name().split(',').any(|selector| selector.trim() == name.last())
        };
        let declares_it = |d: &Definition| {
            d.further_names.iter().any(|further| further == name.last())
                && [&d.path, &d.short_path].iter().any(|path| path[..path.len() - 1].ends_with(name.qualifiers()))
        };
        let is_covered = |d: &Definition| name.matches(d) || is_member(d) || in_selector_list(d) || declares_it(d);
        self.ids().filter(|&id| is_covered(&self.definitions[id])).collect()
    }

    /// The one definition that `name` means.
    pub fn find(&self, name: &Name) -> Result<DefinitionId, NameError> {
        match self.meant_by(name, self.ids()).as_slice() {
            [only] => Ok(*only),
            // `heal()` is how people write about a function, whatever it takes.
            [] if name.params.as_deref() == Some("") => self.find(&Name { params: None, ..name.clone() }),
            [] => Err(self.unknown(name)),
            several => Err(NameError::Ambiguous { choices: several.iter().map(|&id| self.name_of(id)).collect() }),
        }
    }

    pub fn unknown(&self, name: &Name) -> NameError {
        let names: Vec<String> = self.symbols().into_iter().map(|(_, name)| name).collect();
        let own_names = self.definitions.iter().map(Definition::name);
        let same_own_name =
            self.ids().find(|&id| Some(self.definitions[id].name()) == words::nearest(name.last(), own_names.clone()));
        let near = words::nearest(&name.written, names.iter().map(String::as_str)).filter(|_| name.path.len() > 1);
        let declarer =
            self.ids().find(|&id| self.definitions[id].further_names.iter().any(|other| other == name.last()));
        let advice = match near.map(str::to_owned).or(same_own_name.map(|id| self.name_of(id))) {
            _ if let Some(id) = declarer => {
                format!("It is declared with `{}`, which stands for both.", self.name_of(id))
            }
            Some(near) => format!("Did you mean `{near}`?"),
            None => format!("It has: {}.", words::listing(&names, 12)),
        };
        NameError::Unknown { advice }
    }

    fn meant_by(&self, name: &Name, among: impl Iterator<Item = DefinitionId>) -> Vec<DefinitionId> {
        let mut found: Vec<DefinitionId> = among.filter(|&id| name.matches(&self.definitions[id])).collect();
        let is_exact = |d: &Definition| name.is_exactly(&d.path) || name.is_exactly(&d.short_path);
        let has_exact_kinds = |d: &Definition| name.params.as_ref().is_some_and(|wanted| *wanted == squeeze(&kinds(d)));
        let preferences: [&dyn Fn(&Definition) -> bool; 5] = [
            &|d| name.phrases.last().is_some_and(|last| last == d.name()) || name.last() == d.name(),
            &|d| !d.kind.is_secondary(),
            &is_exact,
            &|d| name.is_exactly(&d.path) && d.path != d.short_path,
            &has_exact_kinds,
        ];
        for is_preferred in preferences {
            if found.iter().any(|&id| is_preferred(&self.definitions[id])) {
                found.retain(|&id| is_preferred(&self.definitions[id]));
            }
        }
        match name.ordinal {
            Some(ordinal) => found.get(ordinal.wrapping_sub(1)).copied().into_iter().collect(),
            None => found,
        }
    }

    /// The shortest qualified name for exactly this definition.
    pub fn name_of(&self, id: DefinitionId) -> String {
        let own = self.definitions[id].name();
        if self.rules().is_document {
            let path = &self.definitions[id].short_path;
            let twins: Vec<DefinitionId> = self.ids().filter(|&it| self.definitions[it].short_path == *path).collect();
            let ordinal = twins.binary_search(&id).ok().filter(|_| twins.len() > 1);
            return self.joined(path) + &ordinal.map_or(String::new(), |at| format!("#{}", at + 1));
        }
        let namesakes: Vec<DefinitionId> = self.ids().filter(|&other| self.definitions[other].name() == own).collect();
        self.name_among(id, &namesakes).unwrap_or_else(|| self.joined(&self.definitions[id].short_path))
    }

    /// `None` for a prototype or an `impl` block whose name means another definition.
    fn name_among(&self, id: DefinitionId, namesakes: &[DefinitionId]) -> Option<String> {
        let definition = &self.definitions[id];
        let meant = |name: &str| self.meant_by(&Name::parse(name, self), namesakes.iter().copied());
        let (short, full) = (self.joined(&definition.short_path), self.joined(&definition.path));
        let mut forms = vec![short.clone(), full.clone()];
        if definition.params.is_some() && !definition.kind.is_secondary() {
            forms.extend([&short, &full].map(|name| format!("{name}({})", kinds(definition))));
        }
        forms.into_iter().find(|name| meant(name) == [id]).or_else(|| {
            [short, full]
                .iter()
                .find_map(|name| Some(format!("{name}#{}", meant(name).iter().position(|&o| o == id)? + 1)))
        })
    }

    fn joined(&self, path: &[String]) -> String {
        let (rules, dotted) = (self.rules(), path.join("."));
        let is_phrase =
            |own: &String| own_path(own, rules) != [own.as_str()] || own.ends_with("')") || own.ends_with(".)");
        if (rules.free_form_names && !rules.dotted_names) || path.iter().any(is_phrase) {
            path.join(" / ")
        } else {
            dotted
        }
    }

    /// Every definition that has a name of its own, with that name.
    pub fn symbols(&self) -> Vec<(DefinitionId, String)> {
        if self.rules().is_document {
            return self.document_symbols();
        }
        let mut namesakes: HashMap<&str, Vec<DefinitionId>> = HashMap::new();
        for (id, definition) in self.ids().zip(&self.definitions) {
            namesakes.entry(definition.name()).or_default().push(id);
        }
        self.ids().filter_map(|id| Some((id, self.name_among(id, &namesakes[self.definitions[id].name()])?))).collect()
    }

    /// A lock file has thousands of keys of one name, so they are counted and not tried against each other.
    fn document_symbols(&self) -> Vec<(DefinitionId, String)> {
        let mut counts: HashMap<&[String], (usize, usize)> = HashMap::new();
        self.definitions.iter().for_each(|part| counts.entry(&part.short_path).or_default().0 += 1);
        let name = |id: DefinitionId| {
            let path = self.definitions[id].short_path.as_slice();
            let (all, so_far) = counts.entry(path).or_default();
            *so_far += 1;
            (id, if *all > 1 { format!("{}#{so_far}", self.joined(path)) } else { self.joined(path) })
        };
        self.ids().map(name).collect()
    }

    /// For each definition here, the one in `other` that is the same definition at another time.
    pub fn counterparts_in(&self, other: &Self) -> Vec<Option<DefinitionId>> {
        let is_alike = |(a, b): (&Definition, &Definition)| {
            a.path == b.path && a.kind.is_secondary() == b.kind.is_secondary() && same_kinds(a, b)
        };
        // Most edits add, remove and move nothing.
        if self.definitions.len() == other.definitions.len()
            && self.definitions.iter().zip(&other.definitions).all(is_alike)
        {
            return self.ids().map(Some).collect();
        }
        let mut groups: HashMap<(&[String], bool), [Vec<DefinitionId>; 2]> = HashMap::new();
        for (side, code) in [self, other].into_iter().enumerate() {
            for (id, definition) in code.ids().zip(&code.definitions) {
                groups.entry((&definition.path, definition.kind.is_secondary())).or_default()[side].push(id);
            }
        }
        let mut counterparts = vec![None; self.definitions.len()];
        for [mut ours, mut theirs] in groups.into_values() {
            let same_text = |a: DefinitionId, b: DefinitionId| self.text_of(a) == other.text_of(b);
            let same_params =
                |a: DefinitionId, b: DefinitionId| same_kinds(&self.definitions[a], &other.definitions[b]);
            let tests: [&dyn Fn(DefinitionId, DefinitionId) -> bool; 3] = [&same_text, &same_params, &|_, _| true];
            // Namesakes with the same parameters differ only in their order.
            let only_order_differs =
                ours.len() == theirs.len() && ours.iter().zip(&theirs).all(|(&a, &b)| same_params(a, b));
            for is_same in &tests[usize::from(only_order_differs)..] {
                ours.retain(|&id| {
                    counterparts[id] = theirs.iter().position(|&b| is_same(id, b)).map(|at| theirs.remove(at));
                    counterparts[id].is_none()
                });
            }
        }
        counterparts
    }
}

fn kinds(definition: &Definition) -> String {
    definition.params.iter().flatten().map(|param| param.kind.as_str()).collect::<Vec<_>>().join(", ")
}

fn same_kinds(a: &Definition, b: &Definition) -> bool {
    a.params.iter().flatten().map(|param| &param.kind).eq(b.params.iter().flatten().map(|param| &param.kind))
}
