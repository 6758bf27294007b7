//! Checks a markovq certificate, without the solver and without GMP.

use std::io::{self, Read, Write};
use std::process::ExitCode;

const USAGE: &str = "\
usage: markovq-check CERTIFICATE

Checks a certificate (- reads standard input) and prints what it proves.
Exit status: 0 accepted, 1 rejected, 2 malformed or unreadable, 3 past the checker's limits.";

fn main() -> ExitCode {
    let (status, text) = run().map_or_else(
        |(status, text)| (status, format!("error: {text}")),
        |text| (0, text),
    );
    // The status is the verdict, whether or not anyone is still reading.
    let _ = if status == 0 {
        writeln!(io::stdout(), "{text}")
    } else {
        writeln!(io::stderr(), "{text}")
    };
    status.into()
}

fn run() -> Result<String, (u8, String)> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [argument] = &arguments[..] else {
        return Err((
            2,
            "name one certificate, as in: markovq-check proof.json".into(),
        ));
    };
    let mut certificate = Vec::new();
    let read = match argument.to_str() {
        Some("-h" | "--help") => return Ok(USAGE.into()),
        Some("-V" | "--version") => {
            return Ok(format!("markovq-check {}", env!("CARGO_PKG_VERSION")));
        }
        Some("-") => io::stdin().read_to_end(&mut certificate),
        _ => std::fs::File::open(argument).and_then(|mut file| file.read_to_end(&mut certificate)),
    };
    read.map_err(|cause| (2, format!("cannot read {}: {cause}", argument.display())))?;
    let verdict = markovq::check::verify(&certificate)
        .map_err(|rejection| (rejection.exit_status(), rejection.to_string()))?;
    Ok(format!(
        "The certificate holds.\n{}",
        verdict.statements().join("\n")
    ))
}
