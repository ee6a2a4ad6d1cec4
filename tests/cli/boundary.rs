//! Promises 1 and 2 over generated projects, tasks and replies.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::project::Project;
use crate::server::Reply;

const BANNED: &str = "ZQXBANNED";
const NAMES: [&str; 4] = ["alpha", "beta", "gamma", "delta"];

/// An extension, the text around the members, and a member with its `NAME` and `VALUE`.
type Style = (&'static str, &'static str, &'static str);
const STYLES: &[Style] = &[
    (
        "py",
        "import os\n\n\nclass Box:\nMEMBERS\n\nprint(Box)\n",
        "    # on VALUE\n    def NAME(self):\n        return 'VALUE'\n",
    ),
    (
        "js",
        "import fs from 'fs';\n\nMEMBERS",
        "/** on VALUE */\nexport const NAME = (x = 'VALUE') => {\n  return x;\n};\n",
    ),
    (
        "cs",
        "using System;\n\nclass Box\n{\nMEMBERS}\n",
        "\t[Note(\"VALUE\")]\n\tstring NAME()\n\t{\n\t\treturn \"VALUE\";\n\t}\n",
    ),
    (
        "rs",
        "use std::fs;\n\nimpl Box {\nMEMBERS}\n",
        "    /// On VALUE.\n    fn NAME() -> &'static str {\n        \"VALUE\"\n    }\n",
    ),
    ("go", "package box\n\nMEMBERS", "// On VALUE.\nfunc NAME() string {\n\treturn \"VALUE\"\n}\n"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Plain,
    Granted,
    Locked,
    Banned,
}

#[derive(Debug)]
struct Case {
    style: Style,
    roles: [Role; 4],
    line_end: &'static str,
    path_ban: &'static str,
    bans_in_project: bool,
    read: &'static str,
    more: &'static str,
    prompt: &'static str,
    /// For each reply, how it is wrapped and which members it holds.
    replies: Vec<(u8, Vec<Index>)>,
}

fn cases() -> impl Strategy<Value = Case> {
    let role = || select(&[Role::Plain, Role::Granted, Role::Locked, Role::Banned][..]);
    let path_ban = select(&["vault/", "VAULT", "'*.key.txt'", "./vault/a.key.txt", "'vault\\a.key.txt'"][..]);
    let read = select(&["false", "true", "'.'", "'**/*'", "[box.EXT]", "[{box.EXT: {func: [alpha, delta]}}]"][..]);
    let more =
        select(&["", "ref: box.EXT", "feed: true", "err: console.msg", "verify: git grep --no-index .; git x"][..]);
    let prompt = select(
        &["Fix it", "Change beta and gamma", "Remove the delta function", "Rewrite the whole file", "直して"][..],
    );
    let replies = prop::collection::vec((0..5u8, prop::collection::vec(any::<Index>(), 0..5)), 1..4);
    let parts =
        (select(STYLES), [role(), role(), role(), role()], select(&["\n", "\r\n"][..]), path_ban, any::<bool>());
    (parts, read, more, prompt, replies).prop_map(
        |((style, roles, line_end, path_ban, bans_in_project), read, more, prompt, replies)| Case {
            style,
            roles,
            line_end,
            path_ban,
            bans_in_project,
            read,
            more,
            prompt,
            replies,
        },
    )
}

impl Case {
    fn member(&self, at: usize, value: &str) -> String {
        self.style.2.replace("NAME", NAMES[at]).replace("VALUE", value)
    }

    fn original(&self, at: usize) -> String {
        let value = if self.roles[at] == Role::Banned { BANNED } else { "old" };
        self.member(at, &format!("{value}{at}")).replace('\n', self.line_end)
    }

    fn file(&self) -> String {
        let members = (0..NAMES.len()).map(|at| self.original(at)).collect::<Vec<_>>().join(self.line_end);
        self.style.1.replace('\n', self.line_end).replace("MEMBERS", &members)
    }

    fn reply(&self, (wrapping, members): &(u8, Vec<Index>)) -> Reply {
        let members: String = members.iter().map(|at| self.member(at.index(NAMES.len()), "new")).collect();
        match wrapping {
            0 => Reply::code(&self.style.1.replace("MEMBERS", &members)),
            1 => Reply::code(&members[..members.len() * 2 / 3]),
            2 => Reply { text: format!("Sure:\n{members}"), ..Reply::default() },
            _ => Reply::code(&members),
        }
    }

    /// `key: [names], `, or nothing when no definition has the role.
    fn names(&self, key: &str, role: Role) -> String {
        let names: Vec<&str> = (0..NAMES.len()).filter(|&at| self.roles[at] == role).map(|at| NAMES[at]).collect();
        if names.is_empty() { String::new() } else { format!("{key}: [{}], ", names.join(", ")) }
    }

    fn project(&self) -> Project {
        let functions = self.names("func", Role::Banned);
        let functions = if functions.is_empty() { functions } else { format!("{{box.EXT: {{{functions}}}}}") };
        let bans = format!("ban: [{}, {functions}]", self.path_ban);
        let (in_project, in_task) = if self.bans_in_project { (bans.as_str(), "") } else { ("", bans.as_str()) };
        let grant = self.names("func", Role::Granted) + &self.names("lock", Role::Locked);
        let Self { prompt, read, more, .. } = self;
        let task =
            format!("prompt: {prompt}\n{more}\naccess: {{read: {read}, write: {{box.EXT: {{{grant}}}}}, {in_task}}}");
        let project = Project::new(&[], self.replies.iter().map(|reply| self.reply(reply)).collect());
        for (name, text) in [
            ("task.yaml", task.as_str()),
            ("inlane.yaml", in_project),
            ("box.EXT", &self.file()),
            ("notes.md", "Plain notes.\n"),
            ("vault/a.key.txt", &format!("password = {BANNED}\n")),
            (".env", &format!("TOKEN={BANNED}\n")),
        ] {
            project.write(&name.replace("EXT", self.style.0), text.replace("EXT", self.style.0));
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink("vault/a.key.txt", project.root.join("innocent.md")).unwrap();
        project
    }

    /// The stretches of the file that no run may change, in order.
    fn fixed_parts(&self) -> Vec<String> {
        let members = || 0..NAMES.len();
        if !self.roles.contains(&Role::Granted) {
            // A lock leaves Python's `#` comment above a definition open.
            let protected = members().filter(|&at| self.roles[at] != Role::Plain);
            return protected.map(|at| self.original(at).split_once('\n').unwrap().1.trim().to_owned()).collect();
        }
        let granted = members().filter(|&at| self.roles[at] == Role::Granted);
        let holed = granted.fold(self.file(), |text, at| text.replace(self.original(at).trim(), "\0"));
        holed.split('\0').map(|part| part.trim().to_owned()).collect()
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(150) })]

    #[test]
    fn nothing_banned_is_sent_and_nothing_ungranted_changes(case in cases()) {
        let (project, path) = (case.project(), format!("box.{}", case.style.0));
        let mut before = project.files();
        project.run("console git grep --no-index -n . -- . :!.inlane");
        let ran = project.run("run task.yaml");
        prop_assert!([0, 1, 3].contains(&ran.exit), "{}", ran.all);
        let sent = project.server.all_text();
        prop_assert!(!sent.contains(BANNED), "{sent}");
        let text = project.read(&path);
        for part in case.fixed_parts() {
            prop_assert!(text.contains(&part), "{part}\nis not in\n{text}");
        }
        if ran.exit == 0 {
            before.insert(path.clone(), text.into_bytes());
        }
        prop_assert!(project.files() == before);
        project.run("undo");
        prop_assert_eq!(project.read(&path), case.file());
    }
}
