//! `mutations.xml` as PIT writes it, for SonarQube and Jenkins.
//! They score every mutant in the file, so it has those that were not run, and not the equivalent ones.

use std::collections::HashMap;
use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::BytesText;

use crate::engine::Status;
use crate::mutation::{Operator, catalogue};
use crate::report::model::Entry;
use crate::report::text::plain;
use crate::report::view::View;

const PACKAGE: &str = "org.pitest.mutationtest.engine.gregor.mutators";

/// PIT's names, which are aliases of our operators, and the classes that its reports give instead.
const MUTATORS: [(&str, &str); 23] = [
    ("CONDITIONALS_BOUNDARY", "ConditionalsBoundaryMutator"),
    ("NEGATE_CONDITIONALS", "NegateConditionalsMutator"),
    ("INCREMENTS", "IncrementsMutator"),
    ("INVERT_NEGS", "InvertNegsMutator"),
    ("MATH", "MathMutator"),
    ("VOID_METHOD_CALLS", "VoidMethodCallMutator"),
    ("TRUE_RETURNS", "returns.BooleanTrueReturnValsMutator"),
    ("FALSE_RETURNS", "returns.BooleanFalseReturnValsMutator"),
    ("PRIMITIVE_RETURNS", "returns.PrimitiveReturnsMutator"),
    ("EMPTY_RETURNS", "returns.EmptyObjectReturnValsMutator"),
    ("NULL_RETURNS", "returns.NullReturnValsMutator"),
    ("CONSTRUCTOR_CALLS", "ConstructorCallMutator"),
    ("INLINE_CONSTS", "InlineConstantMutator"),
    ("NON_VOID_METHOD_CALLS", "NonVoidMethodCallMutator"),
    ("REMOVE_CONDITIONALS", "RemoveConditionalMutator"),
    ("REMOVE_INCREMENTS", "experimental.RemoveIncrementsMutator"),
    ("REMOVE_SWITCH", "experimental.RemoveSwitchMutator"),
    ("EXPERIMENTAL_ARGUMENT_PROPAGATION", "experimental.ArgumentPropagationMutator"),
    ("EXPERIMENTAL_BIG_DECIMAL", "experimental.BigDecimalMutator"),
    ("EXPERIMENTAL_BIG_INTEGER", "experimental.BigIntegerMutator"),
    ("EXPERIMENTAL_MEMBER_VARIABLE", "experimental.MemberVariableMutator"),
    ("EXPERIMENTAL_NAKED_RECEIVER", "experimental.NakedReceiverMutator"),
    ("EXPERIMENTAL_SWITCH", "experimental.SwitchMutator"),
];

pub fn write(out: &mut dyn Write, view: &View<'_>) -> io::Result<()> {
    let mutators: HashMap<_, _> = catalogue().map(|operator| (operator.name, mutator(operator))).collect();
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<mutations partial=\"true\">")?;
    if let Some(text) = view.report.summarize_partial_run() {
        // A comment must not contain two hyphens in a row.
        writeln!(out, "<!-- {} -->", plain(&text).replace("--", ""))?;
    }
    // A finished sample is uniform, so readers reach its estimate from the sampled mutants alone.
    let is_sample = view.report.search.is_none() && view.report.summary.completeness.estimate.is_some();
    for entry in view.report.mutants.iter().filter(|entry| !is_sample || entry.status != Status::NotRun) {
        let operator = &entry.mutant.operator;
        if let Some(status) = status(entry) {
            mutation(
                &mut Writer::new(&mut *out),
                entry,
                status,
                mutators.get(&**operator).unwrap_or(operator),
            )?;
            writeln!(out)?;
        }
    }
    writeln!(out, "</mutations>")
}

fn mutator(operator: &Operator) -> String {
    let names = || operator.aliases.iter().chain([&operator.name]);
    match MUTATORS
        .iter()
        .find(|(name, _)| names().any(|own| own.replace('-', "_").eq_ignore_ascii_case(name)))
    {
        Some((_, class)) => format!("{PACKAGE}.{class}"),
        None => format!("jarwin.{}", operator.name),
    }
}

fn status(entry: &Entry<'_>) -> Option<&'static str> {
    Some(match entry.status {
        Status::Killed => "KILLED",
        Status::Timeout => "TIMED_OUT",
        Status::Crashed if entry.detail.as_ref().is_some_and(|it| it.contains("OutOfMemory")) => {
            "MEMORY_ERROR"
        }
        Status::Crashed => "RUN_ERROR",
        Status::Survived => "SURVIVED",
        Status::Uncovered => "NO_COVERAGE",
        Status::NotRun => "NOT_STARTED",
        Status::Equivalent | Status::Error => return None,
    })
}

fn mutation<W: Write>(xml: &mut Writer<W>, entry: &Entry<'_>, status: &str, mutator: &str) -> io::Result<()> {
    let mutant = &entry.mutant;
    let is_detected = entry.status.is_detected();
    let tests = if is_detected { entry.killed_by.len() } else { entry.covering_tests };
    let (detected, tests) = (is_detected.to_string(), tests.to_string());
    let attributes = [("detected", &*detected), ("status", status), ("numberOfTestsRun", &tests)];
    xml.create_element("mutation").with_attributes(attributes).write_inner_content(|xml| {
        text(xml, "sourceFile", mutant.source_file.as_deref().unwrap_or("unknown_source"))?;
        text(xml, "mutatedClass", &mutant.class)?;
        text(xml, "mutatedMethod", &mutant.method)?;
        text(xml, "methodDescription", &mutant.descriptor)?;
        text(xml, "lineNumber", &mutant.line.unwrap_or_default().to_string())?;
        text(xml, "mutator", mutator)?;
        // Readers use these two only to tell mutants apart, which the offset does alone.
        xml.create_element("indexes")
            .write_inner_content(|xml| text(xml, "index", &mutant.offset.to_string()))?;
        xml.create_element("blocks").write_inner_content(|xml| text(xml, "block", "0"))?;
        text(xml, "killingTest", &entry.killed_by.first().map(|test| test_name(test)).unwrap_or_default())?;
        text(xml, "description", &mutant.description)
    })?;
    Ok(())
}

/// `a.Test.method(a.Test)` for `a.Test#method`.
fn test_name(test: &str) -> String {
    test.split_once('#').map_or(test.to_owned(), |(class, method)| format!("{class}.{method}({class})"))
}

/// XML 1.0 has no way to hold a control character.
fn text<W: Write>(xml: &mut Writer<W>, name: &str, text: &str) -> io::Result<()> {
    let element = xml.create_element(name);
    if text.is_empty() {
        element.write_empty()
    } else {
        element.write_text_content(BytesText::new(&plain(text)))
    }
    .map(drop)
}
