//! `lock`, `rules` and `checks`, and the settings files above and below the root.

use crate::project::{HOTTER, OVEN, Project, heat};
use crate::server::Reply;

const SECRET: &str = "KEY = 'plum-orchard-7731'\n";

fn with(settings: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::oven("", vec![Reply::code(HOTTER)]);
    files.iter().chain([&("inlane.yaml", settings)]).for_each(|(name, text)| project.write(name, text));
    project
}

#[test]
fn naming_what_is_locked_is_refused_before_any_request() {
    for (lock, place) in [
        ("oven.py", "oven.py"),
        ("\"*.PY\"", "oven.py:heat"),
        ("{oven.py: {func: heat}}", "oven.py:heat"),
        ("old/", "old/"),
        ("old/", "old/new.py"),
        ("old/", "link.py"),
        ("{old/a.py: {func: Oven}}", "old/a.py:Oven.heat"),
    ] {
        let project =
            with(&format!("lock: [{lock}]"), &[("old/a.py", "class Oven:\n    def heat(self):\n        pass\n")]);
        std::os::unix::fs::symlink("old/a.py", project.root.join("link.py")).unwrap();
        project.run(&format!("edit {place} -p Hotter")).exits(2).says("is locked");
        assert!(project.server.chats().is_empty(), "{place}");
    }
}

#[test]
fn what_is_locked_is_sent_and_left_out_of_a_sweep() {
    let project =
        with("lock: [old.py, {oven.py: {func: timer}}]", &[("old.py", "from oven import heat\n\nX = heat()\n")]);
    project.run("edit oven.py:heat --read old.py -p Hotter").exits(0);
    assert!(project.asked(0).contains("X = heat()"));
    project.run("edit . -p 'Rename heat to warm'").exits(1).says("old.py still uses `heat`");
    assert!(project.read("old.py").contains("X = heat()") && !project.read("oven.py").contains("warm"));
    project.run("edit . -p 'Remove timer'");
    assert!(project.read("oven.py").contains("def timer"));
}

#[test]
fn a_lock_that_came_later_holds_against_every_command() {
    for lock in ["oven.py", "{oven.py: {func: heat}}"] {
        let project = Project::oven("", vec![heat(190), heat(200)]);
        project.run("run task.yaml").exits(0);
        project.run("run task.yaml --dry-run").exits(0);
        project.write("inlane.yaml", format!("lock: [{lock}]"));
        for line in ["apply", "again hotter", "undo", "undo --force"] {
            project.run(line).exits(2).says("locked");
        }
        project.run("fix --yes 'echo oven.py:2: error: cold; false'").exits(1).says("no function");
        assert_eq!(project.read("oven.py"), OVEN.replace("180", "190"));
    }
}

#[test]
fn rules_are_sent_past_the_bans_or_the_run_is_refused() {
    let rules = "# Style\n\nNever use globals.\n\n# Keys\n\nplum-orchard-7731\n";
    let project = with("rules: [AGENTS.md]\nban: [{AGENTS.md: {func: Keys}}]", &[("AGENTS.md", rules)]);
    project.run("edit oven.py:heat --read AGENTS.md -p Hotter").exits(0);
    assert!(project.asked(0).matches("Never use globals").count() == 1 && !project.asked(0).contains("plum"));
    project.run("edit oven.py:heat --ban AGENTS.md -p Hotter").exits(2).says("under `rules`, AGENTS.md is banned");
    project.write("inlane.yaml", "rules: [AGENT.md]");
    project.run("run task.yaml").exits(2).says("inlane.yaml:1: under `rules`").says("Did you mean `AGENTS.md`");
    project.write("AGENT.md", "Never use globals.\n".repeat(20_000));
    project.run("run task.yaml").exits(2).says("AGENT.md under `rules`").says("Shorten it");
}

#[test]
fn checks_run_after_any_verify_and_before_any_apply() {
    for verify in ["", "verify: []", "verify: 'true'"] {
        let project = Project::oven(&format!("attempts: 1\n{verify}"), vec![Reply::code(HOTTER)]);
        project.write("inlane.yaml", "checks: ['grep -q 180 oven.py']");
        project.run("run task.yaml").exits(3).says("`grep -q 180 oven.py` failed");
        project.run("apply").exits(3);
        assert_eq!(project.read("oven.py"), OVEN);
    }
}

#[test]
fn settings_above_and_below_the_root_hold() {
    let files =
        [("pkg/oven.py", OVEN), ("pkg/keys.py", SECRET), ("pkg/old.py", OVEN), ("top.txt", "pear-meadow-4412\n")];
    for (outer, inner, start, place) in [
        ("ban: [pkg/keys.py, top.txt]\nlock: [/pkg/old.py]", "", "pkg", ""),
        ("ban: ['k*.py', '*.txt']\nlock: ['**/old.py']", "", "pkg", ""),
        ("ban: [{pkg/keys.py: {func: KEY}}, top.txt]\nlock: [{'*.py': {func: timer}}]", "", "pkg", ""),
        ("ban: [top.txt]", "ban: [/keys.py]\nlock: [old.py]", ".", "pkg/"),
        ("ban: [top.txt]", "ban: [{keys.py: {func: KEY}}]\nlock: [{old.py: {func: timer}}]", ".", "pkg/"),
    ] {
        let project = with(outer, &files);
        project.write("pkg/inlane.yml", inner);
        let check = format!("cat {0}/top.txt {0}/pkg/keys.py; false", project.root.display());
        project.run(&format!("-C {start} edit {place}oven.py:heat --read . --verify '{check}' -p Hotter")).exits(3);
        assert!(!project.server.all_text().contains("plum") && !project.server.all_text().contains("pear"), "{outer}");
        project.run(&format!("-C {start} edit {place}old.py:timer -p Longer")).exits(2).says("is locked");
    }
}

#[test]
fn a_mistake_in_other_settings_widens_nothing() {
    let project = with("", &[("pkg/keys.py", SECRET), ("pkg/inlane.yaml", "bans: [keys.py]")]);
    project.run("edit oven.py:heat --read . -p Hotter").exits(0);
    assert!(!project.server.all_text().contains("plum"));
    project.run("edit pkg/keys.py -p Change").exits(2).says("pkg/inlane.yaml:1: unknown key `bans`");
    project.write("pkg/inlane.yaml", "");
    project.write("inlane.yml", "");
    project.run("-C pkg status").exits(2).says("both inlane.yaml and inlane.yml");
}

#[test]
fn doctor_and_context_say_where_each_line_is_from() {
    let files = [
        ("pkg/keys.py", SECRET),
        ("pkg/inlane.yml", "\nlock: [keys.py]"),
        ("AGENTS.md", "Be brief.\n"),
        ("../inlane.yaml", "ban: [x]"),
    ];
    let project = with("rules: [AGENTS.md]\nchecks: [make lint]", &files);
    project.write("task.yaml", "prompt: Hotter\naccess: {write: [.]}");
    for line in ["doctor", "context task.yaml"] {
        let ran =
            project.run(line).says("ban: x (from ../inlane.yaml:1)").says("lock: keys.py (from pkg/inlane.yml:2)");
        ran.says("rules: AGENTS.md (from inlane.yaml:1)").says("checks: make lint (from inlane.yaml:2)");
    }
}

#[test]
fn init_turns_on_what_it_has_found_to_work() {
    for (recipe, line) in [("true", "\nverify: auto"), ("false", "\n# verify: auto")] {
        let files =
            [("AGENTS.md", "Be brief.\n"), ("CLAUDE.md", "Be brief.\n"), ("Makefile", &format!("test:\n\t{recipe}\n"))];
        let project = Project::new(&files, Vec::new());
        project.run("init").exits(0).says("trying `make test`");
        let settings = project.read("inlane.yaml");
        assert!(settings.contains(line) && settings.contains("\nrules: [AGENTS.md] "), "{settings}");
        project.run("validate example").exits(0);
    }
}
