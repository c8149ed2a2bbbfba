//! A program that judges mutants through the library.
//! It has no test harness, since its own `main` has to serve as the workers.

mod support;

use jarwin::{Options, Project, Status};
use support::{JUNIT4, classpath, compile_snippets, jars, jdk};

const SIGN: &str = "public class Sign {
    public static int of(int n) { return n < 0 ? -1 : 1; }
    public static int twice(int n) { return n * 2; }
}";
const SIGN_TEST: &str = "public class SignTest {
    @org.junit.Test public void positive() { org.junit.Assert.assertEquals(1, Sign.of(5)); }
}";

fn main() {
    jarwin::init();
    the_chosen_mutants_get_their_verdicts_and_no_file_is_written();
    println!("1 passed, 0 failed");
}

fn the_chosen_mutants_get_their_verdicts_and_no_file_is_written() {
    let (junit, classes) = (jars(JUNIT4), compile_snippets(&[("Sign.java", SIGN)], &[], &[]));
    let tests = compile_snippets(
        &[("SignTest.java", SIGN_TEST)],
        &[vec![classes.clone()], junit.clone()].concat(),
        &[],
    );
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    let options = Options::jars(classes, tests).with("classpath", classpath(&junit));
    let project = Project::open(&options.with("java-home", &jdk().home).with("jobs", "1")).unwrap();
    assert_eq!(project.mutants().len(), 5);

    let results = project.judge(|mutant| mutant.method == "of").unwrap();
    let verdicts: Vec<_> = results.verdicts.iter().map(|it| (it.mutant.operator, it.status)).collect();
    assert_eq!(
        verdicts,
        [
            ("boundary", Status::Survived),
            ("negate-condition", Status::Killed),
            ("return-zero", Status::Killed)
        ]
    );
    assert_eq!(results.verdicts[1].killed_by, ["SignTest#positive"]);
    assert_eq!(results.score().map(f64::round), Some(67.0));
    assert_eq!(results.project_score_bounds(), Some(jarwin::Bounds { low: 40.0, high: 80.0 }));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}
