//! Horizontal bars with names.

use super::drawing::{Anchor, Drawing, Label, PALETTE, Shape, WIDTH, cut};

pub(crate) struct Bars {
    pub(crate) title: String,
    /// Each bar's name, its length, and the caption at its end.
    pub(crate) bars: Vec<(String, f64, String)>,
}

const PITCH: f64 = 12.0;
const TOP: f64 = 24.0;
const MOST_NAME_CHARACTERS: usize = 28;
const CAPTION_ROOM: f64 = 76.0;

impl Bars {
    pub(crate) fn draw(&self) -> Drawing {
        let mut drawing = Drawing::new(TOP + PITCH * self.bars.len() as f64 + 6.0);
        drawing.label(Label {
            size: 10.0,
            ..Label::new((WIDTH / 2.0, 14.0), cut(&self.title, 60), Anchor::Middle)
        });
        let longest_name = self
            .bars
            .iter()
            .map(|(name, ..)| name.chars().count())
            .max()
            .unwrap_or(0);
        let left = 12.0 + 5.0 * longest_name.min(MOST_NAME_CHARACTERS) as f64;
        let longest = self
            .bars
            .iter()
            .map(|(_, length, _)| *length)
            .fold(f64::MIN_POSITIVE, f64::max);
        for (index, (name, length, caption)) in self.bars.iter().enumerate() {
            let (top, length) = (
                TOP + PITCH * index as f64,
                length / longest * (WIDTH - left - CAPTION_ROOM),
            );
            drawing.label(Label::new(
                (left - 4.0, top + 7.5),
                cut(name, MOST_NAME_CHARACTERS),
                Anchor::End,
            ));
            drawing.shapes.push(Shape::Box {
                corner: (left, top),
                size: (length, PITCH - 3.0),
                fill: PALETTE[0],
            });
            drawing.label(Label::new(
                (left + length + 4.0, top + 7.5),
                caption,
                Anchor::Start,
            ));
        }
        drawing
    }
}
