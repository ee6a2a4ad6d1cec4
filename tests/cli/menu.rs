//! Each screen of the menu, in a pseudo-terminal 50 columns wide.

use std::process::Stdio;

use rexpect::session::{Options, PtySession, spawn_with_options};

use crate::project::{HOTTER, OVEN, Project, TASK, heat, wait_until};
use crate::server::{Ending, Reply};

const ESC: &str = "\x1b";
const CTRL_C: &str = "\x03";
const DOWN: &str = "\x1b[B";

struct Terminal {
    session: PtySession,
    seen: String,
}

impl Terminal {
    /// The shell around inlane reports its exit code, and whether it left the terminal as it found it.
    fn open(project: &Project, arguments: &str) -> Self {
        let script = format!(
            "stty cols 50 rows 40; was=$(stty -g); trap : INT; \"$0\" {arguments}; code=$?
             [ \"$(stty -g)\" = \"$was\" ] && echo \"restored, exit $code.\""
        );
        let mut shell = project.program("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_inlane")]).env("TERM", "xterm");
        shell.stdin(Stdio::inherit()).stdout(Stdio::inherit()).stderr(Stdio::inherit());
        let options = Options::new().timeout_ms(Some(60_000));
        Self { session: spawn_with_options(shell, options).unwrap(), seen: String::new() }
    }

    fn menu(project: &Project) -> Self {
        Self::open(project, "")
    }

    #[track_caller]
    fn sees(&mut self, words: &str) -> &mut Self {
        let before = self.session.exp_string(words).unwrap_or_else(|error| panic!("{error}\nafter\n{}", self.seen));
        self.seen.extend([&before, words]);
        self
    }

    /// Types `keys` once `words` are on the screen.
    #[track_caller]
    fn on(&mut self, words: &str, keys: &str) -> &mut Self {
        self.sees(words).session.send(keys).unwrap();
        self.session.flush().unwrap();
        self
    }

    #[track_caller]
    fn screen(&mut self, name: &str) -> &mut Self {
        self.sees("What next?").on("type to search", &format!("{name}\r")).sees(&format!("{name}\x1b[39m"))
    }

    #[track_caller]
    fn keeps(&mut self) -> &mut Self {
        self.on("Keep it", "\r")
    }

    #[track_caller]
    fn leaves(&mut self) {
        self.screen("Exit").sees("restored, exit 0.");
    }
}

fn oven() -> Project {
    Project::oven("", vec![Reply::code(HOTTER)])
}

#[test]
fn the_header_fits_and_every_way_out_restores_the_terminal() {
    for (keys, exit) in [(ESC, 0), (CTRL_C, 130), ("\x1b[A\r", 0)] {
        let project = oven();
        let mut terminal = Terminal::menu(&project);
        terminal.sees("Project").sees(&project.server.address).sees("qwen2.5-coder:7b").sees("Last run");
        let header = anstream::adapter::strip_str(&terminal.seen).to_string();
        assert!(header.lines().all(|line| line.chars().count() <= 50), "{header}");
        terminal.on("type to search", keys).sees(&format!("restored, exit {exit}."));
    }
}

#[test]
fn run_lists_only_tasks_and_ends_on_the_diff() {
    let project = oven();
    project.write("compose.yaml", "services: {}");
    let mut terminal = Terminal::menu(&project);
    terminal
        .screen("Run")
        .on("task.yaml: Bake hotter", " \r")
        .sees("1 file changed")
        .keeps()
        .sees("1 done: Bake")
        .leaves();
    assert!(!terminal.seen.contains("compose"));
}

#[test]
fn after_a_run_it_can_be_corrected_given_to_a_larger_model_and_undone() {
    let project = Project::oven("", vec![heat(200), heat(210), heat(220)]);
    let mut terminal = Terminal::menu(&project);
    terminal
        .screen("Run")
        .on("task.yaml: Bake hotter", " \r")
        .on("Keep it", "Correct\r")
        .on("plain sentence", "More\r");
    terminal.sees("Run 2: 1 file changed").on("Keep it", "larger\r").on("Which model?", "large\r");
    terminal.sees("asking large").sees("Run 3: 1 file changed").on("Keep it", "Undo\r").sees("Undid run 3").leaves();
    assert_eq!(project.read("oven.py"), OVEN.replace("180", "200"));
}

#[test]
fn a_key_stops_the_run_and_the_tasks_after_it() {
    for key in ["\r", ESC, CTRL_C] {
        let project = Project::oven("", vec![Reply { text: "def".into(), ..Reply::ending(Ending::Stall) }]);
        project.write("yaml/later.yaml", TASK);
        let mut terminal = Terminal::menu(&project);
        terminal.screen("Run").on("later.yaml", &format!(" {DOWN} \r")).sees("stops the run");
        wait_until(|| project.server.chats().len() == 1);
        terminal.on("asking", key).sees("interrupted");
        if key == CTRL_C {
            terminal.sees("restored, exit 130.");
        } else {
            terminal.leaves();
        }
        wait_until(|| project.server.script.lock().unwrap().hang_ups == 1);
        assert_eq!((project.server.chats().len(), project.read("oven.py")), (1, OVEN.to_owned()));
    }
}

#[test]
fn new_task_saves_what_was_picked_and_runs_it() {
    let project = Project::new(&[("oven.py", OVEN)], vec![Reply::code(HOTTER)]);
    let mut terminal = Terminal::menu(&project);
    terminal.screen("New task").on("(a new file)", "oven \r").on("the whole file", "heat \r").on("none is fine", " \r");
    terminal.on("Such as private", "*.sql\r").on("plain sentences", "Bake hotter\r").on("pytest -q", "\r");
    terminal.on("Run it now?", "\r").sees("1 file changed").keeps().leaves();
    let grant = "    - oven.py:\n        func: [heat]\n        ban: [timer]\n  ban:\n    - \"*.sql\"\n";
    assert_eq!(project.read("yaml/bake-hotter.yaml"), format!("prompt: Bake hotter\naccess:\n  write:\n{grant}"));
}

#[test]
fn esc_goes_back_from_a_screen_and_saves_nothing() {
    let project = oven();
    let before = project.files();
    Terminal::menu(&project).screen("New task").on("(a new file)", "oven \r").on("the whole file", ESC).leaves();
    assert!(project.files() == before);
}

#[test]
fn history_undo_and_redo_show_the_change_first() {
    let project = oven();
    project.run("run task.yaml").exits(0);
    let mut terminal = Terminal::menu(&project);
    terminal.screen("Undo").sees("-    return ").sees("200").on("Go ahead?", "\r").sees("Undid run 1");
    terminal.screen("Redo").sees("+    return ").sees("200").on("Go ahead?", "\r").sees("Redid run 1");
    terminal
        .screen("History")
        .on("1 done: Bake hotter", "\r")
        .sees("+    return ")
        .sees("200")
        .on("Undo this run", "Undo\r");
    terminal.on("Go ahead?", "\r").on("1 undone: Bake hotter", ESC).screen("Usage by model").sees("100%").leaves();
    assert_eq!(project.read("oven.py"), OVEN);
}

#[test]
fn validate_and_status_report() {
    let project = oven();
    let mut terminal = Terminal::menu(&project);
    terminal.screen("Validate").on("task.yaml", "\r").sees("valid, 0 warnings").screen("Status").sees("python");
    terminal.leaves();
}

#[test]
fn models_are_pulled_made_the_default_and_deleted_after_asking() {
    let project = oven();
    let mut terminal = Terminal::menu(&project);
    terminal.screen("Models").sees("4.70 GB").on("Pull a model", "Pull\r").on("Enter for", "fresh\r").sees("Pulled");
    terminal.screen("Models").on("Pull a model", "fresh\r").on("Delete it", "\r").sees("default model is now fresh");
    terminal.screen("Models").on("Pull a model", "large\r").on("Delete it", "Del\r").on("Delete large?", "y\r");
    terminal.sees("Deleted large").leaves();
    assert_eq!(project.server.script.lock().unwrap().models, ["qwen2.5-coder:7b", "small", "fresh"]);
}

#[test]
fn init_switches_project_and_the_old_one_is_offered() {
    let project = oven();
    project.write("game/ProjectSettings/ProjectVersion.txt", "");
    let mut terminal = Terminal::menu(&project);
    terminal.screen("Init or switch project").on("Another folder", "Another\r").on("An existing folder", "game\r");
    terminal.on("unity", "\r").sees("Wrote inlane.yaml").sees("project/game");
    terminal.screen("Init or switch project").sees("This folder").on("/project\r", ESC).leaves();
    assert!(project.read("game/inlane.yaml").contains("profile: unity"));
}

#[test]
fn draft_shows_its_task_before_it_may_run() {
    let project = Project::oven("", vec![Reply::pick(&["heat"])]);
    let mut terminal = Terminal::menu(&project);
    terminal.screen("Draft a task from a goal").on("in a sentence", "More heat\r").sees("func: [heat]");
    terminal.on("Run it now?", "n\r").leaves();
    assert_eq!(project.server.chats().len(), 1);
}

#[test]
fn fix_lets_the_user_pick_when_the_output_points_at_nothing() {
    let project = oven();
    let mut terminal = Terminal::menu(&project);
    terminal.screen("Fix a failing command").on("pytest -q", "grep 200 oven.py\r").sees("points at no function");
    terminal.on("(a new file)", "oven \r").on("the whole file", " \r").on("none is fine", "\r").on("Run it?", "\r");
    terminal.sees("changed and verified").keeps().leaves();
}

#[test]
fn a_missing_model_is_replaced_and_a_review_is_answered_by_keys() {
    let project = oven();
    let mut terminal = Terminal::open(&project, "run task.yaml --review --model absent");
    terminal
        .on("Pull absent", "small\r")
        .sees("+    return ")
        .sees("200")
        .on("Send back", "\r")
        .sees("restored, exit 0.");
    assert_eq!(project.server.chats()[0]["model"], "small");
}

#[test]
fn a_model_that_stands_in_for_a_missing_default_can_become_the_default() {
    let project = oven();
    project.server.script.lock().unwrap().models = vec!["small".to_owned()];
    let mut terminal = Terminal::open(&project, "run task.yaml");
    terminal.on("Pull qwen", "small\r").on("Make it the default?", "\r").sees("restored, exit 0.");
    assert!(project.read("../config/config.yaml").contains("small"));
}

#[test]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    for (variable, is_coloured) in [("", true), ("1", false)] {
        let project = oven();
        let line = format!("--version; NO_COLOR={variable} \"$0\" run task.yaml");
        let mut terminal = Terminal::open(&project, &line);
        terminal.sees("restored, exit 0.");
        assert_eq!(
            terminal.seen.contains("\x1b[32m+    return \x1b[0m\x1b[7m\x1b[32m200"),
            is_coloured,
            "{:?}",
            terminal.seen
        );
    }
}

#[test]
fn a_sentence_gets_a_proposed_grant_that_can_be_struck() {
    let project = oven();
    project.write("stove.py", "def heat():\n    return 'MARK-STRUCK'\n");
    let mut terminal = Terminal::menu(&project);
    terminal.on("type to search", &format!("{DOWN}\r")).on("What should change?", "More heat in the oven\r");
    terminal.sees("oven.py (for heat").on("Space adds or strikes", &format!("{DOWN} \r")).keeps().leaves();
    assert!(project.read("oven.py").contains("200") && !project.server.all_text().contains("MARK-STRUCK"));
}
