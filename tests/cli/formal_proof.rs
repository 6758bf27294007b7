use markovq::Rational;

use crate::support::{project, run, unwrapped};

#[test]
fn the_values_in_the_coq_proof_are_the_tools() {
    let mut file =
        String::from("(* Generated from markovq's output. The tests keep it current. *)\n");
    file += "From Coq Require Import List QArith.\nImport ListNotations.\n";
    for (squares, dice) in [(4, "1d2"), (40, "2d6")] {
        let names: String = (0..squares)
            .map(|square| format!(" --get pi[{square}]"))
            .collect();
        let shares = run(&format!(
            "monopoly stationary --squares {squares} --dice {dice}{names}"
        ))
        .ends(0);
        let line = |share: Rational| format!("  {} # {}", share.numer(), share.denom());
        let lines: Vec<String> = shares
            .lines()
            .map(|share| line(share.parse().unwrap()))
            .collect();
        file += &format!(
            "\nDefinition shares_{squares}_{dice} : list Q := [\n{}\n].\n",
            lines.join(";\n")
        );
    }
    let stored = std::fs::read_to_string(project("proofs/coq/Values.v")).unwrap();
    assert!(stored == file, "proofs/coq/Values.v should be:\n{file}");
}

#[test]
fn the_verdict_says_what_is_machine_checked() {
    let verdict =
        |dice: &str| unwrapped(&run(&format!("conjecture --squares 40 --dice {dice}")).out);
    assert!(
        verdict("2d6").contains("machine-checked in Coq") && !verdict("2d6").contains("A face 0")
    );
    assert!(verdict("d{0,1,2}").contains("A face 0"));
    assert!(!verdict("d{3,6}").contains("machine-checked"));
}
