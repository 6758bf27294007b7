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

impl SnakingBoard {
    pub(crate) fn draw(&self) -> Drawing {
        let squares = self.distances.len();
        let columns = ((squares - 1).isqrt() + 1).max(5);
        let (rows, side) = (
            squares.div_ceil(columns),
            (WIDTH - 2.0 * MARGIN) / columns as f64,
        );
        let bottom = MARGIN + side * rows as f64;
        let centre = |square: usize| -> Point {
            let Some(index) = square.checked_sub(1) else {
                return (MARGIN + side / 2.0, bottom + 4.0);
            };
            let (row, step) = (index / columns, index % columns);
            let column = if row % 2 == 0 {
                step
            } else {
                columns - 1 - step
            };
            (
                MARGIN + side * (column as f64 + 0.5),
                bottom - side * (row as f64 + 0.5),
            )
        };
        let mut drawing = Drawing::new(bottom + 34.0);
        let farthest = self
            .distances
            .iter()
            .flatten()
            .fold(f64::MIN_POSITIVE, |most, &next| most.max(next));
        for (square, distance) in (1..).zip(&self.distances) {
            let shade = |depth: f64| {
                [0, 1, 2]
                    .map(|k| (255.0 - (255.0 - f64::from(FARTHEST[k])) * depth / farthest) as u8)
            };
            let ((x, y), size) = (centre(square), side * 0.96);
            let fill = distance.map_or([236; 3], shade);
            drawing.shapes.push(Shape::Box {
                corner: (x - size / 2.0, y - size / 2.0),
                size: (size, size),
                fill,
            });
        }
        let width = (side / 20.0).clamp(0.4, 1.6);
        for &(from, to) in &self.jumps {
            let (start, end, colour) = (
                centre(from),
                centre(to),
                if to > from { LADDER } else { CHUTE },
            );
            let back = (start.1 - end.1).atan2(start.0 - end.0);
            let barb = |turn: f64| {
                (
                    end.0 + 4.0 * width * (back + turn).cos(),
                    end.1 + 4.0 * width * (back + turn).sin(),
                )
            };
            for points in [vec![start, end], vec![barb(-0.45), end, barb(0.45)]] {
                drawing.shapes.push(Shape::Line {
                    points,
                    colour,
                    width,
                    is_dashed: false,
                });
            }
        }
        for (x, y) in self.marked.iter().map(|&square| centre(square)) {
            drawing.shapes.push(Shape::Box {
                corner: (x + side * 0.22, y + side * 0.22),
                size: (side * 0.18, side * 0.18),
                fill: COIN,
            });
        }
        let size = (side * 0.4).min(7.5);
        for (square, (x, y)) in (1..=squares)
            .map(|square| (square, centre(square)))
            .filter(|_| size >= 4.0)
        {
            let at = (x - side * 0.44, y - side * 0.44 + size * 0.8);
            drawing.label(Label {
                size,
                ..Label::new(at, square.to_string(), Anchor::Start)
            });
        }
        let keys = [
            (LADDER, "ladder"),
            (CHUTE, "chute"),
            (COIN, "flip the coin"),
        ];
        for (place, (fill, name)) in
            (0..)
                .zip(keys)
                .take(if self.marked.is_empty() { 2 } else { 3 })
        {
            let left = MARGIN + 60.0 * f64::from(place);
            drawing.shapes.push(Shape::Box {
                corner: (left, bottom + 9.0),
                size: (7.0, 7.0),
                fill,
            });
            drawing.label(Label::new(
                (left + 10.0, bottom + 15.5),
                name,
                Anchor::Start,
            ));
        }
        let scale = format!(
            "Blue: the mean turns still to go, up to {farthest:.1}. Grey: no rest there, or no sure end."
        );
        drawing.label(Label {
            size: 7.0,
            ..Label::new((MARGIN, bottom + 28.0), scale, Anchor::Start)
        });
        drawing
    }
}
