use std::process::Stdio;

use crate::support::Folder;

#[test]
fn the_extension_suggests_the_format() {
    let folder = Folder::new();
    for (name, start) in [
        ("a.JSON", "{"),
        ("a.csv", "square,"),
        ("a.md", "# "),
        ("a.tex", "% "),
        ("a", "Monopoly"),
    ] {
        assert_eq!(
            folder
                .run(&format!("monopoly stationary -o {name}"))
                .ends(0),
            ""
        );
        assert!(folder.read(name).starts_with(start), "{name}");
    }
    folder
        .run("monopoly stationary -o b.csv --format json")
        .ends(0);
    assert!(folder.read("b.csv").starts_with('{'));
}

#[test]
fn a_failed_run_leaves_its_files_as_they_were() {
    let folder = Folder::new();
    folder.write("kept", "old");
    folder
        .run("monopoly regions --squares 10^18 --get upper -o kept --certificate new")
        .fails(3, "enclosed");
    folder
        .run("monopoly regions -o kept --certificate missing/new")
        .fails(2, "missing/new");
    folder
        .run("monopoly regions -o kept --certificate ./kept")
        .fails(2, "two outputs");
    folder.run("monopoly regions -o .").fails(2, "cannot write");
    assert_eq!(
        (folder.names(), folder.read("kept")),
        (vec!["kept".into()], "old".into())
    );
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_its_file_as_it_was() {
    let folder = Folder::new();
    folder.write("kept.csv", "old");
    let mut child = folder
        .command("monopoly stationary --squares 8192 --method elimination -o kept.csv")
        .spawn()
        .unwrap();
    while folder.names().len() == 1 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    crate::support::interrupt(&child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(
        (folder.names(), folder.read("kept.csv")),
        (vec!["kept.csv".into()], "old".into())
    );
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_and_permissions_are_kept() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    folder.write("real", "old");
    std::fs::set_permissions(folder.path("real"), PermissionsExt::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("real", folder.path("link")).unwrap();
    folder.run("monopoly regions --get jail -o link").ends(0);
    assert_eq!(folder.read("real"), "1/20\n");
    assert_eq!(
        folder.path("real").metadata().unwrap().permissions().mode() & 0o777,
        0o640
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    let mut command = folder.command("monopoly stationary --squares 1024 --format csv");
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
