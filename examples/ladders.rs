//! The length of Chutes and Ladders, the best use of a coin, and a chute that helps.

use std::time::Duration;

use markovq::ladders::{Board, Game, Measure, Paradoxes, Race, Strategy};
use markovq::{Certificate, Context};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (context, mut certificate) = (Context::new(), Certificate::new());
    context.set_max_time(Some(Duration::from_secs(60)));
    let board = Board::built_in("chutes-48")?;

    let game = Game::new(board.clone(), Strategy::Never, &context)?;
    println!("The mean length is {}.", game.length(&Measure::Mean)?);
    println!(
        "Half the games end within {} turns.",
        game.length(&Measure::median())?
    );
    game.certify_length(&Measure::Mean, &mut certificate)?;

    let best = Game::new(board.clone(), Strategy::Optimal, &context)?;
    println!("It is best to flip the coin on {:?}.", best.flips()?);
    best.certify_length(&Measure::Mean, &mut certificate)?;

    let race = Race::new(game, 2)?;
    if let Some(chance) = race.win(1)?.decimal(20) {
        println!("The first of two players wins with the chance {chance}.");
    }
    if let Some(chute) = Paradoxes::new(board, &context)?.chutes()?.first() {
        println!(
            "A chute from {} to {} would shorten the game most.",
            chute.from, chute.to
        );
    }

    markovq::check::verify(&certificate.to_bytes())?;
    println!("The checker accepts the certificate.");
    Ok(())
}
