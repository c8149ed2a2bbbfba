//! A seeded property test of the sandboxes: generated file operations give the results of a plain JVM, each mutant
//! gets the verdict of a plain JVM, and no real file changes, whether a mutant exits or Jarwin gets SIGKILL.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::file_tree::{DIRECTORIES, FILE_NAMES, FileTree, SANDBOXES};
use crate::support;
use crate::trap::{Engine, Trap, happens_within, scratch, trap};

/// `JARWIN_TEST_SEEDS` asks for more.
const DEFAULT_SEED_COUNT: u64 = 2;
const OPERATION_COUNT: usize = 60;
const MUTATED_METHODS: [&str; 3] = ["first", "second", "third"];
/// The cases of `Interpreter.java`.
const OPERATIONS: [&str; 19] = [
    "write",
    "append",
    "io-write",
    "io-truncate",
    "io-create",
    "delete",
    "io-delete",
    "delete-tree",
    "move",
    "io-rename",
    "copy",
    "mkdir",
    "io-mkdir",
    "symlink",
    "chmod",
    "touch",
    "io-read",
    "io-list",
    "describe",
];

#[test]
fn generated_file_operations_match_a_plain_run_and_change_no_real_file() {
    let seed_count = std::env::var("JARWIN_TEST_SEEDS").map_or(DEFAULT_SEED_COUNT, |it| it.parse().unwrap());
    for seed in 0..seed_count {
        let directory = scratch();
        fs::create_dir(directory.path().join("signals")).unwrap();
        fs::write(directory.path().join("script"), generate_script(seed)).unwrap();
        let trap = trap("generated_file_operations");
        let expected = run_in_plain_jvm(&trap, directory.path(), "none");
        let is_killed = MUTATED_METHODS.map(|it| run_in_plain_jvm(&trap, directory.path(), it) != expected);
        fs::write(directory.path().join("expected"), expected).unwrap();
        let trap = trap.jvm_arg(&format!("-Dtrap.script={}", directory.path().display()));
        for sandbox in SANDBOXES {
            eprintln!("seed {seed}, sandbox {sandbox}");
            let tree = FileTree::create();
            let trap = tree.configure_trap(trap.clone(), sandbox);
            let run = trap.start_in(Engine::Fast, &tree.get_working_directory(), scratch()).finish();
            trap.check_run(&run);
            let mutants = run.report().mutants;
            let is_detected = |method| mutants.iter().any(|it| it.method == method && it.is_detected());
            assert_eq!(MUTATED_METHODS.map(is_detected), is_killed);
            kill_during_script(&trap, &tree, &directory.path().join("signals"));
            trap.assert_none(&tree.list_differences());
        }
    }
}

fn generate_script(seed: u64) -> String {
    let random = &mut StdRng::seed_from_u64(seed);
    let mut lines = Vec::new();
    for _ in 0..OPERATION_COUNT {
        let condition =
            if random.random_bool(0.85) { "always" } else { MUTATED_METHODS.choose(random).unwrap() };
        let operation = OPERATIONS.choose(random).unwrap();
        lines.push(format!("{condition} {operation} {} {}", generate_path(random), generate_path(random)));
    }
    let conditions = MUTATED_METHODS.into_iter().chain(["exit", "pause"]);
    for condition in conditions {
        let line = format!("{condition} delete-tree {} -", generate_path(random));
        lines.insert(random.random_range(0..lines.len()), line);
    }
    // The other directories are left out, so that a mutant can change them and survive.
    lines.push("always describe /project -".to_owned());
    lines.join("\n")
}

/// A path that starts with a slash is absolute, below the root of the tree. The others start at `project`.
fn generate_path(random: &mut StdRng) -> String {
    let directory = *DIRECTORIES.choose(random).unwrap();
    let directory = match random.random_range(0..4) {
        0 if directory == "documents" => "link-to-documents".to_owned(),
        0 | 1 => directory.strip_prefix("project/").map_or_else(|| format!("../{directory}"), str::to_owned),
        _ => format!("/{directory}"),
    };
    match random.random_range(0..12) {
        0 => directory,
        1..=3 => format!("{directory}/new"),
        4 => format!("{directory}/new/a"),
        _ => format!("{directory}/{}", FILE_NAMES.choose(random).unwrap()),
    }
}

/// Returns the results of the script on a tree of its own.
fn run_in_plain_jvm(trap: &Trap, script_directory: &Path, mutated_method: &str) -> String {
    let (classes, tests, libraries) = trap.build();
    let tree = FileTree::create();
    let mut command = support::jdk().tool("java");
    command.current_dir(tree.get_working_directory()).args(tree.list_jvm_arguments());
    command
        .arg(format!("-Dtrap.script={}", script_directory.display()))
        .arg(format!("-Dtrap.mutant={mutated_method}"));
    command.arg("-cp").arg(support::classpath(&[libraries, vec![classes, tests]].concat()));
    support::succeed(command.arg("trap.ScriptTest"))
}

fn kill_during_script(trap: &Trap, tree: &FileTree, signal_directory: &Path) {
    let trap = trap
        .clone()
        .jvm_arg("-Dtrap.pauses=true")
        .arg(&format!("--allow-write={}", signal_directory.display()));
    let mut running = trap.start_in(Engine::Fast, &tree.get_working_directory(), scratch());
    let has_paused =
        happens_within(Duration::from_secs(120), || fs::remove_file(signal_directory.join("paused")).is_ok());
    running.child.kill().unwrap();
    let output = running.output();
    assert!(has_paused, "{output}");
}
