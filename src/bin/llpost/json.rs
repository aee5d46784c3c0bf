//! JSON output. docs/json.md describes every shape; within a version, keys are only ever added.

use llpost::{PassReport, Report, Warning};
use serde_json::{Value, json};

const VERSION: u32 = 1;

/// An object as the text of a document, which starts with its version.
pub fn document(body: Value) -> String {
    format!("{:#}\n", joined(json!({ "version": VERSION }), body))
}

/// The fields of two objects, in order.
pub fn joined(mut first: Value, second: Value) -> Value {
    if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}

pub fn report(report: &Report) -> String {
    let pass = |PassReport {
                    pass, counts, changes, ..
                }: &PassReport| {
        let counts = counts
            .iter()
            .map(|count| json!({ "action": count.action.name(), "kind": count.kind, "count": count.count }));
        let changes = changes.iter().map(|change| {
            json!({ "action": change.action.name(), "kind": change.kind, "name": change.name, "detail": change.detail })
        });
        json!({ "pass": pass, "counts": counts.collect::<Value>(), "changes": changes.collect::<Value>() })
    };

    let warnings: Value = report.warnings.iter().map(warning).collect();
    document(json!({ "passes": report.passes.iter().map(pass).collect::<Value>(), "warnings": warnings }))
}

pub fn warning(warning: &Warning) -> Value {
    json!({ "kind": warning.kind.name(), "message": crate::console::warning_message(warning) })
}
