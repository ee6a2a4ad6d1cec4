//! How each model has fared in this project, from the records.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::journal::record::{Outcome, Record};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Usage {
    pub model: String,
    pub runs: usize,
    pub passed: usize,
    /// Totals over all its runs, so that failures count towards the cost of a success.
    pub attempts: u64,
    pub tokens_read: usize,
    /// `None` if the server has never told.
    pub tokens_cached: Option<usize>,
    pub tokens_written: usize,
    pub seconds: f64,
}

/// Runs that say nothing about the model, such as interrupted ones and dry runs, are left out.
pub fn by_model(records: impl Iterator<Item = Record>) -> Vec<Usage> {
    let mut models: BTreeMap<String, Usage> = BTreeMap::new();
    for record in records {
        let is_judged =
            matches!(record.outcome, Outcome::Done | Outcome::Failed | Outcome::VerifyFailed | Outcome::Declined);
        for (rung, model) in record.models.iter().enumerate() {
            let is_last = rung + 1 == record.models.len();
            let exchanges: Vec<_> = record.exchanges.iter().filter(|exchange| exchange.model == *model).collect();
            if exchanges.is_empty() || (is_last && !is_judged) {
                continue;
            }
            let name = model.trim_end_matches(":latest");
            let usage = models
                .entry(name.to_lowercase())
                .or_insert_with(|| Usage { model: name.to_owned(), ..Usage::default() });
            usage.runs += 1;
            usage.passed += usize::from(is_last && record.outcome == Outcome::Done);
            usage.attempts += u64::from(exchanges.iter().map(|exchange| exchange.attempt).max().unwrap_or(1));
            for exchange in exchanges {
                usage.tokens_read = usage.tokens_read.saturating_add(exchange.tokens_read);
                usage.tokens_written = usage.tokens_written.saturating_add(exchange.tokens_written);
                usage.tokens_cached =
                    usage.tokens_cached.into_iter().chain(exchange.tokens_cached).reduce(usize::saturating_add);
                usage.seconds += exchange.seconds;
            }
        }
    }
    models.into_values().collect()
}
