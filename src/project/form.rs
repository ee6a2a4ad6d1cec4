//! Reads the YAML that users write against a table of keys, noting every mistake with its line.

use crate::error::{FileLine, Findings, Problem};
use crate::words;
use crate::yaml::{Document, Node, Value};

#[derive(Clone, Debug)]
pub struct Written<T> {
    pub value: T,
    pub place: FileLine,
}

/// What a key takes. The JSON Schema is made from this.
#[derive(Clone, Copy)]
pub enum Shape {
    Flag,
    Number,
    Integer,
    Text,
    Texts,
    Section(&'static [Key]),
    FlagOrSection(&'static [Key]),
    /// Paths, each alone or with these keys.
    Paths(&'static [Key]),
    PathsOrFlag(&'static [Key]),
    NamedLists,
}

pub struct Key {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub shape: Shape,
    pub about: &'static str,
}

impl Key {
    pub const fn new(name: &'static str, aliases: &'static [&'static str], shape: Shape, about: &'static str) -> Self {
        Self { name, aliases, shape, about }
    }

    pub fn spellings(&self) -> impl Iterator<Item = &'static str> + Clone {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }
}

pub struct Field<'a> {
    pub name: &'static str,
    pub spelling: &'a str,
    pub value: &'a Node,
}

pub struct Form<'a> {
    pub document: &'a Document,
    pub findings: &'a mut Findings,
}

impl<'a> Form<'a> {
    pub fn refuse(&mut self, node: &Node, cause: impl Into<String>, cure: impl Into<String>) {
        self.findings.error(Problem::new(cause).cure(cure).at(&self.document.place(node)));
    }

    pub fn fields(&mut self, node: &'a Node, keys: &'static [Key]) -> Vec<Field<'a>> {
        let pairs = match &node.value {
            Value::Map(pairs) => pairs.as_slice(),
            Value::Null => &[],
            _ => {
                let names = words::listing(keys.iter().map(|key| key.name), 6);
                self.refuse(node, "expected `key: value` pairs here", format!("The keys here are {names}."));
                &[]
            }
        };
        let mut fields = Vec::new();
        for (key, value) in pairs {
            let spelling = key.text().unwrap_or("");
            match keys.iter().find(|key| key.spellings().any(|name| name == spelling)) {
                Some(key) => fields.push(Field { name: key.name, spelling, value }),
                None => self.refuse(key, format!("unknown key `{spelling}`"), advice_on_key(spelling, keys)),
            }
        }
        fields
    }

    pub fn flag(&mut self, field: &Field) -> Option<bool> {
        let flag = field.value.boolean();
        if flag.is_none() && !field.value.is_null() {
            self.refuse(field.value, format!("`{}` takes true or false", field.spelling), "Write one of the two.");
        }
        flag
    }

    pub fn number<T>(&mut self, field: &Field, least: T, most: T) -> Option<T>
    where
        T: std::str::FromStr + PartialOrd + std::fmt::Display,
    {
        let number = field.value.text().and_then(|text| text.trim().parse().ok());
        let number = number.filter(|number| *number >= least && *number <= most);
        if number.is_none() && !field.value.is_null() {
            let cause = format!("`{}` takes a number from {least} to {most}", field.spelling);
            self.refuse(field.value, cause, "Write digits only, with a point for a fraction.");
        }
        number
    }

    pub fn text(&mut self, field: &Field) -> Option<Written<String>> {
        let mut texts = self.texts(field);
        if texts.len() > 1 {
            self.refuse(field.value, format!("`{}` takes one value", field.spelling), "Keep one.");
        }
        texts.pop()
    }

    pub fn texts(&mut self, field: &Field) -> Vec<Written<String>> {
        field.value.items().iter().filter_map(|item| self.item(item, field.spelling)).collect()
    }

    pub fn strings(&mut self, field: &Field) -> Vec<String> {
        self.texts(field).into_iter().map(|text| text.value).collect()
    }

    fn item(&mut self, item: &Node, key: &str) -> Option<Written<String>> {
        match item.text().map(str::trim) {
            Some("") => None,
            Some(text) if text.starts_with(['“', '‘', '„', '«']) => {
                self.refuse(item, "typographic quotes are not quotes in YAML", "Use straight quotes: \" or '.");
                None
            }
            Some(text) => Some(Written { value: text.to_owned(), place: self.document.place(item) }),
            None if item.is_null() => None,
            None => {
                let cure = "Put quotes around a value that holds `: ` or starts with `[` or `{`.";
                self.refuse(item, format!("`{key}` takes text here"), cure);
                None
            }
        }
    }

    /// Names of definitions. YAML splits `[Fire(int, int)]` at the comma, so the halves are joined again.
    pub fn names(&mut self, field: &Field) -> Vec<Written<String>> {
        let mut names: Vec<Written<String>> = Vec::new();
        for text in self.texts(field) {
            match names.last_mut().filter(|last| last.value.matches('(').count() > last.value.matches(')').count()) {
                Some(open) => open.value = format!("{}, {}", open.value, text.value),
                None => names.push(text),
            }
        }
        names
    }

    /// An empty `func` must not pass for no `func`, which means the whole file.
    pub fn some_names(&mut self, field: &Field) -> Vec<Written<String>> {
        let names = self.names(field);
        if names.is_empty() {
            let cause = format!("`{}` names no definition", field.spelling);
            self.refuse(field.value, cause, "List the definitions, or remove the key to mean the whole file.");
        }
        names
    }

    /// Entries that are a path, or a path with `keys`.
    pub fn paths(&mut self, field: &Field<'a>, keys: &'static [Key]) -> Vec<(Written<String>, Vec<Field<'a>>)> {
        let mut entries = Vec::new();
        for item in field.value.items() {
            let Value::Map(pairs) = &item.value else {
                entries.extend(self.item(item, field.spelling).map(|path| (path, Vec::new())));
                continue;
            };
            for (key, value) in pairs {
                let Some(path) = self.item(key, field.spelling) else { continue };
                if keys.iter().flat_map(Key::spellings).any(|name| name == path.value) && !is_map(value) {
                    let cause = format!("`{}` stands where a path belongs", path.value);
                    self.refuse(key, cause, "Indent it further than the path it is about.");
                } else {
                    entries.push((path, self.fields(value, keys)));
                }
            }
        }
        entries
    }
}

fn is_map(node: &Node) -> bool {
    matches!(node.value, Value::Map(_))
}

fn advice_on_key(spelling: &str, keys: &'static [Key]) -> String {
    let holds_it = |key: &&Key| match key.shape {
        Shape::Section(inner) => inner.iter().flat_map(Key::spellings).any(|name| name == spelling),
        _ => false,
    };
    let is_about_server = ["host", "server", "url", "ollama_host", "api"].contains(&spelling.to_lowercase().as_str());
    if let Some(section) = keys.iter().find(holds_it) {
        format!("It belongs under `{}`, indented with plain spaces.", section.name)
    } else if spelling.contains('\u{a0}') {
        "It holds a no-break space. Indent with plain spaces.".to_owned()
    } else if is_about_server && !keys.iter().any(|key| key.name == "host") {
        "The server is set only by --host, the environment or your own config.".to_owned()
    } else {
        match words::nearest(spelling, keys.iter().flat_map(Key::spellings)) {
            Some(near) => format!("Did you mean `{near}`?"),
            None => format!("The keys here are {}.", words::listing(keys.iter().map(|key| key.name), 20)),
        }
    }
}
