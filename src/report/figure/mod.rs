//! Figures: laid out once as plain shapes, then written as SVG or as TikZ.
//!
//! Floating point serves here for positions and colours, and decides nothing.

mod bars;
mod chart;
mod grid;
mod ring;
mod svg;
mod tikz;

pub(crate) use bars::Bars;
pub(crate) use chart::{Chart, Scale, Series};
pub(crate) use grid::SnakingBoard;
pub(crate) use ring::{HeatRing, Tile};

/// In points from the top left corner. Every drawing is as wide as the narrowest LaTeX page.
type Point = (f64, f64);
type Colour = [u8; 3];

const WIDTH: f64 = 340.0;
const INK: Colour = [32, 32, 32];
const PAPER: Colour = [255, 255, 255];
const FAINT: Colour = [222, 222, 222];
/// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
const PALETTE: [Colour; 6] = [
    [0, 114, 178],
    [213, 94, 0],
    [0, 158, 115],
    [204, 121, 167],
    [230, 159, 0],
    [86, 180, 233],
];

pub(crate) struct Drawing {
    height: f64,
    shapes: Vec<Shape>,
}

enum Shape {
    Box {
        corner: Point,
        size: Point,
        fill: Colour,
    },
    Line {
        points: Vec<Point>,
        colour: Colour,
        width: f64,
        is_dashed: bool,
    },
    Dot {
        centre: Point,
        colour: Colour,
    },
    Text(Label),
}

/// Text whose baseline passes through `at`.
#[derive(Clone)]
struct Label {
    at: Point,
    text: String,
    exponent: Option<String>,
    size: f64,
    anchor: Anchor,
    colour: Colour,
    /// Reads upwards.
    is_turned: bool,
}

#[derive(Clone, Copy)]
enum Anchor {
    Start,
    Middle,
    End,
}

impl Label {
    fn new(at: Point, text: impl Into<String>, anchor: Anchor) -> Self {
        Self {
            at,
            text: text.into(),
            exponent: None,
            size: 8.0,
            anchor,
            colour: INK,
            is_turned: false,
        }
    }
}

impl Drawing {
    fn new(height: f64) -> Self {
        Self {
            height,
            shapes: Vec::new(),
        }
    }

    fn label(&mut self, label: Label) {
        self.shapes.push(Shape::Text(label));
    }

    fn rule(&mut self, points: Vec<Point>, colour: Colour) {
        self.shapes.push(Shape::Line {
            points,
            colour,
            width: 0.5,
            is_dashed: false,
        });
    }
}

/// `text`, cut to at most `most` characters.
fn cut(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        text.into()
    } else {
        text.chars().take(most - 1).chain(['…']).collect()
    }
}
