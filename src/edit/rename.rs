//! Carries a rename to the plain uses of the name, which needs no model. Uses that are less plain are left to it.

use super::{Refusal, Target, assigns, fragment, imports, locate};
use crate::scope::WorkingCopy;
use crate::syntax::{Code, Span, lines};
use crate::words;

#[derive(Clone, Debug)]
pub struct Rename {
    old: String,
    new: String,
    is_member: bool,
    /// The stem of the file that defines it, as imports and qualified uses spell that.
    module: String,
}

impl Rename {
    pub fn of(draft: &WorkingCopy, id: usize, new: &str) -> Self {
        let definition = &draft.code().definitions[id];
        let (old, module) = (definition.name().to_owned(), draft.path().stem().to_owned());
        Self { old, new: new.to_owned(), is_member: definition.short_path.len() > 1, module }
    }

    fn imports<'c>(&self, file: &'c Code) -> Vec<&'c Span> {
        let binds_it = |span: &&Span| imports::bound_names(file.slice(span), file).contains(&self.old.as_str());
        file.imports.iter().map(|import| &import.span).filter(binds_it).collect()
    }

    fn means_another_in(&self, file: &Code) -> bool {
        file.definitions.iter().any(|definition| definition.name() == self.old)
            || self.imports(file).iter().any(|import| !words::mentions(file.slice(import), &self.module))
    }

    /// The writable places that still have the old name.
    pub fn users(&self, draft: &WorkingCopy) -> Vec<Target> {
        if self.means_another_in(draft.code()) { Vec::new() } else { locate::users(draft, &self.old) }
    }

    /// A warning when the rename breaks an import that the grant leaves closed.
    pub fn stale_import(&self, draft: &WorkingCopy) -> Option<String> {
        let is_stale =
            !draft.is_whole() && !self.means_another_in(draft.code()) && !self.imports(draft.code()).is_empty();
        is_stale.then(|| format!("{} still imports `{}`, outside the grant", draft.path(), self.old))
    }

    pub fn applied_to(&self, draft: &WorkingCopy) -> Result<Code, Refusal> {
        let file = draft.code();
        if self.means_another_in(file) || file.language.is_none_or(|language| language.rules.free_form_names) {
            return Ok(file.clone());
        }
        let in_span = |span: &Span| -> Vec<usize> {
            words::occurrences(file.slice(span), &self.old).map(|at| span.start + at).collect()
        };
        let mut places = Vec::new();
        for user in self.users(draft).iter().filter_map(|target| target.span_in(file)) {
            let mut params = file.definitions.iter().filter(|d| d.span == user).flat_map(|d| d.params.iter().flatten());
            let is_shadowed = assigns(file.slice(&user), &self.old) || params.any(|param| param.name == self.old);
            places.extend(in_span(&user).into_iter().filter(|&at| !is_shadowed && self.is_plain_use(file, at)));
        }
        // `from sum import sum` names the module first, and `import sum from "./sum"` in a string.
        let imported = |import: &&Span| in_span(import).into_iter().rfind(|&at| !is_quoted(file, at));
        places.extend(self.imports(file).iter().filter(|_| draft.is_whole()).filter_map(imported));
        places.sort_unstable();
        places.dedup();
        let mut text = file.text.clone();
        places.into_iter().rev().for_each(|at| text.replace_range(at..at + self.old.len(), &self.new));
        fragment::parse(file, text)
    }

    fn is_plain_use(&self, file: &Code, at: usize) -> bool {
        let (before, after) = (&file.text[..at], &file.text[at + self.old.len()..]);
        let qualified = [".", "->", "::"].iter().find_map(|mark| before.strip_suffix(mark));
        let is_ours = match qualified.map(|before| before.rsplit(|c| !words::is_identifier_char(c)).next()) {
            // `list.add` may be another type's, which `till.add_fee` hardly is.
            Some(owner) if self.is_member => {
                matches!(owner, Some("self" | "this" | "Self")) || words::looks_like_code(&self.old)
            }
            Some(owner) => owner == Some(&self.module),
            None => !self.is_member || file.language.is_some_and(|language| language.rules.members_only),
        };
        let is_key = after.starts_with(':') && !after.starts_with("::");
        is_ours && !is_key && !file.is_in_comment(at) && !is_quoted(file, at)
    }
}

fn is_quoted(file: &Code, at: usize) -> bool {
    let line = &file.text[lines::start(&file.text, at)..at];
    file.is_in_string(at) || ['"', '\'', '`'].iter().any(|quote| line.matches(*quote).count() % 2 == 1)
}
