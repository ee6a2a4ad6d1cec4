//! A request to stop, set by Ctrl+C or a key in the menu, and polled wherever a run waits.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::SeqCst};
use std::time::Duration;

use crate::error::{Error, Kind, Result};

pub const POLL: Duration = Duration::from_millis(20);

const GO_ON: u8 = 0;
const STOP_THIS_RUN: u8 = 1;
const STOP_FOR_GOOD: u8 = 2;

/// A prompt waits for a key and polls nothing, so a signal during one must end the process itself.
static IS_PROMPTING: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicU8>);

impl Cancel {
    /// From here on, Ctrl+C and the signals to terminate ask for a stop rather than ending the process.
    pub fn catch_signals(&self) {
        let cancel = self.clone();
        // It fails only when called again, and the first handler is still right.
        _ = ctrlc::set_handler(move || {
            cancel.request();
            if IS_PROMPTING.load(SeqCst) {
                _ = crossterm::terminal::disable_raw_mode();
                _ = crossterm::execute!(
                    std::io::stderr(),
                    crossterm::cursor::Show,
                    crossterm::event::DisableBracketedPaste
                );
                std::process::exit(Kind::Interrupted as i32);
            }
        });
    }

    pub fn request(&self) {
        self.0.store(STOP_FOR_GOOD, SeqCst);
    }

    pub fn request_for_this_run(&self) {
        self.0.fetch_max(STOP_THIS_RUN, SeqCst);
    }

    /// Forgets a request that was only for the run that has now ended.
    pub fn next_run(&self) {
        _ = self.0.compare_exchange(STOP_THIS_RUN, GO_ON, SeqCst, SeqCst);
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(SeqCst) != GO_ON
    }

    pub fn check(&self) -> Result<()> {
        if self.is_requested() { Err(Error::interrupted()) } else { Ok(()) }
    }
}

/// No commit may be open while `prompt` runs.
pub fn while_prompting<T>(prompt: impl FnOnce() -> T) -> T {
    IS_PROMPTING.store(true, SeqCst);
    let answer = prompt();
    IS_PROMPTING.store(false, SeqCst);
    answer
}
