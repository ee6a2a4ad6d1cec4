//! Estimates token counts. Ollama has no endpoint that counts, and the server's refusal has the last word.

/// Leans high: code models spend a token on each digit, and about one on four or five letters.
pub fn estimate(text: &str) -> usize {
    let mut twentieths = 0;
    let mut previous = '\n';
    for c in text.chars() {
        twentieths += match c {
            'a'..='z' | 'A'..='Z' if previous.is_ascii_alphabetic() => 2,
            'a'..='z' | 'A'..='Z' => 16,
            ' ' | '\t' => usize::from(previous == c),
            '0'..='9' | '\n' => 20,
            _ if c.is_ascii() => 15,
            _ => 7 * c.len_utf8(),
        };
        previous = c;
    }
    (twentieths / 20).max(text.len().div_ceil(4))
}

/// Tokens that are left to spend.
pub struct Budget(pub usize);

impl Budget {
    /// Spends `tokens` if that many are left.
    pub fn spend(&mut self, tokens: usize) -> bool {
        self.0.checked_sub(tokens).map(|left| self.0 = left).is_some()
    }
}
