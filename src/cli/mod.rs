//! The process around a command: its options, its outputs and its exit status.

mod drafts;
mod export;
mod monitor;
mod options;
mod output;
mod run;
mod signals;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::error::ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand;
use clap::{CommandFactory, Parser};

use crate::commands::{flag, usage_error};
use crate::report::Status;
use crate::runtime::error::{Error, ErrorKind, Result};
use options::{Action, CommandLine};

const REFUTED: u8 = 1;
const BAD_INPUT: u8 = 2;
const UNDECIDED: u8 = 3;

/// Runs the `markovq` command line on this process's arguments. It takes over the process's
/// signals, thread pool and standard streams, so call it only as the whole of `main`.
pub fn run_command_line() -> ExitCode {
    let outcome = match CommandLine::try_parse() {
        Ok(line) => execute(line),
        Err(error)
            if error.use_stderr() && error.kind() != DisplayHelpOnMissingArgumentOrSubcommand =>
        {
            Err(usage_error(&error))
        }
        Err(help) => help.exit(),
    };
    monitor::hide_progress();
    ExitCode::from(match outcome {
        Ok(Status::Holds) => 0,
        Ok(Status::Refuted) => REFUTED,
        Ok(Status::Undecided) => UNDECIDED,
        Err(error) => complain(&error),
    })
}

fn execute(line: CommandLine) -> Result<Status> {
    line.options.apply_limits()?;
    monitor::start();
    match line.action {
        Action::Ask(command) => {
            let mut answer = command.read(Path::new(""))?;
            line.options
                .digits()?
                .into_iter()
                .for_each(|digits| answer.aim_for_digits(digits));
            run::answer(&*answer, &line.options)
        }
        Action::Appendix(arguments) => run::appendix(&arguments, &line.options),
        Action::Convert(arguments) => export::convert(&arguments, &line.options),
        Action::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CommandLine::command(), "markovq", &mut script);
            output::to_standard_output(|out| out.write_all(&script))?;
            Ok(Status::Holds)
        }
    }
}

/// Writes one line to standard error. If that is closed, the exit status still tells.
fn tell(kind: &str, message: &str) {
    monitor::above_progress(|| {
        drop(writeln!(
            io::stderr(),
            "{kind}: {}",
            crate::report::on_one_line(message)
        ))
    });
}

/// Reports `error`, and gives its exit status.
fn complain(error: &Error) -> u8 {
    tell("error", &error.message(flag));
    match error.kind() {
        ErrorKind::Input | ErrorKind::Io => BAD_INPUT,
        _ => UNDECIDED,
    }
}
