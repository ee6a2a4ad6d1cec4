//! One walk over a syntax tree that collects its `Names`.

use std::collections::HashSet;

use tree_sitter::{Node, Tree};

use super::description::{Form, Opening, Rule, Tables};
use super::{Expression, FILE_SCOPE, Half, Kind, Mention, Names, Role, Scope, ScopeId, ScopeKind, Space};
use crate::syntax::route::{descendants, is_comment, span_of};
use crate::syntax::scan::parse;
use crate::syntax::twin::Twin;
use crate::syntax::{Code, Span};

pub(super) struct Reader<'a> {
    pub tables: &'a Tables,
    pub text: &'a str,
    pub names: Names,
    pub scope: ScopeId,
    /// The names that a rule of an enclosing node has given a role.
    pub claimed: HashSet<usize>,
    /// The names that `global` and the like have left to an outer scope.
    pub outer_names: HashSet<(ScopeId, &'a str)>,
    /// The lists whose names continue a path, as in `use a::{b, c}`.
    prefixes: Vec<(Span, Expression)>,
    /// Where the outermost syntax error around the current node ends.
    fault_end: usize,
}

impl Names {
    /// `None` where the language has no description of its names.
    pub fn of(code: &Code) -> Option<Self> {
        let (language, text) = (code.language?, &code.text);
        let (tables, tree) = (language.names()?, tree_of(code)?);
        let file = Scope { span: 0..text.len(), ..Scope::default() };
        let (claimed, outer_names, prefixes) = Default::default();
        let names = Self { scopes: vec![file], ..Self::default() };
        let mut reader =
            Reader { tables, text, names, scope: FILE_SCOPE, claimed, outer_names, prefixes, fault_end: 0 };
        reader.walk(tree.root_node());
        let mut names = reader.names;
        names.mentions.sort_by_key(|it| (it.span.start, it.half != Half::Key));
        for (id, declaration) in names.declarations.iter().enumerate() {
            names.by_name.entry(text[declaration.name.clone()].to_owned()).or_default().push(id);
        }
        names.by_name.values_mut().for_each(|ids| ids.sort_by_key(|&id| names.declarations[id].scope));
        Some(names)
    }
}

/// With the code in macro calls and in quotes laid open, where the description knows it to be plain code.
fn tree_of(code: &Code) -> Option<Tree> {
    let language = code.language?;
    let (parser, tables) = (language.parser.as_ref()?, language.names()?);
    let scripts =
        code.definitions.iter().filter(|it| it.is_text && it.kind.is_namespace()).filter_map(|it| it.body.clone());
    let mut twin = match code.has_regions() && !language.rules.is_notebook {
        true => Twin::of_only(&code.text, &scripts.collect::<Vec<_>>()),
        false => Twin::of(&code.text),
    };
    let (always, at_need): (Vec<_>, Vec<_>) = language.rules.blanks.iter().partition(|blank| blank.always);
    always.into_iter().for_each(|blank| twin.blank(blank));
    if language.is_offside() {
        twin.join_comment_runs();
    }
    let plain = twin.clone();
    tables.description.blanks.iter().for_each(|blank| twin.blank(blank));
    let mut tree = parse(parser, twin.text()).ok()?;
    if tree.root_node().has_error() {
        let mut other = plain;
        at_need.into_iter().for_each(|blank| other.blank(blank));
        let faults = |tree: &Tree| descendants(tree.root_node()).filter(|it| it.is_error() || it.is_missing()).count();
        if let Some(better) = parse(parser, other.text()).ok().filter(|it| faults(it) < faults(&tree)) {
            (twin, tree) = (other, better);
        }
    }
    if tables.description.unquoted.is_empty() {
        return Some(tree);
    }
    let mut bytes = twin.text().as_bytes().to_vec();
    for string in quoted_code(tables, tree.root_node(), twin.text()) {
        (bytes[string.start], bytes[string.end - 1]) = (b'(', b')');
    }
    if bytes == twin.text().as_bytes() {
        return Some(tree);
    }
    let unquoted = parse(parser, std::str::from_utf8(&bytes).ok()?).ok()?;
    Some(if unquoted.root_node().has_error() && !tree.root_node().has_error() { tree } else { unquoted })
}

/// The strings that hold a type or a name, as in `-> "Node"`.
fn quoted_code(tables: &Tables, root: Node, text: &str) -> Vec<Span> {
    let is_plain = |span: &Span| {
        let inside = text[span.clone()].strip_prefix(['"', '\'']).and_then(|it| it.strip_suffix(['"', '\'']));
        inside.is_some_and(|it| {
            it.starts_with(crate::words::is_identifier_char)
                && it.chars().all(|c| crate::words::is_identifier_char(c) || ".,[]| ".contains(c))
        })
    };
    let (mut found, mut kept_until) = (Vec::new(), 0);
    let mut open: Vec<Span> = Vec::new();
    for node in descendants(root) {
        if let Some(rule) = tables.unquoted.fitting(node, text).next() {
            let part = rule.of.as_ref().map_or(Some(node), |route| route.follow(node)).map(|it| it.byte_range());
            match rule.is {
                Form::Literal => kept_until = kept_until.max(node.end_byte()),
                _ => open.extend(part),
            }
        }
        open.retain(|span| node.start_byte() < span.end);
        let is_open = node.start_byte() >= kept_until && open.iter().any(|span| span.start <= node.start_byte());
        if is_open && tables.description.strings.has(node.kind()) {
            found.extend(Some(span_of(node, text)).filter(is_plain));
        }
    }
    found
}

impl<'a> Reader<'a> {
    fn walk(&mut self, root: Node) {
        let mut cursor = root.walk();
        // Each ancestor, with the scope around it.
        let mut path: Vec<(Node, ScopeId)> = Vec::new();
        loop {
            let (node, field, outer) = (cursor.node(), cursor.field_name(), self.scope);
            if self.visit(node, field, path.last().map(|(parent, ..)| *parent)) && cursor.goto_first_child() {
                path.push((node, outer));
                continue;
            }
            self.scope = outer;
            while !cursor.goto_next_sibling() {
                let Some((.., outer)) = path.pop() else { return };
                self.scope = outer;
                cursor.goto_parent();
            }
        }
    }

    /// Whether to go on into the node's children.
    fn visit(&mut self, node: Node, field: Option<&str>, parent: Option<Node>) -> bool {
        let (tables, text) = (self.tables, self.text);
        if is_comment(node) {
            return false;
        } else if node.is_error() {
            self.fault_end = self.fault_end.max(node.end_byte());
        }
        let is_nested = self.names.strings.last().is_some_and(|last| node.start_byte() < last.end);
        if node.is_named() && !is_nested && tables.description.strings.has(node.kind()) {
            self.names.strings.push(span_of(node, text));
        }
        let is_sound = node.start_byte() >= self.fault_end;
        let space = self.space_of(node, field, parent);
        if is_sound && node.is_named() {
            let first = self.names.declarations.len();
            let (inner, outer): (Vec<_>, Vec<_>) =
                tables.declarations.fitting(node, text).partition(|rule| rule.inside);
            outer.into_iter().for_each(|rule| self.declare_by(rule, node));
            tables.expressions.fitting(node, text).take(1).for_each(|rule| self.give_roles(rule, node, space));
            // A method that is defined outside its class opens that class first, and then itself.
            for rule in tables.scopes.fitting(node, text) {
                let Opening::Scope(kind) = rule.opens else { break };
                self.open(kind, rule, node, first);
                if rule.owner.is_none() {
                    break;
                }
            }
            inner.into_iter().for_each(|rule| self.declare_by(rule, node));
        }
        if self.is_name(node) && !self.claimed.contains(&node.start_byte()) {
            self.prefixes.retain(|(list, _)| node.start_byte() < list.end);
            let prefix = self.prefixes.iter().rfind(|(list, _)| list.start <= node.start_byte());
            match prefix {
                Some((_, prefix)) => self.mention(node, Role::Member(prefix.clone()), space),
                None if is_sound && self.is_use(field, parent) => self.mention(node, Role::Bare, space),
                None => self.doubt(node),
            }
        }
        true
    }

    pub fn is_name(&self, node: Node) -> bool {
        let kind = node.kind();
        (node.child_count() == 0 && !node.is_missing() && kind.contains("identifier"))
            || (node.named_child_count() == 0 && self.tables.description.identifiers.has(kind))
    }

    fn is_use(&self, field: Option<&str>, parent: Option<Node>) -> bool {
        let (description, kind, field) =
            (self.tables.description, parent.map_or("", |it| it.kind()), field.unwrap_or("-"));
        description.uses.has_place(kind, field) || description.type_places.has_place(kind, field)
    }

    fn space_of(&self, node: Node, field: Option<&str>, parent: Option<Node>) -> Space {
        let is_in_place =
            || self.tables.description.type_places.has_place(parent.map_or("", |it| it.kind()), field.unwrap_or("-"));
        let is_name = node.kind().ends_with("identifier") || node.kind().ends_with("name") || self.is_name(node);
        if is_name && (node.kind().ends_with("type_identifier") || is_in_place()) { Space::Type } else { Space::Any }
    }

    pub fn mention(&mut self, name: Node, role: Role, space: Space) {
        if self.claimed.insert(name.start_byte()) {
            self.add_mention(name, role, space, Half::Both);
        }
    }

    pub fn add_mention(&mut self, name: Node, role: Role, space: Space, half: Half) {
        self.claimed.insert(name.start_byte());
        self.names.mentions.push(Mention { span: span_of(name, self.text), scope: self.scope, role, space, half });
    }

    /// The name may be declared here, for all that the description says.
    fn doubt(&mut self, name: Node) {
        let scope = self.scope_within(Some(ScopeKind::Function));
        self.add_declaration(Kind::Unexplained, span_of(name, self.text), name, scope);
        self.mention(name, Role::Unexplained, Space::Any);
    }

    fn give_roles(&mut self, rule: &Rule, node: Node, space: Space) {
        let (name, space) =
            (rule.name.as_ref().map_or(Some(node), |route| route.follow(node)), rule.space.unwrap_or(space));
        let of = |reader: &Self| reader.follow(&rule.of, node);
        match (rule.is, name) {
            (Form::Label, Some(part)) => self.label(part),
            (Form::Prefix, Some(list)) => self.prefixes.push((list.byte_range(), of(self))),
            (Form::Use, Some(name)) if self.is_name(name) => self.mention(name, Role::Bare, space),
            (Form::Member, Some(name)) if self.is_name(name) => self.mention(name, Role::Member(of(self)), space),
            (Form::Key, Some(name)) if self.is_name(name) => self.mention(name, Role::Key(of(self)), space),
            (Form::Keyword, Some(name)) if self.is_name(name) => self.mention(name, Role::Keyword(of(self)), space),
            (Form::Shorthand, Some(name)) if !self.claimed.contains(&name.start_byte()) => {
                self.add_mention(name, Role::Member(of(self)), space, Half::Key);
                self.add_mention(name, Role::Bare, Space::Any, Half::Value);
            }
            _ => {}
        }
    }

    pub fn label(&mut self, part: Node) {
        for name in descendants(part) {
            if self.is_name(name) {
                self.mention(name, Role::Label, Space::Any);
            }
        }
    }

    /// The declarations from `first` on are the node's own.
    fn open(&mut self, kind: ScopeKind, rule: &Rule, node: Node, first: usize) {
        let (id, outer) = (self.names.scopes.len(), &self.names.scopes[self.scope]);
        let mut package = outer.package.clone();
        if let Some(name) = rule.name.as_ref().and_then(|route| route.follow(node)) {
            package.extend(crate::words::identifiers(&self.text[span_of(name, self.text)]).map(str::to_owned));
            self.label(name);
        }
        let body = rule.body.as_ref().map_or(node.child_by_field_name("body"), |route| route.follow(node));
        let mut bases = self.follow_all(&rule.bases, node);
        bases.extend(rule.literal.then(|| self.expected(node, 0)));
        let declaration = (first < self.names.declarations.len()).then_some(first);
        let scope = Scope {
            kind,
            span: node.byte_range(),
            parent: Some(self.scope),
            body_start: body.map_or(node.end_byte(), |body| body.start_byte()),
            owner: rule.owner.is_some().then(|| self.follow(&rule.owner, node)),
            returns: self.follow(&rule.annotation, node),
            is_structural: rule.structural || rule.literal,
            is_literal: rule.literal,
            rebinds_own_object: rule.rebinds,
            declaration,
            bases,
            package,
            ..Scope::default()
        };
        declaration.into_iter().for_each(|it| self.names.declarations[it].inner = Some(id));
        self.names.scope_of_node.insert(node.byte_range(), id);
        self.names.scopes.push(scope);
        self.scope = id;
    }
}
