//! Lines against two axes.

use super::{Anchor, Drawing, FAINT, INK, Label, PALETTE, Point, Shape, WIDTH, cut};

pub(crate) struct Chart {
    pub(crate) x_name: &'static str,
    pub(crate) y_name: &'static str,
    pub(crate) y_scale: Scale,
    pub(crate) series: Vec<Series>,
}

pub(crate) struct Series {
    pub(crate) name: String,
    pub(crate) points: Vec<(f64, f64)>,
    pub(crate) colour: usize,
    pub(crate) is_dashed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scale {
    Linear,
    Logarithmic,
    /// The values are exponents of ten. They are compressed in turn, to reach 10^−1000 and beyond.
    Exponent,
}

const LEFT: f64 = 56.0;
const RIGHT: f64 = WIDTH - 16.0;
const TOP: f64 = 8.0;
const BOTTOM: f64 = 188.0;
/// A series with more points than this is a bare line.
const MOST_DOTS: usize = 40;

struct Axis {
    scale: Scale,
    low: f64,
    high: f64,
}

/// A tick's value, its text and its exponent.
type Tick = (f64, String, Option<String>);

impl Axis {
    fn new(scale: Scale, values: impl Iterator<Item = f64> + Clone) -> Self {
        let (low, high) = (
            values.clone().reduce(f64::min).unwrap_or(0.0),
            values.reduce(f64::max).unwrap_or(0.0),
        );
        let widening = if low == high {
            (low.abs() / 10.0).max(0.1)
        } else {
            0.0
        };
        match scale {
            Scale::Exponent => Self {
                scale,
                low: low.min(-3.0),
                high: high.max(0.0),
            },
            _ => Self {
                scale,
                low: low - widening,
                high: high + widening,
            },
        }
    }

    /// From 0 at one end to 1 at the other, with a margin.
    fn position(&self, value: f64) -> f64 {
        let warp = |value: f64| match self.scale {
            Scale::Linear => value,
            Scale::Logarithmic => value.ln(),
            Scale::Exponent => (value / 4.0).asinh(),
        };
        0.03 + 0.94 * (warp(value) - warp(self.low)) / (warp(self.high) - warp(self.low))
    }

    fn ticks(&self) -> Vec<Tick> {
        let power = |base: i32, exponent: i32| {
            (
                f64::from(base).powi(exponent),
                base.to_string(),
                Some(exponent.to_string()),
            )
        };
        let candidates: Vec<Tick> = match self.scale {
            Scale::Logarithmic if self.high < 1e7 => {
                (0..24).map(|exponent| power(2, exponent)).collect()
            }
            Scale::Logarithmic => (0..=100).map(|exponent| power(10, exponent)).collect(),
            Scale::Exponent => {
                let sizes = (0..100).flat_map(|decade| [(1.0, decade), (3.0, decade)]);
                let tick = |(digit, decade): (f64, i32)| {
                    let text = if decade < 5 {
                        format!("−{}", digit * 10f64.powi(decade))
                    } else {
                        format!("−{digit}e{decade}")
                    };
                    (-digit * 10f64.powi(decade), "10".into(), Some(text))
                };
                std::iter::once((0.0, "1".into(), None))
                    .chain(sizes.map(tick))
                    .collect()
            }
            Scale::Linear => {
                let decade = ((self.high - self.low) / 6.0).log10().floor();
                let steps = [1.0, 2.0, 5.0, 10.0].map(|digit| digit * 10f64.powf(decade));
                let step = steps
                    .into_iter()
                    .find(|step| (self.high - self.low) / step <= 6.0)
                    .unwrap_or(steps[3]);
                let decimals = (-step.log10() - 1e-9).ceil().clamp(0.0, 9.0) as usize;
                let first = (self.low / step).floor();
                (0..9)
                    .map(|count| (first + f64::from(count)) * step)
                    .map(|value| (value, format!("{value:.decimals$}"), None))
                    .collect()
            }
        };
        // Those within the frame, and not too close to the one before.
        let mut last = f64::INFINITY;
        let is_kept = |tick: &Tick| {
            let position = self.position(tick.0);
            let is_kept = (0.0..=1.0).contains(&position) && (position - last).abs() > 0.075;
            last = if is_kept { position } else { last };
            is_kept
        };
        candidates.into_iter().filter(is_kept).collect()
    }
}

impl Chart {
    pub(crate) fn draw(mut self) -> Drawing {
        self.series.retain(|series| !series.points.is_empty());
        self.series
            .iter_mut()
            .for_each(|series| series.points.sort_by(|a, b| a.0.total_cmp(&b.0)));
        let points = self.series.iter().flat_map(|series| &series.points);
        let mut x_axis = Axis::new(Scale::Linear, points.clone().map(|point| point.0));
        if x_axis.low >= 1.0 && x_axis.high >= 16.0 * x_axis.low {
            x_axis.scale = Scale::Logarithmic;
        }
        let y_axis = Axis::new(self.y_scale, points.map(|point| point.1));
        let x_of = |x: f64| LEFT + (RIGHT - LEFT) * x_axis.position(x);
        let y_of = |y: f64| BOTTOM - (BOTTOM - TOP) * y_axis.position(y);

        let legend_rows = if self.series.len() <= 6 {
            2
        } else {
            self.series.len().div_ceil(3)
        };
        let mut drawing = Drawing::new(BOTTOM + 34.0 + 11.0 * legend_rows as f64);
        for (x, text, exponent) in x_axis.ticks() {
            drawing.rule(vec![(x_of(x), TOP), (x_of(x), BOTTOM)], FAINT);
            drawing.label(Label {
                exponent,
                ..Label::new((x_of(x), BOTTOM + 12.0), text, Anchor::Middle)
            });
        }
        for (y, text, exponent) in y_axis.ticks() {
            drawing.rule(vec![(LEFT, y_of(y)), (RIGHT, y_of(y))], FAINT);
            drawing.label(Label {
                exponent,
                ..Label::new((LEFT - 4.0, y_of(y) + 3.0), text, Anchor::End)
            });
        }
        drawing.rule(vec![(LEFT, TOP), (LEFT, BOTTOM), (RIGHT, BOTTOM)], INK);
        drawing.label(Label::new(
            ((LEFT + RIGHT) / 2.0, BOTTOM + 24.0),
            self.x_name,
            Anchor::Middle,
        ));
        drawing.label(Label {
            is_turned: true,
            ..Label::new((11.0, (TOP + BOTTOM) / 2.0), self.y_name, Anchor::Middle)
        });
        if self.series.is_empty() {
            drawing.label(Label::new(
                ((LEFT + RIGHT) / 2.0, (TOP + BOTTOM) / 2.0),
                "nothing to draw",
                Anchor::Middle,
            ));
        }
        for (index, series) in self.series.iter().enumerate() {
            let points: Vec<Point> = series
                .points
                .iter()
                .map(|&(x, y)| (x_of(x), y_of(y)))
                .collect();
            let dots = if points.len() == 1 || (!series.is_dashed && points.len() <= MOST_DOTS) {
                points.clone()
            } else {
                Vec::new()
            };
            let (x, y) = (
                LEFT - 10.0 + 96.0 * (index / legend_rows) as f64,
                BOTTOM + 36.0 + 11.0 * (index % legend_rows) as f64,
            );
            let colour = PALETTE[series.colour % PALETTE.len()];
            for points in [points, vec![(x, y), (x + 16.0, y)]] {
                drawing.shapes.push(Shape::Line {
                    points,
                    colour,
                    width: 1.0,
                    is_dashed: series.is_dashed,
                });
            }
            drawing
                .shapes
                .extend(dots.into_iter().map(|centre| Shape::Dot { centre, colour }));
            drawing.label(Label::new(
                (x + 20.0, y + 3.0),
                cut(&series.name, 17),
                Anchor::Start,
            ));
        }
        drawing
    }
}
