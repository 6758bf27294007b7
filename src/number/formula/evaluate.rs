//! The value of a formula. Enclosures go through interval arithmetic, and may leave it undecided.
//! Functions of a parameter go through the arithmetic of rational functions.

use std::cell::{Cell, RefCell};

use rug::{Integer, Rational};

use super::errors::{mistake, past_limit, place};
use super::functions::{Call, Refusal};
use super::interval::Interval;
use super::quantity::Quantity;
use super::recurrence::Sequence;
use super::tree::{Formula, Kind, Node, Operator, Relation};
use crate::number::{Function, Multivariate, Symbols, Value};
use crate::runtime::Remedy;
use crate::runtime::error::{Error, ErrorKind, Result};

/// No power, and no other result, may be longer than these: five and twenty million digits.
const MAX_POWER_BITS: usize = 1 << 24;
const MAX_BITS: usize = 1 << 26;
/// The bits of all the results within series and recurrences, which could otherwise run for days.
const MAX_WORK: usize = 1 << 33;
const MAX_DEGREE: usize = 10_000;

/// Gives the value of a name.
pub(crate) type Lookup<'a> = &'a dyn Fn(&str) -> Result<Value>;

/// Looks up the `names` of which `point` has the first values.
pub(crate) fn at_point<'a>(
    names: &'a [String],
    point: &'a [Rational],
) -> impl Fn(&str) -> Result<Value> + 'a {
    move |name| match names.iter().zip(point).find(|(known, _)| *known == name) {
        Some((_, value)) => Ok(value.clone().into()),
        None => Err(Error::input(format!("{name} has no value here"))),
    }
}

/// Whether a condition holds, and the comparison that settled it or could not.
#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub(crate) holds: Option<bool>,
    pub(crate) comparison: Comparison,
}

#[derive(Clone, Debug)]
pub(crate) struct Comparison {
    pub(crate) text: String,
    /// Each side's text and value.
    pub(crate) sides: [(String, Value); 2],
}

/// An operand, and the part of the formula that gave it.
type Operand<'a> = (Quantity, &'a Node);

impl Formula {
    /// The value of a formula that has no names, such as `2^10`.
    pub(crate) fn constant(text: &str) -> Result<Rational> {
        Self::number(text, &[])?.exact(&|name| Err(Error::input(name)))
    }

    /// The value of a formula read by [`Formula::number`], which must be exact and finite.
    pub(crate) fn exact(&self, lookup: Lookup) -> Result<Rational> {
        Evaluator::new(&self.text, lookup).exact(&self.root)
    }

    /// Any value of such a formula. A lone name has its own, even if that is text.
    pub(crate) fn value(&self, lookup: Lookup) -> Result<Value> {
        match self.as_name() {
            Some(name) => lookup(name),
            None => Evaluator::new(&self.text, lookup)
                .quantity(&self.root)
                .map(Quantity::into_value),
        }
    }

    /// Likewise, where the `parameters` stay the variables of a function.
    pub(crate) fn in_parameters(&self, parameters: &[String], lookup: Lookup) -> Result<Value> {
        let symbols = Symbols::from_iter(parameters.iter().cloned());
        self.value(&|name| match parameters.iter().position(|it| it == name) {
            Some(place) => Ok(Value::function(
                Function::of(Multivariate::variable(place)),
                &symbols,
            )),
            None => lookup(name),
        })
    }

    /// The truth of a formula read by [`Formula::condition`].
    pub(crate) fn decide(&self, lookup: Lookup) -> Result<Outcome> {
        Evaluator::new(&self.text, lookup).decide(&self.root, false)
    }
}

/// Fails now, before any long work, if `power` has no names and is past the limit.
pub(super) fn refuse_huge_constant(text: &str, power: &Node) -> Result<()> {
    let lookup: Lookup = &|name| Err(Error::input(name));
    match Evaluator::new(text, lookup).quantity(power) {
        Err(limit) if limit.kind() == ErrorKind::TooLarge => Err(limit),
        _ => Ok(()),
    }
}

/// A series or a recurrence under way.
#[derive(Default)]
pub(super) struct Frame {
    pub(super) index: Option<Integer>,
    pub(super) sequence: Option<Sequence>,
}

pub(super) struct Evaluator<'a> {
    pub(super) text: &'a str,
    lookup: Lookup<'a>,
    /// From the outermost.
    pub(super) frames: RefCell<Vec<Frame>>,
    /// The terms of the series and the sequences so far, and the bits of their results.
    pub(super) terms: Cell<usize>,
    work: Cell<usize>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(text: &'a str, lookup: Lookup<'a>) -> Self {
        Self {
            text,
            lookup,
            frames: RefCell::default(),
            terms: Cell::new(0),
            work: Cell::new(0),
        }
    }

    pub(super) fn within<T>(&self, frame: Frame, work: impl FnOnce() -> T) -> T {
        self.frames.borrow_mut().push(frame);
        let result = work();
        self.frames.borrow_mut().pop();
        result
    }

    pub(super) fn index(&self, depth: usize) -> Option<Integer> {
        self.frames.borrow().get(depth)?.index.clone()
    }

    fn decide(&self, node: &Node, is_negated: bool) -> Result<Outcome> {
        let Kind::Apply(operator, operands) = &node.kind else {
            unreachable!("the parser lets only conditions stand here");
        };
        match operator {
            Operator::Not => {
                let outcome = self.decide(&operands[0], true)?;
                Ok(Outcome {
                    holds: outcome.holds.map(|holds| !holds),
                    ..outcome
                })
            }
            Operator::And | Operator::Or => {
                let decisive = Some(*operator == Operator::Or);
                let first = self.decide(&operands[0], is_negated)?;
                if first.holds == decisive {
                    return Ok(first);
                }
                let second = self.decide(&operands[1], is_negated)?;
                Ok(if first.holds.is_none() && second.holds != decisive {
                    first
                } else {
                    second
                })
            }
            _ => self.compare(node, *operator, operands, is_negated),
        }
    }

    fn compare(
        &self,
        node: &Node,
        operator: Operator,
        operands: &[Node],
        is_negated: bool,
    ) -> Result<Outcome> {
        let (left, right) = (self.quantity(&operands[0])?, self.quantity(&operands[1])?);
        let holds = match (
            operator,
            &left,
            &right,
            left.variable().or(right.variable()),
        ) {
            // That two functions are not the same does not say that they never meet.
            (_, _, _, Some(variable))
                if is_negated || operator != Operator::Compare(Relation::Equal) =>
            {
                let side = &operands[usize::from(left.variable().is_none())];
                return Err(self.not_a_number(side, variable));
            }
            (_, Quantity::Infinite { .. }, _, Some(_))
            | (_, _, Quantity::Infinite { .. }, Some(_)) => Some(false),
            (_, _, _, Some(variable)) => {
                let one = self.function(&left, &operands[0], variable)?;
                Some(
                    (&one - &self.function(&right, &operands[1], variable)?)
                        .numer()
                        .is_zero(),
                )
            }
            (Operator::Compare(relation), ..) => relation.holds(&left, &right),
            (_, Quantity::Finite(value), Quantity::Finite(figure), _) => {
                let distance = value.combine(figure, |a, b| a - b).map(Rational::abs);
                Relation::AtMost.holds(&Quantity::Finite(distance), &self.quantity(&operands[2])?)
            }
            _ => Some(false),
        };
        let sides = [
            (self.source(&operands[0]).into(), left.into_value()),
            (self.source(&operands[1]).into(), right.into_value()),
        ];
        let text = self.source(node).into();
        let comparison = Comparison { text, sides };
        Ok(Outcome { holds, comparison })
    }

    fn source(&self, node: &Node) -> &str {
        &self.text[node.start..node.end]
    }

    pub(super) fn mistake(&self, node: &Node, what: &str) -> Error {
        mistake(self.text, node.start, what)
    }

    fn not_a_number(&self, node: &Node, variable: &Symbols) -> Error {
        let why = format!(
            "{} depends on {variable}, so it takes only arithmetic and ==",
            self.source(node)
        );
        self.mistake(node, &why)
            .with(Remedy::new("add {} to the command", "at"))
            .with(Remedy::new("or add {}", "limit"))
    }

    pub(super) fn quantity(&self, node: &Node) -> Result<Quantity> {
        let point = |number: Rational| Quantity::Finite(Interval::around([number]));
        Ok(match &node.kind {
            Kind::Number(number) => point(number.clone()),
            Kind::Infinity => Quantity::Infinite { negative: false },
            Kind::Name(name) => self.named(name, node)?,
            Kind::Spelt(pieces) => self.named(&self.spelt(pieces)?, node)?,
            Kind::Index(depth) => match self.index(*depth) {
                Some(index) => point(index.into()),
                None => return Err(self.mistake(node, "this index has no value yet")),
            },
            Kind::Series(series) => self.series(series)?,
            Kind::Recurrence(recurrence, body) => {
                self.within(Frame::of_recurrence(recurrence), || self.quantity(body))?
            }
            Kind::Member(member) => self.member(member)?,
            Kind::Apply(Operator::Negate, operands) => self.quantity(&operands[0])?.negated(),
            Kind::Apply(Operator::Abs, operands) => {
                Quantity::Finite(self.finite(&operands[0])?.map(Rational::abs))
            }
            Kind::Apply(Operator::If, operands) => self.quantity(self.case(operands)?)?,
            Kind::Apply(Operator::Call(call), operands) => self.call(*call, operands, node)?,
            Kind::Apply(operator, operands) => {
                let (first, second) = (&operands[0], &operands[1]);
                let (left, right) = (self.quantity(first)?, self.quantity(second)?);
                self.arithmetic(*operator, (left, first), (right, second))?
            }
        })
    }

    /// The value after the first condition that holds.
    fn case<'n>(&self, operands: &'n [Node]) -> Result<&'n Node> {
        for pair in operands.chunks_exact(2) {
            // A condition that fails selects a value too, and so it counts as negated.
            match self.decide(&pair[0], true)?.holds {
                Some(true) => return Ok(&pair[1]),
                Some(false) => {}
                None => {
                    let place = place(self.text, pair[0].start);
                    let why = format!("{place}: the enclosures do not settle this condition");
                    return Err(Error::undecided(why));
                }
            }
        }
        Ok(&operands[operands.len() - 1])
    }

    fn named(&self, name: &str, node: &Node) -> Result<Quantity> {
        let is_text = || self.mistake(node, &format!("{name} is text, not a number"));
        let value = (self.lookup)(name)?;
        if let Value::Estimated(estimate) = value {
            let why = format!("{name} is only an estimate, {estimate}, and so decides nothing");
            return Err(Error::undecided(why));
        }
        Quantity::of(value).ok_or_else(is_text)
    }

    pub(super) fn exact(&self, node: &Node) -> Result<Rational> {
        match self.finite(node)?.point() {
            Some(value) => Ok(value.clone()),
            None => Err(self.mistake(node, "an exact number is needed here")),
        }
    }

    fn finite(&self, node: &Node) -> Result<Interval> {
        self.interval((self.quantity(node)?, node))
    }

    fn interval(&self, (quantity, node): Operand) -> Result<Interval> {
        match quantity {
            Quantity::Finite(value) => Ok(value),
            Quantity::Infinite { .. } => {
                Err(self.mistake(node, "this is infinite, so it can only be compared"))
            }
            Quantity::Function(_, variable) => Err(self.not_a_number(node, &variable)),
        }
    }

    fn function(&self, quantity: &Quantity, node: &Node, variable: &Symbols) -> Result<Function> {
        let why = || format!("this is neither an exact number nor a function of {variable}");
        quantity
            .as_function(variable)
            .ok_or_else(|| self.mistake(node, &why()))
    }

    fn spend(&self, bits: usize, node: &Node) -> Result<()> {
        if bits > MAX_BITS {
            let why = "the numbers here are past the limit of twenty million digits";
            return Err(past_limit(self.text, node.start, why));
        }
        self.add_work(bits, node)
    }

    pub(super) fn add_work(&self, bits: usize, node: &Node) -> Result<()> {
        if self.terms.get() > 0 {
            self.work.set(self.work.get().saturating_add(bits));
        }
        if self.work.get() > MAX_WORK {
            let why = "the terms here are past the limit of 2^33 bits in all";
            return Err(past_limit(self.text, node.start, why));
        }
        Ok(())
    }

    fn call(&self, call: Call, operands: &[Node], node: &Node) -> Result<Quantity> {
        let arguments: Result<Vec<Interval>> = operands
            .iter()
            .map(|operand| self.finite(operand))
            .collect();
        let value = call.value(&arguments?).map_err(|refusal| match refusal {
            Refusal::Undefined(why) => self.mistake(node, &format!("{} {why}", call.name())),
            Refusal::Unsettled(why) => {
                let place = place(self.text, node.start);
                Error::undecided(format!("{place}: {} {why}", call.name()))
            }
            Refusal::TooLarge => {
                past_limit(self.text, node.start, "this is past the limit of 2^24 bits")
            }
        })?;
        self.spend(value.bits(), node)?;
        Ok(Quantity::Finite(value))
    }

    pub(super) fn arithmetic(
        &self,
        operator: Operator,
        first: Operand,
        second: Operand,
    ) -> Result<Quantity> {
        if let Some(variable) = first.0.variable().or(second.0.variable()).cloned() {
            let function = self.of_functions(operator, first, second, &variable)?;
            return Ok(Quantity::of_function(function, &variable));
        }
        let (left_node, right_node) = (first.1, second.1);
        let (left, right) = (self.interval(first)?, self.interval(second)?);
        self.spend(left.bits() + right.bits(), right_node)?;
        Ok(Quantity::Finite(match operator {
            Operator::Add => left.combine(&right, |a, b| a + b),
            Operator::Subtract => left.combine(&right, |a, b| a - b),
            Operator::Multiply => left.combine(&right, |a, b| a * b),
            Operator::Divide => {
                self.require_nonzero(&right, right_node)?;
                left.combine(&right, |a, b| a / b)
            }
            _ => {
                if right
                    .point()
                    .is_some_and(|exponent| exponent.is_integer() && *exponent < 0)
                {
                    self.require_nonzero(&left, left_node)?;
                }
                left.power(self.exponent(&right, right_node, left.bits())?)
            }
        }))
    }

    fn of_functions(
        &self,
        operator: Operator,
        first: Operand,
        second: Operand,
        variable: &Symbols,
    ) -> Result<Function> {
        let (left, node) = (self.function(&first.0, first.1, variable)?, second.1);
        let require_degree = |degree: usize| match degree {
            ..=MAX_DEGREE => Ok(()),
            _ => Err(past_limit(
                self.text,
                node.start,
                &format!("this is past the limit of degree {MAX_DEGREE}"),
            )),
        };
        if operator == Operator::Power {
            let exponent = self.exponent(&self.interval(second)?, node, left.bits())?;
            let size = exponent.unsigned_abs() as usize;
            require_degree(size * left.degree())?;
            self.spend(size * size * left.bits(), node)?;
            let why = "this power has too many terms";
            let power = left.power(exponent, |power| power.terms() <= MAX_DEGREE + 1);
            return power.ok_or_else(|| past_limit(self.text, node.start, why));
        }
        let right = self.function(&second.0, node, variable)?;
        require_degree(left.degree() + right.degree())?;
        self.spend(left.bits() + right.bits(), node)?;
        Ok(match operator {
            Operator::Add => &left + &right,
            Operator::Subtract => &left - &right,
            Operator::Multiply => &left * &right,
            _ => {
                &left
                    * &right
                        .reciprocal()
                        .ok_or_else(|| self.mistake(node, "division by zero"))?
            }
        })
    }

    /// For a base of so many `bits`.
    fn exponent(&self, exponent: &Interval, node: &Node, bits: usize) -> Result<i32> {
        let Some(exponent) = exponent.point().filter(|exponent| exponent.is_integer()) else {
            return Err(self.mistake(node, "an exponent must be a whole number"));
        };
        let length = |exponent: i32| (exponent.unsigned_abs() as usize).saturating_mul(bits);
        match exponent.numer().to_i32() {
            Some(exponent) if length(exponent) <= MAX_POWER_BITS => {
                self.spend(length(exponent), node).map(|()| exponent)
            }
            _ => Err(past_limit(
                self.text,
                node.start,
                "this power is past the limit of 2^24 bits",
            )),
        }
    }

    fn require_nonzero(&self, divisor: &Interval, node: &Node) -> Result<()> {
        match divisor.point() {
            _ if !divisor.holds_zero() => Ok(()),
            Some(_) => Err(self.mistake(node, "division by zero")),
            None => Err(Error::undecided(format!(
                "{}: the divisor's enclosure holds 0",
                place(self.text, node.start)
            ))),
        }
    }
}
