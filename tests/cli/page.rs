//! `index.html`, as a user works it in a browser.
//! Chromium is slow to start, so one test goes through several reports.

use std::time::Instant;

use jarwin::project::Sources;
use jarwin::report::{OutFolder, View};
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::hostile::{self, CASE, CLASS, COMMENT, spelt};
use crate::sandbox::*;

#[test]
fn the_page_is_worked_with_mouse_and_keys() {
    let mut browser = Browser::start();
    with_source_and_hostile_names(&mut browser);
    with_bytecode_a_search_and_pseudo_tested_methods(&mut browser);
}

fn with_source_and_hostile_names(browser: &mut Browser) {
    let (sandbox, _) = hostile::judged();
    let page = sandbox.path("jarwin-out/index.html");
    browser.open(&page, "");
    assert_eq!(browser.texts(".score strong"), ["40.0%"]);
    assert_eq!(browser.texts("a.row > :first-child"), [spelt(CLASS)]);

    browser.click("a.row");
    assert_eq!(browser.texts(".survived > .line mark"), ["size >= 10"]);
    assert_mentions(&browser.texts(".line")[2], &[&spelt(COMMENT)]);
    assert_mentions(&browser.texts(".selected")[0], &["where size == 10", &spelt(CASE)]);
    assert_eq!(browser.texts(".mutant .badge"), ["survived", "uncovered", "uncovered"]);
    browser.press("j");
    assert_mentions(&browser.texts(".selected")[0], &["No test runs this code", "\"<i>`\""]);
    browser.click(".line button");
    assert_eq!(browser.texts(".mutant .badge").len(), 5);

    browser.press("2");
    assert_eq!(browser.texts(".listed").len(), 3);
    browser.click("#filters .killed");
    assert_eq!(browser.texts(".listed").len(), 5);
    browser.press("/tag negate");
    assert_eq!(browser.texts(".listed .badge"), ["killed"]);
    browser.press("\r\r");
    let link = format!("#mutant={}", sandbox.id_of("negate-condition"));
    assert_eq!(browser.ask("location.hash"), link);

    browser.open(&page, &link);
    assert_mentions(&browser.texts(".selected")[0], &["Killed by", "expected:<<[big]>>"]);
    browser.press("3");
    assert_eq!(browser.texts(".matrix-row b"), ["0", "1", "1", "0", "0"]);
    assert_mentions(&browser.texts(".matrix-row.head span")[0], &[&spelt(CASE)]);
    assert_eq!(browser.ask("document.querySelectorAll('img, big, b > b').length + performance.getEntriesByType('resource').length"), 0);

    let background = |browser: &mut Browser| browser.ask("getComputedStyle(document.body).backgroundColor");
    let light = background(browser);
    browser.call(
        "Emulation.setEmulatedMedia",
        json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}),
    );
    assert_ne!(background(browser), light);
    browser.press("t");
    assert_eq!(background(browser), light);
}

fn with_bytecode_a_search_and_pseudo_tested_methods(browser: &mut Browser) {
    let sandbox = Sandbox::new();
    let page = sandbox.path("jarwin-out/index.html");
    sandbox.succeed(&[&["evolve", "--budget", "3"], &RUN[1..]].concat());
    browser.open(&page, "");
    assert_mentions(&browser.texts(".curve h2")[0], &["1 survivor found in 3 mutants"]);
    browser.press("jj\r");
    assert_eq!(browser.texts(".survived > .line mark"), ["if_icmplt 11"]);

    let careless = AGE_TEST.replace("assertEquals(\"adult\"", "assertNotSame(this");
    sandbox.copy(&compile_tests(&[("AgeTest.java", &careless)]), "tests");
    sandbox.run(&["--operators", "extreme"]);
    browser.open(&page, "");
    browser.click(".pseudo a");
    assert_mentions(&browser.texts(".selected")[0], &["the body of group()"]);
}

#[test]
#[ignore = "a measurement, for an idle machine and a release build"]
fn a_page_of_100_000_mutants_opens_in_two_seconds() {
    const CLASSES: usize = 2000;
    let body = "        if (years >= 18) group = group + years; else System.out.println(group);\n".repeat(16);
    let source = AGE.replace("        return group;", &format!("{body}        return \"adult\";"));
    let sandbox = Sandbox::new();
    sandbox.copy(&compile("Age.java", &source), "classes");
    sandbox.write("src/app/Age.java", &source);
    sandbox.run(&["--sources", "src"]);

    let mut report: Value = serde_json::from_str(&sandbox.result("report.json")).unwrap();
    let originals = report["mutants"].as_array().unwrap().clone();
    let copy = |number: usize| {
        let mut mutant = originals[number / CLASSES % originals.len()].clone();
        let class = number % CLASSES;
        mutant["id"] = format!("{number:012x}").into();
        mutant["class"] = format!("com.acme.part{}.Age{class}", class / 20).into();
        mutant["source_file"] = format!("Age{class}.java").into();
        mutant
    };
    report["mutants"] = (0..100_000).map(copy).collect();
    sandbox.write("jarwin-out/report.json", report.to_string());
    let licence = "// A line of the comments that make up most of a real source file.\n".repeat(200);
    for class in 0..CLASSES {
        sandbox.write(
            &format!("src/com/acme/part{}/Age{class}.java", class / 20),
            format!("{source}\n{licence}"),
        );
    }
    let out = OutFolder::at(&sandbox.path("jarwin-out"));
    let report = out.load().unwrap();
    std::fs::remove_file(out.report()).unwrap();
    let started = Instant::now();
    out.save(&View::new(&report, &Sources::new(&report.inputs.layouts).unwrap(), [])).unwrap();
    println!(
        "All files written in {:.2?}; the page has {} MB",
        started.elapsed(),
        sandbox.result("index.html").len() >> 20
    );

    let mut browser = Browser::start();
    browser.open(&out.page().unwrap(), "#mutants");
    let seconds = browser.ask("performance.now() / 1000").as_f64().unwrap();
    println!("Opened and drawn in {seconds:.2} s");
    assert_eq!(browser.texts(".listed").len(), 200);
    assert!(seconds < 2.0);
}
