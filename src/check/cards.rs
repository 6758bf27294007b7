//! Monopoly's cards: where a token that lands on a square comes to rest.

use std::collections::BTreeMap;

use num_traits::Zero;

use super::document::{Card, Classic};
use super::fraction::Fraction;
use super::model::set;
use super::{Rejection, Result, require, within_limit};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum End {
    /// It pays `times` the square's rent, and `dice` times a fresh roll.
    Rest {
        square: usize,
        times: u32,
        dice: u32,
    },
    Jail,
    /// It draws a card here. No finished list of ends has this.
    Draw(usize),
}

type Chances = BTreeMap<End, Fraction>;

fn add(chances: &mut Chances, end: End, chance: &Fraction) {
    let sum = chances
        .remove(&end)
        .map_or_else(|| chance.clone(), |before| &before + chance);
    chances.insert(end, sum.reduced());
}

/// For each square, the chance of each end.
pub(super) fn ends(rules: &Classic) -> Result<Vec<Chances>> {
    let mut decks: BTreeMap<usize, &[Card]> = BTreeMap::new();
    for deck in &rules.decks {
        for square in set(&deck.squares, rules.squares)? {
            require(
                decks.insert(square, &deck.cards).is_none() && square != rules.go_to_jail,
                || format!("square {square} has two effects"),
            )?;
        }
    }
    within_limit(decks.len() as u128, 8, "the number of squares with cards")?;
    let land = |square: usize, times: u32, dice: u32| match square {
        _ if square == rules.go_to_jail => End::Jail,
        _ if decks.contains_key(&square) => End::Draw(square),
        _ => End::Rest {
            square,
            times,
            dice,
        },
    };
    let mut ends: Vec<Chances> = (0..rules.squares)
        .map(|square| [(land(square, 1, 0), Fraction::whole(1))].into())
        .collect();
    for (&square, cards) in &decks {
        let size: u64 = cards.iter().map(|card| u64::from(card.count)).sum();
        require(size > 0, || format!("square {square} has no cards"))?;
        ends[square].clear();
        for card in cards.iter().filter(|card| card.count > 0) {
            let (times, dice) = card
                .rent_dice
                .map_or((card.rent_times.unwrap_or(1), 0), |dice| (0, dice));
            let end = match (&card.next, card.steps, card.jail) {
                (None, None, false) => End::Rest {
                    square,
                    times,
                    dice,
                },
                (None, None, true) => End::Jail,
                (None, Some(steps), false) => land(
                    (square + steps % rules.squares) % rules.squares,
                    times,
                    dice,
                ),
                (Some(next), None, false) => {
                    let next = set(next, rules.squares)?;
                    let first = next.iter().find(|&&next| next > square).or(next.first());
                    land(
                        *first.ok_or_else(|| {
                            Rejection::Malformed("a card leads to no square".into())
                        })?,
                        times,
                        dice,
                    )
                }
                _ => return Err(Rejection::Malformed("a card has two effects".into())),
            };
            add(&mut ends[square], end, &Fraction::new(card.count, size)?);
        }
    }
    // Each square's draw in turn is freed of drawing there again, and put in place of that draw in the others.
    for &square in decks.keys() {
        let again = ends[square]
            .remove(&End::Draw(square))
            .unwrap_or(Fraction::whole(0));
        let leaves = &Fraction::whole(1) - &again;
        require(!leaves.top.is_zero(), || {
            format!("from square {square} the cards never end")
        })?;
        let own: Chances = ends[square]
            .iter()
            .map(|(end, chance)| Ok((*end, chance.over(&leaves)?.reduced())))
            .collect::<Result<_>>()?;
        within_limit(
            own.values().map(|chance| u128::from(chance.bits())).sum(),
            22,
            "the number of bits in a draw",
        )?;
        for &other in decks.keys() {
            if let Some(weight) = ends[other].remove(&End::Draw(square)) {
                own.iter()
                    .for_each(|(end, chance)| add(&mut ends[other], *end, &(&weight * chance)));
            }
        }
        ends[square] = own;
    }
    Ok(ends)
}

/// A sentence for each deck. [`ends`] has accepted them.
pub(super) fn describe(rules: &Classic) -> String {
    let listed = |text: &str| text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    let card = |card: &Card| {
        let effect = match (&card.next, card.steps) {
            (Some(next), _) => {
                format!(
                    "to {}{}",
                    if listed(next).contains([' ', '-']) {
                        "the next of "
                    } else {
                        ""
                    },
                    listed(next)
                )
            }
            (_, Some(steps)) => format!("on by {steps}"),
            _ => if card.jail { "to jail" } else { "to stay" }.into(),
        };
        let rent = card
            .rent_dice
            .map(|dice| format!(" paying {dice} times a roll"))
            .or(card
                .rent_times
                .map(|times| format!(" paying {times} times the rent")));
        format!("{} {effect}{}", card.count, rent.unwrap_or_default())
    };
    let cards = |cards: &[Card]| {
        cards
            .iter()
            .filter(|card| card.count > 0)
            .map(card)
            .collect::<Vec<_>>()
            .join(", ")
    };
    let drawn = rules
        .decks
        .iter()
        .filter(|deck| !deck.squares.trim().is_empty());
    drawn
        .map(|deck| {
            format!(
                " The cards on {} are {}.",
                listed(&deck.squares),
                cards(&deck.cards)
            )
        })
        .collect()
}
