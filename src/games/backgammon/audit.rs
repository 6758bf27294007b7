//! The rules of thumb against the exact cube action, over a whole table.

use rug::{Integer, Rational};

use super::{Board, Decision, Position, Rule, TwoSided};
use crate::runtime::error::Result;

const WORST_KEPT: usize = 3;

/// The mistakes of one rule in one decision. Where both answers tie, neither is one.
#[derive(Default)]
pub(crate) struct Record {
    pub(crate) wrong: usize,
    loss: Integer,
    /// From the greatest loss down.
    worst: Vec<(Integer, [Position; 2])>,
}

#[derive(Default)]
pub(crate) struct Audit {
    /// By rule and decision.
    records: [[Record; 3]; 3],
    pub(crate) positions: usize,
    /// By decision.
    pub(crate) ties: [usize; 3],
    /// The denominator of a loss.
    one: Integer,
}

impl Record {
    fn add(&mut self, other: Self) {
        (self.wrong, self.loss) = (self.wrong + other.wrong, other.loss + &self.loss);
        self.worst.extend(other.worst);
        self.worst.sort_by(|one, other| other.0.cmp(&one.0));
        self.worst.truncate(WORST_KEPT);
    }
}

impl Audit {
    pub(crate) fn of(table: &TwoSided) -> Result<Self> {
        let parts = table.by_roller(|audit: &mut Self, race, equities| {
            let advice = Rule::ALL.map(|rule| rule.advice(&Board::of(race)));
            for (place, gain) in Decision::ALL
                .map(|decision| decision.gain_numerator(&equities))
                .into_iter()
                .enumerate()
            {
                audit.ties[place] += usize::from(gain.is_zero());
                for (records, _) in audit
                    .records
                    .iter_mut()
                    .zip(advice)
                    .filter(|(_, yes)| !gain.is_zero() && yes[place] != gain.is_positive())
                {
                    records[place].add(Record {
                        wrong: 1,
                        loss: gain.clone().abs(),
                        worst: vec![(gain.clone().abs(), race)],
                    });
                }
            }
            (audit.positions, audit.one) = (audit.positions + 1, equities.one);
        })?;
        Ok(parts.into_iter().fold(Self::default(), |mut all, part| {
            all.records
                .iter_mut()
                .flatten()
                .zip(part.records.into_iter().flatten())
                .for_each(|(record, more)| record.add(more));
            let ties = [0, 1, 2].map(|place| all.ties[place] + part.ties[place]);
            Self {
                ties,
                positions: all.positions + part.positions,
                one: part.one,
                ..all
            }
        }))
    }

    pub(crate) fn record(&self, rule: Rule, decision: Decision) -> &Record {
        &self.records[rule as usize][decision as usize]
    }

    /// The equity lost, on average over all the positions.
    pub(crate) fn mean_loss(&self, rule: Rule, decision: Decision) -> Rational {
        Rational::from((&self.record(rule, decision).loss, &self.one)) / self.positions
    }

    pub(crate) fn worst(
        &self,
        rule: Rule,
        decision: Decision,
    ) -> impl Iterator<Item = (Rational, [Position; 2])> {
        self.record(rule, decision)
            .worst
            .iter()
            .map(|(loss, race)| ((loss, &self.one).into(), *race))
    }
}
