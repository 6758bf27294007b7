//! The option that chooses how equations are solved.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::linalg::Method;

#[derive(clap::Args)]
pub(super) struct Solver {
    /// How to solve the equations; elimination is slow past a few hundred states
    #[arg(long, default_value = "auto", value_parser = method_parser())]
    pub(super) method: Method,
}

fn method_parser() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(["auto", "lifting", "elimination"]).map(|name| match name.as_str() {
        "lifting" => Method::Lifting,
        "elimination" => Method::Elimination,
        _ => Method::Auto,
    })
}
