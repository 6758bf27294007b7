//! Limits on time, and on the memory that the system grants.

use crate::support::{Folder, run};

/// It would take days.
const ENDLESS: &str = "monopoly stationary --squares 8000 --dice 3d6 --method elimination";

#[test]
fn work_past_the_time_limit_ends_with_exit_3_and_no_file() {
    let folder = Folder::new();
    for command in [
        ENDLESS.to_string(),
        format!("verify --run '{ENDLESS}' --holds 'upper > 0'"),
    ] {
        folder
            .run(&format!("{command} --max-time 0.2 -o out.json"))
            .fails(3, "0.2 s; ask for less or raise --max-time");
        assert_eq!(folder.names(), [""; 0]);
    }
}

#[test]
fn a_time_limit_is_a_positive_number() {
    for seconds in ["0", "-1", "soon", "nan"] {
        run(&format!("ladders length --max-time {seconds}")).fails(2, "seconds");
    }
    let jail = run("monopoly regions --get jail --max-time 1e300").ends(0);
    assert_eq!(jail, "1/20\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_the_address_space_gives_exit_3_and_leaves_no_draft() {
    let folder = Folder::new();
    let limited = |arguments: &str| {
        let script = format!("ulimit -v 120000; exec \"$0\" {arguments} --threads 2");
        std::process::Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_markovq")])
            .current_dir(folder.path(""))
            .output()
            .unwrap()
    };
    assert_eq!(limited("monopoly regions --get jail").stdout, b"1/20\n");
    // The first runs out in GMP, and the second in Rust's own allocations.
    for work in [
        "monopoly stationary --squares 2^14 --dice 3d6",
        "ladders length --board empty --squares 1000000",
    ] {
        let output = limited(&format!("{work} --max-memory 1TB -o out.json"));
        let error = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(3), "{error}");
        assert!(error.starts_with("error: the system has no more memory"));
        assert_eq!(folder.names(), [""; 0]);
    }
}
