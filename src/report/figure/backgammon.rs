//! A backgammon position, with the roller's home board at the bottom right.

use super::drawing::{Anchor, Colour, Drawing, INK, Label, PALETTE, PAPER, Point, Shape, WIDTH};

/// The roller's side first.
pub(crate) struct BackgammonBoard {
    /// By place, from the side's own home: off the board, the 24 points, and the bar.
    pub(crate) checkers: [[usize; 26]; 2],
    pub(crate) captions: [String; 2],
}

/// The width of a point. There are twelve, the bar, and the tray.
const COLUMN: f64 = 22.0;
const LEFT: f64 = (WIDTH - 14.0 * COLUMN) / 2.0;
const TOP: f64 = 30.0;
const HEIGHT: f64 = 216.0;
const RADIUS: f64 = 9.5;
/// A taller stack shows its number.
const MAX_STACK: usize = 5;
const FELT: Colour = [244, 238, 224];
const FRAME: Colour = [168, 150, 124];
const POINTS: [Colour; 2] = [[214, 198, 168], [190, 204, 190]];
/// A checker's fill, and the colour of a number on it.
const SIDES: [[Colour; 2]; 2] = [[PALETTE[0], PAPER], [PAPER, INK]];

/// The foot of a column, and the direction in which its stack grows.
fn foot(column: usize, is_bottom: bool) -> (Point, f64) {
    let x = LEFT + COLUMN * (column as f64 + 0.5);
    match is_bottom {
        true => ((x, TOP + HEIGHT), -1.0),
        false => ((x, TOP), 1.0),
    }
}

/// The same for one of the roller's points.
fn foot_of_point(point: usize) -> (Point, f64) {
    let from_left = if point <= 12 { 12 - point } else { point - 13 };
    foot(from_left + usize::from(from_left >= 6), point <= 12)
}

fn draw_checker(drawing: &mut Drawing, centre: Point, radius: f64, side: usize) {
    for (radius, colour) in [(radius, INK), (radius - 0.7, SIDES[side][0])] {
        drawing.shapes.push(Shape::Dot {
            centre,
            radius,
            colour,
        });
    }
}

impl BackgammonBoard {
    pub(crate) fn draw(&self) -> Drawing {
        let mut drawing = Drawing::new(2.0 * TOP + HEIGHT + 4.0);
        drawing.rectangle(
            (LEFT - 2.0, TOP - 2.0),
            (14.0 * COLUMN + 4.0, HEIGHT + 4.0),
            FRAME,
        );
        for first in [0.0, 7.0] {
            drawing.rectangle((LEFT + first * COLUMN, TOP), (6.0 * COLUMN, HEIGHT), FELT);
        }
        for point in 1..=24 {
            let ((x, y), up) = foot_of_point(point);
            let points = vec![
                (x - COLUMN / 2.0, y),
                (x + COLUMN / 2.0, y),
                (x, y + up * HEIGHT * 0.42),
            ];
            drawing.shapes.push(Shape::Polygon {
                points,
                fill: POINTS[point % 2],
            });
            drawing.text((x, y - up * 8.0 + 3.0), point.to_string(), Anchor::Middle);
        }
        for (side, checkers) in self.checkers.iter().enumerate() {
            for (place, &count) in checkers.iter().enumerate() {
                let ((x, y), up) = match place {
                    0 => foot(13, side == 0),
                    // A checker on the bar waits beside the board that it must enter.
                    25 => foot(6, side == 1),
                    _ => foot_of_point(if side == 0 { place } else { 25 - place }),
                };
                let centre = |height: usize| (x, y + up * RADIUS * (2 * height + 1) as f64);
                for height in 0..count.min(MAX_STACK) {
                    draw_checker(&mut drawing, centre(height), RADIUS, side);
                }
                if count > MAX_STACK {
                    let (x, y) = centre(MAX_STACK - 1);
                    drawing.label(Label {
                        colour: SIDES[side][1],
                        size: 10.0,
                        ..Label::new((x, y + 3.5), count.to_string(), Anchor::Middle)
                    });
                }
            }
            let ((x, y), up) = foot(13, side == 0);
            drawing.text((x, y - up * 8.0 + 3.0), "off", Anchor::Middle);
            draw_checker(&mut drawing, (LEFT + 4.0, y - up * 22.0), 4.0, side);
            drawing.text(
                (LEFT + 12.0, y - up * 22.0 + 3.0),
                &self.captions[side],
                Anchor::Start,
            );
        }
        drawing
    }
}
