//! Single added jumps that work the wrong way: chutes that shorten the game, ladders that lengthen it.
//!
//! A jump from a to b redirects the landings on a, which changes the matrix by rank one. Let t be
//! the mean from each square, and g the expected landings on a. By Sherman and Morrison's formula
//! the mean becomes t(0) + g(0)·(t(b) − t(a)) / (1 + g(a) − g(b)). So one solve serves every b.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use rug::Rational;

use super::{Board, Game};
use crate::chain::{Quantity, Reach, Start};
use crate::linalg::Method;
use crate::number::Value;
use crate::runtime::error::{Error, Result};
use crate::runtime::progress::Task;

/// There are about as many jumps to try as the square of this.
const MOST_SQUARES: usize = 2000;

pub(crate) struct Paradox {
    pub(crate) from: usize,
    pub(crate) to: usize,
    /// `None` for infinity.
    pub(crate) mean: Option<Rational>,
}

fn finite(value: Value) -> Option<Rational> {
    if let Value::Exact(exact) = value {
        Some(exact)
    } else {
        None
    }
}

/// The chutes from the shortest game up, and the ladders from the longest down.
pub(crate) fn paradoxes(board: &Board) -> Result<[Vec<Paradox>; 2]> {
    if board.last > MOST_SQUARES {
        return Err(Error::Limit(format!(
            "the search takes boards of at most {MOST_SQUARES} squares"
        )));
    }
    // A new jump may end on any square, so here each is a state.
    let game = Game::on(
        (0..=board.last).collect(),
        board.clone(),
        BTreeSet::new(),
        Method::Auto,
    );
    let of_each = |reach: &Reach, quantity| {
        (0..=board.last)
            .map(|square| reach.value(quantity, &Start::at(square)).map(finite))
            .collect()
    };
    let means: Result<Vec<_>> = of_each(&game.reach, Quantity::Steps);
    let (means, task) = (
        means?,
        Task::start("squares tried", Some(board.last - 1 - board.jumps.len())),
    );
    let Some(mean) = &means[0] else {
        return Err(Error::Input(
            "a game on this board may never end, so it has no length to compare; 'ladders length' shows the trap"
                .into(),
        ));
    };
    let search_from = |from: usize| -> Result<Vec<Paradox>> {
        let lands = |square: usize| {
            let rolls = board
                .dice
                .law()
                .weights
                .iter()
                .filter(|(roll, _)| board.landing(square, *roll) == Some(from));
            (
                square,
                rolls.map(|(roll, _)| board.dice.probability(*roll)).sum(),
            )
        };
        let counting = Reach::new(
            Arc::clone(&game.chain),
            &[board.last],
            0..=board.last,
            Method::Auto,
            crate::runtime::process_context(),
        )
        .with_rewards((0..board.last).map(lands).collect());
        let landings = |square: usize| {
            counting
                .value(Quantity::Reward, &Start::at(square))
                .map(finite)
        };
        // A game that is certain to end lands only on squares from which it is.
        let (Some(from_start), Some(from_here), Some(mean_here)) = (
            landings(0)?.filter(Rational::is_positive),
            landings(from)?,
            &means[from],
        ) else {
            return Ok(Vec::new());
        };
        let mut found = Vec::new();
        for to in (1..=board.last).filter(|&to| to != from) {
            let mean = match (&means[to], landings(to)?) {
                // The divisor is a ratio of determinants. It is 0 if the jump closes a trap, and else positive.
                (Some(mean_there), Some(from_there))
                    if (to < from && mean_there < mean_here)
                        || (to > from && mean_there > mean_here) =>
                {
                    let divisor =
                        Some(from_here.clone() + 1u32 - from_there).filter(Rational::is_positive);
                    divisor.map(|divisor| {
                        (mean_there.clone() - mean_here) * &from_start / divisor + mean
                    })
                }
                (Some(_), Some(_)) => continue,
                // The way from b into a trap does not pass a, from which the game was certain to end.
                _ if to < from => continue,
                _ => None,
            };
            found.push(Paradox { from, to, mean });
        }
        Ok(found)
    };
    let starts = (1..board.last)
        .into_par_iter()
        .filter(|from| !board.jumps.contains_key(from));
    let found = starts
        .map(search_from)
        .inspect(|_| drop(task.advance(1)))
        .collect::<Result<Vec<_>>>()?;
    let (mut chutes, mut ladders): (Vec<_>, Vec<_>) = found
        .into_iter()
        .flatten()
        .partition(|jump| jump.to < jump.from);
    chutes.sort_by(|one, other| one.mean.cmp(&other.mean));
    ladders.sort_by(|one, other| {
        (other.mean.is_none(), &other.mean).cmp(&(one.mean.is_none(), &one.mean))
    });
    Ok([chutes, ladders])
}
