//! Polynomials with rational coefficients, and fitting a ratio of two to given values.

use rug::{Integer, Rational};

/// Coefficients from the constant up, with no zero at the top.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Polynomial(Vec<Rational>);

impl Polynomial {
    fn new(mut coefficients: Vec<Rational>) -> Self {
        while coefficients.last().is_some_and(Rational::is_zero) {
            coefficients.pop();
        }
        Self(coefficients)
    }

    fn at(&self, x: &Rational) -> Rational {
        self.0.iter().rev().fold(Rational::new(), |value, coefficient| value * x + coefficient)
    }

    /// `self + factor · x^shift · other`
    fn plus(&self, factor: &Rational, shift: usize, other: &Self) -> Self {
        let mut sum = self.0.clone();
        sum.resize(sum.len().max(other.0.len() + shift), Rational::new());
        sum[shift..].iter_mut().zip(&other.0).for_each(|(term, added)| *term += factor.clone() * added);
        Self::new(sum)
    }

    fn terms(&self) -> usize {
        self.0.iter().filter(|coefficient| !coefficient.is_zero()).count()
    }

    /// `14w-2`, for whole coefficients.
    fn typed(&self, variable: &str) -> String {
        let mut text = String::new();
        for (degree, coefficient) in self.0.iter().enumerate().rev().filter(|(_, coefficient)| !coefficient.is_zero()) {
            text += if coefficient.is_negative() { "-" } else { "+" };
            if degree == 0 || coefficient.clone().abs() != 1 {
                text += &coefficient.clone().abs().to_string();
            }
            text += &match degree {
                0 => String::new(),
                1 => variable.into(),
                _ => format!("{variable}^{degree}"),
            };
        }
        if text.is_empty() { "0".into() } else { text.trim_start_matches('+').into() }
    }
}

/// A ratio of polynomials whose coefficients are whole and share no factor.
#[derive(Clone, Debug)]
pub(crate) struct RationalFunction {
    top: Polynomial,
    bottom: Polynomial,
}

impl RationalFunction {
    /// The function with the fewest coefficients through `points`, if at least `spare` of the
    /// points are more than it takes to determine it. Their first coordinates differ.
    pub(crate) fn fit(points: &[(Rational, Rational)], spare: usize) -> Option<Self> {
        let (zero, one) = (Polynomial(Vec::new()), Polynomial(vec![1.into()]));
        // Newton's form: `through` meets the points so far, and `vanishing` is 0 on them.
        let (mut through, mut vanishing) = (zero.clone(), one.clone());
        for (x, y) in points {
            through = through.plus(&((y - through.at(x)) / vanishing.at(x)), 0, &vanishing);
            vanishing = zero.plus(&1.into(), 1, &vanishing).plus(&-x.clone(), 0, &vanishing);
        }
        // Each step of Euclid's algorithm has top ≡ bottom · through modulo `vanishing`, and
        // every fit with spare points is among them.
        let (mut before, mut last) = (Self { top: vanishing, bottom: zero }, Self { top: through, bottom: one });
        let mut candidates = vec![last.clone()];
        while let Some(lead) = last.top.0.last() {
            while let Some(shift) = before.top.0.len().checked_sub(last.top.0.len()) {
                let factor = -before.top.0[before.top.0.len() - 1].clone() / lead;
                before = Self {
                    top: before.top.plus(&factor, shift, &last.top),
                    bottom: before.bottom.plus(&factor, shift, &last.bottom),
                };
            }
            std::mem::swap(&mut before, &mut last);
            candidates.push(last.clone());
        }
        candidates.retain(|fit| {
            fit.unknowns() + spare <= points.len() && points.iter().all(|(x, _)| !fit.bottom.at(x).is_zero())
        });
        candidates.into_iter().min_by_key(Self::unknowns).map(Self::with_whole_coefficients)
    }

    /// How many points it takes to determine a function of these degrees.
    pub(crate) fn unknowns(&self) -> usize {
        self.top.0.len().max(1) + self.bottom.0.len() - 1
    }

    fn with_whole_coefficients(self) -> Self {
        let all = || self.top.0.iter().chain(&self.bottom.0);
        let multiple = all().fold(Integer::from(1), |multiple, coefficient| multiple.lcm(coefficient.denom()));
        let divisor = all().fold(Integer::new(), |divisor, coefficient| divisor.gcd(coefficient.numer()));
        let scale = Rational::from((multiple, divisor)) * self.bottom.0[self.bottom.0.len() - 1].clone().signum();
        let [top, bottom] = [&self.top, &self.bottom].map(|part| Polynomial(Vec::new()).plus(&scale, 0, part));
        Self { top, bottom }
    }

    /// As a formula that can be read back: `7w/(14w-2)`.
    pub(crate) fn typed(&self, variable: &str) -> String {
        let (top, bottom) = (self.top.typed(variable), self.bottom.typed(variable));
        let bracketed = |text: String, is_needed: bool| if is_needed { format!("({text})") } else { text };
        match bottom.as_str() {
            "1" => top,
            _ => format!("{}/{}", bracketed(top, self.top.terms() > 1), bracketed(bottom, self.bottom.0.len() > 1)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::Value;
    use crate::number::formula::Formula;

    fn fitted(formula: &str) -> Option<String> {
        let formula = Formula::number(formula, &["w".into()]).unwrap();
        let points: Vec<_> = (1..=8).map(|w| (w.into(), formula.exact(&|_| Ok(Value::whole(w))).unwrap())).collect();
        RationalFunction::fit(&points, 2).map(|fit| fit.typed("w"))
    }

    #[test]
    fn a_function_is_recovered_from_its_values() {
        for formula in ["7w/(14w-2)", "0", "-3/5", "w^3-w", "(-w^2+1)/(2w^3)", "1/(w^2+w+1)"] {
            assert_eq!(fitted(formula).as_deref(), Some(formula));
        }
    }

    #[test]
    fn values_with_no_short_function_have_no_fit() {
        assert_eq!(fitted("1/(2^w+1)"), None);
        assert_eq!(fitted("0^abs(w-3)"), None);
    }
}
