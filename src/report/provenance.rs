//! Recognises Jarwin's files in `--out` by their content, where no manifest lists them:
//! a `report.json` that CI restored alone, and the output of version 0.1.0, which wrote no manifest.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde::de::IgnoredAny;
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_128;

use super::files::{Format, REPORT};
use super::model::Report;
use super::owned_files::Provenance;
use crate::amplify::NOTICE;

const CHECKSUM_PREFIX: &str = ",\n  \"checksum\": \"";
const JSON_END: &str = "\n}";
/// A run writes its files together, so one that is newer than the others by more than this was edited.
const MAX_WRITE_DURATION: Duration = Duration::from_secs(30);
/// Each line of `summary.md` that is not empty starts with one of these, apart from the heading.
const MARKDOWN_LINE_PREFIXES: [&str; 11] = [
    "The tests detect ",
    "There is no mutant",
    "**`",
    "> Note: `",
    "| ",
    "|---|",
    "### Survivors",
    "- **`",
    "- New: **`",
    "  - ",
    "And ",
];

/// Adds the field `checksum`, a hash of all the text before it, to a pretty-printed JSON object.
pub(super) fn append_checksum(mut json: String) -> String {
    json.truncate(json.len() - JSON_END.len());
    let checksum = xxh3_128(json.as_bytes());
    json + &format!("{CHECKSUM_PREFIX}{checksum:032x}\"{JSON_END}\n")
}

/// For the file `name` in `directory`, which has this `format` if Jarwin wrote it.
pub(super) fn inspect_report_file(directory: &Path, name: &str, format: Format) -> Provenance {
    let Ok(report_text) = fs::read_to_string(directory.join(REPORT)) else { return Provenance::Unknown };
    if let (Format::Json, Some((content, _))) = (format, report_text.rsplit_once(CHECKSUM_PREFIX)) {
        let is_intact = append_checksum(format!("{content}{JSON_END}")) == report_text;
        return if is_intact { Provenance::Verified } else { Provenance::Edited };
    }
    let Ok(report) = serde_json::from_str(&report_text) else { return Provenance::Unknown };
    match inspect_file(directory, name, REPORT, |text| has_structure(text, format, &report)) {
        Provenance::Unverified if !report_text.contains(CHECKSUM_PREFIX) => Provenance::Unlisted,
        provenance => provenance,
    }
}

/// For a generated test or for `summary_name` itself, which lists the generated tests.
pub(super) fn inspect_amplified_file(directory: &Path, name: &str, summary_name: &str) -> Provenance {
    let summary = fs::read(directory.join(summary_name)).unwrap_or_default();
    let summary: Value = serde_json::from_slice(&summary).unwrap_or_default();
    let Some(tests) = summary["tests"].as_array().filter(|_| summary["candidates"].is_u64()) else {
        return Provenance::Unknown;
    };
    let is_in_file = |test: &&Value| test["file"].as_str().map(Path::new) == Some(Path::new(name));
    let methods: Vec<_> = tests
        .iter()
        .filter(is_in_file)
        .filter_map(|test| Some(test["name"].as_str()?.split_once('#')?.1))
        .collect();
    inspect_file(directory, name, summary_name, |text| match name == summary_name {
        true => is_enclosed(text, "{\n  \"search\": ", "\n}\n"),
        false => is_generated_test(text, &methods),
    })
}

/// `sibling_name` is a file that the same command wrote.
fn inspect_file(
    directory: &Path,
    name: &str,
    sibling_name: &str,
    is_well_formed: impl FnOnce(&str) -> bool,
) -> Provenance {
    let get_modified = |name: &str| directory.join(name).metadata().and_then(|it| it.modified()).ok();
    let is_newer = get_modified(name) > get_modified(sibling_name).map(|time| time + MAX_WRITE_DURATION);
    let is_recognised =
        !is_newer && fs::read_to_string(directory.join(name)).is_ok_and(|text| is_well_formed(&text));
    if is_recognised { Provenance::Unverified } else { Provenance::Unknown }
}

fn has_structure(text: &str, format: Format, report: &Report<'_>) -> bool {
    let is_json = || serde_json::from_str::<IgnoredAny>(text).is_ok();
    match format {
        Format::Json => is_enclosed(text, "{\n  \"format\": 1,\n  \"summary\": {\n", "\n}\n"),
        Format::Html => {
            is_enclosed(text.trim_end(), "<!doctype html>", "</script>\n</body>\n</html>")
                && text.contains(" · Jarwin</title>")
        }
        Format::Pit => {
            let start = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<mutations partial=\"true\">\n";
            let elements = text.strip_prefix(start).and_then(|rest| rest.strip_suffix("</mutations>\n"));
            let is_generated =
                |line| is_enclosed(line, "<mutation ", "</mutation>") || is_enclosed(line, "<!-- ", " -->");
            elements.is_some_and(|it| it.lines().all(is_generated))
        }
        Format::Elements | Format::Sarif => {
            is_enclosed(text, "{\"", "}") && text.contains("\"name\":\"Jarwin\"") && is_json()
        }
        Format::Markdown => {
            let is_generated = |line: &str| MARKDOWN_LINE_PREFIXES.iter().any(|it| line.starts_with(it));
            is_enclosed(text, "## ", "\n")
                && text.lines().skip(1).filter(|it| !it.is_empty()).all(is_generated)
        }
        Format::Csv => {
            let ids = report.mutants.iter().map(|entry| entry.mutant.id.as_str());
            text.lines().filter_map(|row| row.split(',').next()).eq(["mutant"].into_iter().chain(ids))
        }
    }
}

/// Whether `text` is a class with Jarwin's header and with exactly the test methods `methods`.
fn is_generated_test(text: &str, methods: &[&str]) -> bool {
    let header = text.split_once(&format!("/**\n * {NOTICE}\n")).map(|(header, _)| header);
    let is_declaration =
        |line: &str| line.is_empty() || line.starts_with("package ") || line.starts_with("import ");
    header.is_some_and(|header| header.lines().all(is_declaration))
        && text.ends_with("\n    }\n}\n")
        && text.lines().filter(|line| *line == "    }").count() == methods.len()
        && methods.iter().all(|method| text.contains(&format!(" {method}(")))
}

fn is_enclosed(text: &str, start: &str, end: &str) -> bool {
    text.starts_with(start) && text.ends_with(end)
}
