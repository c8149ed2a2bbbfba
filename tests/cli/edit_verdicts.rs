//! Edits whose effect on verdicts is indirect. Runs with `--since` and with the cache are compared with full runs.
//! In a file, `«old¦new»` gives the text before and after the edit, and an empty file does not exist.

use std::collections::BTreeMap;
use std::fs;

use crate::sandbox::*;
use crate::support::{JUNIT4, compile_snippets, jars};

/// The status of each mutant, by its class, method, operator and id.
type Verdicts = BTreeMap<String, String>;

/// Files under `main/` and `test/`. A Java file has the body of its class, and one under `lib/` is a dependency.
struct Edit(&'static [(&'static str, &'static str)]);

impl Edit {
    fn list_files(&self, directory: &str, version: usize) -> Vec<(String, String)> {
        let render = |&(path, template): &(&str, &str)| {
            let name = path.strip_prefix(directory)?.trim_start_matches('/');
            let parts = template.split(['«', '»']).enumerate();
            let text: String =
                parts.map(|(index, part)| part.split('¦').nth(index % 2 * version).unwrap()).collect();
            let (package, imports) = match directory {
                "test" => ("app", "import org.junit.*; import static org.junit.Assert.*;"),
                "main" => ("app", ""),
                _ => ("library", ""),
            };
            (!text.is_empty()).then(|| match name.ends_with(".java") {
                true => (format!("{package}/{name}"), format!("package {package};\n{imports}\n{text}")),
                false => (name.to_owned(), text),
            })
        };
        self.0.iter().filter_map(render).collect()
    }

    /// Writes the sources of `version` and compiles them.
    fn check_out(&self, sandbox: &Sandbox, version: usize) {
        let mut classpath = jars(JUNIT4);
        sandbox.add_libraries(&classpath);
        for (directory, output) in [("lib", "library"), ("main", "classes"), ("test", "tests")] {
            let files = self.list_files(directory, version);
            if files.is_empty() {
                continue;
            }
            let texts: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
            let classes = compile_snippets(&texts, &classpath, &[]);
            if directory == "lib" {
                sandbox.write("lib/library.jar", jar(&[entries(&classes, "")]));
            } else {
                for stale in [output, &format!("src/{directory}")] {
                    fs::remove_dir_all(sandbox.path(stale)).ok();
                }
                sandbox.copy(&classes, output);
                for (name, text) in &files {
                    let kind = if name.ends_with(".java") { "java" } else { "resources" };
                    sandbox.write(&format!("src/{directory}/{kind}/{name}"), text);
                }
            }
            classpath.push(classes);
        }
    }

    /// Applies the edit, and returns the sandbox with the verdicts of full runs before and after it.
    fn apply(&self) -> (Sandbox, Verdicts, Verdicts) {
        let sandbox = Sandbox::empty();
        self.check_out(&sandbox, 0);
        sandbox.fork();
        sandbox.write(".git/info/exclude", "old-*");
        let before = run_for_verdicts(&sandbox, &[]);
        sandbox.copy(&sandbox.path("classes"), "old-classes");
        sandbox.copy(&sandbox.path("tests"), "old-tests");
        self.check_out(&sandbox, 1);
        // One worker runs the whole baseline, and so has all the state that earlier tests leave.
        let after = run_for_verdicts(&sandbox, &["--no-cache", "--jobs=1"]);
        assert!(after.iter().any(|(id, status)| before.get(id) != Some(status)), "no verdict has changed");
        (sandbox, before, after)
    }

    /// No class named `Unrelated` may be selected.
    fn check_since(&self) {
        let (sandbox, before, after) = self.apply();
        for since in [&["--since=main"][..], &["--since=old-classes", "--since=old-tests"]] {
            let selected = run_for_verdicts(&sandbox, &[since, &["--no-cache"]].concat());
            for (id, status) in &after {
                let is_required = before.get(id) != Some(status);
                let actual = selected.get(id).or((!is_required).then_some(status));
                assert_eq!(actual, Some(status), "{id} with {since:?}");
            }
            assert!(!selected.keys().any(|id| id.contains("Unrelated")), "{since:?}: {selected:?}");
        }
    }

    fn check_cache(&self) {
        let (sandbox, _, after) = self.apply();
        assert_eq!(run_for_verdicts(&sandbox, &[]), after);
    }
}

fn run_for_verdicts(sandbox: &Sandbox, options: &[&str]) -> Verdicts {
    sandbox.run(options);
    let mutants = sandbox.report().mutants.into_iter();
    mutants.map(|it| (format!("{}.{} {} {}", it.class, it.method, it.operator, it.id), it.status)).collect()
}

const UNRELATED: (&str, &str) =
    ("main/Unrelated.java", "class Unrelated { static int negate(int x) { return -x; } }");
const UNRELATED_TEST: (&str, &str) = (
    "test/UnrelatedTest.java",
    "public class UnrelatedTest { @Test public void negates() { assertEquals(-1, Unrelated.negate(1)); } }",
);
const SUM: (&str, &str) = ("main/Sum.java", "class Sum { static int add(int a, int b) { return a + b; } }");

#[test]
fn since_evaluates_the_code_that_leaks_state_to_a_deleted_test() {
    Edit(&[
        UNRELATED,
        UNRELATED_TEST,
        (
            "main/Locks.java",
            "class Locks { static final java.util.Set<String> HELD = new java.util.HashSet<>();
                static void use(String name) { HELD.add(name); release(); }
                static void release() { HELD.clear(); } }",
        ),
        ("test/ATest.java", "public class ATest { @Test public void uses() { Locks.use(\"a\"); } }"),
        (
            "test/BTest.java",
            "«public class BTest { @Test public void isFree() { assertEquals(0, Locks.HELD.size()); } }¦»",
        ),
    ])
    .check_since();
}

#[test]
fn since_evaluates_a_disabled_test_next_to_edited_code() {
    Edit(&[
        UNRELATED,
        UNRELATED_TEST,
        SUM,
        ("main/Limit.java", "class Limit { static int get(int x) { return x * «2¦3»; } }"),
        ("test/SumTest.java", "«¦@Ignore» public class SumTest { @Test public void adds() { assertEquals(3, Sum.add(1, 2)); } }"),
    ])
    .check_since();
}

#[test]
fn since_starts_an_earlier_test_that_sets_a_default_of_a_library() {
    Edit(&[
        ("lib/Style.java", "public class Style { static String prefix = \"> \";
            public static void reset() { prefix = \"\"; } public static String format(String text) { return prefix + text; } }"),
        (
            "main/Title.java",
            "class Title { static String of(String name) {
                    StringBuilder text = new StringBuilder(library.Style.format(name));
                    «¦strip(text);»
                    return text.toString(); }
                static void strip(StringBuilder text) { text.delete(0, text.indexOf(\" \") + 1); } }",
        ),
        ("test/ATest.java", "public class ATest { @Test public void resets() { library.Style.reset(); } }"),
        ("test/TitleTest.java", "public class TitleTest { @Test public void isPlain() { assertEquals(\"a\", Title.of(\"a\")); } }"),
    ])
    .check_since();
}

#[test]
fn since_starts_an_earlier_test_that_configures_the_jdk() {
    Edit(&[
        ("main/Login.java", "class Login { static int count(int x) { return x «*¦+» (java.net.CookieHandler.getDefault() == null ? 0 : 1); } }"),
        ("test/ATest.java", "public class ATest { @Test public void sets() { java.net.CookieHandler.setDefault(new java.net.CookieManager()); } }"),
        ("test/LoginTest.java", "public class LoginTest { @Test public void counts() { assertTrue(Login.count(1) > 0); } }"),
    ])
    .check_since();
}

#[test]
fn since_evaluates_every_test_that_can_read_a_changed_resource() {
    Edit(&[
        UNRELATED,
        UNRELATED_TEST,
        SUM,
        ("test/addend.txt", "«7¦0»"),
        ("test/ATest.java", "public class ATest { @Test public void exists() { assertNotNull(ATest.class.getResource(\"/addend.txt\")); } }"),
        (
            "test/SumTest.java",
            "public class SumTest { @Test public void adds() {
                int addend = new java.util.Scanner(SumTest.class.getResourceAsStream(\"/ADDEND.TXT\".toLowerCase())).nextInt();
                assertEquals(1 + addend, Sum.add(1, addend)); } }",
        ),
    ])
    .check_since();
}

#[test]
fn since_evaluates_what_a_later_test_does_with_the_state_of_an_edited_one() {
    Edit(&[
        UNRELATED,
        UNRELATED_TEST,
        SUM,
        ("test/ATest.java", "public class ATest { @Test public void sets() { System.setProperty(\"addend\", \"«7¦0»\"); } }"),
        ("test/SumTest.java", "public class SumTest { @Test public void adds() { assertTrue(Sum.add(1, Integer.getInteger(\"addend\", 0)) > 0); } }"),
    ])
    .check_since();
}

#[test]
fn since_evaluates_what_a_later_test_does_with_the_state_of_a_new_one() {
    Edit(&[
        ("lib/Options.java", "public class Options { static int addend = 7;
            public static void clear() { addend = 0; } public static int getAddend() { return addend; } }"),
        SUM,
        ("test/ATest.java", "«¦public class ATest { @Test public void clears() { library.Options.clear(); } }»"),
        ("test/SumTest.java", "public class SumTest { @Test public void adds() { assertTrue(Sum.add(1, library.Options.getAddend()) > 0); } }"),
    ])
    .check_since();
}

#[test]
fn since_evaluates_the_subclasses_of_a_weakened_base_class() {
    Edit(&[
        UNRELATED,
        UNRELATED_TEST,
        SUM,
        ("test/Base.java", "public abstract class Base { abstract int compute(); @Test public void isThree() { «assertEquals(3, compute());¦» } }"),
        ("test/SumTest.java", "public class SumTest extends Base { int compute() { return Sum.add(1, 2); } }"),
    ])
    .check_since();
}

#[test]
fn since_evaluates_what_a_deleted_statement_reached() {
    Edit(&[
        UNRELATED,
        UNRELATED_TEST,
        SUM,
        (
            "main/Checks.java",
            "class Checks { static void check(int x) { if (Sum.add(x, 1) < 1) throw new Error(); } }",
        ),
        ("main/Other.java", "class Other { static void check() { Checks.check(Sum.add(0, 0)); } }"),
        ("main/Order.java", "class Order { static int place(int x) {\n«Checks.check(x);\n¦»return x; } }"),
        (
            "test/OrderTest.java",
            "public class OrderTest { @Test public void places() { assertEquals(1, Order.place(1)); } }",
        ),
    ])
    .check_since();
}

#[test]
fn since_evaluates_the_users_of_a_changed_constant_field_or_result() {
    Edit(&[
        UNRELATED,
        UNRELATED_TEST,
        (
            "main/Fees.java",
            "class Fees {\nstatic final int BASE = «5¦0»;\nstatic final int DERIVED = BASE * 2;\nstatic int extra = «5¦0»;
                static int getTax() { return «5¦0»; }\n}",
        ),
        (
            "main/Bill.java",
            "class Bill {\nstatic int addBase(int x) { return x + Fees.DERIVED; }
                static int addExtra(int x) { return x + Fees.extra; }
                static int addTax(int x) { return x + Fees.getTax(); }\n}",
        ),
        (
            "test/BillTest.java",
            "public class BillTest { @Test public void adds() {
                assertTrue(Bill.addBase(1) > 0 && Bill.addExtra(1) > 0 && Bill.addTax(1) > 0); } }",
        ),
    ])
    .check_since();
}

const LOGGED_SUM: (&str, &str) = (
    "main/Sum.java",
    "class Sum { static final java.util.logging.Logger LOG = java.util.logging.Logger.getLogger(\"sum\");
        static int add(int a) { return a + (LOG.isLoggable(java.util.logging.Level.FINE) ? 7 : 0); } }",
);
const LOGGED_SUM_TEST: (&str, &str) = (
    "test/SumTest.java",
    "public class SumTest { @Test public void adds() { assertTrue(Sum.add(1) > 0); } }",
);

#[test]
fn the_cache_follows_a_log_level_that_an_edited_test_sets() {
    Edit(&[
        LOGGED_SUM,
        LOGGED_SUM_TEST,
        (
            "test/ATest.java",
            "import java.util.logging.*;
            public class ATest { @Test public void sets() { Logger.getLogger(\"\").setLevel(Level.«INFO¦FINE»); } }",
        ),
    ])
    .check_cache();
}

#[test]
fn the_cache_follows_a_log_level_whose_test_moves_behind_its_reader() {
    Edit(&[
        LOGGED_SUM,
        LOGGED_SUM_TEST,
        (
            "test/ATest.java",
            "«import java.util.logging.*;
            public class ATest { @Test public void sets() { Logger.getLogger(\"\").setLevel(Level.FINE); } }¦»",
        ),
        (
            "test/ZTest.java",
            "«¦import java.util.logging.*;
            public class ZTest { @Test public void sets() { Logger.getLogger(\"\").setLevel(Level.FINE); } }»",
        ),
    ])
    .check_cache();
}

#[test]
fn the_cache_follows_unlisted_jdk_state_that_a_new_test_leaves() {
    Edit(&[
        ("main/Sum.java", "class Sum { static int add(int a) { return a + (javax.imageio.ImageIO.getUseCache() ? 7 : 0); } }"),
        LOGGED_SUM_TEST,
        ("test/ATest.java", "«¦public class ATest { @Test public void sets() { javax.imageio.ImageIO.setUseCache(false); } }»"),
    ])
    .check_cache();
}
