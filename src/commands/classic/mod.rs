//! The commands on Monopoly with all its rules, and the options that they share.

pub(super) mod returns;
pub(super) mod shares;

use std::path::Path;

use rug::Rational;

use crate::formats::monopoly;
use crate::games::classic::{Game, Rules};
use crate::games::dice::Dice;
use crate::number::Literal;
use crate::number::formula::suggestion;
use crate::report::{Part, Prose, Report, prose};
use crate::runtime::error::{Error, Result, quoted};

const MOST_SIDES: u64 = 200;
const MOST_PAY_BITS: usize = 1000;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Jail {
    /// Pay at once, and roll as usual
    Short,
    /// Try for a double, up to three times
    Long,
    /// Only visit, as in the corner model
    None,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The game")]
struct GameOptions {
    /// us, or a file in TOML
    #[arg(long, value_name = "NAME|FILE", default_value = "us")]
    board: String,
    /// Two fair dice with S sides [default: the file's, else 2d6]
    #[arg(long, value_name = "2dS")]
    dice: Option<String>,
    /// The stay in jail
    #[arg(long, default_value = "short", ignore_case = true)]
    jail: Jail,
    /// The chance of paying to leave before each attempt: 1 is the short stay, and 0 the long
    #[arg(
        long,
        value_name = "Q",
        conflicts_with = "jail",
        allow_negative_numbers = true
    )]
    pay: Option<String>,
    /// A double that frees counts as a first double, as in Collins' tables
    #[arg(long, conflicts_with = "no_doubles")]
    reroll_after_jail: bool,
    /// A third double moves like any other
    #[arg(long)]
    no_three_doubles: bool,
    /// A double gives no further roll, and a third does not jail
    #[arg(long)]
    no_doubles: bool,
    /// Draw no cards, or none of the decks named
    #[arg(long, value_name = "DECK", num_args = 0..)]
    no_cards: Option<Vec<String>>,
}

fn chance_of_paying(text: &str) -> Result<Rational> {
    let chance = Literal::read(text.trim())
        .map_err(|error| error.within("--pay"))?
        .value
        .to_rational();
    match chance.denom().significant_digits::<bool>() {
        _ if !(0..=1).contains(&chance) => Err(Error::Input(format!(
            "--pay: {} is not a chance from 0 to 1",
            quoted(text)
        ))),
        ..=MOST_PAY_BITS => Ok(chance),
        _ => Err(Error::Limit(format!(
            "--pay takes a fraction of at most {MOST_PAY_BITS} bits"
        ))),
    }
}

impl GameOptions {
    fn read(self, folder: &Path) -> Result<Game> {
        let (mut board, own_dice) = monopoly::open(&self.board, folder)?;
        let dice: Dice = match (self.dice, own_dice) {
            (None, Some(dice)) => dice,
            (given, _) => given.as_deref().unwrap_or("2d6").parse()?,
        };
        let sides = match dice.count_and_sides() {
            Some((2, sides @ ..=MOST_SIDES)) => sides as usize,
            Some((2, _)) => {
                return Err(Error::Limit(format!(
                    "the dice have at most {MOST_SIDES} sides here"
                )));
            }
            _ => {
                return Err(Error::Input(format!(
                    "doubles need two fair dice, such as 2d6, and not {dice}"
                )));
            }
        };
        if let Some(dropped) = &self.no_cards {
            let names: Vec<String> = board.decks.iter().map(|deck| deck.name.clone()).collect();
            if let Some(unknown) = dropped.iter().find(|name| !names.contains(name)) {
                let hint = if names.is_empty() {
                    "the board has none".into()
                } else {
                    suggestion(unknown, &names)
                };
                return Err(Error::Input(format!(
                    "--no-cards: there is no deck {}; {hint}",
                    quoted(unknown)
                )));
            }
            board
                .decks
                .retain(|deck| !dropped.is_empty() && !dropped.contains(&deck.name));
        }
        let pay = match (self.pay, self.jail) {
            (Some(text), _) => Some(chance_of_paying(&text)?),
            (None, Jail::None) => None,
            (None, stay) => Some((stay == Jail::Short).into()),
        };
        let (has_doubles, has_three_doubles) =
            (!self.no_doubles, !self.no_doubles && !self.no_three_doubles);
        Game::new(
            board,
            Rules {
                sides,
                has_doubles,
                has_three_doubles,
                pay,
                rerolls_after_jail: self.reroll_after_jail,
            },
        )
    }
}

fn notices(game: &Game) -> Vec<String> {
    let is_idle =
        game.rules.rerolls_after_jail && game.rules.pay.as_ref().is_none_or(|pay| *pay == 1);
    is_idle
        .then(|| "--reroll-after-jail changes nothing unless the token tries for a double; add --jail long".into())
        .into_iter()
        .collect()
}

/// A report that so far has only its `subject` and the rules.
fn report<'a>(
    game: &Game,
    command: &'static str,
    subject: Prose,
    main_table: &'static str,
) -> Report<'a> {
    let Game { board, rules, .. } = game;
    let decks = board
        .decks
        .iter()
        .map(|deck| deck.name.as_str())
        .collect::<Vec<_>>()
        .join(", ");
    let cards = if decks.is_empty() {
        prose!("There are no cards. ")
    } else {
        prose!("The decks are {}. ", decks)
    };
    let doubles = match (rules.has_doubles, rules.has_three_doubles) {
        (true, true) => prose!("A double rolls again, and a third jails. "),
        (true, false) => prose!("A double rolls again, however many came before. "),
        (false, _) => prose!("A double is like any roll. "),
    };
    let freed = if rules.rerolls_after_jail {
        "rolls again"
    } else {
        "ends the turn"
    };
    let jail = match &rules.pay {
        None => prose!("The jail is only visited."),
        Some(pay) if *pay == 1 => prose!("In jail, the player pays at once."),
        Some(pay) if *pay == 0 => prose!(
            "In jail, the player tries three times for a double, which then {}.",
            freed
        ),
        Some(pay) => prose!(
            "In jail, the player pays with the chance ${}$ before each of three tries for a double, which then {}.",
            pay,
            freed
        ),
    };
    let switch = |is_on: bool| u8::from(is_on).to_string();
    let parameters = vec![
        ("board", board.name.clone()),
        ("dice", format!("2d{}", rules.sides)),
        ("decks", decks.clone()),
        ("doubles", switch(rules.has_doubles)),
        ("three-doubles", switch(rules.has_three_doubles)),
        (
            "pay",
            rules
                .pay
                .as_ref()
                .map_or("none".into(), Rational::to_string),
        ),
        ("reroll-after-jail", switch(rules.rerolls_after_jail)),
    ];
    let title = prose!("Monopoly on {} with 2d{}: ", board.name, rules.sides).then(subject);
    Report {
        command,
        title,
        parameters,
        values: Vec::new(),
        parts: vec![Part::Paragraph(cards.then(doubles).then(jail))],
        main_table,
    }
}
