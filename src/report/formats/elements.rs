//! The JSON of mutation-testing-elements, which Stryker's viewer and dashboard read.
//! A class without source has its bytecode in that place.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;

use crate::engine::Status;
use crate::report::code::{Document, Form};
use crate::report::explain::why;
use crate::report::view::{Placed, View};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Results<'a> {
    schema_version: &'static str,
    thresholds: serde_json::Value,
    framework: serde_json::Value,
    /// The schema's free-form object. Only a partial run has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    config: Option<serde_json::Value>,
    files: BTreeMap<String, File<'a>>,
    test_files: BTreeMap<&'a str, TestFile<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    language: &'static str,
    source: String,
    mutants: Vec<Mutant<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Mutant<'a> {
    id: &'a str,
    mutator_name: &'a str,
    description: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    replacement: Option<&'a str>,
    location: Location,
    status: &'static str,
    status_reason: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    killed_by: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    covered_by: Vec<&'a str>,
}

#[derive(Serialize)]
struct Location {
    start: Position,
    end: Position,
}

#[derive(Serialize)]
struct Position {
    line: usize,
    column: usize,
}

#[derive(Default, Serialize)]
struct TestFile<'a> {
    tests: Vec<Test<'a>>,
}

#[derive(Serialize)]
struct Test<'a> {
    id: &'a str,
    name: &'a str,
}

pub fn write(out: &mut dyn Write, view: &View<'_>) -> io::Result<()> {
    let test_ids: Vec<_> = (0..view.report.tests.len()).map(|index| index.to_string()).collect();
    let mut test_files: BTreeMap<_, TestFile<'_>> = BTreeMap::new();
    for (test, id) in view.report.tests.iter().zip(&test_ids) {
        let (class, name) = test.name.split_once('#').unwrap_or((&test.name, &test.name));
        test_files.entry(class).or_default().tests.push(Test { id, name });
    }
    let mut files = BTreeMap::new();
    for document in &view.documents {
        let mutants = view.mutants_in(document).map(|placed| mutant(view, placed, &test_ids)).collect();
        let mut path = document.shared_path.clone();
        // Two modules can each have a class of one name.
        while files.contains_key(&path) {
            path.push('\'');
        }
        files.insert(path, File { language: language(document), source: document.lines.join("\n"), mutants });
    }
    let partial_run = view.report.summarize_partial_run();
    if let Some(text) = &partial_run {
        // Viewers compute a score and display no other text, so a file without mutants labels their table.
        let report = view.report;
        let label = format!("PARTIAL RUN. {}: {}", report.format_score_name(), report.format_score());
        let file = File { language: "text", source: text.clone(), mutants: Vec::new() };
        files.insert(label.replace('/', " of "), file);
    }
    let results = Results {
        schema_version: "2",
        // Only for the viewer's colours. These are Stryker's defaults.
        thresholds: json!({"high": 80, "low": 60}),
        framework: json!({"name": "Jarwin", "version": env!("CARGO_PKG_VERSION")}),
        config: partial_run.map(|_| view.report.describe_partial_run_as_json()),
        files,
        test_files,
    };
    Ok(serde_json::to_writer(out, &results)?)
}

fn language(document: &Document) -> &'static str {
    match (document.form, document.name.rsplit('.').next()) {
        (Form::Bytecode, _) => "text",
        (_, Some("kt")) => "kotlin",
        (_, Some("scala")) => "scala",
        (_, Some("groovy")) => "groovy",
        _ => "java",
    }
}

fn mutant<'a>(view: &View<'_>, placed: Placed<'a>, test_ids: &'a [String]) -> Mutant<'a> {
    let Placed { entry, document, site } = placed;
    let position = |column: usize| Position { line: site.line + 1, column: column + 1 };
    let columns = document.columns(site);
    let id = |test: usize| Some(test_ids.get(test)?.as_str());
    // The viewer shows it in the place of the marked text, so it has to be whole, and of that text.
    let is_exact =
        |after: &&str| document.form == Form::Source && site.expression.is_some() && !after.contains("...");
    Mutant {
        id: &entry.mutant.id,
        mutator_name: &entry.mutant.operator,
        description: &entry.mutant.description,
        replacement: entry.mutant.change().map(|(_, after)| after).filter(is_exact),
        location: Location { start: position(columns.start), end: position(columns.end) },
        status: match entry.status {
            // Its `RuntimeError` is left out of the score, and a crash is not.
            Status::Killed | Status::Crashed => "Killed",
            Status::Timeout => "Timeout",
            Status::Survived => "Survived",
            Status::Uncovered => "NoCoverage",
            Status::Equivalent => "Ignored",
            Status::NotRun => "Pending",
            Status::Error => "RuntimeError",
        },
        status_reason: entry.detail.as_deref().unwrap_or(why(entry.status, entry.reason)),
        killed_by: view.killers(entry).filter_map(id).collect(),
        covered_by: entry.covered_by.iter().map_while(id).collect(),
    }
}
