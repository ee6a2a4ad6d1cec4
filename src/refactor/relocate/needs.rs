//! Gives the moved code the names that it had in its old file.

use super::linker::{Linker, Side};
use super::plan::{Move, Repairs};
use super::users::qualifier;
use crate::index::resolve::{Declared, Meaning};
use crate::splice::Refusal;
use crate::splice::imports::adding;
use crate::splice::imports::import_line::ImportLine;
use crate::splice::replace::replace;
use crate::syntax::names::{FILE_SCOPE, Kind, Reach, Role};
use crate::syntax::{Binding, Code, DefinitionId, Import, Span, contains, lines};
use crate::words;

impl Move<'_> {
    /// What the project defines is imported from where it is. The imports of libraries are copied by `with_imports`.
    pub(super) fn supply_needs(&self, repairs: &mut Repairs) {
        let (file, reach) = (&self.source, self.source.description().reach);
        let mentions = file.names.mentions.iter().enumerate().filter(|(_, it)| self.moves(file, &it.span));
        for (position, mention) in mentions.filter(|_| reach != Reach::Folder) {
            let name = file.code().slice(&mention.span);
            let meaning = match mention.role {
                Role::Bare | Role::Key(_) => self.program.meaning(file, position),
                // What a macro is handed may be any name of the file.
                _ if reach == Reach::ModuleTree && qualifier(file, &mention.span).is_empty() => {
                    self.program.top_level(file, name, mention)
                }
                _ => continue,
            };
            if let Meaning::Is(_) = meaning {
                self.respell_path(name, &mention.span, position, repairs);
            }
            let Some(declared) = meaning.declarations().first().filter(|it| !it.is_local() && !self.moves_declared(it))
            else {
                continue;
            };
            let is_imported =
                file.names.declared_in(FILE_SCOPE, name).any(|it| file.names.declarations[it].kind == Kind::Import);
            match declared.holder().filter(|_| declared.is_member()) {
                _ if declared.get().kind == Kind::TypeParameter || (is_imported && !self.is_respelled(declared)) => {}
                Some(class)
                    if self.is_of_a_member()
                        && matches!(mention.role, Role::Bare)
                        && words::mentions(&declared.header(), "static") =>
                {
                    repairs.edit(file, mention.span.start..mention.span.start, format!("{}.", class.name()));
                    repairs.link(&self.to, class.name(), class.file.path());
                }
                Some(_) => {}
                None if declared.is_member() => {}
                None => repairs.link(&self.to, name, declared.file.path()),
            }
        }
        // A name that only a macro is handed stays in use in the old file.
        for (name, _) in self.accounts.iter().filter(|_| reach == Reach::ModuleTree) {
            let mut uses = file
                .names
                .mentions
                .iter()
                .filter(|it| file.code().slice(&it.span) == name && !self.moves(file, &it.span));
            let is_formatted = file.code().text.contains(&format!("{{{name}"));
            if is_formatted || uses.any(|it| matches!(it.role, Role::Unexplained)) {
                repairs.link(file.path(), name, &self.to);
            }
        }
    }

    /// Rust's imports may start at the file itself, so those of the project's own items are written anew.
    fn is_respelled(&self, declared: &Declared) -> bool {
        self.source.description().reach == Reach::ModuleTree
            && declared.get().scope == FILE_SCOPE
            && declared.get().kind != Kind::Import
    }

    /// `super::` and `self::` mean another module in another file.
    fn respell_path(&self, word: &str, span: &Span, position: usize, repairs: &mut Repairs) {
        let (file, description) = (&self.source, self.source.description());
        let is_relative = description.parent_module.has(word) || description.own_module.has(word);
        if let Meaning::Is(crate::index::resolve::Value::Module(module)) = self.program.meaning(file, position)
            && is_relative
            && description.reach == Reach::ModuleTree
            && module.id == FILE_SCOPE
        {
            repairs.edit(file, span.clone(), self.linker().spell_for(module.file.path(), &self.to, file.code(), None));
        }
    }

    pub(super) fn with_imports(
        &self,
        code: Code,
        linker: &Linker,
        home: &Side,
        repairs: &Repairs,
    ) -> Result<Code, Refusal> {
        let is_linked = |name: &str| repairs.links.iter().any(|(user, other, _)| *user == self.to && other == name);
        copy_imports(self.source.code(), &self.moving, code, |line| linker.seen_from(line, home), &is_linked)
    }
}

/// Whether Rust code may need the import for its methods, without spelling its name.
fn may_be_a_trait(code: &Code, name: &str) -> bool {
    let is_bound = |span: &Span| {
        let before = code.text[..span.start].trim_end();
        before.ends_with('+')
            || ["impl", "dyn"].contains(&crate::index::receiver::last_word(before))
            || code.text[span.end..].starts_with(" for ")
            || before
                .strip_suffix(':')
                .is_some_and(|it| crate::index::receiver::last_word(it).starts_with(char::is_uppercase))
    };
    code.rules().trait_keyword.is_some()
        && code.rules().may_act_unnamed(name)
        && (code.uses_of(name).next().is_none() || code.uses_of(name).any(is_bound))
}

/// `home` with those imports of `old` that the moved code needs, but for the names that `is_supplied` otherwise.
pub fn copy_imports(
    old: &Code,
    moving: &[DefinitionId],
    mut home: Code,
    respell: impl Fn(&ImportLine) -> ImportLine,
    is_supplied: &dyn Fn(&str) -> bool,
) -> Result<Code, Refusal> {
    let spans: Vec<&Span> = moving.iter().map(|&id| &old.definitions[id].span).collect();
    let calls_methods = spans.iter().any(|span| old.slice(span).contains(['.', '!']) || old.slice(span).contains("::"));
    let is_named = |name: &str| {
        let is_quoted = || {
            name.starts_with(char::is_uppercase)
                && old.is_offside()
                && spans.iter().any(|it| old.slice(it).contains(&format!("\"{name}")))
        };
        old.free_uses_of(name).any(|span| spans.iter().any(|outer| contains(outer, span))) || is_quoted()
    };
    let is_needed = |name: &str| is_named(name) || (calls_methods && may_be_a_trait(old, name));
    let is_wildcard =
        |import: &Import| old.slice(&import.span).contains('*') && !old.slice(&import.span).starts_with("export");
    for import in old
        .imports
        .iter()
        .filter(|it| (it.serves_all || !it.bindings.is_empty() || is_wildcard(it)) && old.holder_of(it).is_none())
    {
        let line = ImportLine::of(old, import);
        let is_wanted = |binding: &Binding| {
            let name = line.slice(&binding.name);
            is_needed(name)
                && !is_supplied(name)
                && !home
                    .top_level()
                    .any(|it| home.definitions[it].name() == name && !home.definitions[it].kind.is_secondary())
                && !line.text.starts_with("export")
        };
        let Some(line) = line
            .keeping(is_wanted)
            .and_then(|text| ImportLine::parse(old, text.trim_start_matches("pub ")))
            .map(|it| respell(&it))
        else {
            continue;
        };
        home = match condition_of(old, import) {
            Some(_) if line.bindings.iter().all(|it| home.imports_name(line.slice(&it.name))) => home,
            Some(condition) => under_condition(old, import, &condition, &line, home)?,
            None => adding::add(home, &line, true, None)?,
        };
    }
    Ok(home)
}

/// The statement or the attribute that an import stands under.
fn condition_of(code: &Code, import: &Import) -> Option<Span> {
    let above = lines::trimmed(
        &code.text,
        lines::start(&code.text, lines::start(&code.text, import.span.start).saturating_sub(1))..import.span.start,
    );
    let statement = code.statements.iter().find(|it| contains(it, &import.span) && code.is_offside());
    statement.cloned().or((code.slice(&above).starts_with("#[") && code.slice(&above).ends_with(']')).then_some(above))
}

/// A lone `if` is repeated for this import. Any other statement is copied whole.
fn under_condition(
    old: &Code,
    import: &Import,
    condition: &Span,
    line: &ImportLine,
    mut home: Code,
) -> Result<Code, Refusal> {
    let (whole, line_end) = (old.slice(condition), lines::usual_end(&home.text).unwrap_or("\n"));
    let header = whole.lines().next().unwrap_or("");
    let is_lone_if =
        header.starts_with("if ") && whole.lines().skip(1).all(|it| it.is_empty() || it.starts_with([' ', '\t']));
    let text = match (contains(condition, &import.span), is_lone_if) {
        (false, _) => format!("{whole}{line_end}{}", line.text),
        (true, true) => format!("{header}{line_end}{}{}", lines::indent_at(&old.text, import.span.start), line.text),
        (true, false) => whole.to_owned(),
    };
    for other in old.imports.iter().filter(|it| !contains(condition, &it.span)).map(|it| ImportLine::of(old, it)) {
        let kept = other
            .keeping(|it| words::mentions(header, other.slice(&it.name)))
            .filter(|_| !other.bindings.is_empty() && old.is_offside());
        if let Some(needed) = kept.and_then(|text| ImportLine::parse(old, &text)) {
            home = adding::add(home, &needed, true, None)?;
        }
    }
    let same = home
        .statements
        .iter()
        .find(|it| is_lone_if && home.slice(it).lines().next() == Some(header) && !home.slice(it).contains("\nelse"));
    match (same, home.import_block().map(|it| it.end).or((home.preamble_end > 0).then_some(home.preamble_end))) {
        (Some(same), _) => {
            let at = lines::end(&home.text, same.start);
            replace(&home, &(at..at), &text[header.len()..])
        }
        (None, Some(end)) => {
            replace(&home, &(end..end), &format!("{}{text}", line_end.repeat(1 + usize::from(old.is_offside()))))
        }
        (None, None) => replace(&home, &(0..0), &format!("{text}{line_end}{line_end}")),
    }
}

/// Without the imports of the types that only the moved code named. A trait's stays, since it may act unnamed.
pub fn without_unused_types(old: &Code, mut left: Code) -> Result<Code, Refusal> {
    let now = left.clone();
    for (import, binding) in now.imports.iter().flat_map(|import| import.bindings.iter().map(move |it| (import, it))) {
        let name = now.slice(&binding.name);
        let is_private = now.slice(&import.span).starts_with("use ") && condition_of(&now, import).is_none();
        if is_private
            && old.uses_of(name).next().is_some()
            && words::occurrences(&now.text, name).count() == 1
            && !may_be_a_trait(old, name)
            && !now.text.contains("\nmod ")
        {
            left = adding::remove(left, &now, &binding.item)?;
        }
    }
    Ok(left)
}
