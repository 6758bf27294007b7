//! Fitting a rational function to given values.

use rug::Rational;

use super::Function;
use crate::number::Polynomial;

impl Function {
    /// The function with the fewest coefficients through `points`, if at least `spare` of the
    /// points are more than it takes to determine it. Their first coordinates differ.
    pub(crate) fn fit(points: &[(Rational, Rational)], spare: usize) -> Option<Self> {
        // Newton's form: `through` meets the points so far, and `vanishing` is 0 on them.
        let mut through = Self::of(Polynomial::default());
        let mut vanishing = Polynomial::constant(1);
        for (x, y) in points {
            let step = Self::constant(&((y - through.at(x)?) / vanishing.at(x)));
            through = &through + &(&step * &Self::of(vanishing.clone()));
            vanishing = &vanishing * &Polynomial::vanishing_at(x);
        }
        let mut candidates = euclid(vanishing, [through.top, through.bottom]);
        candidates.retain(|[_, bottom]| points.iter().all(|(x, _)| !bottom.at(x).is_zero()));
        let fits = candidates
            .iter()
            .map(|[top, bottom]| Self::new(top, bottom));
        fits.filter(|fit| fit.unknowns() + spare <= points.len())
            .min_by_key(Self::unknowns)
    }

    /// How many points it takes to determine a function of these degrees.
    pub(crate) fn unknowns(&self) -> usize {
        self.top.degree() + self.bottom.degree() + 1
    }
}

/// The steps `[top, bottom]` of Euclid's algorithm on `modulus` and the top of `first`. Each is
/// congruent to `first` as a ratio, and every fit with spare points is among them.
fn euclid(modulus: Polynomial, first: [Polynomial; 2]) -> Vec<[Polynomial; 2]> {
    let mut before = [modulus, Polynomial::default()];
    let mut last = first;
    let mut steps = vec![last.clone()];
    while !last[0].is_zero() {
        let scale = last[0].leading().clone().abs();
        while let Some(factor) = before[0].cancelling(&last[0]) {
            before = [0, 1].map(|part| &before[part].scaled(&scale) + &(&factor * &last[part]));
            let common = before[0].content().gcd(&before[1].content());
            before = before.map(|part| part.shrunk(&common));
        }
        std::mem::swap(&mut before, &mut last);
        steps.push(last.clone());
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::Value;
    use crate::number::formula::Formula;

    fn fitted(formula: &str) -> Option<String> {
        let formula = Formula::number(formula, &["w".into()]).unwrap();
        let points: Vec<_> = (1..=8)
            .map(|w| (w.into(), formula.exact(&|_| Ok(Value::whole(w))).unwrap()))
            .collect();
        Function::fit(&points, 2).map(|fit| fit.typed("w"))
    }

    #[test]
    fn a_function_is_recovered_from_its_values() {
        for formula in [
            "7w/(14w-2)",
            "0",
            "-3/5",
            "w^3-w",
            "(1-w^2)/(2w^3)",
            "1/(w^2+w+1)",
        ] {
            assert_eq!(fitted(formula).as_deref(), Some(formula));
        }
    }

    #[test]
    fn values_with_no_short_function_have_no_fit() {
        assert_eq!(fitted("1/(2^w+1)"), None);
        assert_eq!(fitted("0^abs(w-3)"), None);
    }
}
