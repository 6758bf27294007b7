use markovq::Rational;
use serde_json::{Value as Json, json};

use crate::certificates::{certificate, check, leaves};
use crate::chain_certificates::bumped;
use crate::support::{Folder, project, run, with};

fn stored() -> String {
    std::fs::read_to_string(project("tests/stored/monopoly-1.toml")).unwrap()
}

/// A board of `size` squares. `special` has the keys of some, and the corners are the usual ones.
fn board(size: usize, special: &[(usize, &str)], decks: &str) -> String {
    let corners = [
        (size / 4, "kind = 'jail'"),
        (3 * size / 4, "kind = 'go-to-jail'"),
    ];
    let keys = |square| {
        corners
            .iter()
            .chain(special)
            .find(|(own, _)| *own == square)
            .map_or("", |(_, keys)| keys)
    };
    let squares: String = (0..size)
        .map(|square| format!("{{ {} }},\n", keys(square)))
        .collect();
    format!("squares = [\n{squares}]\n[decks]\n{decks}")
}

fn numbers(text: &str) -> Vec<Rational> {
    text.split_whitespace()
        .map(|number| number.parse().unwrap())
        .collect()
}

#[test]
fn with_every_rule_off_it_is_the_corner_model() {
    let folder = with(&[("b", &board(12, &[], ""))]);
    for (board, squares, dice) in [("us", 40, "2d6"), ("us", 40, "2d4"), ("b", 12, "2d3")] {
        let names: String = (0..squares)
            .map(|square| format!("pi[{square}] "))
            .collect::<String>()
            + "upper jail lower";
        let corners = folder.certified(
            &format!("monopoly stationary --squares {squares} --dice {dice}"),
            &names,
        );
        let game = format!("monopoly classic --board {board} --dice {dice}");
        assert_eq!(
            folder.certified(
                &format!("{game} --no-cards --no-doubles --jail none"),
                &names
            ),
            corners
        );
        let prefixed: Vec<String> = names
            .split(' ')
            .map(|name| format!("corner-{name}"))
            .collect();
        assert_eq!(folder.certified(&game, &prefixed.join(" ")), corners);
    }
}

#[test]
fn the_chance_of_paying_spans_the_two_stays() {
    let jailed = |stay: &str| {
        numbers(&Folder::new().certified(&format!("monopoly classic {stay}"), "pi[jail]"))
    };
    assert_eq!(
        (jailed("--pay 100%"), jailed("--pay 0")),
        (jailed("--jail short"), jailed("--jail long"))
    );
    assert!(jailed("--pay 1") < jailed("--pay 1/3") && jailed("--pay 1/3") < jailed("--pay 0"));
}

#[test]
fn a_turn_has_as_many_rolls_as_its_doubles_give() {
    let folder = Folder::new();
    assert_eq!(
        folder.certified("monopoly classic --no-doubles", "rolls-per-turn"),
        "1"
    );
    let per_turn = numbers(&folder.certified(
        "monopoly classic --per turn",
        "upper jail lower rolls-per-turn",
    ));
    assert_eq!(per_turn[..3].iter().sum::<Rational>(), per_turn[3]);
    // Jailing ends some turns early.
    assert!(per_turn[3] > 1 && per_turn[3] < Rational::from((43, 36)));
}

#[test]
fn cards_that_lead_round_a_circle_with_a_way_out_are_summed_exactly() {
    // From 1 the token rests on 0 with the chance 1/2 + 1/8 + … = 2/3, and from 3 with 1/3.
    let squares = [(1, "deck = 'a'"), (3, "deck = 'b'")];
    let circle = board(
        8,
        &squares,
        "a = [{ to = 0 }, { to = 3 }]\nb = [{ to = 4 }, { move = -2 }]",
    );
    let direct = board(
        8,
        &squares,
        "a = [{ to = 0, count = 2 }, { to = 4 }]\nb = [{ to = 0 }, { to = 4, count = 2 }]",
    );
    let folder = with(&[("circle", &circle), ("direct", &direct)]);
    let shares = |name: &str| {
        folder.certified(
            &format!("monopoly classic --board {name} --dice 2d3"),
            "pi[0] pi[4] pi[1]",
        )
    };
    assert_eq!(shares("circle"), shares("direct"));
}

#[test]
fn special_rents_follow_the_roll_and_the_card() {
    // Every roll is 2, so the token goes 0, 2, 4, then by the card to 1, and on by 3, 5, 7, 1.
    let utility = "kind = 'utility', group = 'U', price = 90, rent = [4]";
    let special = [
        (1, "group = 'S', price = 60, house = 50, rent = [2, 10]"),
        (3, utility),
        (4, "deck = 'in'"),
        (7, "deck = 'd'"),
    ];
    let folder = with(&[
        ("plain", &board(8, &special, "in = [{ to = 1 }]\nd = [{}]")),
        (
            "twice",
            &board(
                8,
                &special,
                "in = [{ to = 1 }]\nd = [{ to = 3, rent-times = 2 }]",
            ),
        ),
        (
            "tenfold",
            &board(
                8,
                &special,
                "in = [{ to = 1 }]\nd = [{ next = 'U', rent-dice = 10 }]",
            ),
        ),
    ]);
    let returns = |name: &str, names: &str| {
        folder.certified(
            &format!("monopoly returns --board {name} --dice 2d1 --no-doubles"),
            names,
        )
    };
    assert_eq!(
        returns(
            "plain",
            "rent[3,own1] rent[1,single] rent[s,group] turn-rent[1,1h]"
        ),
        "2 1/2 1 5/2"
    );
    assert_eq!(
        returns(
            "plain",
            "outlay[S,1h] recoup[S,1h] house-recoup[S,1h] rank[S,1h] rank[U,own1] rank[S,group]"
        ),
        "110 44 100/3 1 2 3"
    );
    assert_eq!(returns("twice", "rent[3,own1] recoup[1,single]"), "8 inf");
    assert_eq!(returns("tenfold", "rent[3,own1]"), "10");
}

#[test]
fn every_rule_on_a_stored_board_has_its_certificate_accepted() {
    let folder = with(&[("b", &stored())]);
    for rules in [
        "",
        "--jail long",
        "--pay 1/3 --reroll-after-jail",
        "--no-three-doubles --jail long",
        "--no-doubles --pay 0",
        "--jail none",
        "--no-cards luck",
        "--dice 2d9",
    ] {
        folder.certified(
            &format!("monopoly returns --board b {rules}"),
            "turn-rent[Ferries,own1] rent[1,2h]",
        );
        folder.run(&format!("monopoly classic --board b {rules} --certificate proof.json --export chain.json --plot b.svg --get upper")).ends(0);
        assert_eq!(
            folder.certified("stationary chain.json --from 0", "pi[upper] pi[square-4]"),
            folder.certified(
                &format!("monopoly classic --board b {rules}"),
                "upper pi[4]"
            )
        );
    }
}

#[test]
fn a_changed_rule_card_witness_or_value_is_rejected() {
    let path = project("tests/stored/monopoly-1.toml");
    for command in ["classic", "returns"] {
        let mut honest = certificate(&format!(
            "monopoly {command} --board '{}' --pay 1/3 --reroll-after-jail",
            path.display()
        ));
        honest["proofs"].as_array_mut().unwrap().truncate(1);
        check(&honest).unwrap();
        // The shares do not depend on rents, and a deed's number is part of what is claimed.
        let is_tested = |pointer: &String| {
            let is_idle = pointer.ends_with("/name")
                || (command == "classic" && pointer.ends_with("rent-times"));
            pointer.starts_with("/proofs") && !is_idle
        };
        for pointer in leaves(&honest, String::new()).into_iter().filter(is_tested) {
            let changes: Vec<Json> = match honest.pointer(&pointer).unwrap() {
                Json::Bool(truth) => vec![json!(!truth)],
                Json::Number(count) => vec![json!(count.as_u64().unwrap() + 1)],
                text => bumped(text.as_str().unwrap())
                    .into_iter()
                    .map(Json::from)
                    .collect(),
            };
            for change in changes {
                let mut tampered = honest.clone();
                *tampered.pointer_mut(&pointer).unwrap() = change.clone();
                assert!(
                    check(&tampered).is_err(),
                    "{command}: {pointer} = {change} is accepted"
                );
            }
        }
    }
}

#[test]
fn a_place_tends_to_the_limit_of_its_half() {
    let folder = Folder::new();
    let places = "monopoly places --place 24 3 10 30 --squares 40 1280 --dice 2d6";
    assert_eq!(
        folder.certified(places, "limit[24] limit[3] limit[10] limit[30] rate[10,40]"),
        "14/13 12/13 2 0 2"
    );
    assert_eq!(
        folder.certified(
            &format!("{places} --digits 6"),
            "rate[24,1280] rate[3,1280]"
        ),
        "1.076923 0.923077"
    );
    let own = numbers(&folder.certified(places, "share[24,40] recoup[24,40]"));
    assert_eq!(
        own[0],
        numbers(&folder.certified("monopoly stationary", "pi[24]"))[0]
    );
    assert_eq!(own[0].clone() * &own[1] * 20, 240);
}

#[test]
fn mistakes_in_a_board_are_named_with_their_line() {
    for (old, new, words) in [
        ("price = 60", "cost = 60", "line 5: unknown field `cost`"),
        (
            "{ to = 0 }",
            "{ to = 6 }",
            "line 13: the card points to square 6, off the board",
        ),
        (
            "move = -2",
            "move = -6",
            "line 13: a move of -6 is a whole lap",
        ),
        (
            "next = \"Ferries\"",
            "next = \"Trams\"",
            "line 13: the card points to the group 'Trams'",
        ),
        (
            "{ to = 0 }",
            "{ to = 0, jail = true }",
            "line 13: a card has at most one of",
        ),
        (
            "luck = [{ to = 0 }",
            "luck = [{ to = 3 }] #",
            "line 13: from square 3, the cards of luck send a token round for ever",
        ),
        (
            "deck = \"luck\"",
            "deck = \"lick\"",
            "line 7: there is no deck 'lick'",
        ),
        (
            "rent = [25]",
            "rent = [25, 50]",
            "line 8: the group 'Ferries' has 1 squares",
        ),
        (
            "house = 50, ",
            "",
            "line 5: a street with several rents needs",
        ),
        (
            "{ name = \"Go\" }",
            "{ kind = \"jail\" }",
            "line 6: a second square has kind = \"jail\"",
        ),
        ("2d3", "2x3", "line 2: cannot read the dice"),
        ("2d3", "3d3", "doubles need two fair dice"),
    ] {
        with(&[("b", &stored().replace(old, new))])
            .run("monopoly classic --board b")
            .fails(2, words);
    }
    for (arguments, words) in [
        ("classic --pay 2", "not a chance from 0 to 1"),
        ("classic --no-cards chanse", "did you mean chance?"),
        ("classic --get pi[40]", "pi[0] to pi[39]"),
        (
            "returns --get rent[24,5h]",
            "the levels are single, group, 1h",
        ),
        (
            "returns --get rent[2,single]",
            "name a property's square or a group",
        ),
        (
            "places --get recoup[3,41,2d6]",
            "needs one of the places and boards",
        ),
    ] {
        run(&format!("monopoly {arguments}")).fails(2, words);
    }
}
