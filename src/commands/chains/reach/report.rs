//! The report of `reach`.

use super::Reaching;
use crate::chain::{Quantity, Start};
use crate::commands::chains::display;
use crate::number::Value;
use crate::report::{Answer, Column, Part, Report, Row, Style, Table, prose};
use crate::runtime::error::Result;

type Values = Vec<(String, Value)>;

pub(super) fn build(reaching: &Reaching) -> Result<Report<'_>> {
    let Reaching { file, route, .. } = reaching;
    let origin = &route.origin;
    let (values, mut parts) = if origin.is_several {
        of_several_starts(reaching)?
    } else {
        of_one_start(reaching)?
    };
    let reward = route.reward.map(|reward| &file.model.rewards[reward].name);
    let mut meaning = prose!(
        "Steps count until the target is first reached, and their mean is infinite if it may be missed."
    );
    meaning = meaning.then(
        reward
            .map(|name| {
                prose!(
                    " So is the mean of the reward {}, which is collected on the way.",
                    name
                )
            })
            .unwrap_or_default(),
    );
    parts.insert(0, Part::Paragraph(meaning));
    let (title, parameters) = route.heading(file);
    Ok(Report {
        command: "reach",
        title,
        parameters: [display::parameters(file), parameters].concat(),
        values,
        parts,
        main_table: if reaching.horizon.is_some() {
            "time"
        } else if origin.is_several {
            "starts"
        } else {
            "summary"
        },
    })
}

fn of_one_start(reaching: &Reaching) -> Result<(Values, Vec<Part<'_>>)> {
    let (reach, timing, outline) = (reaching.reach()?, reaching.timing()?, reaching.outline()?);
    let mean = |quantity: &Quantity| {
        Ok((
            quantity.name().into(),
            reach.value(*quantity, timing.start)?,
        ))
    };
    let mut values: Values = reaching
        .route
        .quantities()
        .iter()
        .map(mean)
        .collect::<Result<_>>()?;
    values.extend(outline.headline());
    let mut parts = vec![Part::Table(Table::summary(&values))];
    parts.extend(timing.parts(outline, reaching.horizon));
    let (classes, visits) = reaching.visits()?;
    let cells = move |states: &[usize]| {
        states
            .iter()
            .map(|&state| vec![reach.visits_to(classes, visits, &[state])])
            .collect()
    };
    let (title, columns) = (
        prose!("Expected visits before the target"),
        vec![Column::new("visits", Style::Number)],
    );
    parts.push(Part::Table(display::by_state(
        &reaching.file.model,
        "visits",
        title,
        reach.passed().collect(),
        columns,
        cells,
    )));
    Ok((values, parts))
}

fn of_several_starts(reaching: &Reaching) -> Result<(Values, Vec<Part<'_>>)> {
    let (reach, quantities) = (reaching.reach()?, reaching.route.quantities());
    let names = quantities
        .iter()
        .flat_map(|quantity| ["min", "max"].map(|end| format!("{end}-{}", quantity.name())));
    let values: Values = names
        .map(|name| Ok((name.clone(), reaching.value(&name)?)))
        .collect::<Result<_>>()?;
    // The extremes have solved every system that the rows need, so no row can fail.
    let row = move |&state: &usize| -> Row {
        quantities
            .iter()
            .flat_map(|&quantity| reach.value(quantity, &Start::at(state)))
            .collect()
    };
    let style = |quantity: Quantity| {
        if quantity == Quantity::Variance {
            Style::Decimal
        } else {
            Style::Number
        }
    };
    let columns = quantities
        .iter()
        .map(|&quantity| Column::new(quantity.name(), style(quantity)))
        .collect();
    let starts = reaching.route.origin.start.states().collect();
    let table = display::by_state(
        &reaching.file.model,
        "starts",
        prose!("From each start"),
        starts,
        columns,
        move |states| states.iter().map(row).collect(),
    );
    let parts = vec![Part::Table(table), Part::Table(Table::summary(&values))];
    Ok((values, parts))
}
