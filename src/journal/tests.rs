use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use proptest::prelude::*;

use super::disk::fault::{self, Fault};
use super::*;
use crate::error::{Doing, Result};
use crate::scope::Admitted;
use crate::syntax::Code;
use crate::testing::{Sandbox, seeded};

/// Every file and folder outside `.inlane`.
fn tree(sandbox: &Sandbox) -> BTreeMap<String, Option<String>> {
    let mut walk = ignore::WalkBuilder::new(sandbox.project.root());
    let entries = walk.standard_filters(false).filter_entry(|entry| entry.file_name() != ".inlane").build().flatten();
    entries
        .map(|entry| {
            (
                entry.path().strip_prefix(sandbox.project.root()).unwrap().display().to_string(),
                fs::read_to_string(entry.path()).ok(),
            )
        })
        .collect()
}

fn admitted(sandbox: &Sandbox, files: &[(&str, &str)]) -> Vec<Admitted> {
    let admit = |(path, text): &(&str, &str)| {
        sandbox.copy(path, "x").revise(Code::parse(None, (*text).to_owned()).unwrap()).unwrap().admit().unwrap()
    };
    files.iter().map(admit).collect()
}

fn commit(sandbox: &Sandbox, run: u64, files: &[(&str, &str)]) -> Result<()> {
    match Journal::open(&sandbox.project)?.commit(run, &admitted(sandbox, files), true)? {
        Committed::Written(pending) => pending.keep().map(drop),
        Committed::Stale(paths) => panic!("stale: {paths:?}"),
    }
}

fn undo(sandbox: &Sandbox, run: Option<u64>, force: bool) -> Result<Vec<String>> {
    let journal = Journal::open(&sandbox.project)?;
    journal.apply(&journal.plan_undo(Selection { run, whole_plan: false })?, force)
}

fn redo(sandbox: &Sandbox) -> Result<Vec<String>> {
    let journal = Journal::open(&sandbox.project)?;
    journal.apply(&journal.plan_redo()?, false)
}

const EDITS: &[(&str, &str)] =
    &[("a.txt", "new a\n"), ("linked.txt", "a much longer text\n"), ("deep/er/c.txt", "c\n")];

fn several_files() -> Sandbox {
    let sandbox = Sandbox::new(&[("a.txt", "old a\n"), ("linked.txt", "old text\n")]);
    fs::hard_link(sandbox.path("linked.txt"), sandbox.path("twin.txt")).unwrap();
    sandbox
}

/// Stops `work` at each step in turn. After recovery, itself stopped once, it is wholly done or not at all.
fn stop_at_every_step(prepare: fn() -> Sandbox, work: fn(&Sandbox) -> Result<()>) {
    let files = |sandbox: &Sandbox| tree(sandbox).into_iter().filter(|(_, text)| text.is_some()).collect::<Vec<_>>();
    let finished = prepare();
    let before = tree(&finished);
    work(&finished).unwrap();
    for kind in [Fault::Crash, Fault::FullDisk] {
        for step in 0.. {
            let sandbox = prepare();
            let (outcome, was_reached) = fault::at_step(kind, step, || work(&sandbox));
            if !was_reached {
                assert!(step > 20, "only {step} steps");
                break;
            }
            if kind == Fault::Crash {
                _ = fault::at_step(kind, step % 17, || Journal::recover(&sandbox.project));
                Journal::recover(&sandbox.project).unwrap();
            }
            match outcome {
                Ok(()) => assert_eq!(files(&sandbox), files(&finished), "{kind:?} at {step}"),
                Err(_) => assert_eq!(tree(&sandbox), before, "{kind:?} at {step}"),
            }
        }
    }
}

#[test]
fn a_commit_stopped_at_any_step_is_all_or_nothing() {
    stop_at_every_step(several_files, |sandbox| commit(sandbox, 1, EDITS));
}

#[test]
fn an_undo_stopped_at_any_step_is_all_or_nothing() {
    let committed = || {
        let sandbox = several_files();
        commit(&sandbox, 1, EDITS).unwrap();
        sandbox
    };
    stop_at_every_step(committed, |sandbox| undo(sandbox, None, false).map(drop));
}

#[test]
fn undo_and_redo_remove_and_remake_folders() {
    let sandbox = several_files();
    let before = tree(&sandbox);
    commit(&sandbox, 1, EDITS).unwrap();
    let after = tree(&sandbox);
    assert_eq!(after["twin.txt"].as_deref(), Some("a much longer text\n"));
    for _ in 0..2 {
        undo(&sandbox, None, false).unwrap();
        assert_eq!(tree(&sandbox), before);
        redo(&sandbox).unwrap();
        assert_eq!(tree(&sandbox), after);
    }
}

#[test]
fn recovery_keeps_what_the_user_wrote_after_the_crash() {
    for (by_user, left) in [("ONE\n2\n3\nmine\n", "1\n2\n3\nmine\n"), ("mine\n2\n3\n4\n", "mine\n2\n3\n4\n")] {
        let sandbox = Sandbox::new(&[("a.txt", "1\n2\n3\n4\n")]);
        drop(
            Journal::open(&sandbox.project)
                .unwrap()
                .commit(1, &admitted(&sandbox, &[("a.txt", "ONE\n2\n3\n4\n")]), true)
                .unwrap(),
        );
        fs::write(sandbox.path("a.txt"), by_user).unwrap();
        assert_eq!(Journal::recover(&sandbox.project).unwrap().len(), 1);
        assert_eq!(fs::read_to_string(sandbox.path("a.txt")).unwrap(), left);
    }
}

#[test]
fn a_damaged_or_forged_entry_changes_nothing() {
    let entry = ".inlane/journal/2/entry.json";
    let forgeries: [(&str, &dyn Fn(String) -> String); 5] = [
        (entry, &|json| json[..json.len() / 2].to_owned()),
        (entry, &|json| json.replace("a.txt", "../a.txt")),
        (entry, &|json| json.replace("a.txt", ".git/hooks/pre-commit")),
        (entry, &|json| json.replace("a.txt", "inlane.yaml")),
        (".inlane/journal/2/0.before", &|_| "planted\n".to_owned()),
    ];
    for (file, forge) in forgeries {
        let sandbox = Sandbox::new(&[("a.txt", "0\n"), ("b.txt", "0\n")]);
        commit(&sandbox, 1, &[("b.txt", "1\n")]).unwrap();
        commit(&sandbox, 2, &[("a.txt", "2\n")]).unwrap();
        let before = tree(&sandbox);
        fs::write(sandbox.path(file), forge(fs::read_to_string(sandbox.path(file)).unwrap())).unwrap();
        assert!(undo(&sandbox, None, true).unwrap_err().cause().contains("damaged"));
        assert_eq!(tree(&sandbox), before);
        undo(&sandbox, Some(1), false).expect("other runs can still be undone");
    }
}

#[cfg(unix)]
#[test]
fn undo_does_not_follow_a_link_that_took_the_files_place() {
    let sandbox = Sandbox::new(&[("a.txt", "old\n"), (".git/config", "new\n")]);
    commit(&sandbox, 1, &[("a.txt", "new\n")]).unwrap();
    fs::remove_file(sandbox.path("a.txt")).unwrap();
    std::os::unix::fs::symlink(".git/config", sandbox.path("a.txt")).unwrap();
    assert!(undo(&sandbox, None, true).unwrap_err().cause().contains("link"));
    assert_eq!(fs::read_to_string(sandbox.path(".git/config")).unwrap(), "new\n");
}

#[test]
fn a_newer_format_is_refused() {
    let sandbox = Sandbox::new(&[(".inlane/version", "2\n")]);
    assert!(undo(&sandbox, None, false).unwrap_err().to_string().contains("newer inlane"));
}

#[test]
fn pruning_takes_the_oldest_by_size_and_by_age() {
    let year = Duration::from_secs(365 * 24 * 3600);
    for (age, bytes, left) in [(year, u64::MAX, 5), (year, 0, 2), (Duration::ZERO, u64::MAX, 2)] {
        let sandbox = Sandbox::new(&[]);
        (1..=5).for_each(|run| commit(&sandbox, run, &[("a.txt", &run.to_string())]).unwrap());
        Journal::open(&sandbox.project).unwrap().prune_to(&prune::Allowance { age, bytes, always_kept: 2 }).unwrap();
        assert_eq!((0..).take_while(|_| undo(&sandbox, None, false).is_ok()).count(), left);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn extended_attributes_are_kept() {
    let sandbox = Sandbox::new(&[("a.txt", "old\n")]);
    if let Err(error) = xattr::set(sandbox.path("a.txt"), "user.tag", b"red") {
        return assert_eq!(error.kind(), std::io::ErrorKind::Unsupported);
    }
    commit(&sandbox, 1, &[("a.txt", "new\n")]).unwrap();
    assert_eq!(xattr::get(sandbox.path("a.txt"), "user.tag").unwrap(), Some(b"red".to_vec()));
}

#[test]
fn an_undo_follows_a_function_that_was_renamed_and_keeps_an_edit_beside_it() {
    let file =
        |name: &str, wait: u8, other: u8| format!("def {name}():\n    a()\n    b({wait})\ndef g(): c({other})\n");
    let sandbox = Sandbox::new(&[("a.py", &file("f", 1, 1))]);
    commit(&sandbox, 1, &[("a.py", &file("f", 2, 1))]).unwrap();
    fs::write(sandbox.path("a.py"), file("fetch", 2, 3)).unwrap();
    undo(&sandbox, None, false).unwrap();
    assert_eq!(fs::read_to_string(sandbox.path("a.py")).unwrap(), file("fetch", 1, 3));
}

#[derive(Clone, Debug)]
enum Move {
    Run(usize),
    ByHand(usize),
    Undo(Option<u64>),
    Redo,
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let one = prop_oneof![
        (0..12usize).prop_map(Move::Run),
        (0..12usize).prop_map(Move::ByHand),
        prop::option::of(1..6u64).prop_map(Move::Undo),
        Just(Move::Redo),
    ];
    prop::collection::vec(one, 1..14)
}

proptest! {
    #![proptest_config(seeded(48))]

    /// Runs and the user each put in lines of their own. The user's always stay; a run's stay while it stands.
    #[test]
    fn runs_hand_edits_undos_and_redos_lose_no_text(moves in moves()) {
        let sandbox = Sandbox::new(&[("a.txt", &(0..12).map(|n| format!("first {n}\n")).collect::<String>())]);
        let text = || fs::read_to_string(sandbox.path("a.txt")).unwrap();
        let with_line = |at: usize, line: String| {
            let mut lines: Vec<String> = text().lines().map(|line| format!("{line}\n")).collect();
            lines.insert(at, line);
            lines.concat()
        };
        let (mut runs, mut by_hand) = (0, 0);
        for step in moves {
            let before = text();
            let outcome = match step {
                Move::Run(at) => {
                    runs += 1;
                    commit(&sandbox, runs, &[("a.txt", &with_line(at, format!("run {runs}\n")))])
                }
                Move::ByHand(at) => {
                    by_hand += 1;
                    fs::write(sandbox.path("a.txt"), with_line(at, format!("hand {by_hand}\n"))).doing("edit")
                }
                Move::Undo(run) => undo(&sandbox, run, false).map(drop),
                Move::Redo => redo(&sandbox).map(drop),
            };
            prop_assert!(outcome.is_ok() || text() == before);
            let undone = State::create(&sandbox.project).unwrap().undone_runs().unwrap();
            let standing = (1..=runs).filter(|run| !undone.contains(run)).map(|run| format!("run {run}"));
            let mut expected: Vec<String> = (0..12).map(|n| format!("first {n}")).chain(standing).collect();
            expected.extend((1..=by_hand).map(|n| format!("hand {n}")));
            let mut found: Vec<String> = text().lines().map(str::to_owned).collect();
            expected.sort();
            found.sort();
            prop_assert_eq!(found, expected);
        }
    }
}

/// A file's name, and one of its blocks, which differ only in `NAME` and `VALUE`. Only the first has named parts.
const BLOCKS: [(&str, &str); 2] = [
    ("a.py", "def NAME(url):\n    open()\n    wait = VALUE\n    send(url)\n\n\n"),
    ("a.conf", "server NAME\n  open\n  wait VALUE\n  send\n\n"),
];

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn after_moves_an_undo_or_redo_changes_the_right_block_or_nothing(
        kind in 0..2usize,
        steps in prop::collection::vec((0..6u8, 0..4usize, 0..4usize), 1..16),
    ) {
        let (path, block) = BLOCKS[kind];
        let text = |blocks: &[(char, usize)]| -> String {
            blocks.iter().map(|(name, value)| block.replace("NAME", &name.to_string()).replace("VALUE", &value.to_string())).collect()
        };
        let mut blocks = vec![('a', 0), ('b', 0), ('c', 1), ('d', 1)];
        let sandbox = Sandbox::new(&[(path, &text(&blocks))]);
        // Each is a block's name, the value that it is given, and the value that it had.
        let (mut standing, mut undone, mut runs) = (Vec::new(), Vec::new(), 0);
        for (action, a, b) in steps {
            match action {
                0 | 1 if blocks[a].1 != b % 2 => {
                    standing.push((blocks[a].0, b % 2, std::mem::replace(&mut blocks[a].1, b % 2)));
                    runs += 1;
                    commit(&sandbox, runs, &[(path, &text(&blocks))]).unwrap();
                }
                0..=3 => {
                    if action == 3 && a == b { blocks[a].1 = 7 } else { blocks.swap(a, b) }
                    fs::write(sandbox.path(path), text(&blocks)).unwrap();
                }
                _ => {
                    let (from, to) = if action == 4 { (&mut standing, &mut undone) } else { (&mut undone, &mut standing) };
                    let Some(&(name, given, had)) = from.last() else { continue };
                    let value = &mut blocks.iter_mut().find(|block| block.0 == name).unwrap().1;
                    let outcome = if action == 4 { undo(&sandbox, None, false) } else { redo(&sandbox) };
                    prop_assert!(outcome.is_ok() || kind == 1 || *value != given, "{outcome:?}");
                    if outcome.is_ok() && *value == had {
                        // The entry holds no change, so nothing can be said of taking it back.
                        break;
                    } else if outcome.is_ok() {
                        *value = had;
                        from.pop();
                        to.push((name, had, given));
                    }
                }
            }
            prop_assert_eq!(fs::read_to_string(sandbox.path(path)).unwrap(), text(&blocks));
        }
    }
}
