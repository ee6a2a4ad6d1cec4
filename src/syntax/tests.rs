use std::fmt::Write;
use std::fs;

use super::*;
use crate::project::RelPath;
use crate::testing::{assert_generated, in_repository, language_samples};

fn code(name: &str, text: &str) -> Code {
    Code::of_file(&RelPath::parse(name).unwrap(), text.to_owned()).unwrap()
}

fn samples() -> Vec<(String, Code)> {
    language_samples().into_iter().map(|(name, text)| (name.clone(), code(&name, &text))).collect()
}

#[test]
fn each_sample_has_the_expected_names_spans_and_signatures() {
    let mut listing = String::new();
    for (file, code) in samples() {
        assert!(code.faults.is_empty(), "{file}");
        for (id, name) in code.symbols() {
            let Definition { kind, span, signature, .. } = &code.definitions[id];
            let (first, last) = (lines::number(&code.text, span.start), lines::number(&code.text, span.end));
            writeln!(listing, "{file}:{first}-{last} {} {name} | {signature}", kind.label()).unwrap();
        }
    }
    assert!(!listing.contains("SECRET-VALUE"), "a signature shows a value:\n{listing}");
    assert_generated("fixtures/symbols.txt", &listing);
}

#[test]
fn every_description_names_only_what_its_grammar_has() {
    let is_known = |language: &Language, word: &str| {
        language.parser.as_ref().is_some_and(|parser| {
            [true, false].iter().any(|named| parser.id_for_node_kind(word, *named) != 0)
                || parser.field_id_for_name(word).is_some()
        })
    };
    for language in Language::all() {
        let rules = &language.rules;
        let patterns = || rules.imports.iter().chain(&rules.preamble).chain(&rules.required).chain(&rules.exports);
        let blanks = rules.blanks.iter().chain(rules.regions.iter().flat_map(|rule| &rule.blanks));
        blanks.for_each(|blank| assert!(blank.matching.over_lines().captures_len() > 1));
        let kinds = [&rules.strings, &rules.heredocs, &rules.assignments, &rules.errors, &rules.indented_blocks];
        let kinds =
            kinds.into_iter().chain([&rules.wrappers, &rules.lists, &rules.prefixes, &rules.attributes, &rules.values]);
        let routes = rules
            .definitions
            .iter()
            .flat_map(|rule| rule.condition.iter().chain(&rule.owner))
            .flat_map(|route| route.words());
        let nodes = rules
            .definitions
            .iter()
            .map(|rule| &rule.node)
            .chain(rules.bindings.iter().map(|rule| &rule.node))
            .chain(&rules.header)
            .chain(&rules.identifiers)
            .chain(patterns().map(|pattern| &pattern.node));
        let of_names = language.names().into_iter().flat_map(|it| it.description.grammar_words());
        for word in kinds.flatten().chain(nodes).map(String::as_str).chain(routes).chain(of_names) {
            // A description may serve the languages that extend it, and inherit what its own grammar lacks.
            let mut family = Language::all().filter(|other| other.family == language.family);
            assert!(family.any(|other| is_known(other, word)), "{}: {word}", language.name);
        }
    }
}

#[test]
fn the_language_table_in_the_docs_is_current() {
    let mut table = String::from("| Language | Files | Parts |\n|---|---|---|\n");
    for language in Language::all() {
        let kinds: std::collections::BTreeSet<_> = language
            .rules
            .definitions
            .iter()
            .map(|rule| rule.kind)
            .chain(language.rules.regions.iter().flat_map(|rule| rule.kind))
            .filter(|kind| !kind.is_secondary())
            .collect();
        let kinds: Vec<String> = kinds.into_iter().map(DefinitionKind::label).collect();
        let files = [language.rules.extensions.as_slice(), &language.rules.file_names].concat().join(", ");
        writeln!(table, "| {} | {files} | {} |", language.rules.title, kinds.join(", ")).unwrap();
    }
    let page = fs::read_to_string(in_repository("docs/languages.md")).unwrap();
    let (before, rest) = page.split_once("| Language |").unwrap();
    assert_generated("docs/languages.md", &format!("{before}{table}\n{}", rest.split_once("\n\n").unwrap().1));
}

#[test]
fn overloads_are_told_apart_by_types_names_or_both() {
    let (_, kiln) = samples().into_iter().find(|(name, _)| name == "Kiln.cs").unwrap();
    let line = |name: &str| {
        kiln.find(&Name::parse(name, &kiln)).map(|id| lines::number(&kiln.text, kiln.definitions[id].name_span.start))
    };
    for name in ["Fire(int, bool)", "Kiln.Fire(int hours, bool slow)", "Studio::Kiln<T>::Fire(hours,slow)", "Fire#2"] {
        assert_eq!(line(name), Ok(20), "{name}");
    }
    assert_eq!(line("Fire()"), Ok(18));
    assert_eq!(
        line("Fire"),
        Err(NameError::Ambiguous { choices: vec!["Kiln.Fire()".into(), "Kiln.Fire(int, bool)".into()] })
    );
}

#[test]
fn a_ban_on_a_type_covers_its_methods_elsewhere() {
    let go = code("a.go", "package a\n\ntype Safe struct{}\n\nfunc (s Safe) Open() {}\n\nfunc Other() {}\n");
    assert_eq!(go.covered_by(&Name::parse("Safe", &go)), [DefinitionId(0), DefinitionId(1)]);
}

#[test]
fn a_ban_covers_all_of_a_definition_however_it_is_written() {
    for (file, text) in [
        ("a.rb", "Key = [<<~A, <<~B].freeze # note\n  HIDDEN\nA\n  HIDDEN\nB\nSHOWN\n"),
        ("a.rb", "class A\n  def Key = <<~T\n    HIDDEN\n  T\n  SHOWN = <<~T\n    x\n  T\nend\n"),
        ("a.rb", "# HIDDEN\nprivate def Key\n  1\nend\nSHOWN\n"),
        ("a.sh", "Key() { cat; } <<E\nHIDDEN\nE\nSHOWN\n"),
        ("a.py", "a, Key = 1, 'HIDDEN'\nb = Key = 'HIDDEN'\nSHOWN = Key\n"),
        ("a.js", "wrap(function Key() { HIDDEN });\nexports.Key = wrap(() => HIDDEN);\nSHOWN(Key);\n"),
        (
            "a.js",
            "function f() {\n  const Key = wrap(() => HIDDEN);\n  return { Key: wrap(() => HIDDEN), SHOWN };\n}\n",
        ),
        ("a.kt", "@Tag(\"HIDDEN\")\nfun Key() = 1\n\nfun SHOWN() {}\n"),
        ("a.cs", "class A { const int B = 1, Key = HIDDEN; int SHOWN; }\n"),
        ("a.java", "class A { int b, Key = HIDDEN; int SHOWN; }\n"),
        ("a.go", "package a\nvar b, Key = 1, HIDDEN\nvar SHOWN int\n"),
        ("a.c", "char *b = 0, *Key = HIDDEN;\nint SHOWN;\n"),
        ("a.swift", "let b = 1, Key = HIDDEN\nlet SHOWN = 1\n"),
        ("a.php", "<?php\nconst B = 1, Key = HIDDEN;\nconst SHOWN = 1;\n"),
        ("a.lua", "local b, Key = 1, HIDDEN\nlocal SHOWN = 1\n"),
    ] {
        let code = code(file, text);
        let ids = code.covered_by(&Name::parse("Key", &code));
        let covered: String = ids.iter().map(|&id| code.slice(&code.definitions[id].with_comments)).collect();
        assert_eq!(covered.matches("HIDDEN").count(), text.matches("HIDDEN").count(), "{text}");
        assert!(!covered.contains("SHOWN"), "{text}");
    }
}

#[test]
fn broken_text_has_faults_in_every_language() {
    for (name, text) in [
        ("a.py", "def f():\nreturn 1\n"),
        ("a.py", "def f():\n    a = 1\n  return a\n"),
        ("a.py", "def f():\n    a = 1\n      return a\n"),
        ("a.py", "def f():\n    if a:\n\tb = 1\n"),
        ("a.py", "try:\n    a = 1\nb = 2\n"),
        ("a.ts", "try { a(); }\nb();\n"),
        ("a.cs", "class A { void F() { try { G(); } } }\n"),
        ("a.css", "a {\n  top: 0; // why\n}\n"),
        ("a.gd", "func f():\nreturn 1\n"),
        ("a.json", "{\"a\": 1,\n"),
        ("a.yaml", "a: [1, 2\nb: 3\n"),
        ("a.toml", "[a\nb = 1\n"),
        ("a.html", "<div><p>a</span></div>\n"),
        ("a.rb", "def f\n  1\n"),
        ("a.sh", "f() {\n  if x; then\n}\n"),
    ] {
        assert!(!code(name, text).faults.is_empty(), "{name}: {text}");
    }
}

#[test]
fn the_added_checks_pass_what_is_valid() {
    for (name, text) in [
        ("a.py", "try:\n\ta = 1\nfinally:\n\tif a:\n\t    b = 2\ntry: pass\nexcept* E: pass\n"),
        ("a.js", "try { a(); } catch { b(); }\ntry { a(); } finally { b(); }\n"),
        ("a.css", "@import url(//a.test/b.css);\na { background: url(https://a.test/b.png), url(//a.test/c.png); }\n"),
    ] {
        assert!(code(name, text).faults.is_empty(), "{name}");
    }
}

#[test]
fn a_header_is_read_as_c_where_cpp_fails_and_a_script_by_its_first_line() {
    assert_eq!(code("a.h", "int f(int class, int new) { return class + new; }\n").language.unwrap().name, "c");
    assert_eq!(code("deploy", "#!/usr/bin/env bash\n").language.unwrap().name, "bash");
}

#[test]
fn nesting_past_the_limit_is_refused_without_a_crash() {
    let stairs = |line: &str| (0..600).map(|depth| format!("{}{line}\n", " ".repeat(depth))).collect::<String>();
    let brackets = format!("x = {}{}", "[".repeat(20_000), "]".repeat(20_000));
    for (name, text) in
        [("a.py", stairs("if x:")), ("a.yaml", stairs("a:")), ("a.yaml", "- ".repeat(600)), ("a.js", brackets)]
    {
        let refusal = Code::of_file(&RelPath::parse(name).unwrap(), text).unwrap_err();
        assert!(refusal.cause.contains("nests deeper"), "{name}");
    }
}

/// Each function of the file five times over, so that it has long runs of them.
fn with_runs(code: &Code) -> String {
    let mut text = code.text.clone();
    for id in code.ids().rev().filter(|&id| code.definitions[id].kind.is_callable() && !code.is_local(id)) {
        let span = &code.definitions[id].with_comments;
        let rows = lines::start(&code.text, span.start)..lines::next(&code.text, span.end);
        text.insert_str(rows.start, &format!("{}\n", code.slice(&rows)).repeat(4));
    }
    text
}

#[test]
fn leaving_out_far_functions_gives_what_a_full_parse_does() {
    let edits = ["", "x", "\n", "  ", "}", "{", "/*", "\"\"\"", "`", "// note\n", "# note\n", "@mark\n", ";"];
    let mut shortened = 0;
    for (file, sample) in samples().into_iter().filter(|(_, code)| code.is_program()) {
        let Ok(old) = Code::parse(sample.language, with_runs(&sample)) else { continue };
        for (turn, at) in (0..old.text.len()).step_by(old.text.len() / 40 + 1).enumerate() {
            let [start, end] = [at, at + turn % 3].map(|at| old.text.floor_char_boundary(at));
            let text = [&old.text[..start], edits[turn % edits.len()], &old.text[end..]].concat();
            let Some(quick) = old.reparsed(&text) else { continue };
            let full = Code { language: None, text: String::new(), ..Code::parse(old.language, text).unwrap() };
            assert!(format!("{quick:?}") == format!("{full:?}"), "{file}, at {at}");
            shortened += 1;
        }
    }
    assert!(shortened > 150, "{shortened}");
}
