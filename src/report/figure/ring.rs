//! A game board's ring of squares as a heat map.

use super::drawing::{Anchor, Colour, Drawing, INK, Label, PAPER, Point, WIDTH, cut};

pub(crate) struct HeatRing {
    /// Clockwise from the bottom right corner. Their number is a multiple of 4.
    pub(crate) tiles: Vec<Tile>,
    pub(crate) corners: [String; 4],
    /// Lines for the middle of the board.
    pub(crate) legend: Vec<String>,
    pub(crate) scale_name: &'static str,
}

pub(crate) struct Tile {
    pub(crate) number: usize,
    pub(crate) caption: String,
    /// 1 is neutral.
    pub(crate) heat: f64,
    /// So extreme that it would leave the others no contrast.
    pub(crate) is_off_scale: bool,
}

const MARGIN: f64 = 14.0;
const SIDE: f64 = WIDTH - 2.0 * MARGIN;
const COLD: Colour = [33, 102, 172];
const NEUTRAL: Colour = [244, 244, 244];
const HOT: Colour = [178, 24, 43];

/// From cold at −1 to hot at 1, and darker beyond.
fn colour(level: f64) -> Colour {
    let end = if level < 0.0 { COLD } else { HOT };
    let darkness = if level.abs() > 1.001 { 0.6 } else { 1.0 };
    let depth = level.abs().min(1.0);
    std::array::from_fn(|part| {
        let (from, to) = (f64::from(NEUTRAL[part]), f64::from(end[part]));
        ((from + (to - from) * depth) * darkness) as u8
    })
}

impl HeatRing {
    pub(crate) fn draw(&self) -> Drawing {
        let mut drawing = Drawing::new(WIDTH);
        let on_scale = self.tiles.iter().filter(|tile| !tile.is_off_scale);
        let deviations = on_scale.map(|tile| (tile.heat - 1.0).abs());
        let reach = deviations.fold(0.01, f64::max);
        for (index, tile) in self.tiles.iter().enumerate() {
            self.draw_tile(&mut drawing, index, (tile.heat - 1.0) / reach);
        }
        let (near, far) = (MARGIN, MARGIN + SIDE);
        let places = [
            ((far, far + 10.0), Anchor::End),
            ((near, far + 10.0), Anchor::Start),
            ((near, near - 4.0), Anchor::Start),
            ((far, near - 4.0), Anchor::End),
        ];
        for (name, (at, anchor)) in self.corners.iter().zip(places) {
            drawing.text(at, cut(name, 30), anchor);
        }
        for (index, line) in self.legend.iter().enumerate() {
            let at = (WIDTH / 2.0, 128.0 + 13.0 * index as f64);
            drawing.text(at, cut(line, 48), Anchor::Middle);
        }
        self.draw_scale(&mut drawing, reach);
        drawing
    }

    fn draw_tile(&self, drawing: &mut Drawing, index: usize, level: f64) {
        let (tile, (corner, size)) = (&self.tiles[index], self.place(index));
        drawing.rectangle(corner, size, colour(level));
        let (x, y) = (corner.0 + size.0 / 2.0, corner.1 + size.1 / 2.0);
        let mut write = |y: f64, text: &str, size: f64| {
            drawing.label(Label {
                size,
                colour: if level.abs() > 0.65 { PAPER } else { INK },
                ..Label::new((x, y), text, Anchor::Middle)
            })
        };
        // Only what fits is written on a tile.
        let (room, number) = (size.0.min(size.1), tile.number.to_string());
        if room >= 20.0 && self.tiles.len() <= 52 {
            write(y - 1.5, &number, 7.5);
            write(y + 7.0, &tile.caption, 6.0);
        } else if room >= 4.5 * number.len() as f64 + 2.0 && room >= 11.0 {
            write(y + 2.5, &number, 7.0);
        }
    }

    /// The top left corner and the size of a tile.
    fn place(&self, index: usize) -> (Point, Point) {
        let per_side = self.tiles.len() / 4;
        let depth = if per_side == 1 {
            44.0
        } else {
            (SIDE / (per_side + 1) as f64).clamp(28.0, 44.0)
        };
        let pitch = (SIDE - 2.0 * depth) / (per_side - 1).max(1) as f64;
        let gap = if pitch > 8.0 { 0.4 } else { -0.1 };
        // The tile as it would lie on the top side, going right; then turned about the centre.
        let (start, length) = match index % per_side {
            0 => (0.0, depth),
            step => (depth + pitch * (step - 1) as f64, pitch),
        };
        let (mut corner, mut size) = ((start, 0.0), (length, depth));
        for _ in 0..(index / per_side + 2) % 4 {
            (corner, size) = ((SIDE - corner.1 - size.1, corner.0), (size.1, size.0));
        }
        (
            (MARGIN + corner.0 + gap, MARGIN + corner.1 + gap),
            (size.0 - 2.0 * gap, size.1 - 2.0 * gap),
        )
    }

    fn draw_scale(&self, drawing: &mut Drawing, reach: f64) {
        const STEPS: u8 = 21;
        const PITCH: f64 = 7.0;
        let (left, top) = ((WIDTH - PITCH * f64::from(STEPS)) / 2.0, 190.0);
        drawing.text((WIDTH / 2.0, top - 5.0), self.scale_name, Anchor::Middle);
        for step in 0..STEPS {
            let level = f64::from(step) / f64::from(STEPS / 2) - 1.0;
            let x = left + PITCH * f64::from(step);
            drawing.rectangle((x, top), (PITCH + 0.1, 9.0), colour(level));
            if step % (STEPS / 2) == 0 {
                let heat = format!("{:.2}", 1.0 + level * reach).replace('-', "−");
                drawing.text((x + PITCH / 2.0, top + 19.0), heat, Anchor::Middle);
            }
        }
        let is_darker = |tile: &Tile| (tile.heat - 1.0).abs() > reach * 1.001;
        if self.tiles.iter().any(is_darker) {
            let note = "darker tiles lie off this scale";
            drawing.label(Label {
                size: 7.0,
                ..Label::new((WIDTH / 2.0, top + 32.0), note, Anchor::Middle)
            });
        }
    }
}
