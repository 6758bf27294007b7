//! A multilayer perceptron with rectified linear units and logistic outputs, and its gradient.
//!
//! Most inputs and most hidden units are 0, so a layer adds up the rows of those that are not.
//! Every sum has a fixed order, so all processors with a fused multiply-add give the same results.
//! The kernels are compiled for each kind of vector, and must be inlined up to `dispatch!`.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, u32x16};

use super::inputs::{INPUTS, encode};
use super::outcomes::{OUTCOMES, Outcomes};
use crate::games::backgammon::checkers::Sides;

const LANES: usize = 16;
const MAX_WIDTH: usize = 256;
const MAX_LAYERS: usize = 4;

/// Sixteen numbers, on one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub(super) struct Lanes(pub(super) [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }
}

/// The units of a layer that are not 0, with their values.
pub(super) struct Activations {
    units: [u32; MAX_WIDTH],
    values: [f32; MAX_WIDTH],
    count: usize,
}

impl Activations {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    #[inline(always)]
    pub(super) fn keep_positive<S: Simd>(&mut self, units: u32x16<S>, values: f32x16<S>) {
        let (kept, slots) = (values.simd_gt(0.), self.count..self.count + LANES);
        units
            .compress(kept)
            .store_slice(&mut self.units[slots.clone()]);
        values.compress(kept).store_slice(&mut self.values[slots]);
        self.count += kept.to_bitmask().count_ones() as usize;
    }

    /// Keeps the units from `first` on.
    #[inline(always)]
    pub(super) fn extend<const N: usize>(&mut self, first: usize, values: &[f32; N]) {
        let units: [u32; N] = from_fn(|index| (first + index) as u32);
        self.units[self.count..][..N].copy_from_slice(&units);
        self.values[self.count..][..N].copy_from_slice(values);
        self.count += N;
    }

    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = (usize, f32)> {
        let pairs = self.units[..self.count].iter().zip(&self.values);
        pairs.map(|(&unit, &value)| (unit as usize, value))
    }
}

/// What each layer was given in the latest evaluation. One is used again and again.
pub(super) struct Trace {
    given: [Activations; MAX_LAYERS],
    level: Level,
}

impl Default for Trace {
    fn default() -> Self {
        let empty = |_| Activations {
            units: [0; _],
            values: [0.; _],
            count: 0,
        };
        Self {
            given: from_fn(empty),
            level: Level::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Layer {
    pub(super) inputs: usize,
    /// The outputs, in [`Lanes`].
    width: usize,
    /// A row for each input, and then the biases.
    pub(super) weights: Vec<Lanes>,
}

impl Layer {
    /// The outputs in the `N` [`Lanes`] from `first`, which stay in registers.
    #[inline(always)]
    fn sums<S: Simd, const N: usize>(
        &self,
        simd: S,
        given: &Activations,
        first: usize,
    ) -> [f32x16<S>; N] {
        let mut sums = [f32x16::splat(simd, 0.); N];
        for (sum, bias) in sums
            .iter_mut()
            .zip(&self.weights[self.inputs * self.width + first..][..N])
        {
            *sum = bias.load(simd);
        }
        for (unit, value) in given.iter() {
            let row = &self.weights[unit * self.width + first..][..N];
            for (sum, weights) in sums.iter_mut().zip(row) {
                *sum = weights.load(simd).mul_add(value, *sum);
            }
        }
        sums
    }

    #[inline(always)]
    fn apply<S: Simd, const N: usize>(&self, simd: S, given: &Activations, next: &mut Activations) {
        let lane = u32x16::from_fn(simd, |lane| lane as u32);
        next.clear();
        for first in (0..self.width).step_by(N) {
            for (index, &sums) in self.sums::<S, N>(simd, given, first).iter().enumerate() {
                next.keep_positive(lane + ((first + index) * LANES) as u32, sums);
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Network {
    pub(super) layers: Vec<Layer>,
}

impl Network {
    /// With every weight 0. The `hidden` layers' widths are powers of 2 from 32 to [`MAX_WIDTH`].
    pub(super) fn new(hidden: &[usize]) -> Self {
        let widths = [&[INPUTS], hidden, &[LANES]].concat();
        let layer = |pair: &[usize]| Layer {
            inputs: pair[0],
            width: pair[1] / LANES,
            weights: vec![Lanes::default(); (pair[0] + 1) * pair[1] / LANES],
        };
        Self {
            layers: widths.windows(2).map(layer).collect(),
        }
    }

    /// The roller's probabilities.
    pub(super) fn evaluate(&self, sides: &Sides, trace: &mut Trace) -> Outcomes {
        dispatch!(trace.level, simd => self.forward(simd, sides, &mut trace.given))
    }

    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, sides: &Sides, given: &mut [Activations]) -> Outcomes {
        encode(simd, sides, &mut given[0]);
        let last = self.layers.len() - 1;
        for (depth, layer) in self.layers[..last].iter().enumerate() {
            let (before, after) = given.split_at_mut(depth + 1);
            match layer.width {
                2 => layer.apply::<S, 2>(simd, &before[depth], &mut after[0]),
                4 => layer.apply::<S, 4>(simd, &before[depth], &mut after[0]),
                _ => layer.apply::<S, 8>(simd, &before[depth], &mut after[0]),
            }
        }
        let [logits] = self.layers[last].sums(simd, &given[last], 0);
        // exp(−x) ≈ (1 − x/64)^64
        let mut power = logits.clamp(-30., 30.) * (-1. / 64.) + 1.;
        for _ in 0..6 {
            power *= power;
        }
        let (probabilities, possible) = ((power + 1.).recip(), Outcomes::possible(sides));
        Outcomes(from_fn(|index| possible.0[index] * probabilities[index]))
    }

    /// Adds to `gradient` that of a loss in the evaluation which left `trace`. `slopes` are the
    /// loss's derivatives by the outputs' logits.
    pub(super) fn backpropagate(
        &self,
        trace: &Trace,
        slopes: [f32; OUTCOMES],
        gradient: &mut Self,
    ) {
        dispatch!(trace.level, simd => self.backward(simd, &trace.given, slopes, gradient));
    }

    #[inline(always)]
    fn backward<S: Simd>(
        &self,
        simd: S,
        given: &[Activations],
        slopes: [f32; OUTCOMES],
        gradient: &mut Self,
    ) {
        let mut outputs = [Lanes::default(); MAX_WIDTH / LANES];
        outputs[0].0[..OUTCOMES].copy_from_slice(&slopes);
        for (depth, layer) in self.layers.iter().enumerate().rev() {
            let row = |unit: usize| unit * layer.width..(unit + 1) * layer.width;
            let sums = &mut gradient.layers[depth].weights;
            let mut inputs = [Lanes::default(); MAX_WIDTH / LANES];
            for (sum, slopes) in sums[row(layer.inputs)].iter_mut().zip(&outputs) {
                sum.0 = *(sum.load(simd) + slopes.load(simd));
            }
            for (unit, value) in given[depth].iter() {
                for (sum, slopes) in sums[row(unit)].iter_mut().zip(&outputs) {
                    sum.0 = *slopes.load(simd).mul_add(value, sum.load(simd));
                }
                if depth > 0 {
                    let mut products = f32x16::splat(simd, 0.);
                    for (weights, slopes) in layer.weights[row(unit)].iter().zip(&outputs) {
                        products = weights.load(simd).mul_add(slopes.load(simd), products);
                    }
                    inputs[unit / LANES].0[unit % LANES] = products.reduce_sum();
                }
            }
            outputs = inputs;
        }
    }
}
