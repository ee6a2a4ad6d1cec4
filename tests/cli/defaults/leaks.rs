//! The ordinary roads by which banned text could reach a request.

use crate::project::{HOTTER, OVEN, Project};
use crate::server::Reply;

const SECRET: &str = "import os\n\n\ndef key():\n    return 'plum-orchard-7731'\n";
const SETTINGS: &str = "[app]\nname = shop\n\n[db]\nuser = admin\npassword = plum-orchard-7731\n";

#[track_caller]
fn assert_kept(project: &Project, what: &str) {
    assert!(!project.server.chats().is_empty() && !project.server.all_text().contains("plum"), "{what}");
}

#[test]
fn what_a_shell_glob_adds_to_a_flag_is_no_grant() {
    let project = Project::new(
        &[("oven.py", OVEN), ("a.py", SECRET), ("b.py", SECRET), ("c.py", "C = 1\n")],
        vec![Reply::code(HOTTER)],
    );
    project
        .run("edit oven.py:heat --ban=a.py b.py --read task.yaml c.py --verify true true -p Hotter --save t.yaml")
        .exits(0);
    assert!(project.read("t.yaml").contains("  write:\n    - oven.py:\n        func: [heat]\n  read:"));
    assert_kept(&project, "--ban");
    for line in ["edit oven.py -m small large -p Hotter", "edit oven.py -p Bake hotter"] {
        project.run(line).exits(2).says("stands among the places");
    }
}

#[test]
fn a_short_value_is_kept_out_of_a_checks_output() {
    for (name, text) in
        [(".env", "A=1\nPASS=plum7\n"), ("config.json", "{\"pass\": \"plum7\"}"), ("keys.py", "PASS = 'plum7'\n")]
    {
        let project = Project::oven("verify: sh check.sh", vec![Reply::code(HOTTER)]);
        project.write("check.sh", "echo 'Error: cannot connect: user=app pwd=plum7'; exit 1");
        project.write(name, text);
        project.write("inlane.yaml", format!("ban: [{name}]"));
        project.run("run task.yaml").exits(3);
        assert!(project.asked(1).contains("cannot connect: user=app pwd=[banned text]"), "{name}");
    }
}

#[test]
fn no_edit_moves_what_the_settings_ban_by_number() {
    let project = Project::new(
        &[("app.ini", SETTINGS), ("inlane.yaml", "ban: [{app.ini: {func: line 6}}]")],
        vec![Reply::code("[app]\nname = shop\ndebug = 1")],
    );
    project.run("edit 'app.ini:lines 1-2' -p 'Add debug'").exits(1).says("above `line 6`, which inlane.yaml names");
    assert_eq!(project.read("app.ini"), SETTINGS);
}

#[test]
fn a_ban_that_counts_follows_its_text() {
    let twins = "function f() { return 1 }\nfunction f() { return 'plum-orchard-7731' }\n";
    for (name, text, part, above) in
        [("app.ini", SETTINGS, "line 6", "; new\n"), ("a.js", twins, "f#2", "function f() { return 0 }\n")]
    {
        let task = format!(
            "prompt: Hotter\naccess: {{write: [{{oven.py: {{func: heat}}}}], read: [{name}], ban: [{{{name}: {{func: '{part}'}}}}]}}"
        );
        let project = Project::new(&[("oven.py", OVEN), (name, text), ("task.yaml", &task)], vec![Reply::code(HOTTER)]);
        project.run("run task.yaml --dry-run").exits(0);
        for shifted in
            [format!("{above}{text}"), format!("{above}{}", text.replace("7731", "1")), format!("{above}{above}{text}")]
        {
            project.write(name, shifted);
            project.run("run task.yaml --dry-run").exits(0).says("so this holds for both");
            assert_kept(&project, name);
        }
    }
}

#[test]
fn a_copy_of_a_banned_file_is_left_out_of_a_sweep() {
    let older = SECRET.replace("os", "re").replace("7731", "1");
    let wrapped = serde_json::json!({"history": [SECRET]}).to_string();
    for ban in ["src/keys.py", "{src/keys.py: {func: key}}"] {
        for (name, text) in [
            ("src/.ipynb_checkpoints/keys-checkpoint.py", older.as_str()),
            ("src/.keys.py.swp", &older),
            (".lh/src/keys.py.json", &older),
            (".aider.chat.history.md", SECRET),
            (".tool/state.json", &wrapped),
            ("src/keys copy.py", &format!("{SECRET}X = 1\n")),
            ("src/keys.py.tmp", SECRET),
            ("backup/0001", SECRET),
            ("wip.patch", "--- a/src/keys.py\n+    return 'plum-orchard-7731'\n"),
        ] {
            let files = [
                ("oven.py", OVEN),
                ("src/keys.py", SECRET),
                (name, text),
                ("test_keys.py", "import os\nLIKE = 1\n"),
                (".flake8", "[flake8]\n"),
            ];
            let project = Project::new(&files, vec![Reply::code(HOTTER)]);
            project.write(
                "task.yaml",
                format!("prompt: Hotter\naccess: {{write: [{{oven.py: {{func: heat}}}}], read: true, ban: [{ban}]}}"),
            );
            project.run("run task.yaml").exits(0);
            assert_kept(&project, name);
            let sent =
                project.run("edit oven.py:heat --read test_keys.py .flake8 --ban src/keys.py -p Hotter --dry-run");
            assert!(project.server.all_text().contains("LIKE") && !sent.all.contains("copy"), "{name}");
        }
    }
}

#[test]
fn a_tools_copy_is_refused_by_name_too() {
    let project = Project::new(&[("oven.py", OVEN), ("keys.py", SECRET), ("keys.py~", SECRET)], Vec::new());
    project.run("edit oven.py --read keys.py~ --ban keys.py -p Hotter").exits(2).says("keys.py~ is a copy of keys.py");
}

#[test]
fn a_bare_name_that_means_a_new_file_says_so() {
    let project = Project::new(&[("src/oven.py", OVEN)], Vec::new());
    for (name, warnings) in [("oven.py", "though there is src/oven.py"), ("./oven.py", "0 warnings")] {
        project.write("task.yaml", format!("prompt: Hotter\naccess: {{write: [{name}]}}"));
        project.run("validate task.yaml").exits(0).says(warnings);
    }
}
