//! Checks that run confined. These need bubblewrap and Landlock.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixListener;
use std::path::PathBuf;

use crate::project::{HOTTER, OVEN, Project, finish};
use crate::server::Reply;

fn confined(settings: &str, task: &str) -> Project {
    let project = Project::oven(&format!("attempts: 1\n{task}"), vec![Reply::code(HOTTER)]);
    project.write("inlane.yaml", settings);
    project
}

/// A folder that is neither the project's nor a temporary one.
fn elsewhere() -> tempfile::TempDir {
    tempfile::tempdir_in(std::env::home_dir().unwrap()).unwrap()
}

/// A PATH that has the shell and `programs`, and no bubblewrap.
fn path_with(project: &Project, programs: &[&str]) -> PathBuf {
    let folder = project.root.join("../bin");
    fs::create_dir(&folder).unwrap();
    for name in programs.iter().chain(&["sh"]) {
        let path = std::env::var_os("PATH").unwrap();
        let found = std::env::split_paths(&path).map(|it| it.join(name)).find(|it| it.exists()).unwrap();
        symlink(found, folder.join(name)).unwrap();
    }
    folder
}

#[test]
fn a_sandbox_that_cannot_be_had_is_refused_before_any_request() {
    let project = Project::oven("sandbox: true\nverify: 'true'", vec![Reply::code(HOTTER)]);
    finish(project.command("run task.yaml").env("PATH", ""), "").exits(2).says("install bubblewrap");
    assert!(project.server.chats().is_empty());
}

#[test]
fn the_project_and_a_temporary_folder_can_be_written() {
    let project = confined("", "sandbox: true\nverify: echo 1 > made.py && echo 2 > $TMPDIR/x");
    project.run("run task.yaml").exits(0).says("made.py changed too");
    assert_eq!(project.read("made.py"), "1\n");
}

#[test]
fn nothing_else_can_be_written_whatever_the_task_says() {
    for path in ["../outside", ".git/config", ".inlane/version", "inlane.yaml"] {
        let task = format!("sandbox: {{write: [..]}}\nverify: echo 2 > {path}");
        let project = confined("sandbox: true", &task);
        project.write(".git/config", "");
        let before = project.files();
        project.run("run task.yaml").exits(3).says("cannot lift or widen").says("sandbox: {write: [FOLDER]}");
        assert!(project.files() == before && project.read(".inlane/version").trim() == "1", "{path}");
    }
}

#[test]
fn a_folder_that_the_project_allows_can_be_written() {
    let project = confined("sandbox: {write: [../out]}", "verify: echo 1 > ../out/x");
    project.run("run task.yaml").exits(0);
    assert_eq!(project.read("../out/x"), "1\n");
}

#[test]
fn a_listener_outside_is_reached_only_when_the_network_is_allowed() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let connect = format!("verify: bash -c 'true > /dev/tcp/127.0.0.1/{}'", listener.local_addr().unwrap().port());
    let project = confined("sandbox: true", &connect);
    project.run("run task.yaml").exits(3).says("sandbox: {network: true}");
    assert_eq!(project.read("oven.py"), OVEN);
    project.write("inlane.yaml", "sandbox: {network: true}");
    project.run("run task.yaml").exits(0);
    for (narrower, exit) in [("true", 0), ("{network: false}", 3), ("{write: []}", 3)] {
        let project = confined("sandbox: {network: true}", &format!("sandbox: {narrower}\n{connect}"));
        project.run("run task.yaml").exits(exit);
    }
}

#[test]
fn by_default_a_check_writes_only_in_the_project_and_keeps_the_network() {
    let (outside, listener) = (elsewhere(), TcpListener::bind("127.0.0.1:0").unwrap());
    let connect = format!("bash -c 'true > /dev/tcp/127.0.0.1/{}'", listener.local_addr().unwrap().port());
    let project = confined("", &format!("verify: [\"{connect}\", echo 1 > /tmp/made, cat /tmp/made > inside]"));
    assert!(!project.run("run task.yaml").exits(0).says("and verified").all.contains("unconfined"));
    assert_eq!(project.read("inside"), "1\n");
    let project = confined("", &format!("verify: echo 1 > {}/x", outside.path().display()));
    project.run("run task.yaml").exits(3).says("denied a write").says("`sandbox: false`");
    assert!(!outside.path().join("x").exists());
    project.write("inlane.yaml", "sandbox: false");
    project.run("run task.yaml").exits(0).says("the checks ran unconfined");
    assert!(outside.path().join("x").exists());
}

#[test]
fn without_bubblewrap_landlock_confines_writes_and_a_changed_hook_stops_the_commit() {
    let outside = elsewhere();
    let verify = format!("verify: echo 1 > {}/x; echo exit 0 > .git/hooks/pre-commit", outside.path().display());
    let project = confined("", &verify).committed();
    fs::create_dir_all(project.root.join(".git/hooks")).unwrap();
    let ran = finish(project.command("run task.yaml --commit").env("PATH", path_with(&project, &["git"])), "");
    assert!(!ran.exits(1).says(".git/hooks/pre-commit changed while verify ran").all.contains("unconfined"));
    assert!(!outside.path().join("x").exists());
    assert_eq!(project.git("rev-list --count HEAD"), "1\n");
}

#[test]
fn what_git_would_run_and_what_is_locked_cannot_be_written() {
    for (setting, path) in [
        ("core.hooksPath .hooks", ".hooks/pre-commit"),
        ("core.hooksPath .husky/_", ".husky/pre-commit"),
        ("include.path ../shared.gitconfig", "shared.gitconfig"),
        ("a.b c", "migrations/1.sql"),
    ] {
        let project = confined("lock: [migrations/]", &format!("verify: echo 2 >> {path}"));
        ["migrations/0.sql", path].iter().for_each(|path| project.write(path, "[a]\nb = 1\n"));
        let project = project.committed();
        project.git(&format!("config {setting}"));
        project.run("run task.yaml").exits(3).says("denied a write");
        assert_eq!(project.read(path), "[a]\nb = 1\n");
    }
    let project = confined("", "verify: mkdir .hooks && echo 1 > .hooks/pre-commit").committed();
    project.git("config core.hooksPath .hooks");
    project.run("run task.yaml").exits(0).says("does not let verify make .hooks");
    assert!(!project.root.join(".hooks").exists());
}

#[test]
fn a_socket_outside_is_reached_only_when_the_network_is_allowed() {
    let outside = elsewhere();
    let _listener = UnixListener::bind(outside.path().join("own")).unwrap();
    let script = format!("import socket\nsocket.socket(socket.AF_UNIX).connect('{}/own')\n", outside.path().display());
    for (settings, exit) in [("sandbox: true", 3), ("", 0)] {
        let project = confined(settings, "verify: python3 check.py");
        project.write("check.py", &script);
        project.run("run task.yaml").exits(exit);
    }
}

#[test]
fn a_program_behind_a_link_under_run_is_found() {
    let (installed, project) = (elsewhere(), confined("sandbox: true", "verify: own-node"));
    fs::create_dir(installed.path().join("bin")).unwrap();
    symlink("/bin/true", installed.path().join("bin/own-node")).unwrap();
    let shells = tempfile::tempdir_in("/run/lock").unwrap();
    symlink(installed.path(), shells.path().join("1_2")).unwrap();
    let path = format!("{}/1_2/bin:{}", shells.path().display(), std::env::var("PATH").unwrap());
    finish(project.command("run task.yaml").env("PATH", path), "").exits(0);
}
