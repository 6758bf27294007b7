//! Players who take turns on copies of one chain: the chance that each is first at the target.
//!
//! With S(t) = P(T > t), player k of K wins with the chance Σ P(T = t)·S(t)^(k−1)·S(t−1)^(K−k).
//! Rounding every step down gives lower bounds. The chances sum to 1 − P(T = ∞)^K, so each is at
//! most its lower bound plus what all of them leave of that sum.

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::claims::{Known, Proved, indices};
use super::document::Race;
use super::fraction::{Fraction, power_of_ten};
use super::model::{Cited, set};
use super::reach::{Fate, Reach};
use super::{Rejection, Result, quoted, require, within_limit};

pub(super) fn check(Cited { index, model }: Cited, race: &Race) -> Result<Proved> {
    let (chain, players, (start, from)) = (&model.chain, race.players, model.start(&race.from)?);
    let target = set(&race.target, chain.states())?;
    let fates = Reach::new(chain, &start, &target).fates;
    require(
        players > 0
            && start
                .iter()
                .all(|(state, _)| fates[*state] != Fate::Arrived),
        || "there is no player, or one starts at the target".into(),
    )?;

    // Each claim, as a player, a centre and the digits of its radius.
    let mut claimed = Vec::new();
    for claim in &race.claims {
        let unknown = || {
            Rejection::Malformed(format!(
                "{} is not an enclosure of a player's chance",
                quoted(&claim.name)
            ))
        };
        let (Some(&[player]), Known::Near(centre, exponent)) =
            (indices(&claim.name, "win").as_deref(), Known::read(claim)?)
        else {
            return Err(unknown());
        };
        let digits = (-exponent)
            .to_u64()
            .filter(|_| (1..=players).contains(&player))
            .ok_or_else(unknown)?;
        claimed.push((player - 1, centre, digits));
    }
    let digits = claimed
        .iter()
        .map(|(.., digits)| *digits)
        .max()
        .unwrap_or(0);
    within_limit(players as u128, 20, "the number of players")?;
    within_limit(digits.into(), 21, "the number of digits")?;
    let fineness = power_of_ten(digits + 2);
    let bits = fineness.bits() + 64 + chain.totals.iter().map(BigInt::bits).max().unwrap_or(0);
    let (moves, words) = (
        chain.outgoing.iter().map(Vec::len).sum::<usize>() as u128,
        u128::from(bits / 64),
    );
    within_limit(
        (chain.states() as u128 + 2 * players as u128) * (words + 4),
        28,
        "the number of words in a turn",
    )?;

    let one: BigInt = BigInt::from(1) << bits;
    let times = |left: &BigInt, right: &BigInt| (left * right) >> bits;
    let powers = |base: &BigInt| -> Vec<BigInt> {
        std::iter::successors(Some(one.clone()), |power| Some(times(power, base)))
            .take(players + 1)
            .collect()
    };
    let mut masses = vec![BigInt::zero(); chain.states()];
    start
        .iter()
        .for_each(|(state, weight)| masses[*state] = &one * &weight.top / &weight.bottom);
    let (mut wins, mut before, mut lost, mut work) = (
        vec![BigInt::zero(); players],
        powers(&one),
        BigInt::zero(),
        0,
    );
    let gap = loop {
        work += moves * (20 + words) + 5 * players as u128 * (20 + words * words.isqrt());
        within_limit(work, 40, "the work of the race")?;
        let (mut arriving, mut next) = (BigInt::zero(), vec![BigInt::zero(); chain.states()]);
        for (state, mass) in masses
            .iter()
            .enumerate()
            .filter(|(_, mass)| !mass.is_zero())
        {
            let unit = mass / &chain.totals[state];
            for (to, weight) in &chain.outgoing[state] {
                *match fates[*to] {
                    Fate::Arrived => &mut arriving,
                    Fate::Hopeless => &mut lost,
                    _ => &mut next[*to],
                } += &unit * weight;
            }
        }
        masses = next;
        let after = powers(&(masses.iter().sum::<BigInt>() + &lost));
        for (earlier, win) in wins.iter_mut().enumerate() {
            *win += times(
                &times(&arriving, &after[earlier]),
                &before[players - 1 - earlier],
            );
        }
        before = after;
        let gap = &one - &powers(&lost)[players] - wins.iter().sum::<BigInt>();
        if &gap * &fineness <= one {
            break gap;
        }
    };
    for (player, centre, digits) in claimed {
        let [low, high] = [wins[player].clone(), &wins[player] + &gap].map(|top| Fraction {
            top,
            bottom: one.clone(),
        });
        let is_near = |end: &Fraction| (end - &centre).is_within(&-BigInt::from(digits));
        require(is_near(&low) && is_near(&high), || {
            format!(
                "win[{}] is about {low}, which is not as claimed",
                player + 1
            )
        })?;
    }
    let subject = format!(
        "chain {index}, with {players} players who take turns {from} until {}",
        model.listed(&target)
    );
    // Each claim has just been tested.
    let mut tested = race.claims.iter().map(Known::read);
    Proved::from_claims(format!("In {subject}:"), subject, &race.claims, |_| {
        tested.next().transpose()
    })
}
