use crate::support::Folder;

/// The texts in the figure of a command, and how many of the element `tag` it has.
fn drawn(arguments: &str, tag: &str) -> (Vec<String>, usize) {
    let folder = Folder::new();
    folder.run(&format!("{arguments} --plot plot.svg"));
    let svg = folder.read("plot.svg");
    assert!(!svg.contains("NaN") && !svg.contains("inf"), "{arguments}");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = document
        .descendants()
        .filter(|node| node.is_text())
        .map(|node| node.text().unwrap().to_string());
    (
        texts.collect(),
        document
            .descendants()
            .filter(|node| node.has_tag_name(tag))
            .count(),
    )
}

#[test]
fn the_heat_map_has_a_tile_for_each_square_up_to_a_limit() {
    let tiles = |squares: u32| {
        drawn(
            &format!("monopoly stationary --squares {squares} --dice 1d6"),
            "rect",
        )
        .1
    };
    assert_eq!(
        [40, 256, 1024].map(|squares| tiles(squares) - tiles(4)),
        [36, 252, 252]
    );
    assert!(
        drawn("monopoly stationary", "rect")
            .0
            .windows(2)
            .any(|pair| pair[0] == "5.00%" || pair[1] == "5.00%")
    );
}

#[test]
fn charts_have_a_dot_for_each_exact_value() {
    let (texts, dots) = drawn("conjecture --squares 2^6..2^9", "circle");
    assert!(dots == 12 && texts.contains(&"2d6 bound".to_string()));
    assert_eq!(drawn("monopoly regions --squares 40 10^100", "circle").1, 2);
    assert_eq!(drawn("monopoly regions", "circle").1, 1);
    assert!(
        drawn("conjecture --dice d1 d{2,4} --squares 40", "circle")
            .0
            .contains(&"nothing to draw".to_string())
    );
}

#[test]
fn only_svg_is_drawn() {
    Folder::new()
        .run("conjecture --plot plot.png")
        .fails(2, ".svg");
}
