use markovq::check::{Rejection, verify};
use markovq::{Integer, Rational};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::support::{Folder, project, seeded, unwrapped};

pub fn certificate(arguments: &str) -> Json {
    let folder = Folder::new();
    let run = folder.run(&format!("{arguments} --certificate proof.json"));
    assert!(folder.path("proof.json").exists(), "{}", run.err);
    serde_json::from_str(&folder.read("proof.json")).unwrap()
}

pub fn check(certificate: &Json) -> Result<String, Rejection> {
    verify(certificate.to_string().as_bytes()).map(|verdict| verdict.statements().join("\n"))
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn certificates_of_random_boards_are_accepted(
        factor in prop::sample::select(&[1, 1, 2, 3][..]),
        faces in prop::collection::vec((0..12u32, 1..9u32), 1..5),
        quarter in 1..40u32,
    ) {
        let face = |(value, weight): &(u32, u32)| format!("{}:{weight}", factor * value);
        let faces: Vec<String> = faces.iter().map(face).collect();
        let board = format!("--squares {} --dice d{{{}}}", 4 * quarter, faces.join(","));
        for command in [
            "monopoly stationary --after 3",
            "monopoly regions",
            "conjecture --formula 1/2",
        ] {
            let verdict = check(&certificate(&format!("{command} {board}")));
            prop_assert!(verdict.is_ok(), "{command} {board}: {verdict:?}");
        }
    }
}

#[test]
fn the_manual_shows_the_certificate_that_it_checks() {
    let read = |path| std::fs::read_to_string(project(path)).unwrap();
    assert!(read("docs/certificates.md").contains(&read("data/examples/ruin-certificate.json")));
}

#[test]
fn both_checkers_say_what_is_proved() {
    let folder = Folder::new();
    folder
        .run("conjecture --squares 2^6..2^10 10^18 --certificate proof.json")
        .ends(0);
    let alone = std::process::Command::new(env!("CARGO_BIN_EXE_markovq-check"))
        .arg(folder.path("proof.json"))
        .output()
        .unwrap();
    assert!(alone.status.success());
    let words = unwrapped(&folder.run("check proof.json").ends(0));
    assert_eq!(words, unwrapped(&String::from_utf8(alone.stdout).unwrap()));
    assert!(words.contains(
        "with the dice 2d6, upper tends to 7/13, which equals (mean / ((min + max) - 1))"
    ));

    folder.write(
        "false.json",
        folder.read("proof.json").replace("\"7/13\"", "\"7/14\""),
    );
    assert!(
        unwrapped(&folder.run("check false.json").ends(1))
            .contains("is 7/13, which is not the claimed 1/2")
    );
    folder.write("cut.json", &folder.read("proof.json")[..1000]);
    folder.run("check cut.json").fails(2, "malformed");
}

/// The JSON pointer of every string, number and truth value.
pub fn leaves(node: &Json, pointer: String) -> Vec<String> {
    match node {
        Json::Object(fields) => fields
            .iter()
            .flat_map(|(key, child)| leaves(child, format!("{pointer}/{key}")))
            .collect(),
        Json::Array(items) => items
            .iter()
            .enumerate()
            .flat_map(|(index, child)| leaves(child, format!("{pointer}/{index}")))
            .collect(),
        _ => vec![pointer],
    }
}

fn number(text: &str) -> Option<Rational> {
    let integer = |part: &str| match part.split_once("0x") {
        Some((sign, digits)) => Integer::from_str_radix(&format!("{sign}{digits}"), 16).ok(),
        None => part.parse().ok(),
    };
    let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
    Some(Rational::from((integer(top)?, integer(bottom)?)))
}

/// Near misses for a leaf. A weaker bound would still be true, so bounds are only tightened.
fn falsehoods(pointer: &str, leaf: &Json, is_bound: bool) -> Vec<Json> {
    let hexadecimal = |value: Rational| {
        json!(format!("{:#x}/{:#x}", value.numer(), value.denom()).trim_end_matches("/0x1"))
    };
    match (leaf, leaf.as_str().and_then(number)) {
        (Json::Bool(truth), _) => vec![json!(!truth)],
        (Json::Number(_), _) if pointer.ends_with("stride") => vec![json!(1)],
        (Json::Number(count), _) => vec![json!(count.as_u64().unwrap() + 1)],
        (_, Some(value)) if is_bound => vec![hexadecimal(value - 1u32)],
        (_, Some(value)) if pointer.ends_with("squares") => [1u32, 4]
            .map(|more| hexadecimal(value.clone() + more))
            .to_vec(),
        (_, Some(value)) => {
            let hair = Rational::from((1, value.denom().clone()));
            vec![
                hexadecimal(value.clone() + &hair),
                hexadecimal(value - hair),
            ]
        }
        (Json::String(text), _) if pointer.ends_with("dice") => {
            vec![json!(format!("{text}+d{{0,0,1}}"))]
        }
        (Json::String(text), _) => {
            let opposites = [
                ("upper", "lower"),
                ("limit", "slope"),
                ("proved", "refuted"),
                ("min", "max"),
                ("+", "-"),
                ("leads", "falls"),
                ("==", "!="),
            ];
            let swapped = opposites
                .iter()
                .flat_map(|&(a, b)| [(a, b), (b, a)])
                .find(|(word, _)| word == text);
            vec![swapped.map_or_else(|| json!(format!("{text}x")), |(_, other)| json!(other))]
        }
        _ => Vec::new(),
    }
}

/// Changes each leaf in turn, and expects a rejection every time.
pub fn assert_tamper_proof(honest: &Json) {
    check(honest).unwrap();
    for pointer in leaves(honest, String::new()) {
        let name = pointer
            .strip_suffix("value")
            .and_then(|claim| honest.pointer(&format!("{claim}name")));
        let is_bound = pointer.ends_with("radius-exponent")
            || name.is_some_and(|name| name == "bound-exponent");
        for falsehood in falsehoods(&pointer, honest.pointer(&pointer).unwrap(), is_bound) {
            let mut tampered = honest.clone();
            *tampered.pointer_mut(&pointer).unwrap() = falsehood.clone();
            assert!(
                check(&tampered).is_err(),
                "{pointer} = {falsehood} is accepted"
            );
        }
    }
}

#[test]
fn any_one_false_field_is_rejected() {
    assert_tamper_proof(&certificate(
        "monopoly stationary --squares 8 --dice d4+d6 --after 2",
    ));
    assert_tamper_proof(&certificate(
        "monopoly stationary --squares 24 --dice d{3,6:2}",
    ));
    assert_tamper_proof(&certificate(
        "monopoly regions --squares 400 10^18 --dice d{1:2,2,4:3}",
    ));
    let mut conjecture = certificate("conjecture --squares 40 400 --dice 2d3");
    conjecture["proofs"].as_array_mut().unwrap().truncate(9);
    assert_tamper_proof(&conjecture);
}

#[test]
fn a_solution_that_is_not_the_solution_is_rejected() {
    let stationary = |squares: u32, dice: &str, denominator: u32, cut: &[(u32, i32)]| {
        let cut: Vec<Json> = cut
            .iter()
            .map(|(state, numerator)| json!({"state": state, "numerator": numerator.to_string()}))
            .collect();
        check(
            &json!({"format": "markovq-certificate", "version": 1, "proofs": [{
                "kind": "stationary",
                "model": {"game": "monopoly-corners", "squares": squares.to_string(), "dice": dice},
                "witness": {"denominator": denominator.to_string(), "cut": cut},
                "claims": [{"name": "pi[3]", "value": "0"}],
            }]}),
        )
    };
    // With steps of 2 on four squares, 0 and 2 alternate, and the jail is never left.
    assert!(
        stationary(4, "2", 2, &[(0, 1), (1, 0)])
            .unwrap()
            .contains("several closed classes")
    );
    for (denominator, cut, reason) in [
        (1, &[(0, 0), (1, 1)][..], "does not reach"),
        (3, &[(0, 1), (1, 1)], "does not reach"),
        (1, &[(0, 1), (1, -1)], "not a probability"),
        (0, &[(0, 0), (1, 0)], "sum to 1"),
        (2, &[(0, 1)], "exactly once"),
        (2, &[(0, 1), (0, 1), (1, 0)], "exactly once"),
        (2, &[(1, 0)], "leaves a cycle"),
        (2, &[(0, 1), (1, 0), (4, 0)], "no state 4"),
    ] {
        let rejection = stationary(4, "2", denominator, cut).unwrap_err();
        assert!(rejection.to_string().contains(reason), "{rejection}");
    }
}

#[test]
fn damaged_certificates_are_refused_without_a_panic() {
    for arguments in [
        "monopoly stationary --squares 4 --dice d2 --after 1",
        "monopoly regions --squares 8 10^9 --dice d2",
    ] {
        let honest = certificate(arguments);
        let text = honest.to_string();
        for length in 0..text.len() {
            assert!(matches!(
                verify(&text.as_bytes()[..length]),
                Err(Rejection::Malformed(_))
            ));
        }
        for pointer in leaves(&honest, String::new()) {
            for junk in [
                json!(null),
                json!(""),
                json!("1/0"),
                json!("0x"),
                json!("é"),
                json!(-1),
                json!(u64::MAX),
                json!([]),
            ] {
                let mut damaged = honest.clone();
                *damaged.pointer_mut(&pointer).unwrap() = junk;
                assert!(check(&damaged).is_err(), "{pointer}");
            }
        }
        for (from, to) in [
            ("\"claims\"", "\"comment\":1,\"claims\""),
            ("\"value\"", "\"value\":\"5\",\"value\""),
        ] {
            assert!(matches!(
                verify(text.replacen(from, to, 1).as_bytes()),
                Err(Rejection::Malformed(_))
            ));
        }
        let mut huge = honest.clone();
        huge["proofs"][0]["model"]["squares"] = json!("1000000000000");
        assert!(matches!(check(&huge), Err(Rejection::TooLarge(_))));
    }
}

#[test]
fn stored_certificates_still_hold() {
    let stored = std::fs::read_dir(project("tests/stored"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let certificates: Vec<_> = stored
        .filter(|path| {
            path.file_name()
                .unwrap()
                .to_string_lossy()
                .starts_with("certificate-")
        })
        .collect();
    assert!(certificates.len() >= 3);
    for path in certificates {
        verify(&std::fs::read(&path).unwrap())
            .unwrap_or_else(|why| panic!("{}: {why}", path.display()));
    }
}
