//! Finds the likely uses of a definition from the text around its name, for ranking and for the closing check. It also
//! serves a definition that is gone. Refactors need proof, which `resolve` gives.
//!
//! For `Cart.total`, `self.total()` inside `Cart` is sure, and so is `cart.total()` after `cart = Cart()`.
//! `order.total()` after `order: Order` is no use at all. `thing.total()`, where nothing says what `thing` is, is unsure.

use super::receiver::{self, Verdict};
use crate::project::RelPath;
use crate::syntax::{Binding, Code, Definition, DefinitionId, DefinitionKind, Import, Span, contains, lines};
use crate::words;

/// A definition as other files see it.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    pub home: RelPath,
    language_family: Option<&'static str>,
    /// For a member, its type and those that extend it. Empty for anything else.
    owners: Vec<String>,
    has_namesake: bool,
    /// The files that import it under its own name, and so pass it on to those that import from them.
    relays: Vec<RelPath>,
    /// It stands inside a function, so no other file can mean it.
    is_local: bool,
    /// `x as Bill` reads like a declaration, so a variable with a type's name is taken for the type.
    is_type: bool,
    /// A member of this object, as `exports.f` is, counts as a top-level definition.
    export_object: Option<&'static str>,
}

#[derive(Debug, Default)]
pub struct Uses {
    /// The names in its definition, its prototypes and its overrides.
    pub definitions: Vec<Span>,
    pub sure: Vec<Span>,
    /// Only a reader can tell whether these mean it.
    pub unsure: Vec<Span>,
}

impl Symbol {
    /// Its heirs and namesakes are looked for in `files`.
    pub fn among<'f>(
        files: impl Iterator<Item = (&'f RelPath, &'f Code)>,
        home: &RelPath,
        code: &Code,
        id: DefinitionId,
    ) -> Self {
        let files: Vec<(&RelPath, &Code)> = files.collect();
        let definition = &code.definitions[id];
        let export_object = code.rules().export_object.as_deref();
        let is_local = code.is_local(id);
        let mut owners = Vec::from_iter(
            definition.owner().filter(|owner| !is_local && Some(*owner) != export_object).map(str::to_owned),
        );
        let all = || {
            files
                .iter()
                .flat_map(|&(path, code)| code.definitions.iter().map(move |d| (path, d)))
                .filter(|(_, d)| !d.is_text)
        };
        while let Some((_, heir)) = all().find(|(_, other)| {
            other.kind.is_container()
                && !owners.iter().any(|known| known == other.name())
                && owners.iter().any(|known| words::mentions(&other.signature, known))
        }) {
            owners.push(heir.name().to_owned());
        }
        let mut symbol = Self {
            name: definition.name().to_owned(),
            home: home.clone(),
            language_family: code.language.map(|language| language.family),
            owners,
            has_namesake: false,
            relays: Vec::new(),
            is_local,
            is_type: code.is_class(id) || definition.kind == DefinitionKind::Type,
            export_object,
        };
        symbol.has_namesake =
            all().any(|(path, other)| other.name() == symbol.name && !symbol.is_defined_by(path, other));
        let mut importers: Vec<_> = files.iter().filter(|(_, code)| code.imports_name(&symbol.name)).collect();
        loop {
            let next: Vec<_> = importers.extract_if(.., |(path, code)| symbol.reach_in(path, code)).collect();
            if next.is_empty() {
                return symbol;
            }
            symbol.relays.extend(next.into_iter().map(|&(path, _)| path.clone()));
        }
    }

    pub fn is_member(&self) -> bool {
        !self.owners.is_empty()
    }

    /// Whether `definition`, in the file at `path`, is this symbol or one of its prototypes or overrides.
    pub fn is_defined_by(&self, path: &RelPath, definition: &Definition) -> bool {
        let is_ours = match definition.owner().filter(|owner| !self.is_local && Some(*owner) != self.export_object) {
            Some(owner) => self.owners.iter().any(|ours| ours == owner) || (!self.is_member() && owner == self.name),
            None => !self.is_member() && (*path == self.home || definition.kind.is_secondary()),
        };
        definition.name() == self.name && is_ours
    }

    fn is_unmistakable(&self) -> bool {
        words::looks_like_code(&self.name) && !self.has_namesake && !self.is_local
    }

    /// What imports and qualified uses call its file or package.
    fn module_names(&self, code: &Code) -> Vec<String> {
        let folder = self.home.parent().file_name().to_owned();
        match &code.rules().modules {
            Some(modules) => modules.path_of(&self.home).last().map(|name| (*name).to_owned()).into_iter().collect(),
            None => vec![self.home.stem().to_owned(), folder],
        }
    }

    /// Whether the binding comes from the symbol's file, or from a file or package that passes the name on.
    fn is_source_of(&self, path: &RelPath, code: &Code, import: &Import, binding: &Binding) -> bool {
        let module = binding.module.as_ref().map_or("", |module| code.slice(module));
        let Some(modules) = &code.rules().modules else {
            return self.module_names(code).iter().any(|name| words::mentions(code.slice(&import.span), name));
        };
        let (spelled, home) = (modules.read(module, path), modules.path_of(&self.home));
        let leads_to =
            |path: &[&str]| if modules.is_relative(module) { path == spelled } else { path.ends_with(&spelled) };
        let is_direct = leads_to(&home) && (!spelled.is_empty() || home.is_empty());
        let is_relayed = || !spelled.is_empty() && self.relays.iter().any(|relay| leads_to(&modules.path_of(relay)));
        is_direct || is_relayed() || (!self.has_namesake && (0..home.len()).any(|end| leads_to(&home[..end])))
    }

    pub fn uses_in(&self, path: &RelPath, code: &Code) -> Uses {
        let mut uses = Uses::default();
        let is_kin = code.language.map(|language| language.family) == self.language_family;
        let occurrences = words::occurrences(&code.text, &self.name).filter(|_| !self.is_local || *path == self.home);
        let reach = self.reach_in(path, code);
        for span in occurrences.map(|at| at..at + self.name.len()) {
            let is_code = code.identifiers.binary_search_by_key(&span.start, |name| name.start).is_ok();
            let is_prose = !code.is_program() || code.is_in_comment(span.start) || is_in_docstring(code, &span);
            let defined =
                code.definitions.iter().rfind(|d| !d.is_text && d.name() == self.name && d.name_span.end == span.end);
            let verdict = if let Some(definition) = defined.filter(|_| is_kin) {
                uses.definitions.extend(self.is_defined_by(path, definition).then_some(span));
                continue;
            } else if is_prose && (is_kin || self.is_unmistakable()) {
                continue;
            } else if code.has_regions()
                && !is_code
                && code
                    .definition_at(span.start)
                    .is_some_and(|id| code.definitions[id].is_text && !code.definitions[id].kind.is_namespace())
            {
                // A component's template uses the names of its script.
                if reach || self.is_member() { Verdict::Unknown } else { Verdict::Other }
            } else if !is_kin {
                // A template or a script in another language may use it.
                if words::looks_like_code(&self.name) || (self.is_member() && receiver::before(code, &span).is_some()) {
                    Verdict::Unknown
                } else {
                    Verdict::Other
                }
            } else if let Some(import) = code.imports.iter().find(|import| contains(&import.span, &span)) {
                self.in_import(path, code, import, &span)
            } else if reach
                && code.export_of(&self.name).is_some_and(|(whole, item)| contains(&item.unwrap_or(whole), &span))
            {
                Verdict::Ours
            } else if !is_code && is_in_macro(code, &span) {
                Verdict::Unknown
            } else if !is_code {
                // A string may hold a template, or the name for a lookup.
                let is_reached = self.is_member() && is_in_template_tag(code, &span);
                if (is_reached || words::looks_like_code(&self.name)) && reach != self.is_member() {
                    Verdict::Unknown
                } else {
                    Verdict::Other
                }
            } else if self.is_member() {
                self.as_member(code, &span)
            } else {
                self.as_top_level(path, code, &span, reach)
            };
            match verdict {
                Verdict::Ours => uses.sure.push(span),
                Verdict::Unknown => uses.unsure.push(span),
                Verdict::Other => {}
            }
        }
        uses
    }

    /// Whether the bare name means this symbol in the file.
    fn reach_in(&self, path: &RelPath, code: &Code) -> bool {
        let bindings =
            || code.imports.iter().flat_map(|import| import.bindings.iter().map(move |binding| (import, binding)));
        if self.is_member() {
            return false;
        }
        if let Some((import, binding)) = bindings().find(|(_, binding)| code.slice(&binding.name) == self.name) {
            return code.slice(&binding.original) == self.name && self.is_source_of(path, code, import, binding);
        }
        let is_rival = |d: &Definition| d.name() == self.name && d.owner().is_none() && !self.is_defined_by(path, d);
        let names_home = |import: &Import| {
            self.module_names(code).iter().any(|name| words::mentions(code.slice(&import.span), name))
        };
        let needs_no_import = match (&code.rules().modules, code.rules().folder_shares_names) {
            (Some(_), _) => code
                .imports
                .iter()
                .any(|import| code.slice(&import.span).contains('*') && (names_home(import) || !self.has_namesake)),
            (None, true) => {
                path.parent() == self.home.parent() || (!self.has_namesake && code.rules().import_form.is_none())
            }
            (None, false) => true,
        };
        *path == self.home || (needs_no_import && !code.definitions.iter().any(is_rival))
    }

    fn in_import(&self, path: &RelPath, code: &Code, import: &Import, span: &Span) -> Verdict {
        let is_it = |binding: &&Binding| {
            code.slice(&binding.original) == self.name && (binding.original == *span || binding.name == *span)
        };
        let is_ours = |binding: &Binding| match self.is_member() {
            true => {
                self.owners.iter().any(|owner| words::mentions(code.slice(&import.span), owner))
                    && code.rules().implicit_receiver
            }
            false => self.is_source_of(path, code, import, binding) && code.rules().import_form.is_none(),
        };
        if import.bindings.iter().find(is_it).is_some_and(is_ours) { Verdict::Ours } else { Verdict::Other }
    }

    fn as_member(&self, code: &Code, span: &Span) -> Verdict {
        let Some(receiver) = receiver::before(code, span) else {
            let owners = code.definition_at(span.start).map_or(&[][..], |id| &code.definitions[id].path);
            let is_inside = owners.iter().any(|owner| self.owners.contains(owner));
            let is_call = code.text[span.end..].starts_with('(');
            let is_to_its_type = || {
                receiver::called_around(code, span.start).is_some_and(|name| self.owners.iter().any(|it| it == name))
            };
            return match is_key(code, span) {
                true if is_inside || is_to_its_type() || self.is_unmistakable() => Verdict::Unknown,
                false if code.rules().implicit_receiver && (is_inside || code.imports_name(&self.name)) => {
                    if is_call || !self.is_shadowed(code, span) { Verdict::Ours } else { Verdict::Other }
                }
                // A decorator such as `@size.setter` names it from inside its class.
                false if is_inside && code.text[..span.start].ends_with('@') => Verdict::Ours,
                _ => Verdict::Other,
            };
        };
        match receiver::judge(code, span.start, receiver, &self.owners) {
            Verdict::Unknown if self.is_unmistakable() => Verdict::Ours,
            verdict => verdict,
        }
    }

    fn as_top_level(&self, path: &RelPath, code: &Code, span: &Span, reach: bool) -> Verdict {
        if let Some(qualifier) = receiver::before(code, span).map(receiver::last_word) {
            let stands_for_home = |import: &Import, binding: &Binding| {
                let is_module = self.module_names(code).iter().any(|name| name == code.slice(&binding.original));
                code.slice(&binding.name) == qualifier
                    && (is_module
                        || (!binding.is_listed
                            && binding.module.is_some()
                            && self.is_source_of(path, code, import, binding)))
            };
            let is_path = code.text[..span.start].ends_with("::")
                || code.imports.iter().any(|it| words::mentions(code.slice(&it.span), qualifier));
            let is_home = code
                .imports
                .iter()
                .any(|import| import.bindings.iter().any(|binding| stands_for_home(import, binding)))
                || (is_path && self.module_names(code).iter().any(|name| name == qualifier))
                || (Some(qualifier) == self.export_object && *path == self.home);
            return match is_home {
                true => Verdict::Ours,
                false if self.is_unmistakable() && !code.rules().is_own_object(qualifier) => Verdict::Unknown,
                false => Verdict::Other,
            };
        }
        let is_member_here = || {
            let class = code.definition_at(span.start).and_then(|id| code.definitions[id].parent);
            let is_rival = |id: DefinitionId| code.definitions[id].name() == self.name && !code.is_constructor(id);
            code.rules().implicit_receiver && class.is_some() && code.children(class).any(is_rival)
        };
        match reach && !is_member_here() {
            true if is_key(code, span) && code.text[span.end..].starts_with(':') && code.is_offside() => {
                Verdict::Unknown
            }
            true if !is_key(code, span) && !self.is_shadowed(code, span) => {
                // In `{ a, b }` the name is a key too, which a rename would change.
                let (before, after) = (code.text[..span.start].trim_end(), code.text[span.end..].trim_start());
                let is_shorthand = !code.rules().lists.is_empty()
                    && before.ends_with('{')
                    && !before.ends_with("={")
                    && !before.ends_with("${")
                    && !before.ends_with(">{")
                    && after.starts_with([',', '}']);
                if is_shorthand { Verdict::Unknown } else { Verdict::Ours }
            }
            // Where a variable lasts only from its line to the end of its block, `let sum = sum(x)` calls the function.
            true if !code.is_offside() && code.text[span.end..].starts_with('(') && !self.is_parameter(code, span) => {
                Verdict::Unknown
            }
            _ => Verdict::Other,
        }
    }

    fn is_parameter(&self, code: &Code, span: &Span) -> bool {
        let mut params = functions_around(code, span).flat_map(|function| function.params.iter().flatten());
        params.any(|param| param.name == self.name)
    }

    /// Whether a parameter or a local variable has the name there.
    fn is_shadowed(&self, code: &Code, span: &Span) -> bool {
        self.is_parameter(code, span)
            || functions_around(code, span).any(|function| {
                let text = code.without_comments(&function.span);
                let is_global =
                    code.rules().global_keyword.iter().any(|word| text.contains(&format!("{word} {}", self.name)));
                !(self.is_local || self.is_type || is_global)
                    && function.name() != self.name
                    && declares(code, &text, &self.name)
            })
    }
}

fn functions_around<'c>(code: &'c Code, span: &'c Span) -> impl Iterator<Item = &'c Definition> {
    code.definitions.iter().filter(|it| it.kind.is_callable() && contains(&it.span, span))
}

/// The grammar does not read the body of a `#define`.
fn is_in_macro(code: &Code, span: &Span) -> bool {
    let is_define =
        |it: &Definition| code.text[lines::start(&code.text, it.name_span.start)..].trim_start().starts_with('#');
    code.definitions.iter().any(|it| !it.is_text && contains(&it.span, span) && is_define(it))
}

/// In a language with indented blocks any assignment makes a local variable. Elsewhere a declaration must.
fn declares(code: &Code, text: &str, name: &str) -> bool {
    let is_plain_assignment =
        |line: &str| line.trim_start().strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with('='));
    text.lines().any(|line| {
        words::assigns(line, name)
            && (code.is_offside() || !is_plain_assignment(line))
            && !line.contains(&format!("{name}={{"))
    })
}

/// As `Name` is in `{{ .Name }}` and in `{user.Name}`.
fn is_in_template_tag(code: &Code, span: &Span) -> bool {
    let line = &code.text[lines::start(&code.text, span.start)..span.start];
    line.ends_with('.') && line.rfind('{') > line.rfind('}')
}

fn is_in_docstring(code: &Code, span: &Span) -> bool {
    span.end <= code.preamble_end && code.is_offside()
        || code.definitions.iter().any(|d| d.docstring.as_ref().is_some_and(|docstring| contains(docstring, span)))
}

/// `name: 1` in an object, `name=1` in a call.
fn is_key(code: &Code, span: &Span) -> bool {
    let (before, after) = (code.text[..span.start].trim_end(), &code.text[span.end..]);
    let opens_item =
        before.ends_with(['(', '{', ',']) || code.is_in_comment(before.len().saturating_sub(1)) && before.contains(',');
    let has_colon = after.starts_with(':') && !after.starts_with("::");
    let has_equals = after.starts_with('=') && !after.starts_with("==") && !after.starts_with("=>");
    (opens_item && has_colon)
        || (has_equals && (opens_item || after[1..].starts_with(['{', '"']) && code.rules().modules.is_some()))
}
