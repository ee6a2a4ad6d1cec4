//! What counts as verified.

use crate::project::{HOTTER, Project};
use crate::server::Reply;

#[test]
fn a_run_is_verified_only_by_a_check_that_did_something() {
    for (verify, words) in [
        ("", "1 file changed, not verified,"),
        ("verify: python3 -m unittest; true", "checked nothing: Ran 0 tests"),
        ("verify: 'true'", "1 file changed and verified"),
    ] {
        let project = Project::oven(verify, vec![Reply::code(HOTTER)]);
        project.run("run task.yaml").exits(0).says(words);
        assert_eq!(project.run("show --json").json()["verified"], words.contains("and verified"));
    }
}

#[test]
fn an_edit_that_weakens_the_check_is_named() {
    let python = "import pytest\n\ndef test_a():\n    x = f()\n    assert x == 1\n    assert x > 0\n";
    let script = "it('adds', () => {\n  expect(f()).toBe(1)\n})\n";
    let go = "package a\n\nfunc TestA(t *testing.T) {\n\tif f() != 1 {\n\t\tt.Fatal(1)\n\t}\n}\n";
    for (name, text, old, new, words) in [
        ("test_a.py", python, "def", "@pytest.mark.skip\ndef", "adds the skip mark `@pytest.mark.skip` to test_a.py"),
        ("test_a.py", python, "f()", "f()  # noqa", "adds the skip mark"),
        ("test_a.py", python, "assert x == 1", "# assert x == 1", "removes the assertion `assert x == 1`"),
        ("test_a.py", python, "x == 1", "True", "removes the assertion"),
        ("test_a.py", python, "x == 1", "x == 2", "and verified"),
        ("test_a.py", python, "    x =", "    return\n    x =", "adds the skip mark `return`"),
        ("test_a.py", python, "f()", "f('# noqa')  # never use pytest.mark.skip", "and verified"),
        ("a.py", "def f(x):\n    assert x\n", "assert x", "if not x:\n        raise ValueError", "and verified"),
        ("a.test.js", script, "it(", "it.skip(", "adds the skip mark"),
        ("a.test.js", script, "expect(f()).toBe(1)", "f()", "removes the assertion"),
        ("a_test.go", go, "t.Fatal", "t.Log", "removes the assertion"),
        ("a.rs", "#[test]\nfn adds() {\n    f();\n}\n", "fn", "#[ignore]\nfn", "adds the skip mark"),
    ] {
        let project = Project::new(&[(name, text)], vec![Reply::code(&text.replacen(old, new, 1))]);
        let ran = project.run(&format!("edit {name} --verify true -p 'Change it'")).exits(0).says(words);
        assert_eq!(ran.all.contains(", not verified,"), words != "and verified", "{new}");
    }
    let project = Project::new(&[("test_a.py", &format!("{python}\n\ndef test_b():\n    pass\n"))], Vec::new());
    project.run("edit test_a.py --verify true -p 'Remove test_b'").exits(0).says("removes the test `test_b`");
}

#[test]
fn under_fix_a_weakened_check_fails_the_attempt() {
    let check = "grep -q 'noqa\\|200' oven.py || { echo 'oven.py:2:5: E1 too cold'; exit 1; }";
    for (flag, result, words) in [("", "return 200", "and verified"), ("--allow-tests", "noqa", "not verified")] {
        let project = Project::oven("", vec![Reply::code("def heat():\n    return 180  # noqa"), Reply::code(HOTTER)]);
        project.write("check.sh", check);
        project.run(&format!("fix --yes {flag} sh check.sh")).exits(0).says(words);
        assert!(project.read("oven.py").contains(result));
        assert_eq!(project.server.all_text().contains("taken back, because it adds the skip mark"), flag.is_empty());
    }
}

#[test]
fn what_a_check_overwrites_is_named_and_kept_though_git_ignores_it() {
    let project = Project::oven(
        "verify: ': > .env; rm data/x.db; echo 2 >> app.log; echo 2 > __pycache__/a'",
        vec![Reply::code(HOTTER)],
    );
    [".env", "data/x.db", "app.log", "__pycache__/a"].iter().for_each(|name| project.write(name, "1\n"));
    project.write(".gitignore", ".env\ndata/\n*.log\n");
    let project = project.committed();
    project.run("run task.yaml").exits(0).says(".env, app.log, data/x.db changed too").says(".inlane/overwritten/1");
    assert_eq!(["1/.env", "1/data/x.db"].map(|name| project.read(&format!(".inlane/overwritten/{name}"))), ["1\n"; 2]);
}

#[test]
fn auto_does_not_take_one_languages_check_for_anothers() {
    let project = Project::oven("verify: auto", vec![Reply::code(HOTTER)]);
    project.write("package.json", r#"{"scripts": {"test": "node --version"}}"#);
    project.run("run task.yaml").exits(0).says("not verified: `verify: auto` has no check for oven.py");
}

#[test]
#[cfg(target_os = "linux")]
fn auto_verifies_only_a_file_that_its_command_has_read() {
    for (recipe, words) in [("true", "not verified: no check has read oven.py"), ("cat oven.py", "and verified")] {
        let project = Project::oven("verify: auto", vec![Reply::code(HOTTER)]);
        project.write("Makefile", format!("test:\n\t{recipe}\n"));
        project.run("run task.yaml").exits(0).says(words);
    }
}

#[test]
fn a_check_that_changes_what_is_locked_fails_the_run() {
    let project = Project::oven("verify: sed -i.tmp 's/return 20$/return 21/' oven.py", vec![Reply::code(HOTTER)]);
    project.write("inlane.yaml", "lock: [{oven.py: {func: timer}}]");
    project.run("run task.yaml").exits(3).says("`timer` in oven.py is locked, and changed while the checks ran");
    assert!(project.read(".inlane/overwritten/1/oven.py").ends_with("return 20\n"));
}

#[test]
fn starting_further_down_lifts_no_protected_branch_and_verifies_nothing() {
    let project = Project::oven("verify: 'true'", vec![Reply::code(HOTTER)]).committed();
    project.write("../inlane.yaml", "checks: ['false']\nprotected_branches: [main]");
    project.write("inlane.yaml", "");
    project.run("run task.yaml --commit").exits(2).says("main is protected");
    project.run("run task.yaml").exits(0).says("not verified: the `checks` of ../inlane.yaml");
}
