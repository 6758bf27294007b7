//! `backgammon facts`

use super::reading;
use crate::answer::{Answer, Command, Index, Name, Page, Values};
use crate::games::backgammon::{Advice, Board, Decision, Player, Roll, Rule, legal_positions};
use crate::number::Value;
use crate::report::figure::{BackgammonBoard, Drawing};
use crate::report::{Column, Row, Style, prose};
use crate::runtime::Context;
use crate::runtime::error::Result;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The roller's checkers on the points 1 to 24 and the bar, at least six of them; or a Position
    /// ID
    position: Option<String>,
    /// The opponent's checkers, counted from its own home
    opponent: Option<String>,
}

impl Arguments {
    pub(super) fn read(self, context: &Context) -> Result<Answer> {
        let read = |first| reading::board(first, self.opponent.as_deref());
        let (board, arguments) = (self.position.as_deref().map(read).transpose()?, self);
        let notices = board.iter().flat_map(Board::notices).collect();
        Ok(Answer::new(Facts { arguments, board }, context).noting(notices))
    }
}

pub(super) struct Facts {
    arguments: Arguments,
    board: Option<Board>,
}

const PIPS: [&str; 2] = ["pips", "opponent-pips"];
const COUNTS: [&str; 2] = ["count", "opponent-count"];

const RULE: Index<Facts, Advice> = Index {
    form: "RULE",
    help: "thorp, keith or 8-9-12. The position must be a race",
    read: |this, name| {
        let rule = reading::one_of(&Rule::ALL, Rule::name, name.word(), name)?;
        let advice = rule.advice(&this.board(name)?);
        advice.ok_or_else(|| name.unknown("the rules apply only to a race of two sides"))
    },
};

impl Facts {
    fn board(&self, name: Name) -> Result<Board> {
        self.board.ok_or_else(|| name.unknown("give a position"))
    }

    fn race(&self) -> Option<Board> {
        self.board.filter(Board::is_race)
    }

    fn summary(&self) -> Vec<String> {
        let mut names = vec!["positions", "start-pips", "mean-roll"];
        if self.board.is_some() {
            names.extend(PIPS);
        }
        if self.board.is_some_and(|board| board.has_contact()) {
            names.push("hit");
        }
        names.into_iter().map(String::from).collect()
    }
}

impl Command for Facts {
    fn values(values: &mut Values<Self>) {
        values.about.name = "backgammon facts";
        values.about.certifies = false;
        values.about.ignores_case = true;
        values.plain("positions", "The number of legal positions", |_| {
            Value::integer(legal_positions())
        });
        values.plain("start-pips", "The opening pip count", |_| {
            Board::opening().pips(Player::Roller)
        });
        values.plain("mean-roll", "The mean pips of a roll", |_| {
            Roll::mean_pips()
        });
        let has_board = |this: &Self, name: Name| this.board(name).map(drop);
        for (stem, player) in PIPS.into_iter().zip(Player::BOTH) {
            let pips = move |this: &Self| this.board.map(|board| board.pips(player));
            let help = format!("The pip count of {player}");
            values.plain(stem, help, pips).requires(has_board);
        }
        let help = "The probability that the roll has a legal play that hits";
        let hit = |this: &Self| this.board.map(|board| board.hit());
        values.plain("hit", help, hit).requires(has_board);
        for (stem, player) in COUNTS.into_iter().zip(Player::BOTH) {
            let help = format!("The rule's count for {player}");
            values
                .indexed(stem, RULE, help, move |_, advice| advice.count(player))
                .requires(has_board);
        }
        for decision in Decision::ALL {
            let help = format!("1 if the rule says to {}, and 0 if not", decision.name());
            values
                .indexed(decision.name(), RULE, help, move |_, advice| {
                    usize::from(advice.says_yes(decision))
                })
                .requires(has_board);
        }
    }

    fn headline(&self) -> Result<Vec<String>> {
        let mut names = self.summary();
        if self.race().is_some() {
            for rule in Rule::ALL {
                for stem in COUNTS.into_iter().chain(Decision::ALL.map(Decision::name)) {
                    names.push(format!("{stem}[{}]", rule.name()));
                }
            }
        }
        Ok(names)
    }

    fn report<'a>(&'a self, page: &mut Page<'a>) -> Result<()> {
        page.begin(prose!("Backgammon in numbers"), "summary");
        if let Some(position) = &self.arguments.position {
            page.parameter("position", position);
        }
        if let Some(opponent) = &self.arguments.opponent {
            page.parameter("opponent", opponent);
        }
        page.paragraph(prose!(
            "Positions count the legal ways to place both sides' checkers, whatever the turn and \
             the cube, and whether or not a game can reach them."
        ));
        page.summary(|| Ok(self.summary()))?;
        if let Some(board) = self.race() {
            table_of_rules(page, &board, || Ok(None))?;
        } else if self.board.is_some_and(|board| board.has_contact()) {
            page.paragraph(prose!(
                "The position has contact, so the rules for a race do not apply."
            ));
        }
        Ok(())
    }

    fn figure(&self) -> Result<Drawing> {
        let board = self.board.unwrap_or_else(Board::opening);
        Ok(diagram(&board, &board.to_string()))
    }
}

/// The figure of a position.
pub(super) fn diagram(board: &Board, title: &str) -> Drawing {
    let checkers =
        Player::BOTH.map(|player| std::array::from_fn(|place| board.side(player).on(place)));
    let [roller, opponent] = Player::BOTH.map(|player| board.pips(player));
    let captions = [
        format!("The roller, who moves towards point 1: {roller} pips"),
        format!("The opponent: {opponent} pips"),
    ];
    BackgammonBoard { checkers, captions }.draw().titled(title)
}

/// What each rule of thumb says of `board`, and then any `exact` row.
pub(super) fn table_of_rules(
    page: &mut Page,
    board: &Board,
    exact: impl FnOnce() -> Result<Option<Row>>,
) -> Result<()> {
    let mut columns = vec![
        Column::new("rule", Style::Label),
        Column::new("count", Style::Rounded(1)),
        Column::headed("opponent-count", prose!("opponent's"), Style::Rounded(1)),
    ];
    columns.extend(Decision::ALL.map(|decision| Column::new(decision.name(), Style::Label)));
    page.table("rules", prose!("The cube action"), columns, || {
        let mut rows = Vec::new();
        for rule in Rule::ALL {
            let Some(advice) = rule.advice(board) else {
                continue;
            };
            let mut row = vec![Value::text(rule.name())];
            row.extend(Player::BOTH.map(|player| advice.count(player).into()));
            row.extend(Decision::ALL.map(|decision| Value::yes_or_no(advice.says_yes(decision))));
            rows.push(row);
        }
        rows.extend(exact()?);
        Ok(rows)
    })
}
