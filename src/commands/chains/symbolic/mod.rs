//! `reach` and `stationary` on a chain with a parameter: functions, and their limits.

mod reach;
mod stationary;

use std::sync::Arc;

use rug::Rational;

use super::display;
use crate::certificate::{Certificate, Citation};
use crate::chain::Model;
use crate::formats::{Assignment, FamilyFile};
use crate::number::decimal::in_brief;
use crate::number::{Approach, Function, Stretch, Value};
use crate::report::figure::{Chart, Drawing, Scale, Series};
use crate::report::{
    Answer, Column, Part, Prose, Report, Style, Table, prose, split_name, unknown_name,
};
use crate::runtime::Cached;
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result, quoted};
pub(super) use reach::Reaching;
pub(super) use stationary::Stationary;

const MOST_POINT_BITS: usize = 4096;
const ASPECTS: [&str; 3] = ["function", "order", "coefficient"];

#[derive(clap::Args)]
pub(super) struct LimitOption {
    /// For a chain with a parameter: each value's limit, or pole, as it tends to a point, such as p=1 or p=1/2+
    #[arg(long, value_name = "p=POINT", value_parser = Limit::read)]
    pub(super) limit: Option<Limit>,
}

/// `--limit p=1`, or with its side `p=1-`.
#[derive(Clone)]
pub(super) struct Limit {
    pub(super) parameter: Assignment,
    is_from_below: Option<bool>,
}

impl Limit {
    fn read(text: &str) -> Result<Self> {
        let bare = text.strip_suffix(['-', '+']);
        Ok(Self {
            parameter: bare.unwrap_or(text).parse()?,
            is_from_below: bare.map(|_| text.ends_with('-')),
        })
    }
}

/// A stem, and the name of a state or a label as the file spells it.
pub(super) type Name = (&'static str, Option<String>);

/// The functions that one command asks for.
pub(super) trait Subject: Send + Sync {
    const COMMAND: &'static str;

    fn stems(&self) -> &'static [&'static str];

    fn name(&self, file: &FamilyFile, stem: &'static str, index: Option<&str>) -> Result<Name>;

    /// Those of the report.
    fn shown(&self, file: &FamilyFile) -> Vec<Name>;

    /// `None` for infinity.
    fn function(&self, file: &FamilyFile, name: &Name) -> Result<Option<Function>>;

    fn proof(
        &self,
        file: &FamilyFile,
        name: &Name,
        limit: Option<&Approach>,
        certificate: &mut Certificate,
    ) -> Result<usize>;

    /// The report's title, and its parameters beside the file's.
    fn heading(&self, file: &FamilyFile) -> (Prose, Vec<(&'static str, String)>);

    fn notice(&self) -> Option<String> {
        None
    }
}

pub(super) struct Symbolic<Asked> {
    file: FamilyFile,
    subject: Asked,
    range: Vec<Stretch>,
    approach: Option<Approach>,
    shown: Cached<Vec<(Name, Option<Function>)>>,
}

fn spelt((stem, index): &Name, aspect: Option<&str>) -> String {
    let aspect = aspect
        .map(|aspect| format!("-{aspect}"))
        .unwrap_or_default();
    format!(
        "{stem}{aspect}{}",
        index
            .as_ref()
            .map(|index| format!("[{index}]"))
            .unwrap_or_default()
    )
}

/// One of [`ASPECTS`] of `function`. Without one, its limit if there is an `approach`, and else itself.
pub(in crate::commands) fn aspect_of(
    function: Option<&Function>,
    aspect: Option<&str>,
    variable: &str,
    approach: Option<&Approach>,
) -> Value {
    let Some(function) = function else {
        return Value::Infinite { negative: false };
    };
    match (aspect, approach.map(|approach| function.near(approach))) {
        (Some("function"), _) | (_, None) => Value::function(function.clone(), variable),
        (None, Some(near)) => near.limit(),
        (Some("order"), Some(near)) => Value::whole(near.order),
        (Some(_), Some(near)) => near.coefficient.into(),
    }
}

/// The values of `function` at evenly spaced points strictly between `ends`.
pub(in crate::commands) fn curve(
    function: &Function,
    [low, high]: [&Rational; 2],
) -> Vec<(f64, f64)> {
    let points = (1..100).map(|step| Rational::from((step, 100)) * (high.clone() - low) + low);
    points
        .filter_map(|x| Some((x.to_f64(), function.at(&x)?.to_f64())))
        .filter(|(_, y)| y.is_finite())
        .collect()
}

impl<Asked: Subject> Symbolic<Asked> {
    pub(super) fn new(file: FamilyFile, subject: Asked, limit: Option<Limit>) -> Result<Self> {
        let (range, name) = (file.family.range()?, &file.family.parameter);
        if range.is_empty() {
            return Err(Error::Input(format!(
                "no value of {name} makes every entry of {} positive; --at takes one that makes some 0",
                file.support.name
            )));
        }
        let mut symbolic = Self {
            file,
            subject,
            range,
            approach: None,
            shown: Cached::default(),
        };
        if let Some(Limit {
            parameter: Assignment { value: point, name },
            is_from_below,
        }) = limit
        {
            if [point.numer(), point.denom()]
                .iter()
                .any(|part| part.significant_digits::<bool>() > MOST_POINT_BITS)
            {
                return Err(Error::Limit(format!(
                    "--limit takes a point of at most {MOST_POINT_BITS} bits"
                )));
            }
            let sides = [true, false]
                .into_iter()
                .filter(|side| is_from_below.is_none_or(|asked| asked == *side));
            let mut approaches = sides.map(|is_from_below| Approach {
                point: point.clone(),
                is_from_below,
            });
            let outside = || {
                let side = is_from_below.map_or("", |is_below| {
                    if is_below {
                        " from below"
                    } else {
                        " from above"
                    }
                });
                Error::Input(format!(
                    "--limit: {name} cannot tend to {}{side}, as the chain needs {}",
                    in_brief(&point),
                    symbolic.range().join(" or ")
                ))
            };
            symbolic.approach = Some(
                approaches
                    .find(|approach| symbolic.file.family.allows(approach))
                    .ok_or_else(outside)?,
            );
        }
        Ok(symbolic)
    }

    fn range(&self) -> Vec<String> {
        self.range
            .iter()
            .map(|stretch| stretch.typed(&self.file.family.parameter))
            .collect()
    }

    /// `None` for `range`.
    fn parse<'a>(&self, name: &'a str) -> Result<Option<(Name, Option<&'a str>)>> {
        let (stem, index) = split_name(name);
        let (stem, aspect) = stem
            .split_once('-')
            .map_or((stem, None), |(stem, aspect)| (stem, Some(aspect)));
        match (
            self.subject.stems().iter().find(|known| **known == stem),
            aspect,
        ) {
            _ if name == "range" => Ok(None),
            (Some(_), Some("order" | "coefficient")) if self.approach.is_none() => {
                Err(Error::Input(format!(
                    "{} needs a point; add --limit {}=1",
                    quoted(name),
                    self.file.family.parameter
                )))
            }
            (Some(stem), _) if aspect.is_none_or(|aspect| ASPECTS.contains(&aspect)) => {
                Ok(Some((self.subject.name(&self.file, stem, index)?, aspect)))
            }
            _ => Err(Error::Input(format!(
                "{}; with --at there are more",
                unknown_name(name, &self.stems())
            ))),
        }
    }

    fn aspects(&self) -> Vec<Option<&'static str>> {
        if self.approach.is_some() {
            vec![None, Some("order"), Some("coefficient"), Some("function")]
        } else {
            vec![None]
        }
    }

    fn aspect(&self, function: Option<&Function>, aspect: Option<&str>) -> Value {
        aspect_of(
            function,
            aspect,
            &self.file.family.parameter,
            self.approach.as_ref(),
        )
    }

    fn shown(&self) -> Result<&Vec<(Name, Option<Function>)>> {
        self.shown.get(|| {
            self.subject
                .shown(&self.file)
                .into_iter()
                .map(|name| {
                    self.subject
                        .function(&self.file, &name)
                        .map(|function| (name, function))
                })
                .collect()
        })
    }
}

impl<Asked: Subject> Answer for Symbolic<Asked> {
    fn stems(&self) -> Vec<String> {
        let of_stem = |&stem: &&'static str| {
            self.aspects()
                .into_iter()
                .map(move |aspect| spelt(&(stem, None), aspect))
        };
        self.subject
            .stems()
            .iter()
            .flat_map(of_stem)
            .chain(["range".into()])
            .collect()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.parse(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        let Some((name, aspect)) = self.parse(name)? else {
            return Ok(Value::text(self.range().join(" or ")));
        };
        Ok(self.aspect(self.subject.function(&self.file, &name)?.as_ref(), aspect))
    }

    fn notices(&self) -> Vec<Notice> {
        [
            self.file.support.notices.clone(),
            Notice::each(self.subject.notice()),
        ]
        .concat()
    }

    fn report(&self) -> Result<Report<'_>> {
        let (variable, shown, range) = (
            &self.file.family.parameter,
            self.shown()?,
            self.range().join(" or "),
        );
        let (title, own) = self.subject.heading(&self.file);
        let mut parameters = [display::parameters(&self.file.support), own].concat();
        let table = |name, title, columns: Vec<Column>, aspects: &[Option<&str>]| {
            let row = |(name, function): &(Name, Option<Function>)| {
                [Value::text(spelt(name, None))]
                    .into_iter()
                    .chain(
                        aspects
                            .iter()
                            .map(|&aspect| self.aspect(function.as_ref(), aspect)),
                    )
                    .collect()
            };
            let columns = [vec![Column::new("quantity", Style::Label)], columns].concat();
            Part::Table(Table::new(
                name,
                title,
                columns,
                shown.iter().map(row).collect(),
            ))
        };
        let mut parts = vec![
            Part::Paragraph(prose!(
                "The functions hold for ${}$, where every move has a positive probability. Where one has none, the chain may behave otherwise; `--at` tells.",
                range
            )),
            table(
                "functions",
                prose!("As functions of ${}$", variable),
                vec![Column::new("function", Style::Fraction)],
                &[Some("function")],
            ),
        ];
        if let Some(Approach {
            point,
            is_from_below,
        }) = &self.approach
        {
            let (point, side) = (
                in_brief(point),
                if *is_from_below { "below" } else { "above" },
            );
            parameters.push((
                "limit",
                format!(
                    "{variable}={point}{}",
                    if *is_from_below { '-' } else { '+' }
                ),
            ));
            let title = prose!(
                "As ${} → {}$ from {}: at a distance $h$, each is about $c/h^k$",
                variable,
                point,
                side
            );
            let columns = vec![
                Column::new("limit", Style::Number),
                Column::headed("order", prose!("order $k$"), Style::Count),
                Column::headed("coefficient", prose!("coefficient $c$"), Style::Fraction),
            ];
            parts.push(table("limits", title, columns, &self.aspects()[..3]));
        }
        let headline = shown.iter().filter(|((_, index), _)| index.is_none());
        let values = headline.flat_map(|(name, function)| {
            self.aspects()
                .into_iter()
                .map(|aspect| (spelt(name, aspect), self.aspect(function.as_ref(), aspect)))
        });
        let values = values
            .chain([("range".into(), Value::text(range))])
            .collect();
        let main_table = if self.approach.is_some() {
            "limits"
        } else {
            "functions"
        };
        Ok(Report {
            command: Asked::COMMAND,
            title,
            parameters,
            values,
            parts,
            main_table,
        })
    }

    fn figure(&self) -> Result<Drawing> {
        const MOST_CURVES: usize = 6;
        let unbounded = || {
            Error::Input(
                "the parameter's range has no ends to draw between; leave out --plot".into(),
            )
        };
        let ends = self
            .range
            .iter()
            .find_map(Stretch::ends)
            .ok_or_else(unbounded)?;
        // One axis suits only one kind of quantity: the first that varies.
        let varying = self.shown()?.iter().filter_map(|(name, function)| {
            Some((
                name,
                function
                    .as_ref()
                    .filter(|own| own.as_constant().is_none())?,
            ))
        });
        let stem = varying
            .clone()
            .next()
            .ok_or_else(|| {
                Error::Input("nothing depends on the parameter; leave out --plot".into())
            })?
            .0
            .0;
        let line = |(colour, (name, function))| Series {
            name: spelt(name, None),
            points: curve(function, ends),
            colour,
            is_dashed: false,
        };
        let series = varying
            .filter(|(name, _)| name.0 == stem)
            .take(MOST_CURVES)
            .enumerate()
            .map(line)
            .collect();
        Ok(Chart {
            x_name: "parameter",
            y_name: stem,
            y_scale: Scale::Linear,
            series,
        }
        .draw())
    }

    fn model(&self) -> Result<Model> {
        Ok(Model {
            family: Some(Arc::clone(&self.file.family)),
            ..self.file.support.model.clone()
        })
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        // A witness implies all the functions, so only the first are claimed.
        let first = self.shown()?.iter().take(100);
        first
            .flat_map(|(name, _)| self.aspects().into_iter().map(|aspect| spelt(name, aspect)))
            .try_for_each(|name| self.certify_value(&name, certificate).map(drop))
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        let Some((parsed, aspect)) = self.parse(name)? else {
            return Ok(None);
        };
        let proof = self
            .subject
            .proof(&self.file, &parsed, self.approach.as_ref(), certificate)?;
        Ok(Some(certificate.claim(
            proof,
            &spelt(&parsed, aspect),
            &self.value(name)?,
        )))
    }
}
