//! Lines against two axes.

use rug::{Integer, Rational};

use super::drawing::{Anchor, Drawing, FAINT, INK, Label, PALETTE, Point, Shape, WIDTH, cut};

pub(crate) struct Chart<'a> {
    pub(crate) x_name: &'a str,
    pub(crate) y_name: &'a str,
    pub(crate) y_scale: Scale,
    pub(crate) series: Vec<Series>,
}

pub(crate) struct Series {
    pub(crate) name: String,
    pub(crate) points: Vec<(f64, f64)>,
    pub(crate) colour: usize,
    pub(crate) is_dashed: bool,
}

impl<'a> Chart<'a> {
    pub(crate) fn new(
        x_name: &'a str,
        y_name: &'a str,
        y_scale: Scale,
        series: Vec<Series>,
    ) -> Self {
        Self {
            x_name,
            y_name,
            y_scale,
            series,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scale {
    Linear,
    Logarithmic,
    /// The values are exponents of ten.
    Decades,
    /// The values are exponents of ten. They are compressed in turn, to reach 10^−1000 and beyond.
    Exponent,
}

impl Scale {
    /// The `name` of an axis, with what a reader must know of its scale.
    fn caption(self, name: &str) -> String {
        let name = cut(name, 28);
        match self {
            Self::Linear => name,
            Self::Logarithmic | Self::Decades => format!("{name} (log scale)"),
            Self::Exponent => format!("{name} (doubly log scale)"),
        }
    }
}

/// It is finite for numbers of any length but 0.
pub(crate) fn log10(value: &Rational) -> f64 {
    let of_integer = |number: &Integer| {
        let (mantissa, exponent) = number.to_f64_exp();
        mantissa.abs().log10() + f64::from(exponent) * std::f64::consts::LOG10_2
    };
    of_integer(value.numer()) - of_integer(value.denom())
}

const LEFT: f64 = 56.0;
const RIGHT: f64 = WIDTH - 16.0;
const TOP: f64 = 8.0;
const BOTTOM: f64 = 188.0;
/// A series with more points than this is a bare line.
const MAX_DOTS: usize = 40;

struct Axis {
    scale: Scale,
    low: f64,
    high: f64,
}

struct Tick {
    value: f64,
    text: String,
    exponent: Option<String>,
}

impl Tick {
    fn new(value: f64, text: String, exponent: Option<String>) -> Self {
        Self {
            value,
            text,
            exponent,
        }
    }

    fn label(self, at: Point, anchor: Anchor) -> Label {
        Label {
            exponent: self.exponent,
            ..Label::new(at, self.text, anchor)
        }
    }
}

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
            Scale::Linear | Scale::Decades => value,
            Scale::Logarithmic => value.ln(),
            Scale::Exponent => (value / 4.0).asinh(),
        };
        0.03 + 0.94 * (warp(value) - warp(self.low)) / (warp(self.high) - warp(self.low))
    }

    /// The round values that are within the frame, and not too close to the one before.
    fn ticks(&self) -> Vec<Tick> {
        let candidates = match self.scale {
            Scale::Logarithmic if self.high < 1e7 => powers(2, 23),
            Scale::Logarithmic => powers(10, 100),
            Scale::Exponent => small_powers_of_ten(),
            Scale::Linear => self.even_steps(),
            Scale::Decades => {
                let whole = self
                    .even_steps()
                    .into_iter()
                    .filter(|tick| tick.value.fract() == 0.0);
                whole
                    .map(|tick| {
                        Tick::new(
                            tick.value,
                            "10".into(),
                            Some(format!("{:.0}", tick.value + 0.0).replace('-', "−")),
                        )
                    })
                    .collect()
            }
        };
        let (mut ticks, mut last) = (Vec::new(), f64::INFINITY);
        for tick in candidates {
            let position = self.position(tick.value);
            if (0.0..=1.0).contains(&position) && (position - last).abs() > 0.075 {
                ticks.push(tick);
                last = position;
            }
        }
        ticks
    }

    /// About six steps of 1, 2 or 5 times a power of ten.
    fn even_steps(&self) -> Vec<Tick> {
        let length = self.high - self.low;
        let decade = (length / 6.0).log10().floor();
        let steps = [1.0, 2.0, 5.0, 10.0].map(|digit| digit * 10f64.powf(decade));
        let step = steps.into_iter().find(|step| length / step <= 6.0);
        let step = step.unwrap_or(steps[3]);
        let decimals = (-step.log10() - 1e-9).ceil().clamp(0.0, 9.0) as usize;
        let first = (self.low / step).floor();
        let mut ticks = Vec::new();
        for count in 0..9 {
            let value = (first + f64::from(count)) * step;
            let text = match (1e-9..1e7).contains(&step) || value == 0.0 {
                true => format!("{value:.decimals$}"),
                false => format!("{value:.2e}"),
            };
            ticks.push(Tick::new(value, text, None));
        }
        ticks
    }
}

fn powers(base: i32, highest: i32) -> Vec<Tick> {
    let mut ticks = Vec::new();
    for exponent in 0..=highest {
        let value = f64::from(base).powi(exponent);
        ticks.push(Tick::new(
            value,
            base.to_string(),
            Some(exponent.to_string()),
        ));
    }
    ticks
}

/// 1, 10^−1, 10^−3, 10^−10, 10^−30 and so on, each at its exponent.
fn small_powers_of_ten() -> Vec<Tick> {
    let mut ticks = vec![Tick::new(0.0, "1".into(), None)];
    for decade in 0..100 {
        for digit in [1.0, 3.0] {
            let size = digit * 10f64.powi(decade);
            let exponent = if decade < 5 {
                format!("−{size}")
            } else {
                format!("−{digit}e{decade}")
            };
            ticks.push(Tick::new(-size, "10".into(), Some(exponent)));
        }
    }
    ticks
}

impl Chart<'_> {
    pub(crate) fn draw(mut self) -> Drawing {
        for series in &mut self.series {
            series
                .points
                .retain(|(x, y)| x.abs() < 1e300 && y.abs() < 1e300);
            series.points.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        self.series.retain(|series| !series.points.is_empty());
        let points = self.series.iter().flat_map(|series| &series.points);
        let mut x_axis = Axis::new(Scale::Linear, points.clone().map(|point| point.0));
        // On a linear axis, sizes that double would crowd at its low end.
        let crowded = points
            .clone()
            .filter(|point| point.0 < x_axis.high / 3.0)
            .count();
        if x_axis.low >= 1.0
            && x_axis.high >= 16.0 * x_axis.low
            && 2 * crowded >= points.clone().count()
        {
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
        for tick in x_axis.ticks() {
            let x = x_of(tick.value);
            drawing.rule(vec![(x, TOP), (x, BOTTOM)], FAINT);
            drawing.label(tick.label((x, BOTTOM + 12.0), Anchor::Middle));
        }
        for tick in y_axis.ticks() {
            let y = y_of(tick.value);
            drawing.rule(vec![(LEFT, y), (RIGHT, y)], FAINT);
            drawing.label(tick.label((LEFT - 4.0, y + 3.0), Anchor::End));
        }
        drawing.rule(vec![(LEFT, TOP), (LEFT, BOTTOM), (RIGHT, BOTTOM)], INK);
        let (middle_x, middle_y) = ((LEFT + RIGHT) / 2.0, (TOP + BOTTOM) / 2.0);
        drawing.text(
            (middle_x, BOTTOM + 24.0),
            x_axis.scale.caption(self.x_name),
            Anchor::Middle,
        );
        drawing.label(Label {
            is_turned: true,
            ..Label::new(
                (11.0, middle_y),
                self.y_scale.caption(self.y_name),
                Anchor::Middle,
            )
        });
        if self.series.is_empty() {
            drawing.text((middle_x, middle_y), "nothing to draw", Anchor::Middle);
        }
        for (index, series) in self.series.iter().enumerate() {
            let points = Vec::from_iter(series.points.iter().map(|&(x, y)| (x_of(x), y_of(y))));
            // A lone dashed point is a level, such as a limit.
            let points = match points[..] {
                [(_, y)] if series.is_dashed => vec![(LEFT, y), (RIGHT, y)],
                _ => points,
            };
            let key_x = LEFT - 10.0 + 96.0 * (index / legend_rows) as f64;
            let key_y = BOTTOM + 36.0 + 11.0 * (index % legend_rows) as f64;
            series.draw(&mut drawing, &points, (key_x, key_y));
        }
        drawing
    }
}

impl Series {
    /// Named lines through exact points, on the scale that suits their heights.
    pub(crate) fn of_exact(
        lines: Vec<(String, Vec<(&Rational, &Rational)>)>,
    ) -> (Scale, Vec<Self>) {
        let heights = || lines.iter().flat_map(|(_, points)| points).map(|(_, y)| *y);
        let is_wide = match heights().min().zip(heights().max()) {
            Some((low, high)) => low.is_positive() && log10(high) - log10(low) > 4.0,
            None => false,
        };
        let point = |(x, y): (&Rational, &Rational)| {
            (x.to_f64(), if is_wide { log10(y) } else { y.to_f64() })
        };
        let mut series = Vec::new();
        for (colour, (name, points)) in lines.into_iter().enumerate() {
            let points = points.into_iter().map(point).collect();
            series.push(Self {
                name,
                points,
                colour,
                is_dashed: colour >= PALETTE.len(),
            });
        }
        (
            if is_wide {
                Scale::Decades
            } else {
                Scale::Linear
            },
            series,
        )
    }

    /// Its line through `points`, and its key in the legend at `(x, y)`.
    fn draw(&self, drawing: &mut Drawing, points: &[Point], (x, y): Point) {
        let colour = PALETTE[self.colour % PALETTE.len()];
        // A line without a name needs no key.
        let key = (!self.name.is_empty()).then(|| vec![(x, y), (x + 16.0, y)]);
        for points in std::iter::once(points.to_vec()).chain(key) {
            drawing.shapes.push(Shape::Line {
                points,
                colour,
                width: 1.0,
                is_dashed: self.is_dashed,
            });
        }
        if !self.is_dashed && points.len() <= MAX_DOTS {
            for &centre in points {
                drawing.shapes.push(Shape::Dot {
                    centre,
                    radius: 1.6,
                    colour,
                });
            }
        }
        drawing.text((x + 20.0, y + 3.0), cut(&self.name, 17), Anchor::Start);
    }
}
