//! `backgammon facts`

use crate::games::backgammon::{Board, Decision, Roll, Rule, legal_positions};
use crate::number::Value;
use crate::report::{Column, Listed, Part, Report, Row, Style, Table, prose};
use crate::runtime::error::Result;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The roller's checkers on the points 1 to 24 and the bar, at least six of them; or a Position ID
    position: Option<String>,
    /// The opponent's checkers, counted from its own home
    opponent: Option<String>,
}

/// What each rule of thumb says of `board`, and then any `more` rows.
pub(super) fn table_of_rules<'a>(board: &Board, more: Option<Row>) -> Table<'a> {
    let counts = [
        Column::new("count", Style::Rounded(1)),
        Column::headed("opponent-count", prose!("opponent's"), Style::Rounded(1)),
    ];
    let columns = [Column::new("rule", Style::Label)]
        .into_iter()
        .chain(counts)
        .chain(Decision::ALL.map(|decision| Column::new(decision.name(), Style::Label)));
    let row = |rule: Rule| {
        [Value::text(rule.name())]
            .into_iter()
            .chain(rule.counts(board).map(Value::Exact))
            .chain(rule.advice(board).map(Value::yes_or_no))
            .collect()
    };
    Table::new(
        "rules",
        prose!("The cube action"),
        columns.collect(),
        Rule::ALL.into_iter().map(row).chain(more).collect(),
    )
}

impl Arguments {
    pub(super) fn read(self) -> Result<Listed> {
        let board = self
            .position
            .as_deref()
            .map(|first| Board::read(first, self.opponent.as_deref()))
            .transpose()?;
        let mut values = vec![
            ("positions".into(), Value::whole(legal_positions())),
            (
                "start-pips".into(),
                Value::whole(Board::opening().pips()[0]),
            ),
            ("mean-roll".into(), Roll::mean_pips().into()),
        ];
        values.extend(board.iter().flat_map(|board| {
            ["pips", "opponent-pips"]
                .map(String::from)
                .into_iter()
                .zip(board.pips().map(Value::whole))
        }));
        let shown = values.len();
        let race = board.filter(|board| !board.has_contact() && !board.pips().contains(&0));
        for (board, rule) in race
            .iter()
            .flat_map(|board| Rule::ALL.map(|rule| (board, rule)))
        {
            let stems = ["count", "opponent-count"]
                .into_iter()
                .chain(Decision::ALL.map(Decision::name));
            let own = rule
                .counts(board)
                .map(Value::Exact)
                .into_iter()
                .chain(rule.advice(board).map(Value::whole));
            values.extend(
                stems
                    .map(|stem| format!("{stem}[{}]", rule.name()))
                    .zip(own),
            );
        }
        let given = [("position", self.position), ("opponent", self.opponent)]
            .into_iter()
            .filter_map(|(key, text)| Some((key, text?)));
        let parameters: Vec<_> = given.collect();
        let notices = board
            .iter()
            .flat_map(Board::notices)
            .map(Into::into)
            .collect();
        Ok(Listed::new(values, notices, move |values| {
            let meaning = prose!(
                "Positions count the legal ways to place both sides' checkers, whatever the turn and the cube, and whether or not a game can reach them."
            );
            let mut parts = vec![
                Part::Paragraph(meaning),
                Part::Table(Table::summary(&values[..shown])),
            ];
            parts.extend(race.map(|board| Part::Table(table_of_rules(&board, None))));
            parts.extend(board.filter(Board::has_contact).map(|_| {
                Part::Paragraph(prose!(
                    "The position has contact, so the rules for a race do not apply."
                ))
            }));
            let title = prose!("Backgammon in numbers");
            Report {
                command: "backgammon facts",
                title,
                parameters: parameters.clone(),
                values: values.to_vec(),
                parts,
                main_table: "summary",
            }
        }))
    }
}
