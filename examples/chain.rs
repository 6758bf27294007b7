//! Gambler's ruin, built in code: the chance to win, the length of the game, and a proof of both.

use std::time::Duration;

use markovq::model::{Measure, Model, Quantity, Start};
use markovq::{Certificate, Chain, Context, Rational};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    const GOAL: usize = 10;
    let win = Rational::from((18, 37));
    let bets = (0..=GOAL).map(|purse| match purse {
        0 | GOAL => vec![(purse, Rational::from(1))],
        _ => vec![(purse - 1, 1 - win.clone()), (purse + 1, win.clone())],
    });
    let model = Model::from(Chain::from_rows(bets)?).with_label("over", [0, GOAL])?;

    let context = Context::new();
    context.set_max_time(Some(Duration::from_secs(60)));
    let winning = model.reach(GOAL.into(), Start::at(5), &context)?;
    let ending = model.reach(model.select("over")?, Start::at(5), &context)?;
    println!(
        "The gambler wins with the chance {}.",
        winning.probability()?
    );
    println!("The game takes {} bets on average.", ending.steps()?);
    println!(
        "Half the games end within {} bets.",
        ending.value(Measure::median())?
    );

    let mut certificate = Certificate::new();
    winning.certify(Quantity::Probability, &mut certificate)?;
    ending.certify(Quantity::Steps, &mut certificate)?;
    for statement in markovq::check::verify(&certificate.to_bytes())?.statements() {
        println!("{statement}");
    }
    Ok(())
}
