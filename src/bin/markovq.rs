//! The markovq command line.

#[global_allocator]
static ALLOCATOR: markovq::CommandLineAllocator = markovq::CommandLineAllocator;

fn main() -> std::process::ExitCode {
    markovq::run_command_line()
}
