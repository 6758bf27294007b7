use crate::support::run;

#[test]
fn bad_input_gets_one_line_and_exit_2() {
    for (arguments, words) in [
        (
            "monopoly stationary --squares 42",
            "42 squares: its four corners need a positive multiple of 4, such as 44",
        ),
        ("monopoly stationary --squares 0", "0 squares"),
        ("monopoly stationary --squares -8", "-8 squares"),
        ("monopoly stationary --squares forty", "'forty'"),
        (
            "monopoly stationary --squares 4.5",
            "9/2 is not a whole number",
        ),
        ("monopoly stationary --squares 40..80", "monopoly regions"),
        (
            "monopoly regions --squares 80..40",
            "no multiple of 4 in '80..40'",
        ),
        ("monopoly stationary --dice 2d0", "'2d0'"),
        ("monopoly stationary --dice '2\nd'", "'2\\nd'"),
        (
            "monopoly stationary --edition junior",
            "fortnite, empire, classic, mega",
        ),
        (
            "monopoly stationary --edition mega --squares 40",
            "cannot be used with",
        ),
        ("monopoly stationary --get uper", "did you mean upper?"),
        ("monopoly stationary --get pi[40]", "pi[0] to pi[39]"),
        ("monopoly stationary --get p[1]", "--after"),
        ("monopoly stationary --table all", "squares, regions"),
        ("monopoly stationary --digits -1", "'-1'"),
        ("monopoly stationary --threads 0", "'0'"),
        ("monopoly stationary --max-memory lots", "500MB"),
        ("monopoly stationary --square 40", "--squares"),
        ("conjecture --formula 1/2w", "ambiguous"),
        ("conjecture --formula 1/(w-2)", "with the dice 2d6"),
        ("conjecture --dice d4+d6 --formula w", "wds"),
        ("check missing.json", "missing.json"),
    ] {
        run(arguments).fails(2, words);
    }
}

#[test]
fn work_past_a_limit_is_refused_with_exit_3() {
    for (arguments, words) in [
        (
            "monopoly stationary --squares 2^40 --dice 3d6",
            "--max-memory",
        ),
        (
            "monopoly stationary --squares 2^14 --dice 3d6 --max-memory 50MB",
            "50 MB",
        ),
        (
            "monopoly regions --squares 2^6..2^40 --dice d{2,4}",
            "memory",
        ),
        ("monopoly regions --squares 10^101", "10^100"),
        ("monopoly regions --squares 4..10^9", "narrow"),
        ("monopoly regions --dice 5000d6", "5000d6"),
        ("monopoly stationary --after 1000000", "at most 100000"),
        ("monopoly stationary --digits 99999999999", "--digits"),
        ("conjecture --formula 9^9^9", "power"),
    ] {
        run(arguments).fails(3, words);
    }
}

#[test]
fn work_that_outgrows_the_memory_limit_is_stopped() {
    run("monopoly stationary --squares 4096 --dice 3d6 --method elimination --max-memory 20MB")
        .fails(3, "this work needs over");
}
