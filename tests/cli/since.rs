//! `--since`: which code counts as changed, by Git and by old jars.
//! Only today's classes have to be compiled, so most old sources are just text.

use std::fs;
use std::path::PathBuf;

use crate::builds::edit;
use crate::repository::places;
use crate::sandbox::*;
use crate::support::{JUNIT4, KOTLIN_STDLIB, compile_kotlin, compile_snippets, fixture, jars};

const PRICE: &str = "package shop;
public class Price {
    static int net(int gross) {
        return gross - 19;
    }
    static int total(int each, int count) {
        return Math.max(each * count,
            50);
    }
}
";
const SIZE: &str = "package shop;\nclass Size {\n    int twice(int x) { return x * 2; }\n}\n";
const FILE: &str = "src/main/java/shop/Price.java";
const NET: [&str; 1] = ["shop.Price:4"];
const ALL_OF_PRICE: [&str; 2] = ["shop.Price:4", "shop.Price:7"];
const NONE: [&str; 0] = [];

fn classes(options: &[&str]) -> PathBuf {
    compile_snippets(&[("Price.java", PRICE), ("Size.java", SIZE)], &[], options)
}

fn old_price() -> String {
    PRICE.replace("- 19", "- 16")
}

/// Today's classes, and on `main` their sources with `Price` as this file.
fn shop(file: &str, price: &str) -> Sandbox {
    let sandbox = Sandbox::named("grüne läden");
    sandbox.copy(&classes(&[]), "classes");
    sandbox.write(file, price);
    sandbox.write("src/main/java/shop/Size.java", SIZE);
    sandbox.fork();
    sandbox
}

fn since(sandbox: &Sandbox, name: &str) -> Vec<String> {
    sandbox.listed_places(&["--classes", "classes", "--since", name])
}

#[test]
fn methods_count_from_the_merge_base_whether_edited_staged_or_committed() {
    let sandbox = shop(FILE, &old_price());
    sandbox.git("checkout main");
    edit(&sandbox, "src/main/java/shop/Size.java", "* 2", "* 3");
    sandbox.commit();
    sandbox.git("checkout work");
    assert_eq!(since(&sandbox, "main"), NONE);

    sandbox.write(FILE, PRICE);
    for step in ["status", "add --all", "commit --message change"] {
        sandbox.git(step);
        assert_eq!(since(&sandbox, "main"), NET, "after git {step}");
    }
    assert_eq!(since(&sandbox, "HEAD"), NONE);
}

#[test]
fn an_untracked_or_ignored_source_counts_whole_in_a_nested_repository_too() {
    let sandbox = shop("README", "");
    sandbox.write(&format!("nested/{FILE}"), PRICE);
    assert_eq!(since(&sandbox, "main"), ALL_OF_PRICE);
    for step in ["init", "add --all", "commit --message first"] {
        sandbox.git(&format!("-C nested {step}"));
    }
    assert_eq!(since(&sandbox, "main"), ALL_OF_PRICE, "in a nested repository");
    for pattern in ["nested/", "Price.java"] {
        sandbox.write(".git/info/exclude", pattern);
        assert_eq!(since(&sandbox, "main"), ALL_OF_PRICE, "with {pattern} ignored");
        fs::remove_dir_all(sandbox.path("nested/.git")).ok();
    }
}

#[test]
fn an_edit_counts_whatever_the_index_says_about_its_file() {
    for flag in ["--assume-unchanged", "--skip-worktree"] {
        let sandbox = shop(FILE, &old_price());
        sandbox.git(&format!("update-index {flag} {FILE}"));
        assert_eq!(since(&sandbox, "main"), NONE, "{flag}");
        sandbox.write(FILE, PRICE);
        assert_eq!(since(&sandbox, "main"), NET, "{flag}");
    }
}

#[test]
fn a_file_outside_a_sparse_checkout_is_not_deleted() {
    let test = "other/src/test/java/shop/PriceTest.java";
    let sandbox = shop(test, "package shop; class PriceTest { @Test void runs() { Price.net(1); } }");
    sandbox.git("sparse-checkout set src classes");
    assert!(!sandbox.path(test).exists());
    assert_eq!(since(&sandbox, "main"), NONE);
    sandbox.git("sparse-checkout disable");
    fs::remove_file(sandbox.path(test)).unwrap();
    assert_eq!(since(&sandbox, "main"), NET);
}

/// The path, inode, modification time and content of each file and directory.
#[cfg(unix)]
fn snapshot_directory(
    directory: &std::path::Path,
) -> Vec<(PathBuf, u64, std::time::SystemTime, Option<Vec<u8>>)> {
    use std::os::unix::fs::MetadataExt;
    let entries = walkdir::WalkDir::new(directory).sort_by_file_name().into_iter().map(Result::unwrap);
    let describe_entry = |entry: walkdir::DirEntry| {
        let (metadata, content) = (fs::metadata(entry.path()).unwrap(), fs::read(entry.path()).ok());
        (entry.into_path(), metadata.ino(), metadata.modified().unwrap(), content)
    };
    entries.map(describe_entry).collect()
}

#[cfg(unix)]
#[test]
fn the_repository_is_not_written_with_any_configuration() {
    let origin = shop(FILE, &old_price());
    origin.write(FILE, PRICE);
    origin.commit();
    origin.git("config uploadpack.allowFilter true");
    // The clone lacks the old blob of `FILE`, so Git has to fetch it.
    let sandbox = Sandbox::empty();
    let url = format!("file://{}", origin.root.display()).replace(' ', "%20");
    sandbox.git(&format!("clone --filter=blob:none {url} ."));
    sandbox.copy(&classes(&[]), "classes");
    for setting in
        ["diff.autoRefreshIndex", "core.splitIndex", "core.untrackedCache", "fetch.writeCommitGraph"]
    {
        sandbox.git(&format!("config {setting} true"));
    }
    sandbox.git("update-index --split-index");
    // One file has only a new modification time, and one is deleted.
    sandbox.write(FILE, PRICE);
    fs::remove_file(sandbox.path("src/main/java/shop/Size.java")).unwrap();
    fs::remove_file(sandbox.path("classes/shop/Size.class")).unwrap();
    let before = snapshot_directory(&sandbox.path(".git"));
    assert_eq!(since(&sandbox, "origin/main"), NET);
    let after = snapshot_directory(&sandbox.path(".git"));
    let written: Vec<_> =
        after.iter().filter(|entry| !before.contains(entry)).map(|entry| &entry.0).collect();
    assert!(written.is_empty() && after.len() == before.len(), "{written:?}");
}

#[test]
fn a_renamed_file_counts_only_where_it_differs_even_before_git_is_told() {
    let old = "old/größe/Cost.java";
    let sandbox = shop(old, &old_price().replace("Price", "Cost").replace("package shop", "package store"));
    fs::remove_file(sandbox.path(old)).unwrap();
    sandbox.write(FILE, PRICE);
    assert_eq!(since(&sandbox, "main"), NET);
    sandbox.commit();
    assert_eq!(since(&sandbox, "main"), NET);
}

#[test]
fn line_ends_and_the_users_settings_make_no_difference() {
    let sandbox = shop(FILE, &old_price());
    sandbox.write(".gitattributes", "*.java -diff\n");
    for setting in [
        "diff.noprefix true",
        "diff.external false",
        "diff.relative true",
        "color.ui always",
        "core.quotePath true",
    ] {
        sandbox.git(&format!("config {setting}"));
    }
    sandbox.write(FILE, format!("\u{feff}{}\r\n", PRICE.replace('\n', "\r\n")));
    sandbox.write("src/main/java/shop/Size.java", SIZE.replace('\n', "\r\n"));
    for conversion in ["false", "true"] {
        sandbox.git(&format!("config core.autocrlf {conversion}"));
        assert_eq!(since(&sandbox, "main"), NET);
    }
}

#[test]
fn a_method_counts_if_its_signature_changes_or_it_loses_a_line() {
    for old in
        [PRICE.replace("int gross", "long gross"), PRICE.replace("return gross", "gross++;\nreturn gross")]
    {
        let sandbox = shop(FILE, &old);
        sandbox.write(FILE, PRICE);
        assert_eq!(since(&sandbox, "main"), NET);
    }
}

#[test]
fn a_class_without_debug_data_counts_whole() {
    let sandbox = shop(FILE, &old_price());
    sandbox.write(FILE, PRICE);
    sandbox.copy(&classes(&["-g:none"]), "classes");
    assert_eq!(since(&sandbox, "main"), ["shop.Price:null"]);
}

#[test]
fn a_project_in_a_subfolder_is_not_mistaken_for_its_neighbour() {
    let sandbox = Sandbox::empty();
    for project in ["eins", "zwölf"] {
        sandbox.write(&format!("{project}/{FILE}"), old_price());
    }
    sandbox.copy(&classes(&[]), "zwölf/classes");
    sandbox.fork();
    let from_inside = || {
        let mut list = sandbox.command(&["list", "--json", "--classes", "classes", "--since", "main"]);
        let listed = sandbox.expect(0, list.current_dir(sandbox.path("zwölf")).env("GIT_DIR", ".git"));
        places(&serde_json::from_str(&listed.stdout).unwrap())
    };
    sandbox.write(&format!("eins/{FILE}"), PRICE.replace("each * count", "each"));
    assert_eq!(from_inside(), NONE);
    sandbox.write(&format!("zwölf/{FILE}"), PRICE);
    assert_eq!(from_inside(), NET);
}

#[test]
fn a_change_inside_a_submodule_counts() {
    let sandbox = Sandbox::empty();
    sandbox.copy(&classes(&[]), "classes");
    sandbox.write(&format!("inner/{FILE}"), old_price());
    for step in ["init", "add --all", "commit --message first"] {
        sandbox.git(&format!("-C inner {step}"));
    }
    sandbox.fork();
    sandbox.write(&format!("inner/{FILE}"), PRICE);
    assert_eq!(since(&sandbox, "main"), NET);
}

#[test]
fn a_kotlin_file_is_found_outside_the_folder_of_its_package() {
    let sandbox = Sandbox::empty();
    let sources = fixture("traps/kotlin/main");
    // With these libraries, it shares the trap's classes.
    sandbox.copy(&compile_kotlin(&sources, &jars(&[JUNIT4[0], KOTLIN_STDLIB])), "classes");
    let text = fs::read_to_string(sources.join("Basket.kt")).unwrap();
    sandbox.write("some/where/Basket.kt", text.replace("price * count", "price"));
    sandbox.fork();
    sandbox.write("some/where/Basket.kt", &text);
    sandbox.write("trap/Basket.kt", text.replace("package trap", "package other"));
    assert_eq!(since(&sandbox, "main"), ["trap.Basket:10"]);
}

#[test]
fn what_cannot_be_compared_with_is_explained() {
    let sandbox = shop(FILE, &old_price());
    sandbox.write(FILE, PRICE);
    sandbox.commit();
    let refusal = |folder: &str, name: &str| {
        let mut list = sandbox.command(&["list", &format!("--since={name}"), "--classes"]);
        sandbox.expect(2, list.arg(sandbox.path("classes")).current_dir(sandbox.path(folder))).stderr
    };
    assert_mentions(&refusal("", "mian"), &["--since: mian is no jar or folder, and no revision in ROOT"]);
    assert_mentions(&refusal("", "--all"), &["no revision"]);
    assert_mentions(&refusal("", "old.jar"), &["--since: old.jar does not exist"]);

    sandbox.git("clone --no-local --depth 1 --no-single-branch . shallow");
    assert_mentions(&refusal("shallow", "origin/main"), &["no commit in common", "git fetch --unshallow"]);
    assert_mentions(&refusal("shallow", "main"), &["shallow", "Did you mean origin/main?"]);
    assert_mentions(&refusal("shallow", "HEAD~1"), &["fetch-depth: 0"]);

    let outside = Sandbox::new();
    let list = ["list", "--classes", "classes", "--since", "main"];
    assert_mentions(&outside.fail(2, &list), &["main is no jar or folder, and Git cannot look it up"]);
    let without_git = outside.expect(2, outside.command(&list).env("PATH", &outside.root));
    assert_mentions(&without_git.stderr, &["cannot start git"]);
}

#[test]
fn an_old_jar_gives_the_methods_whose_bytecode_differs() {
    let class = |first: &str, limit: u8, step: u8| {
        let source = format!(
            "import java.util.function.IntUnaryOperator;
            class Steps {{ {first}
                IntUnaryOperator same() {{ return x -> x + 100000; }}
                IntUnaryOperator step() {{ return x -> x + {step}; }}
                String label(int x) {{ return \"n\" + (x + 1); }}
                boolean fits(int x) {{ return x < {limit}; }}
                boolean fits(long x) {{ return x < 9; }}
            }}"
        );
        compile("Steps.java", &source)
    };
    let sandbox = Sandbox::empty();
    sandbox.copy(&class("", 5, 1), "old");
    sandbox.write("old.jar", jar(&[entries(&sandbox.path("old"), "")]));
    sandbox.copy(
        &class("\n IntUnaryOperator added() { return x -> (\"m\" + x).length() * 200000; }", 6, 2),
        "classes",
    );
    for old in ["old.jar", "old"] {
        assert_eq!(since(&sandbox, old), ["Steps:3", "Steps:5", "Steps:7"]);
        let methods = sandbox.listed("method", &["--classes", "classes", "--since", old]);
        assert!(!methods.iter().any(|name| name.contains("same")), "{methods:?}");
    }
    assert_eq!(since(&sandbox, "classes"), NONE);
}
