//! Mutants that never end, or that end the JVM.
//! Each gets its verdict, and the run goes on.

use crate::support::files_under;
use crate::trap::{trap, traps};

traps! {
    a_loop_that_ends_by_the_size_of_its_buffer_is_no_runaway => trap("growing_buffer");
    endless_loops_in_the_project_and_the_test_time_out => trap("endless_loop");
    loops_that_catch_everything_or_run_elsewhere_time_out => trap("stubborn_loop");
    a_loop_a_thousand_times_longer_survives => trap("longer_loop");
    a_counter_that_ends_by_wrapping_around_times_out => trap("wrapping_counter");
    a_lost_unlock_times_out => trap("lost_unlock");
    a_lost_count_down_times_out => trap("lost_count_down");
    a_long_sleep_times_out => trap("long_sleep");
    a_read_of_standard_input_times_out => trap("reads_stdin");
    a_loop_inside_the_jdk_times_out => trap("loop_in_the_jdk");
    a_kill_is_kept_when_the_run_blocks_afterwards => trap("kill_then_block");
    an_exit_a_halt_and_a_fault_crash_and_name_the_test => trap("ends_the_jvm");
    an_exhausted_heap_crashes_and_names_the_test => trap("exhausts_the_heap").jvm_arg("-Xmx64m");
    a_stack_overflow_kills_unless_it_is_swallowed => trap("runaway_recursion");
    a_thread_left_behind_changes_no_verdict => trap("thread_left_behind");
}

#[test]
fn a_flood_of_output_is_judged_and_not_kept() {
    for run in trap("floods_the_output").check() {
        let files = files_under(run.scratch.path());
        let bytes: u64 = files.iter().map(|file| file.metadata().unwrap().len()).sum();
        assert!(bytes < 2 << 20, "the {:?} engine left {bytes} bytes of output and results", run.engine);
    }
}
