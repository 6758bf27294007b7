//! Solves a race of two bear-offs, sets the rules of thumb beside it, and proves the cube action.
//!
//!     cargo run --example backgammon -- 0,1,0,0,1,0 0,0,0,0,0,1

use markovq::backgammon::{Board, Decision, Position, Race, RaceQuantity, Roll, Rule};
use markovq::{Certificate, Context};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let roller: Position = arguments
        .next()
        .as_deref()
        .unwrap_or("0,1,0,0,1,0")
        .parse()?;
    let opponent: Position = arguments
        .next()
        .as_deref()
        .unwrap_or("0,0,0,0,0,1")
        .parse()?;

    let race = Race::new(roller, opponent, &Context::new())?;
    println!("{roller} beats {opponent} with the chance {}", race.win()?);
    for play in race.plays(Roll::new(2, 1)?)? {
        println!("  after 2-1 played {play}, with {}", play.worth().win());
    }

    let keith = Rule::Keith.advice(&Board::from_positions(roller, opponent));
    let keith = keith.ok_or("the position is no race")?;
    let mut certificate = Certificate::new();
    for decision in [Decision::Double, Decision::Redouble, Decision::Take] {
        let (action, gain) = (race.action(decision)?, race.gain(decision)?);
        let advice = if keith.says_yes(decision) {
            "yes"
        } else {
            "no"
        };
        let name = decision.name();
        println!("{name}: {action}, as yes gains {gain}; Keith's count says {advice}");
        race.certify(RaceQuantity::Gain(decision), &mut certificate)?;
    }

    markovq::check::verify(&certificate.to_bytes())?;
    println!("The checker accepts the three gains.");
    Ok(())
}
