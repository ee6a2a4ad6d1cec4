//! How many tokens each thing that a request shows may take.
//!
//! All are shares of one figure: what the model reads in a short wait, as far as its window has room for that beside the
//! code that it writes.

const PATIENCE_SECONDS: usize = 20;
/// For a model that has not been timed. Most that run on a GPU read faster.
const ASSUMED_TOKENS_PER_SECOND: usize = 550;
/// With less, a slow model would work blind. With more, a fast one loses the thread.
const LEAST: usize = 3000;
const MOST: usize = 24_000;

#[derive(Clone, Copy, Debug)]
pub struct Budgets {
    /// The granted files in full. If they take more, the next three stand for them.
    pub whole_files: usize,
    pub names: usize,
    pub bodies: usize,
    pub matching_lines: usize,
    /// The paths of granted files that have not been opened.
    pub other_files: usize,
    /// The definitions that the task names. The model may write as much again.
    pub places: usize,
    /// What those need of other code.
    pub declarations: usize,
    /// The answer to one `show` or `search`.
    pub look_up: usize,
    /// Definitions of the same file that the task names.
    pub related: usize,
    pub suspects: usize,
    pub earlier_edits: usize,
}

impl Budgets {
    /// `room` is what the listed files leave of the largest window. A small model does better with little to read.
    pub fn new(room: usize, tokens_per_second: Option<usize>, is_small: bool) -> Self {
        let in_a_short_wait = tokens_per_second.unwrap_or(ASSUMED_TOKENS_PER_SECOND).saturating_mul(PATIENCE_SECONDS);
        let all = if is_small { LEAST } else { in_a_short_wait.clamp(LEAST, MOST) }.min(room / 3);
        let percent = |share: usize| all * share / 100;
        let budgets = Self {
            whole_files: percent(50),
            names: percent(8).max(percent(30).min(LEAST / 3)),
            bodies: percent(85),
            matching_lines: percent(5),
            other_files: percent(3),
            places: room * 2 / 5,
            declarations: percent(55),
            look_up: percent(35).max(LEAST.min(room / 5)),
            related: percent(13),
            suspects: percent(33),
            earlier_edits: percent(40),
        };
        if is_small {
            Self { names: budgets.names / 8, declarations: budgets.declarations, ..budgets.without_code() }
        } else {
            budgets
        }
    }

    /// For planning from names alone.
    pub fn without_code(self) -> Self {
        Self { whole_files: 0, bodies: 0, matching_lines: 0, declarations: 0, ..self }
    }

    /// With half as much code, for when the server finds a request longer than it was estimated.
    pub fn halved(self) -> Self {
        let [whole_files, bodies, places, look_up, suspects] =
            [self.whole_files, self.bodies, self.places, self.look_up, self.suspects].map(|tokens| tokens / 2);
        Self { whole_files, bodies, places, look_up, suspects, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn budgets_grow_with_the_window_and_the_reading_speed_up_to_a_limit() {
        let bodies = |room, speed| Budgets::new(room, speed, false).bodies;
        assert!(bodies(8192, None) < bodies(32_768, None) && bodies(32_768, Some(40)) < bodies(32_768, None));
        assert!(bodies(262_144, None) < bodies(262_144, Some(2000)));
        assert_eq!(bodies(262_144, Some(2000)), bodies(262_144, Some(usize::MAX)));
        assert_eq!(bodies(32_768, Some(1)), bodies(32_768, Some(40)));
    }
}
