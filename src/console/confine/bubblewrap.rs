//! Confinement on Linux, by mounts in a namespace of the command's own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Tests may compute on a GPU, or start a virtual machine.
const DEVICES: [&str; 5] = ["nvidia", "dri", "kfd", "dxg", "kvm"];

fn entries(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn mount(command: &mut Command, kind: &str, paths: impl IntoIterator<Item = impl AsRef<Path>>) {
    paths.into_iter().for_each(|path| _ = command.arg(kind).args([path.as_ref(), path.as_ref()]));
}

pub fn command(
    writable: &[PathBuf],
    protected: &[PathBuf],
    allows_network: bool,
    line: &str,
    scratch: &Path,
) -> Command {
    let mut command = Command::new("bwrap");
    command.args(["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--cap-drop", "ALL"]);
    command.args(["--unshare-pid", "--unshare-ipc", "--new-session", "--die-with-parent"]);
    if is_root() {
        // In a container, root often works on files of another user. Read-only mounts hold against this too.
        command.args(["--cap-add", "CAP_DAC_OVERRIDE"]);
    }
    let is_device =
        |path: &PathBuf| DEVICES.iter().any(|name| path.to_string_lossy()["/dev/".len()..].starts_with(name));
    mount(&mut command, "--dev-bind-try", entries("/dev").filter(is_device));
    // Java and many tests use /tmp whatever TMPDIR says.
    command.arg("--bind").arg(scratch).arg("/tmp").env("TMPDIR", "/tmp");
    let mut visible = needed_from("/tmp", line, writable, Some(scratch));
    if allows_network {
        visible.extend(
            sockets()
                .filter(|socket| socket.starts_with("/tmp") && !visible.iter().any(|it| socket.starts_with(it)))
                .collect::<Vec<_>>(),
        );
    } else {
        // The sockets of Docker, D-Bus and the like lie here, and would act for the command.
        command.args(["--unshare-net", "--tmpfs", "/run"]);
        keep_programs_in_run(&mut command);
        if Path::new("/var/tmp").is_dir() {
            command.args(["--tmpfs", "/var/tmp"]);
            visible.extend(needed_from("/var/tmp", line, writable, None));
        }
    }
    mount(&mut command, "--ro-bind-try", &visible);
    mount(&mut command, "--bind-try", writable);
    mount(&mut command, "--ro-bind-try", protected);
    let is_visible = |socket: &PathBuf| {
        !["/tmp", "/var/tmp", "/run", "/dev"].iter().any(|hidden| socket.starts_with(hidden))
            || visible.iter().chain(writable).any(|folder| socket.starts_with(folder))
    };
    // A read-only mount does not keep anyone from connecting.
    for socket in sockets().filter(|socket| !allows_network && is_visible(socket)) {
        command.args(["--ro-bind", "/dev/null"]).arg(socket);
    }
    command.arg("--");
    command
}

fn is_root() -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().any(|line| line.starts_with("Uid:\t0\t"))
}

/// The files that some process of this machine listens on.
fn sockets() -> impl Iterator<Item = PathBuf> {
    let table = String::from_utf8_lossy(&fs::read("/proc/net/unix").unwrap_or_default()).into_owned();
    let paths = table.lines().filter_map(|line| dunce::canonicalize(&line[line.find(" /")? + 1..]).ok());
    paths.filter(|path| !path.is_file() && !path.is_dir()).collect::<BTreeSet<_>>().into_iter()
}

/// Version managers such as fnm put a link under /run on the PATH, and NixOS keeps all its programs behind one.
fn keep_programs_in_run(command: &mut Command) {
    let (mut links, mut folders) = (BTreeSet::from_iter(entries("/run").filter(|it| it.is_symlink())), BTreeSet::new());
    for folder in env::split_paths(&env::var_os("PATH").unwrap_or_default()).filter(|it| it.starts_with("/run")) {
        links.extend(folder.ancestors().filter(|it| it.is_symlink()).last().map(Path::to_owned));
        // The programs in a `bin` are often links into the `lib` beside it.
        let real = dunce::canonicalize(&folder).ok().filter(|real| real.starts_with("/run"));
        folders.extend(real.into_iter().flat_map(|real| [real.with_file_name("lib"), real]));
    }
    for link in links {
        link.read_link().iter().for_each(|target| _ = command.arg("--symlink").args([target, &link]));
    }
    mount(command, "--ro-bind-try", folders);
}

/// The entries of a temporary folder that hold the project, or a path in the command or a folder in its environment.
/// A file that the command names there may be its output, so it gets a copy in `scratch`.
fn needed_from(temporary: &str, line: &str, writable: &[PathBuf], scratch: Option<&Path>) -> BTreeSet<PathBuf> {
    let values = env::vars_os().filter(|(name, _)| name != "TMPDIR").map(|(_, value)| value);
    let folders = values.flat_map(|value| env::split_paths(&value).collect::<Vec<_>>()).filter(|path| path.is_dir());
    let named = line.split(|c: char| c.is_whitespace() || "\"'=:;<>&|()".contains(c)).map(PathBuf::from);
    let top = |path: PathBuf| Some(Path::new(temporary).join(path.strip_prefix(temporary).ok()?.iter().next()?));
    let is_copied = |path: &PathBuf| {
        let copy = scratch.zip(path.file_name()).map(|(scratch, name)| scratch.join(name));
        path.is_file() && copy.is_some_and(|copy| copy.symlink_metadata().is_ok() || fs::copy(path, copy).is_ok())
    };
    folders.chain(named).chain(writable.iter().cloned()).filter_map(top).filter(|path| !is_copied(path)).collect()
}
