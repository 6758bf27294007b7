//! `backgammon audit`

use rug::Rational;

use crate::games::backgammon::{Audit, Decision, Rule, TwoSided};
use crate::number::Value;
use crate::report::{
    Answer, Column, Part, Report, Style, Table, counted, prose, split_name, unknown_name,
};
use crate::runtime::Cached;
use crate::runtime::Context;
use crate::runtime::error::{Error, Result, quoted};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The most checkers on a side
    #[arg(long, value_name = "K", default_value = "6", value_parser = super::read_checkers, allow_negative_numbers = true)]
    checkers: usize,
}

impl Arguments {
    pub(super) fn read(self, context: &Context) -> Auditing {
        Auditing {
            checkers: self.checkers,
            context: context.clone(),
            audit: Cached::default(),
        }
    }
}

pub(super) struct Auditing {
    checkers: usize,
    context: Context,
    audit: Cached<Audit>,
}

enum Name<'a> {
    Positions,
    Ties(Decision),
    /// A stem, a rule, and one decision or all three.
    Of(&'a str, Rule, Vec<Decision>),
}

impl Auditing {
    fn audit(&self) -> Result<&Audit> {
        self.audit
            .get(|| Audit::of(&TwoSided::of_all(self.checkers, &self.context)?))
    }

    fn parse<'a>(&self, name: &'a str) -> Result<Name<'a>> {
        let decision = |text: &str| {
            Decision::ALL
                .into_iter()
                .find(|decision| decision.name() == text.trim())
        };
        let parsed = match split_name(name) {
            ("positions", None) => Some(Name::Positions),
            ("ties", index) => index.and_then(decision).map(Name::Ties),
            (stem @ ("wrong" | "loss" | "worst"), index) => index.and_then(|index| {
                let (rule, decisions) = index
                    .split_once(',')
                    .map_or((index, Some(Decision::ALL.to_vec())), |(rule, one)| {
                        (rule, decision(one).map(|one| vec![one]))
                    });
                Some(Name::Of(
                    stem,
                    Rule::ALL
                        .into_iter()
                        .find(|known| known.name().eq_ignore_ascii_case(rule.trim()))?,
                    decisions?,
                ))
            }),
            _ => return Err(unknown_name(name, &self.stems())),
        };
        parsed.ok_or_else(|| {
            Error::Input(format!(
                "there is no value {}; write ties[take], wrong[keith] or loss[8-9-12,redouble]",
                quoted(name)
            ))
        })
    }
}

impl Answer for Auditing {
    fn stems(&self) -> Vec<String> {
        ["positions", "ties", "wrong", "loss", "worst"]
            .map(String::from)
            .into()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.parse(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        let (name, audit) = (self.parse(name)?, self.audit()?);
        Ok(match name {
            Name::Positions => Value::whole(audit.positions),
            Name::Ties(decision) => Value::whole(audit.ties[decision as usize]),
            Name::Of("wrong", rule, decisions) => Value::whole(
                decisions
                    .into_iter()
                    .map(|decision| audit.record(rule, decision).wrong)
                    .sum::<usize>(),
            ),
            Name::Of("loss", rule, decisions) => decisions
                .into_iter()
                .map(|decision| audit.mean_loss(rule, decision))
                .sum::<Rational>()
                .into(),
            Name::Of(_, rule, decisions) => decisions
                .into_iter()
                .flat_map(|decision| audit.worst(rule, decision))
                .map(|(loss, _)| loss)
                .max()
                .unwrap_or_default()
                .into(),
        })
    }

    fn report(&self) -> Result<Report<'_>> {
        let audit = self.audit()?;
        let totals = Rule::ALL
            .into_iter()
            .flat_map(|rule| ["wrong", "loss"].map(|stem| format!("{stem}[{}]", rule.name())));
        let names = ["positions".into()]
            .into_iter()
            .chain(Decision::ALL.map(|decision| format!("ties[{}]", decision.name())))
            .chain(totals);
        let values = names
            .map(|name| self.value(&name).map(|value| (name, value)))
            .collect::<Result<_>>()?;
        let (mut records, mut worst) = (Vec::new(), Vec::new());
        for (rule, decision) in Rule::ALL
            .into_iter()
            .flat_map(|rule| Decision::ALL.map(|decision| (rule, decision)))
        {
            let (keys, wrong) = (
                [rule.name(), decision.name()].map(Value::text),
                audit.record(rule, decision).wrong,
            );
            records.push(
                [
                    &keys[..],
                    &[
                        Value::whole(wrong),
                        Rational::from((wrong, audit.positions)).into(),
                        audit.mean_loss(rule, decision).into(),
                    ],
                ]
                .concat(),
            );
            worst.extend(
                audit.worst(rule, decision).map(|(loss, race)| {
                    [&keys[..], &race.map(Value::text), &[loss.into()]].concat()
                }),
            );
        }
        let columns = |labels: &[&'static str], figures: &[Column]| {
            labels
                .iter()
                .map(|key| Column::new(key, Style::Label))
                .chain(figures.iter().cloned())
                .collect()
        };
        let figures = [
            Column::new("wrong", Style::Count),
            Column::new("share", Style::Rounded(5)),
            Column::headed("loss", prose!("mean loss"), Style::Rounded(6)),
        ];
        let [double, redouble, take] = audit.ties;
        let parts = vec![
            Part::Paragraph(prose!(
                "*These rules were made for longer races*, and this tests them where exact values exist: on all {} races, each counted once, however unlikely. A loss is in equity per unit of the cube, against the best reply. Either answer is right in an exact tie, of which there are {} for the double, {} for the redouble and {} for the take.",
                audit.positions,
                double,
                redouble,
                take
            )),
            Part::Table(Table::new(
                "rules",
                prose!("How often each rule is wrong"),
                columns(&["rule", "decision"], &figures),
                records,
            )),
            Part::Table(Table::new(
                "worst",
                prose!("The worst positions"),
                columns(
                    &["rule", "decision", "roller", "opponent"],
                    &[Column::new("loss", Style::Rounded(6))],
                ),
                worst,
            )),
        ];
        Ok(Report {
            command: "backgammon audit",
            title: prose!(
                "The rules of thumb, on bear-offs of up to {} a side",
                counted(self.checkers, "checker", "checkers")
            ),
            parameters: vec![("checkers", self.checkers.to_string())],
            values,
            parts,
            main_table: "rules",
        })
    }
}
