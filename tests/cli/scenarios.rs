//! Plays `fixtures/scenarios/*.yaml`: a project, a task, the model's replies, and every byte afterwards.

use std::collections::BTreeMap;
use std::{fs, thread};

use serde::Deserialize;

use crate::project::Project;
use crate::server::{Behaviour, Reply};

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    /// `{}` in `each` counts up from 0.
    Repeated {
        each: String,
        times: usize,
    },
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Scripted {
    Code(String),
    Full(Box<Reply>),
}

/// A path, a text in that file, and what takes its place. An empty old text makes the file.
type Change = (String, String, String);

#[derive(Deserialize)]
#[serde(untagged)]
enum Step {
    Command(String),
    ByHand(Change),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Scenario {
    /// Beside the set's common files.
    files: BTreeMap<String, Content>,
    /// Words such as `crlf`, `bom`, `utf-16` and `latin1`, by path.
    saved: BTreeMap<String, String>,
    links: BTreeMap<String, String>,
    hard_links: BTreeMap<String, String>,
    modes: BTreeMap<String, String>,
    prompt: Option<String>,
    /// The entries under `write`, as YAML.
    write: Option<String>,
    /// More lines under `access`, and more at the top level.
    access: String,
    task: String,
    server: Behaviour,
    replies: Vec<Scripted>,
    steps: Vec<Step>,
    /// Files that have another path afterwards, by which `changes` name them.
    moved: BTreeMap<String, String>,
    changes: Vec<Change>,
    exit: i32,
    says: Vec<String>,
    sent: Vec<String>,
    unsent: Vec<String>,
    /// How many asked for code, and how many for a choice.
    requests: Option<usize>,
    questions: Option<usize>,
}

#[derive(Deserialize)]
struct Set {
    #[serde(default)]
    common: Scenario,
    scenarios: BTreeMap<String, Scenario>,
}

fn saved(text: &str, form: Option<&String>) -> Vec<u8> {
    let has = |word: &str| form.is_some_and(|form| form.contains(word));
    let text = format!("{}{text}", if has("bom") || has("utf-16") { "\u{feff}" } else { "" });
    let text = if has("crlf") { text.replace('\n', "\r\n") } else { text };
    if has("utf-16be") {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else if has("utf-16") {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if has("latin1") {
        text.chars().map(|c| u8::try_from(c).unwrap()).collect()
    } else {
        text.into_bytes()
    }
}

fn changed(text: &str, (path, old, new): &Change) -> String {
    assert!(text.contains(old), "the scenario expects {old:?} in {path}");
    text.replacen(old, new, 1)
}

fn play(common: &Scenario, scenario: &Scenario) {
    let text = |content: &Content| match content {
        Content::Text(text) => text.clone(),
        Content::Repeated { each, times } => (0..*times).map(|n| each.replace("{}", &n.to_string())).collect(),
    };
    let mut files: BTreeMap<String, String> =
        common.files.iter().chain(&scenario.files).map(|(path, content)| (path.clone(), text(content))).collect();
    let [prompt, write] = [(&scenario.prompt, &common.prompt), (&scenario.write, &common.write)]
        .map(|(own, usual)| own.as_deref().or(usual.as_deref()).unwrap_or(""));
    let task = format!(
        "prompt: {}\naccess:\n  write: [{write}]\n  {}\n{}\n",
        serde_json::json!(prompt),
        scenario.access.replace('\n', "\n  "),
        scenario.task
    );
    files.insert("task.yaml".to_owned(), task);
    let reply = |scripted: &Scripted| match scripted {
        Scripted::Code(code) => Reply::code(code),
        Scripted::Full(reply) => (**reply).clone(),
    };
    let project = Project::new(
        &[],
        if scenario.replies.is_empty() { &common.replies } else { &scenario.replies }.iter().map(reply).collect(),
    );
    project.server.script.lock().unwrap().behaviour = scenario.server.clone();
    files.iter().for_each(|(path, text)| project.write(path, saved(text, scenario.saved.get(path))));
    if !lay_links_and_modes(&project, scenario) {
        return;
    }
    files.extend(
        scenario.hard_links.iter().map(|(link, target)| (link.clone(), files[target].clone())).collect::<Vec<_>>(),
    );
    let mut ran = None;
    let usual_steps = [Step::Command("run task.yaml".to_owned())];
    for step in if scenario.steps.is_empty() { &usual_steps[..] } else { &scenario.steps } {
        match step {
            Step::Command(line) => ran = Some(project.run(line)),
            Step::ByHand(change) => project.write(
                &change.0,
                changed(&fs::read_to_string(project.root.join(&change.0)).unwrap_or_default(), change),
            ),
        }
    }
    let ran = scenario.says.iter().fold(ran.unwrap().exits(scenario.exit), |ran, words| ran.says(words));
    for (from, to) in &scenario.moved {
        let text = files.remove(from).unwrap();
        files.insert(to.clone(), text);
    }
    for change in &scenario.changes {
        let text = files.entry(change.0.clone()).or_default();
        *text = changed(text, change);
    }
    files.retain(|path, _| !path.starts_with("../config"));
    let found = project.files();
    assert_eq!(found.keys().collect::<Vec<_>>(), files.keys().collect::<Vec<_>>());
    for (path, text) in &files {
        let found = &found[path];
        assert!(
            *found == saved(text, scenario.saved.get(path)),
            "{path} is:\n{}\n{}",
            String::from_utf8_lossy(found),
            ran.all
        );
    }
    let is_unused = |reply: &&Reply| !reply.pick.is_empty() && !scenario.replies.is_empty();
    let unused: Vec<_> = project.server.script.lock().unwrap().replies.iter().filter(is_unused).cloned().collect();
    assert!(unused.is_empty(), "never asked for {unused:?}\n{}", ran.all);
    let sent = project.server.all_text();
    scenario.sent.iter().for_each(|words| assert!(sent.contains(words), "`{words}` was not sent:\n{sent}"));
    scenario.unsent.iter().for_each(|words| assert!(!sent.contains(words), "`{words}` was sent:\n{sent}"));
    let (questions, requests): (Vec<_>, Vec<_>) =
        project.server.chats().into_iter().partition(|chat| chat["format"].is_object());
    scenario.requests.iter().for_each(|count| assert_eq!(requests.len(), *count, "{}", ran.all));
    scenario.questions.iter().for_each(|count| assert_eq!(questions.len(), *count, "{}", ran.all));
    #[cfg(unix)]
    for (path, mode) in &scenario.modes {
        let found = std::os::unix::fs::MetadataExt::mode(&fs::metadata(project.root.join(path)).unwrap());
        assert_eq!(format!("{:o}", found & 0o777), *mode);
    }
}

/// False where the system has no such things.
fn lay_links_and_modes(project: &Project, scenario: &Scenario) -> bool {
    scenario
        .hard_links
        .iter()
        .for_each(|(link, target)| fs::hard_link(project.root.join(target), project.root.join(link)).unwrap());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{PermissionsExt, symlink};
        scenario.links.iter().for_each(|(link, target)| symlink(target, project.root.join(link)).unwrap());
        for (path, mode) in &scenario.modes {
            fs::set_permissions(
                project.root.join(path),
                fs::Permissions::from_mode(u32::from_str_radix(mode, 8).unwrap()),
            )
            .unwrap();
        }
    }
    cfg!(unix) || (scenario.links.is_empty() && scenario.modes.is_empty())
}

/// `SCENARIO=WORDS cargo test scenarios` plays only those whose set or name holds the words.
#[test]
fn every_scenario_holds() {
    let only = std::env::var("SCENARIO").unwrap_or_default();
    let failures_in = |entry: fs::DirEntry| {
        let set: Set = serde_saphyr::from_str(&fs::read_to_string(entry.path()).unwrap()).unwrap();
        let named = set.scenarios.iter().map(|(name, it)| (format!("{}: {name}", entry.file_name().display()), it));
        let outcome = |(name, scenario): (String, &Scenario)| {
            let played = thread::Builder::new().name(name.clone());
            thread::scope(|scope| played.spawn_scoped(scope, || play(&set.common, scenario)).unwrap().join()).err()?;
            Some(name)
        };
        named.filter(|(name, _)| name.contains(&only)).map(outcome).collect::<Vec<_>>()
    };
    let sets = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/scenarios")).unwrap();
    let outcomes: Vec<Option<String>> = thread::scope(|scope| {
        let running: Vec<_> = sets.map(|entry| scope.spawn(|| failures_in(entry.unwrap()))).collect();
        running.into_iter().flat_map(|set| set.join().unwrap()).collect()
    });
    let failed: Vec<&String> = outcomes.iter().flatten().collect();
    assert!(failed.is_empty() && !outcomes.is_empty(), "{failed:#?}");
}
