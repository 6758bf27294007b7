//! The commands on backgammon.

mod audit;
mod database;
mod facts;
mod match_equity;
mod race;
mod rolls;
mod take;

use std::path::Path;

use rug::Rational;

use crate::games::backgammon::MOST_CHECKERS;
use crate::number::Literal;
use crate::report::Answer;
use crate::runtime::Context;
use crate::runtime::error::{Error, Result};

#[derive(clap::Subcommand)]
pub(crate) enum Backgammon {
    /// The number of positions, the opening pip count and the mean roll; or the counts of any position
    ///
    /// Values: positions, start-pips, mean-roll. With a position also pips and opponent-pips, and in
    /// a race `count[RULE]`, `opponent-count[RULE]`, `double[RULE]`, `redouble[RULE]` and `take[RULE]`,
    /// for thorp, keith and 8-9-12.
    Facts(facts::Arguments),
    /// The rolls that one side needs to bear off, with best play
    ///
    /// Values: mean, wastage, pips, `exactly[T]`, `within[T]`, `play[6-1]`.
    Rolls(rolls::Arguments),
    /// Two bear-offs for money: the winning chance, the equities and the cube action
    ///
    /// Time and memory grow with the product of the sides' positions: six checkers each take a second.
    ///
    /// Values: win, cubeless, owned, centred, opponent-owns; `variance[centred]` and so on; double,
    /// redouble and take, and double-gain and so on; `play[6-1]`; one-sided-win.
    Race(race::Arguments),
    /// The whole one-sided or two-sided table; write it with -o FILE.csv or FILE.json
    ///
    /// Values: positions, sum; two-sided, `sum[cubeless]` and so on.
    Database(database::Arguments),
    /// Thorp's count, Keith's count and the 8-9-12 rule against the exact cube action
    ///
    /// Values: positions, `ties[take]`, `wrong[keith,double]`, `loss[keith,double]`, `worst[keith,double]`;
    /// and for all three decisions `wrong[keith]` and so on.
    Audit(audit::Arguments),
    /// Take points, double points and gammon prices, for money or at a match score
    ///
    /// Values: dead, double-point, cash-point, `gammon-price[taker]`, `gammon-price[doubler]`; for
    /// money also live and practical.
    Take(take::Arguments),
    /// A match equity table from a file or a model, beside Janowski's formulas and Neil's numbers
    ///
    /// Values: `equity[A,B]`, `post-crawford[N]`, `opponent-post-crawford[N]`; and for
    /// janowski, janowski-original and neil,
    /// `neil[A,B]`, `error[neil,A,B]`, `max-error[neil]` and `max-crawford-error[janowski]`.
    Match(match_equity::Arguments),
}

impl Backgammon {
    pub(super) fn read(self, folder: &Path, context: &Context) -> Result<Box<dyn Answer>> {
        Ok(match self {
            Self::Facts(arguments) => Box::new(arguments.read()?),
            Self::Rolls(arguments) => Box::new(arguments.read()?),
            Self::Race(arguments) => Box::new(arguments.read(context)?),
            Self::Database(arguments) => arguments.read(context),
            Self::Audit(arguments) => Box::new(arguments.read(context)),
            Self::Take(arguments) => Box::new(arguments.read(folder)?),
            Self::Match(arguments) => Box::new(arguments.read(folder)?),
        })
    }
}

fn read_checkers(text: &str) -> Result<usize> {
    let checkers = text
        .trim()
        .parse()
        .ok()
        .filter(|checkers| (1..=MOST_CHECKERS).contains(checkers));
    checkers.ok_or_else(|| Error::Input(format!("a side has 1 to {MOST_CHECKERS} checkers")))
}

fn read_share(text: &str) -> Result<Rational> {
    const MOST_BITS: usize = 256;
    let share = Literal::read(text.trim())?.value.to_rational();
    let is_share =
        (0..=1).contains(&share) && share.denom().significant_digits::<bool>() <= MOST_BITS;
    is_share.then_some(share).ok_or_else(|| {
        Error::Input(format!(
            "give a share from 0 to 1, such as 1/4 or 25%, of at most {MOST_BITS} bits"
        ))
    })
}
