//! Starts a command, reads its output as it comes, and ends it when told to.

use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anstream::adapter::StripBytes;
use process_wrap::std::{ChildWrapper, CommandWrap};

use super::capture::Capture;
use crate::cancel::{Cancel, POLL};

/// How long to keep reading after the command has ended, since what it left running may hold the pipe.
const LINGER: Duration = Duration::from_millis(300);
/// A terminal's Ctrl+C reaches the command too. One that has not reacted by then is told again, then ended.
const SECOND_INTERRUPT: Duration = Duration::from_millis(500);
const LAST_WORDS: Duration = Duration::from_secs(1);
const LAST_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Debug)]
pub struct Ending {
    /// 128 plus the signal's number when a signal ended it.
    pub exit_code: i32,
    pub timed_out: bool,
    pub output: String,
}

pub fn shell(line: &str) -> Command {
    #[cfg(windows)]
    {
        let mut command = Command::new("cmd");
        std::os::windows::process::CommandExt::raw_arg(command.args(["/S", "/C"]), format!("\"{line}\""));
        command
    }
    #[cfg(not(windows))]
    {
        let mut command = Command::new("sh");
        command.args(["-c", line]);
        command
    }
}

/// Runs with the user's terminal and input, passing its output on to `echo`.
pub fn run_attached(command: Command, cancel: &Cancel, echo: &mut dyn FnMut(&[u8])) -> io::Result<Ending> {
    let mut running = Running::start(command, false)?;
    let (mut asked, mut told_again) = (None, false);
    loop {
        if let Some(status) = running.step(echo)? {
            return Ok(running.finish(status, false, echo));
        }
        let waited = cancel.is_requested().then(|| asked.get_or_insert_with(Instant::now).elapsed());
        if waited.is_some_and(|waited| waited > LAST_PATIENCE) {
            _ = running.child.start_kill();
        } else if waited.is_some_and(|waited| waited > SECOND_INTERRUPT) && !std::mem::replace(&mut told_again, true) {
            #[cfg(unix)]
            running.child.signal(2).ok();
        }
    }
}

/// Runs without input in a process group of its own, all of which has ended when this returns.
pub fn run_detached(command: Command, timeout: Duration, cancel: &Cancel) -> io::Result<Ending> {
    run_in_own_group(command, timeout, Duration::ZERO, cancel, &mut |_| {})
}

/// The same, passing its output on to `echo`. It is interrupted before it is ended, so that it can say where it was.
pub fn run_watched(
    command: Command,
    timeout: Duration,
    cancel: &Cancel,
    echo: &mut dyn FnMut(&[u8]),
) -> io::Result<Ending> {
    run_in_own_group(command, timeout, LAST_WORDS, cancel, echo)
}

fn run_in_own_group(
    mut command: Command,
    timeout: Duration,
    patience: Duration,
    cancel: &Cancel,
    echo: &mut dyn FnMut(&[u8]),
) -> io::Result<Ending> {
    command.stdin(Stdio::null());
    let mut running = Running::start(command, true)?;
    let started = Instant::now();
    let mut ended = None;
    while ended.is_none() && started.elapsed() < timeout && !cancel.is_requested() {
        ended = running.step(echo)?;
    }
    let (timed_out, interrupted) = (ended.is_none() && !cancel.is_requested(), Instant::now());
    #[cfg(unix)]
    if ended.is_none() && !patience.is_zero() {
        running.child.signal(2).ok();
    }
    while ended.is_none() && interrupted.elapsed() < patience {
        ended = running.step(echo)?;
    }
    // It fails when the whole group has already gone.
    _ = running.child.start_kill();
    let status = ended.map_or_else(|| running.child.wait(), Ok)?;
    Ok(running.finish(status, timed_out, echo))
}

struct Running {
    child: Box<dyn ChildWrapper>,
    chunks: Receiver<Vec<u8>>,
    capture: Capture,
}

impl Running {
    fn start(mut command: Command, in_own_group: bool) -> io::Result<Self> {
        // One pipe for both streams keeps their order.
        let (mut reader, writer) = io::pipe()?;
        command.stdout(writer.try_clone()?).stderr(writer).env("PYTHONUNBUFFERED", "1");
        let mut command = CommandWrap::from(command);
        if in_own_group {
            #[cfg(unix)]
            command.wrap(process_wrap::std::ProcessGroup::leader());
            #[cfg(windows)]
            command.wrap(process_wrap::std::JobObject);
        }
        let child = command.spawn()?;
        let (sender, chunks) = mpsc::sync_channel(16);
        thread::spawn(move || {
            let (mut buffer, mut stripper) = (vec![0; 32 * 1024], StripBytes::new());
            while let Ok(read @ 1..) = reader.read(&mut buffer) {
                if sender.send(stripper.strip_next(&buffer[..read]).collect::<Vec<_>>().concat()).is_err() {
                    break;
                }
            }
        });
        Ok(Self { child, chunks, capture: Capture::default() })
    }

    /// Whether the pipe is still open.
    fn receive(&mut self, echo: &mut dyn FnMut(&[u8])) -> bool {
        let received = self.chunks.recv_timeout(POLL);
        if let Ok(chunk) = &received {
            echo(chunk);
            self.capture.push(chunk);
        }
        received != Err(RecvTimeoutError::Disconnected)
    }

    fn step(&mut self, echo: &mut dyn FnMut(&[u8])) -> io::Result<Option<ExitStatus>> {
        if !self.receive(echo) {
            thread::sleep(Duration::from_millis(2));
        }
        // A job on Windows ends only when it is empty, which it never is if the command leaves a daemon.
        if cfg!(windows) { self.child.inner_mut().try_wait() } else { self.child.try_wait() }
    }

    fn finish(mut self, status: ExitStatus, timed_out: bool, echo: &mut dyn FnMut(&[u8])) -> Ending {
        // The count lets a slow terminal drain what is queued, however long that takes.
        let (ended, mut chunks) = (Instant::now(), 0);
        while self.receive(echo) && (ended.elapsed() < LINGER || chunks < 24) {
            chunks += 1;
        }
        #[cfg(unix)]
        let signalled = std::os::unix::process::ExitStatusExt::signal(&status).map(|signal| 128 + signal);
        #[cfg(not(unix))]
        let signalled = None;
        Ending { exit_code: status.code().or(signalled).unwrap_or(1), timed_out, output: self.capture.finish() }
    }
}
