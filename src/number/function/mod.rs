//! Rational functions of one variable, in lowest terms.

mod fit;
mod read;

use std::ops::{Add, Mul, Sub};

use rug::Rational;
use rug::ops::Pow;

use super::{Polynomial, Value};

/// A rational function of one variable: a ratio of polynomials that share no factor, not even a
/// number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    top: Polynomial,
    /// It leads with a plus, unless the function is only for show.
    bottom: Polynomial,
}

/// A point, and the side from which the variable tends to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Approach {
    pub(crate) point: Rational,
    pub(crate) is_from_below: bool,
}

/// At a distance h from the point, a function is `coefficient`/h^`order`, but for smaller terms.
pub(crate) struct Behaviour {
    pub(crate) order: usize,
    pub(crate) coefficient: Rational,
}

impl Approach {
    /// The m and c for which `polynomial` is c·h^m and smaller terms. For 0 both are 0.
    pub(crate) fn leading_term(&self, polynomial: &Polynomial) -> (usize, Rational) {
        let (root, mut rest, mut power) =
            (Polynomial::vanishing_at(&self.point), polynomial.clone(), 0);
        while let Some(quotient) = rest
            .exactly_over(&root)
            .filter(|quotient| !quotient.is_zero())
        {
            (rest, power) = (quotient, power + 1);
        }
        let slope = self.point.denom().clone() * if self.is_from_below { -1i32 } else { 1 };
        (power, rest.at(&self.point) * slope.pow(power as u32))
    }
}

impl Behaviour {
    pub(crate) fn limit(&self) -> Value {
        match self.order {
            0 => self.coefficient.clone().into(),
            _ => Value::Infinite {
                negative: self.coefficient.is_negative(),
            },
        }
    }
}

impl Function {
    /// `bottom` is not 0.
    pub(crate) fn new(top: &Polynomial, bottom: &Polynomial) -> Self {
        if top.is_zero() {
            return Self::constant(&Rational::new());
        }
        let [top, bottom] = top.without_common_factor(bottom);
        let common = top.content().gcd(&bottom.content()) * bottom.leading().clone().signum();
        Self {
            top: top.shrunk(&common),
            bottom: bottom.shrunk(&common),
        }
    }

    pub(crate) fn constant(value: &Rational) -> Self {
        Self {
            top: Polynomial::constant(value.numer()),
            bottom: Polynomial::constant(value.denom()),
        }
    }

    pub(crate) fn of(polynomial: Polynomial) -> Self {
        Self {
            top: polynomial,
            bottom: Polynomial::constant(1),
        }
    }

    pub(crate) fn top(&self) -> &Polynomial {
        &self.top
    }

    pub(crate) fn bottom(&self) -> &Polynomial {
        &self.bottom
    }

    pub(crate) fn as_constant(&self) -> Option<Rational> {
        (self.top.degree() + self.bottom.degree() == 0)
            .then(|| (self.top.leading(), self.bottom.leading()).into())
    }

    /// `None` for the function 0.
    pub(crate) fn reciprocal(&self) -> Option<Self> {
        let sign = self.top.leading().clone().signum();
        (!self.top.is_zero()).then(|| Self {
            top: self.bottom.scaled(&sign),
            bottom: self.top.scaled(&sign),
        })
    }

    /// The value at `x`; `None` at a pole.
    pub fn at(&self, x: &Rational) -> Option<Rational> {
        Some(self.bottom.at(x))
            .filter(|bottom| !bottom.is_zero())
            .map(|bottom| self.top.at(x) / bottom)
    }

    pub(crate) fn near(&self, approach: &Approach) -> Behaviour {
        let [(zeros, top), (poles, bottom)] =
            [&self.top, &self.bottom].map(|part| approach.leading_term(part));
        Behaviour {
            order: poles.saturating_sub(zeros),
            coefficient: if zeros > poles {
                0.into()
            } else {
                top / bottom
            },
        }
    }

    /// For showing a function of a probability: 1/(1−p) in place of −1/(p−1).
    pub(super) fn with_bottom_positive_near_zero(self) -> Self {
        if self.bottom.lowest().is_negative() {
            Self {
                top: -&self.top,
                bottom: -&self.bottom,
            }
        } else {
            self
        }
    }

    /// As a formula that can be read back: `7w/(14w-2)`.
    pub fn typed(&self, variable: &str) -> String {
        let (top, bottom) = (self.top.typed(variable), self.bottom.typed(variable));
        let bracketed =
            |text: String, is_needed: bool| if is_needed { format!("({text})") } else { text };
        let is_power = self.bottom.terms() == 1 && *self.bottom.leading() == 1;
        match bottom.as_str() {
            "1" => top,
            _ => format!(
                "{}/{}",
                bracketed(top, self.top.terms() > 1),
                bracketed(bottom, self.bottom.degree() > 0 && !is_power)
            ),
        }
    }
}

impl Add for &Function {
    type Output = Function;
    fn add(self, other: Self) -> Function {
        let mut top = &self.top * &other.bottom;
        top.add_product(&other.top, &self.bottom);
        Function::new(&top, &(&self.bottom * &other.bottom))
    }
}

impl Sub for &Function {
    type Output = Function;
    fn sub(self, other: Self) -> Function {
        self.add(&Function {
            top: -&other.top,
            bottom: other.bottom.clone(),
        })
    }
}

impl Mul for &Function {
    type Output = Function;
    fn mul(self, other: Self) -> Function {
        Function::new(&(&self.top * &other.top), &(&self.bottom * &other.bottom))
    }
}

impl std::iter::Sum for Function {
    fn sum<Terms: Iterator<Item = Self>>(terms: Terms) -> Self {
        terms
            .reduce(|sum, term| &sum + &term)
            .unwrap_or_else(|| Self::of(Polynomial::default()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_and_poles_are_read_off_the_reduced_function() {
        for (formula, point, is_from_below, order, coefficient) in [
            ("(1-p^2)/(1-p)", "1", true, 0, "2"),
            ("3/(1-p)", "1", true, 1, "3"),
            ("3/(1-p)", "1", false, 1, "-3"),
            ("p/(2p-1)^2", "1/2", true, 2, "1/8"),
            ("p^2/(p+1)", "0", false, 0, "0"),
            ("0", "0", false, 0, "0"),
        ] {
            let approach = Approach {
                point: point.parse().unwrap(),
                is_from_below,
            };
            let behaviour = Function::read(formula, "p").unwrap().near(&approach);
            assert_eq!(
                (behaviour.order, behaviour.coefficient.to_string().as_str()),
                (order, coefficient),
                "{formula}"
            );
        }
    }
}
