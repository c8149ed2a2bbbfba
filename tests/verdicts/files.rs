//! Tests keep their access to files, and neither they nor their mutants change the user's.

use crate::file_tree::{FileTree, SANDBOXES};
use crate::support;
use crate::trap::{Engine, Trap, scratch, trap};

/// Those in which the kernel also confines native code and child processes.
const CONFINING_SANDBOXES: &[&str] = if cfg!(target_os = "linux") { &["default", "mirror"] } else { &[] };

#[test]
fn tests_read_and_write_under_the_working_directory() {
    for sandbox in SANDBOXES {
        trap("working_directory").env("JARWIN_TEST_SANDBOX", sandbox).check();
    }
}

#[test]
fn mutants_cannot_harm_files_through_the_jdk() {
    check_files_unchanged(&trap("harms_files"), &SANDBOXES);
}

#[test]
fn files_that_the_unmutated_tests_back_up_or_touch_stay_unchanged() {
    check_files_unchanged(&trap("files_used_by_the_baseline"), &SANDBOXES);
}

#[test]
fn mutants_cannot_harm_files_through_a_child_process() {
    check_files_unchanged(&trap("child_harms_files"), CONFINING_SANDBOXES);
}

#[test]
fn a_file_that_a_child_process_deleted_is_there_for_the_next_mutant() {
    check_files_unchanged(&trap("child_shares_files"), CONFINING_SANDBOXES);
}

#[test]
fn mutants_cannot_harm_files_through_native_code() {
    // `java.lang.foreign` is final since JDK 22.
    if support::jdk().version >= 22 {
        check_files_unchanged(&trap("native_code_harms_files"), CONFINING_SANDBOXES);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn tests_that_fail_in_an_overlay_run_in_a_mirror() {
    trap("file_shared_with_a_server").jvm_arg(&format!("-Dtrap.server={}", std::process::id())).check();
}

/// The reference engine runs only in the first sandbox.
fn check_files_unchanged(trap: &Trap, sandboxes: &[&str]) {
    for (index, sandbox) in sandboxes.iter().enumerate() {
        for &engine in Engine::under_test().iter().filter(|&&engine| engine == Engine::Fast || index == 0) {
            eprintln!("{engine:?} engine, sandbox {sandbox}");
            let tree = FileTree::create();
            let trap = tree.configure_trap(trap.clone(), sandbox);
            let run = trap.start_in(engine, &tree.get_working_directory(), scratch()).finish();
            trap.assert_none(&tree.list_differences());
            trap.check_run(&run);
        }
    }
}
