//! Confinement on macOS.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A later rule beats an earlier one. Paths go in as parameters, so that none needs quoting.
pub fn command(writable: &[PathBuf], protected: &[PathBuf], allows_network: bool, scratch: &Path) -> Command {
    let mut command = Command::new("/usr/bin/sandbox-exec");
    let mut policy = "(version 1)(allow default)(deny file-write*)(allow file-write* (subpath \"/dev\"))".to_owned();
    let scratch = dunce::canonicalize(scratch).unwrap_or(scratch.to_owned());
    // Java and many tests use these whatever TMPDIR says.
    let shared = ["/private/tmp", "/private/var/folders"].map(PathBuf::from);
    let allowed =
        writable.iter().chain([&scratch]).chain(shared.iter().filter(|_| allows_network)).map(|path| ("allow", path));
    for (number, (verdict, path)) in allowed.chain(protected.iter().map(|path| ("deny", path))).enumerate() {
        policy += &format!("({verdict} file-write* (subpath (param \"P{number}\")))");
        let mut parameter = OsString::from(format!("-DP{number}="));
        parameter.push(path);
        command.arg(parameter);
    }
    if !allows_network {
        policy += "(deny network-outbound)(allow network-outbound (remote ip \"localhost:*\"))";
    }
    command.args(["-p", &policy, "--"]).env("TMPDIR", scratch);
    command
}
