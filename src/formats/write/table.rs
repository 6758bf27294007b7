//! CSV, as a matrix or as an edge list.

use std::io::{self, Write};

use crate::chain::Labelled;
use crate::formats::text::inert;

fn name(model: &Labelled, state: usize) -> String {
    inert(&model.names.of(state))
}

pub(super) fn matrix(model: &Labelled, out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(
        ["state".into()]
            .into_iter()
            .chain((0..model.states()).map(|state| name(model, state))),
    )?;
    for from in 0..model.states() {
        let mut moves = model.written_moves(from).into_iter().peekable();
        let cell = |column: usize| {
            moves
                .next_if(|(to, _)| *to == column)
                .map_or("0".into(), |(_, chance)| inert(&chance))
        };
        table.write_record(
            [name(model, from)]
                .into_iter()
                .chain((0..model.states()).map(cell)),
        )?;
    }
    table.flush()
}

pub(super) fn edges(model: &Labelled, out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(["from", "to", "probability"])?;
    for from in 0..model.states() {
        for (to, chance) in model.written_moves(from) {
            table.write_record([name(model, from), name(model, to), inert(&chance)])?;
        }
    }
    table.flush()
}
