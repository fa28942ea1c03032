//! Answers cross the border as the command line's JSON.

use serde::Serialize;

/// The text from which `_results.py` fills a result.
pub fn json(answer: impl Serialize) -> String {
    serde_json::to_string(&answer).expect("an answer is plain data")
}
