//! The tables and the verdicts of `conjecture`.

use super::{Conjecture, DICE_VALUES, trends};
use crate::commands::boards;
use crate::commands::grid::Cell;
use crate::games::dice::Dice;
use crate::games::monopoly::extrapolation::extrapolate;
use crate::games::monopoly::{Asymptotics, Region, guess};
use crate::number::Value;
use crate::number::decimal::in_brief;
use crate::report::{Audience, Column, Part, Prose, Report, Row, Status, Style, Table, prose};
use crate::runtime::error::Result;

const COUNTS: std::ops::RangeInclusive<u32> = 1..=6;
const SIDES: [u32; 7] = [2, 4, 6, 8, 10, 12, 20];

/// The dice of the table of limits, row by row.
pub(in crate::commands) fn fair_dice() -> Result<Vec<Dice>> {
    COUNTS
        .flat_map(|count| SIDES.map(|sides| format!("{count}d{sides}").parse()))
        .collect()
}

fn blank() -> Value {
    Value::text("")
}

/// `None` if the theorem covers none of the dice.
fn what_is_machine_checked(conjecture: &Conjecture) -> Option<Prose> {
    let covered = conjecture
        .grid
        .cells
        .iter()
        .filter(|cell| cell.theorem().is_ok());
    let least_roll = covered.map(|cell| cell.board.dice().min()).min()?;
    let delay = (least_roll == 0)
        .then(|| prose!(" A face 0 is reduced to that case by a step that is only written."));
    let checked = prose!(
        "The limit, the slope and the bound are machine-checked in Coq, for any rolls from 1 up that share no factor."
    );
    Some(checked.then(delay.unwrap_or_default()).then(prose!(
        " The statements on every board rest on a written corollary too. The numbers here are this program's, not Coq's."
    )))
}

pub(super) fn build<'a>(conjecture: &Conjecture) -> Result<Report<'a>> {
    let (grid, formula) = (&conjecture.grid, conjecture.formula.text());
    let mut parts = vec![
        Part::Paragraph(boards::model_in_words()),
        Part::Paragraph(prose!(
            "Conjecture: as $n$ grows, the share of upper tends to ${}$.",
            formula
        )),
        Part::Paragraph(prose!(
            "Theorem: let a roll that is not 0 have mean $μ$ and variance $σ²$, and let the rolls share no factor. \
             Then $upper = limit + slope/n + error$, where $limit = μ/(2μ−1)$, $slope = −(3μ² − μ − σ²)/(μ(2μ−1))$, \
             and the error has a bound that falls exponentially in $n$. In the tables the gap is $limit − upper$, and \
             each error has been compared exactly with its bound."
        )),
    ];
    parts.extend(tables_of_boards(conjecture)?.into_iter().map(Part::Table));
    parts.push(Part::Table(table_of_limits(conjecture)?));
    parts.extend(tables_of_fair_dice()?.into_iter().map(Part::Table));

    let within_theorem = grid
        .by_dice()
        .map(|cells| &cells[0])
        .filter(|cell| cell.theorem().is_ok());
    let trends: Vec<Row> = within_theorem
        .flat_map(|cell| conjecture.trends(cell).rows(cell))
        .collect();
    parts.extend((!trends.is_empty()).then(|| Part::Table(trends::table(trends))));
    for cell in conjecture
        .guess_units()
        .into_iter()
        .filter(|_| conjecture.arguments.guess)
    {
        parts.push(Part::Paragraph(guess_in_words(cell.board.dice())?));
    }

    parts.extend(what_is_machine_checked(conjecture).map(Part::Paragraph));

    let mut values = Vec::new();
    for cells in grid.by_dice() {
        let (cell, dice) = (&cells[0], cells[0].board.dice());
        parts.push(Part::Paragraph(verdict_in_words(conjecture, cell)?));
        for stem in DICE_VALUES
            .into_iter()
            .filter(|stem| *stem != "guess" || conjecture.arguments.guess)
        {
            let name = if cells.len() == grid.cells.len() {
                stem.into()
            } else {
                format!("{stem}[{dice}]")
            };
            values.extend(
                conjecture
                    .value_of(stem, cell)
                    .ok()
                    .map(|value| (name, value)),
            );
        }
        for cell in cells {
            values.push((grid.name("upper", cell), cell.share(Region::Upper)?));
            values.extend(
                cell.bound_exponent()
                    .ok()
                    .map(|exponent| (grid.name("bound-exponent", cell), exponent)),
            );
        }
    }
    let arguments = &conjecture.arguments;
    Ok(Report {
        command: "conjecture",
        title: prose!("Monopoly's corner model: the limit of the upper half's share"),
        parameters: vec![
            ("dice", arguments.dice.join(" ")),
            ("squares", arguments.squares.join(" ")),
            ("formula", formula.into()),
        ],
        values,
        parts,
        main_table: "boards",
    })
}

fn row_of_board(cell: &Cell) -> Result<Row> {
    let mut row = vec![
        Value::text(cell.board.dice()),
        Value::whole(cell.board.squares()),
        cell.share(Region::Upper)?,
    ];
    row.extend(match cell.theorem() {
        Ok(theorem) if cell.is_exact() => [
            (theorem.limit().clone() - &cell.exact()?.upper).into(),
            cell.error()?.into(),
            cell.bound_exponent()?,
        ],
        Ok(_) => [blank(), blank(), cell.bound_exponent()?],
        Err(_) => [blank(), blank(), blank()],
    });
    Ok(row)
}

/// One table of all boards for programs, and one for each dice for readers.
fn tables_of_boards<'a>(conjecture: &Conjecture) -> Result<Vec<Table<'a>>> {
    let rows = conjecture.grid.map(row_of_board)?;
    let columns = vec![
        Column::new("dice", Style::Label),
        Column::headed("squares", prose!("$n$"), Style::Count),
        Column::new("upper", Style::Number),
        Column::new("gap", Style::Scientific),
        Column::new("error", Style::Scientific),
        Column::headed("bound-exponent", prose!("bound"), Style::PowerOfTen),
    ];
    let mut tables = Vec::new();
    let mut remaining = rows.iter();
    for cells in conjecture.grid.by_dice() {
        let dice = cells[0].board.dice();
        let (title, shown) = match cells[0].theorem() {
            Ok(theorem) => (
                prose!(
                    "The dice {}: $limit = {}$, $slope = {}$",
                    dice,
                    in_brief(theorem.limit()),
                    in_brief(theorem.slope())
                ),
                1..6,
            ),
            Err(_) => (prose!("The dice {}: outside the theorem", dice), 1..3),
        };
        let rows = remaining
            .by_ref()
            .take(cells.len())
            .map(|row| row[shown.clone()].to_vec())
            .collect();
        tables.push(
            Table::new("boards", title, columns[shown].to_vec(), rows).meant_for(Audience::Readers),
        );
    }
    tables.push(
        Table::new(
            "boards",
            prose!("Exact values beside the theorem"),
            columns,
            rows,
        )
        .meant_for(Audience::Programs),
    );
    Ok(tables)
}

fn table_of_limits<'a>(conjecture: &Conjecture) -> Result<Table<'a>> {
    let mut rows = Vec::new();
    for cells in conjecture.grid.by_dice() {
        let exact = cells
            .iter()
            .filter(|cell| cell.is_exact())
            .map(|cell| Ok((cell.board.squares(), &cell.exact()?.upper)));
        let (estimate, fraction) = match extrapolate(exact.collect::<Result<_>>()?) {
            Some(found) => (
                found.estimate.into(),
                found
                    .fraction
                    .map_or_else(|| Value::text("unclear"), Value::from),
            ),
            None => (Value::text("needs two sizes"), blank()),
        };
        let value = |stem| {
            conjecture
                .value_of(stem, &cells[0])
                .unwrap_or_else(|_| blank())
        };
        rows.push(vec![
            Value::text(cells[0].board.dice()),
            value("limit"),
            estimate,
            fraction,
            value("predicted"),
            value("verdict"),
        ]);
    }
    let columns = vec![
        Column::new("dice", Style::Label),
        Column::headed("limit", prose!("theorem"), Style::Fraction),
        Column::new("extrapolated", Style::Estimate),
        Column::headed(
            "extrapolated-fraction",
            prose!("points to"),
            Style::Fraction,
        ),
        Column::headed("predicted", prose!("conjecture"), Style::Fraction),
        Column::new("verdict", Style::Label),
    ];
    let title =
        prose!("The limit by the theorem, and extrapolated in $1/n$ from the exact values alone");
    Ok(Table::new("limits", title, columns, rows))
}

fn tables_of_fair_dice<'a>() -> Result<[Table<'a>; 2]> {
    let title = || {
        prose!(
            "The limit for $w$ dice of $s$ sides, $w(s+1)/(2w(s+1)−2)$; for $s = 6$, $7w/(14w−2)$"
        )
    };
    let limits = fair_dice()?
        .into_iter()
        .map(|dice| Ok(Value::from(Asymptotics::new(&dice)?.limit().clone())));
    let limits: Vec<Value> = limits.collect::<Result<_>>()?;
    let (mut long, mut wide): (Vec<Row>, Vec<Row>) = (Vec::new(), Vec::new());
    for (count, limits) in COUNTS.zip(limits.chunks(SIDES.len())) {
        long.extend(
            SIDES.iter().zip(limits).map(|(&sides, limit)| {
                vec![Value::whole(count), Value::whole(sides), limit.clone()]
            }),
        );
        wide.push([&[Value::whole(count)], limits].concat());
    }
    let count = Column::headed("w", prose!("$w$"), Style::Count);
    let each_sides =
        SIDES.map(|sides| Column::headed("s", prose!("$s = {}$", sides), Style::Fraction));
    let long_columns = vec![
        count.clone(),
        Column::headed("s", prose!("$s$"), Style::Count),
        Column::new("limit", Style::Number),
    ];
    Ok([
        Table::new("sequence", title(), long_columns, long).meant_for(Audience::Programs),
        Table::new(
            "sequence",
            title(),
            [&[count], &each_sides[..]].concat(),
            wide,
        )
        .meant_for(Audience::Readers),
    ])
}

fn guess_in_words(dice: &Dice) -> Result<Prose> {
    let start = prose!(
        "Guess for $w$ times {}, from the limits for $w = 1$ to {}: ",
        guess::unit(dice),
        guess::MOST_COPIES
    );
    Ok(start.then(match guess::limit_in_w(dice)? {
        Some(fit) => prose!(
            "${}$, which {} of them determine and the others confirm. A fit is no proof.",
            fit.typed("w"),
            fit.unknowns()
        ),
        None => prose!("no short rational function of $w$ fits them."),
    }))
}

fn verdict_in_words(conjecture: &Conjecture, cell: &Cell) -> Result<Prose> {
    let (dice, formula) = (cell.board.dice(), conjecture.formula.text());
    let predicted = in_brief(&conjecture.predicted(dice)?);
    Ok(
        match (
            conjecture.verdict(cell)?,
            Asymptotics::steps_within_theorem(dice),
        ) {
            (_, Err(reason)) => prose!(
                "*Outside the theorem* for {}: {}. Values along one sequence of sizes can mislead about the limit.",
                dice,
                reason
            ),
            (Status::Holds, _) => prose!(
                "*Proved* for {}: upper tends to ${}$, which is ${}$.",
                dice,
                predicted,
                formula
            ),
            _ => prose!(
                "*Refuted* for {}: upper tends to ${}$, but ${}$ is ${}$.",
                dice,
                in_brief(cell.theorem()?.limit()),
                formula,
                predicted
            ),
        },
    )
}
