//! Checks that run confined.

use std::net::TcpListener;

use crate::project::{HOTTER, OVEN, Project, finish};
use crate::server::Reply;

/// `None` on a machine without a sandbox, after checking that the run is refused there.
fn confined(settings: &str, task: &str) -> Option<Project> {
    let project = Project::oven(&format!("attempts: 1\n{task}"), vec![Reply::code(HOTTER)]);
    project.write("inlane.yaml", settings);
    let arguments = ["--ro-bind", "/", "/", "--proc", "/proc", "--unshare-pid", "--unshare-net", "true"];
    if project.program("bwrap").args(arguments).output().is_ok_and(|output| output.status.success()) {
        return Some(project);
    }
    project.run("run task.yaml").exits(2).says("no sandbox can be had here");
    None
}

#[test]
fn a_sandbox_that_cannot_be_had_is_refused_before_any_request() {
    let project = Project::oven("sandbox: true\nverify: 'true'", vec![Reply::code(HOTTER)]);
    finish(project.command("run task.yaml").env("PATH", ""), "").exits(2).says("install bubblewrap");
    assert!(project.server.chats().is_empty());
}

#[test]
fn the_project_and_a_temporary_folder_can_be_written() {
    let Some(project) = confined("", "sandbox: true\nverify: echo 1 > made.py && echo 2 > $TMPDIR/x") else { return };
    project.run("run task.yaml").exits(0).says("made.py changed too");
    assert_eq!(project.read("made.py"), "1\n");
}

#[test]
fn nothing_else_can_be_written_whatever_the_task_says() {
    for path in ["../outside", ".git/config", ".inlane/version", "inlane.yaml"] {
        let task = format!("sandbox: {{write: [..]}}\nverify: echo 2 > {path}");
        let Some(project) = confined("sandbox: true", &task) else { return };
        project.write(".git/config", "");
        let before = project.files();
        project.run("run task.yaml").exits(3).says("cannot lift or widen").says("sandbox: {write: [FOLDER]}");
        assert!(project.files() == before && project.read(".inlane/version").trim() == "1", "{path}");
    }
}

#[test]
fn a_folder_that_the_project_allows_can_be_written() {
    let Some(project) = confined("sandbox: {write: [../out]}", "verify: echo 1 > ../out/x") else { return };
    project.run("run task.yaml").exits(0);
    assert_eq!(project.read("../out/x"), "1\n");
}

#[test]
fn a_listener_outside_is_reached_only_when_the_network_is_allowed() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let connect = format!("verify: bash -c 'true > /dev/tcp/127.0.0.1/{}'", listener.local_addr().unwrap().port());
    let Some(project) = confined("sandbox: true", &connect) else { return };
    project.run("run task.yaml").exits(3).says("sandbox: {network: true}");
    assert_eq!(project.read("oven.py"), OVEN);
    project.write("inlane.yaml", "sandbox: {network: true}");
    project.run("run task.yaml").exits(0);
    for (narrower, exit) in [("true", 0), ("{network: false}", 3), ("{write: []}", 3)] {
        let Some(project) = confined("sandbox: {network: true}", &format!("sandbox: {narrower}\n{connect}")) else {
            return;
        };
        project.run("run task.yaml").exits(exit);
    }
}
