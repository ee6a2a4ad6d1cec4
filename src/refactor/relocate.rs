//! Moves a definition to another file, byte for byte, and mends the imports on both sides.
//!
//! Say `join` moves from shop.py to util.py. It uses `re`, so util.py gains that import. shop.py still calls it, so
//! shop.py gains `from util import join`, and page.py's `from shop import join` is pointed at util. If `join` also used
//! shop.py's `SEP`, each file would import the other, so `SEP` moves along.

use super::linker::{Linker, Side};
use super::removal::drop_orphaned_imports;
use crate::index::Symbol;
use crate::scope::{FileId, Scope, Workspace};
use crate::splice::code::slot::{Slot, likely_class};
use crate::splice::imports::adding;
use crate::splice::imports::import_line::ImportLine;
use crate::splice::replace::{parse, revise};
use crate::splice::{Refusal, insert};
use crate::syntax::indent::{self, Piece};
use crate::syntax::{Binding, Code, DefinitionId, DefinitionKind, contains, lines};

pub struct Moved {
    /// The definitions that had to go along.
    pub along: Vec<String>,
    /// False where the language's description does not say how to write an import, and one may be needed.
    pub are_imports_mended: bool,
}

pub fn relocate(
    scope: &Scope,
    files: &mut Workspace,
    from: FileId,
    id: DefinitionId,
    to: FileId,
) -> Result<Moved, Refusal> {
    let source = files[from].clone();
    let old = source.code();
    let moving = with_companions(old, id);
    let names: Vec<&str> = moving.iter().map(|&id| old.definitions[id].name()).collect();
    let is_taken =
        |name: &&&str| files[to].code().children(None).any(|id| files[to].code().definitions[id].name() == **name);
    if let Some(name) = names.iter().find(is_taken) {
        return Err(Refusal::NameTaken { name: (*name).to_owned() });
    }
    files.open_holding(scope, &names);
    let symbols: Vec<Symbol> = moving.iter().map(|&id| files.symbol(source.path(), old, id)).collect();
    let side = |file: FileId| Side { path: files[file].path().clone(), code: files[file].code().clone() };
    let (mut left, mut home) = (side(from), side(to));
    let modules = old.rules().modules.as_ref().filter(|_| !symbols[0].is_member());
    let linker = modules.and_then(|modules| Some(Linker { scope, modules, usual_style: modules.style_of(&old.text)? }));
    if home.code.text.trim().is_empty() && !old.header.is_empty() {
        let header: Vec<&str> = old.header.iter().map(|span| old.slice(span)).collect();
        home.code = parse(&home.code, header.join("\n\n") + "\n")?;
    }
    for &id in &moving {
        home.code = put(&home.code, old, id)?;
        left.code = insert::remove(&left.code, old.counterparts_in(&left.code)[id].ok_or(Refusal::Missing)?)?;
    }
    let is_needed =
        |name: &str| old.uses_of(name).any(|span| moving.iter().any(|&id| contains(&old.definitions[id].span, span)));
    for import in old.imports.iter().filter(|import| import.serves_all || !import.bindings.is_empty()) {
        let line = ImportLine::of(old, import);
        let is_wanted =
            |binding: &Binding| is_needed(line.slice(&binding.name)) && !home.code.defines(line.slice(&binding.name));
        let Some(line) = line.keeping(is_wanted).and_then(|text| ImportLine::parse(old, &text)) else { continue };
        let line = linker.as_ref().map_or(line.clone(), |linker| linker.seen_from(&line, &left.path, &home));
        home.code = adding::add(home.code, &line, true, None)?;
    }
    let mut moved = files.clone();
    if let Some(linker) = &linker {
        let staying = old
            .children(None)
            .filter(|id| !moving.contains(id) && old.stands_alone(*id))
            .map(|id| old.definitions[id].name());
        for name in staying.filter(|name| is_needed(name) && !names.contains(name)) {
            linker.link(name, &mut left, &mut home)?;
        }
        for symbol in &symbols {
            linker.follow(symbol, &mut left, &mut home)?;
            for file in files.ids().filter(|file| ![from, to].contains(file) && files[*file].is_whole()) {
                let user = Side { path: moved[file].path().clone(), code: moved[file].code().clone() };
                moved[file] = revise(&moved[file], linker.redirect(symbol, user, &mut home)?)?;
            }
        }
    }
    (moved[from], moved[to]) = (revise(&source, left.code)?, revise(&files[to], home.code)?);
    moved[from] = drop_orphaned_imports(old, &moved[from])?.0;
    *files = moved;
    let shares_names = old.rules().folder_shares_names && left.path.parent() == home.path.parent();
    let along = names.into_iter().filter(|name| *name != old.definitions[id].name()).map(str::to_owned).collect();
    Ok(Moved { along, are_imports_mended: linker.is_some() || shares_names })
}

/// `id`, its `impl` blocks, and what it needs from its file if the rest of the file needs it too.
fn with_companions(code: &Code, id: DefinitionId) -> Vec<DefinitionId> {
    let own = &code.definitions[id];
    let is_part = |other: &DefinitionId| {
        code.definitions[*other].kind == DefinitionKind::Impl && code.definitions[*other].path == own.path
    };
    let mut moving: Vec<DefinitionId> = code.ids().filter(|other| *other == id || is_part(other)).collect();
    let is_inside = |moving: &[DefinitionId], span| moving.iter().any(|&id| contains(&code.definitions[id].span, span));
    let is_exported = |span| code.exports.iter().any(|list| contains(list, span));
    let is_used_outside = code.uses_of(own.name()).any(|span| !is_inside(&moving, span) && !is_exported(span));
    // Only where files are run as they are imported does a circle do harm.
    if is_used_outside
        && own.parent.is_none()
        && code.rules().modules.as_ref().is_some_and(|modules| modules.circles_fail)
    {
        while let Some(needed) = code.children(None).find(|other| {
            !moving.contains(other)
                && code.stands_alone(*other)
                && code.uses_of(code.definitions[*other].name()).any(|span| is_inside(&moving, span))
        }) {
            moving.push(needed);
        }
    }
    moving.sort_unstable();
    moving
}

/// A member goes into the file's main class, and anything else after the last definition.
fn put(home: &Code, old: &Code, id: DefinitionId) -> Result<Code, Refusal> {
    let definition = &old.definitions[id];
    let piece = Piece::new(old, definition.with_comments.clone());
    let class = definition.parent.filter(|&parent| old.is_class(parent)).and_then(|_| likely_class(home, None));
    let parent = class.or(home.home());
    let is_peer = |&other: &DefinitionId| {
        home.stands_alone(other)
            && !home.statements.iter().chain(&home.exports).any(|span| contains(span, &home.definitions[other].span))
            && !home.definitions[other].kind.is_namespace()
    };
    // What runs when the file is loaded may use it.
    let first_user = home.uses_of(definition.name()).next().and_then(|span| home.definition_at(span.start));
    let first_user = first_user
        .and_then(|user| home.lineage(user).filter(|&id| !home.definitions[id].is_text).last())
        .filter(|_| class.is_none());
    let slot = first_user.map(Slot::Before).or(home.children(parent).rfind(is_peer).map(Slot::After));
    let has_same_line_ends = lines::usual_end(&home.text).is_none_or(|end| Some(end) == lines::usual_end(&old.text));
    insert::put(home, slot.unwrap_or(parent.map_or(Slot::End, Slot::Into)), definition.kind.is_value(), |margin| {
        if margin == piece.base() && has_same_line_ends {
            piece.text().to_owned()
        } else {
            indent::fit(home, margin, &piece)
        }
    })
}
