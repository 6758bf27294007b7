//! Ways in for the fuzzers in `fuzz/`, to the parsers that the public interface does not reach.

use std::path::Path;
use std::time::Duration;

use crate::commands::read_for_claim;
use crate::formats::ladders::BoardFile;
use crate::formats::source::Source;
use crate::formats::toml_file::TomlFile;
use crate::language::Properties;
use crate::model::Model;
use crate::number::Value;
use crate::number::formula::Formula;
use crate::number::range::Range;

/// Dice, a formula, a range, a function, a board, a match table, a position, terms, a match or a
/// claims file, by the first byte.
pub fn notation(kind: u8, text: &str) {
    let (names, lookup) = (["n".to_string(), "max-steps".into()], |_: &str| {
        Ok(Value::integer(12))
    });
    match kind % 12 {
        0 => drop(text.parse::<crate::Dice>()),
        1 => drop(Formula::number(text, &names).and_then(|formula| formula.exact(&lookup))),
        2 => drop(Formula::condition(text, &names).and_then(|formula| formula.decide(&lookup))),
        3 => drop(Range::parse(text, &names).and_then(|range| range.values(1, &lookup))),
        4 => drop(crate::number::Function::read(text, "p").map(|function| function.typed("p"))),
        5 => drop(
            Source::of_bytes("board".into(), text.into(), None, &crate::Context::new())
                .and_then(|source| BoardFile::read(&source)),
        ),
        6 => drop(crate::formats::monopoly::read(TomlFile {
            name: "board",
            text,
        })),
        7 => drop(
            Source::of_bytes("table".into(), text.into(), None, &crate::Context::new())
                .and_then(|source| crate::formats::match_table::read(&source)),
        ),
        8 => drop(
            text.parse::<crate::backgammon::Board>()
                .and_then(|board| board.position(crate::backgammon::Player::Roller)),
        ),
        9 => drop(
            Source::of_bytes("terms".into(), text.into(), None, &crate::Context::new())
                .and_then(|source| crate::formats::terms::read(&source, None, None)),
        ),
        10 => drop(
            Source::of_bytes("match".into(), text.into(), None, &crate::Context::new())
                .and_then(|source| crate::formats::match_record::read(&source)),
        ),
        _ => drop(crate::claims::read_entries(TomlFile {
            name: "claims",
            text,
        })),
    }
}

/// Runs a command that reads its files from `folder`, and has its certificate checked.
pub fn command(words: &[String], folder: &Path) {
    let Ok(answer) = read_for_claim(words, folder, &crate::Context::new()) else {
        return;
    };
    let (mut certificate, mut text) = (crate::certificate::Certificate::default(), Vec::new());
    match answer.certify_shown(&[], &mut certificate) {
        Ok(_) => certificate.write(&mut text).expect("memory can be written"),
        Err(why) if why.kind() == crate::ErrorKind::FailedCheck => panic!("{why}"),
        Err(_) => return,
    }
    // Status 3 is a limit of the checker's, which says nothing against the certificate.
    if let Err(rejection) = crate::check::verify(&text) {
        assert_eq!(rejection.exit_status(), 3, "{rejection}");
    }
}

/// A model, then a line of `---`, then properties. What the solver answers, the checker must
/// accept.
pub fn language(text: &str) {
    let (model, properties) = text.split_once("\n---\n").unwrap_or((text, "true"));
    let context = crate::Context::new();
    context.set_max_time(Some(Duration::from_millis(200)));
    let Ok(model) = Model::parse(model.as_bytes(), &Default::default(), &context) else {
        return;
    };
    let _ = model.start(properties);
    let mut all = Properties::default();
    let asked =
        (all.add(properties, "properties")).and_then(|()| model.ask_all(all, &[], &context));
    for inquiry in asked
        .into_iter()
        .flatten()
        .flat_map(|listed| listed.property)
    {
        let mut certificate = crate::Certificate::new();
        let limits = crate::check::Limits::default().with_time(Duration::from_secs(1));
        match inquiry.certify(&mut certificate) {
            Ok(_) => {}
            Err(why) if why.kind() == crate::ErrorKind::FailedCheck => panic!("{why}"),
            Err(_) => continue,
        }
        let verdict =
            crate::check::verify_with(&certificate.to_bytes(), &limits, crate::check::Detail::Full);
        if let Err(rejection) = verdict {
            assert_eq!(rejection.exit_status(), 3, "{rejection}");
        }
    }
}
