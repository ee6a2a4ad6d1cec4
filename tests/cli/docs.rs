//! The examples in the manual and under `examples/` must work as they stand.

use std::fs;
use std::path::{Path, PathBuf};

use crate::project::Project;
use crate::server::Reply;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.chain([in_repository("README.md")]).map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn blocks(tag: &str) -> Vec<String> {
    let of_page = |(_, page): (_, String)| -> Vec<String> {
        page.split(&format!("```{tag}\n")).skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
    };
    pages().into_iter().flat_map(of_page).collect()
}

fn example_project(replies: Vec<Reply>) -> Project {
    let project = Project::new(&[], replies);
    project.copy_from("examples/game");
    project
}

/// A block that is no task starts with a comment that names its file.
#[test]
fn every_yaml_block_is_valid_in_the_example_project() {
    let blocks = blocks("yaml");
    assert!(blocks.len() >= 4);
    for block in blocks {
        let project = example_project(Vec::new());
        let models = ["qwen2.5-coder:3b", "qwen2.5-coder:14b"].map(str::to_owned);
        project.server.script.lock().unwrap().models.extend(models);
        let file = block.strip_prefix("# ").and_then(|rest| rest.lines().next()).unwrap_or("task.yaml");
        let is_the_users = file == "config.yaml" || file.starts_with("profiles/");
        project.write(&format!("{}{file}", if is_the_users { "../config/" } else { "" }), &block);
        let host = &project.server.address;
        project.run(&format!("validate task.yaml --host {host}")).exits(0).says("valid, 0 warnings");
        project.run(&format!("status --host {host}")).exits(0);
    }
}

#[test]
fn every_command_line_is_one_that_inlane_takes() {
    let (project, script) = (example_project(Vec::new()), blocks("sh").concat());
    let lines = script.lines().filter_map(|line| line.strip_prefix("inlane "));
    for line in lines.map(|line| line.split([';', '#', '>', '<']).next().unwrap()) {
        // After these, everything belongs to the user's command.
        let own =
            [" pytest", " python3", " ruff"].iter().fold(line, |line, command| line.split(command).next().unwrap());
        project.run(&format!("{own} --help")).exits(0).says("Usage:");
    }
}

#[test]
fn the_readme_shows_the_example_task_and_its_diff() {
    let readme = fs::read_to_string(in_repository("README.md")).unwrap();
    let reply = "def take_damage(self, amount: int) -> None:\n    self.health -= amount\n    if self.health < 0:\n        \
                 self.health = 0";
    let project = example_project(vec![Reply::code(reply)]);
    assert!(readme.contains(&project.read("task.yaml")));
    let ran = project.run("run task.yaml --dry-run").exits(0);
    let changed: Vec<&str> = ran.out.lines().filter(|line| line.starts_with(['+', '-'])).collect();
    assert!(changed.len() == 4 && changed.iter().all(|line| readme.contains(line)), "{changed:?}");
}

/// Each line of output in the guide must start a line of the real output.
#[cfg(unix)]
#[test]
fn the_guide_can_be_followed() {
    let method = |header: &str, body: &str| Reply::code(&format!("def {header} -> None:\n    {body}"));
    let capped = "self.health = min(self.health + amount, MAX_HEALTH)";
    let checked = format!("if amount < 0:\n        raise ValueError(\"amount must not be negative\")\n    {capped}");
    let floored = method("take_damage(self, amount: int)", "self.health = max(self.health - amount, 0)");
    let project = example_project(vec![
        Reply::text(
            "src/player.py\n```python\nclass Player:\n    def take_damage(self, amount: int) -> None:\n        self.health = max(self.health - amount, 0)\n```\ndone",
        ),
        method("heal(self, amount: int)", capped),
        method("heal(self, amount: int)", &checked),
        Reply::text("Only in take_damage, at src/player.py:14."),
        floored,
        method("reset(self)", "self.health = MAX_HEALTH\n    self.name = \"player\""),
    ]);
    let (session, commented) = (blocks("console").concat(), blocks("python").concat());
    assert_eq!(session.matches("$ inlane ").count(), 7);
    for exchange in session.split("$ inlane ").skip(1) {
        let (line, shown) = exchange.split_once('\n').unwrap();
        if line.starts_with("watch") {
            let plain: String = commented.split_inclusive('\n').filter(|line| !line.contains("inlane:")).collect();
            project.write("src/player.py", project.read("src/player.py").replace(&plain, &commented));
        }
        let ran = project.run(line).exits(0);
        for shown in shown.lines() {
            assert!(ran.all.lines().any(|real| real.starts_with(shown)), "`{shown}` is not in:\n{}", ran.all);
        }
    }
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, page) in pages() {
        let targets = page.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(path.with_file_name(target).exists(), "{}: {target}", path.display());
        }
    }
}
