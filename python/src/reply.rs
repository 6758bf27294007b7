//! What a worker thread hands back, to become a Python object once the interpreter is at hand.

use markovq::answer::Value;
use markovq::model::Outcome;
use markovq::{Integer, Rational};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::numbers::{fraction, int};

pub enum Reply {
    Nothing,
    Truth(bool),
    Int(Integer),
    Value(Value),
    Tuple(Vec<Reply>),
}

impl Reply {
    pub fn each<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::Tuple(items.into_iter().map(Into::into).collect())
    }

    /// A number of steps, as an `int`.
    pub fn count(steps: Value) -> Self {
        match steps {
            Value::Exact(steps) => Self::Int(steps.into_numer_denom().0),
            infinite => infinite.into(),
        }
    }

    pub fn into_python(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        match self {
            Self::Nothing => Ok(py.None().into_bound(py)),
            Self::Truth(truth) => truth.into_bound_py_any(py),
            Self::Int(number) => int(py, &number),
            Self::Value(value) => of_value(py, value),
            Self::Tuple(items) => {
                let convert = |item: Self| py.check_signals().and_then(|()| item.into_python(py));
                let items = items
                    .into_iter()
                    .map(convert)
                    .collect::<PyResult<Vec<_>>>()?;
                Ok(PyTuple::new(py, items)?.into_any())
            }
        }
    }
}

fn of_value(py: Python<'_>, value: Value) -> PyResult<Bound<'_, PyAny>> {
    let class = |name: &str| py.import("markovq.values")?.getattr(name);
    match value {
        Value::Exact(number) => fraction(py, &number),
        Value::Infinite { negative: false } => f64::INFINITY.into_bound_py_any(py),
        Value::Infinite { negative: true } => f64::NEG_INFINITY.into_bound_py_any(py),
        Value::Enclosed(near) => class("Enclosure")?.call1((
            fraction(py, near.centre())?,
            int(py, near.radius_exponent())?,
        )),
        Value::Estimated(estimate) => class("Estimate")?.call1((estimate.value(),)),
        Value::Function(function, symbols) => {
            let term = |(powers, coefficient): (&[u32], &Integer)| {
                let power = |at| powers.get(at).map_or(0, |&power| power as usize);
                let powers = Reply::each((0..symbols.len()).map(power));
                Reply::Tuple(vec![powers, Reply::Int(coefficient.clone())])
            };
            class("RationalFunction")?.call1((
                Reply::each(function.numerator().map(term)).into_python(py)?,
                Reply::each(function.denominator().map(term)).into_python(py)?,
                PyTuple::new(py, symbols.iter())?,
            ))
        }
        Value::Text(word) => word.into_bound_py_any(py),
        other => other.to_string().into_bound_py_any(py),
    }
}

impl From<Value> for Reply {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<bool> for Reply {
    fn from(truth: bool) -> Self {
        Self::Truth(truth)
    }
}

impl From<usize> for Reply {
    fn from(count: usize) -> Self {
        Self::Int(count.into())
    }
}

impl From<Rational> for Reply {
    fn from(number: Rational) -> Self {
        Value::Exact(number).into()
    }
}

impl From<String> for Reply {
    fn from(text: String) -> Self {
        Value::Text(text).into()
    }
}

impl From<&str> for Reply {
    fn from(text: &str) -> Self {
        String::from(text).into()
    }
}

impl From<Outcome> for Reply {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Truth(truth) => truth.into(),
            number => Value::from(number).into(),
        }
    }
}

impl<T: Into<Self>> From<Option<T>> for Reply {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nothing, Into::into)
    }
}

/// A tuple of values of any types.
macro_rules! tuple {
    ($($item:expr),* $(,)?) => {
        $crate::reply::Reply::Tuple(vec![$($item.into()),*])
    };
}
pub(crate) use tuple;
