//! The two gates, over generated input.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::cancel::Cancel;
use crate::syntax::Code;
use crate::testing::{Sandbox, seeded};

const VISIBLE: &str = "def total(items):\n    return sum(item.price for item in items)\n";
const ORDINARY: &str = "  File \"shop.py\", line 2, in total\n    return sum(item.price for item in items)\n\
                        AttributeError: 'int' object has no attribute 'price'";

fn released(banned: &[u8], output: &str) -> String {
    let settings = "ban: [vault/]";
    let sandbox = Sandbox::new(&[("shop.py", VISIBLE), ("inlane.yaml", settings), ("vault/shop.py", "")]);
    let (scope, _) = sandbox.scope("shop.py", "Mend it");
    // Written after the scope was resolved, as a check might generate it.
    std::fs::write(sandbox.path("vault/core.py"), banned).unwrap();
    scope.release_output(output, &Cancel::default()).unwrap().as_str().to_owned()
}

#[test]
fn what_a_tool_says_of_a_banned_place_is_withheld() {
    for output in [
        "vault/core.py:3: error: Name \"HIDDEN\" is not defined",
        "error[E0425]: cannot find value `HIDDEN`\n --> vault/core.py:2:5\n  |\n2 | old HIDDEN\nhelp: try\n2 | HIDDEN()",
        "vault/core.py-4-HIDDEN",
        "vault/core.py\n  3:5  error  'HIDDEN' is never used",
        "  File \"vault/deleted.py\", line 2, in HIDDEN\n    HIDDEN = 1",
    ] {
        let sent = released(b"pass\n", &format!("{output}\n\nshop.py:2: error: no price"));
        assert!(!sent.contains("HIDDEN") && sent.ends_with("\nshop.py:2: error: no price"), "{sent}");
    }
}

#[test]
fn a_message_keeps_what_is_not_banned() {
    let banned = b"assert n > 0, 'the margin is seven percent'\nraise ZeroDivisionError\n";
    assert_eq!(released(banned, "AssertionError: the margin is seven percent"), "AssertionError: [banned text]");
    assert_eq!(released(banned, "ZeroDivisionError: division by zero"), "ZeroDivisionError: division by zero");
}

#[test]
fn a_short_banned_word_in_quotes_is_masked_unless_it_is_visible_too() {
    let banned = b"def mix(price, zq_salt='zqpepper'):\n    return price + zq_salt\n";
    for output in ["help: Remove the unused variable `zq_salt`", "KeyError: 'zqpepper'", r#"{"a": "no \"zq_salt\""}"#] {
        assert!(!released(banned, output).contains("zq"), "{output}");
    }
    assert_eq!(released(banned, ORDINARY), ORDINARY);
}

/// The ways in which tools quote a line.
fn shaped(shape: usize, line: &str, width: usize) -> String {
    let letters: Vec<char> = line.chars().collect();
    let wrapped = |form: &dyn Fn(usize, String) -> String| {
        letters.chunks(width).enumerate().map(|(at, piece)| form(at, piece.iter().collect())).collect::<Vec<_>>()
    };
    match shape {
        0 => format!("web-1  | 12:03:44 {line}"),
        1 => format!("{}…", wrapped(&|_, piece| piece)[0]),
        2 => wrapped(&|_, piece| format!("│ {piece:width$} │")).join("\n"),
        3 => wrapped(&|at, piece| format!("E  {} | {piece}", at + 7)).join("\n"),
        4 => format!("{{\"source\": {}}}", serde_json::json!(line)),
        _ => format!("help: write `({line}).into()` instead"),
    }
}

fn encoded(text: &str, encoding: usize) -> Vec<u8> {
    match encoding {
        0 => text.as_bytes().to_vec(),
        1 => encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
        _ => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    }
}

/// A file, its grant, and the parts that the grant leaves out.
const GRANTS: &[(&str, &str, &[&str])] = &[
    (
        "a.py",
        "import os\n\ndef f():\n    return 1\n\n@keep\ndef g():\n    return 2\n\nrun(g)\n",
        &["@keep\ndef g():\n    return 2", "run(g)"],
    ),
    (
        "a.js",
        "import a from 'a';\nconst f = () => 1;\n(function () { run(); })();\nfunction g() {}\n",
        &["(function () { run(); })();", "function g() {}"],
    ),
    ("a.rb", "require 'a'\n\ndef f\n  1\nend\n\ndef g\n  2\nend\n\nputs g\n", &["def g\n  2\nend", "puts g"]),
    ("a.sh", "f() {\n  echo 1\n}\n\ng() {\n  echo 2\n}\nrun g\n", &["g() {\n  echo 2\n}", "run g"]),
];
const PIECES: &[&str] = &[
    "", "\n", "\r", " ", ";", "(", ")", "{", "}", "#", "//", "/*", "*/", "\"\"\"", "`", "\\", "<<END", "wipe()",
    "@wipe", "2", "if x:", "import b", "def h():\n    pass", "function h() {}", "\u{2028}",
];

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn banned_lines_never_pass_in_any_shape(
        words in prop::collection::vec("[qxz]{5}é?", 3..12),
        (shape, width, encoding) in (0..6usize, 24..60usize, 0..3usize),
    ) {
        let line = format!("{} = f(\"{}\")", words[0], words[1..].join(" "));
        let output = format!("{}\n\n{ORDINARY}", shaped(shape, &line, width));
        let sent = released(&encoded(&format!("{VISIBLE}\t{line}\r\n"), encoding), &output);
        prop_assert!(words.iter().all(|word| !sent.contains(&word[..4])), "{sent}");
        prop_assert!(sent.ends_with(ORDINARY), "{sent}");
    }
}

#[test]
fn no_bytes_offered_to_the_admit_gate_change_an_ungranted_part() {
    for (path, text, ungranted) in GRANTS {
        let sandbox = Sandbox::new(&[(path, text)]);
        let copy = sandbox.copy(&format!("{{{path}: {{func: f, new: h, imports: true}}}}"), "Edit");
        let parts = |code: &Code| -> Vec<String> {
            let definitions = code.top_level().filter(|&id| !["f", "h"].contains(&code.definitions[id].name()));
            let spans = definitions.map(|id| &code.definitions[id].span).chain(&code.statements);
            spans.map(|span| code.slice(span).to_owned()).filter(|part| part != ";").collect()
        };
        let mut expected = parts(copy.code());
        expected.sort();
        assert_eq!(expected.len(), ungranted.len());
        assert!(ungranted.iter().all(|part| expected.iter().any(|found| found == part)), "{expected:?}");
        let accepted = std::cell::Cell::new(0);
        proptest!(seeded(600), |(at: Index, cut in 0..3usize, pieces in prop::collection::vec(select(PIECES), 0..4))| {
            let at = at.index(text.len() - cut);
            let code = Code::parse(copy.code().language, [&text[..at], &pieces.concat(), &text[at + cut..]].concat());
            if let Ok(admitted) = copy.revise(code.unwrap()).and_then(|revised| revised.admit()) {
                let after = String::from_utf8(admitted.after().unwrap().to_vec()).unwrap();
                let code = Code::parse(copy.code().language, after.clone()).unwrap();
                let mut found = parts(&code);
                // The granted definition may have been renamed.
                found.retain(|part| code.defines("f") || expected.contains(part));
                found.sort();
                prop_assert_eq!(&found, &expected, "{:?}", after);
                prop_assert!(!after.replace("\r\n", "").contains(['\r', '\u{2028}']), "{:?}", after);
                accepted.set(accepted.get() + usize::from(after != *text));
            }
        });
        assert!(accepted.get() > 10, "{path}: only {} changes were admitted", accepted.get());
    }
}
