//! `backgammon match`, and the options that choose a match equity table.

use std::path::{Path, PathBuf};

use rug::Rational;

use super::read_share;
use crate::formats::match_table;
use crate::games::backgammon::{MatchTable, Shortcut};
use crate::number::Value;
use crate::report::{Audience, Column, Listed, Part, Report, Row, Style, Table, prose};
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result};

pub(super) const MOST_POINTS: i64 = 64;
const USUAL_LENGTH: usize = 15;
/// The columns of the table for readers.
const MOST_COLUMNS: usize = 9;

#[derive(clap::Args)]
#[command(next_help_heading = "The match equity table")]
pub(super) struct TableOptions {
    /// A table in GNU Backgammon's XML, or as CSV [default: the model]
    #[arg(long, value_name = "FILE")]
    pub(super) met: Option<PathBuf>,
    /// In the model, the share of games that end in a gammon
    #[arg(long, value_name = "SHARE", default_value = "1/4", value_parser = read_share, conflicts_with = "met")]
    gammon_rate: Rational,
    /// In the model, the share of games before the Crawford game that are played for twice the stake
    #[arg(long, value_name = "SHARE", default_value = "0", value_parser = read_share, conflicts_with = "met")]
    doubled: Rational,
}

impl TableOptions {
    /// `length` is that of the model.
    pub(super) fn read(&self, folder: &Path, length: usize) -> Result<(MatchTable, Vec<Notice>)> {
        self.met.as_ref().map_or_else(
            || {
                Ok((
                    MatchTable::of_model(length, &self.gammon_rate, &self.doubled),
                    Vec::new(),
                ))
            },
            |path| match_table::open(&folder.join(path)),
        )
    }
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The longest score [default: the file's, else 15]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MOST_POINTS))]
    length: Option<u8>,
    #[command(flatten)]
    table: TableOptions,
}

/// A shortcut's chance for a leader, less the table's.
struct Comparison {
    score: [usize; 2],
    errors: [Option<Rational>; 3],
}

/// The greatest error of a shortcut in size, and its score.
fn worst(
    comparisons: &[Comparison],
    shortcut: Shortcut,
    is_crawford: bool,
) -> Option<(Rational, [usize; 2])> {
    let those = comparisons
        .iter()
        .rev()
        .filter(|one| (one.score[0] == 1) == is_crawford);
    those
        .filter_map(|one| Some((one.errors[shortcut as usize].clone()?.abs(), one.score)))
        .max_by(|one, other| one.0.cmp(&other.0))
}

/// A lopsided table has a column for each player.
fn post_crawford<'a>(table: &MatchTable, length: usize) -> Table<'a> {
    let players = if table.after[0] == table.after[1] {
        1
    } else {
        2
    };
    let trailers = &table.after[..players];
    let mut columns = vec![Column::new("away", Style::Count)];
    for key in &["equity", "opponent-equity"][..players] {
        columns.push(Column::new(key, Style::Number));
    }
    let longest = trailers.iter().map(Vec::len).max().unwrap_or(0);
    let mut rows = Vec::new();
    for needs in 1..=length.min(longest) {
        let mut row = vec![Value::whole(needs)];
        for chances in trailers {
            row.push(
                chances
                    .get(needs - 1)
                    .cloned()
                    .map_or(Value::text(""), Value::Exact),
            );
        }
        rows.push(row);
    }
    let title = match players {
        1 => prose!("The trailer's chance after the Crawford game"),
        _ => prose!(
            "The chance of the player and of the opponent, each when trailing after the Crawford game"
        ),
    };
    Table::new("post-crawford", title, columns, rows)
}

fn tables<'a>(table: &MatchTable, length: usize, comparisons: &[Comparison]) -> Vec<Table<'a>> {
    let (away, shown) = (Column::new("away", Style::Count), length.min(MOST_COLUMNS));
    let chance = |own: usize, other: usize| Value::Exact(table.before[own - 1][other - 1].clone());
    let columns = [away.clone()].into_iter().chain(
        (1..=shown).map(|other| Column::headed("equity", prose!("{}", other), Style::Rounded(4))),
    );
    let rows = (1..=length).map(|own| {
        [Value::whole(own)]
            .into_iter()
            .chain((1..=shown).map(|other| chance(own, other)))
            .collect()
    });
    let title = prose!(
        "The chance of the player who needs the row's points against the column's; 1 is the Crawford game"
    );
    let grid = Table::new("equities", title.clone(), columns.collect(), rows.collect())
        .meant_for(Audience::Readers);

    let keys = [
        away.clone(),
        Column::new("opponent-away", Style::Count),
        Column::new("equity", Style::Number),
    ];
    let errors = ["janowski-error", "janowski-original-error", "neil-error"]
        .map(|key| Column::new(key, Style::Estimate));
    let row = |(own, other): (usize, usize)| -> Row {
        let errors = comparisons
            .iter()
            .find(|one| one.score == [own, other])
            .map_or_else(Default::default, |one| one.errors.clone());
        [Value::whole(own), Value::whole(other), chance(own, other)]
            .into_iter()
            .chain(errors.map(|error| error.map_or(Value::text(""), Value::Exact)))
            .collect()
    };
    let scores = (1..=length).flat_map(|own| (1..=length).map(move |other| (own, other)));
    let all = Table::new(
        "equities",
        title,
        [keys, errors].concat(),
        scores.map(row).collect(),
    )
    .meant_for(Audience::Programs);

    let after = post_crawford(table, length);

    let row = |(shortcut, is_crawford): (Shortcut, bool)| {
        let (error, [own, other]) = worst(comparisons, shortcut, is_crawford)?;
        let labels = [
            shortcut.name(),
            if is_crawford { "Crawford" } else { "earlier" },
            &format!("{own}, {other}"),
        ]
        .map(Value::text);
        Some(labels.into_iter().chain([error.into()]).collect())
    };
    let columns = ["shortcut", "games", "score"]
        .map(|key| Column::new(key, Style::Label))
        .into_iter()
        .chain([Column::new("error", Style::Number)]);
    let rows = Shortcut::ALL
        .into_iter()
        .flat_map(|shortcut| [(shortcut, false), (shortcut, true)])
        .filter_map(row)
        .collect();
    let shortcuts = Table::new(
        "shortcuts",
        prose!("The greatest error of each shortcut; `--table equities` has them all"),
        columns.collect(),
        rows,
    );
    [grid, all, after, shortcuts]
        .into_iter()
        .filter(|table| table.length > 0)
        .collect()
}

impl Arguments {
    pub(super) fn read(self, folder: &Path) -> Result<Listed> {
        let (table, notices) = self
            .table
            .read(folder, self.length.map_or(USUAL_LENGTH, usize::from))?;
        let length = self
            .length
            .map_or(table.before.len().min(MOST_POINTS as usize), usize::from);
        if length > table.before.len() {
            return Err(Error::Input(format!(
                "{} ends at {}-away; lower --length",
                table.name,
                table.before.len()
            )));
        }
        let (mut values, mut comparisons) = (Vec::new(), Vec::new());
        for (own, other) in (1..=length).flat_map(|own| (1..=length).map(move |other| (own, other)))
        {
            let (chance, guesses) = (
                &table.before[own - 1][other - 1],
                Shortcut::ALL.map(|shortcut| shortcut.chance(own, other)),
            );
            values.push((format!("equity[{own},{other}]"), chance.clone()));
            for (name, guess) in Shortcut::ALL
                .iter()
                .zip(&guesses)
                .filter_map(|(shortcut, guess)| Some((shortcut.name(), guess.clone()?)))
            {
                values.extend([
                    (
                        format!("error[{name},{own},{other}]"),
                        guess.clone() - chance,
                    ),
                    (format!("{name}[{own},{other}]"), guess),
                ]);
            }
            comparisons.push(Comparison {
                score: [own, other],
                errors: guesses.map(|guess| Some(guess? - chance)),
            });
        }
        for (stem, chances) in ["post-crawford", "opponent-post-crawford"]
            .iter()
            .zip(&table.after)
        {
            for (needs, chance) in (1..=length).zip(chances) {
                values.push((format!("{stem}[{needs}]"), chance.clone()));
            }
        }
        let headline = values.len();
        for (shortcut, (stem, is_crawford)) in Shortcut::ALL.into_iter().flat_map(|shortcut| {
            [("max-error", false), ("max-crawford-error", true)].map(|kind| (shortcut, kind))
        }) {
            values.extend(
                worst(&comparisons, shortcut, is_crawford)
                    .map(|(error, _)| (format!("{stem}[{}]", shortcut.name()), error)),
            );
        }
        let model = self.table.met.is_none().then(|| {
            prose!("In the model each game is even, and no skill with the cube is shown before the Crawford game. After it the trailer doubles at once, and the leader takes or passes as is better. It is exact, but cruder than a table from play.")
        });
        Ok(Listed::new(
            values
                .into_iter()
                .map(|(name, value)| (name, value.into()))
                .collect(),
            notices,
            move |values| Report {
                command: "backgammon match",
                title: prose!("Match equities by {}", table.name),
                parameters: vec![
                    ("table", table.name.clone()),
                    ("length", length.to_string()),
                ],
                values: values[headline..].to_vec(),
                parts: model
                    .clone()
                    .map(Part::Paragraph)
                    .into_iter()
                    .chain(
                        tables(&table, length, &comparisons)
                            .into_iter()
                            .map(Part::Table),
                    )
                    .collect(),
                main_table: "equities",
            },
        ))
    }
}
