//! From a claim to its smallest counterexample, and to a certificate that is checked.

use markovq::answer::Format;
use markovq::claims::{Claim, Statement, Trial};
use markovq::{Certificate, Checked, Checker, Context};

fn main() -> markovq::Result<()> {
    let context = Context::new();

    // Is the upper half of the board visited more than half of the time, whatever the dice?
    let statement = Statement::new("upper > 1/2")
        .parameter("w", "1..5")
        .command("monopoly regions --squares 64 --dice {w}d6");
    let trial = Trial::run(&Claim::new(statement, &context)?)?;
    println!("{}, after {} cases", trial.verdict(), trial.cases().len());

    if let Some(counterexample) = trial.counterexample() {
        println!(
            "With {}, upper is {}.",
            counterexample.case(),
            counterexample.left()
        );

        // Any command can be run from its words, here to see that case in full.
        for (_, count) in counterexample.case().parameters() {
            let dice = format!("{count}d6");
            let words = ["monopoly", "regions", "--squares", "64", "--dice", &dice];
            let answer = markovq::run(words, &context)?;
            println!("\n{}", answer.report(Format::Text)?.text()?);
        }
    }

    let mut certificate = Certificate::new();
    for name in trial.certify(&mut certificate)? {
        println!("The certificate leaves out {name}.");
    }
    match Checker::new(&context).check(&certificate.to_bytes())? {
        Checked::Holds(statements) => println!("The checker accepts {} proofs.", statements.len()),
        other => println!("The checker does not accept it: {other:?}"),
    }
    Ok(())
}
