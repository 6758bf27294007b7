//! The figures of Monopoly's boards.

use rug::{Integer, Rational};

use super::grid::{Cell, Grid};
use crate::chain::Distribution;
use crate::games::monopoly::{CornerBoard, Region};
use crate::number::{Value, decimal};
use crate::report::figure::{Chart, Drawing, HeatRing, Scale, Series, Tile};
use crate::runtime::error::Result;

/// A side of a larger board is drawn as this many groups of squares.
const MOST_TILES_A_SIDE: usize = 64;

/// For drawing only. It is finite for numbers of any length but 0.
fn log10(value: &Rational) -> f64 {
    let of_integer = |number: &Integer| {
        let (mantissa, exponent) = number.to_f64_exp();
        mantissa.abs().log10() + f64::from(exponent) * std::f64::consts::LOG10_2
    };
    of_integer(value.numer()) - of_integer(value.denom())
}

pub(super) fn heat_map(board: &CornerBoard, shares: &Distribution) -> Drawing {
    let share = |region: Region| {
        format!(
            "{} {}",
            region.name(),
            decimal::fixed(&region.share(shares), 5)
        )
    };
    let (squares, side) = (shares.states(), shares.states() / 4);
    ring(
        shares,
        [side, 3 * side],
        vec![
            format!("{squares} squares, {}", board.dice()),
            Region::ALL.map(share).join(", "),
        ],
    )
    .draw()
}

/// `shares` are those of a multiple of 4 squares. The two `jumps` are kept off the scale.
pub(super) fn ring(shares: &Distribution, jumps: [usize; 2], mut legend: Vec<String>) -> HeatRing {
    let (squares, side) = (shares.states(), shares.states() / 4);
    let groups = (side - 1).min(MOST_TILES_A_SIDE - 1);
    let mut tiles = Vec::new();
    for corner in (0..squares).step_by(side) {
        let edge = |group: usize| corner + 1 + group * (side - 1) / groups;
        for span in std::iter::once(corner..corner + 1)
            .chain((0..groups).map(|group| edge(group)..edge(group + 1)))
        {
            let mean = shares.total(span.clone()) / span.len();
            let percent = format!("{}%", decimal::fixed(&(mean.clone() * 100u32), 2));
            let is_jump = jumps.iter().any(|square| span.contains(square));
            tiles.push(Tile {
                number: span.start,
                caption: percent,
                heat: (mean * squares).to_f64(),
                is_off_scale: is_jump,
            });
        }
    }
    legend.extend((groups < side - 1).then(|| "A tile is the mean of neighbouring squares".into()));
    HeatRing {
        tiles,
        corners: ["Go", "Jail", "Free Parking", "Go To Jail"].map(String::from),
        legend,
        scale_name: "long-run share × squares",
    }
}

/// One series for each dice, through the boards for which `height` has a value.
fn series(
    grid: &Grid,
    is_dashed: bool,
    name: &str,
    height: impl Fn(&Cell) -> Result<Option<f64>> + Sync,
) -> Result<Vec<Series>> {
    let mut heights = grid.map(height)?.into_iter();
    let of_dice = |(colour, cells): (usize, &[Cell])| {
        let points = cells
            .iter()
            .zip(&mut heights)
            .filter_map(|(cell, height)| Some((cell.board.squares().to_f64(), height?)));
        Series {
            name: format!("{}{name}", cells[0].board.dice()),
            points: points.collect(),
            colour,
            is_dashed,
        }
    };
    Ok(grid.by_dice().enumerate().map(of_dice).collect())
}

pub(super) fn shares(grid: &Grid) -> Result<Drawing> {
    let upper = |cell: &Cell| match cell.share(Region::Upper)? {
        Value::Exact(share) => Ok(Some(share.to_f64())),
        Value::Enclosed(near) => Ok(Some(near.centre.to_f64())),
        _ => Ok(None),
    };
    Ok(Chart {
        x_name: "squares n",
        y_name: "share of upper",
        y_scale: Scale::Linear,
        series: series(grid, false, "", upper)?,
    }
    .draw())
}

/// An error or a bound of exactly 0 has no place on the scale, and is left out.
pub(super) fn errors(grid: &Grid) -> Result<Drawing> {
    let error = |cell: &Cell| {
        let error = (cell.is_exact() && cell.theorem().is_ok())
            .then(|| cell.error())
            .transpose()?;
        Ok(error
            .filter(|error| !error.is_zero())
            .map(|error| log10(&error)))
    };
    let bound = |cell: &Cell| match cell.bound_exponent() {
        Ok(Value::Exact(exponent)) => Ok(Some(exponent.to_f64())),
        _ => Ok(None),
    };
    let pairs = series(grid, true, " bound", bound)?
        .into_iter()
        .zip(series(grid, false, " error", error)?);
    let series = pairs.flat_map(|(bound, error)| [bound, error]).collect();
    Ok(Chart {
        x_name: "squares n",
        y_name: "|upper − limit − slope/n|",
        y_scale: Scale::Exponent,
        series,
    }
    .draw())
}
