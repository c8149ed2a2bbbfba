//! `index.html`: one file that needs no server and loads nothing. The template draws the overview; scripts draw
//! the other views from JSON in the page, and parse a file's code only when it is opened.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
use rayon::prelude::*;
use serde::Serialize;

use super::code::{Document, Form};
use super::explain::{advice, why, word};
use super::partial::format_score;
use super::record::MutantRecord;
use super::summary::{by_class, notes, statuses};
use super::test_set::TestSet;
use super::text::plain;
use super::view::{Placed, View};
use crate::analysis::{Tally, is_extreme};
use crate::engine::Status;
use crate::search::Point;

const SCRIPT: &str = concat!(
    include_str!("data.js"),
    include_str!("code.js"),
    include_str!("charts.js"),
    include_str!("page.js"),
);

pub fn write(out: &mut dyn Write, view: &View<'_>) -> io::Result<()> {
    let summary = &view.report.summary;
    let counts: Vec<_> =
        statuses(&summary.tally).map(|(status, number)| (status, word(status), number)).collect();
    let files = view.documents.par_iter().map(|document| script_data(&code(view, document)));
    let page = context! {
        style => Value::from_safe_string(include_str!("page.css").into()),
        script => Value::from_safe_string(SCRIPT.into()),
        summary => Serde(summary),
        score => view.report.format_score(),
        score_name => view.report.format_score_name().to_lowercase(),
        total => Serde(Score::of("", &summary.tally)),
        weak_score => view.report.format_weak_score(),
        counts => Serde(counts),
        notes => notes(view.report).iter().map(|note| plain(note)).collect::<Vec<_>>(),
        pseudo_tested => Serde(pseudo_tested(view)),
        packages => Serde(packages(view)),
        index => script_data(&index(view))?,
        files => files.collect::<io::Result<Vec<_>>>()?,
    };
    // The name's ending turns on escaping.
    let templates = Environment::new();
    let template = templates.template_from_named_str("page.html", include_str!("page.html"));
    template.and_then(|template| template.render_captured_to(page, out).map(drop)).map_err(io::Error::other)
}

/// JSON for a `<script>` element, in which only a `<` can start markup.
fn script_data(data: &impl Serialize) -> io::Result<Value> {
    Ok(Value::from_safe_string(serde_json::to_string(data)?.replace('<', "\\u003c")))
}

#[derive(Serialize)]
struct Score {
    name: String,
    percent: String,
    detected: usize,
    survived: usize,
    uncovered: usize,
    not_run: usize,
}

impl Score {
    fn of(name: &str, tally: &Tally) -> Score {
        let &Tally { survived, uncovered, not_run, .. } = tally;
        Score {
            name: plain(name),
            percent: format_score(tally),
            detected: tally.detected(),
            survived,
            uncovered,
            not_run,
        }
    }
}

/// Each package's score, and those of its classes with their binary names.
fn packages<'a>(view: &View<'a>) -> Vec<(Score, Vec<(&'a str, Score)>)> {
    let mut packages: BTreeMap<_, (Tally, Vec<_>)> = BTreeMap::new();
    for entry in view.report.iter_scored_entries() {
        packages.entry(entry.mutant.package()).or_default().0.add(entry.status, entry.reason);
    }
    for (class, tally) in by_class(view.report) {
        let (package, name) = class.rsplit_once('.').unwrap_or(("", class));
        packages.entry(package).or_default().1.push((class, Score::of(name, &tally)));
    }
    packages.into_iter().map(|(name, (tally, classes))| (Score::of(name, &tally), classes)).collect()
}

/// The id of a mutant that shows it, the place and the name of each pseudo-tested method.
fn pseudo_tested<'a>(view: &'a View<'_>) -> Vec<(&'a str, String, String)> {
    let methods = view.report.summary.pseudo_tested.iter();
    let mut methods: HashSet<_> =
        methods.map(|it| (&it.module, &it.class, &it.method, &it.descriptor)).collect();
    let survivors = view.with_status(Status::Survived).map(|it| &it.entry.mutant);
    let shows_one = |it: &&'a MutantRecord| {
        let method = (&it.module, &it.class, &it.method, &it.descriptor);
        methods.contains(&method) && is_extreme(&it.codes) && methods.remove(&method)
    };
    survivors.filter(shows_one).map(|it| (&*it.id, plain(&it.place()), plain(&it.short_method()))).collect()
}

/// What lists and the search need of every mutant. `data.js` reads it.
#[derive(Serialize)]
struct Index<'a> {
    tests: Vec<&'a str>,
    files: Vec<(&'a str, Form, Vec<Row<'a>>)>,
    curve: &'a [Point],
}

/// Id, class, method, line, operator, status and description. Field names would double the size.
#[derive(Serialize)]
struct Row<'a>(&'a str, &'a str, &'a str, Option<u16>, &'a str, Status, &'a str);

fn index<'a>(view: &'a View<'_>) -> Index<'a> {
    let row = |Placed { entry, .. }: Placed<'a>| {
        let it = &entry.mutant;
        let class = it.class.rsplit('.').next().unwrap_or_default();
        Row(&it.id, class, &it.method, it.line, &it.operator, entry.status, &it.description)
    };
    let file = |document: &'a Document| {
        (&*document.name, document.form, view.mutants_in(document).map(row).collect())
    };
    Index {
        tests: view.report.tests.iter().map(|test| &*test.name).collect(),
        files: view.documents.iter().map(file).collect(),
        curve: view.report.search.as_ref().map_or(&[], |search| &search.curve),
    }
}

/// A file's lines, and the rest of each of its mutants, in the order of the index.
#[derive(Serialize)]
struct Code<'a> {
    lines: &'a [String],
    mutants: Vec<Particulars<'a>>,
}

#[derive(Serialize)]
struct Particulars<'a> {
    /// The line, and the columns to mark in it.
    at: [usize; 3],
    why: &'static str,
    reach: usize,
    #[serde(skip_serializing_if = "TestSet::is_empty")]
    killers: TestSet,
    #[serde(skip_serializing_if = "TestSet::is_empty")]
    runners: TestSet,
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    parts: &'a [String],
}

fn code<'a>(view: &'a View<'_>, document: &'a Document) -> Code<'a> {
    let particulars = |Placed { entry, site, .. }: Placed<'a>| {
        let columns = document.columns(site);
        Particulars {
            at: [site.line, columns.start, columns.end],
            why: why(entry.status, entry.reason),
            reach: entry.covering_tests,
            killers: view.killers(entry).collect(),
            runners: entry.covered_by.clone(),
            advice: advice(entry),
            detail: entry.detail.as_deref(),
            parts: &entry.mutant.parts,
        }
    };
    Code { lines: &document.lines, mutants: view.mutants_in(document).map(particulars).collect() }
}
