//! Gives mangled input to the parsers that this project wrote. None may panic, whatever else it makes of it.

use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::console::{self, Failures};
use crate::journal::record::Record;
use crate::journal::{Committed, Journal, Selection};
use crate::project::RelPath;
use crate::propose::places::TypedPlace;
use crate::reply::{self, FenceWatch, Reading};
use crate::scope::Place;
use crate::syntax::{Code, Name, Route};
use crate::testing::{Sandbox, language_samples, seeded};
use crate::{locations, yaml};

const PIECES: &[&str] = &[
    "\n", "\r\n", "\r", " ", "\t", "é", "日", "\u{feff}", "\u{2028}", "\0", "\x1b[31m", "```", "```py\n", "~~~",
    "<think>", "</think>", "<<<<<<< OLD\n", "=======\n", ">>>>>>> NEW\n", "# ... rest unchanged\n", "...", "(", ")",
    "[", "]", "{", "}", "<", ">", "\"", "'", "\\", "/", "..", ".", ":", "::", ",", "#", "#2", "-", "*", "0", "-1",
    "18446744073709551615", "null", "lines ", " --> ", "File \"", "@@",
];

/// One of `seeds`, with stretches cut out, copied elsewhere, or replaced by troublesome pieces.
fn mangled(seeds: Vec<String>) -> impl Strategy<Value = String> {
    let change = (any::<Index>(), 0..12usize, any::<Index>(), select(PIECES), any::<bool>());
    (select(seeds), prop::collection::vec(change, 0..6)).prop_map(|(mut text, changes)| {
        for (at, length, from, piece, copies) in changes {
            let span = |at: Index, length| {
                let start = text.floor_char_boundary(at.index(text.len() + 1));
                start..text.floor_char_boundary(start + length)
            };
            let (cut, new) =
                (span(at, length), if copies { text[span(from, length * 4)].to_owned() } else { piece.to_owned() });
            text.replace_range(cut, &new);
        }
        text
    })
}

fn from(seeds: &[&str]) -> impl Strategy<Value = String> + use<> {
    mangled(seeds.iter().map(|seed| (*seed).to_owned()).collect())
}

#[test]
fn replies() {
    for (path, text) in language_samples() {
        let sandbox = Sandbox::new(&[(&path, &text)]);
        let copy = sandbox.copy(&yaml::quote(&path), "Edit");
        let Some(&id) = copy.leaves().last() else { continue };
        let (code, places) = (copy.code().text_of(id), [Place::definition(&copy, id), Place::File]);
        let changes = format!("<<<<<<< OLD\n{code}\n=======\n{code}\nx\n>>>>>>> NEW");
        let seeds = vec![format!("Here:\n```\n{code}\n```\n"), format!("```\n{text}```"), changes];
        proptest!(seeded(6), |(reply in mangled(seeds), takes_changes: bool, place: Index)| {
            FenceWatch::default().advance(&reply);
            reply::may_be_draft(&reply, false);
            reply::quoted_lines(&places[0].shown(&copy), &reply).ok();
            let reading = Reading { copy: &copy, place: place.get(&places), permits: &|_, _| true, takes_changes };
            if let Ok(spliced) = reading.read(None, &reply) {
                prop_assert!(spliced.copy.admit().is_ok());
            }
        });
    }
}

#[test]
fn locations() {
    let outputs = from(&[
        "  File \"/a b/c.py\", line 12, in f\n    at f (C:\\x\\c.js:7:15)\nerror: no\n --> c.rs:4:5\n4 | x",
        "[ERROR] /a/C.java:[3,16] no\n/a/c.js\n  3:7  error  no\nFAILED c.py::t - no\nc.py:5: in f\nc.cs(1,2): error",
    ]);
    let sandbox = Sandbox::new(&[
        ("a.py", "x = 1\n"),
        ("c.py", "def f():\n    return 'a banned line'\n"),
        ("inlane.yaml", "ban: c.py"),
    ]);
    let scope = sandbox.scope("a.py", "Edit").0;
    proptest!(seeded(200), |(output in outputs)| {
        for location in locations::find(&output) {
            location.fit(&RelPath::parse("a/c.py").unwrap());
            prop_assert!(output.lines().nth(location.row).unwrap().is_char_boundary(location.end));
        }
        Failures::of(&output);
        prop_assert!(scope.release_output(&console::condense(&output), &Default::default()).is_ok());
    });
}

#[test]
fn names() {
    let parse = |(path, text): (String, String)| Code::of_file(&RelPath::parse(&path).unwrap(), text).unwrap();
    let samples = language_samples().into_iter().chain([("a.txt".to_owned(), "one\ntwo\n".to_owned())]);
    let sandbox = Sandbox::new(&[("a.py", "def f():\n    pass\n")]);
    for code in samples.map(parse) {
        let seeds = code.symbols().into_iter().map(|(_, name)| name).chain(["lines 1-2".to_owned()]).collect();
        proptest!(seeded(20), |(written in mangled(seeds))| {
            let mut code = code.clone();
            code.name_lines([written.as_str()]);
            let name = Name::parse(&written, &code);
            code.covered_by(&name);
            prop_assert!(code.find(&name).ok().is_none_or(|id| !code.name_of(id).is_empty()));
            _ = TypedPlace::parse(&sandbox.project, &format!("a.py:{written}"));
        });
    }
}

#[test]
fn routes() {
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&tree_sitter_python::LANGUAGE.into()).unwrap();
    let tree = parser.parse("class A:\n    def f(self, x):\n        return x\n", None).unwrap();
    proptest!(seeded(500), |(written in from(&["class_definition/body/0/=function_definition/name|-1/^", "..identifier/^/body|."]))| {
        if let Ok(route) = serde_json::from_value::<Route>(written.into()) {
            prop_assert_eq!(route.follow(tree.root_node()).is_some(), !route.follow_all(tree.root_node()).is_empty());
        }
    });
}

#[test]
fn stored_state() {
    let sandbox = Sandbox::new(&[("a.py", "x = 1\n")]);
    let (journal, copy) = (Journal::open(&sandbox.project).unwrap(), sandbox.copy("a.py", "Edit"));
    let admitted = [copy.revise(copy.code().revised("x = 2\n".to_owned()).unwrap()).unwrap().admit().unwrap()];
    let Ok(Committed::Written(pending)) = journal.commit(1, &admitted, true) else { panic!("not written") };
    pending.keep().map(drop).unwrap();
    journal.state.save(&Record { id: 1, ..Record::default() }).unwrap();
    journal.state.keep_result(2, &admitted).unwrap();
    for name in ["journal/1/entry.json", "runs/1.json", "results/2/files.json"] {
        let path = sandbox.path(&format!(".inlane/{name}"));
        let whole = fs::read_to_string(&path).unwrap();
        proptest!(seeded(60), |(stored in mangled(vec![whole.clone()]))| {
            fs::write(&path, stored).unwrap();
            _ = (journal.state.check(), journal.state.next_run(), journal.state.result(1), journal.state.result(2));
            let reversal = journal.plan_undo(Selection::default());
            prop_assert!(reversal.iter().flat_map(|it| it.files()).all(|(path, _)| !path.as_str().split('/').any(|it| it == "..")));
        });
        fs::write(&path, whole).unwrap();
    }
}
