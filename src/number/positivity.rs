//! Where some polynomials are all positive, by Sturm's theorem.

use rug::Rational;

use super::decimal::{fixed, in_brief};
use super::{Function, Polynomial};
use crate::runtime::error::{Error, Result};

/// The polynomials that are not linear may have this many distinct roots, complex ones included.
const MOST_ROOTS: usize = 200;

/// A real root, as an interval that holds no other. It is a single point if the root is rational.
#[derive(Clone, Debug)]
pub(crate) struct Root {
    low: Rational,
    high: Rational,
}

/// An open interval. `None` is an infinite end.
#[derive(Clone, Debug)]
pub(crate) struct Stretch {
    low: Option<Root>,
    high: Option<Root>,
    /// Some number inside it.
    pub(crate) sample: Rational,
}

impl Stretch {
    /// `0 < p < 1`. An irrational end is a rounded decimal, marked as such.
    pub(crate) fn typed(&self, variable: &str) -> String {
        let shown = |root: &Root| match root.low == root.high {
            true => in_brief(&root.low),
            false => format!("≈{}", fixed(&root.low, 9)),
        };
        match (self.low.as_ref().map(shown), self.high.as_ref().map(shown)) {
            (Some(low), Some(high)) => format!("{low} < {variable} < {high}"),
            (Some(low), None) => format!("{variable} > {low}"),
            (None, Some(high)) => format!("{variable} < {high}"),
            (None, None) => format!("-inf < {variable} < inf"),
        }
    }

    /// The ends of a closed part that is all of it but for rounding, if it is bounded.
    pub(crate) fn ends(&self) -> Option<[&Rational; 2]> {
        Some([&self.low.as_ref()?.high, &self.high.as_ref()?.low])
    }
}

/// The intervals on which all of `polynomials` are positive, ascending. None of them is 0.
pub(crate) fn where_positive<'a>(
    polynomials: impl Iterator<Item = &'a Polynomial>,
) -> Result<Vec<Stretch>> {
    let mut seen = foldhash::HashSet::default();
    let distinct: Vec<Polynomial> = polynomials
        .map(Polynomial::primitive)
        .filter(|one| seen.insert(one.clone()))
        .collect();
    // Of the linear ones, only the tightest on each side can end an interval.
    let root = |line: &&Polynomial| -Rational::from((&line.coefficients()[0], line.leading()));
    let lines = |is_rising: bool| {
        distinct
            .iter()
            .filter(move |one| one.degree() == 1 && one.leading().is_positive() == is_rising)
    };
    let tightest = lines(true)
        .max_by_key(root)
        .into_iter()
        .chain(lines(false).min_by_key(root));
    let deciding: Vec<&Polynomial> = distinct
        .iter()
        .filter(|one| one.degree() != 1)
        .chain(tightest)
        .collect();

    // One polynomial that has each of their roots once.
    let mut all = Polynomial::constant(1);
    for polynomial in deciding.iter().filter(|one| one.degree() > 0) {
        let simple = Function::new(polynomial, &polynomial.derivative());
        all = (&all * Function::new(simple.top(), &all).top()).primitive();
        if all.degree() > MOST_ROOTS {
            return Err(Error::Limit(format!(
                "the entries have over {MOST_ROOTS} distinct roots, which is the limit"
            )));
        }
    }
    let roots: Vec<Option<Root>> = [None]
        .into_iter()
        .chain(real_roots(&all).into_iter().map(Some))
        .chain([None])
        .collect();
    let between = |ends: &[Option<Root>]| {
        let sample = match (&ends[0], &ends[1]) {
            (Some(low), Some(high)) => short_between(&low.high, &high.low),
            (Some(low), None) => low.high.clone().floor() + 1u32,
            (None, Some(high)) => high.low.clone().ceil() - 1u32,
            (None, None) => Rational::new(),
        };
        Stretch {
            low: ends[0].clone(),
            high: ends[1].clone(),
            sample,
        }
    };
    let is_valid = |stretch: &Stretch| {
        deciding
            .iter()
            .all(|one| one.at(&stretch.sample).is_positive())
    };
    Ok(roots.windows(2).map(between).filter(is_valid).collect())
}

/// A number with few bits, strictly between the two unless they are equal.
fn short_between(low: &Rational, high: &Rational) -> Rational {
    let mut above = (0u32..).map(|bits| ((low.clone() << bits).floor() + 1u32) >> bits);
    if low == high {
        low.clone()
    } else {
        above
            .find(|number| number < high)
            .expect("they tend to the lower")
    }
}

/// Ascending. `polynomial` has no repeated root.
fn real_roots(polynomial: &Polynomial) -> Vec<Root> {
    let mut sequence = vec![polynomial.clone(), polynomial.derivative()];
    while let [.., before, last] = &sequence[..]
        && !last.is_zero()
    {
        let mut rest = before.clone();
        while let Some(factor) = rest.cancelling(last) {
            rest = &rest.scaled(&last.leading().as_abs()) + &(&factor * last);
        }
        sequence.push(-&rest.primitive());
    }
    let sign_changes = |x: &Rational| {
        let signs: Vec<_> = sequence
            .iter()
            .map(|member| member.at(x).cmp0())
            .filter(|sign| sign.is_ne())
            .collect();
        signs.windows(2).filter(|pair| pair[0] != pair[1]).count()
    };
    // Cauchy's bound. No end of an interval is ever a root.
    let bound = Rational::from(2) << polynomial.bits();
    let (mut pending, mut roots) = (
        vec![(
            sign_changes(&-bound.clone()),
            -bound.clone(),
            sign_changes(&bound),
            bound,
        )],
        Vec::new(),
    );
    while let Some((below, low, above, high)) = pending.pop() {
        match below - above {
            0 => {}
            1 => roots.push(narrowed(polynomial, Root { low, high })),
            _ => {
                let mut middle = (low.clone() + &high) / 2u32;
                while polynomial.at(&middle).is_zero() {
                    middle = (middle + &high) / 2u32;
                }
                let changes = sign_changes(&middle);
                pending.extend([
                    (changes, middle.clone(), above, high),
                    (below, low, changes, middle),
                ]);
            }
        }
    }
    roots
}

fn narrowed(polynomial: &Polynomial, Root { mut low, mut high }: Root) -> Root {
    // A rational root times the leading coefficient is whole, so a narrow interval has one candidate.
    let (leading, sign) = (
        polynomial.leading().clone().abs(),
        polynomial.at(&low).cmp0(),
    );
    let is_wide = |low: &Rational, high: &Rational| ((high.clone() - low) * &leading) << 50u32 > 1;
    while is_wide(&low, &high) {
        let middle = (low.clone() + &high) / 2u32;
        if polynomial.at(&middle).cmp0() == sign {
            low = middle
        } else {
            high = middle
        }
    }
    let candidate = (high.clone() * &leading).floor() / &leading;
    match candidate > low && polynomial.at(&candidate).is_zero() {
        true => Root {
            low: candidate.clone(),
            high: candidate,
        },
        false => Root { low, high },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_intervals_have_exact_or_marked_ends() {
        for (formulas, expected) in [
            ("p 1-p 2p-1 3-p", "1/2 < p < 1"),
            ("p^2 1-p^2", "-1 < p < 0, 0 < p < 1"),
            ("p 1-p-p^2", "0 < p < ≈0.618033989"),
            ("(3p-1)^2*(7p-2) 1", "2/7 < p < 1/3, p > 1/3"),
            ("p^2+1", "-inf < p < inf"),
            ("p -p", ""),
            ("p -1", ""),
        ] {
            let parts: Vec<Polynomial> = formulas
                .split(' ')
                .map(|text| Function::read(text, "p").unwrap().top().clone())
                .collect();
            let found: Vec<String> = where_positive(parts.iter())
                .unwrap()
                .iter()
                .map(|one| one.typed("p"))
                .collect();
            assert_eq!(found.join(", "), expected);
        }
    }
}
