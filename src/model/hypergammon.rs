//! Hypergammon with one checker is a short model, which the general solver answers and certifies.

use super::{Accuracy, Inquiry, Model};
use crate::certificate::{Certificate, Citation};
use crate::formats::Options;
use crate::games::backgammon::{Hypergammon, Player};
use crate::number::Value;
use crate::runtime::error::{Error, Result};

const PROGRAM: &str = include_str!("../../data/models/hypergammon.prism");
const EQUITY: &str = r#"(<<first>> R{"result"}max=? [F "paid"]) - 3"#;

impl Hypergammon {
    pub(crate) fn inquiry(&self) -> Result<Inquiry> {
        // A lone checker's pip count is its place.
        let [roller, opponent] = Player::BOTH.map(|player| self.board().pips(player));
        let constants = [format!("roller={roller}"), format!("opponent={opponent}")];
        let options = Options {
            constants: constants
                .iter()
                .map(|text| text.parse())
                .collect::<Result<_>>()?,
            ..Options::default()
        };
        let model = Model::of_program("hypergammon", PROGRAM, &options, &self.context)?;
        let inquiry = model.ask(EQUITY, &self.context)?;
        Ok(inquiry
            .with_accuracy(Accuracy::Enclosure)
            .with_digits(self.digits))
    }

    /// The roller's equity, with any roll.
    pub fn cubeless(&self) -> Result<Value> {
        match self.checkers {
            1 => Ok(self.inquiry()?.value()?.clone().into()),
            _ => self.tabulated(),
        }
    }

    /// Adds a proof of [`Hypergammon::cubeless`]. It fails if a side has more than one checker.
    pub fn certify(&self, certificate: &mut Certificate) -> Result<Citation> {
        if self.checkers > 1 {
            let why = "only hypergammon with one checker has a certificate";
            return Err(Error::too_large(why));
        }
        self.inquiry()?.certify(certificate)
    }
}
