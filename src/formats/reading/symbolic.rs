//! Drafts whose entries are polynomials in one parameter. Their decimals are taken as written.

use super::direction;
use super::lines::{Fit, Reading};
use crate::chain::{Chain, Family};
use crate::formats::Options;
use crate::formats::draft::Draft;
use crate::formats::options::Axis;
use crate::number::Function;
use crate::runtime::error::{Error, Result, quoted};
use crate::runtime::{Notice, Remedy};

/// The first of `axes` by which every line sums to 1, and a notice if the other axis does too.
pub(super) fn fit(
    draft: &Draft,
    parameter: &str,
    axes: &[Axis],
    options: &Options,
) -> Result<(Fit, Vec<Notice>)> {
    if options.normalize {
        let error = Error::Input(format!("{} has the parameter {parameter}", draft.file));
        let needs = Remedy::new("{} needs numbers", "normalize");
        return Err(error.with(needs).with(Remedy::new("add {}", "at")));
    }
    let by = |axis: Axis| build(draft, parameter, axis, options);
    let fit = by(axes[0]).or_else(|fault| {
        axes[1..]
            .iter()
            .find_map(|&axis| by(axis).ok())
            .ok_or(fault)
    })?;
    let mut notices = Vec::new();
    if direction::is_open(draft, fit.axis(), options)
        && let Ok(Fit {
            family: Some(rival),
            ..
        }) = by(fit.axis().other())
        && let Some(family) = &fit.family
        && (0..draft.states).any(|state| family.moves(state).ne(rival.moves(state)))
    {
        notices.push(direction::tie(draft, fit.axis())?);
    }
    Ok((fit, notices))
}

fn build(draft: &Draft, parameter: &str, axis: Axis, options: &Options) -> Result<Fit> {
    let mut lines = vec![Vec::new(); draft.states];
    for one in &draft.moves {
        let chance = match draft.entries.polynomial(one.entry) {
            Some(polynomial) => polynomial.clone(),
            None => Function::constant(&draft.weight(one)),
        };
        if !chance.top().is_zero() {
            lines[one.start(axis)].push((one.end(axis), chance));
        }
    }
    let mut reading = Reading {
        by_columns: axis == Axis::Columns,
        ..Reading::default()
    };
    for (state, line) in lines.iter_mut().enumerate() {
        if options.absorbing && line.is_empty() {
            line.push((state, Function::constant(&1.into())));
            reading.absorbing.push(state);
        }
    }
    let family = Family::new(parameter, lines.into_iter()).map_err(|(state, sum)| {
        let (name, shown) = (
            quoted(&draft.names.of(state)),
            quoted(&sum.typed(parameter)),
        );
        let why = format!(
            "the {} of state {name} sums to {shown}, not to 1",
            axis.line()
        );
        let error = match draft.moves.iter().find(|one| one.from as usize == state) {
            Some(first) if axis == Axis::Rows => draft.at(first.line).mistake(why),
            _ => Error::Input(why).within(&draft.file),
        };
        match sum.top().is_zero() {
            true => error.with(Remedy::new("with {} it stays where it is", "absorbing")),
            false => error,
        }
    })?;
    Ok(Fit {
        chain: Chain::clone(&family.support),
        family: Some(family),
        reading,
        values: draft.entries.values(),
    })
}
