//! The verdicts of `verify`, in words and in tables.

use super::{Trial, Verification, verdict_word};
use crate::claims::{Finding, Statement};
use crate::commands::flag;
use crate::number::Value;
use crate::number::formula::Comparison;
use crate::report::{
    Answer, Audience, Column, Part, Prose, Report, Row, Status, Style, Table, prose,
};
use crate::runtime::error::Result;

pub(super) fn build(verification: &Verification) -> Result<Report<'_>> {
    let trials = &verification.trials;
    let (mut parts, mut values, mut summary, mut cases) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::<Row>::new());
    for trial in trials {
        let (name, sweep) = (&trial.claim.statement.name, trial.sweep()?);
        parts.push(Part::Paragraph(
            claim_in_words(&trial.claim.statement, verification.file.is_some())
                .then(verdict_in_words(trial)?),
        ));
        parts.extend(
            sweep
                .counterexample()
                .map(|(_, comparison)| Part::Table(both_sides(comparison))),
        );
        for stem in verification.stems() {
            values.push((
                if trials.len() == 1 {
                    stem.clone()
                } else {
                    format!("{stem}[{name}]")
                },
                trial.value(&stem)?,
            ));
        }
        let expected = verdict_word(if trial.claim.statement.is_expected_to_fail {
            Status::Refuted
        } else {
            Status::Holds
        });
        summary.push(vec![
            Value::text(name),
            trial.value("cases")?,
            trial.value("verdict")?,
            Value::text(expected),
        ]);
        summary.last_mut().expect("just pushed").extend([
            trial.value("counterexample")?,
            trial.value("left")?,
            trial.value("right")?,
        ]);
        cases.extend(sweep.findings.iter().map(|(case, finding)| {
            let outcome = match finding {
                Finding::Holds => "holds",
                Finding::Fails(_) => "fails",
                Finding::Undecided(_) => "undecided",
            };
            vec![
                Value::text(name),
                Value::text(trial.claim.describe(*case)),
                Value::text(outcome),
            ]
        }));
    }

    let label = |key| Column::new(key, Style::Label);
    let was_interrupted = trials
        .iter()
        .any(|trial| trial.sweep().is_ok_and(|sweep| sweep.was_interrupted));
    let finished = Table::new(
        "cases",
        prose!("The cases that were finished"),
        ["claim", "case", "outcome"].map(label).to_vec(),
        cases,
    );
    parts.push(Part::Table(finished.meant_for(if was_interrupted {
        Audience::Everyone
    } else {
        Audience::Programs
    })));
    let mut columns = vec![
        label("claim"),
        Column::new("cases", Style::Count),
        label("verdict"),
        label("expected"),
    ];
    if verification.file.is_some() {
        let rows = summary
            .iter()
            .map(|row| row[..columns.len()].to_vec())
            .collect();
        parts.push(Part::Table(
            Table::new("claims", prose!("Verdicts"), columns.clone(), rows)
                .meant_for(Audience::Readers),
        ));
        let count = |status| {
            trials
                .iter()
                .filter(|trial| trial.status().is_ok_and(|found| found == status))
                .count()
        };
        let counts = [Status::Holds, Status::Refuted, Status::Undecided].map(count);
        parts.push(Part::Paragraph(prose!(
            "As expected: {}. Not as expected: {}. Undecided: {}.",
            counts[0],
            counts[1],
            counts[2]
        )));
    }
    columns.extend([
        label("counterexample"),
        Column::new("left", Style::Number),
        Column::new("right", Style::Number),
    ]);
    parts.push(Part::Table(
        Table::new("claims", prose!("Verdicts"), columns, summary).meant_for(Audience::Programs),
    ));

    let statement = &trials[0].claim.statement;
    let joined = |texts: &[crate::claims::Sourced]| {
        texts
            .iter()
            .map(|sourced| sourced.text.as_str())
            .collect::<Vec<_>>()
            .join("; ")
    };
    Ok(Report {
        command: "verify",
        title: match (&verification.title, &verification.file) {
            (Some(title), _) => prose!("{}", title),
            (None, Some(file)) => prose!("The claims in {}", file),
            (None, None) => prose!(
                "The claim {}",
                if trials[0].sweep()?.verdict() == Status::Holds {
                    "holds on every case tried".into()
                } else {
                    format!("is {}", trials[0].value("verdict")?)
                }
            ),
        },
        parameters: match &verification.file {
            Some(file) => vec![("file", file.clone())],
            None => vec![
                ("for", joined(&statement.parameters)),
                ("where", joined(statement.only_where.as_slice())),
                ("run", joined(&statement.runs)),
                ("holds", statement.holds.text.clone()),
            ],
        },
        values,
        parts,
        main_table: "claims",
    })
}

fn claim_in_words(statement: &Statement, is_named: bool) -> Prose {
    let mut words = Prose::default();
    if is_named {
        words = prose!("*{}.* ", statement.name);
    }
    if let Some(says) = &statement.says {
        words = words.then(prose!("{} ", says.trim()));
    }
    words = words.then(prose!(
        "Claim: ${}$",
        statement
            .holds
            .text
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    ));
    for (index, parameter) in statement.parameters.iter().enumerate() {
        words = words.then(prose!(
            "{} `{}`",
            if index == 0 { ", for" } else { " and" },
            parameter.text
        ));
    }
    if let Some(condition) = &statement.only_where {
        words = words.then(prose!(" where ${}$", condition.text));
    }
    for (index, run) in statement.runs.iter().enumerate() {
        words = words.then(prose!(
            "{} `{}`",
            if index == 0 { ", in" } else { " and" },
            run.text
        ));
    }
    words.then(prose!(". "))
}

fn verdict_in_words(trial: &Trial) -> Result<Prose> {
    let (claim, sweep) = (&trial.claim, trial.sweep()?);
    let (tried, total, is_erratum) = (
        sweep.findings.len(),
        claim.cases.len(),
        claim.statement.is_expected_to_fail,
    );
    let has_parameters = !claim.statement.parameters.is_empty();
    let surprise = if is_erratum {
        " It was expected to fail."
    } else {
        ""
    };
    Ok(match (sweep.counterexample(), sweep.undecided().next()) {
        (Some((case, _)), first_undecided) => {
            let verdict = if is_erratum {
                prose!("*Refuted*, as expected")
            } else {
                prose!("*Refuted*")
            };
            let which = if sweep.was_interrupted || first_undecided.is_some() {
                "found"
            } else {
                "in these ranges"
            };
            verdict.then(if has_parameters {
                prose!(
                    "; the smallest counterexample {} is {}.",
                    which,
                    claim.describe(case)
                )
            } else {
                prose!(".")
            })
        }
        _ if sweep.was_interrupted => {
            prose!(
                "*Undecided*: interrupted after {} of {} cases, none of which failed.",
                tried,
                total
            )
        }
        (None, Some((_, reason))) if !has_parameters => {
            prose!("*Undecided*: {}.", reason.message(flag))
        }
        (None, Some((case, reason))) => {
            prose!(
                "*Undecided* in {} of {} cases, and none failed. The first is {}: {}.",
                sweep.undecided().count(),
                total,
                claim.describe(case),
                reason.message(flag)
            )
        }
        (None, None) if !has_parameters => prose!("It *holds*.{}", surprise),
        (None, None) if total == 1 => prose!("It *holds* on the one case tried.{}", surprise),
        (None, None) => prose!(
            "It *holds* on all {} cases tried, which shows nothing beyond them.{}",
            total,
            surprise
        ),
    })
}

fn both_sides<'a>(comparison: &Comparison) -> Table<'a> {
    let [(_, left), (_, right)] = &comparison.sides;
    let mut title = prose!("Both sides of ${}$", comparison.text);
    // The decimals may agree to hundreds of places.
    if let (Value::Exact(left), Value::Exact(right)) = (left, right) {
        title = title.then(
            match crate::number::decimal::scientific(&(left.clone() - right).abs()) {
                Some((mantissa, exponent)) => {
                    prose!(", which differ by ${}·10^{}$", mantissa, exponent)
                }
                None => prose!(", which are equal"),
            },
        );
    }
    let rows = ["left", "right"]
        .into_iter()
        .zip([left, right])
        .map(|(side, value)| vec![Value::text(side), value.clone()])
        .collect();
    let columns = vec![
        Column::new("side", Style::Label),
        Column::new("value", Style::Number),
    ];
    Table::new("sides", title, columns, rows).meant_for(Audience::Readers)
}
