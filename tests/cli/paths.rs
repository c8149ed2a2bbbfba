//! Paths, classpaths and the options that choose classes and tests,
//! as people really type and save them.

use crate::sandbox::*;
use crate::support::{JUNIT4, classpath, compile_snippets, jars};

const RUN_WITH_FILE: [&str; 7] =
    ["run", "--classes", "classes", "--tests", "tests", "--classpath", "@cp.txt"];

#[test]
fn paths_may_hold_spaces_brackets_and_any_letter_in_any_locale() {
    let sandbox = Sandbox::named("my [app] (v2) 100% #1 é日本").with_tests(&age_test());
    for engine in ["fast", "reference"] {
        sandbox.expect(0, sandbox.command(&RUN).args(["--engine", engine]).env("LC_ALL", "C"));
        assert_eq!(sandbox.verdicts(), AGE_VERDICTS);
    }
}

#[test]
fn a_classpath_file_may_be_saved_on_windows() {
    let sandbox = Sandbox::new();
    let lines: String = jars(JUNIT4).iter().map(|jar| format!("\"{}\" \r\n", jar.display())).collect();
    let text = format!("\u{FEFF}# libraries\r\n{lines}\r\n\r\n");
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), utf16, classpath(&jars(JUNIT4)).into_encoded_bytes()] {
        sandbox.write("cp.txt", bytes);
        sandbox.succeed(&RUN_WITH_FILE);
        assert_eq!(sandbox.verdicts(), AGE_VERDICTS);
    }
}

#[test]
#[cfg(unix)]
fn a_classpath_file_that_cannot_work_here_gets_its_cause_named() {
    let sandbox = Sandbox::new();
    sandbox.write("cp.txt", "lib\\a.jar;lib\\b.jar\r\n");
    assert_mentions(&sandbox.fail(2, &RUN_WITH_FILE), &["--classpath @cp.txt", "looks like a Windows path"]);
    sandbox.write("cp.txt", b"lib/caf\xE9.jar");
    assert_mentions(&sandbox.fail(2, &RUN_WITH_FILE), &["cp.txt is not UTF-8"]);
}

#[test]
fn a_classpath_may_be_longer_than_a_command_line() {
    let sandbox = Sandbox::new();
    let folders: Vec<_> = (0..700).map(|n| format!("{n:0>200}")).collect();
    folders.iter().for_each(|folder| std::fs::create_dir(sandbox.path(folder)).unwrap());
    sandbox.write("cp.txt", format!("lib/*\n{}", folders.join("\n")));
    sandbox.assert_judges_age(&RUN_WITH_FILE);
}

#[test]
fn globs_choose_the_classes_to_mutate() {
    let sandbox = Sandbox::empty();
    let body = "int one() { return 1; }";
    let (top, deep, other) = (
        format!("package a; class Top {{ {body} class In {{ {body} }} }}"),
        format!("package a.b; class Deep {{ {body} }}"),
        format!("package ab; class Other {{ {body} }}"),
    );
    let files = [("Top.java", &*top), ("Deep.java", &deep), ("Other.java", &other)];
    sandbox.copy(&compile_snippets(&files, &[], &[]), "classes");
    let listed = |options: &[&str]| sandbox.listed("class", &[&["--classes", "classes"], options].concat());
    assert_eq!(listed(&["--include", "a.*"]), ["a.Top", "a.Top$In", "a.b.Deep"]);
    assert_eq!(listed(&["--exclude", "a.Top", "--exclude", "*Deep"]), ["ab.Other"]);
}

#[test]
fn inherited_and_nested_tests_are_found_and_globs_leave_some_out() {
    let test = "@org.junit.Test public void test() { Age.group(1); }";
    let base = format!("package app; public abstract class Base {{ {test} }}");
    let outer = format!("package app; public class Outer {{ public static class Nested {{ {test} }} }}");
    let old = "package app; public class Old extends junit.framework.TestCase { public void testIt() {} }";
    let helper = "package app; class Helper { static { System.exit(1); } }";
    let tests = compile_tests(&[
        ("Base.java", &base),
        ("Heir.java", "package app; public class Heir extends Base {}"),
        ("Outer.java", &outer),
        ("Old.java", old),
        ("Helper.java", helper),
    ]);
    let sandbox = Sandbox::empty().with_tests(&tests);
    for (options, tests) in
        [(&[][..], 3), (&["--include-tests", "*.Outer"], 1), (&["--exclude-tests", "*.Old"], 2)]
    {
        sandbox.run(options);
        assert_eq!(sandbox.report().summary["tests"], tests, "{options:?}");
    }
}

#[test]
fn tests_get_assertions_the_jvm_arguments_and_the_working_directory_but_not_jacoco() {
    let test = "package app; import static org.junit.Assert.*;
        public class SettingsTest { @org.junit.Test public void settings() {
            assertTrue(Age.class.desiredAssertionStatus());
            assertEquals(\"a b\", System.getProperty(\"mode\"));
            assertTrue(new java.io.File(\"data.txt\").isFile());
        } }";
    let sandbox = Sandbox::empty().with_tests(&compile_tests(&[("SettingsTest.java", test)]));
    sandbox.write("work/data.txt", "");
    for engine in ["fast", "reference"] {
        let jacoco = "--jvm-arg=-javaagent:jacocoagent.jar=destfile=x";
        let finished =
            sandbox.run(&["--jvm-arg", "-Dmode=a b", jacoco, "--workdir", "work", "--engine", engine]);
        assert_mentions(&finished.stdout, &["note: The JaCoCo agent was left out"]);
    }
}
