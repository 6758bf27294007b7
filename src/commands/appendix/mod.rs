//! `appendix`: the choice of what goes into it.

mod folder;

use std::path::{Path, PathBuf};

use super::verify::{Trial, Verification};
use crate::number::Value;
use crate::report::{Answer, Audience, Column, Part, Prose, Report, Status, Style, Table, prose};
use crate::runtime::Context;
use crate::runtime::error::{Error, Result};

use folder::{Files, Folder};

const PAPERS_CLAIMS: &str = include_str!("../../../data/claims/monopoly-paper.toml");
/// A claim that used more values than this has them in a file only.
const MOST_PRINTED_VALUES: usize = 300;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A TOML file of your own claims, in place of the Monopoly paper
    #[arg(value_name = "CLAIMS")]
    claims: Option<PathBuf>,
}

impl Arguments {
    /// Every file's name and contents, and how the claims came out.
    pub(crate) fn build(&self, digits: usize, context: &Context) -> Result<(Files, Status)> {
        let verification = match &self.claims {
            Some(file) => Verification::of_file(file, context)?,
            None => Verification::of_text(PAPERS_CLAIMS, "monopoly-paper.toml", context)?,
        };
        let status = verification.status()?;
        if context.is_interrupted() {
            return Err(Error::Undecided("interrupted; nothing was written".into()));
        }
        let mut folder = Folder::new(digits);
        if self.claims.is_none() {
            boards(&mut folder, context)?;
            conjecture(&mut folder, context)?;
        }
        claims(&mut folder, &verification, self.claims.is_some())?;
        let title = match (&self.claims, &verification.title) {
            (None, _) => "Exact values for Monopoly's corner model",
            (_, title) => title.as_deref().unwrap_or("Claims and their exact values"),
        };
        Ok((folder.finish(title)?, status))
    }
}

fn run(command: &str, context: &Context) -> Result<Box<dyn Answer>> {
    super::read_words(
        &command.split(' ').map(String::from).collect::<Vec<_>>(),
        Path::new(""),
        context,
    )
}

/// Removes from `report` the readers' tables that have these `names`.
fn take_tables<'a>(report: &mut Report<'a>, names: &[&str]) -> Vec<Table<'a>> {
    let is_wanted = |part: &mut Part| matches!(part, Part::Table(table) if names.contains(&table.name) && table.audience != Audience::Programs);
    report
        .parts
        .extract_if(.., is_wanted)
        .filter_map(|part| {
            if let Part::Table(table) = part {
                Some(table)
            } else {
                None
            }
        })
        .collect()
}

fn parts_of(tables: Vec<Table>) -> Vec<Part> {
    tables.into_iter().map(Part::Table).collect()
}

fn boards(folder: &mut Folder, context: &Context) -> Result<()> {
    let each = |count: usize, name: fn(usize) -> String| (0..count).map(name).collect::<Vec<_>>();
    let shares = |count| each(count, |square| format!("pi[{square}]"));
    let steps = each(40, |index| format!("p[{},{}]", 1 + index / 4, index % 4));
    for (name, heading, command, names) in [
        (
            "four-squares",
            "Four squares and a two-sided die",
            "monopoly stationary --squares 4 --dice 1d2 --after 10",
            [shares(4), steps].concat(),
        ),
        (
            "forty-squares",
            "Forty squares and two dice",
            "monopoly stationary --squares 40 --dice 2d6",
            shares(40),
        ),
        (
            "editions",
            "Four editions",
            "monopoly regions --edition fortnite empire classic mega",
            Vec::new(),
        ),
        (
            "large-table",
            "Large boards",
            "monopoly regions --squares 2^6..2^14 --dice 1d6 2d6 3d6",
            Vec::new(),
        ),
    ] {
        let answer = run(command, context)?;
        let mut report = answer.report()?;
        if name == "four-squares" {
            folder.section("The model");
            folder.fragment(
                "model",
                vec![Part::Paragraph(super::monopoly::model_in_words())],
            )?;
        }
        folder.section(heading);
        let mut tables = take_tables(&mut report, &["squares", "regions", "after"]);
        // A fragment may be cited far from its heading.
        tables.iter_mut().for_each(|table| {
            table.title = table
                .title
                .clone()
                .then(prose!(" ({})", heading.to_lowercase()))
        });
        folder.fragment(name, parts_of(tables))?;
        if name == "forty-squares" {
            folder.figure(
                "figure-board",
                &answer.figure()?,
                &prose!("The long-run share of each square on the classic board"),
            );
        }
        let named = names
            .into_iter()
            .map(|name| Ok((name.clone(), answer.value(&name)?)));
        folder.values(
            name,
            report
                .values
                .into_iter()
                .chain(named.collect::<Result<Vec<_>>>()?),
        );
        folder.certificate(name, &*answer, heading)?;
    }
    Ok(())
}

fn conjecture(folder: &mut Folder, context: &Context) -> Result<()> {
    let answer = run("conjecture", context)?;
    let mut report = answer.report()?;
    let limits = take_tables(&mut report, &["limits", "sequence"]);
    let bounds = take_tables(&mut report, &["boards"])
        .into_iter()
        .map(|table| table.without("upper"))
        .collect();
    // The paragraphs before the first table state the conjecture, and those after give the verdicts.
    let first_table = report
        .parts
        .iter()
        .position(|part| matches!(part, Part::Table(_)))
        .unwrap_or(0);
    let verdicts = report.parts.split_off(first_table);
    folder.section("The limit");
    folder.fragment(
        "limits",
        report.parts.drain(1..).chain(parts_of(limits)).collect(),
    )?;
    folder.section("The error and its bound");
    folder.fragment("error-bounds", parts_of(bounds))?;
    folder.figure(
        "figure-error",
        &answer.figure()?,
        &prose!("The error against $n$, and its proved bound; the vertical scale is compressed"),
    );
    folder.section("Verdicts");
    folder.fragment("verdicts", verdicts)?;
    folder.values("conjecture", report.values);
    for dice in ["1d6", "2d6", "3d6"] {
        let errors = (6..=14).map(|exponent| format!("error[{},{dice}]", 1 << exponent));
        folder.values(
            "conjecture",
            errors
                .map(|name| Ok((name.clone(), answer.value(&name)?)))
                .collect::<Result<Vec<_>>>()?,
        );
    }
    for dice in super::monopoly::conjecture::fair_dice()? {
        let limit =
            run(&format!("conjecture --squares 4 --dice {dice}"), context)?.value("limit")?;
        folder.values("limits", [(format!("limit[{dice}]"), limit)]);
    }
    folder.certificate(
        "conjecture",
        &*answer,
        "The limit, the error and its bound, and the verdicts",
    )
}

fn claims(folder: &mut Folder, verification: &Verification, with_values: bool) -> Result<()> {
    folder.section(if with_values {
        "Verdicts"
    } else {
        "The paper's statements"
    });
    folder.fragment("claims", verification.report()?.parts)?;
    if with_values {
        folder.section("Values");
    }
    for (number, trial) in verification.trials.iter().enumerate() {
        let name = &trial.claim.statement.name;
        let outcome = verification
            .stems()
            .into_iter()
            .map(|stem| Ok((stem.clone(), trial.value(&stem)?)));
        folder.values(
            name,
            outcome
                .collect::<Result<Vec<_>>>()?
                .into_iter()
                .filter(|(_, value)| *value != Value::text("")),
        );
        if with_values {
            values_of_claim(folder, trial, &format!("claim-{}", number + 1))?;
        }
    }
    folder.certificate(
        "claims",
        verification,
        "Every case of every claim that was decided",
    )
}

/// The values that a claim's cases used, as a table and as macros.
fn values_of_claim(folder: &mut Folder, trial: &Trial, fragment: &str) -> Result<()> {
    let (claim, mut rows) = (&trial.claim, Vec::new());
    for case in trial.decided()? {
        let setting = claim.describe(case);
        for used in claim.decide(case)?.1 {
            let index = if setting.is_empty() {
                String::new()
            } else {
                format!("[{}]", setting.replace(' ', ""))
            };
            folder.values(
                &claim.statement.name,
                [(format!("{}{index}", used.name), used.value.clone())],
            );
            rows.push(vec![
                Value::text(&setting),
                Value::text(used.name),
                used.value,
            ]);
        }
    }
    let title: Prose = prose!("The values that the claim *{}* used", claim.statement.name);
    let columns = vec![
        Column::new("case", Style::Label),
        Column::new("name", Style::Label),
        Column::new("value", Style::Number),
    ];
    let mut table = Table::new("values", title.clone(), columns, rows);
    if claim.statement.parameters.is_empty() {
        table = table.without("case");
    }
    match table.length {
        0 => Ok(()),
        1..=MOST_PRINTED_VALUES => folder.fragment(fragment, vec![Part::Table(table)]),
        _ => {
            let file = folder.table_file(fragment, &table)?;
            folder.fragment(
                fragment,
                vec![Part::Paragraph(title.then(prose!(" are in `{}`.", file)))],
            )
        }
    }
}
