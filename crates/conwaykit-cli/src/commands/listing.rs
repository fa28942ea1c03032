//! JSON with one very long list in it.

use serde_json::Value;

/// A JSON object with the items under `key`, and then the keys of `rest`, which must have some. Each
/// item is turned into text at once, since a million of them as values would take gigabytes.
pub fn with_list(key: &str, items: impl Iterator<Item = Value>, rest: &Value) -> String {
    let items: Vec<String> = items.map(|item| item.to_string()).collect();
    format!("{{\"{key}\":[{}],{}", items.join(","), &rest.to_string()[1..])
}
