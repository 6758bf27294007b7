//! `backgammon race`

use super::facts::{diagram, table_of_rules};
use super::reading;
use crate::answer::{Answer, Command, Index, Page, Values};
use crate::certificate::{Certificate, Citation};
use crate::games::backgammon::{
    Board, Cube, Decision, Play, Player, Race, RaceQuantity as Quantity, Roll,
};
use crate::number::Value;
use crate::report::figure::Drawing;
use crate::report::{Row, Style, Table, prose};
use crate::runtime::error::{Error, ErrorKind, Result};
use crate::runtime::{Cached, Context, Remedy};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The checkers on the points 1 to 6 of the player to roll, such as 0,0,0,2,2,2; or a Position
    /// ID
    roller: String,
    /// The other player's checkers
    opponent: Option<String>,
    /// Also rank every play of this roll, such as 6-1
    #[arg(long)]
    roll: Option<Roll>,
    /// Give only the quick figure from the two one-sided distributions
    #[arg(long, conflicts_with = "roll")]
    one_sided: bool,
    /// Count a gammon as a single game, where a side may lose one
    #[arg(long)]
    no_gammons: bool,
}

impl Arguments {
    pub(super) fn read(self, context: &Context) -> Result<Answer> {
        let board = reading::both_sides(&self.roller, self.opponent.as_deref())?;
        let [roller, opponent] = Player::BOTH.map(|player| reading::bearing_off(&board, player));
        let race = Race::new(roller?, opponent?, context)?;
        let notices = [board.notices(), race.notices()].concat();
        let racing = Racing {
            arguments: self,
            board,
            race,
            refusal: Cached::default(),
        };
        Ok(Answer::new(racing, context).noting(notices))
    }
}

pub(super) struct Racing {
    arguments: Arguments,
    board: Board,
    race: Race,
    /// Why there is only the one-sided figure. It is kept, since finding it takes a while.
    refusal: Cached<Option<Error>>,
}

const CUBE: Index<Racing, Quantity> = Index {
    form: "CUBE",
    help: "cubeless, owned, centred or opponent-owns. Without brackets, centred",
    read: |_, name| {
        let word = name.index.unwrap_or("centred");
        reading::one_of(&Cube::ALL, Cube::name, word, name).map(Quantity::Variance)
    },
};

const ROLL: Index<Racing, Quantity> = Index {
    form: "ROLL",
    help: reading::ROLL_HELP,
    read: |this, name| reading::roll(name, this.arguments.roll).map(Quantity::BestPlays),
};

impl Command for Racing {
    fn values(values: &mut Values<Self>) {
        values.about.name = "backgammon race";
        let add = |values: &mut Values<Self>, stem: &str, quantity, help: &'static str| {
            values
                .plain(stem.to_owned(), help, move |this| this.value(quantity))
                .certified(move |this, (), into| this.certify(quantity, into));
        };
        let help = "The roller's chance to win without a cube";
        add(values, "win", Quantity::Win, help);
        let helps = [
            "The roller's equity without a cube",
            "Its equity per unit of a cube that it owns, with no double in this turn",
            "The same with a centred cube",
            "The same if the opponent owns the cube",
        ];
        for (cube, help) in Cube::ALL.into_iter().zip(helps) {
            add(values, cube.name(), Quantity::Equity(cube), help);
        }
        for decision in Decision::ALL {
            let (stem, gain) = (decision.name(), Quantity::Gain(decision));
            let action = move |this: &Self| this.for_money()?.action(decision).map(Value::text);
            values
                .plain(stem, format!("Whether to {stem}: yes, no or tie"), action)
                .certified(move |this, (), into| this.certify(gain, into));
            let help = "What yes gains there over no";
            add(values, &format!("{stem}-gain"), gain, help);
        }
        let variance = "The variance of the result, with the right cube action now";
        let play = "Every best play without a cube";
        for (stem, index, help) in [("variance", CUBE, variance), ("play", ROLL, play)] {
            values
                .indexed(stem, index, help, |this, &quantity| this.value(quantity))
                .certified(|this, &quantity, into| this.certify(quantity, into));
        }
        let help = "The roller's chance if each side plays for the fewest rolls";
        add(values, "one-sided-win", Quantity::OneSidedWin, help);
    }

    fn headline(&self) -> Result<Vec<String>> {
        let mut names = self.summary()?;
        if self.has_cube_action()? {
            names.extend(Decision::ALL.map(|decision| decision.name().into()));
        }
        Ok(names)
    }

    fn report<'a>(&'a self, page: &mut Page<'a>) -> Result<()> {
        let [roller, opponent] = self.race.positions;
        let title = prose!("The race of {}, to roll, against {}", roller, opponent);
        page.begin(title, "summary");
        page.parameter("roller", roller);
        page.parameter("opponent", opponent);
        let refusal = self.refusal()?;
        let has_cube_action = self.has_cube_action()?;
        page.paragraph(match refusal {
            None => match self.for_money() {
                Ok(_) => prose!(
                    "Both play their best, for money. An equity is per unit of the cube, with no \
                     double in this turn. A gain is that of yes over no. A variance includes the \
                     right cube action now."
                ),
                Err(why) => prose!(
                    "Both play to win. There are no equities: {}.",
                    why.message(Remedy::as_flag)
                ),
            },
            Some(refusal) => prose!(
                "*This is not two-sided best play.*{} The chance to win is that if each side \
                 plays for the fewest rolls, whatever the other has.",
                match refusal.kind() {
                    ErrorKind::Memory => " The table for that does not fit in memory.",
                    _ => "",
                }
            ),
        });
        page.summary(|| self.summary())?;
        if let (Some(roll), true) = (self.arguments.roll, has_cube_action) {
            let title = prose!("The equities after each play of {}", roll);
            let mut table = Table::of("plays", title, || self.race.plays(roll))
                .label("play", Play::to_string)
                .label("result", |play| play.result);
            for cube in Cube::ALL {
                let style = Style::Rounded(4);
                table = table.column(cube.name(), style, move |play| play.worth().of(cube));
            }
            page.add(table)?;
        }
        table_of_rules(page, &self.board, || {
            has_cube_action.then(|| self.exact_row()).transpose()
        })
    }

    fn figure(&self) -> Result<Drawing> {
        Ok(diagram(&self.board, &self.board.to_string()))
    }

    fn certify_tables(&self, certificate: &mut Certificate) -> Result<()> {
        if self.has_cube_action()? {
            for roll in Roll::all() {
                self.certify(Quantity::BestPlays(roll), certificate)?;
            }
        }
        Ok(())
    }
}

impl Racing {
    fn refusal(&self) -> Result<&Option<Error>> {
        self.refusal.get(|| {
            if self.arguments.one_sided {
                let why = "with --one-sided, the only value is one-sided-win";
                return Ok(Some(Error::input(why)));
            }
            match self.race.equities() {
                Err(error) if error.kind() == ErrorKind::Memory => {
                    Ok(Some(error.reworded(|why| {
                        format!("{why}, though one-sided-win needs little")
                    })))
                }
                solved => solved.map(|_| None),
            }
        })
    }

    fn two_sided(&self) -> Result<&Race> {
        self.refusal()?.clone().map_or(Ok(&self.race), Err)
    }

    /// For the values that count the points won.
    fn for_points(&self) -> Result<&Race> {
        if self.race.risks_gammon() && !self.arguments.no_gammons {
            let why = "a side may lose a gammon, which the equities do not count";
            let remedy = Remedy::new("{} gives those of a game without gammons", "no-gammons");
            return Err(Error::undecided(why).with(remedy));
        }
        self.two_sided()
    }

    /// For the values that depend on the cube too.
    fn for_money(&self) -> Result<&Race> {
        if self.board.is_in_match() {
            let why = "the Match ID is that of a match, where the cube action depends on the \
                       score; leave it out for a money game";
            return Err(Error::undecided(why));
        }
        self.for_points()
    }

    fn has_cube_action(&self) -> Result<bool> {
        Ok(self.refusal()?.is_none() && self.for_money().is_ok())
    }

    fn value(&self, quantity: Quantity) -> Result<Value> {
        let race = match quantity {
            Quantity::OneSidedWin => &self.race,
            Quantity::Win => self.two_sided()?,
            Quantity::Equity(Cube::Absent) | Quantity::BestPlays(_) => self.for_points()?,
            _ => self.for_money()?,
        };
        race.value(quantity)
    }

    fn certify(&self, quantity: Quantity, into: &mut Certificate) -> Result<Citation> {
        if quantity != Quantity::OneSidedWin {
            self.two_sided()?;
        }
        self.race.certify(quantity, into)
    }

    fn summary(&self) -> Result<Vec<String>> {
        if self.refusal()?.is_some() {
            return Ok(vec!["one-sided-win".into()]);
        }
        let mut names = vec!["win".into()];
        if !self.has_cube_action()? {
            return Ok(names);
        }
        names.extend(Cube::ALL.map(|cube| cube.name().into()));
        names.extend(Decision::ALL.map(|decision| format!("{}-gain", decision.name())));
        names.extend(Cube::ALL.map(|cube| format!("variance[{}]", cube.name())));
        Ok(names)
    }

    /// The right actions, to stand below those of the rules of thumb.
    fn exact_row(&self) -> Result<Row> {
        let mut row = Row::from(["exact", "", ""].map(Value::text));
        for decision in Decision::ALL {
            row.push(Value::text(self.race.action(decision)?));
        }
        Ok(row)
    }
}
