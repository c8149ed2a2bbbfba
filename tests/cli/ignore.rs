//! Leaving code out: the ignore file as its code is edited,
//! and methods and classes by name and by annotation.

use std::fs;

use insta::assert_snapshot;
use jarwin::ignore::IgnoreFile;
use jarwin::mutation::{self, Hierarchy, Mutant};
use jarwin::project::{Codebase, Layout};

use crate::sandbox::*;
use crate::support::compile_snippets;

#[test]
fn an_ignored_mutant_leaves_the_score_until_its_code_changes() {
    let sandbox = Sandbox::new();
    let file = || fs::read_to_string(sandbox.path("jarwin-ignore.toml")).unwrap();
    sandbox.run(&[]);
    let id = sandbox.id_of("boundary");
    sandbox.succeed(&["ignore", &id[..8], "--reason", "nobody is 18"]);
    assert_snapshot!("file", file());

    // As a user on Windows would annotate it. A second reason replaces the first, and nothing else.
    let annotated =
        format!("{}# Agreed in review.\n", file().replace("18\"\n", "18\" # really\n")).replace('\n', "\r\n");
    sandbox.write("jarwin-ignore.toml", format!("\u{FEFF}{annotated}"));
    sandbox.succeed(&["ignore", &id, "--reason", "no one is 18"]);
    assert_eq!(file(), annotated.replace("nobody", "no one"));
    assert_mentions(&sandbox.run(&[]).stdout, &["Score    100.0%", "1 equivalent"]);
    assert_eq!(sandbox.report().mutants[0].detail.as_deref(), Some("Ignored: no one is 18"));

    let killed =
        sandbox.succeed(&["ignore", &sandbox.id_of("return-empty"), "--reason", "a \"quote\"\n[[ignore]]"]);
    assert_mentions(&killed.stderr, &["hardly equivalent"]);
    assert!(
        file().starts_with(&annotated.replace("nobody", "no one"))
            && !file().replace("\r\n", "").contains('\n')
    );

    sandbox.copy(&compile("Age.java", &AGE.replace("18", "21")), "classes");
    assert_mentions(
        &sandbox.run(&[]).stdout,
        &["note: jarwin-ignore.toml:5: the entry for app.Age (`years >= 18`", "is stale"],
    );
    assert_eq!(sandbox.verdicts(), ["equivalent", "killed", "survived"]);

    sandbox.write("jarwin-ignore.toml", file().replacen("reason =", "raeson =", 1));
    assert_mentions(&sandbox.fail(2, &RUN), &["jarwin-ignore.toml", "line 11", "`reason`"]);
}

#[cfg(unix)]
#[test]
fn concurrent_calls_keep_every_entry_the_mode_and_a_symbolic_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = &Sandbox::new();
    sandbox.run(&["--operators", "all", "--sample", "1"]);
    let target = sandbox.path("shared/ignore.toml");
    fs::create_dir(sandbox.path("shared")).unwrap();
    symlink("shared/ignore.toml", sandbox.path("jarwin-ignore.toml")).unwrap();
    let ids: Vec<_> = sandbox.report().mutants.into_iter().map(|mutant| mutant.id).take(7).collect();
    // The link's target does not exist yet.
    sandbox.succeed(&["ignore", &ids[0], "--reason", "first"]);
    fs::set_permissions(&target, fs::Permissions::from_mode(0o660)).unwrap();
    std::thread::scope(|scope| {
        for id in &ids[1..] {
            scope.spawn(move || sandbox.succeed(&["ignore", id, "--reason", "concurrent"]));
        }
    });
    assert_eq!(fs::read_to_string(&target).unwrap().matches("[[ignore]]").count(), 7);
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o660);
    assert!(sandbox.path("jarwin-ignore.toml").is_symlink());
    assert_eq!(fs::read_dir(sandbox.path("shared")).unwrap().count(), 1);
}

/// Bodies of one method before and after an edit. `/*!*/` marks the line of the ignored mutant. Where the second
/// body has no mark, the entry must be stale.
const EDITS: &[(&str, &str)] = &[
    ("a();\n/*!*/ b();\nc();", "int x = n * 2;\nif (x > 9) c();\na();\n/*!*/ b();\nc();"),
    ("a();\n/*!*/ b();\nc();", "a();\nc();\n/*!*/ b();\nc();"),
    ("a();\n/*!*/ b();\nc();", "a();\nc();"),
    ("a();\n/*!*/ b();\nc();", "b();\na();\n/*!*/ b();\nc();"),
    ("if (n > 0)\n/*!*/ b();\na();", "if (n > 0)\na();\nif (n > 5)\nb();\nc();"),
    ("a();\nb();\nc();\n/*!*/ b();", "n++;\na();\nb();\nc();\n/*!*/ b();"),
    ("a();\n/*!*/ b();\na();\nb();\na();", "a();\nb();\na();"),
    ("a();\n/*!*/ b();\nc();\nb();", "c();\nb();\na();\nb();"),
    ("Runnable r = () -> {\n/*!*/ b(); };", "Runnable q = () -> a();\nRunnable r = () -> {\n/*!*/ b(); };"),
    (
        "new Thread() { public void run() {\n/*!*/ b(); } };",
        "new Thread() { public void run() { b(); c(); } };\nnew Thread() { public void run() {\n/*!*/ b(); } };",
    ),
];

#[test]
fn an_entry_follows_its_mutant_through_edits_or_goes_stale() {
    // Each side is one file with a class for each edit, so that javac starts only twice.
    let [(old_marks, old), (new_marks, new)] = [0, 1].map(|side| {
        let class = |(number, bodies): (usize, &(&str, &str))| {
            let body = [bodies.0, bodies.1][side];
            format!("class E{number} extends Calls {{ void m(int n) {{\n{body}\n}} }}\n")
        };
        let classes: String = EDITS.iter().enumerate().map(class).collect();
        let source = classes + "class Calls { static void a() {} static void b() {} static void c() {} }";
        let marks: Vec<_> =
            (1..).zip(source.lines()).filter(|(_, line)| line.contains("/*!*/")).map(|it| it.0).collect();
        let layout = Layout { classes: vec![compile("Edits.java", &source)], ..Layout::default() };
        (marks, Codebase::read(vec![layout], 8).unwrap())
    });
    let find = |code: &Codebase, operators: &str| {
        mutation::find(&code.around(None), &Hierarchy::default(), &operators.parse().unwrap()).unwrap()
    };
    let line = |mutant: &Mutant| mutant.line.unwrap();

    let mut file = IgnoreFile::read(&Sandbox::empty().path("ignore.toml")).unwrap();
    for mutant in find(&old, "remove-void-call").iter().filter(|it| old_marks.contains(&line(it))) {
        file = file.with(mutant, &old, "a reason").unwrap();
    }
    for (code, marks) in [(&old, &old_marks), (&new, &new_marks)] {
        let (ignored, mut mutants) = (file.resolve(code), find(code, "default"));
        ignored.mark(&mut mutants);
        let mut lines: Vec<_> = mutants
            .iter()
            .filter(|it| it.equivalent.as_deref() == Some("Ignored: a reason"))
            .map(line)
            .collect();
        lines.sort();
        assert_eq!((&lines, ignored.notes.len()), (marks, EDITS.len() - marks.len()), "{:#?}", ignored.notes);
    }
}

#[test]
fn methods_and_classes_are_left_out_with_all_that_is_written_in_them() {
    let source = "package getters;
        @interface Boring {}
        @interface DoNotMutate {}
        class Shop {
            int getSize() { return 1; }
            int kept() { return 2; }
            java.util.function.IntSupplier viaReference() { return this::kept; }
            @DoNotMutate int marked() { return 3; }
            @Boring Object deferred() {
                java.util.function.IntSupplier lambda = () -> 4;
                return new Object() { int anonymous() { return 5; } };
            }
            @Boring static class Dto { int outer() { return 6; } class In { int inner() { return 7; } } }
        }";
    let sandbox = Sandbox::empty();
    sandbox.copy(&compile_snippets(&[("Shop.java", source)], &[], &[]), "classes");
    let left =
        |options: &[&str]| sandbox.listed("method", &[&["--classes", "classes"], options].concat()).join(" ");
    assert_eq!(left(&[]), "anonymous deferred getSize inner kept lambda$deferred$0 outer viaReference");
    assert_eq!(left(&["--exclude-annotated", "@Boring"]), "getSize kept viaReference");
    let methods = ["get*", "Shop.deferred", "getters.Shop#viaReference", "Dto.outer"]
        .map(|it| ["--exclude-methods", it]);
    assert_eq!(left(methods.as_flattened()), "inner kept");
    let idle = sandbox.succeed(&["list", "--classes", "classes", "--exclude-annotated", "Override"]);
    assert_mentions(&idle.stderr, &["No annotation matches 'Override'", "SOURCE retention"]);
}
