//! Lets Enter and Esc stop a run. The terminal is as it was once the watch is dropped.

use std::thread::{self, JoinHandle};

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal;

use crate::cancel::{Cancel, POLL};

pub struct StopKeys {
    finished: Cancel,
    watcher: Option<JoinHandle<()>>,
}

impl StopKeys {
    pub fn watch(cancel: &Cancel) -> Self {
        let finished = Cancel::default();
        let (cancel, is_finished) = (cancel.clone(), finished.clone());
        let watch = move || {
            while !is_finished.is_requested() {
                let Ok(Some(event)) = event::poll(POLL).and_then(|is_ready| is_ready.then(event::read).transpose())
                else {
                    continue;
                };
                // Windows also reports the release of the Enter that started the run.
                let Event::Key(key @ event::KeyEvent { kind: KeyEventKind::Press, .. }) = event else { continue };
                match key.code {
                    KeyCode::Enter | KeyCode::Esc => cancel.request_for_this_run(),
                    KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => cancel.request(),
                    _ => {}
                }
            }
        };
        Self { watcher: terminal::enable_raw_mode().ok().map(|()| thread::spawn(watch)), finished }
    }
}

impl Drop for StopKeys {
    fn drop(&mut self) {
        self.finished.request();
        if let Some(watcher) = self.watcher.take() {
            _ = watcher.join();
            _ = terminal::disable_raw_mode();
        }
    }
}
