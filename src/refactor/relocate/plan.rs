//! What is known of a move before it is made, and what it must change.

use std::collections::HashMap;
use std::rc::Rc;

use crate::index::resolve::{Account, Declared, File, Program};
use crate::project::RelPath;
use crate::scope::{Leftover, Scope, Standing};
use crate::splice::code::slot::likely_class;
use crate::syntax::{DefinitionId, Span, contains};

/// A move, and the project as it is before it.
pub struct Move<'a> {
    pub scope: &'a Scope<'a>,
    pub program: &'a Program<'a>,
    pub source: Rc<File>,
    /// `None` while that file is yet to be made.
    pub target: Option<Rc<File>>,
    pub to: RelPath,
    pub moving: Vec<DefinitionId>,
    /// Of each name that moves.
    pub accounts: Vec<(String, Account)>,
}

/// What has to change beside the moved text itself.
#[derive(Default)]
pub struct Repairs {
    /// Changes to the texts as they are before the move, such as to a qualifier.
    pub edits: HashMap<RelPath, Vec<(Span, String)>>,
    /// The files that must import a name, each with that name and the file that has it afterwards.
    pub links: Vec<(RelPath, String, RelPath)>,
    /// The files whose import of a name must point at its new file.
    pub redirects: Vec<(RelPath, String)>,
    pub leftovers: Vec<Leftover>,
}

impl Repairs {
    pub fn edit(&mut self, file: &File, span: Span, text: String) {
        self.edits.entry(file.path().clone()).or_default().push((span, text));
    }

    pub fn link(&mut self, user: &RelPath, name: &str, owner: &RelPath) {
        let link = (user.clone(), name.to_owned(), owner.clone());
        self.links.extend((user != owner && !self.links.contains(&link)).then_some(link));
    }
}

impl Move<'_> {
    pub fn spans(&self) -> impl Iterator<Item = &Span> {
        self.moving.iter().map(|&id| &self.source.code().definitions[id].with_comments)
    }

    pub fn moves(&self, file: &File, span: &Span) -> bool {
        file.path() == self.source.path() && self.spans().any(|outer| contains(outer, span))
    }

    pub fn moves_declared(&self, declared: &Declared) -> bool {
        self.moves(&declared.file, &declared.get().name)
    }

    /// Whether it leaves one class for another.
    pub fn is_of_a_member(&self) -> bool {
        let code = self.source.code();
        code.definitions[self.moving[0]].parent.is_some_and(|parent| code.is_class(parent))
    }

    /// Whether it is all that its file has, and the file is named after it.
    pub fn takes_the_file(&self) -> bool {
        let code = self.source.code();
        let is_other = |id: DefinitionId| {
            !code.definitions[id].kind.is_namespace() && !self.moves(&self.source, &code.definitions[id].span)
        };
        self.target.is_none() && code.rules().members_only && !code.ids().any(is_other)
    }

    /// That of the file it moves to. A new file takes it from its neighbours, or else from its folder.
    pub fn package(&self) -> Vec<String> {
        let of = |file: &File| {
            file.names.scopes.iter().map(|it| &it.package).max_by_key(|it| it.len()).cloned().unwrap_or_default()
        };
        let (own, folder) = (of(&self.source), self.to.parent());
        let neighbour = || {
            self.program
                .paths()
                .filter(|it| it.parent() == folder && it.is_of_tests() == self.to.is_of_tests())
                .find_map(|it| self.program.file(it))
        };
        if let Some(target) = &self.target {
            return of(target);
        } else if folder == self.source.path().parent() {
            return own;
        }
        let root = self.source.path().folders().chain([RelPath::default()]).nth(own.len()).unwrap_or_default();
        let by_folder =
            || Some(folder.below(&root)?.as_str().split('/').filter(|it| !it.is_empty()).map(str::to_owned).collect());
        neighbour().map(|it| of(&it)).or_else(by_folder).unwrap_or(own)
    }

    pub fn leave(&self, file: &Rc<File>, span: &Span, repairs: &mut Repairs) {
        repairs.leftovers.push(Leftover {
            source: Rc::clone(&file.source),
            span: span.clone(),
            standing: Standing::Proved,
            is_key: false,
        });
    }
    pub fn is_in_one_package(&self) -> bool {
        self.source.names.scopes.iter().any(|it| it.package == self.package())
            && (self.package().is_empty() == self.source.names.scopes.iter().all(|it| it.package.is_empty()))
    }

    /// The class that a member moves into.
    pub fn home_class(&self) -> Option<&str> {
        let code = self.target.as_ref().filter(|_| self.is_of_a_member())?.code();
        likely_class(code, None).map(|id| code.definitions[id].name())
    }
}
