//! `edit`, `again`, `apply` and `show --patch`.

use crate::project::{OVEN, Project, finish, heat};
use crate::server::Reply;

#[test]
fn edit_grants_a_part_by_name_or_line_and_keeps_to_bans() {
    for place in ["oven.py:heat", "oven.py:2", "./oven.py:2:5"] {
        let reply = Reply::code("def heat():\n    return 200\n\n\ndef timer():\n    return 99");
        let project = Project::new(&[("src/oven.py", OVEN), ("src/tray.py", "SIZE = 3\nPIN = 4711\n")], vec![reply]);
        project.write("inlane.yaml", "verify: 'true'");
        project
            .run(&format!("-C src edit {place} -p '- hotter' --read tray.py --ban tray.py:PIN"))
            .exits(0)
            .says("verified");
        assert_eq!(project.read("src/oven.py"), OVEN.replace("180", "200"));
        assert!(project.asked(0).contains("SIZE = 3") && !project.server.all_text().contains("4711"));
    }
}

#[test]
fn edit_says_what_is_wrong_with_a_place() {
    let project = Project::oven("", Vec::new());
    for (place, said) in [
        ("oven.py:hat", "heat"),
        ("oven.py:99", "has no line 99"),
        ("oven.py:3", "lies in no part"),
        ("oven.py:", "no name after"),
        ("ovn.py:2", "does not exist"),
        ("../oven.py", "outside"),
    ] {
        project.run(&format!("edit {place} -p x")).exits(2).says(said);
    }
}

#[test]
fn a_saved_edit_is_a_task_and_replaces_no_file() {
    let project = Project::oven("", vec![heat(200)]);
    project.run("edit oven.py:heat -p hotter --verify true --save task.yaml").exits(2).says("not there yet");
    project.run("edit oven.py:heat -p hotter --verify true --save yaml/hot.yaml --dry-run -m large --for 2m").exits(0);
    assert!(project.read("yaml/hot.yaml").contains("for: 120s"));
    project.run("run hot").exits(0).says("asking large").says("verified");
}

#[test]
fn again_shows_the_last_change_and_follows_renamed_and_added_names() {
    let helped = "def warmth():\n    return extra()\n\n\ndef extra():\n    return 1";
    let replies = vec![Reply::code(helped), Reply::code(&helped.replace('1', "2"))];
    let project = Project::new(&[("oven.py", OVEN)], replies);
    project.run("edit oven.py:heat --new oven.py:extra -p 'Rename heat to warmth'").exits(0);
    project.run("again 'Take it from extra'").exits(0);
    assert!(project.asked(0).contains("+def warmth") && project.asked(0).contains("Rename heat to warmth"));
    project.run("again 'Make it 2' --model large").exits(0).says("asking large");
    assert!(project.read("oven.py").contains("return 2\n") && !project.server.all_text().contains("return 20"));
    assert_eq!(project.run("show --json").json()["follows"], 2);
}

#[test]
fn again_goes_on_from_a_failed_attempt_and_obeys_a_ban_added_since() {
    let verify = "attempts: 1\nverify: grep -q 210 oven.py || { echo too cold; false; }";
    let project = Project::oven(verify, vec![heat(200), heat(210)]);
    project.run("run task.yaml").exits(3);
    project.run("again").exits(0);
    assert!(project.asked(1).contains("return 200\n") && project.asked(1).contains("too cold"));
    project.write("task.yaml", "prompt: x\naccess: {write: a.py, ban: oven.py}");
    project.run("again 1 more").exits(2).says("banned");
}

#[test]
fn a_correction_that_changes_nothing_does_not_write_the_dry_run() {
    let project = Project::oven("", vec![heat(200)]);
    project.run("run task.yaml --dry-run").exits(0);
    project.run("again 'even hotter'").exits(1);
    assert_eq!(project.read("oven.py"), OVEN);
}

#[test]
fn apply_writes_a_dry_run_on_top_of_later_work_and_verifies_it() {
    let project = Project::oven("verify: grep -q 200 oven.py", vec![heat(200)]);
    project.run("run task.yaml --dry-run").exits(0);
    project.write("oven.py", OVEN.replace("180", "150"));
    project.run("apply").exits(1).says("conflicts with later work");
    let later = format!("import os\n\n\n{}", OVEN.replace("20\n", "25\n"));
    project.write("oven.py", &later);
    project.run("apply").exits(0).says("changed and verified");
    assert_eq!((project.read("oven.py"), project.server.chats().len()), (later.replace("180", "200"), 1));
    project.run("apply 1").exits(1).says("already");
    project.run("undo").exits(0);
    assert_eq!(project.read("oven.py"), later);
}

#[test]
fn apply_says_that_a_failed_run_is_not_verified_and_keeps_to_new_bans() {
    let project = Project::oven("verify: 'false'", vec![heat(200)]);
    project.run("run task.yaml").exits(3);
    project.write("inlane.yaml", "ban: [{oven.py: {func: heat}}]");
    project.run("apply").exits(2);
    project.write("inlane.yaml", "");
    assert!(!project.run("apply").exits(0).says("not verified").all.contains("and verified"));
    assert_eq!(project.read("oven.py"), OVEN.replace("180", "200"));
}

#[test]
fn git_applies_the_patch_of_any_run() {
    let saved = format!("\u{feff}{}", OVEN.replace('\n', "\r\n").trim_end());
    let replies = vec![heat(200), Reply::text("tray.py\n```\nSIZE = 3\n```")];
    let project = Project::new(&[("my öven.py", &saved)], replies).committed();
    project.run("edit 'my öven.py:heat' tray.py -p hotter --dry-run").exits(0);
    finish(project.program("git").arg("apply"), &project.run("show --patch").exits(0).out).exits(0);
    assert_eq!(
        (project.read("my öven.py"), project.read("tray.py")),
        (saved.replace("180", "200"), "SIZE = 3\n".to_owned())
    );
}

#[cfg(unix)]
#[test]
fn bash_completes_the_names_in_a_file() {
    let project = Project::oven("", Vec::new());
    let script = format!(
        "inlane() {{ {} \"$@\"; }}\n{}\nCOMP_LINE='inlane edit oven.py:ti' COMP_POINT=22 COMP_WORDS=(inlane edit oven.py : ti)
         COMP_WORDBREAKS=' :'; _inlane_with_places; echo \"${{COMPREPLY[@]}}\"",
        env!("CARGO_BIN_EXE_inlane"),
        project.run("completions bash").out
    );
    project.write("../script", script);
    assert_eq!(finish(project.program("bash").arg("../script"), "").exits(0).out, "timer\n");
}

#[test]
fn lines_are_followed_to_where_they_stand_now() {
    let replies = vec![Reply::code("two\nmore"), Reply::code("two\nmost")];
    let project = Project::new(&[("notes.txt", "one\ntwo\nthree\nPIN 4711\n")], replies);
    project.run("edit notes.txt:2 --ban notes.txt:4 -p 'Add a line' --dry-run").exits(0);
    project.write("notes.txt", "zero\none\ntwo\nthree\nPIN 4711\n");
    project.run("apply").exits(0);
    project.write("notes.txt", format!("title\n{}", project.read("notes.txt")));
    project.run("again 'Say most'").exits(0);
    assert_eq!(project.read("notes.txt"), "title\nzero\none\ntwo\nmost\nthree\nPIN 4711\n");
    assert!(!project.server.all_text().contains("4711"));
}

#[test]
fn a_numbered_namesake_is_followed_or_refused() {
    let page = "<p>\n  <span>a</span>\n  <span>b</span>\n</p>\n";
    let replies = vec![Reply::code("<span>A</span>"), Reply::code("<span>AA</span>")];
    let project = Project::new(&[("a.html", page)], replies);
    project.run("edit a.html:2 -p 'Shout'").exits(0);
    project.write("a.html", project.read("a.html").replace("<p>\n", "<p>\n  <span>new</span>\n"));
    project.run("again 'Twice'").exits(0);
    assert!(project.read("a.html").contains("<span>new</span>\n  <span>AA</span>"), "{}", project.read("a.html"));
    project.write("a.html", page);
    project.run("again more").exits(1).says("not certain");
}

#[test]
fn a_ban_that_is_typed_in_a_subfolder_holds_from_there() {
    let files = [("src/oven.py", OVEN), ("src/keys/a.py", "PIN = 4711\n"), ("inlane.yaml", "")];
    let project = Project::new(&files, vec![heat(200)]);
    project.run("-C src edit oven.py:heat --read . --ban 'keys/*.py' -p hotter").exits(0);
    assert!(!project.server.all_text().contains("4711"));
}

#[test]
fn a_patch_counts_from_the_root_of_the_repository() {
    let project = Project::new(&[("app/oven.py", OVEN), ("app/inlane.yaml", "")], vec![heat(200)]).committed();
    project.run("-C app edit oven.py:heat -p hotter --dry-run").exits(0);
    finish(project.program("git").arg("apply"), &project.run("-C app show --patch").exits(0).out).exits(0);
    assert_eq!(project.read("app/oven.py"), OVEN.replace("180", "200"));
}

#[test]
fn a_line_of_top_level_code_grants_its_statement_alone() {
    let text =
        "import sys\n\n\ndef main(args):\n    return 'unseen'\n\n\nif __name__ == '__main__':\n    main(sys.argv)\n";
    let guard = |call: &str| Reply::code(&format!("if __name__ == '__main__':\n    {call}"));
    let project = Project::new(
        &[("run.py", text)],
        vec![guard("main(sys.argv[1:]"), guard("main(sys.argv[1:])"), guard("exit(main(sys.argv[1:]))")],
    );
    project.run("edit run.py:9 -p 'Skip the name'").exits(0).says("syntax error");
    assert_eq!(project.read("run.py"), text.replace("argv", "argv[1:]"));
    assert!(project.asked(0).contains("def main(args)") && !project.server.all_text().contains("unseen"));
    project.run("again 'Exit with it'").exits(0);
    assert_eq!(project.read("run.py"), text.replace("main(sys.argv)", "exit(main(sys.argv[1:]))"));
    project.run("edit run.py:9 --ban run.py:main -p x").exits(2).says("cannot stand beside");
}

#[cfg(unix)]
#[test]
fn again_takes_a_check_and_keeps_it() {
    let project = Project::oven("", [190, 200, 210, 200].map(crate::project::heat).into());
    project.run("run task.yaml").exits(0);
    project.run("again Hotter --verify 'grep -q 200 oven.py'").exits(0).says("and verified");
    project.run("again Hotter").exits(3).says("grep -q 200");
}

#[test]
fn a_piped_review_ends_with_its_input() {
    let project = Project::oven("", vec![crate::project::heat(200)]);
    let ran = project.run("run task.yaml --review").exits(4).says("the input ended");
    assert!(!ran.all.contains("y to accept") && project.server.chats().len() == 1);
}
