//! Runs that are interrupted, killed, short of space or not alone.

use std::process::{Child, Command};

use crate::project::{HOTTER, OVEN, Project, finish, wait_until};
use crate::server::{Ending, Reply};

/// Leaves a child of its own running, and says which. A sandbox would number it otherwise.
const SLOW_CHECK: &str = "sandbox: false\nverify: sleep 300 & echo $! > pid.tmp; mv pid.tmp ../pid; wait";

fn signal(name: &str, pid: &str) -> bool {
    Command::new("sh").args(["-c", &format!("kill -s {name} {pid}")]).output().unwrap().status.success()
}

fn stop(mut child: Child, name: &str) -> Option<i32> {
    assert!(signal(name, &child.id().to_string()));
    child.wait().unwrap().code()
}

/// The run, and the process that its check started.
fn start_verifying(project: &Project) -> (Child, String) {
    let child = project.command("run task.yaml").spawn().unwrap();
    wait_until(|| project.root.join("../pid").exists());
    assert!(project.read("oven.py").contains("200"));
    (child, project.read("../pid").trim().to_owned())
}

/// An orphan stays listed as a zombie until it is reaped, which in a container may be never.
fn wait_for_end_of(pid: &str) {
    let is_zombie = || std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z"));
    wait_until(|| !signal("0", pid) || is_zombie());
}

#[test]
fn ctrl_c_drops_the_request() {
    let project = Project::oven("", vec![Reply::ending(Ending::Stall)]);
    let child = project.command("run task.yaml").spawn().unwrap();
    wait_until(|| project.server.chats().len() == 1);
    assert_eq!(stop(child, "INT"), Some(130));
    wait_until(|| project.server.script.lock().unwrap().hang_ups == 1);
    assert_eq!(project.read("oven.py"), OVEN);
    project.run("history").says("interrupted");
}

#[test]
fn a_signal_during_verify_restores_the_files_and_ends_the_check() {
    for name in ["INT", "TERM", "HUP"] {
        let project = Project::oven(SLOW_CHECK, vec![Reply::code(HOTTER)]);
        let (child, sleeper) = start_verifying(&project);
        assert_eq!(stop(child, name), Some(130));
        assert_eq!(project.read("oven.py"), OVEN);
        wait_for_end_of(&sleeper);
    }
}

#[test]
fn a_timeout_ends_the_whole_process_group() {
    let project = Project::oven(&format!("{SLOW_CHECK}\nverify_timeout: 2\nattempts: 1"), vec![Reply::code(HOTTER)]);
    project.run("run task.yaml").exits(3).says("timed out");
    wait_for_end_of(project.read("../pid").trim());
}

#[test]
fn the_first_command_of_fix_is_ended_with_all_that_it_started() {
    let line = "fix --yes '(trap \"\" INT; exec sleep 300) & echo $! > pid.tmp; mv pid.tmp ../pid; wait'";
    let project = Project::oven("", vec![Reply::code(HOTTER)]);
    let child = project.command(line).spawn().unwrap();
    wait_until(|| project.root.join("../pid").exists());
    assert_eq!(stop(child, "INT"), Some(130));
    wait_for_end_of(project.read("../pid").trim());
    project.write("inlane.yaml", "verify_timeout: 1");
    project.run(line).exits(1).says("timed out after 1 s");
    wait_for_end_of(project.read("../pid").trim());
}

#[test]
fn after_sigkill_the_next_command_takes_the_edit_back() {
    let project = Project::oven(SLOW_CHECK, vec![Reply::code(HOTTER)]);
    let (child, sleeper) = start_verifying(&project);
    assert_eq!(stop(child, "KILL"), None);
    assert!(project.read("oven.py").contains("200"));
    project.run("symbols oven.py").exits(0).says("unfinished run was taken back");
    assert_eq!(project.read("oven.py"), OVEN);
    assert!(signal("KILL", &sleeper));
}

#[test]
fn a_second_writer_is_refused_and_a_reader_leaves_the_open_commit_alone() {
    let project = Project::oven(SLOW_CHECK, vec![Reply::code(HOTTER)]);
    let (mut first, sleeper) = start_verifying(&project);
    project.run("run task.yaml").exits(1).says("another inlane");
    project.run("history").exits(0).says("unfinished");
    assert!(signal("KILL", &sleeper));
    assert!(first.wait().unwrap().success());
    assert_eq!(project.server.chats().len(), 1);
    assert!(project.read("oven.py").contains("200"));
}

#[test]
fn a_write_that_the_system_refuses_for_its_size_changes_no_file() {
    let task = "prompt: Bake hotter\naccess: {write: [{oven.py: {func: heat}}, {big.py: {func: heat}}]}";
    let big = format!("{OVEN}{}", "print(1)\n".repeat(20_000));
    let both = Reply::text(&format!("oven.py\n```\n{HOTTER}\n```\nbig.py\n```\n{HOTTER}\n```"));
    let project = Project::new(&[("oven.py", OVEN), ("big.py", &big), ("task.yaml", task)], vec![both]);
    let before = project.files();
    let limited = "trap '' XFSZ; ulimit -f 64; exec \"$0\" run task.yaml";
    finish(project.program("sh").args(["-c", limited, env!("CARGO_BIN_EXE_inlane")]), "").exits(1).says("disk space");
    assert!(project.files() == before);
    project.run("run task.yaml").exits(0);
}

#[test]
fn console_keeps_what_an_interrupted_command_printed() {
    let project = Project::oven("err: console.msg", vec![Reply::code(HOTTER)]);
    let child = project.command("console 'echo BURNT-$((2 * 4)); touch ../started; exec sleep 300'").spawn().unwrap();
    wait_until(|| project.root.join("../started").exists());
    assert_eq!(stop(child, "INT"), Some(130));
    project.run("context task.yaml").exits(0).says("BURNT-8");
}

#[test]
fn a_closed_pipe_does_not_stop_the_commit() {
    let project = Project::oven("", vec![Reply::code(HOTTER)]);
    let mut child = project.command("run task.yaml").spawn().unwrap();
    drop((child.stdout.take(), child.stderr.take()));
    assert!(child.wait().unwrap().success());
    assert!(project.read("oven.py").contains("200"));
}
