//! The proof about Monopoly with all its rules.

use serde_json::{Value as Json, json};

use super::builder::{Certificate, Citation, fraction};
use super::chain::set;
use super::monopoly::shares_witness;
use crate::games::monopoly::classic::{
    Card, Deck, Doubles, Effect, Game, Holding, Kind, Rent, Spot, Unit,
};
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

fn deck(deck: &Deck) -> Json {
    let cards: Json = deck.cards.iter().map(card).collect();
    json!({"squares": set(&deck.squares), "cards": cards})
}

/// What a claim's name starts with.
fn prefix(unit: Unit) -> &'static str {
    match unit {
        Unit::Roll => "",
        Unit::Turn => "turn-",
    }
}

impl Game {
    fn proof(&self, certificate: &mut Certificate) -> Result<usize> {
        let (board, rules) = (self.board(), self.rules());
        let utilities = board
            .properties()
            .filter(|(_, own)| own.kind() == Kind::Utility);
        let utilities = Vec::from_iter(utilities.map(|(square, _)| square));
        let mut subject = json!({
            "kind": "classic",
            "squares": board.squares().len(),
            "jail": board.jail(),
            "go-to-jail": board.go_to_jail(),
            "utilities": set(&utilities),
            "decks": board.decks.iter().map(deck).collect::<Json>(),
            "sides": rules.sides(),
            "doubles": rules.doubles() != Doubles::Ordinary,
            "three-doubles": rules.doubles() == Doubles::ThirdJails,
            "reroll": rules.rerolls_after_jail(),
        });
        if let Some(pay) = rules.chance_to_pay() {
            subject["pay"] = json!(fraction(pay));
        }
        certificate.proof(subject, || {
            Ok(shares_witness(self.chain()?, self.distribution()?))
        })
    }

    /// Proves [`Game::share`].
    pub fn certify_share(
        &self,
        spot: Spot,
        unit: Unit,
        certificate: &mut Certificate,
    ) -> Result<Citation> {
        let (share, proof) = (self.share(spot, unit)?, self.proof(certificate)?);
        let name = match spot {
            Spot::Square(square) => format!("pi[{square}]"),
            Spot::InJail => "pi[jail]".into(),
            Spot::Region(region) => region.name().into(),
        };
        Ok(certificate.claim(proof, &format!("{}{name}", prefix(unit)), &share.into()))
    }

    /// Proves [`Game::rolls_per_turn`].
    pub fn certify_rolls_per_turn(&self, certificate: &mut Certificate) -> Result<Citation> {
        let (rolls, proof) = (self.rolls_per_turn()?, self.proof(certificate)?);
        Ok(certificate.claim(proof, "turn-rolls", &rolls.clone().into()))
    }
}

impl Holding<'_> {
    /// Proves [`Holding::rent`]. The claim names the squares and the rents on their deeds.
    pub fn certify_rent(self, unit: Unit, certificate: &mut Certificate) -> Result<Citation> {
        let (rent, proof) = (self.rent(unit)?, self.game().proof(certificate)?);
        let deeds = self
            .deeds()
            .iter()
            .map(|(square, rent)| format!("{square},{rent}"));
        let name = format!("{}rent[{}]", prefix(unit), Vec::from_iter(deeds).join(","));
        Ok(certificate.claim(proof, &name, &rent.into()))
    }
}
