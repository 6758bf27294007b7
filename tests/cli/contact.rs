//! Backgammon with contact: hypergammon, and the commands that estimate.

use crate::support::{Folder, project, run, unwrapped, with};

const OPENING: &str = "4HPwATDgc/ABMA";

fn values(folder: &Folder, arguments: &str, names: &str) -> String {
    let gets = names.split(' ').map(|name| format!(" --get {name}"));
    let gets: String = gets.collect();
    unwrapped(&folder.run(&format!("backgammon {arguments}{gets}")).ends(0))
}

fn get(arguments: &str, names: &str) -> String {
    values(&Folder::new(), arguments, names)
}

/// One checker on each of these places, as a side's counts.
fn side(places: &[usize]) -> String {
    let count = |place| places.iter().filter(|&&held| held == place).count();
    Vec::from_iter((1..=25).map(|place| count(place).to_string())).join(",")
}

#[test]
fn shots_are_those_of_the_books() {
    for (distance, shots) in [
        (1, "11/36"),
        (6, "17/36"),
        (7, "1/6"),
        (12, "1/12"),
        (13, "0"),
    ] {
        let sides = format!("{} {}", side(&[20]), side(&[5 + distance]));
        assert_eq!(get(&format!("facts {sides}"), "hit"), shots);
    }
}

#[test]
fn the_opening_points_are_made() {
    for (roll, best) in [
        ("31", "8/5 6/5"),
        ("61", "13/7 8/7"),
        ("42", "8/4 6/4"),
        ("65", "24/13"),
    ] {
        for ply in [0, 1] {
            assert_eq!(
                get(&format!("play {OPENING} --roll {roll} --ply {ply}"), "best"),
                best
            );
        }
    }
    let closed_out = format!("{} {}", side(&[25, 6]), side(&[6, 6, 5, 5]));
    assert_eq!(
        get(&format!("play {closed_out} --roll 65"), "plays best"),
        "0 cannot move"
    );
}

#[test]
fn hypergammon_has_a_certificate_for_one_checker() {
    let folder = Folder::new();
    let arguments = "hyper --checkers 1 --digits 20 --certificate proof.json";
    assert!(values(&folder, arguments, "cubeless").starts_with("0.452773137041"));
    assert!(unwrapped(&folder.run("check proof.json").ends(0)).contains("mover=24 & other=24"));
    run("backgammon hyper --checkers 3 --certificate proof.json").fails(2, "no certificate");
    run("backgammon hyper --checkers 4").fails(2, "1 to 3 checkers");
    run(&format!("backgammon hyper --checkers 3 {OPENING}")).fails(2, "15 checkers");
    run("backgammon hyper --checkers 3 --max-memory 1G").fails(3, "memory");
}

#[test]
fn a_race_of_hypergammon_is_a_bear_off() {
    let sides = "0,1,0,0,1,0 0,0,0,1,0,1";
    let exact = get(&format!("race {sides} --digits 12"), "cubeless play[2-1]");
    let enclosed = get(
        &format!("hyper --checkers 3 {sides} --digits 12"),
        "cubeless play[2-1]",
    );
    assert_eq!(exact, "0.785765317787 2/off 5/4 or 5/3 2/1");
    assert_eq!(enclosed, "0.785765317787 5/3 2/1 or 5/4 2/off");
}

#[test]
fn an_estimate_is_marked_in_every_format_and_decides_no_claim() {
    let evaluate = format!("backgammon evaluate {OPENING} --ply 0");
    for (format, mark) in [
        ("text", "≈0.52"),
        ("markdown", "≈0.52"),
        ("latex", r"{\approx}0.52"),
        ("csv", "win,about 0.52"),
        ("json", r#"{"estimate":"0.52"#),
    ] {
        let report = run(&format!("{evaluate} --format {format}")).ends(0);
        assert!(report.contains(mark), "{report}");
    }
    let bare = Folder::new()
        .command(&format!("{evaluate} --get win"))
        .output()
        .unwrap();
    assert!(String::from_utf8(bare.stdout).unwrap().starts_with("0.52"));
    assert!(
        String::from_utf8(bare.stderr)
            .unwrap()
            .contains("estimates")
    );
    run(&format!("{evaluate} --certificate proof.json")).fails(2, "no certificate");

    let verdict = run(&format!("verify --holds 'win > 0' --run '{evaluate}'")).ends(3);
    assert!(
        unwrapped(&verdict).contains("only an estimate"),
        "{verdict}"
    );
    let counted =
        format!("verify --holds 'plays == 7' --run 'backgammon play {OPENING} --roll 65'");
    run(&counted).ends(0);

    let folder = Folder::new();
    let table =
        format!("--for k=0..1 --run 'backgammon evaluate {OPENING} --ply {{k}}' --show win");
    assert!(
        folder
            .run(&format!("table {table}"))
            .ends(0)
            .contains("≈0.52")
    );
    folder.run(&format!("table {table} -o saved.json")).ends(0);
    folder.run("verify saved.json").ends(3);
    assert!(!folder.read("saved.json").contains("exact"));
    folder.run(&format!("table {table} -o saved.csv")).ends(0);
    folder.run("guess saved.csv").fails(2, "'about 0.52");
}

#[test]
fn the_cube_action_follows_the_lead_and_the_score() {
    // Each side has ten checkers on its 8-point and its 6-point, and one further back.
    let race = |roller: usize, opponent: usize| {
        let [roller, opponent] =
            [roller, opponent].map(|last| side(&[&[8; 5][..], &[6; 5], &[last]].concat()));
        format!("evaluate {roller} {opponent} --ply 1")
    };
    assert_eq!(get(&race(9, 9), "double take"), "no yes");
    assert_eq!(get(&race(4, 11), "double take"), "yes yes");
    assert_eq!(get(&race(1, 16), "double take"), "yes no");
    let certain = "evaluate 1,0,0,0,0,0 1,0,0,0,0,0";
    assert_eq!(get(certain, "double take"), "yes no");
    let at = |options: &str| get(&format!("{} {options}", race(9, 9)), "double");
    // After the Crawford game the trailer has nothing to lose, and the leader nothing to gain.
    assert_eq!(at("--score 4 1"), "yes");
    assert_eq!(at("--score 1 4"), "no");
    assert_eq!(at("--score 4 1 --crawford"), "no");
    let equity = |options: &str| get(&format!("{} {options}", race(9, 9)), "equity centred");
    let crawford: f64 = equity("--score 2 1 --crawford").parse().unwrap();
    let cubeless: f64 = get(&race(9, 9), "cubeless").parse().unwrap();
    assert!((crawford - cubeless).abs() < 1e-4, "{crawford} {cubeless}");
    assert_eq!(at("--score 7 2 --cube 2"), "yes");
    assert_eq!(at("--score 7 2 --cube 2 --opponent-owns"), "no");
}

#[test]
fn a_game_deviates_by_more_than_the_taught_figure() {
    let deviation = get(
        &format!("rollout {OPENING} --games 1500 --lookahead 0"),
        "deviation",
    );
    assert!(
        (1.31..1.42).contains(&deviation.parse::<f64>().unwrap()),
        "{deviation}"
    );
}

#[test]
fn a_match_id_gives_the_score_the_cube_and_the_roll() {
    // A match to 9 at 4 to 2, with 5-2 rolled and the opponent's cube on 2.
    let by_id = get(
        &format!("play {OPENING}:QYkqASAAIAAA --ply 0"),
        "best equity",
    );
    let options = "--roll 52 --score 5 7 --cube 2 --opponent-owns --ply 0";
    assert_eq!(
        by_id,
        get(&format!("play {OPENING} {options}"), "best equity")
    );
    assert_ne!(
        by_id,
        get(&format!("play {OPENING} --roll 52 --ply 0"), "best equity")
    );
    run(&format!(
        "backgammon evaluate {OPENING}:QYkqASAAIAAA --score 3 3"
    ))
    .fails(2, "Match ID");
}

#[test]
fn questions_with_no_answer_are_refused() {
    let closed = side(&[25, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6]);
    for (arguments, words) in [
        (
            format!("rollout {closed} {closed}"),
            "neither side can ever move",
        ),
        (
            format!("evaluate {closed} {}", side(&[])),
            "the game is over",
        ),
        (format!("evaluate {closed}"), "the opponent's checkers"),
        (format!("play {OPENING}"), "--roll 6-1"),
        (format!("evaluate {OPENING} --ply 4"), "--ply"),
        (
            format!("evaluate {OPENING} --score 3 3 --cube 3"),
            "power of 2",
        ),
        (
            format!("evaluate {OPENING} --score 3 3 --crawford"),
            "needs 1",
        ),
        (format!("rollout {OPENING} --games 1"), "--games"),
    ] {
        run(&format!("backgammon {arguments}")).fails(2, words);
    }
}

#[test]
fn trained_weights_are_written_and_read() {
    let folder = Folder::new();
    let trained = values(&folder, "train own.weights --games 2", "win");
    let evaluate = format!("evaluate {OPENING} --ply 0");
    assert_eq!(
        values(&folder, &format!("{evaluate} --weights own.weights"), "win"),
        trained
    );
    assert_ne!(values(&folder, &evaluate, "win"), trained);
    let whole = std::fs::read(folder.path("own.weights")).unwrap();
    folder.write("cut.weights", &whole[..whole.len() - 1]);
    let cut = format!("backgammon {evaluate} --weights cut.weights");
    folder.run(&cut).fails(2, "not a whole file of weights");
}

#[test]
fn a_position_is_drawn_with_all_its_checkers() {
    let figure = run(&format!("backgammon facts {OPENING} --plot -")).ends(0);
    let count = |shape: &str| figure.matches(shape).count();
    // Each checker, and each of the two in the legend, is a disc within a rim.
    assert_eq!((count("<polygon"), count("<circle")), (24, 2 * 32));
}

fn sample() -> String {
    std::fs::read_to_string(project("data/examples/match.mat")).unwrap()
}

fn rated(text: &str) -> String {
    let names = "unforced[White] unforced[Black] pr[White] pr[Black]";
    values(&with(&[("m.mat", text)]), "rate m.mat --ply 0", names)
}

#[test]
fn a_match_is_read_however_it_is_saved() {
    let (text, expected) = (sample(), rated(&sample()));
    let squeezed = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
    for variant in [
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        text.replace("bar/", "25/").replace("/off", "/0"),
        text.replace("bar/", "Bar/")
            .replace("/off", "/Off")
            .replace("Drops", "passes"),
        text.replace('*', "").replace("13/4", "13/7 7/4"),
        text.replace("8/7(2)", "8/7 8/7")
            .replace("24/13", "24/18/13")
            .replace("63:", "6-3:"),
        text.replace("    ", "\t"),
        text.replace("Two networks", "Somerset Postal League"),
        text.replace("      Wins 4", "      Resigns   Accepts\n      Wins 4"),
        Vec::from_iter(text.lines().map(squeezed)).join("\n"),
        format!("; [Player 1 \"Black\"]\n; [Player 2 \"White\"]\nA title\n{text} and the match\n"),
    ] {
        assert_eq!(
            rated(&variant.replace("\n and", " and")),
            expected,
            "{variant}"
        );
    }
}

#[test]
fn a_bad_match_is_refused_with_its_game_and_line() {
    for (old, new, words) in [
        (
            "52: bar/20 11/9",
            "52: 13/8 11/9",
            "game 1: m.mat, line 8: '13/8 11/9' is not a legal play of 5-2",
        ),
        (
            "53: 8/3 6/3",
            "53: 8/3 6-3",
            "game 2: m.mat, line 19: '6-3' is not a move",
        ),
        (
            "53: 8/3 6/3",
            "53: Cannot Move",
            "game 2: m.mat, line 19: the roll 5-3 has a legal play",
        ),
        (
            "53: 8/3 6/3",
            "73: 8/3 6/3",
            "game 2: m.mat, line 19: '73' is not a roll",
        ),
        (
            "53: 8/3 6/3",
            "",
            "game 2: m.mat, line 20: this is in the column",
        ),
        (
            "  3) 42: 8/4 6/4",
            "  4) 42: 8/4 6/4",
            "game 2: m.mat, line 20: move 4 follows move 2",
        ),
        ("Doubles => 4", "Doubles => 8", "line 30: the cube is on 2"),
        (
            "32: 24/21 13/11",
            "33: 24/21(2) 13/10(2)",
            "first roll cannot be a double",
        ),
        ("Drops", "Beavers", "line 13: a match has no beavers"),
        (
            "White : 1",
            "White : 2",
            "game 2: m.mat, line 17: it is the Crawford game",
        ),
        ("White : 1", "White : 3", "the match to 3 is over"),
        ("White : 1", "Grey : 1", "not the players of the first game"),
        (" Game 2\n", "", "game 1"),
        (" 3 point match", "", "'7 point match'"),
    ] {
        assert!(sample().contains(old));
        let folder = with(&[("m.mat", &sample().replace(old, new))]);
        folder.run("backgammon rate m.mat --ply 0").fails(2, words);
    }
}

#[test]
fn a_rating_counts_blunders_beavers_and_resignations() {
    let text = "0 point match\nGame 1\nWhite : 0   Black : 0\n\
        1) 31: 8/5 6/5   65: 8/3 8/2\n2) Doubles => 2   Drops\nWins 1 point\n\
        Game 2\nBlack : 0   White : 1\n1) 42: 8/4 6/4   Doubles => 2\n2) Beavers => 4   61:\nWins 4 points";
    let folder = with(&[("m.mat", text)]);
    let counts = "unforced[White] unforced[Black] cube-decisions[White] cube-decisions[Black]";
    assert_eq!(
        values(&folder, "rate m.mat --ply 0", counts),
        "1 2 2.000000 2.000000"
    );
    let report = folder
        .run("backgammon rate m.mat --ply 0 --format json")
        .json(0);
    let errors = report["tables"]["errors"].as_array().unwrap();
    let said = |row: &serde_json::Value| {
        ["player", "line", "made", "best"]
            .map(|key| row[key].as_str().unwrap().to_owned())
            .join(" ")
    };
    for error in ["Black 4 8/3 8/2 24/13", "White 9 double no double"] {
        assert!(errors.iter().any(|row| said(row) == error), "{errors:?}");
    }
    let number = |name: &str| {
        report["decimals"][name]
            .as_str()
            .unwrap()
            .parse::<f64>()
            .unwrap()
    };
    assert!((number("pr[Black]") - 500. * number("loss[Black]") / 4.).abs() < 1e-3);
}

#[test]
fn a_redouble_is_rated_or_read_as_a_beaver() {
    let game = |length: u32, replies: &str| {
        let moves = format!("1) 31: 8/5 6/5   Doubles => 2\n{replies}\nWins 2 points");
        let text = format!("{length} point match\nGame 1\nWhite : 3   Black : 0\n{moves}");
        values(
            &with(&[("m.mat", &text)]),
            "rate m.mat --ply 0 --digits 0",
            "loss[Black]",
        )
    };
    // White has no use for a redouble, but Black loses the match by passing it.
    let dead = "2) Takes   65: 24/13\n3) Doubles => 4";
    assert_eq!(game(5, &format!("{dead}   Takes")), "0");
    assert_ne!(game(5, &format!("{dead}   Drops")), "0");
    assert_eq!(
        game(0, "2) Doubles => 4   Takes\n3)                   65: 24/13"),
        game(0, "2) Takes   65: 24/13")
    );
}
