//! Training by self-play, from random weights.
//!
//! The method is TD(λ) with the dice averaged out. A position's target is its value at 1-ply, plus
//! λ times the error that the game went on to show in the value of the position reached. The
//! networks are fitted to the latest targets by Adam with weight decay, while the next games are
//! played. Each game has its own seed, so the weights do not depend on the number of threads.

use std::array::from_fn;
use std::collections::VecDeque;

use fastrand::Rng;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::network::{Network, Trace};
use super::outcomes::{Outcomes, Payoff};
use super::search::{Search, first_greatest, mean, throw};
use super::tables::Tables;
use super::weights::{MAX_WEIGHT, Weights};
use crate::games::backgammon::checkers::{BAR, Sides, places};
use crate::runtime::Context;
use crate::runtime::error::Result;

/// λ falls from 1 towards this, since at first only the ends of games tell anything.
const LAST_LAMBDA: f32 = 0.3;
/// The games that are played with the same weights.
const GAMES_A_ROUND: usize = 64;
/// Bad weights can keep a game going for very long.
const MAX_TURNS: usize = 400;
/// The latest targets that are kept, and how often each is used on average.
const MAX_EXAMPLES: usize = 600_000;
const USES: usize = 8;
const BATCH: usize = 512;
/// The learning rate falls from this to 0 in a straight line.
const FIRST_RATE: f32 = 1e-3;

/// A position, and the roller's probabilities that the networks should give.
type Example = (Sides, Outcomes);

impl Weights {
    /// Trains new networks on so many `games` against themselves. The same `games` and `seed` give
    /// the same weights. It fails if the context stops the work.
    pub fn train(games: usize, seed: u64, context: &Context) -> Result<Self> {
        let (mut random, tables) = (Rng::with_seed(seed), Tables::default());
        let mut learner = Learner::new(&mut random);
        let task = context.task("games", Some(games));
        let (mut examples, mut seen, mut fresh) = (VecDeque::new(), 0, 0);
        for played in (0..games).step_by(GAMES_A_ROUND) {
            let count = GAMES_A_ROUND.min(games - played);
            let seeds = Vec::from_iter((0..count).map(|_| random.u64(..)));
            let weights = learner.weights.clone();
            let lambda = LAST_LAMBDA + (1. - LAST_LAMBDA) / (1. + played as f32 / 1000.);
            let play = |&seed: &u64| self_play(&mut Search::new(&weights, &tables), lambda, seed);
            let rate = FIRST_RATE * (1. - played as f32 / games as f32);
            let ((), new) = rayon::join(
                || learner.fit(&examples, fresh * USES / BATCH, rate, &mut random),
                || {
                    seeds
                        .par_iter()
                        .with_max_len(1)
                        .flat_map_iter(play)
                        .collect::<Vec<_>>()
                },
            );
            (fresh, seen) = (new.len(), seen + new.len());
            examples.extend(new);
            // Early targets are soon out of date.
            let kept = (fresh + seen / 16).min(MAX_EXAMPLES);
            examples.drain(..examples.len().saturating_sub(kept));
            task.advance(count)?;
        }
        Self::from_bytes(&learner.weights.to_bytes())
    }
}

/// One game's positions with their targets, until a table knows the rest.
fn self_play(search: &mut Search, lambda: f32, seed: u64) -> Vec<Example> {
    let mut random = Rng::with_seed(seed);
    let mut sides = start(&mut random);
    // Each position, its value at 1-ply, and the best play's value if that play was made.
    let mut turns = Vec::new();
    while search.known(&sides).is_none() && turns.len() < MAX_TURNS {
        let choices = search.choices(&sides, Payoff::MONEY);
        let (roll, number) = throw(&mut random);
        let (best, outcomes) = choices[number];
        // The networks must judge bad plays too, so some are made.
        let noise = match random.u32(..100) {
            0..2 => 2.,
            2..25 => 0.2,
            _ => 0.,
        };
        let mut next = best;
        if noise > 0. {
            let plays = sides.plays(roll);
            let blurred = plays.iter().map(|play| {
                let reply = search.evaluate(&play.after);
                noise * random.f32() - Payoff::MONEY.equity(reply)
            });
            next = plays[first_greatest(blurred)].after;
        }
        turns.push((sides, mean(&choices), (next == best).then_some(outcomes)));
        sides = next;
    }
    let mut examples: Vec<Example> = Vec::new();
    for (sides, mut target, followed) in turns.into_iter().rev() {
        if let (Some(expected), Some((_, found))) = (followed, examples.last()) {
            target = target.plus(lambda, found.turned().plus(-1., expected));
        }
        examples.push((sides, target));
    }
    examples
}

/// The opening position. Back games are rare, so one start in eight has checkers on the bar.
fn start(random: &mut Rng) -> Sides {
    let mut sides = Sides::opening();
    if random.u32(..8) == 0 {
        for _ in 0..random.u32(1..=5) {
            if random.u32(..4) == 0 {
                sides = sides.turned();
            }
            let stacks = Vec::from_iter(places(sides.roller.made & ((1 << 14) - 1)));
            sides
                .roller
                .lift(stacks[random.u32(..stacks.len() as u32) as usize]);
            sides.roller.put(BAR);
        }
    }
    sides
}

struct Learner {
    weights: Weights,
    gradient: Weights,
    /// Adam's running means of the gradient and of its square.
    moments: [Weights; 2],
    /// The weight that the second mean has gathered since it started at 0.
    gathered: f32,
}

impl Learner {
    fn new(random: &mut Rng) -> Self {
        let mut weights = Weights::zero();
        for layer in weights
            .networks()
            .into_iter()
            .flat_map(|net| &mut net.layers)
        {
            let bound = (3. / layer.inputs as f32).sqrt();
            for lanes in &mut layer.weights {
                lanes.0 = from_fn(|_| bound * (2. * random.f32() - 1.));
            }
        }
        // Gammons start unlikely, and backgammons more so.
        for network in weights.networks() {
            let outputs = network
                .layers
                .last_mut()
                .and_then(|layer| layer.weights.last_mut());
            outputs.expect("the biases are last").0[1..5].copy_from_slice(&[-2., -5., -2., -5.]);
        }
        Self {
            weights,
            gradient: Weights::zero(),
            moments: from_fn(|_| Weights::zero()),
            gathered: 0.,
        }
    }

    fn fit(&mut self, examples: &VecDeque<Example>, batches: usize, rate: f32, random: &mut Rng) {
        let mut trace = Trace::default();
        for _ in 0..batches {
            let mut draw = || examples[random.u32(..examples.len() as u32) as usize];
            let batch = Vec::from_iter((0..BATCH).map(|_| draw()));
            self.gathered += (1. - self.gathered) * (1. - DECAYS[1]);
            let [first, second] = self.moments.each_mut().map(Weights::networks);
            let networks = self
                .weights
                .networks()
                .into_iter()
                .zip(self.gradient.networks());
            let moments = first.into_iter().zip(second);
            for (((network, gradient), (first, second)), has_contact) in
                networks.zip(moments).zip([true, true, false])
            {
                for (sides, target) in &batch {
                    if sides.has_contact() == has_contact {
                        let found = network.evaluate(sides, &mut trace);
                        network.backpropagate(&trace, slopes(found, *target), gradient);
                    }
                }
                let networks = [network, gradient, first, second];
                dispatch!(Level::new(), simd => adam(simd, networks, rate, self.gathered));
            }
        }
    }
}

/// The loss is half the squared error of the equity, which decides the plays, plus a tenth of each
/// outcome's cross-entropy, which keeps small probabilities right.
fn slopes(found: Outcomes, target: Outcomes) -> [f32; 5] {
    let error = Payoff::MONEY.equity(found) - Payoff::MONEY.equity(target);
    from_fn(|index| {
        let probability = found.0[index];
        let of_equity = Payoff::MONEY.0[index] * probability * (1. - probability);
        error * of_equity + 0.1 * (probability - target.0[index])
    })
}

/// Of Adam's two running means.
const DECAYS: [f32; 2] = [0.9, 0.999];
const WEIGHT_DECAY: f32 = 0.005;

/// Takes the weights, the gradient, which it clears, and the two running means.
#[inline(always)]
fn adam<S: Simd>(simd: S, networks: [&mut Network; 4], rate: f32, gathered: f32) {
    let [network, gradient, first, second] = networks.map(|network| &mut network.layers);
    for (depth, layer) in network.iter_mut().enumerate() {
        for (index, weights) in layer.weights.iter_mut().enumerate() {
            // The small term keeps the means out of the slow subnormal numbers.
            let slope = std::mem::take(&mut gradient[depth].weights[index]).load(simd) + 1e-15;
            let (first, second) = (
                &mut first[depth].weights[index],
                &mut second[depth].weights[index],
            );
            let mean = first.load(simd) * DECAYS[0] + slope * (1. - DECAYS[0]);
            let square = second.load(simd) * DECAYS[1] + slope * slope * (1. - DECAYS[1]);
            let step = mean / ((square * gathered.recip()).sqrt() + 1e-3);
            let moved = weights.load(simd) * (1. - rate * WEIGHT_DECAY) - step * rate;
            (first.0, second.0, weights.0) =
                (*mean, *square, *moved.clamp(-MAX_WEIGHT, MAX_WEIGHT));
        }
    }
}
