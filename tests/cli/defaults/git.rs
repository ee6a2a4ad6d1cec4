//! `--commit` and `undo` in repositories and files that are not as the run found them.

use crate::project::{HOTTER, OVEN, Project};
use crate::server::Reply;

#[test]
fn nothing_is_committed_on_a_branch_that_was_switched_to_meanwhile() {
    let project =
        Project::oven("sandbox: false\nverify: git checkout -qb other", vec![Reply::code(HOTTER)]).committed();
    project.run("run task.yaml --commit").exits(1).says("began on main, and you are now on other");
    assert_eq!(project.git("rev-list --count --all"), "1\n");
}

#[test]
fn a_sparse_checkout_commits_the_change_and_keeps_what_it_leaves_out() {
    let mine = ("oven.py".to_owned(), "return 20".to_owned(), "return 25".to_owned());
    let project = Project::oven("", vec![Reply { meanwhile: Some(mine), ..Reply::code(HOTTER) }, Reply::code(HOTTER)]);
    project.write("far/away.py", OVEN);
    let project = project.committed();
    project.git("sparse-checkout set --sparse-index near");
    project.run("run task.yaml --commit").exits(0);
    project.run("edit far/away.py -p Hotter").exits(2).says("outside your sparse checkout");
    project.run("edit far/new.py -p 'Write heat' --commit").exits(0);
    assert_eq!(project.git("diff --name-status HEAD~2 HEAD"), "A\tfar/new.py\nM\toven.py\n");
    assert_eq!(project.git("status --porcelain"), " M oven.py\n");
}

#[test]
#[ignore = "needs git 2.45, and `.ci/run` runs it where that is installed"]
fn a_reftable_repository_commits_unless_a_cherry_pick_is_in_progress() {
    let project = Project::oven("", vec![Reply::code(HOTTER)]);
    project.git("init -q -b main --ref-format=reftable");
    let project = project.committed();
    project.git("update-ref CHERRY_PICK_HEAD HEAD");
    project.run("run task.yaml --commit").exits(2).says("a cherry-pick is in progress");
    project.git("update-ref -d CHERRY_PICK_HEAD");
    project.run("run task.yaml --commit").exits(0);
}

#[test]
fn undo_keeps_a_change_of_meaning_that_looks_like_formatting() {
    let rest = "\n\ndef k(x):\n    if x:\n        print(1)\n    print(2 * x + 1, 'a b')\n";
    for (old, new) in [("^    print(2", "        print(2"), ("x + 1", "(x + 1)"), ("a b", "ab")] {
        let project = Project::oven(&format!("verify: sed -i.tmp 's/{old}/{new}/' oven.py"), vec![Reply::code(HOTTER)]);
        project.write("oven.py", format!("{OVEN}{rest}"));
        project.run("run task.yaml").exits(0);
        project.run("undo").exits(0);
        assert_eq!(project.read("oven.py"), format!("{OVEN}{}", rest.replace(old.trim_start_matches('^'), new)));
    }
}

#[test]
fn undo_keeps_the_import_that_a_later_run_uses() {
    let go = "package a\n\nimport (\n\t\"os\"\n)\n\nfunc heat() {\n\tos.A()\n}\n\nfunc timer() {\n\tos.B()\n}\n";
    let c = "#include <a.h>\n\nint heat() {\n    return 1;\n}\n\nint timer() {\n    return 2;\n}\n";
    for (name, text, first, second, kept, gone) in [
        (
            "a.py",
            OVEN,
            "import math\nimport re\n\ndef heat():\n    return math.e, re.I",
            "def timer():\n    return math.pi",
            "import math\n",
            "import re",
        ),
        (
            "a.go",
            go,
            "import (\n\t\"fmt\"\n\t\"io\"\n)\n\nfunc heat() {\n\tos.A(fmt.A, io.A)\n}",
            "func timer() {\n\tos.B(fmt.B)\n}",
            "\t\"fmt\"\n",
            "io",
        ),
        (
            "a.c",
            c,
            "#include <math.h>\n\nint heat() {\n    return sin(1);\n}",
            "int timer() {\n    return cos(2);\n}",
            "<math.h>",
            "sin",
        ),
    ] {
        let project = Project::new(&[(name, text)], vec![Reply::code(first), Reply::code(second)]);
        project.run(&format!("edit {name}:heat --imports -p Change")).exits(0);
        project.run(&format!("edit {name}:timer -p Change")).exits(0);
        project.run("undo 1").exits(0);
        let text = project.read(name);
        assert!(text.contains(kept) && text.contains(second) && !text.contains(gone), "{text}");
    }
}

#[test]
fn undo_does_not_take_away_a_helper_that_a_later_run_calls() {
    let replies = ["def heat():\n    return base()\n\ndef base():\n    return 1", "def timer():\n    return base()"];
    let project = Project::oven("", replies.map(Reply::code).into());
    project.write("oven.py", OVEN.replace("def timer", "def between():\n    pass\n\n\ndef timer"));
    project.run("edit oven.py:heat --new oven.py:base -p Change").exits(0);
    project.run("edit oven.py:timer -p Change").exits(0);
    project.run("undo 1").exits(1).says("conflict");
}
