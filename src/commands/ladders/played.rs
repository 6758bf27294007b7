//! A board with a strategy for the coin, solved when it is first needed, and its proofs.

use std::collections::BTreeSet;

use super::setup::runs;
use crate::certificate::{Certificate, Citation, Journey, Question};
use crate::chain::{Quantity, Start};
use crate::commands::timing;
use crate::games::ladders::{Board, Game, Strategy};
use crate::linalg::Method;
use crate::number::Value;
use crate::number::formula::suggestion;
use crate::report::{Prose, prose};
use crate::runtime::Cached;
use crate::runtime::error::{Error, Result, quoted};

#[derive(clap::Args)]
pub(super) struct Coin {
    /// Where to flip the coin: never, always, chute-tops, ladder-feet, off-ladder-feet, optimal, or squares such as 16,47-49
    #[arg(long, value_name = "STRATEGY", default_value = "never", help_heading = None)]
    pub(super) coin: String,
}

impl Coin {
    pub(super) fn read(&self, board: &Board) -> Result<Strategy> {
        let text = self.coin.trim();
        if !text.starts_with(|c: char| c.is_ascii_digit()) {
            let named = Strategy::NAMED
                .into_iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(text));
            let names = Strategy::NAMED.map(|(name, _)| name.to_string());
            let unknown = || {
                Error::Input(format!(
                    "--coin: there is no strategy {}; {}",
                    quoted(text),
                    suggestion(text, &names)
                ))
            };
            return named.map(|(_, strategy)| strategy).ok_or_else(unknown);
        }
        let mut squares = BTreeSet::new();
        for run in text.split([',', ' ']).filter(|run| !run.is_empty()) {
            let (first, last) = run
                .split_once("..")
                .or(run.split_once('-'))
                .unwrap_or((run, run));
            let ends = first
                .parse()
                .ok()
                .zip(last.parse().ok())
                .filter(|&(first, last)| 0 < first && first <= last && last < board.last);
            let outside = || {
                Error::Input(format!(
                    "--coin: {} is not among the squares 1 to {}",
                    quoted(run),
                    board.last - 1
                ))
            };
            squares.extend(
                ends.map(|(first, last): (usize, usize)| first..=last)
                    .ok_or_else(outside)?,
            );
        }
        Ok(Strategy::On(squares))
    }
}

pub(super) struct Played {
    board: Board,
    pub(super) strategy: Strategy,
    method: Method,
    game: Cached<Game>,
}

impl Played {
    pub(super) fn new(board: &Board, strategy: Strategy, method: Method) -> Self {
        Self {
            board: board.clone(),
            strategy,
            method,
            game: Cached::default(),
        }
    }

    pub(super) fn game(&self) -> Result<&Game> {
        self.game.get(|| {
            Ok(Game::new(
                self.board.clone(),
                self.strategy.flips(&self.board)?,
                self.method,
            ))
        })
    }

    pub(super) fn value(&self, quantity: Quantity) -> Result<Value> {
        self.game()?.reach.value(quantity, &Start::at(0))
    }

    /// The squares on which the coin is flipped.
    pub(super) fn flips(&self) -> Result<String> {
        let flips = Vec::from_iter(self.game()?.flips.iter().copied());
        Ok(if flips.is_empty() {
            "none".into()
        } else {
            runs(&flips)
        })
    }

    /// What a report says of the coin, if it is used.
    pub(super) fn describe(&self) -> Result<Option<Prose>> {
        Ok(match self.strategy {
            Strategy::Never => None,
            Strategy::Optimal => Some(prose!(
                "No use of the coin gives a smaller mean than flipping on these squares: {}.",
                self.flips()?
            )),
            _ => Some(prose!(
                "The coin is flipped on these squares: {}.",
                self.flips()?
            )),
        })
    }

    pub(super) fn chain(&self, certificate: &mut Certificate) -> Result<usize> {
        certificate.ladders(self.game()?, self.strategy == Strategy::Optimal)
    }

    pub(super) fn claim(&self, certificate: &mut Certificate, claim: Claim) -> Result<Citation> {
        claim.add(self.game()?, self.chain(certificate)?, certificate)
    }

    pub(super) fn claim_from_start(
        &self,
        certificate: &mut Certificate,
        quantity: Quantity,
    ) -> Result<Citation> {
        self.claim(certificate, Claim::Mean(quantity, 0))
    }
}

pub(super) enum Claim<'a> {
    /// From a state.
    Mean(Quantity, usize),
    Time(&'a timing::Name, &'a Value),
}

impl Claim<'_> {
    /// `chain` is the proof that builds the game's chain.
    pub(super) fn add(
        self,
        game: &Game,
        chain: usize,
        certificate: &mut Certificate,
    ) -> Result<Citation> {
        let (kind, solved, state, name, value) = match self {
            Self::Mean(quantity, state) => (
                quantity.name(),
                quantity,
                state,
                quantity.name().into(),
                game.reach.value(quantity, &Start::at(state))?,
            ),
            Self::Time(name, value) => (
                "time",
                Quantity::Probability,
                0,
                name.claimed(),
                value.clone(),
            ),
        };
        let (from, target) = (Start::at(state), [game.end()]);
        let question = Question::Reach(
            Journey {
                from: &from,
                target: &target,
                label: Some("end"),
            },
            kind,
            None,
        );
        let proof =
            certificate.question(chain, question, || game.reach_from(state).witnesses(solved))?;
        Ok(certificate.claim(proof, &name, &value))
    }
}
