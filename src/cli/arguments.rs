//! The command line. `docs/commands.md` is generated from it.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

/// Lets a local model edit your code, within limits that always hold.
#[derive(Parser)]
#[command(
    name = "inlane",
    version,
    after_help = "Example:\n  inlane run task.yaml\n\nWithout a command, inlane opens its menu."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Options for every command")]
pub struct Global {
    /// Work as if started in this folder
    #[arg(short = 'C', global = true, value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Answer yes where inlane would ask, as before starting Ollama or pulling a model
    #[arg(short, long, global = true)]
    pub yes: bool,
    /// The server's address [environment: INLANE_HOST, OLLAMA_HOST]
    #[arg(long, global = true, value_name = "ADDRESS")]
    pub host: Option<String>,
    /// The server's protocol: ollama or openai [environment: INLANE_API]
    #[arg(long, global = true, value_name = "API")]
    pub api: Option<String>,
    /// The largest context window to ask for [environment: INLANE_MAX_WINDOW]
    #[arg(long, global = true, value_name = "TOKENS")]
    pub max_window: Option<u64>,
    /// How long a reply may stay silent [environment: INLANE_STALL_TIMEOUT]
    #[arg(long, global = true, value_name = "SECONDS")]
    pub stall_timeout: Option<u64>,
}

impl Global {
    pub fn server(&self) -> crate::model::Flags {
        let Self { host, api, max_window, stall_timeout, .. } = self.clone();
        crate::model::Flags { host, api, max_window, stall_timeout }
    }
}

#[derive(Args, Clone, Default)]
pub struct ModelChoice {
    /// Use this model or ladder; give several to try them in order
    #[arg(short, long = "model", value_name = "MODEL", value_delimiter = ',')]
    pub models: Vec<String>,
}

#[derive(Args, Clone, Default)]
pub struct RunFlags {
    /// Ask the model and show the diff, but change no file
    #[arg(long)]
    pub dry_run: bool,
    /// Strike or add steps of the plan, then accept, reject or send back each change
    #[arg(long)]
    pub review: bool,
    /// Fail, and write nothing, if there is any warning
    #[arg(long)]
    pub strict: bool,
    /// Make a git commit for each task that succeeds
    #[arg(long)]
    pub commit: bool,
    /// Keep trying for this long, such as 10m, however many attempts that takes
    #[arg(long = "for", value_name = "TIME", value_parser = crate::task::parse_budget)]
    pub budget: Option<std::time::Duration>,
    /// Send this many units of a big job at once; by default as many as the server says that it takes, or one
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=crate::limits::JOBS as i64))]
    pub jobs: Option<u8>,
    #[command(flatten)]
    pub model: ModelChoice,
}

#[derive(Args, Default)]
pub struct EditArguments {
    /// What may change: PATH, PATH:NAME, or PATH:LINE for the part around that line. Without any, inlane proposes files
    #[arg(value_name = "PLACE")]
    pub places: Vec<String>,
    /// What to do
    #[arg(short, long, allow_hyphen_values = true)]
    pub prompt: String,
    /// Apply the prompt to every definition or top-level stretch that matches this regular expression
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, requires = "places")]
    pub each: Option<String>,
    /// Do not ask again for the files that the same command has finished before
    #[arg(long)]
    pub resume: bool,
    /// Send these too. Like the next three, it takes every word up to the next flag
    #[arg(long, value_name = "PLACE", num_args = 1..)]
    pub read: Vec<String>,
    /// Never send or change these places or patterns
    #[arg(long, value_name = "PLACE", num_args = 1..)]
    pub ban: Vec<String>,
    /// Let the model add these definitions
    #[arg(long, value_name = "PATH:NAME", num_args = 1..)]
    pub new: Vec<String>,
    /// Check the change with these commands, each in quotes, instead of the project's `verify`
    #[arg(long, value_name = "CMD", num_args = 1..)]
    pub verify: Vec<String>,
    /// Let the model add imports to the files of named parts
    #[arg(long)]
    pub imports: bool,
    /// Let the model add files to the folders among the places
    #[arg(long)]
    pub create: bool,
    /// Also write the task to this new file
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub flags: RunFlags,
}

#[derive(Args)]
pub struct RefactorFlags {
    /// Show the diff, but change no file
    #[arg(long)]
    pub dry_run: bool,
    /// Check the change with these commands, each in quotes, instead of the project's `verify`
    #[arg(long, value_name = "CMD", num_args = 1..)]
    pub verify: Vec<String>,
    /// Fail, and write nothing, if there is any warning
    #[arg(long)]
    pub strict: bool,
    /// Make a git commit of it
    #[arg(long)]
    pub commit: bool,
    #[command(flatten)]
    pub model: ModelChoice,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the menu
    #[command(after_help = "Example:\n  inlane start")]
    Start,
    /// Change the given places, without a task file
    #[command(after_help = "Example:\n  inlane edit src/player.py:heal -p \"Cap it at the maximum health\"")]
    Edit(EditArguments),
    /// Answer a question on the code, with references to its lines
    #[command(after_help = "Example:\n  inlane ask src/ -p \"Where can health go below zero?\"")]
    Ask {
        /// What to send or look things up in, as for `edit`. Without any, what the project lets be read
        #[arg(value_name = "PLACE")]
        places: Vec<String>,
        /// The question
        #[arg(short, long, allow_hyphen_values = true)]
        prompt: String,
        /// Never send these places or patterns
        #[arg(long, value_name = "PLACE", num_args = 1..)]
        ban: Vec<String>,
        #[command(flatten)]
        model: ModelChoice,
    },
    /// List what is wrong with a git diff
    #[command(after_help = "Example:\n  inlane review main...HEAD")]
    Review {
        /// A commit or a range, as for `git diff`; by default all that is not committed
        revision: Option<String>,
        /// Only what is staged
        #[arg(long, conflicts_with = "revision")]
        staged: bool,
        /// What to look out for
        #[arg(short, long, allow_hyphen_values = true)]
        prompt: Option<String>,
        /// Look for callers here too
        #[arg(long, value_name = "PLACE", num_args = 1..)]
        read: Vec<String>,
        /// Never send these places or patterns
        #[arg(long, value_name = "PLACE", num_args = 1..)]
        ban: Vec<String>,
        #[command(flatten)]
        model: ModelChoice,
    },
    /// Rename a definition or a field, and its uses in the whole project
    #[command(after_help = "Example:\n  inlane rename src/player.py:Player.heal restore")]
    Rename {
        /// PATH:NAME, or PATH:LINE
        place: String,
        /// The name alone, without its type or file
        new_name: String,
        #[command(flatten)]
        flags: RefactorFlags,
    },
    /// Move a definition to another file, and mend the imports in the whole project
    #[command(after_help = "Example:\n  inlane move src/player.py:clamp src/numbers.py")]
    Move {
        /// PATH:NAME, or PATH:LINE
        place: String,
        /// The file that it moves to, which may be new
        path: String,
        #[command(flatten)]
        flags: RefactorFlags,
    },
    /// Follow up on a run, in the same scope
    #[command(after_help = "Example:\n  inlane again \"Return the new health too\"")]
    Again {
        /// What to add or correct
        words: Vec<String>,
        /// The run's number; by default the last
        #[arg(long, value_name = "RUN")]
        run: Option<u64>,
        /// Check with these commands from now on, each in quotes. It takes every word up to the next flag
        #[arg(long, value_name = "CMD", num_args = 1..)]
        verify: Vec<String>,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// Write the change of a dry run or a failed run, without asking the model
    #[command(after_help = "Example:\n  inlane apply 12")]
    Apply {
        /// The run's number; by default the last
        run: Option<u64>,
        /// Make a git commit of it
        #[arg(long)]
        commit: bool,
    },
    /// Make an edit whenever a comment such as `# inlane: cap this at zero` is saved
    #[command(after_help = "Example:\n  inlane watch")]
    Watch {
        /// List the comments that are there now, carry them out, and end
        #[arg(long)]
        once: bool,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// Carry out tasks
    #[command(after_help = "Example:\n  inlane run add-tax.yaml update-docs.yaml --review")]
    Run {
        /// Task files, folders of them, or - for standard input
        #[arg(required = true, value_name = "TASK")]
        tasks: Vec<String>,
        #[command(flatten)]
        flags: RunFlags,
        /// Skip each task whose same text has succeeded and not been undone, and the finished files of `each`
        #[arg(long)]
        resume: bool,
        /// After a failure, go on with the tasks that do not need the failed one
        #[arg(long)]
        keep_going: bool,
    },
    /// Check tasks without running them
    #[command(after_help = "Example:\n  inlane validate yaml/")]
    Validate {
        /// Task files, folders of them, or - for standard input
        #[arg(required = true, value_name = "TASK")]
        tasks: Vec<String>,
    },
    /// Print exactly what a task would send, and what is withheld
    #[command(after_help = "Example:\n  inlane context task.yaml")]
    Context {
        /// A task file, or - for standard input
        task: String,
        #[command(flatten)]
        model: ModelChoice,
    },
    /// List the likeliest definitions for a sentence, an issue or a traceback, without a model
    #[command(after_help = "Example:\n  inlane find \"Healing goes above the maximum\"")]
    Find {
        /// The text, or - for standard input
        #[arg(required = true)]
        text: Vec<String>,
        /// List only this many
        #[arg(short = 'n', long, value_name = "COUNT", default_value = "10")]
        limit: std::num::NonZeroUsize,
    },
    /// List the names that a task can use
    #[command(after_help = "Example:\n  inlane symbols src/player.py")]
    Symbols {
        /// Files or folders
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Run a command and keep its output for `err: console.msg`
    #[command(after_help = "Example:\n  inlane console python3 main.py")]
    Console {
        /// The command, or one quoted line for the shell
        #[arg(required = true, trailing_var_arg = true, value_name = "CMD")]
        command: Vec<String>,
    },
    /// Write task files from a goal, and run nothing
    #[command(after_help = "Example:\n  inlane draft \"Cap healing at the maximum health\"")]
    Draft {
        /// What should change. Steps parted by "then" or ";" become a task each
        #[arg(required = true)]
        goal: Vec<String>,
        #[command(flatten)]
        model: ModelChoice,
    },
    /// Run a failing command, propose a task that mends it, and run that
    #[command(after_help = "Example:\n  inlane fix --review pytest -q")]
    Fix {
        /// Make the failing tests writable too, and let an edit skip or remove checks
        #[arg(long)]
        allow_tests: bool,
        /// Write what was mended even if findings remain
        #[arg(long)]
        keep_progress: bool,
        /// Do not ask again for the places that the same command has finished before
        #[arg(long)]
        resume: bool,
        #[command(flatten)]
        flags: RunFlags,
        /// The command, or one quoted line for the shell
        #[arg(required = true, trailing_var_arg = true, value_name = "CMD")]
        command: Vec<String>,
    },
    /// Take a run back, keeping what you did since
    #[command(after_help = "Example:\n  inlane undo 12")]
    Undo {
        /// The run's number; by default the last that still stands
        run: Option<u64>,
        /// Take back every run of the same plan
        #[arg(long)]
        plan: bool,
        #[command(flatten)]
        flags: ReversalFlags,
    },
    /// Take the last undo back
    #[command(after_help = "Example:\n  inlane redo")]
    Redo {
        #[command(flatten)]
        flags: ReversalFlags,
    },
    /// List the runs, newest first
    #[command(after_help = "Example:\n  inlane history --limit 5")]
    History {
        /// List only this many
        #[arg(short = 'n', long, value_name = "COUNT")]
        limit: Option<usize>,
    },
    /// Print the record of a run
    #[command(after_help = "Example:\n  inlane show 12 --md")]
    Show {
        /// The run's number; by default the last
        run: Option<u64>,
        /// As Markdown, for a pull request
        #[arg(long, conflicts_with = "json")]
        md: bool,
        /// Only its change, as a patch for `git apply`
        #[arg(long, conflicts_with_all = ["json", "md"])]
        patch: bool,
    },
    /// Show how each model has fared in this project
    #[command(after_help = "Example:\n  inlane usage")]
    Usage,
    /// Serve other agents over the Model Context Protocol, on standard input and output
    #[command(after_help = "Example:\n  inlane mcp --lock tests/")]
    Mcp {
        /// Ban these places or patterns too
        #[arg(long, value_name = "PLACE", num_args = 1..)]
        ban: Vec<String>,
        /// Lock these places or patterns too
        #[arg(long, value_name = "PLACE", num_args = 1..)]
        lock: Vec<String>,
        /// Offer no tool that changes a file
        #[arg(long)]
        read_only: bool,
        #[command(flatten)]
        model: ModelChoice,
    },
    /// Be the agent of an editor that speaks the Agent Client Protocol, on standard input and output
    #[command(after_help = "Example:\n  inlane acp --model qwen2.5-coder:14b")]
    Acp {
        #[command(flatten)]
        model: ModelChoice,
    },
    /// Write an inlane.yaml and an example task
    #[command(after_help = "Example:\n  inlane init ~/games/moon --profile unity")]
    Init {
        /// The project's folder; by default this one
        path: Option<PathBuf>,
        /// The kind of project; by default it is told from the folder
        #[arg(long)]
        profile: Option<String>,
    },
    /// Show the project, the server, the model and the last run
    #[command(after_help = "Example:\n  inlane status")]
    Status,
    /// Check the set-up, and say how to mend what fails
    #[command(after_help = "Example:\n  inlane doctor")]
    Doctor,
    /// List, pull and delete models, or set the default
    #[command(after_help = "Example:\n  inlane models pull qwen2.5-coder:7b")]
    Models {
        #[command(subcommand)]
        action: Option<ModelAction>,
    },
    /// Print the JSON Schema of task files, for completion in editors
    #[command(after_help = "Example:\n  inlane schema > task.schema.json")]
    Schema {
        /// The schema of inlane.yaml instead
        #[arg(long)]
        settings: bool,
    },
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  inlane completions zsh > ~/.zfunc/_inlane")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
        /// Print the places that complete this word instead, as the script has inlane do
        #[arg(long, value_name = "WORD")]
        places: Option<String>,
    },
}

#[derive(Args, Clone, Copy, Default)]
pub struct ReversalFlags {
    /// Where later edits conflict, save the current text in .inlane/saved and go ahead
    #[arg(long)]
    pub force: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Subcommand)]
pub enum ModelAction {
    /// List the installed models
    #[command(after_help = "Example:\n  inlane models list")]
    List,
    /// Download a model
    #[command(after_help = "Example:\n  inlane models pull qwen2.5-coder:7b")]
    Pull {
        /// Its name in Ollama's library
        name: String,
    },
    /// Delete a model, after asking
    #[command(after_help = "Example:\n  inlane models rm qwen2.5-coder:7b --yes")]
    Rm {
        /// Its name
        name: String,
    },
    /// Use a model for tasks that name none
    #[command(after_help = "Example:\n  inlane models default qwen2.5-coder:14b")]
    Default {
        /// Its name
        name: String,
    },
}

/// After `--ban=a`, clap would take the next word for a place, and so for a grant.
pub fn with_lists_apart(words: Vec<OsString>) -> Vec<OsString> {
    let runs_a_command = words.iter().take_while(|word| *word != "edit").any(|word| word == "fix" || word == "console");
    let apart = |word: OsString| match word.to_str().and_then(|word| word.split_once('=')) {
        Some((flag @ ("--read" | "--ban" | "--lock" | "--new" | "--verify"), value))
            if !runs_a_command && !value.starts_with('-') =>
        {
            vec![flag.into(), value.into()]
        }
        _ => vec![word],
    };
    words.into_iter().flat_map(apart).collect()
}
