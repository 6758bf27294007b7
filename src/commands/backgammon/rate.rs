//! `backgammon rate`

use std::path::Path;

use super::estimating::{NOTICE, SearchOptions};
use super::facts::diagram;
use crate::answer::{Answer, Command, Index, Page, Values};
use crate::formats::match_record;
use crate::formats::source::Source;
use crate::formats::text::tidy;
use crate::games::backgammon::{Engine, MatchRecord, MatchTable, Mistake, Rating};
use crate::number::{Estimate, Value};
use crate::report::figure::Drawing;
use crate::report::{Audience, Style, Table, prose};
use crate::runtime::error::{Error, Result, quoted};
use crate::runtime::{Cached, Context};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A match, or a session for money
    #[arg(value_name = "MATCH.mat")]
    file: String,
    /// How many of each player's errors to list
    #[arg(long, value_name = "N", default_value = "5")]
    worst: usize,
    #[command(flatten)]
    search: SearchOptions,
}

impl Arguments {
    pub(super) fn read(self, folder: &Path, context: &Context) -> Result<Answer> {
        let source = Source::open_in(folder, &self.file, context)?;
        let (record, mut notices) = match_record::read(&source)?;
        let (table, of_table) = self.search.table(record.length(), folder, context)?;
        notices.push(NOTICE.into());
        notices.extend(of_table);
        let rating = Rate {
            engine: self.search.weights.engine(folder, context)?,
            arguments: self,
            record,
            table,
            ratings: Cached::default(),
        };
        Ok(Answer::new(rating, context).noting(notices))
    }
}

pub(super) struct Rate {
    arguments: Arguments,
    record: MatchRecord,
    table: MatchTable,
    engine: Engine,
    ratings: Cached<[Rating; 2]>,
}

const PLAYER: Index<Rate, usize> = Index {
    form: "NAME",
    help: "A player's name, as it stands above the moves",
    read: |this, name| {
        let players = this.record.players();
        let place = players
            .iter()
            .position(|player| **player == *tidy(name.word()));
        let [one, other] = players.each_ref().map(|player| quoted(player));
        place.ok_or_else(|| name.unknown(format!("the players are {one} and {other}")))
    },
};

type Part = fn(&Rating) -> Value;

const VALUES: [(&str, &str, Style, Part); 4] = [
    (
        "pr",
        "The performance rating: 500 times the loss, over the decisions",
        Style::Rounded(1),
        |rating| rating.performance().into(),
    ),
    (
        "loss",
        "The equity lost in all",
        Style::Rounded(3),
        |rating| rating.loss().into(),
    ),
    (
        "unforced",
        "The plays with a choice",
        Style::Count,
        |rating| rating.unforced.into(),
    ),
    (
        "cube-decisions",
        "The doubles and their answers, and the turns with a close or missed double",
        Style::Rounded(0),
        |rating| Estimate::new(rating.cube_decisions as f64).into(),
    ),
];

impl Rate {
    fn ratings(&self) -> Result<&[Rating; 2]> {
        self.ratings.get(|| {
            self.engine
                .rate(&self.record, self.arguments.search.ply(), &self.table)
        })
    }

    /// At most so many of each player's, from the worst of all.
    fn worst(&self, most: usize) -> Result<Vec<(&str, &Mistake)>> {
        let mut worst = Vec::new();
        for (player, rating) in self.record.players().iter().zip(self.ratings()?) {
            worst.extend(
                rating
                    .mistakes
                    .iter()
                    .take(most)
                    .map(|mistake| (&**player, mistake)),
            );
        }
        worst.sort_by_key(|(_, mistake)| std::cmp::Reverse(mistake.loss));
        Ok(worst)
    }
}

impl Command for Rate {
    fn values(values: &mut Values<Self>) {
        values.about.name = "backgammon rate";
        values.about.certifies = false;
        for (stem, help, _, part) in VALUES {
            values.indexed(stem, PLAYER, help, move |this, &player| {
                this.ratings().map(|ratings| part(&ratings[player]))
            });
        }
    }

    fn headline(&self) -> Result<Vec<String>> {
        let named = |player| VALUES.map(|(stem, ..)| format!("{stem}[{player}]"));
        Ok(self.record.players().iter().flat_map(named).collect())
    }

    fn report<'a>(&'a self, page: &mut Page<'a>) -> Result<()> {
        let (players, ply) = (self.record.players(), self.arguments.search.ply());
        let title = match self.record.length() {
            0 => prose!("{} against {}, for money", players[0], players[1]),
            length => prose!(
                "{} against {}, in a match to {}",
                players[0],
                players[1],
                length
            ),
        };
        page.begin(title, "players");
        page.parameter("file", &self.arguments.file);
        page.parameter("ply", ply);
        page.paragraph(prose!(
            "A performance rating (pr) is 500 times the equity lost, over the unforced plays and \
             the cube decisions, so less is better. The search is {}-ply.",
            ply
        ));
        let rated = || Ok(players.iter().zip(self.ratings()?));
        let mut table = Table::of("players", prose!("The ratings"), rated)
            .label("player", |rated| rated.0.clone());
        for (stem, _, style, part) in VALUES {
            table = table.column(stem, style, move |rated| part(rated.1));
        }
        page.add(table)?;
        let errors = |name| {
            Table::of(name, prose!("The worst errors"), || {
                self.worst(self.arguments.worst)
            })
            .label("player", |(player, _)| player.to_string())
            .column("game", Style::Count, |(_, mistake)| mistake.game as usize)
            .column("line", Style::Count, |(_, mistake)| mistake.line as usize)
            .column("roll", Style::Label, |(_, mistake)| {
                mistake.roll.map(Value::text)
            })
            .label("made", |(_, mistake)| mistake.made.clone())
            .label("best", |(_, mistake)| mistake.best.clone())
            .column("loss", Style::Rounded(3), |(_, mistake)| mistake.loss)
        };
        // A page has no room for the Position IDs.
        page.add(errors("errors-in-brief").meant_for(Audience::Readers))?;
        let whole = errors("errors").label("position", |(_, mistake)| mistake.board);
        page.add(whole.meant_for(Audience::Programs))
    }

    fn figure(&self) -> Result<Drawing> {
        let Some(&(_, worst)) = self.worst(1)?.first() else {
            return Err(Error::input(
                "no error was found, so there is no position to draw",
            ));
        };
        let roll = worst.roll.map_or(String::new(), |roll| format!("{roll}: "));
        let title = format!("{roll}{}; estimated best: {}", worst.made, worst.best);
        Ok(diagram(&worst.board, &title))
    }
}
