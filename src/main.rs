//! The `nocomm` command.

fn main() -> std::process::ExitCode {
    nocomm::cli::main()
}
