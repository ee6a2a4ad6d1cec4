//! Picks the context window. Ollama reloads the model whenever it changes, so there are few sizes.

use super::Model;

const STEPS: [usize; 7] = [4096, 8192, 16_384, 32_768, 65_536, 131_072, 262_144];

/// A request may make Ollama load the model again, which with another client's huge window could exhaust the memory.
const LARGEST_INHERITED: usize = 32_768;

pub fn largest(model: &Model, cap: Option<u64>) -> usize {
    cap.map_or(model.limit, |cap| model.limit.min(cap as usize))
}

/// The loaded window if it will do, else the smallest step that fits, else the largest allowed.
pub fn choose(model: &Model, needed: usize, cap: Option<u64>) -> usize {
    let largest = largest(model, cap);
    let step =
        STEPS.into_iter().find(|&step| step >= needed && !model.has_fixed_window).unwrap_or(largest).min(largest);
    let will_do = needed.min(largest)..=step.max(LARGEST_INHERITED.min(largest));
    model.loaded_window.filter(|loaded| will_do.contains(loaded)).unwrap_or(step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_is_the_smallest_that_fits_within_both_limits() {
        let model = |loaded_window| Model { limit: 20_000, loaded_window, ..Model::default() };
        assert_eq!(choose(&Model { limit: 262_144, ..model(Some(262_144)) }, 300, None), 4096);
        assert_eq!(choose(&model(None), 300, None), 4096);
        assert_eq!(choose(&model(None), 4097, None), 8192);
        assert_eq!(choose(&model(None), 17_000, None), 20_000);
        assert_eq!(choose(&model(None), 5000, Some(6000)), 6000);
        assert_eq!(choose(&model(Some(16_384)), 300, None), 16_384);
        assert_eq!(choose(&model(Some(16_384)), 300, Some(8192)), 4096);
        assert_eq!(choose(&model(Some(2048)), 3000, None), 4096);
    }
}
