use sha2::{Digest, Sha256};

use crate::support::{project, run};

#[test]
fn every_known_value_holds() {
    let mut reader = csv::Reader::from_path(project("data/known-values.csv")).unwrap();
    let records: Vec<(String, i32, String, String)> =
        reader.deserialize().map(Result::unwrap).collect();
    assert!(records.len() > 100);
    for group in records.chunk_by(|one, other| one.0 == other.0) {
        let (command, status, ..) = &group[0];
        let names: String = group
            .iter()
            .map(|(_, _, name, _)| format!(" --get '{name}'"))
            .collect();
        let out = run(&format!("{command}{names}")).ends(*status);
        assert_eq!(out.lines().count(), group.len());
        for ((_, _, name, expected), line) in group.iter().zip(out.lines()) {
            let hash = format!("sha256:{:x}", Sha256::digest(line));
            assert!(expected == line || *expected == hash, "{command}: {name}");
        }
    }
}
