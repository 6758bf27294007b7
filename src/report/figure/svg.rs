//! A drawing as SVG.

use svg::node::element::{Circle, Polyline, Rectangle};
use svg::node::{Blob, Text};
use svg::{Document, Node};

use super::drawing::{Anchor, Colour, Drawing, Label, PAPER, Shape, WIDTH};
use crate::report::on_one_line;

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
        Shape::Dot { centre, colour } => Circle::new()
            .set("cx", number(centre.0))
            .set("cy", number(centre.1))
            .set("r", 1.6)
            .set("fill", rgb(*colour))
            .into(),
        Shape::Text(label) => text(label).into(),
    }
}

/// Written on one line: a line break before the exponent would show as a space.
fn text(label: &Label) -> Blob {
    // XML has no way to write these two.
    let escaped =
        |text: &str| Text::new(on_one_line(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"));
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
    let raised = label.exponent.as_ref().map(|exponent| {
        format!(
            r#"<tspan dy="-3" font-size="6">{}</tspan>"#,
            escaped(exponent)
        )
    });
    Blob::new(format!(
        r#"<text x="{x}" y="{y}" font-size="{}" text-anchor="{anchor}" fill="{}"{turn}>{}{}</text>"#,
        label.size,
        rgb(label.colour),
        escaped(&label.text),
        raised.unwrap_or_default()
    ))
}
