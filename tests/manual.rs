//! Runs the `console` examples of the README and the docs.

use std::path::Path;

#[test]
fn the_examples_print_what_they_show() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let scratch = tempfile::tempdir().unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(project.join("data"), scratch.path().join("data")).unwrap();
    std::env::set_current_dir(scratch.path()).unwrap();
    trycmd::TestCases::new()
        .register_bin("markovq", Path::new(env!("CARGO_BIN_EXE_markovq")))
        .register_bin(
            "markovq-check",
            Path::new(env!("CARGO_BIN_EXE_markovq-check")),
        )
        .case(project.join("README.md"))
        .case(project.join("docs/*.md"));
}
