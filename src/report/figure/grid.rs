//! A board whose squares snake up from the bottom left, with its jumps.

use super::drawing::{Anchor, Colour, Drawing, Label, PALETTE, Point, Shape, WIDTH};

pub(crate) struct SnakingBoard {
    /// For each square from 1, how far it is from the end, if that is known and finite.
    pub(crate) distances: Vec<Option<f64>>,
    pub(crate) jumps: Vec<(usize, usize)>,
    /// The squares that carry a coin.
    pub(crate) marked: Vec<usize>,
}

const MARGIN: f64 = 10.0;
const LADDER: Colour = PALETTE[2];
const CHUTE: Colour = PALETTE[1];
const FARTHEST: Colour = [170, 200, 228];
const COIN: Colour = [120, 60, 150];

/// Where the squares lie.
struct Squares {
    columns: usize,
    side: f64,
    bottom: f64,
}

impl Squares {
    fn new(count: usize) -> Self {
        let columns = ((count - 1).isqrt() + 1).max(5);
        let side = (WIDTH - 2.0 * MARGIN) / columns as f64;
        Self {
            columns,
            side,
            bottom: MARGIN + side * count.div_ceil(columns) as f64,
        }
    }

    /// Square 0 is off the board, just below the first.
    fn centre(&self, square: usize) -> Point {
        let Some(index) = square.checked_sub(1) else {
            return (MARGIN + self.side / 2.0, self.bottom + 4.0);
        };
        let (row, mut column) = (index / self.columns, index % self.columns);
        if row % 2 == 1 {
            column = self.columns - 1 - column;
        }
        let x = MARGIN + self.side * (column as f64 + 0.5);
        (x, self.bottom - self.side * (row as f64 + 0.5))
    }
}

fn draw_arrow(drawing: &mut Drawing, [start, end]: [Point; 2], colour: Colour, width: f64) {
    let (back, length) = ((start.1 - end.1).atan2(start.0 - end.0), 4.0 * width);
    let barb = |angle: f64| (end.0 + length * angle.cos(), end.1 + length * angle.sin());
    let head = vec![barb(back - 0.45), end, barb(back + 0.45)];
    for points in [vec![start, end], head] {
        drawing.shapes.push(Shape::Line {
            points,
            colour,
            width,
            is_dashed: false,
        });
    }
}

impl SnakingBoard {
    pub(crate) fn draw(&self) -> Drawing {
        let squares = Squares::new(self.distances.len());
        let side = squares.side;
        let mut drawing = Drawing::new(squares.bottom + 34.0);
        let known = self.distances.iter().flatten().copied();
        let farthest = known.fold(f64::MIN_POSITIVE, f64::max);
        let shade = |depth: f64| {
            FARTHEST.map(|part| (255.0 - (255.0 - f64::from(part)) * depth / farthest) as u8)
        };
        for (square, distance) in (1..).zip(&self.distances) {
            let ((x, y), size) = (squares.centre(square), side * 0.96);
            let fill = distance.map_or([236; 3], shade);
            drawing.rectangle((x - size / 2.0, y - size / 2.0), (size, size), fill);
        }
        for &(from, to) in &self.jumps {
            let ends = [squares.centre(from), squares.centre(to)];
            let colour = if to > from { LADDER } else { CHUTE };
            draw_arrow(&mut drawing, ends, colour, (side / 20.0).clamp(0.4, 1.6));
        }
        for &square in &self.marked {
            let ((x, y), size) = (squares.centre(square), side * 0.18);
            drawing.rectangle((x + side * 0.22, y + side * 0.22), (size, size), COIN);
        }
        let size = (side * 0.4).min(7.5);
        if size >= 4.0 {
            for square in 1..=self.distances.len() {
                let (x, y) = squares.centre(square);
                let at = (x - side * 0.44, y - side * 0.44 + size * 0.8);
                drawing.label(Label {
                    size,
                    ..Label::new(at, square.to_string(), Anchor::Start)
                });
            }
        }
        self.draw_legend(&mut drawing, squares.bottom, farthest);
        drawing
    }

    fn draw_legend(&self, drawing: &mut Drawing, top: f64, farthest: f64) {
        let mut keys = vec![(LADDER, "ladder"), (CHUTE, "chute")];
        if !self.marked.is_empty() {
            keys.push((COIN, "flip the coin"));
        }
        for (place, (fill, name)) in (0..).zip(keys) {
            let left = MARGIN + 60.0 * f64::from(place);
            drawing.rectangle((left, top + 9.0), (7.0, 7.0), fill);
            drawing.text((left + 10.0, top + 15.5), name, Anchor::Start);
        }
        let scale = format!(
            "Blue: the mean turns still to go, up to {farthest:.1}. Grey: no rest there, or no \
             sure end."
        );
        drawing.label(Label {
            size: 7.0,
            ..Label::new((MARGIN, top + 28.0), scale, Anchor::Start)
        });
    }
}
