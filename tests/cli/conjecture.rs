use crate::support::{run, unwrapped};

#[test]
fn the_papers_table_is_proved_and_extrapolates_to_the_same_limits() {
    let report = run("conjecture --format json").json(0);
    assert_eq!(report["tables"]["boards"].as_array().unwrap().len(), 27);
    for (row, limit) in report["tables"]["limits"].as_array().unwrap().iter().zip(["7/12", "7/13", "21/40"]) {
        assert_eq!([&row["limit"], &row["extrapolated-fraction"], &row["verdict"]], [limit, limit, "proved"]);
    }
    let fourth = report["tables"]["sequence"].as_array().unwrap().iter().find(|row| row["w"] == "4" && row["s"] == "6");
    assert_eq!(fourth.unwrap()["limit"], "14/27");
}

#[test]
fn each_verdict_has_its_words_and_its_status() {
    for (arguments, status, words) in [
        ("--dice 2d8 --formula w(s+1)/(2w(s+1)-2)", 0, "Proved for 2d8: upper tends to 9/17"),
        ("--dice d{1:7,3:2,6}", 1, "Refuted for d{1:7,3:2,6}: upper tends to 19/28, but mean/(min+max-1) is 19/60"),
        ("--dice 1d6 --formula 7/12+10^-500", 1, "Refuted for 1d6"),
        ("--dice d{3,6}", 3, "Outside the theorem for d{3,6}: every roll is a multiple of 3"),
        ("--dice d{0}", 3, "the token never moves"),
        ("--dice d{3,6} d{1,1,2}", 1, "Outside the theorem"),
    ] {
        let out = run(&format!("conjecture --squares 2^5..2^7 {arguments}")).ends(status);
        assert!(unwrapped(&out).contains(words), "{out}");
    }
}

#[test]
fn values_are_named_by_dice_and_board() {
    assert_eq!(run("conjecture --get limit[2d6] --get verdict[3d6]").ends(0), "7/13\nproved\n");
    assert_eq!(run("conjecture --dice d1 --squares 40 --get bound-exponent --get error").ends(0), "-inf\n0\n");
    let exponent: i64 = run("conjecture --get bound-exponent[16384,3d6]").ends(0).trim().parse().unwrap();
    assert!((-430..-400).contains(&exponent));
    run("conjecture --dice d{3,6} --get limit").fails(3, "multiple of 3");
}
