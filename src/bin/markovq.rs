//! The markovq command line.

fn main() -> std::process::ExitCode {
    markovq::run_command_line()
}
