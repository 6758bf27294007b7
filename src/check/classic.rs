//! Monopoly with its cards, its doubles and its jail, rebuilt from the rules.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::Signed;

use super::cards::{self, End};
use super::chain::Chain;
use super::claims::{Known, Proved, indices};
use super::dice::Law;
use super::document::Classic;
use super::fraction::{Fraction, common_multiple};
use super::model::{Described, set};
use super::{Result, require, within_limit};

/// A roll from some state: its chance, its pips, and what follows.
struct Roll(Fraction, usize, Next);

enum Next {
    /// A square, and the doubles so far.
    Landing(usize, usize),
    State(usize),
}

struct Game<'a> {
    rules: &'a Classic,
    pay: Option<Fraction>,
    /// The states before those in jail.
    on_board: usize,
    /// The state of a token that has just been sent to jail.
    jailed: usize,
}

impl Game<'_> {
    fn rolls(&self, state: usize) -> Vec<Roll> {
        let Classic {
            squares,
            jail,
            sides,
            doubles,
            three_doubles,
            reroll,
            ..
        } = *self.rules;
        let mut ways: BTreeMap<(usize, bool), usize> = BTreeMap::new();
        (1..=sides).for_each(|one| {
            (1..=sides).for_each(|other| *ways.entry((one + other, one == other)).or_default() += 1)
        });
        let mut rolls = Vec::new();
        for ((pips, is_double), ways) in ways {
            let chance = Fraction {
                top: ways.into(),
                bottom: (sides * sides).into(),
            };
            let usual = |square: usize, before: usize| match (is_double && doubles, three_doubles) {
                (true, true) if before == 2 => Next::State(self.jailed),
                (true, true) => Next::Landing((square + pips) % squares, before + 1),
                (again, _) => Next::Landing((square + pips) % squares, again.into()),
            };
            let Some(pay) = self.pay.as_ref().filter(|_| state >= self.on_board) else {
                rolls.push(Roll(chance, pips, usual(state % squares, state / squares)));
                continue;
            };
            let is_freed = is_double || state == self.on_board + 2;
            let tried = if is_freed {
                Next::Landing(
                    (jail + pips) % squares,
                    (is_double && doubles && reroll).into(),
                )
            } else {
                Next::State(state + 1)
            };
            rolls.extend([
                Roll(&chance * pay, pips, usual(jail, 0)),
                Roll(&chance * &(&Fraction::whole(1) - pay), pips, tried),
            ]);
        }
        rolls
    }
}

fn describe(rules: &Classic, pay: Option<&Fraction>, utilities: &[usize]) -> String {
    let Classic {
        squares,
        jail,
        go_to_jail,
        sides,
        ..
    } = rules;
    let doubles = match (rules.doubles, rules.three_doubles) {
        (true, true) => "A double rolls again, and a third jails",
        (true, false) => "A double rolls again",
        (false, _) => "A double is like any roll",
    };
    let again = if rules.reroll && rules.doubles {
        "rolls"
    } else {
        "does not roll"
    };
    let stay = pay.map_or("The jail is only visited".into(), |pay| {
        format!("In jail, the chance of paying before each of three attempts is {pay}, and a double that frees {again} again")
    });
    let utilities = if utilities.is_empty() {
        String::new()
    } else {
        format!(" The utilities are {utilities:?}.")
    };
    let has_rent = rules
        .claims
        .iter()
        .any(|claim| claim.name.contains("rent["));
    let rents = if has_rent {
        ", where rent[s,r] is what square s earns with the rent r on its deed"
    } else {
        ""
    };
    format!(
        "Take Monopoly on {squares} squares with 2d{sides}, the jail on {jail} and Go To Jail on {go_to_jail}. {doubles}. {stay}.{}{utilities} In the long run from square 0, per roll{rents}:",
        cards::describe(rules)
    )
}

pub(super) fn check(rules: &Classic) -> Result<Proved> {
    let Classic {
        squares,
        jail,
        go_to_jail,
        sides,
        ..
    } = *rules;
    within_limit(squares as u128, 14, "the number of squares")?;
    within_limit(
        (sides as u128)
            .saturating_mul(sides as u128)
            .saturating_mul(squares as u128),
        30,
        "the number of rolls",
    )?;
    require(
        sides > 0 && jail.max(go_to_jail) < squares && jail != go_to_jail,
        || "the dice or the two corners do not fit the board".into(),
    )?;
    require(rules.doubles || !rules.three_doubles, || {
        "three doubles need doubles".into()
    })?;
    let pay = rules.pay.as_deref().map(Fraction::read).transpose()?;
    within_limit(
        pay.as_ref().map_or(0, Fraction::bits).into(),
        12,
        "the number of bits in the chance of paying",
    )?;
    require(
        pay.iter()
            .all(|pay| !pay.top.is_negative() && pay.top <= pay.bottom),
        || "paying has no probability".into(),
    )?;
    let (ends, utilities) = (cards::ends(rules)?, set(&rules.utilities, squares)?);
    let on_board = squares * (1 + usize::from(rules.doubles) + usize::from(rules.three_doubles));
    let (states, opening) = (
        on_board + if pay.is_some() { 3 } else { 0 },
        describe(rules, pay.as_ref(), &utilities),
    );
    let game = Game {
        rules,
        on_board,
        jailed: if pay.is_some() { on_board } else { jail },
        pay,
    };

    let chain = Chain::new(states, |state| {
        let mut moves: Vec<(usize, Fraction)> = Vec::new();
        for Roll(chance, _, next) in game.rolls(state) {
            match next {
                Next::State(next) => moves.push((next, chance)),
                Next::Landing(square, doubles) => {
                    moves.extend(ends[square].iter().map(|(end, own)| {
                        (
                            if let End::Rest { square, .. } = end {
                                doubles * squares + square
                            } else {
                                game.jailed
                            },
                            &chance * own,
                        )
                    }))
                }
            }
        }
        let common = common_multiple(moves.iter().map(|(_, chance)| &chance.bottom));
        Ok(Law::new(moves.into_iter().map(|(next, chance)| {
            (next, chance.top * (&common / chance.bottom))
        })))
    })?;
    let (numerators, denominator) = chain.stationary(&rules.witness)?;
    chain.is_only_stationary(&numerators, 0)?;

    // For each square, the rent of an average roll times `denominator`: for each unit on its deed, and from cards alone.
    let mut rents = vec![[Fraction::whole(0), Fraction::whole(0)]; squares];
    let asks_rent = rules
        .claims
        .iter()
        .any(|claim| claim.name.contains("rent["));
    for (state, numerator) in numerators.iter().enumerate().filter(|_| asks_rent) {
        for Roll(chance, pips, next) in game.rolls(state) {
            let Next::Landing(landing, _) = next else {
                continue;
            };
            for (end, own) in &ends[landing] {
                let &End::Rest {
                    square,
                    times,
                    dice,
                } = end
                else {
                    continue;
                };
                let (flow, units) = (
                    &chance * own,
                    if utilities.binary_search(&square).is_ok() {
                        pips
                    } else {
                        1
                    },
                );
                rents[square][0].add_product(&(numerator * times * units), &flow);
                rents[square][1].add_product(&(numerator * dice * (sides + 1)), &flow);
            }
        }
    }
    let past_jail = |square: usize| (square + squares - jail) % squares;
    let sum = |counts: &dyn Fn(Option<usize>) -> bool| -> BigInt {
        (0..states)
            .filter(|&state| counts((state < on_board).then_some(state % squares)))
            .map(|state| &numerators[state])
            .sum()
    };
    let last_rolls: BigInt = numerators[..squares]
        .iter()
        .chain(&numerators[on_board..])
        .sum();
    let subject = format!("Monopoly on {squares} squares with 2d{sides}");
    let proved = Proved::from_claims(opening, subject, &rules.claims, |name| {
        let (name, unit) = name
            .strip_prefix("turn-")
            .map_or((name, &denominator), |name| (name, &last_rolls));
        let top = match (name, indices(name, "pi").as_deref(), indices(name, "rent")) {
            ("rolls", ..) => Fraction::whole(denominator.clone()),
            ("upper", ..) => Fraction::whole(sum(&|at| {
                at.is_some_and(|at| (1..past_jail(go_to_jail)).contains(&past_jail(at)))
            })),
            ("jail", ..) => Fraction::whole(sum(&|at| at.is_none_or(|at| at == jail))),
            ("lower", ..) => Fraction::whole(sum(&|at| {
                at.is_some_and(|at| past_jail(at) >= past_jail(go_to_jail))
            })),
            ("pi[jail]", ..) => Fraction::whole(sum(&|at| at.is_none())),
            (_, Some(&[square]), _) if square < squares => {
                Fraction::whole(sum(&|at| at == Some(square)))
            }
            (.., Some(deeds))
                if deeds.len() % 2 == 0
                    && deeds.iter().step_by(2).all(|&square| square < squares) =>
            {
                let mut total = Fraction::whole(0);
                for deed in deeds.chunks(2) {
                    total.add_product(&deed[1].into(), &rents[deed[0]][0]);
                    total.add_product(&1.into(), &rents[deed[0]][1]);
                }
                total
            }
            _ => return Ok(None),
        };
        Ok(Some(Known::Exact(
            top.over(&Fraction::whole(unit.clone()))?,
        )))
    })?;
    Ok(proved.about(Described::numbered(chain)))
}
