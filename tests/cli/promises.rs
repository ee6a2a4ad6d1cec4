//! What a run says and commits when checks, hooks and the user get in its way.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::project::{HOTTER, OVEN, Project};
use crate::server::Reply;

fn committed(more: &str, reply: Reply) -> Project {
    Project::oven(more, vec![reply]).committed()
}

fn hook(project: &Project, script: &str) {
    project.write(".git/hooks/pre-commit", format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(project.root.join(".git/hooks/pre-commit"), fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn an_edit_that_vanishes_during_verify_fails_the_run() {
    let project = committed("verify: git show HEAD:oven.py > oven.py", Reply::code(HOTTER));
    project.run("run task.yaml").exits(1).says("overwritten while verify ran");
    assert_eq!(project.read("oven.py"), OVEN);
}

#[test]
fn files_are_restored_after_verify_has_removed_the_journal() {
    let project = committed("attempts: 1\nsandbox: false\nverify: git clean -qfdx; false", Reply::code(HOTTER));
    project.run("run task.yaml").exits(3);
    assert_eq!(project.read("oven.py"), OVEN);
}

#[test]
fn a_formatter_in_verify_does_not_stand_in_the_way_of_undo() {
    let format = "verify: sed 's/    /  /' oven.py > new && mv new oven.py";
    let project = Project::oven(format, vec![Reply::code(HOTTER)]);
    project.run("run task.yaml").exits(0).says("oven.py changed again while verify ran");
    project.run("undo").exits(0);
    assert!(project.read("oven.py").contains("return 180"));
}

#[test]
fn extended_attributes_are_kept() {
    let project = Project::oven("", vec![Reply::code(HOTTER)]);
    let path = project.root.join("oven.py");
    // Some file systems have none.
    let expected = xattr::set(&path, "user.tag", b"red").ok().map(|()| b"red".to_vec());
    project.run("run task.yaml").exits(0);
    assert_eq!(xattr::get(&path, "user.tag").ok().flatten(), expected);
}

#[test]
fn a_usage_error_is_an_object_too() {
    let printed = Project::oven("", Vec::new()).run("run task.yaml --json --no-such-flag").exits(2).json();
    assert!(printed["errors"][0]["cause"].as_str().unwrap().contains("--no-such-flag"));
}

#[test]
fn a_commit_leaves_out_what_was_saved_meanwhile() {
    let meanwhile = Some(("oven.py".to_owned(), "return 20\n".to_owned(), "return 25\n".to_owned()));
    let project = committed("", Reply { meanwhile, ..Reply::code(HOTTER) });
    project.run("run task.yaml --commit").exits(0);
    assert_eq!(project.git("show HEAD:oven.py"), OVEN.replace("180", "200"));
    assert_eq!(project.read("oven.py"), OVEN.replace("20\n", "25\n").replace("180", "200"));
}

#[test]
fn a_hook_keeps_its_globs_and_is_shown_whole() {
    let project = committed("", Reply::code(HOTTER));
    hook(&project, "git diff --cached --quiet -- '*.py' && exit 0\necho first line\necho last line\nexit 1");
    project.run("run task.yaml --commit").exits(1).says("first line").says("last line");
    assert_eq!(project.git("log --format=%s"), "1\n");
}

#[test]
fn a_commit_that_cannot_be_made_is_refused_before_any_request() {
    let project = committed("", Reply::code(HOTTER));
    project.write(".git/MERGE_HEAD", project.git("rev-parse HEAD"));
    project.run("run task.yaml --commit").exits(2).says("a merge is in progress");
    project.git("merge --abort");
    project.git("tag main");
    project.write("inlane.yaml", "protected_branches: [main]");
    project.run("run task.yaml --commit").exits(2).says("main is protected");
    assert!(project.server.chats().is_empty());
}

#[test]
fn what_is_meant_for_sharing_holds_no_banned_text_and_no_token() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let code = format!(
        "def heat():\n    key = '{token}'\n    return 180\n\n\ndef recipe():\n    return 'saffron and cardamom'\n"
    );
    let task = "prompt: Hotter\nfeed: true\nverify: echo saffron and cardamom\naccess: {write: [{oven.py: {func: heat, ban: recipe}}]}";
    let reply = Reply::code("def heat():\n    key = 'MASKED_SECRET_1_'\n    return 200");
    let project = Project::new(&[("oven.py", &code), ("task.yaml", task)], vec![reply]);
    project.run("run task.yaml").exits(0);
    let page = project.run("show --md").exits(0).out;
    assert!(page.contains("return 200") && page.contains("[banned text]"), "{page}");
    for shared in [page, project.read("inlane_report.yaml")] {
        assert!(shared.contains("oven.py") && !shared.contains(&token) && !shared.contains("cardamom"), "{shared}");
    }
}

#[test]
fn what_a_hook_does_to_the_commit_is_told() {
    let project = committed("", Reply::code(HOTTER));
    hook(&project, "git checkout -q HEAD -- oven.py; echo '# mine' >> task.yaml; git add -u");
    project.run("run task.yaml --commit").exits(1).says("put task.yaml into").says("kept the edit to oven.py out");
}

#[test]
fn a_failed_run_owns_up_to_what_its_check_changed() {
    let project = Project::oven("attempts: 1\nverify: echo \"x = 1\" >> oven.py; false", vec![Reply::code(HOTTER)]);
    assert!(!project.run("run task.yaml").exits(3).says("verify changed 1 file").all.contains("no file changed"));
}
