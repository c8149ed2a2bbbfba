//! The cache's folder when it is moved, damaged, shared, or left by a run that was killed,
//! and the runs that it must not answer.

use std::fs;
use std::process::Stdio;

use crate::shop::{Packing, Shop, findings, reused, write_folder};
use crate::support::{self, Report, files_under};

#[test]
fn it_can_be_carried_to_another_path_and_sees_the_files_there() {
    let (first, mut second) = (Shop::new(Packing::Folders), Shop::new(Packing::Folders));
    first.run();
    let file = |path: std::path::PathBuf| {
        (path.file_name().unwrap().to_str().unwrap().into(), fs::read(&path).unwrap())
    };
    write_folder(&second.cache(), files_under(&first.cache()).into_iter().map(file));
    let moved = second.run();
    assert_eq!(reused(&moved), moved.mutants.len());
    second.set("workdir/data/first.txt", 1);
    assert_ne!(findings(&second.run()), findings(&moved));
}

#[test]
fn what_is_left_of_a_torn_or_damaged_file_is_used_and_the_rest_is_rebuilt() {
    let shop = Shop::new(Packing::Folders);
    let whole = shop.run();
    let file = files_under(&shop.cache()).remove(0);
    let mut bytes = fs::read(&file).unwrap();
    // The last entry is the summary of the run.
    bytes.pop();
    fs::write(&file, &bytes).unwrap();
    let torn = shop.run();
    assert_eq!((findings(&torn), reused(&torn)), (findings(&whole), whole.mutants.len()));
    assert_eq!(torn.summary["test_runs"], 0);
    bytes[40] ^= 1;
    fs::write(&file, &bytes).unwrap();
    let damaged = shop.run();
    assert_eq!((findings(&damaged), reused(&damaged)), (findings(&whole), 0));
    assert_eq!(reused(&shop.run()), whole.mutants.len());
}

#[test]
fn two_runs_at_once_leave_it_whole() {
    let shop = Shop::new(Packing::Folders);
    let [one, other] =
        std::thread::scope(|scope| [(); 2].map(|()| scope.spawn(|| shop.run())).map(|it| it.join().unwrap()));
    let third = shop.run();
    assert_eq!([findings(&one), findings(&other)], [findings(&third), findings(&third)]);
    assert_eq!(reused(&third), third.mutants.len());
}

#[test]
fn a_part_of_the_mutants_does_not_pass_for_all_and_other_options_start_anew() {
    let shop = Shop::new(Packing::Folders);
    shop.run_with("out", &["--sample=10"]);
    let all = shop.run();
    assert_eq!((findings(&all), reused(&all)), (findings(&shop.run_uncached()), 10));
    assert_eq!(reused(&shop.run_with("out", &["--jvm-arg=-Duser.language=tr"])), 0);
}

#[test]
fn a_folder_that_cannot_be_written_costs_only_a_note() {
    let report = Shop::new(Packing::Folders).run_with("out", &["--cache=lib.jar/cache"]);
    assert!(report.summary["notes"][0].as_str().unwrap().contains("could not be written"));
    assert!(report.mutants.iter().any(|it| it.is_detected()));
}

/// `A` and `B` each have a test, and that of `B` first runs this code.
fn two_classes(in_b: &str) -> (tempfile::TempDir, impl Fn() -> std::process::Command) {
    let code = |name: &str| format!("class {name} {{ static int twice(int x) {{ return x * 2; }} }}");
    let test = |name: &str, first: &str| {
        format!(
            "public class {name}Test {{ @org.junit.Test public void doubles() throws Exception {{
                int result = {name}.twice(4); {first} org.junit.Assert.assertEquals(8, result); }} }}"
        )
    };
    let junit = support::jars(support::JUNIT4);
    let classes = support::compile_snippets(&[("A.java", &code("A")), ("B.java", &code("B"))], &[], &[]);
    let files = [("ATest.java", &test("A", "")[..]), ("BTest.java", &test("B", in_b))];
    let tests = support::compile_snippets(&files, &[junit.clone(), vec![classes.clone()]].concat(), &[]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_owned();
    (folder, move || {
        let mut command = support::jarwin();
        command.current_dir(&path).args(["run", "--jobs=1", "--out=out", "--classes"]).arg(&classes);
        command.arg("--tests").arg(&tests).arg("--classpath").arg(support::classpath(&junit));
        command
    })
}

#[test]
fn a_test_that_starts_a_process_is_run_again() {
    let (folder, command) = two_classes(r#"new ProcessBuilder("true").start().waitFor();"#);
    (0..2).for_each(|_| _ = support::succeed(&mut command()));
    let report = Report::read(&folder.path().join("out"));
    assert_eq!((reused(&report), report.mutants.len()), (2, 4));
}

#[test]
fn a_test_that_loads_native_code_is_run_again() {
    let load = r#"try { System.load(new java.io.File("libmissing.so").getAbsolutePath()); } catch (LinkageError e) {}"#;
    let (directory, command) = two_classes(load);
    (0..2).for_each(|_| _ = support::succeed(&mut command()));
    // The mutants of `A` run in the same JVM afterwards.
    let report = Report::read(&directory.path().join("out"));
    assert_eq!((reused(&report), report.mutants.len()), (0, 4));
}

#[test]
fn a_run_that_is_killed_goes_on_from_its_finished_verdicts() {
    let signal = tempfile::tempdir().unwrap();
    let is_waiting = signal.path().join("waiting");
    let wait =
        format!("if (result != 8 && new java.io.File({is_waiting:?}).createNewFile()) Thread.sleep(60_000);");
    let (folder, command) = two_classes(&wait);
    let command = || {
        let mut command = command();
        command.arg("--allow-write").arg(signal.path());
        command
    };
    let mut first = command().stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !is_waiting.exists() {
        assert!(first.try_wait().unwrap().is_none(), "it has ended by itself");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    first.kill().unwrap();
    first.wait().unwrap();
    support::succeed(&mut command());
    let report = Report::read(&folder.path().join("out"));
    assert_eq!(reused(&report), 2);
    assert!(report.mutants.iter().all(|it| it.is_detected()));
}
