//! A drawing as SVG.

use svg::node::element::{Circle, Group, Polygon, Polyline, Rectangle};
use svg::node::{Blob, Text};
use svg::{Document, Node};

use super::drawing::{Anchor, Colour, Drawing, Label, PAPER, Shape, WIDTH};
use crate::runtime::visible;

fn rgb([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn number(value: f64) -> String {
    format!("{value:.2}")
}

impl Drawing {
    pub(crate) fn svg(&self) -> String {
        let page = Shape::Box {
            corner: (0.0, 0.0),
            size: (WIDTH, self.height),
            fill: PAPER,
        };
        let mut document = Document::new()
            .set("viewBox", (0.0, 0.0, WIDTH, self.height))
            .set("width", 2.0 * WIDTH)
            .set("height", 2.0 * self.height)
            .set("font-family", "Helvetica, Arial, sans-serif");
        document.append(element(&page));
        for shape in &self.shapes {
            document.append(element(shape));
        }
        format!("{document}\n")
    }
}

fn element(shape: &Shape) -> Box<dyn Node> {
    match shape {
        Shape::Box { corner, size, fill } => {
            let placed = Rectangle::new()
                .set("x", number(corner.0))
                .set("y", number(corner.1));
            placed
                .set("width", number(size.0))
                .set("height", number(size.1))
                .set("fill", rgb(*fill))
                .into()
        }
        Shape::Line {
            points,
            colour,
            width,
            is_dashed,
        } => {
            let points: Vec<String> = points
                .iter()
                .map(|&(x, y)| format!("{},{}", number(x), number(y)))
                .collect();
            let line = Polyline::new()
                .set("points", points.join(" "))
                .set("fill", "none")
                .set("stroke", rgb(*colour));
            line.set("stroke-width", *width)
                .set("stroke-dasharray", if *is_dashed { "3 2" } else { "none" })
                .into()
        }
        Shape::Polygon { points, fill } => {
            let corners = points
                .iter()
                .map(|&(x, y)| format!("{},{}", number(x), number(y)));
            let outline = Polygon::new().set("points", Vec::from_iter(corners).join(" "));
            outline.set("fill", rgb(*fill)).into()
        }
        Shape::Dot {
            centre,
            radius,
            colour,
        } => Circle::new()
            .set("cx", number(centre.0))
            .set("cy", number(centre.1))
            .set("r", number(*radius))
            .set("fill", rgb(*colour))
            .into(),
        Shape::Text(label) => match &label.exponent {
            Some(exponent) => power(label, exponent).into(),
            None => text(label).into(),
        },
    }
}

/// The base ends where its exponent starts. Viewers disagree on how to place a `tspan` in text that
/// is anchored at its end or its middle, but not on this.
fn power(base: &Label, exponent: &str) -> Group {
    // A digit is about 0.6 of its size wide.
    let (size, (x, y)) = (0.75 * base.size, base.at);
    let (before, after) = (
        0.6 * base.size * base.text.chars().count() as f64,
        0.6 * size * exponent.chars().count() as f64,
    );
    let joint = match base.anchor {
        Anchor::Start => x + before,
        Anchor::Middle => x + (before - after) / 2.0,
        Anchor::End => x - after,
    };
    let raised = Label {
        size,
        ..Label::new((joint + 0.4, y - 3.0), exponent, Anchor::Start)
    };
    Group::new()
        .add(text(&Label::new((joint, y), &base.text, Anchor::End)))
        .add(text(&raised))
}

/// Written on one line: a line break around the words would show as a space.
fn text(label: &Label) -> Blob {
    // XML has no way to write these two.
    let escaped =
        |text: &str| Text::new(visible(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"));
    let (x, y) = (number(label.at.0), number(label.at.1));
    let anchor = match label.anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    let turn = if label.is_turned {
        format!(r#" transform="rotate(-90 {x} {y})""#)
    } else {
        String::new()
    };
    Blob::new(format!(
        r#"<text x="{x}" y="{y}" font-size="{}" text-anchor="{anchor}" fill="{}"{turn}>{}</text>"#,
        label.size,
        rgb(label.colour),
        escaped(&label.text),
    ))
}
