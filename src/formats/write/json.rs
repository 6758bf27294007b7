//! JSON, which holds all that markovq knows of a chain but its variables.

use std::io::{self, Write};

use serde_json::{Map, Value as Json, json};

use crate::chain::{Labelled, Reward};
use crate::formats::json::{FORMAT, VERSION};

pub(super) fn write(model: &Labelled, out: &mut dyn Write) -> io::Result<()> {
    let name = |state: usize| json!(model.names.of(state));
    let names = |states: &[usize]| states.iter().copied().map(name).collect::<Json>();
    let reward = |reward: &Reward| {
        let states: Map<_, _> = reward
            .states
            .iter()
            .map(|(&state, value)| (model.names.of(state).into(), json!(value.to_string())))
            .collect();
        let moves: Json = reward
            .moves
            .iter()
            .map(|(&(from, to), value)| json!([name(from), name(to), value.to_string()]))
            .collect();
        (
            reward.name.clone(),
            json!({"states": states, "transitions": moves}),
        )
    };
    let fields = [
        ("format", json!(FORMAT)),
        ("version", json!(VERSION)),
        ("states", (0..model.states()).map(name).collect()),
        ("initial", names(&model.initial)),
        (
            "labels",
            Json::Object(
                model
                    .labels
                    .iter()
                    .map(|(label, states)| (label.clone(), names(states)))
                    .collect(),
            ),
        ),
        (
            "rewards",
            Json::Object(model.rewards.iter().map(reward).collect()),
        ),
    ];
    writeln!(out, "{{")?;
    for (key, value) in fields {
        writeln!(out, "  \"{key}\": {value},")?;
    }
    write!(out, "  \"transitions\": [")?;
    let mut separator = "";
    for from in 0..model.states() {
        for (to, chance) in model.written_moves(from) {
            write!(
                out,
                "{}\n    [{}, {}, \"{chance}\"]",
                std::mem::replace(&mut separator, ","),
                name(from),
                name(to)
            )?;
        }
    }
    writeln!(out, "\n  ]\n}}")
}
