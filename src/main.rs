//! The `jarwin` binary. All of it lives in the library.

fn main() -> std::process::ExitCode {
    jarwin::cli::main()
}
