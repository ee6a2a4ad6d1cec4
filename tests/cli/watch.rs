//! Edits that a saved comment starts.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Child;

use crate::project::{OVEN, Project, heat, wait_until};
use crate::server::Reply;

struct Watcher(Child);

impl Watcher {
    fn start(project: &Project) -> Self {
        let mut child = project.command("watch").spawn().unwrap();
        assert!(BufReader::new(child.stderr.as_mut().unwrap()).lines().any(|line| line.unwrap().contains("Watching")));
        Self(child)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn commented(words: &str) -> String {
    OVEN.replace("    return 180", &format!("    # inlane: {words}\n    return 180"))
}

/// Saves a comment in `path` by a rename, as editors do, and waits for the run that it starts.
fn ask(project: &Project, path: &str, words: &str) {
    project.write(&format!("{path}.tmp"), commented(words));
    fs::rename(project.root.join(format!("{path}.tmp")), project.root.join(path)).unwrap();
    let is_done = || {
        project.run("history --json").json()[0]
            .as_object()
            .is_some_and(|run| run["prompt"] == words && run["outcome"] == "done")
    };
    wait_until(is_done);
    assert_eq!(project.read(path), OVEN.replace("180", "200"));
}

#[test]
fn only_a_newly_written_comment_starts_a_run() {
    let project =
        Project::new(&[("oven.py", OVEN), ("old.py", &commented("old")), (".gitignore", "out/\n")], vec![heat(200)]);
    let project = project.committed();
    project.git("switch -qc theirs");
    project.write("pulled.py", commented("pulled"));
    ["add .", "commit -qm 2", "switch -q main"].iter().for_each(|line| _ = project.git(line));
    project.write("inlane.yaml", "ban: [secret.py]");
    project.write("before.py", commented("before"));
    let _watcher = Watcher::start(&project);
    ask(&project, "oven.py", "hotter");
    project.run("undo").exits(0);
    assert_eq!(project.read("oven.py"), commented("hotter"));
    project.git("merge -q theirs");
    project.write("before.py", commented("before") + "\n");
    project.write("a_string.py", "def f():\n    return '# inlane: text'\n");
    ["secret.py", "out/made.py"].iter().for_each(|path| project.write(path, commented("no")));
    ask(&project, "z/new/last.py", "last");
    assert_eq!(project.server.chats().len(), 2, "{}", project.server.all_text());
}

#[test]
fn once_takes_the_comments_that_are_there_and_asks_about_committed_ones() {
    let timer = Reply::code("def timer():\n    return 30");
    let project = Project::new(&[("old.py", &commented("old"))], vec![heat(200), timer, heat(200)]).committed();
    project.write("oven.py", format!("# inlane: hotter\n{}", OVEN.replace("20\n", "20  # inlane: longer\n")));
    project.run("watch --once").exits(4).says("found oven.py:7 `timer`: longer").says("needs --yes");
    assert_eq!(project.read("oven.py"), OVEN.replace("20\n", "30\n").replace("180", "200"));
    project.run("watch --once --yes").exits(0);
    assert_eq!(project.read("old.py"), OVEN.replace("180", "200"));
}

#[test]
fn the_comment_stays_after_a_dry_run_and_goes_when_that_is_applied() {
    let project = Project::new(&[("oven.py", &commented("hotter"))], vec![heat(200)]);
    project.run("watch --once --dry-run").exits(0);
    assert_eq!(project.read("oven.py"), commented("hotter"));
    project.run("apply").exits(0);
    assert_eq!(project.read("oven.py"), OVEN.replace("180", "200"));
}

#[test]
fn a_comment_that_is_taken_back_meanwhile_leaves_no_edit() {
    let meanwhile = Some(("oven.py".to_owned(), "    # inlane: hotter\n".to_owned(), String::new()));
    let project = Project::new(&[("oven.py", &commented("hotter"))], vec![Reply { meanwhile, ..heat(200) }]);
    project.run("watch --once").exits(1);
    assert_eq!(project.read("oven.py"), OVEN);
}

#[test]
fn comments_count_in_a_template_and_a_style() {
    let page = "<template>\n  <!-- Inlane: shout -->\n  <p>hi</p>\n</template>\n\n\
                <style>\np {\n  /* inlane: blue */\n  color: red;\n}\n</style>\n";
    let replies = vec![Reply::code("<p>HI</p>"), Reply::code("p {\n  color: blue;\n}")];
    let project = Project::new(&[("A.vue", page)], replies);
    project.run("watch --once").exits(0);
    assert_eq!(
        project.read("A.vue"),
        "<template>\n  <p>HI</p>\n</template>\n\n<style>\np {\n  color: blue;\n}\n</style>\n"
    );
}

#[test]
fn a_comment_with_the_words_of_an_old_one_is_about_its_own_place() {
    let old = OVEN.replace("    return 20", "    # inlane: hotter\n    return 20");
    let project = Project::new(&[("oven.py", &old)], vec![heat(200)]).committed();
    let _watcher = Watcher::start(&project);
    project.write("oven.py", old.replace("    return 180", "    # inlane: hotter\n    return 180"));
    wait_until(|| project.read("oven.py").contains("200"));
    assert_eq!(project.read("oven.py"), old.replace("180", "200"));
}

#[test]
fn a_comment_is_found_where_no_grammar_marks_it() {
    for (name, text, reply) in [
        (
            "a.md",
            "# A\n\n```\n<!-- inlane: no -->\n```\n\n# B\n\n<!-- inlane: raise it -->\nPort 80.\n",
            "# B\n\nPort 90.",
        ),
        ("Makefile", "all:\n\ttrue\n\nrun:\n\t# inlane: raise it\n\tserve 80\n", "run:\n\tserve 90"),
        ("a.sql", "-- inlane: raise it\nCREATE TABLE a (b int DEFAULT 80);\n", "CREATE TABLE a (b int DEFAULT 90);"),
        ("a.ini", "[a]\nb = 1\n\n[c]\n; inlane: raise it\nport = 80\n", "[c]\nport = 90"),
    ] {
        let project = Project::new(&[(name, text)], vec![Reply::code(reply)]);
        project.run("watch --once --yes").exits(0);
        let expected: String = text.split_inclusive('\n').filter(|line| !line.contains("raise")).collect();
        assert_eq!(project.read(name), expected.replace("80", "90"));
    }
}
