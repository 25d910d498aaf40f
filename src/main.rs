//! The `kibitzer` command.

fn main() -> std::process::ExitCode {
    kibitzer::run(kibitzer::Registry::default())
}
