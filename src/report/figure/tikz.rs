//! A drawing as a TikZ picture.

use super::drawing::{Anchor, Colour, Drawing, Point, Shape, WIDTH};
use crate::report::latex::escape;

/// A taller drawing is scaled down, to leave room for its caption on the shortest standard page.
const MAX_HEIGHT: f64 = 490.0;

fn rgb([red, green, blue]: Colour) -> String {
    format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}")
}

fn point((x, y): Point) -> String {
    format!("({x:.2},{y:.2})")
}

impl Drawing {
    pub(crate) fn tikz(&self) -> String {
        let lines: Vec<String> = self.shapes.iter().map(command).collect();
        let picture = format!(
            "\\begin{{tikzpicture}}[x=1pt,y=-1pt,inner sep=0pt]\n\\useasboundingbox (0,0) rectangle {};\n{}\n\\end{{tikzpicture}}",
            point((WIDTH, self.height)),
            lines.join("\n")
        );
        match self.height > MAX_HEIGHT {
            true => format!("\\resizebox{{!}}{{{MAX_HEIGHT}pt}}{{{picture}}}"),
            false => picture,
        }
    }
}

fn command(shape: &Shape) -> String {
    match shape {
        Shape::Box { corner, size, fill } => {
            format!(
                r"\fill[color={}] {} rectangle +{};",
                rgb(*fill),
                point(*corner),
                point(*size)
            )
        }
        Shape::Line {
            points,
            colour,
            width,
            is_dashed,
        } => {
            let path: Vec<String> = points.iter().copied().map(point).collect();
            let dashes = if *is_dashed {
                ",dash pattern=on 3pt off 2pt"
            } else {
                ""
            };
            format!(
                r"\draw[color={},line width={width}pt{dashes}] {};",
                rgb(*colour),
                path.join(" -- ")
            )
        }
        Shape::Polygon { points, fill } => {
            let path = Vec::from_iter(points.iter().copied().map(point)).join(" -- ");
            format!(r"\fill[color={}] {path} -- cycle;", rgb(*fill))
        }
        Shape::Dot {
            centre,
            radius,
            colour,
        } => format!(
            r"\fill[color={}] {} circle ({radius:.1}pt);",
            rgb(*colour),
            point(*centre)
        ),
        Shape::Text(label) => {
            let anchor = match label.anchor {
                Anchor::Start => "base west",
                Anchor::Middle => "base",
                Anchor::End => "base east",
            };
            let raised = label
                .exponent
                .as_ref()
                .map(|exponent| format!("$^{{{}}}$", escape::math(exponent)));
            format!(
                r"\node[anchor={anchor},text={}{}] at {} {{\fontsize{{{size}}}{{{size}}}\selectfont {}{}}};",
                rgb(label.colour),
                if label.is_turned { ",rotate=90" } else { "" },
                point(label.at),
                escape::text(&label.text),
                raised.unwrap_or_default(),
                size = label.size.round(),
            )
        }
    }
}
