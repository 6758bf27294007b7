//! The plain shapes of which every figure is made.

/// In points from the top left corner. Every drawing is as wide as the narrowest LaTeX page.
pub(super) type Point = (f64, f64);
pub(super) type Colour = [u8; 3];

pub(super) const WIDTH: f64 = 340.0;
pub(super) const INK: Colour = [32, 32, 32];
pub(super) const PAPER: Colour = [255, 255, 255];
pub(super) const FAINT: Colour = [222, 222, 222];
/// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
pub(super) const PALETTE: [Colour; 6] = [
    [0, 114, 178],
    [213, 94, 0],
    [0, 158, 115],
    [204, 121, 167],
    [230, 159, 0],
    [86, 180, 233],
];

pub(crate) struct Drawing {
    pub(super) height: f64,
    pub(super) shapes: Vec<Shape>,
}

pub(super) enum Shape {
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
        radius: f64,
        colour: Colour,
    },
    Polygon {
        points: Vec<Point>,
        fill: Colour,
    },
    Text(Label),
}

/// Text whose baseline passes through `at`.
#[derive(Clone)]
pub(super) struct Label {
    pub(super) at: Point,
    pub(super) text: String,
    pub(super) exponent: Option<String>,
    pub(super) size: f64,
    pub(super) anchor: Anchor,
    pub(super) colour: Colour,
    /// Reads upwards.
    pub(super) is_turned: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

impl Label {
    pub(super) fn new(at: Point, text: impl Into<String>, anchor: Anchor) -> Self {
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
    pub(super) fn new(height: f64) -> Self {
        Self {
            height,
            shapes: Vec::new(),
        }
    }

    /// Both, with `below` under this one.
    pub(crate) fn above(mut self, below: Self) -> Self {
        for mut shape in below.shapes {
            let points = match &mut shape {
                Shape::Line { points, .. } | Shape::Polygon { points, .. } => points,
                Shape::Box { corner: point, .. }
                | Shape::Dot { centre: point, .. }
                | Shape::Text(Label { at: point, .. }) => std::slice::from_mut(point),
            };
            for (_, y) in points {
                *y += self.height;
            }
            self.shapes.push(shape);
        }
        self.height += below.height;
        self
    }

    pub(crate) fn titled(self, title: &str) -> Self {
        Self::heading(title, 18.0).above(self)
    }

    /// A drawing of this `height` with only a title at its top.
    pub(super) fn heading(title: &str, height: f64) -> Self {
        let mut drawing = Self::new(height);
        drawing.label(Label {
            size: 10.0,
            ..Label::new((WIDTH / 2.0, 14.0), cut(title, 60), Anchor::Middle)
        });
        drawing
    }

    pub(super) fn label(&mut self, label: Label) {
        self.shapes.push(Shape::Text(label));
    }

    /// Text of the usual size and colour.
    pub(super) fn text(&mut self, at: Point, text: impl Into<String>, anchor: Anchor) {
        self.label(Label::new(at, text, anchor));
    }

    pub(super) fn rectangle(&mut self, corner: Point, size: Point, fill: Colour) {
        self.shapes.push(Shape::Box { corner, size, fill });
    }

    pub(super) fn rule(&mut self, points: Vec<Point>, colour: Colour) {
        self.shapes.push(Shape::Line {
            points,
            colour,
            width: 0.5,
            is_dashed: false,
        });
    }
}

/// `text`, cut to at most `most` characters.
pub(super) fn cut(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        text.into()
    } else {
        text.chars().take(most - 1).chain(['…']).collect()
    }
}
