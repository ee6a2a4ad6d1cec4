//! What `fixtures/scenarios/new-files.yaml` cannot show: the cap, and git's view of a file that follows its class.

use crate::project::{Project, finish};
use crate::server::Reply;

const SHOP: [(&str, &str); 2] =
    [("src/Shop.java", "public class Shop {}\n"), ("src/Use.java", "class Use {\n  Shop shop;\n}\n")];

fn adding(count: usize) -> Project {
    let text: String = (0..count).map(|n| format!("src/Till{n}.java\n```\nclass Till{n} {{}}\n```\n")).collect();
    Project::new(&SHOP, vec![Reply { text: text + "done", ..Reply::default() }])
}

#[test]
fn a_run_makes_at_most_twenty_files() {
    let (enough, too_many) = (adding(20), adding(21));
    enough.run("edit src/ --create -p 'Add tills'").exits(0);
    too_many.run("edit src/ --create -p 'Add tills'").exits(1).says("the 20 new files that a run may make");
    assert_eq!((enough.files().len(), too_many.files().len()), (22, 2));
}

#[test]
fn a_commit_holds_the_file_under_its_new_name_only() {
    let project = Project::new(&SHOP, Vec::new()).committed();
    project.run("rename src/Shop.java:Shop Store --commit").exits(0);
    assert_eq!(project.git("ls-tree -r --name-only HEAD"), "src/Store.java\nsrc/Use.java\n");
    assert_eq!(project.git("status --porcelain"), "");
}

#[test]
fn git_applies_the_patch_of_a_file_that_follows_its_class() {
    let project = Project::new(&SHOP, Vec::new()).committed();
    project.run("rename src/Shop.java:Shop Store --dry-run").exits(0);
    finish(project.program("git").arg("apply"), &project.run("show --patch").exits(0).out).exits(0);
    assert_eq!(project.read("src/Store.java"), "public class Store {}\n");
    assert!(!project.root.join("src/Shop.java").exists());
}
