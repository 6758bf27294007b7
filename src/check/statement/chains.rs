//! The words for a chain that is written out, and for the questions about any chain.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::One;

use super::certified::{CertifiedChain, Origin};
use super::document::Reading;
use super::fraction::Fraction;
use super::games;
use super::kernel::distribution::Distribution;
use super::kernel::model::Model;
use super::style::{Style, escaped, parameter};
use super::symbolic::polynomial::{Function, Polynomial};
use super::types::{Approach, Question, Route, Statement, Subject};

/// The members of a set that an abridged statement shows.
const MOST_STATES: usize = 12;

pub fn listing(certified: &CertifiedChain, sample: Option<&BigRational>, style: &Style) -> String {
    let Model { proof, chain, .. } = &certified.model;
    let (states, moves) = (chain.states(), chain.moves());
    let mut text = format!(
        "Chain {proof} is written out in the certificate, with {states} states and {moves} moves, \
         and each row sums to 1."
    );
    if let (Some(family), Some(sample)) = (&certified.family, sample) {
        let name = parameter(&family.parameter);
        text += &format!(
            " Its probabilities are polynomials in {name}, and are all positive at {sample}."
        );
    }
    if let Origin::Listing {
        reading,
        outside_rewards,
    } = &certified.origin
    {
        let mut changes = changes(reading, style);
        for reward in outside_rewards {
            changes.push(format!(
                "the reward {} is from another file",
                escaped(reward)
            ));
        }
        if !changes.is_empty() {
            let changes = changes.join(", and that ");
            text += &format!(" Of its file, the certificate says that {changes}.");
        }
    }
    if !style.cuts(true) {
        text += &contents(certified, style);
    }
    text
}

/// How a chain is said to differ from its file.
fn changes(reading: &Reading, style: &Style) -> Vec<String> {
    let mut changes = Vec::new();
    if !reading.options.is_empty() {
        let options = style.join(reading.options.iter().map(|word| escaped(word)), " ");
        changes.push(format!("it was read with the options {options}"));
    }
    if reading.by_columns {
        changes.push("it was read by columns".into());
    }
    if !reading.repairs.is_empty() {
        let repair = |[from, to]: &[String; 2]| format!("{} to {}", escaped(from), escaped(to));
        let repairs = style.list(&reading.repairs, 3, repair);
        changes.push(format!("rounded decimals were repaired ({repairs})"));
    }
    if reading.normalized {
        changes.push("each state's weights were divided by their sum".into());
    }
    if reading.absorbing > 0 {
        let count = reading.absorbing;
        changes.push(format!(
            "states without a move were made to stay ({count} of them)"
        ));
    }
    changes
}

/// Every move, label and reward.
fn contents(CertifiedChain { model, family, .. }: &CertifiedChain, style: &Style) -> String {
    let row = |from: usize| {
        let moves = match family {
            None => chances(model, model.chain.row(from), style),
            Some(family) => {
                let bottom = Polynomial::constant(family.totals[from].clone());
                by_state(model, &family.rows[from], style, |top| {
                    let (top, bottom) = (top.clone(), bottom.clone());
                    style.function(&Function { top, bottom })
                })
            }
        };
        format!("from {} to {moves}", state(model, from))
    };
    let rows = style.join((0..model.chain.states()).map(row), "; ");
    let mut text = match family {
        Some(family) => format!(
            " Writing x for {}, it moves {rows}.",
            parameter(&family.parameter)
        ),
        None => format!(" It moves {rows}."),
    };
    for (label, members) in &model.labels {
        text += &format!(
            " The label {} is {}.",
            escaped(label),
            states(model, members, style)
        );
    }
    let mut add_reward = |name: &str, values: String| {
        text += &format!(
            " The reward {} of a step is {values}, and else 0.",
            escaped(name)
        );
    };
    for (name, values) in &model.rewards {
        add_reward(
            name,
            by_state(model, values, style, |value| style.fraction(value)),
        );
    }
    for (name, values) in family.iter().flat_map(|family| &family.rewards) {
        add_reward(
            name,
            by_state(model, values, style, |value| style.function(value)),
        );
    }
    text
}

fn state(model: &Model, state: usize) -> String {
    escaped(&model.names.of(state))
}

fn states(model: &Model, members: &[usize], style: &Style) -> String {
    let names = style.list(members, MOST_STATES, |&member| state(model, member));
    match members {
        [_] => format!("state {names}"),
        _ => format!("the states {{{names}}}"),
    }
}

/// `{a: 1/2, b: 1/2}`
fn by_state<T>(
    model: &Model,
    values: &[(usize, T)],
    style: &Style,
    write: impl Fn(&T) -> String,
) -> String {
    let entry = |(own, value): &(usize, T)| state(model, *own) + ": " + &write(value);
    format!("{{{}}}", style.list(values, MOST_STATES, entry))
}

fn chances(model: &Model, distribution: &Distribution, style: &Style) -> String {
    by_state(model, distribution.weights(), style, |weight: &BigInt| {
        let (top, bottom) = (weight.clone(), distribution.total().clone());
        style.fraction(&Fraction { top, bottom })
    })
}

fn start(model: &Model, from: &Distribution, style: &Style) -> String {
    if !from.weights().iter().all(|(_, weight)| weight.is_one()) {
        return format!("from the distribution {}", chances(model, from, style));
    }
    let members: Vec<usize> = from.outcomes().collect();
    let evenly = if members.len() > 1 {
        ", each as likely"
    } else {
        ""
    };
    format!("from {}{evenly}", states(model, &members, style))
}

fn route(model: &Model, route: &Route, style: &Style) -> String {
    let until = match &route.label {
        Some(label) => format!("the label {}", escaped(label)),
        None => states(model, &route.target, style),
    };
    let mut text = format!("{}, until {until}", start(model, &route.from, style));
    if let Some(reward) = &route.reward {
        text += &format!(", with the reward {}", escaped(reward));
    }
    text
}

/// The chain that `builder` built, and all that the `question` adds to it.
pub fn subject(
    builder: &Statement,
    question: &Question,
    approach: Option<&Approach>,
    style: &Style,
) -> String {
    let CertifiedChain { model, family, .. } = builder.chain.as_deref().expect("it was cited");
    let mut text = format!("chain {}", model.proof);
    // Every other statement that builds a chain says which chain that is.
    if let Subject::CornerBoard { squares, dice, .. } = &builder.subject {
        text += &format!(
            " ({}, whose states are its squares)",
            games::corner_model(squares, dice)
        );
    }
    text += &match question {
        Question::Classes => String::new(),
        Question::LongRun { from: None } => ", in the long run within each closed class".into(),
        Question::LongRun { from: Some(from) } => {
            format!(", in the long run {}", start(model, from, style))
        }
        Question::Convergence { from, .. } => format!(", {}", start(model, from, style)),
        Question::Distribution { from, steps } => {
            format!(", {}, after {steps} steps", start(model, from, style))
        }
        Question::Reach(way) => format!(", {}", route(model, way, style)),
        Question::Race {
            route: way,
            players,
        } => {
            format!(
                ", with {players} players who take turns {}",
                route(model, way, style)
            )
        }
    };
    if let Some(family) = family {
        let name = parameter(&family.parameter);
        text += &format!(", writing x for {name}, wherever every move has a positive probability");
        if let Some(Approach {
            point,
            is_from_above,
        }) = approach
        {
            let side = if *is_from_above { "above" } else { "below" };
            text += &format!(", and for limits as {name} tends to {point} from {side}");
        }
    }
    text
}

pub fn opening(
    builder: &Statement,
    question: &Question,
    approach: Option<&Approach>,
    style: &Style,
) -> String {
    let rest = match question {
        Question::Classes => ", where classes counts the closed ones, and 1 is yes and 0 is no",
        Question::LongRun { .. } => ", the witness gives every state's share pi",
        Question::Convergence {
            converges: true, ..
        } => ", p(t) converges",
        Question::Convergence { .. } => ", p(t) does not converge",
        Question::Distribution { .. } | Question::Reach(_) | Question::Race { .. } => "",
    };
    format!("In {}{rest}:", subject(builder, question, approach, style))
}
