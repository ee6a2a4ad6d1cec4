//! A block of a reply, parsed so that definitions can be taken from it.

use super::elision;
use crate::splice::Refusal;
use crate::splice::imports::import_line::ImportLine;
use crate::splice::replace::{parse, syntax_error};
use crate::syntax::{Code, DecorationKind, Definition, DefinitionId, Span, contains, lines};
use crate::words::likeness;

pub struct Fragment {
    pub code: Code,
    /// The part of `code` that the reply wrote.
    pub span: Span,
    pub imports: Vec<ImportLine>,
    /// Parsed inside the file, so the definitions around it are the file's.
    pub is_hosted: bool,
}

impl Fragment {
    /// The block on its own; or, where that does not parse or lacks what is `wanted`, standing in for `host`.
    ///
    /// A constructor or a JavaScript method is only valid inside a class.
    pub fn read(
        block: &str,
        file: &Code,
        host: Option<&Span>,
        wanted: impl Fn(&Self) -> bool,
    ) -> Result<Self, Refusal> {
        let opening = file.rules().opening.as_ref().filter(|opening| !block.contains(&opening[..2]));
        let text = opening.map_or(block.to_owned(), |opening| format!("{opening}\n\n{block}"));
        let code = parse(file, text)?;
        let imports = code.imports.iter().map(|import| ImportLine::of(&code, import)).collect();
        let alone = Self { span: 0..code.text.len(), code, imports, is_hosted: false };
        if alone.fault().is_none() && wanted(&alone) {
            return Ok(alone);
        }
        let can_host = file.language.is_some_and(|language| !language.is_offside());
        let hosted = host.filter(|_| can_host).map(|host| alone.hosted(file, host)).transpose()?;
        if let Some(hosted) = hosted.filter(|hosted| hosted.code.faults.len() <= file.faults.len() && wanted(hosted)) {
            return Ok(hosted);
        }
        // Code that the grammar could not read before need not become readable.
        let old_faults = host.map_or(file.faults.len(), |host| file.faults_in(host).count());
        let is_one_piece = alone.code.statements.is_empty() || host.is_none();
        match alone.fault() {
            Some(fault) if alone.code.faults.len() > old_faults || !is_one_piece => {
                Err(syntax_error(&alone.code, fault))
            }
            _ => Ok(alone),
        }
    }

    fn hosted(&self, file: &Code, host: &Span) -> Result<Self, Refusal> {
        // Parsed alone, a method's own `require` lines pass for the file's, so only imports that open the block count.
        let has_opening =
            file.rules().opening.as_ref().is_some_and(|opening| self.code.text.starts_with(&opening[..2]));
        let mut start = if has_opening { lines::next(&self.code.text, 0) } else { 0 };
        let mut imports = Vec::new();
        for (import, text) in self.code.imports.iter().zip(&self.imports) {
            let between = self.code.without_comments(&(start..import.span.start.max(start)));
            if between.contains(['(', '{']) {
                break;
            }
            start = lines::next(&self.code.text, import.span.end);
            imports.push(text.clone());
        }
        let follows_item = file.definitions.iter().any(|d| d.is_list_item && d.span.end == host.start);
        let before = format!("{}{}\n\n", &file.text[..host.start], if follows_item { "," } else { "" });
        let block = self.code.text[start..].trim_end();
        // What follows on the same line, such as a comma, must stay there unless a comment would swallow it.
        let ends_in_comment = self.code.is_in_comment((start + block.len()).saturating_sub(1));
        let text = format!("{before}{block}{}{}", if ends_in_comment { "\n" } else { "" }, &file.text[host.end..]);
        let span = before.len()..before.len() + block.len();
        Ok(Self { code: parse(file, text)?, span, imports, is_hosted: true })
    }

    /// The first fault that is not just `...` between definitions.
    fn fault(&self) -> Option<&Span> {
        let is_gap = |fault: &Span| {
            elision::is_bare_ellipsis(lines::around(&self.code.text, fault.start))
                && !self.code.slice(fault).contains('\n')
        };
        self.code.faults.iter().find(|fault| !is_gap(fault))
    }

    pub fn after_imports(&self) -> Span {
        let ends = self.code.imports.iter().map(|import| import.statement.end).filter(|end| self.span.contains(end));
        ends.max().unwrap_or(self.span.start)..self.span.end
    }

    pub fn definitions(&self) -> impl Iterator<Item = DefinitionId> + '_ {
        self.code.ids().filter(|&id| self.holds(id))
    }

    pub fn holds(&self, id: DefinitionId) -> bool {
        let span = &self.code.definitions[id].span;
        // The file's own semicolon may follow.
        contains(&(self.span.start..self.span.end + usize::from(self.is_hosted)), span)
    }

    /// Its top-level statements, other than `...` between definitions.
    pub fn statements(&self) -> impl Iterator<Item = &Span> {
        let is_own = |span: &&Span| contains(&self.span, span) && !elision::is_bare_ellipsis(self.code.slice(span));
        self.code.statements.iter().filter(is_own)
    }

    /// The parent of `id`, if the reply wrote it.
    pub fn parent(&self, id: DefinitionId) -> Option<DefinitionId> {
        self.code.definitions[id].parent.filter(|&parent| self.holds(parent))
    }

    /// The qualifiers that the reply itself gave to `id`, then its name.
    fn written_path(&self, id: DefinitionId) -> &[String] {
        let host = self.code.lineage(id).find(|&outer| !self.holds(outer));
        &self.code.definitions[id].path[host.map_or(0, |host| self.code.definitions[host].path.len())..]
    }

    /// The definition of `file` that `id` is a version of. Among equals, `preferred` is taken.
    pub fn original_of(&self, id: DefinitionId, file: &Code, preferred: Option<DefinitionId>) -> Option<DefinitionId> {
        let (new, written) = (&self.code.definitions[id], self.written_path(id));
        // A wrapping class that the file does not have is the model's invention, and says nothing.
        let known = |name: &&String| file.definitions.iter().any(|old| old.path.contains(name));
        let qualifiers: Vec<&String> = written[..written.len() - 1].iter().filter(known).collect();
        let is_local = self.parent(id).is_some_and(|parent| !self.code.definitions[parent].kind.is_container());
        let fits = |other: &DefinitionId| {
            let old = &file.definitions[*other];
            old.name() == new.name()
                && !old.is_text
                && (old.kind.is_container() == new.kind.is_container()
                    || (preferred == Some(*other)
                        && self.definitions().all(|o| o == id || self.code.definitions[o].name() != new.name())))
                && qualifiers.iter().all(|name| old.path[..old.path.len() - 1].contains(name))
                && (!is_local || old.path.ends_with(written))
        };
        let rank = |other: &DefinitionId| {
            let old = &file.definitions[*other];
            let same_params = kinds(old) == kinds(new);
            let same_count = old.params.as_ref().map(Vec::len) == new.params.as_ref().map(Vec::len);
            let same_role = old.kind.is_secondary() == new.kind.is_secondary();
            let is_preferred = preferred == Some(*other);
            // Only an overload of the preferred one can outrank it, and only by its exact parameters.
            let is_overload = preferred.is_none_or(|preferred| file.definitions[preferred].path == old.path);
            // Twins for two platforms differ only in their attributes.
            let same_attributes =
                Some(attributes(file, old)).filter(|it| !it.is_empty()) == Some(attributes(&self.code, new));
            let sameness = (likeness(file.text_of(*other), self.code.text_of(id)) * 1000.0) as u32;
            (
                old.kind.is_value() == new.kind.is_value(),
                is_overload,
                same_role,
                same_params,
                same_attributes,
                is_preferred,
                same_count,
                old.short_path == written,
                file.stands_alone(*other),
                sameness,
            )
        };
        let fitting: Vec<DefinitionId> = file.ids().filter(fits).collect();
        if let [only] = fitting[..] { Some(only) } else { fitting.into_iter().max_by_key(rank) }
    }

    /// The reply's versions of the file's definition `target`, outermost ones only.
    pub fn versions_of(&self, file: &Code, target: DefinitionId) -> Vec<DefinitionId> {
        let name = file.definitions[target].name();
        let namesakes = self.definitions().filter(|&id| self.code.definitions[id].name() == name);
        let mut versions: Vec<DefinitionId> =
            namesakes.filter(|&id| self.original_of(id, file, Some(target)) == Some(target)).collect();
        let is_proper = |&id: &DefinitionId| {
            self.code.definitions[id].kind.is_secondary() == file.definitions[target].kind.is_secondary()
        };
        if versions.iter().any(is_proper) || !file.definitions[target].kind.is_secondary() {
            versions.retain(is_proper);
        }
        let all = versions.clone();
        versions.retain(|&id| self.code.lineage(id).skip(1).all(|outer| !all.contains(&outer)));
        versions
    }

    /// The definitions to consider one by one: what is left once containers that only wrap are taken away.
    pub fn pieces(&self, is_wrapper: impl Fn(DefinitionId) -> bool) -> Vec<DefinitionId> {
        let wraps = |id: DefinitionId| {
            self.code.definitions[id].kind.is_container()
                && self.code.children(Some(id)).next().is_some()
                && is_wrapper(id)
        };
        let is_free = |id: DefinitionId| self.code.lineage(id).skip(1).filter(|&outer| self.holds(outer)).all(wraps);
        let in_statement = |id: DefinitionId| self.code.definitions[id].kind.is_value() && !self.code.stands_alone(id);
        self.definitions().filter(|&id| !in_statement(id) && is_free(id) && !wraps(id)).collect()
    }
}

pub fn kinds(definition: &Definition) -> Vec<&str> {
    definition.params.iter().flatten().map(|param| param.kind.as_str()).collect()
}

fn attributes<'c>(code: &'c Code, definition: &Definition) -> Vec<&'c str> {
    let all = definition.decorations.iter().filter(|it| it.kind == DecorationKind::Attribute);
    all.map(|it| code.slice(&it.span).trim()).collect()
}
