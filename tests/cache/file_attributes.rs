//! A test that reads a file's attributes runs again when they change, although the content is the same.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use crate::shop::reused;
use crate::support::{self, JUNIT4, Report};

const SOURCE: &str = "public class Stamp { static boolean isAfter(long time) { return time > 2000; } }";
const TEST: &str = "import java.nio.file.*;
    public class StampTest {
        @org.junit.Test public void check() throws Exception { org.junit.Assert.assertNotNull(Stamp.isAfter(TIME)); }
    }";

#[test]
fn a_modification_time_is_a_dependency_of_the_tests_that_read_it() {
    let expressions = [
        ("new java.io.File(\"input\").lastModified()", true),
        ("Files.getLastModifiedTime(Paths.get(\"input\")).toMillis()", true),
        ("Files.size(Paths.get(\"input\"))", false),
    ];
    for (expression, reads_time) in expressions {
        let directory = tempfile::tempdir().unwrap();
        let libraries = support::jars(JUNIT4);
        let classes = support::compile_snippets(&[("Stamp.java", SOURCE)], &[], &[]);
        let test_classpath = [libraries.clone(), vec![classes.clone()]].concat();
        let tests = support::compile_snippets(
            &[("StampTest.java", &TEST.replace("TIME", expression))],
            &test_classpath,
            &[],
        );
        let input = directory.path().join("input");
        fs::write(&input, "").unwrap();
        let run_with_time = |seconds| {
            let time = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
            File::options().write(true).open(&input).unwrap().set_modified(time).unwrap();
            let mut command = support::jarwin();
            command
                .current_dir(&directory)
                .args(["run", "--jobs=1", "--classes"])
                .arg(&classes)
                .arg("--tests")
                .arg(&tests);
            support::succeed(command.arg("--classpath").arg(support::classpath(&libraries)));
            Report::read(&directory.path().join("jarwin-out"))
        };
        run_with_time(1);
        let second = run_with_time(2);
        assert_eq!(reused(&second), if reads_time { 0 } else { second.mutants.len() }, "{expression}");
    }
}
