mod counts;
mod parts;
mod plain;

use serde_json::Value;

/// Takes the counts that came with checkpoint version 2 out of a report's JSON.
fn forget_what_version_2_added(report: &mut Value) {
    for period in report["periods"].as_array_mut().unwrap() {
        period.as_object_mut().unwrap().remove("states").unwrap();
    }
    for key in ["transients", "cycles"] {
        report.as_object_mut().unwrap().remove(key).unwrap();
    }
}
