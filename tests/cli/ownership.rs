//! Commands overwrite and delete only the files that Jarwin wrote and nobody has edited since:
//! in `--out`, in `--cache`, in `export --to` and among the tests of `amplify`.

use std::fs;

use crate::sandbox::*;
use crate::support::{files_under, fixture};

const REPORT_FILES: [&str; 7] = [
    "report.json",
    "index.html",
    "mutations.xml",
    "mutation-report.json",
    "report.sarif",
    "summary.md",
    "matrix.csv",
];
const GENERATED_TEST: &str = "amplified/app/AgeAmplifiedTest.java";

fn build_amplify_args<'a>(options: &[&'a str]) -> Vec<&'a str> {
    [&["amplify", "--budget", "300", "--jobs", "1"], &RUN[1..], options].concat()
}

/// A project whose build only creates the directory `built`.
fn create_unbuildable_project() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("pom.xml", "");
    sandbox.write("mvnw", "mkdir built; exit 1");
    sandbox
}

/// Asserts that the command names `path`, finds no mutants and changes no file.
#[track_caller]
fn assert_refused(sandbox: &Sandbox, args: &[&str], path: &str) {
    let before = entries(&sandbox.root, "");
    let stderr = sandbox.fail(2, args);
    assert!(stderr.contains(&format!("error: cannot write {path}: ")), "{args:?}: {stderr}");
    assert!(!stderr.contains("Ran ") && !sandbox.path("built").exists(), "{args:?}: {stderr}");
    assert!(entries(&sandbox.root, "") == before, "{args:?} changed a file");
}

#[test]
fn a_users_file_in_out_is_refused_before_the_build() {
    let cases = REPORT_FILES.map(|name| ("run", name)).into_iter().chain([
        ("evolve", "index.html"),
        ("minimize", "matrix.csv"),
        ("amplify", "summary.md"),
        ("amplify", "amplified.json"),
        ("amplify", GENERATED_TEST),
    ]);
    for (command, name) in cases {
        let sandbox = create_unbuildable_project();
        sandbox.write(&format!("docs/{name}"), "USER");
        assert_refused(&sandbox, &[command, "--matrix", "--out", "docs"], &format!("docs/{name}"));
    }
}

#[cfg(unix)]
#[test]
fn links_and_directories_at_the_names_of_reports_are_refused() {
    let sandbox = create_unbuildable_project();
    sandbox.write("page.html", "USER");
    let path = sandbox.path("index.html");
    let assert_page_refused =
        || assert_mentions(&sandbox.fail(2, &["run", "--out", "."]), &["./index.html: it "]);
    for target in ["page.html", "absent.html"] {
        std::os::unix::fs::symlink(target, &path).unwrap();
        assert_page_refused();
        fs::remove_file(&path).unwrap();
    }
    fs::hard_link(sandbox.path("page.html"), &path).unwrap();
    assert_page_refused();
    fs::remove_file(&path).unwrap();
    fs::create_dir(&path).unwrap();
    assert_page_refused();
}

#[test]
fn an_edited_report_is_refused_unless_the_run_does_not_write_it() {
    let sandbox = Sandbox::new();
    sandbox.run(&["--shard", "1/1", "--out", "shard"]);
    let merge = ["merge", "shard"];
    sandbox.succeed(&merge);
    for name in ["report.json", "summary.md"] {
        let (path, original) = (format!("jarwin-out/{name}"), sandbox.result(name));
        sandbox.write(&path, original.replace("66.6", "99.9"));
        assert_refused(&sandbox, &merge, &path);
        sandbox.write(&path, original);
    }
    sandbox.write("jarwin-out/summary.md", "edited");
    sandbox.write("jarwin-out/matrix.csv", "USER");
    sandbox.succeed(&["merge", "shard", "--formats", "sarif"]);
    assert_eq!([sandbox.result("summary.md"), sandbox.result("matrix.csv")], ["edited", "USER"]);
    assert!(!sandbox.path("jarwin-out/index.html").exists());

    // CI restores a whole directory at another path, or only the report.
    sandbox.copy(&sandbox.path("shard"), "whole");
    sandbox.write("alone/report.json", sandbox.result("report.json"));
    for out in ["whole", "alone"] {
        let stderr = sandbox.succeed(&["merge", "shard", "--out", out]).stderr;
        assert!(!stderr.contains("backup"), "{stderr}");
    }
}

#[test]
fn the_output_of_a_version_without_manifests_is_replaced_and_backed_up() {
    let sandbox = Sandbox::new();
    let released = fixture("reports/no-manifest");
    let args = build_amplify_args(&["--matrix"]);
    sandbox.copy(&released, "jarwin-out");
    for name in REPORT_FILES.into_iter().chain([GENERATED_TEST]) {
        let (path, original) = (format!("jarwin-out/{name}"), sandbox.result(name));
        sandbox.write(&path, format!("{original}\nReviewed.\n"));
        assert_refused(&sandbox, &args, &path);
        sandbox.write(&path, original);
    }
    let state = Sandbox::empty();
    let finished = sandbox.expect(0, sandbox.command(&args).env("XDG_STATE_HOME", &state.root));
    assert_mentions(&finished.stderr, &["jarwin/backup-"]);
    let files = entries(&state.path("jarwin"), "");
    for (name, bytes) in entries(&released, "/") {
        let is_backup = |file: &(String, Vec<u8>)| file.0.ends_with(&name) && file.0.starts_with("backup-");
        assert!(files.iter().any(|file| is_backup(file) && file.1 == bytes), "{name} has no backup");
    }

    // That version writes there again, and leaves the manifest as it is.
    sandbox.copy(&released, "jarwin-out");
    assert_mentions(&sandbox.run(&[]).stderr, &["jarwin/backup-"]);
}

#[test]
fn amplify_keeps_edited_and_copied_tests() {
    let sandbox = Sandbox::new();
    let args = build_amplify_args(&[]);
    sandbox.succeed(&args);
    let (path, generated) = (format!("jarwin-out/{GENERATED_TEST}"), sandbox.result(GENERATED_TEST));
    sandbox.write(&path, generated.replace("assertEquals(\"adult\"", "assertEquals(\"child\""));
    assert_refused(&sandbox, &args, &path);

    sandbox.write(&path, &generated);
    let copies = ["amplified/app/AgeReviewedTest.java", "amplified/app/OtherAmplifiedTest.java"];
    copies.iter().for_each(|name| sandbox.write(&format!("jarwin-out/{name}"), &generated));
    // This run writes no test, so the unedited one is obsolete.
    sandbox.succeed(&build_amplify_args(&["--target-score", "10"]));
    assert!(!sandbox.path(&path).exists());
    copies.iter().for_each(|name| assert_eq!(sandbox.result(name), generated));
}

#[test]
fn export_overwrites_only_its_own_classes_and_stays_off_the_classpath() {
    let sandbox = Sandbox::new();
    sandbox.write("resources/app.properties", "");
    sandbox.write("referenced/app.properties", "");
    sandbox.write("lib/pointer.jar", jar(&[manifest("Class-Path: ../referenced/")]));
    sandbox.run(&["--classpath", "resources"]);
    let ids = ["boundary", "return-empty"].map(|operator| sandbox.id_of(operator));
    for directory in ["tests", "tests/app/new", "absent/../tests", "resources", "referenced"] {
        let stderr = sandbox.fail(2, &["export", &ids[0], "--to", directory]);
        assert_mentions(&stderr, &[directory, "is on the tests' classpath"]);
    }
    sandbox.copy(&age(), "other");
    assert_refused(&sandbox, &["export", &ids[0], "--to", "other"], "other/app/Age.class");

    ids.iter().for_each(|id| _ = sandbox.succeed(&["export", id, "--to", "mutant"]));
    fs::remove_file(sandbox.path("mutant/jarwin-manifest.json")).unwrap();
    sandbox.succeed(&["export", &ids[0], "--to", "mutant"]);
}

#[test]
fn foreign_files_in_the_cache_directory_are_neither_overwritten_nor_pruned() {
    let sandbox = Sandbox::new();
    sandbox.run(&["--cache", "shared"]);
    let journal = files_under(&sandbox.path("shared")).remove(0);
    let module_prefix = &journal.file_name().unwrap().to_str().unwrap()[..17];
    let build_path = |index| sandbox.path(&format!("shared/{module_prefix}{index:016x}.verdicts"));
    let foreign_files: Vec<_> = (0..5).map(build_path).chain([journal.clone()]).collect();
    foreign_files.iter().for_each(|path| fs::write(path, "USER").unwrap());
    for expected_reused in [0, 3] {
        sandbox.run(&["--cache", "shared"]);
        assert_eq!(sandbox.report().summary["reused"], expected_reused);
    }
    foreign_files.iter().for_each(|path| assert_eq!(fs::read_to_string(path).unwrap(), "USER"));
}
