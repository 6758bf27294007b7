//! `ask`

mod request;
mod rules;
mod tables;

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use super::display;
use super::naming::{self, OnModel};
use crate::answer::{Answer, Command, Format, Index, Name, Page, Status, Values};
use crate::certificate::Certificate;
use crate::chain::{Choices, Labelled};
use crate::commands::solver::ChainMethod;
use crate::language::Stated;
use crate::model::{Accuracy, Inquiry, Model, Moment, Outcome, Size, Wanted};
use crate::number::Value;
use crate::number::formula::suggestion;
use crate::report::{Audience, Column, Style, counted, prose};
use crate::runtime::error::{Error, ErrorKind, Result};
use crate::runtime::{Cached, Notice, Remedy};
pub(crate) use request::Arguments;
use request::Request;

pub(super) struct Ask {
    request: Request,
    model: Model,
    /// If `model` was large, and so stops at the properties' goals: the same for the whole model,
    /// which is explored only once its size or one of its states is asked about.
    whole: Option<Cached<Box<Ask>>>,
    asked: Vec<Stated<Inquiry>>,
    /// If the model follows a strategy, the same properties without that.
    free: Vec<Stated<Inquiry>>,
    moment: Moment,
    wanted: Wanted,
    /// Whether the table `states` was made, so that a certificate is to have it.
    has_listed_states: AtomicBool,
    /// They are known once all the results have been asked for.
    failures: Cached<Vec<Option<Error>>>,
    /// Those of the file of properties.
    notices: Vec<Notice>,
}

impl OnModel for Ask {
    fn subject(&self) -> &Model {
        &self.model
    }
}

const PROPERTY: Index<Ask, usize> = Index {
    form: "NAME",
    help: "A property's name, or its number from 1. With one property it may be left out",
    read: Ask::place,
};

const STATE: Index<Ask, usize> = Index {
    form: naming::STATE.0,
    help: naming::STATE.1,
    read: |this, name| (naming::state().read)(this.whole()?, name),
};

impl Ask {
    fn want(&mut self, wanted: Wanted) {
        (self.wanted, self.failures) = (wanted, Cached::default());
        let inquiries = self
            .asked
            .iter_mut()
            .chain(&mut self.free)
            .flat_map(|it| &mut it.property);
        inquiries.for_each(|inquiry| inquiry.aim_for(wanted));
    }

    fn whole(&self) -> Result<&Self> {
        let open = || {
            let mut whole = self.request.clone().open(false)?;
            whole.want(self.wanted);
            Ok(Box::new(whole))
        };
        (self.whole.as_ref()).map_or(Ok(self), |whole| Ok(whole.get(open)?))
    }

    fn place(&self, name: Name) -> Result<usize> {
        let named = |index: &str| {
            self.asked
                .iter()
                .position(|stated| stated.name.as_deref() == Some(index))
        };
        let numbered = name
            .number::<usize>()
            .and_then(|number| number.checked_sub(1));
        let place = match name.index {
            Some(index) => named(index.trim().trim_matches('"')).or(numbered),
            None => (self.asked.len() == 1).then_some(0),
        };
        let Some(place) = place.filter(|&place| place < self.asked.len()) else {
            let keys = Vec::from_iter((0..self.asked.len()).map(|place| self.key(place)));
            return Err(match (&keys[..], name.index) {
                ([], _) => no_property(),
                (_, Some(index)) => name.unknown(suggestion(index, &keys)),
                (_, None) => name.unknown(format!("name a property, as in result[{}]", keys[0])),
            });
        };
        self.inquiry(place).map(|_| place)
    }

    /// A property's name, or else its number.
    fn key(&self, place: usize) -> String {
        let name = self.asked[place].name.clone();
        name.unwrap_or_else(|| (place + 1).to_string())
    }

    fn inquiry(&self, place: usize) -> Result<&Inquiry> {
        self.asked[place].property.as_ref().map_err(Error::clone)
    }

    /// A property of a model that follows a strategy, as it is without that.
    fn freely(&self, place: usize) -> Result<&Inquiry> {
        let unbound = || {
            Error::input("best is for a comparison with a strategy")
                .with(Remedy::new("give one with {}", "follow"))
        };
        self.free
            .get(place)
            .ok_or_else(unbound)?
            .property
            .as_ref()
            .map_err(Error::clone)
    }

    /// Its value, if it has one.
    fn best(&self, place: usize) -> Result<Option<&Outcome>> {
        match self.freely(place).and_then(Inquiry::value) {
            Err(error) if error.kind().is_stop() || error.kind() == ErrorKind::FailedCheck => {
                Err(error)
            }
            outcome => Ok(outcome.ok()),
        }
    }

    /// Solves every property, and gives the error of each that has no value. One of them has.
    fn failures(&self) -> Result<&[Option<Error>]> {
        let failure = |place: usize| match self.inquiry(place).and_then(Inquiry::value) {
            Err(error) if error.kind().is_stop() || error.kind() == ErrorKind::FailedCheck => {
                Err(error)
            }
            outcome => Ok(outcome.err()),
        };
        let failures = self.failures.get(|| {
            let failures: Vec<_> = (0..self.asked.len()).map(failure).collect::<Result<_>>()?;
            match failures.first() {
                Some(Some(first)) if failures.iter().all(Option::is_some) => Err(first.clone()),
                _ => Ok(failures),
            }
        });
        failures.map(Vec::as_slice)
    }

    /// The one property that a strategy is for.
    fn planning(&self) -> Result<(&Inquiry, &Choices)> {
        let inquiry = match self.asked.len() {
            0 => return Err(no_property()),
            1 => self.whole()?.inquiry(0)?,
            count => {
                let why = format!("a strategy is for one property, and there are {count}");
                return Err(
                    Error::input(why).with(Remedy::new("give just one, with {}", "property"))
                );
            }
        };
        Ok((inquiry, inquiry.strategy_subject()?.0))
    }

    /// The one property whose value in each state is asked for.
    fn everywhere(&self) -> Result<&Inquiry> {
        if self.asked.len() != 1 {
            let several = "the value in each state is for one property; ask that one alone";
            return Err(self
                .asked
                .first()
                .map_or_else(no_property, |_| Error::input(several)));
        }
        self.whole()?.inquiry(0)
    }
}

fn no_property() -> Error {
    let remedy = Remedy::new("name a file of them, or add {}", "property");
    Error::input("no property is asked").with(remedy.valued("'P=? [F \"label\"]'"))
}

impl Command for Ask {
    fn values(values: &mut Values<Self>) {
        values.about.name = "ask";
        values.about.has_separate_values = true;
        let help = "A fraction, inf, true, false, an enclosure, or a function of the parameters";
        values
            .indexed("result", PROPERTY, help, |this, &place| {
                this.inquiry(place)?.value().cloned()
            })
            .certified(|this, &place, proofs| this.inquiry(place)?.certify(proofs));
        let help = "With a strategy to follow, the result without it";
        values
            .indexed("best", PROPERTY, help, |this, &place| {
                this.freely(place)?.value().cloned()
            })
            .certified(|this, &place, proofs| this.freely(place)?.certify(proofs));
        let help = "With one property, its value in a state";
        values
            .indexed("value", STATE, help, |this, &state| {
                this.everywhere()?.value_in(state)
            })
            .certified(|this, &state, proofs| {
                Ok(this.everywhere()?.certify_in([state], proofs)?.remove(0))
            })
            .requires(|this, _| this.everywhere().map(drop));
        let moves = "The number of moves with a positive probability or rate";
        let choices = "The number of choices; a chain has one in each state";
        let helps = ["The number of states", moves, choices];
        for (size, help) in Size::ALL.into_iter().zip(helps) {
            values
                .plain(size.name(), help, move |this| {
                    Ok(Value::integer(this.whole()?.model.size(size)))
                })
                .certified(move |this, (), proofs| this.whole()?.model.certify_size(size, proofs));
        }
        let help = "In a decision process or a game, the action of a best strategy, or its first";
        values
            .indexed("choice", STATE, help, |this, &state| {
                this.planning()?.0.choice(state).map(Value::Text)
            })
            .certified(|this, &state, proofs| this.planning()?.0.certify_choice(state, proofs))
            .requires(|this, _| this.planning().map(drop));
    }

    fn headline(&self) -> Result<Vec<String>> {
        let named = |stem: &str, place: usize| match self.asked.len() {
            1 => stem.into(),
            _ => format!("{stem}[{}]", self.key(place)),
        };
        let sizes = Size::ALL.map(|size| size.name().into());
        let sizes = sizes.into_iter().filter(|_| self.whole.is_none());
        let failures = self.failures()?;
        let mut names = Vec::new();
        for place in (0..failures.len()).filter(|&place| failures[place].is_none()) {
            names.push(named("result", place));
            names.extend(self.best(place)?.map(|_| named("best", place)));
        }
        Ok(names.into_iter().chain(sizes).collect())
    }

    fn report<'a>(&'a self, page: &mut Page<'a>) -> Result<()> {
        let model = &self.model;
        let start =
            naming::start(model, self.request.arguments.from.as_deref())?.or(model.initial());
        let from = start.map(|start| model.describe(&start));
        let title = match &from {
            Some(from) => prose!("Properties of {}, from {}", model.name(), from),
            None => prose!("Properties of {}", model.name()),
        };
        display::begin(page, model, title, "results");
        from.into_iter()
            .for_each(|from| page.parameter("from", from));
        let mut sizes = vec![counted(model.states(), "state", "states")];
        if model.labelled().choices().is_some() {
            sizes.push(counted(model.size(Size::Choices), "choice", "choices"));
        }
        let moves = counted(model.size(Size::Transitions), "transition", "transitions");
        let mut prose = prose!(
            "{} is {} with {} and {}.",
            match (&self.whole, model.free()) {
                (Some(_), _) => "As far as it is explored, it",
                (_, Some(_)) => "Under the strategy that it follows, it",
                _ => "It",
            },
            model.kind().in_words(),
            sizes.join(", "),
            moves
        );
        if !model.parameters().is_empty() {
            prose = prose.then(prose!(" The results hold for {}.", model.range()?));
        }
        if self.moment != Moment::MEAN {
            page.parameter("moment", self.moment);
            prose = prose.then(prose!(" Each result is {}.", self.moment));
        }
        page.paragraph(prose);

        let mut columns = Column::labels(&["name", "property"]);
        columns.push(Column::new("result", Style::Number));
        let is_compared = self.free.iter().any(|stated| stated.property.is_ok());
        columns.extend(is_compared.then(|| Column::new("best", Style::Number)));
        if !self.asked.is_empty() || !page.has_prose() {
            page.table("results", prose!("Results"), columns, || {
                self.results(is_compared)
            })?;
        }
        let audience = if self.prints() {
            Audience::Everyone
        } else {
            Audience::OnRequest
        };
        page.table_for(audience, "states", || self.whole()?.states_table())?;
        if let [
            Stated {
                property: Ok(inquiry),
                ..
            },
        ] = &self.asked[..]
            && inquiry.strategy_subject().is_ok()
        {
            // A best strategy may need the exact values, in the whole model.
            let is_at_hand = self.whole.is_none() && inquiry.is_enclosed() != Ok(true);
            let audience = [Audience::OnRequest, Audience::Everyone][usize::from(is_at_hand)];
            page.table_for(audience, "strategy", || {
                let (inquiry, choices) = self.planning()?;
                self.whole()?.strategy_table(inquiry, choices)
            })?;
            page.table_for(Audience::OnRequest, "rules", || {
                let (inquiry, choices) = self.planning()?;
                self.whole()?.rules_table(inquiry, choices)
            })?;
        }
        Ok(())
    }

    fn certify_tables(&self, certificate: &mut Certificate) -> Result<()> {
        if let Some(whole) = self.whole.as_ref().and_then(Cached::if_known) {
            return whole.certify_tables(certificate);
        }
        if self.has_listed_states.load(Ordering::Relaxed) {
            for (place, values) in self.by_state()? {
                let states = values.into_iter().map(|(state, _)| state);
                self.inquiry(place)?.certify_in(states, certificate)?;
            }
        }
        Ok(())
    }

    fn notices(&self) -> Vec<Notice> {
        let mut notices = [self.model.notices(), &self.notices].concat();
        for (place, stated) in self.asked.iter().enumerate() {
            let key = self.key(place);
            let failure = self
                .failures
                .if_known()
                .and_then(|failures| failures[place].as_ref());
            match failure.map_or(stated.property.as_ref(), Err) {
                Err(why) => {
                    let left_out = why.clone().within(&format!("property {key} is left out"));
                    notices.push(left_out.into_notice());
                }
                Ok(inquiry)
                    if self.request.arguments.from.is_some() && !inquiry.depends_on_start() =>
                {
                    notices.push(format!("property {key} is the same from every start").into());
                }
                Ok(_) => {}
            }
        }
        notices
    }

    /// Whoever names the values is not concerned with the other properties.
    fn status(&self) -> Result<Status> {
        let mut failures = self.failures.if_known().into_iter().flatten();
        Ok(match failures.any(Option::is_some) {
            true => Status::Undecided,
            false => Status::Holds,
        })
    }

    fn side_file(&self) -> Option<(&'static str, &Path)> {
        Some((
            "the strategy needs a file; --table strategy prints it",
            self.request.arguments.strategy.as_deref()?,
        ))
    }

    fn write_side_file(&self, answer: &Answer, out: &mut dyn Write) -> io::Result<()> {
        let table = answer.table("strategy", Format::Csv);
        table.map_err(io::Error::other)?.write(out)
    }

    fn lean(&self) -> Result<String> {
        let each = |place: usize| Ok((self.inquiry(place)?, &*self.asked[place].text));
        crate::lean::of_properties(
            &(0..self.asked.len())
                .map(each)
                .collect::<Result<Vec<_>>>()?,
        )
    }

    fn model(&self) -> Result<Labelled> {
        Ok(self.whole()?.model.labelled().clone())
    }

    fn aim_for_digits(&mut self, digits: usize) {
        self.want(Wanted {
            digits: Some(digits),
            ..self.wanted
        });
    }

    fn aim_for(&mut self, accuracy: Accuracy) {
        let accuracy = self.request.arguments.method.accuracy(accuracy);
        self.want(Wanted {
            accuracy,
            ..self.wanted
        });
    }

    fn is_worth_enclosing(&self) -> bool {
        self.request.arguments.method == ChainMethod::Auto && self.model.is_worth_enclosing()
    }
}
