//! Keeps a bounded part of endless output: its start, its end, and the errors between them.

use std::collections::VecDeque;

use super::condense::looks_like_error;
use crate::limits;

const QUARTER: usize = limits::CAPTURE_BYTES / 4;
const LONGEST_LINE: usize = 4096;
const LINES_AFTER_ERROR: usize = 8;

#[derive(Default)]
pub struct Capture {
    /// The start, then the errors that have dropped out of `tail`.
    head: String,
    tail: VecDeque<String>,
    tail_bytes: usize,
    line: Vec<u8>,
    after_carriage_return: bool,
    keep_next: usize,
    skipped: usize,
}

impl Capture {
    pub fn push(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            // A progress bar redraws its line after a lone carriage return.
            if std::mem::replace(&mut self.after_carriage_return, byte == b'\r') && byte != b'\n' && byte != b'\r' {
                self.line.clear();
            }
            match byte {
                b'\n' => self.end_line(),
                b'\r' => {}
                _ if self.line.len() < LONGEST_LINE => self.line.push(byte),
                _ => {}
            }
        }
    }

    fn end_line(&mut self) {
        let line = String::from_utf8_lossy(&self.line).into_owned() + "\n";
        self.line.clear();
        self.tail_bytes += line.len();
        self.tail.push_back(line);
        while self.tail_bytes > 2 * QUARTER
            && let Some(oldest) = self.tail.pop_front()
        {
            self.tail_bytes -= oldest.len();
            self.retire(&oldest);
        }
    }

    fn retire(&mut self, line: &str) {
        let has_room = self.head.len() + LONGEST_LINE * 3 < 2 * QUARTER;
        self.keep_next =
            if has_room && looks_like_error(line) { LINES_AFTER_ERROR } else { self.keep_next.saturating_sub(1) };
        if self.head.len() < QUARTER / 4 || (has_room && self.keep_next > 0) {
            self.note_skipped();
            self.head += line;
        } else {
            self.skipped += 1;
        }
    }

    fn note_skipped(&mut self) {
        if self.skipped > 0 {
            self.head += &format!("[{} lines left out]\n", std::mem::take(&mut self.skipped));
        }
    }

    pub fn finish(mut self) -> String {
        if !self.line.is_empty() {
            self.end_line();
        }
        self.note_skipped();
        self.head.extend(self.tail);
        self.head
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_keeps_its_start_its_end_and_the_error_between() {
        let mut capture = Capture::default();
        for n in 0..100_000 {
            let line =
                if n == 50_000 { "Error: the middle\n".to_owned() } else { format!("step {n} went well enough\n") };
            capture.push(line.as_bytes());
        }
        let kept = capture.finish();
        assert!(kept.len() <= limits::CAPTURE_BYTES);
        assert!(
            kept.starts_with("step 0 ")
                && kept.contains("Error: the middle\nstep 50001")
                && kept.contains("step 99999")
        );
    }

    #[test]
    fn a_redrawn_line_keeps_its_last_state() {
        let mut capture = Capture::default();
        capture.push(b"10%\r50%\r100%\r\ndone");
        assert_eq!(capture.finish(), "100%\ndone\n");
    }
}
