//! The options that describe a board.

use std::path::Path;

use crate::formats::ladders::BoardFile;
use crate::games::dice::Dice;
use crate::games::ladders::{Board, Jump, Overshoot};
use crate::report::{Part, Prose, Report, counted, prose};
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result};

#[derive(clap::Args)]
#[command(next_help_heading = "The board")]
pub(super) struct BoardOptions {
    /// chutes-48, chutes-47, empty, or a file in TOML or CSV
    #[arg(long, value_name = "NAME|FILE", default_value = "chutes-48")]
    board: String,
    /// The last square [default: the file's, else 100]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    squares: Option<usize>,
    /// Add chutes and ladders
    #[arg(long, value_name = "FROM:TO", num_args = 1.., value_delimiter = ',', value_parser = read_jump)]
    add: Vec<(usize, usize)>,
    /// First remove the chutes and ladders that start on these squares
    #[arg(long, value_name = "FROM", num_args = 1.., value_delimiter = ',')]
    remove: Vec<usize>,
    /// Such as d6, 2d6 or d{1,1,2,3} [default: the file's, else d6]
    #[arg(long, value_name = "D")]
    dice: Option<String>,
    /// What a roll past the last square does [default: the file's, else stay]
    #[arg(long, ignore_case = true)]
    overshoot: Option<Overshoot>,
}

pub(super) fn read_jump(text: &str) -> Result<(usize, usize)> {
    let ends = text
        .split_once(':')
        .and_then(|(from, to)| from.trim().parse().ok().zip(to.trim().parse().ok()));
    ends.ok_or_else(|| Error::Input("write a jump as two squares, such as 29:27".into()))
}

/// A board, with what to tell the user about it.
#[derive(Clone)]
pub(super) struct Setup {
    pub(super) board: Board,
    /// Its name, with any changes.
    name: String,
    pub(super) notices: Vec<Notice>,
}

impl BoardOptions {
    pub(super) fn read(self, folder: &Path) -> Result<Setup> {
        let BoardFile {
            squares,
            dice,
            overshoot,
            mut jumps,
            notices,
        } = BoardFile::open(&self.board, folder)?;
        if let Some(square) = self
            .remove
            .iter()
            .find(|&&square| jumps.iter().all(|jump| jump.from != square))
        {
            return Err(Error::Input(format!(
                "--remove: no chute or ladder starts on {square}"
            )));
        }
        jumps.retain(|jump| !self.remove.contains(&jump.from));
        jumps.extend(self.add.iter().map(|&(from, to)| Jump {
            from,
            to,
            place: "--add".into(),
        }));
        let dice: Dice = match (self.dice, dice) {
            (None, Some(dice)) => dice,
            (given, _) => given.as_deref().unwrap_or("d6").parse()?,
        };
        let (last, overshoot) = (
            self.squares.or(squares).unwrap_or(100),
            self.overshoot.or(overshoot).unwrap_or(Overshoot::Stay),
        );
        let board = Board::new(last, dice, overshoot, &jumps)?;
        let change = |word: &str, items: Vec<String>| match items.len() {
            0 => String::new(),
            1..=10 => format!(" {word} {}", items.join(", ")),
            count => format!(" {word} {count} jumps"),
        };
        let removed = change(
            "without",
            self.remove.iter().map(usize::to_string).collect(),
        );
        let added = change(
            "with",
            self.add
                .iter()
                .map(|(from, to)| format!("{from}:{to}"))
                .collect(),
        );
        Ok(Setup {
            notices: [notices, Notice::each(board.notices())].concat(),
            name: self.board + &removed + &added,
            board,
        })
    }
}

impl Setup {
    /// A report that so far has only its `subject` and the rules.
    pub(super) fn report<'a>(
        &self,
        command: &'static str,
        subject: Prose,
        main_table: &'static str,
    ) -> Report<'a> {
        let Board {
            last,
            dice,
            overshoot,
            jumps,
        } = &self.board;
        let ladders = jumps.iter().filter(|(from, to)| to > from).count();
        let rules = prose!(
            "The board has {}, {} and {}. A turn rolls {}, and a roll past the end {}.",
            counted(*last, "square", "squares"),
            counted(ladders, "ladder", "ladders"),
            counted(jumps.len() - ladders, "chute", "chutes"),
            dice,
            ["costs the turn", "wins", "bounces back"][*overshoot as usize]
        );
        let jumps: Vec<String> = jumps
            .iter()
            .map(|(from, to)| format!("{from}:{to}"))
            .collect();
        Report {
            command,
            title: prose!("Chutes and Ladders on {}: ", self.name).then(subject),
            parameters: vec![
                ("board", self.name.clone()),
                ("squares", last.to_string()),
                ("jumps", jumps.join(" ")),
                ("dice", dice.to_string()),
                ("overshoot", overshoot.name().into()),
            ],
            values: Vec::new(),
            parts: vec![Part::Paragraph(rules)],
            main_table,
        }
    }
}

/// `1, 4, 7-9`, for ascending squares.
pub(super) fn runs(squares: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        _ => run
            .iter()
            .map(usize::to_string)
            .collect::<Vec<_>>()
            .join(", "),
    };
    squares
        .chunk_by(|one, next| one + 1 == *next)
        .map(run)
        .collect::<Vec<_>>()
        .join(", ")
}
