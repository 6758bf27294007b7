//! Reading, rounding and printing exact numbers, and formulas over them.

pub(crate) mod decimal;
mod extended;
pub(crate) mod formula;
mod function;
mod int;
mod limit;
mod literal;
mod lowest_terms;
pub(crate) mod multivariate;
mod polynomial;
mod positivity;
pub(crate) mod range;
pub(crate) mod rounding;
mod simplest;
mod value;

pub use extended::Extended;
pub use function::{Function, Symbols};
pub(crate) use int::{Int, Ratio};
pub use limit::Side;
pub(crate) use limit::{Approach, Behaviour};
pub(crate) use literal::Literal;
pub use literal::Numeral;
pub(crate) use lowest_terms::lowest_terms;
pub(crate) use multivariate::Multivariate;
pub(crate) use polynomial::Polynomial;
pub(crate) use positivity::{Stretch, where_positive};
pub(crate) use simplest::evident_fraction;
pub(crate) use value::MAX_DIGITS;
pub use value::{Enclosure, Estimate, Value};
