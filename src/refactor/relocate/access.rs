//! Keeps what is used across the two files visible, or refuses the move.

use std::rc::Rc;

use super::plan::{Move, Repairs};
use crate::index::resolve::{Declared, File, ScopeIn};
use crate::project::RelPath;
use crate::refactor::obstacle::{obstacle, place_of};
use crate::scope::{FileId, Workspace};
use crate::splice::Refusal;
use crate::splice::replace::{replace, revise};
use crate::syntax::names::{FILE_SCOPE, Kind, Reach, ScopeKind};
use crate::syntax::{Code, Definition, DefinitionId, lines};
use crate::words;

const BY_HAND: &str = "Move it by hand, or have a model do it with `inlane edit`.";
const AS_BLOCKS: &str = "That cannot be moved by a command. Give the changes as blocks.";

fn refusal(cause: String) -> Refusal {
    obstacle(cause, BY_HAND, AS_BLOCKS)
}

fn header(code: &Code, definition: &Definition) -> String {
    code.without_comments(&(definition.span.start..definition.name_span.end.max(definition.span.start)))
}

impl Move<'_> {
    pub(super) fn keep_access(&self, repairs: &mut Repairs) -> Result<(), Refusal> {
        match self.source.description().reach {
            Reach::Files => Ok(()),
            Reach::Folder => self.check_one_package(),
            Reach::ModuleTree => self.widen(repairs),
            Reach::Package => self.check_visibility(),
        }
    }

    /// Go builds a file or leaves it out by its name and its first lines.
    fn check_one_package(&self) -> Result<(), Refusal> {
        let constraints = |code: &Code| {
            code.text
                .lines()
                .take_while(|it| !it.starts_with("package "))
                .filter(|it| it.starts_with("//go:build"))
                .collect::<String>()
        };
        let suffix = |path: &RelPath| {
            path.stem()
                .rsplit_once('_')
                .map(|it| it.1.to_owned())
                .filter(|it| self.source.description().build_suffixes.has(it))
        };
        let there = self.target.as_ref().map(|it| constraints(it.code())).unwrap_or_default();
        if self.to.parent() != self.source.path().parent() || !self.is_in_one_package() {
            Err(refusal("that file is in another package".to_owned()))
        } else if constraints(self.source.code()) != there || suffix(self.source.path()) != suffix(&self.to) {
            Err(refusal("the two files are not built under the same conditions".to_owned()))
        } else {
            Ok(())
        }
    }

    /// Rust's private items, fields and methods become `pub(crate)` where the other side names them.
    fn widen(&self, repairs: &mut Repairs) -> Result<(), Refusal> {
        let (file, code) = (&self.source, self.source.code());
        if self.is_of_a_member()
            || self.moving.iter().any(|&id| {
                code.definitions[id].parent.is_some()
                    || header(code, &code.definitions[id]).contains("#[cfg")
                    || code.text_of(id).contains("macro_rules!")
            })
        {
            return Err(refusal(
                "it is a macro, a member, a part of an inner module, or there only under `cfg`".to_owned(),
            ));
        }
        let linked =
            repairs.links.iter().map(|it| (&it.0, &it.2)).chain(repairs.redirects.iter().map(|it| (&it.0, &self.to)));
        for (user, owner) in linked.chain(repairs.edits.keys().map(|it| (it, &self.to))) {
            self.check_path_is_open(user, owner)?;
        }
        for declared in (0..file.names.declarations.len()).map(|id| Declared { file: Rc::clone(file), id }) {
            let (declaration, scope, moves) = (declared.get(), declared.scope(), self.moves_declared(&declared));
            let is_item = !declared.is_local()
                && matches!(
                    declaration.kind,
                    Kind::Function | Kind::Variable | Kind::Type | Kind::Alias | Kind::Module
                );
            let is_in_a_trait = declared.is_member()
                && (!scope.bases.is_empty()
                    || declared
                        .holder()
                        .is_some_and(|it| it.get().kind == Kind::Variant || words::mentions(&it.header(), "trait")));
            let is_outermost = file
                .names
                .outwards(declaration.scope)
                .all(|it| it == FILE_SCOPE || file.names.scopes[it].kind == ScopeKind::Type);
            let is_named_across = || {
                code.uses_of(declared.name()).any(|it| self.moves(file, it) != moves)
                    || code.text.contains(&format!("{{{}", declared.name()))
            };
            let is_used_elsewhere = || moves && self.program.is_held_elsewhere(declared.name(), file.path());
            if !is_item || is_in_a_trait || !is_outermost || !(is_named_across() || is_used_elsewhere()) {
                continue;
            }
            let (start, text) = (declaration.span.start, code.slice(&declaration.span));
            if text.starts_with("macro_rules!")
                || (!moves && declared.header().contains("#[cfg") && !declared.is_member())
            {
                return Err(refusal(format!(
                    "it uses `{}`, which is a macro or there only under `cfg`",
                    declared.name()
                )));
            } else if declaration.kind == Kind::Type
                && code.text[declaration.name.end..].starts_with('(')
                && !code.text[declaration.name.end..].starts_with("(pub")
            {
                return Err(refusal(format!(
                    "the fields of `{}` would be private to one of the two files",
                    declared.name()
                )));
            }
            let narrow = ["pub(super) ", "pub(self) "].into_iter().find(|it| text.starts_with(it)).map_or(0, str::len);
            if narrow > 0 || !(text.starts_with("pub ") || text.starts_with("pub(")) {
                repairs.edit(file, start..start + narrow, "pub(crate) ".to_owned());
            }
        }
        Ok(())
    }

    /// A private module can be named only from inside its parent.
    fn check_path_is_open(&self, user: &RelPath, owner: &RelPath) -> Result<(), Refusal> {
        let lineage = |path: &RelPath| {
            let start = self
                .program
                .file(path)
                .or_else(|| self.parent_of_new_file())
                .map(|file| ScopeIn { file, id: FILE_SCOPE });
            std::iter::successors(start, |it| self.program.parent_module(it)).take(64).collect::<Vec<_>>()
        };
        let (users, owners) = (lineage(user), lineage(owner));
        let is_closed = |pair: &&[ScopeIn]| {
            let name = pair[0]
                .file
                .code()
                .rules()
                .modules
                .as_ref()
                .and_then(|it| it.path_of(pair[0].file.path()).pop())
                .unwrap_or("");
            let declarations = pair[1]
                .file
                .names
                .declared_in(pair[1].id, name)
                .map(|id| Declared { file: Rc::clone(&pair[1].file), id });
            let header = declarations
                .filter(|it| it.get().kind == Kind::Module)
                .map(|it| it.header() + lines::around(&it.file.code().text, it.get().span.start.saturating_sub(1)))
                .collect::<String>();
            (!users.contains(&pair[1]) && !header.contains("pub"))
                || (header.contains("#[cfg") && !users.contains(&pair[0]))
        };
        match owners.windows(2).find(is_closed) {
            Some(pair) => Err(refusal(format!("{user} cannot name the module of {}", pair[0].file.path()))),
            None if users.last() != owners.last() => {
                Err(refusal(format!("{user} and {owner} are in different crates")))
            }
            None => Ok(()),
        }
    }

    fn parent_of_new_file(&self) -> Option<Rc<File>> {
        let folder = self.to.parent();
        let beside = RelPath::parse(&format!("{folder}.rs"));
        ["mod.rs", "lib.rs", "main.rs"]
            .iter()
            .map(|it| folder.join(it))
            .chain(beside)
            .find_map(|it| self.program.file(&it))
    }

    /// A new Rust file is a part of its crate only once its parent declares it.
    pub(super) fn declare_module(&self, files: &mut Workspace, to: FileId) -> Result<(), Refusal> {
        let name = files[to].path().stem().to_owned();
        let Some(parent) = self.parent_of_new_file().filter(|_| self.target.is_none()) else { return Ok(()) };
        if parent.names.declared_in(FILE_SCOPE, &name).any(|it| parent.names.declarations[it].kind == Kind::Module) {
            return Ok(());
        }
        let file = files
            .open(self.scope, parent.path())
            .ok_or_else(|| refusal(format!("{} must declare the new module, and is not granted", parent.path())))?;
        let code = files[file].code();
        let line_end = lines::usual_end(&code.text).unwrap_or("\n");
        let is_one = |(_, line): &(usize, &str)| {
            line.trim_end().ends_with(';') && (line.starts_with("mod ") || line.starts_with("pub mod "))
        };
        let statement = format!("{}mod {name};", if parent.path().stem() == "mod" { "pub(crate) " } else { "" });
        let (at, text) = match lines::with_offsets(&code.text).filter(is_one).last() {
            Some((at, line)) => (at + line.trim_end().len(), format!("{line_end}{statement}")),
            None if code.preamble_end > 0 => (code.preamble_end, format!("{line_end}{line_end}{statement}")),
            None => (0, format!("{statement}{line_end}{line_end}")),
        };
        files[file] = revise(&files[file], replace(code, &(at..at), &text)?)?;
        Ok(())
    }

    /// By name, since a use on a value of unknown type would break as well.
    fn check_visibility(&self) -> Result<(), Refusal> {
        let (file, code) = (&self.source, self.source.code());
        let own = &code.definitions[self.moving[0]];
        if !code.rules().members_only {
            return Ok(());
        } else if self.is_of_a_member()
            && (!words::mentions(&header(code, own), "static") || self.home_class().is_none())
        {
            return Err(refusal("only a static member can move, and only into a class".to_owned()));
        } else if !self.is_of_a_member()
            && self.to.stem() != own.name()
            && crate::refactor::follow::names_its_file(self.scope, file.path(), code, self.moving[0])
        {
            return Err(obstacle(
                format!("`{}` needs a file of its own name", own.name()),
                "Name that file.",
                "It needs a file of its own name.",
            ));
        }
        let changes_package = !self.is_in_one_package() && !code.rules().packages_nest;
        let is_closed = |holder: &File, id: DefinitionId| {
            let (code, header) = (holder.code(), header(holder.code(), &holder.code().definitions[id]));
            let is_in_interface = code.definitions[id]
                .parent
                .is_some_and(|it| code.definitions[it].kind == crate::syntax::DefinitionKind::Interface);
            let is_private = words::mentions(&header, "private")
                || (code.rules().packages_nest
                    && self.is_of_a_member()
                    && !words::mentions(&header, "public")
                    && !words::mentions(&header, "internal")
                    && code.definitions[id].owner().is_some());
            let is_shared = !is_private && !words::mentions(&header, "public") && !is_in_interface;
            !code.is_local(id)
                && ((is_private && holder.path() == file.path() && self.is_of_a_member())
                    || (is_shared && changes_package))
        };
        let moved_text: String = self.spans().map(|it| code.without_comments(it)).collect();
        let is_near = |path: &RelPath, text: &str| {
            path == file.path()
                || (changes_package && (words::mentions(&moved_text, path.stem()) || words::mentions(text, own.name())))
        };
        for other in self
            .program
            .holding("", is_near)
            .iter()
            .filter(|it| it.names.scopes[FILE_SCOPE].package == file.names.scopes[FILE_SCOPE].package)
        {
            let staying = other.code().ids().filter(|&id| !self.moves(other, &other.code().definitions[id].span));
            let is_used_by_moved = |&id: &DefinitionId| {
                is_closed(other, id)
                    && code
                        .uses_of(other.code().definitions[id].name())
                        .any(|it| self.moves(file, it) && self.may_mean(it, other, id))
            };
            let moved = code.ids().filter(|&id| self.moves(file, &code.definitions[id].span));
            let is_used_by_other = |&id: &DefinitionId| {
                is_closed(file, id)
                    && other
                        .code()
                        .uses_of(code.definitions[id].name())
                        .any(|it| !self.moves(other, it) && self.may_mean_in(other, it, file, id))
            };
            let found = staying
                .filter(is_used_by_moved)
                .map(|id| (other, id))
                .chain(moved.filter(is_used_by_other).map(|id| (file, id)))
                .next();
            if let Some((holder, id)) = found {
                let place = place_of(&holder.source, holder.code().definitions[id].name_span.start);
                let cause = format!(
                    "`{}` ({place}) is not visible enough to be used across the move",
                    holder.code().name_of(id)
                );
                return Err(obstacle(
                    cause,
                    "Make that public first, or move it too.",
                    "It shares a name that is not public with the code that stays.",
                ));
            }
        }
        Ok(())
    }

    fn may_mean(&self, span: &crate::syntax::Span, holder: &Rc<File>, id: DefinitionId) -> bool {
        self.may_mean_in(&self.source, span, holder, id)
    }

    /// A constructor is meant wherever its class is made or extended.
    fn may_mean_in(&self, user: &Rc<File>, span: &crate::syntax::Span, holder: &Rc<File>, id: DefinitionId) -> bool {
        use crate::index::resolve::Meaning;
        let definition = &holder.code().definitions[id];
        if holder.code().is_constructor(id) {
            return ["new", "extends"]
                .contains(&crate::index::receiver::last_word(user.code().text[..span.start].trim_end()));
        }
        user.names.mentions_at(span.start).any(|at| match self.program.meaning(user, at) {
            Meaning::Declared(all) => {
                all.iter().any(|it| it.file.path() == holder.path() && it.get().name == definition.name_span)
            }
            meaning => matches!(meaning, Meaning::Unknown),
        })
    }
}
