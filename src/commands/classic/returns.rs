//! `monopoly returns`

use std::path::Path;

use rug::Rational;

use super::GameOptions;
use crate::certificate::{Certificate, Citation};
use crate::chain::Model;
use crate::games::classic::{Game, Holding, Returns};
use crate::number::{Value, decimal};
use crate::report::figure::{Bars, Drawing};
use crate::report::{
    Answer, Audience, Column, Part, Prose, Report, Row, Style, Table, prose, split_name,
    unknown_name,
};
use crate::runtime::Cached;
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result, quoted};

const STEMS: [&str; 6] = [
    "rank",
    "outlay",
    "rent",
    "turn-rent",
    "recoup",
    "house-recoup",
];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    game: GameOptions,
}

impl Arguments {
    pub(in crate::commands) fn read(self, folder: &Path) -> Result<Earnings> {
        let game = self.game.read(folder)?;
        let holdings = Holding::all(&game.board);
        if holdings.is_empty() {
            return Err(Error::Input(format!(
                "{} has no property; give some squares a group, a price and a rent",
                game.board.name
            )));
        }
        Ok(Earnings {
            game,
            holdings,
            returns: Cached::default(),
        })
    }
}

pub(in crate::commands) struct Earnings {
    game: Game,
    holdings: Vec<Holding>,
    returns: Cached<Returns>,
}

fn folded(name: &str) -> String {
    name.to_lowercase().split_whitespace().collect()
}

impl Earnings {
    fn returns(&self) -> Result<&Returns> {
        self.returns
            .get(|| Returns::new(&self.game, &self.holdings))
    }

    /// A stem, and a holding's place.
    fn parse<'a>(&self, name: &'a str) -> Result<(&'a str, usize)> {
        let (stem, index) = split_name(name);
        if !STEMS.contains(&stem) {
            return Err(unknown_name(name, &self.stems()));
        }
        let (owned, level) = index
            .and_then(|index| index.rsplit_once(','))
            .unwrap_or_default();
        let key = |holding: &Holding| {
            holding
                .square
                .map_or_else(|| holding.group.clone(), |square| square.to_string())
        };
        let those = |is_same: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..self.holdings.len())
                .filter(|&place| is_same(&key(&self.holdings[place])))
                .collect()
        };
        let places = Some(those(&|key| key == owned.trim()))
            .filter(|found| !found.is_empty())
            .unwrap_or_else(|| those(&|key| folded(key) == folded(owned)));
        let levels: Vec<&str> = places
            .iter()
            .map(|&place| self.holdings[place].level.as_str())
            .collect();
        let (first, last) = (&self.holdings[0], &self.holdings[self.holdings.len() - 1]);
        let why = match places
            .iter()
            .filter(|&&place| self.holdings[place].level == folded(level))
            .collect::<Vec<_>>()[..]
        {
            [&place] if stem == "house-recoup" && !self.holdings[place].adds_houses => {
                "that level has no house".into()
            }
            [&place] => return Ok((stem, place)),
            [] if !levels.is_empty() => format!("the levels are {}", levels.join(", ")),
            _ => format!(
                "name a property's square or a group, and a level, as in {stem}[{},{}] or {stem}[{},{}]",
                key(first),
                first.level,
                key(last),
                last.level
            ),
        };
        Err(Error::Input(format!(
            "there is no value {}; {why}",
            quoted(name)
        )))
    }

    fn of(&self, stem: &str, place: usize) -> Result<Value> {
        let rolls = |rolls: &Option<Rational>| {
            rolls
                .clone()
                .map_or(Value::Infinite { negative: false }, Value::Exact)
        };
        Ok(match stem {
            "outlay" => Value::whole(&self.holdings[place].outlay),
            "rank" => Value::whole(self.returns()?.ranks[place]),
            "rent" => self.returns()?.rents[place].clone().into(),
            "turn-rent" => (self.game.rolls_per_turn()? * &self.returns()?.rents[place]).into(),
            "recoup" => rolls(&self.returns()?.recoups[place]),
            _ if self.holdings[place].adds_houses => rolls(&self.returns()?.house_recoups[place]),
            _ => Value::text(""),
        })
    }

    /// The groups, from the quickest to repay.
    fn ranking(&self) -> Result<Vec<usize>> {
        let (ranks, mut groups) = (
            &self.returns()?.ranks,
            Vec::from_iter(
                (0..self.holdings.len()).filter(|&place| self.holdings[place].square.is_none()),
            ),
        );
        groups.sort_by_key(|&place| ranks[place]);
        Ok(groups)
    }

    fn table(
        &self,
        name: &'static str,
        title: Prose,
        keys: Vec<Column>,
        places: &[usize],
        key: impl Fn(&Holding) -> Row,
    ) -> Result<Table<'_>> {
        let figures = [
            Column::new("level", Style::Label),
            Column::new("rank", Style::Count),
            Column::new("outlay", Style::Count),
            Column::headed("rent", prose!("per roll"), Style::Rounded(4)),
            Column::headed("turn-rent", prose!("per turn"), Style::Rounded(4)),
            Column::new("recoup", Style::Rounded(1)),
            Column::headed("house-recoup", prose!("last house"), Style::Rounded(1)),
        ];
        let row = |&place: &usize| {
            let labels = key(&self.holdings[place])
                .into_iter()
                .chain([Value::text(&self.holdings[place].level)]);
            labels
                .map(Ok)
                .chain(STEMS.map(|stem| self.of(stem, place)))
                .collect()
        };
        Ok(Table::new(
            name,
            title,
            keys.into_iter().chain(figures).collect(),
            places.iter().map(row).collect::<Result<_>>()?,
        ))
    }

    fn claim(&self, stem: &str, place: usize, certificate: &mut Certificate) -> Result<Citation> {
        let deeds: Vec<String> = self.holdings[place]
            .deeds
            .iter()
            .map(|(square, rent)| format!("{square},{rent}"))
            .collect();
        let proof = certificate.classic(&self.game)?;
        Ok(certificate.claim(
            proof,
            &format!("{stem}[{}]", deeds.join(",")),
            &self.of(stem, place)?,
        ))
    }
}

impl Answer for Earnings {
    fn stems(&self) -> Vec<String> {
        STEMS.map(String::from).into()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.parse(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        self.parse(name)
            .and_then(|(stem, place)| self.of(stem, place))
    }

    fn notices(&self) -> Vec<Notice> {
        Notice::each(super::notices(&self.game))
    }

    fn report(&self) -> Result<Report<'_>> {
        let mut report = super::report(
            &self.game,
            "monopoly returns",
            prose!("returns on investment"),
            "properties",
        );
        report.parts.push(Part::Paragraph(prose!(
            "The rent is what one opponent pays on average. Recoup is the opponents' rolls that repay the outlay, and last house those in which the last house on each street repays itself. `--table properties` has each property alone."
        )));
        let title = prose!("Whole groups, from the quickest to repay");
        let groups = self.table(
            "groups",
            title,
            vec![Column::new("group", Style::Label)],
            &self.ranking()?,
            |holding| vec![Value::text(&holding.group)],
        )?;
        let alone = Vec::from_iter(
            (0..self.holdings.len()).filter(|&place| self.holdings[place].square.is_some()),
        );
        let key = |holding: &Holding| {
            holding
                .square
                .into_iter()
                .flat_map(|square| {
                    [
                        Value::whole(square),
                        Value::text(&self.game.board.squares[square].name),
                    ]
                })
                .collect()
        };
        let keys = vec![
            Column::new("square", Style::Count),
            Column::new("name", Style::Label),
        ];
        let properties = self.table(
            "properties",
            prose!("Each property, with its own price as its outlay"),
            keys,
            &alone,
            key,
        )?;
        report
            .parts
            .extend([groups, properties.meant_for(Audience::Programs)].map(Part::Table));
        Ok(report)
    }

    fn figure(&self) -> Result<Drawing> {
        let recoups = &self.returns()?.recoups;
        let bar = |place: usize| {
            let (Holding { group, level, .. }, rolls) =
                (&self.holdings[place], recoups[place].as_ref()?);
            Some((
                format!("{group}, {level}"),
                rolls.to_f64(),
                decimal::fixed(rolls, 1),
            ))
        };
        Ok(Bars {
            title: "The opponents' rolls that repay a group".into(),
            bars: self
                .ranking()?
                .into_iter()
                .take(25)
                .filter_map(bar)
                .collect(),
        }
        .draw())
    }

    fn model(&self) -> Result<Model> {
        Ok(self.game.model())
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        (0..self.holdings.len())
            .try_for_each(|place| self.claim("rent", place, certificate).map(drop))
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        let (stem, place) = self.parse(name)?;
        stem.ends_with("rent")
            .then(|| self.claim(stem, place, certificate))
            .transpose()
    }
}
