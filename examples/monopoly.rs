//! The limit of the upper half's share, a proof of it, and the best investment in the whole game.

use markovq::monopoly::classic::{Board, Game, Jail, Returns, Rules};
use markovq::monopoly::{BoardSeries, Conjecture};
use markovq::{Certificate, Context, Dice};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (context, mut certificate) = (Context::new(), Certificate::new());

    let dice: Dice = "2d6".parse()?;
    let series = BoardSeries::new(dice.clone(), &[40.into(), 400.into()], &context)?;
    for shares in series.boards() {
        let (squares, gap) = (shares.board().squares(), shares.gap()?.to_f64());
        println!("On {squares} squares, upper is about {gap:.6} below its limit.");
        shares.certify_error(&mut certificate)?;
    }
    let conjecture = Conjecture::new("7w/(14w-2)")?;
    let verdict = conjecture.verdict(&dice)?.word();
    println!(
        "That the limit is {} is {verdict}.",
        conjecture.predicted(&dice)?
    );
    conjecture.certify(&dice, &mut certificate)?;
    println!(
        "Upper leads lower from {} squares on.",
        series.leads_from()?
    );
    series.certify_leads_from(&mut certificate)?;

    let rules = Rules::default().with_jail(Jail::Long)?;
    let returns = Returns::new(Game::new(Board::us(), rules, &context)?)?;
    for holding in returns.ranked_groups()?.into_iter().take(3) {
        let rolls = holding
            .recoup()?
            .finite()
            .map_or(f64::INFINITY, |rolls| rolls.to_f64());
        let (group, level) = (holding.group(), holding.level());
        println!("{group} at the level {level} repays itself in about {rolls:.1} rolls.");
    }

    markovq::check::verify(&certificate.to_bytes())?;
    println!("The checker accepts the certificate.");
    Ok(())
}
