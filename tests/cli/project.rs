//! A scratch project with its own server and its own user config.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::server::{Behaviour, Reply, Script, Server};

pub const OVEN: &str = "def heat():\n    return 180\n\n\ndef timer():\n    return 20\n";
pub const HOTTER: &str = "def heat():\n    return 200";
pub const TASK: &str = "prompt: Bake hotter\naccess: {write: [{oven.py: {func: heat}}]}\n";

pub fn heat(degrees: u32) -> Reply {
    Reply::code(&format!("def heat():\n    return {degrees}"))
}

pub struct Project {
    pub root: PathBuf,
    pub server: Server,
    folder: TempDir,
}

#[derive(Debug)]
pub struct Ran {
    pub exit: i32,
    pub out: String,
    /// Both streams.
    pub all: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, exit: i32) -> Self {
        assert_eq!(self.exit, exit, "{}", self.all);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.all.contains(words), "`{words}` is not in:\n{}", self.all);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

impl Project {
    pub fn new(files: &[(&str, &str)], replies: Vec<Reply>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap().join("project");
        let models = ["qwen2.5-coder:7b", "small", "large"].map(str::to_owned).into();
        let server = Server::start(Script { root: root.clone(), models, replies, ..Script::default() });
        fs::create_dir(&root).unwrap();
        let project = Self { root, server, folder };
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    /// `oven.py`, and `task.yaml` with `more` added to it.
    pub fn oven(more: &str, replies: Vec<Reply>) -> Self {
        Self::new(&[("oven.py", OVEN), ("task.yaml", &format!("{TASK}{more}"))], replies)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Lays out a folder of the repository. Git would ignore a `.inlane` there, so it is kept as `dot-inlane`.
    pub fn copy_from(&self, folder: &str) {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        for entry in ignore::WalkBuilder::new(&folder).standard_filters(false).build().flatten() {
            let name = entry.path().strip_prefix(&folder).unwrap().to_str().unwrap().replace("dot-", ".");
            if entry.path().is_file() {
                self.write(&name, fs::read(entry.path()).unwrap());
            }
        }
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root.join(name)).unwrap()
    }

    /// The regular files, other than inlane's own, including any beside the project.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let is_own =
            |name: &std::ffi::OsStr| [".inlane", "inlane_report.yaml", "config"].iter().any(|own| name == *own);
        let mut walk = ignore::WalkBuilder::new(self.root.parent().unwrap());
        let entries =
            walk.standard_filters(false).filter_entry(move |entry| !is_own(entry.file_name())).build().flatten();
        let name = |path: &Path| match path.strip_prefix(&self.root) {
            Ok(inside) => inside.to_str().unwrap().replace('\\', "/"),
            Err(_) => format!("../{}", path.file_name().unwrap().to_str().unwrap()),
        };
        entries
            .filter(|entry| entry.file_type().unwrap().is_file())
            .map(|entry| (name(entry.path()), fs::read(entry.path()).unwrap()))
            .collect()
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let inherited = std::env::vars().map(|(name, _)| name);
        inherited
            .filter(|name| ["INLANE_", "CLICOLOR", "NO_COLOR", "GIT_"].iter().any(|start| name.starts_with(start)))
            .for_each(|name| _ = command.env_remove(name));
        command
            .current_dir(&self.root)
            .env("OLLAMA_HOST", &self.server.address)
            .env("INLANE_CONFIG_DIR", self.folder.path().join("config"));
        command.env("GIT_CONFIG_GLOBAL", self.folder.path().join("config/git"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    #[track_caller]
    pub fn git(&self, line: &str) -> String {
        finish(self.program("git").args(shlex::split(line).unwrap()), "").exits(0).out
    }

    /// Makes it a repository, with all its files in one commit.
    pub fn committed(self) -> Self {
        for line in
            ["init -q -b main", "config user.name T", "config user.email t@example.com", "add .", "commit -qm 1"]
        {
            self.git(line);
        }
        self
    }

    pub fn behaving(self, behaviour: Behaviour) -> Self {
        self.server.script.lock().unwrap().behaviour = behaviour;
        self
    }

    /// What the model was asked in the request with this number, from 0.
    pub fn asked(&self, number: usize) -> String {
        let chat = &self.server.chats()[number];
        let said = chat["messages"].as_array().unwrap().iter().filter(|message| message["role"] == "user");
        said.map(|message| message["content"].as_str().unwrap()).collect::<Vec<_>>().join("\n\n")
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_inlane"));
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        finish(&mut self.command(line), "")
    }
}

pub fn finish(command: &mut Command, input: &str) -> Ran {
    let mut child = command.spawn().unwrap();
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!err.contains("panicked"), "{err}");
    Ran { exit: output.status.code().unwrap_or(-1), all: format!("{err}{out}"), out }
}

/// Waits for something that another process does. The limit only turns a hang into a failure.
#[track_caller]
pub fn wait_until(has_happened: impl Fn() -> bool) {
    let pause = || std::thread::sleep(std::time::Duration::from_millis(10));
    assert!((0..6000).any(|_| has_happened() || (pause(), false).1), "it never happened");
}
