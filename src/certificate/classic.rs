//! The proof about Monopoly with all its rules.

use serde_json::{Value as Json, json};

use super::Certificate;
use super::builder::fraction;
use super::chain::set;
use super::monopoly::shares_witness;
use crate::games::classic::{Card, Effect, Game, Kind, Rent};
use crate::runtime::error::Result;

fn card(card: &Card) -> Json {
    let mut written = json!({"count": card.count});
    match &card.effect {
        Effect::Stay => {}
        Effect::Jail => written["jail"] = json!(true),
        Effect::Next(squares) => written["next"] = json!(set(squares)),
        Effect::Move(steps) => written["move"] = json!(steps),
    }
    match card.rent {
        Rent::Times(1) => {}
        Rent::Times(factor) => written["rent-times"] = json!(factor),
        Rent::Dice(factor) => written["rent-dice"] = json!(factor),
    }
    written
}

impl Certificate {
    /// Returns the proof's number.
    pub(crate) fn classic(&mut self, game: &Game) -> Result<usize> {
        let Game { board, rules, .. } = game;
        let decks = board
            .decks
            .iter()
            .map(|deck| json!({"squares": set(&deck.squares), "cards": deck.cards.iter().map(card).collect::<Json>()}));
        let utilities = board
            .properties()
            .filter(|(_, property)| property.kind == Kind::Utility)
            .map(|(square, _)| square);
        let mut subject = json!({
            "kind": "classic",
            "squares": board.squares.len(),
            "jail": board.jail,
            "go-to-jail": board.go_to_jail,
            "utilities": set(&Vec::from_iter(utilities)),
            "decks": decks.collect::<Json>(),
            "sides": rules.sides,
            "doubles": rules.has_doubles,
            "three-doubles": rules.has_three_doubles,
            "reroll": rules.rerolls_after_jail,
        });
        rules
            .pay
            .iter()
            .for_each(|pay| subject["pay"] = json!(fraction(pay)));
        self.proof(subject, || Ok(shares_witness(&game.chain, game.shares()?)))
    }
}
