//! SARIF 2.1.0, for code scanning and editors:
//! a result for each undetected mutant, and a rule for each operator that made one.

use std::collections::BTreeSet;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::engine::Status;
use crate::mutation::catalogue;
use crate::report::code::Form;
use crate::report::explain::{advice, general_advice, why, word};
use crate::report::text::plain;
use crate::report::view::{Placed, View};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
/// GitHub refuses a run that has more.
const MOST_RESULTS: usize = 25_000;
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn write(out: &mut dyn Write, view: &View<'_>) -> io::Result<()> {
    let undetected = view.with_status(Status::Survived).chain(view.with_status(Status::Uncovered));
    let undetected: Vec<_> = undetected.take(MOST_RESULTS).collect();
    let operators: BTreeSet<_> = undetected.iter().map(|it| it.entry.mutant.operator.as_str()).collect();
    let rules: Vec<_> = operators.into_iter().map(rule).collect();
    let results: Vec<_> = undetected.into_iter().map(result).collect();
    let mut log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "Jarwin", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "utf16CodeUnits",
        }],
    });
    if let Some(text) = view.report.summarize_partial_run() {
        let summary = &view.report.summary;
        log["runs"][0]["invocations"] = json!([{
            "executionSuccessful": !summary.interrupted,
            "toolExecutionNotifications": [{"level": "warning", "message": message(&text)}],
        }]);
        log["runs"][0]["properties"] = view.report.describe_partial_run_as_json();
    }
    // `json!` would copy them.
    log["runs"][0]["results"] = results.into();
    Ok(serde_json::to_writer(out, &log)?)
}

fn rule(name: &str) -> Value {
    let operator = catalogue().find(|operator| operator.name == name);
    let example =
        operator.map(|it| format!(", such as `{}` to `{}`", it.before, it.after)).unwrap_or_default();
    json!({
        "id": name,
        "shortDescription": message(&format!("No test detects a `{name}` mutant")),
        "fullDescription": message(&format!("The tests still pass after a small change to the code{example}.")),
        "help": message(general_advice(None)),
    })
}

fn result(Placed { entry, document, site }: Placed<'_>) -> Value {
    let mutant = &entry.mutant;
    let path =
        if document.form == Form::Source { document.shared_path.clone() } else { mutant.source_path() };
    let mut place =
        json!({"artifactLocation": {"uri": utf8_percent_encode(&path, ESCAPED_IN_PATHS).to_string()}});
    if let Some(line) = mutant.line.filter(|&line| line > 0) {
        place["region"] = json!({"startLine": line});
    }
    if document.form == Form::Source {
        let columns = document.columns(site);
        place["region"]["startColumn"] = (columns.start + 1).into();
        place["region"]["endColumn"] = (columns.end + 1).into();
    }
    let (status, why) = (word(entry.status), why(entry.status, entry.reason));
    let advice = advice(entry).unwrap_or_default();
    json!({
        "ruleId": mutant.operator,
        "level": if entry.status == Status::Survived { "warning" } else { "note" },
        "message": message(&format!("Mutant {} ({status}): {}, and {why}. {advice}", mutant.id, mutant.description)),
        "locations": [{
            "physicalLocation": place,
            "logicalLocations": [{"kind": "function", "fullyQualifiedName": format!("{}.{}", mutant.class, mutant.method)}],
        }],
        "partialFingerprints": {"jarwinMutant/v1": mutant.id},
    })
}

/// Even in plain text, `{0}` is a placeholder and `[text](target)` a link (SARIF 3.11.5 and 3.11.6).
fn message(text: &str) -> Value {
    json!({"text": plain(text).replace('{', "{{").replace('}', "}}").replace("](", "] (")})
}
