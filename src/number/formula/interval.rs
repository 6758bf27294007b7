//! Interval arithmetic with rational ends. An exact number is an interval of one point.

use rug::Rational;
use rug::ops::Pow;

#[derive(Clone, Debug)]
pub(super) struct Interval {
    /// One point, or the lower and the upper end.
    ends: Vec<Rational>,
}

impl Interval {
    /// The least interval that holds `points`, of which there is at least one.
    pub(super) fn around(points: impl IntoIterator<Item = Rational>) -> Self {
        let mut ends: Vec<Rational> = points.into_iter().collect();
        ends.sort();
        ends.dedup();
        if ends.len() > 2 {
            ends.drain(1..ends.len() - 1);
        }
        Self { ends }
    }

    pub(super) fn low(&self) -> &Rational {
        &self.ends[0]
    }

    pub(super) fn high(&self) -> &Rational {
        &self.ends[self.ends.len() - 1]
    }

    pub(super) fn point(&self) -> Option<&Rational> {
        (self.ends.len() == 1).then(|| self.low())
    }

    pub(super) fn holds_zero(&self) -> bool {
        !self.low().is_positive() && !self.high().is_negative()
    }

    /// The length of the longest numerator or denominator.
    pub(super) fn bits(&self) -> usize {
        let parts = self.ends.iter().flat_map(|end| [end.numer(), end.denom()]);
        parts
            .map(|part| part.significant_digits::<bool>())
            .max()
            .unwrap_or(0)
    }

    /// For an operation that is monotonic in each argument while the other stays fixed.
    pub(super) fn combine(
        &self,
        other: &Self,
        operation: impl Fn(Rational, &Rational) -> Rational,
    ) -> Self {
        let corners = self
            .ends
            .iter()
            .flat_map(|a| other.ends.iter().map(|b| operation(a.clone(), b)));
        Self::around(corners)
    }

    /// For a function that is monotonic on each side of 0.
    pub(super) fn map(&self, function: impl Fn(Rational) -> Rational) -> Self {
        let zero = self.holds_zero().then(Rational::new);
        Self::around(self.ends.iter().cloned().chain(zero).map(function))
    }

    /// A negative exponent needs an interval without 0.
    pub(super) fn power(&self, exponent: i32) -> Self {
        self.map(|end| end.pow(exponent))
    }
}
