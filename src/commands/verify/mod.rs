//! `verify`

mod report;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::certificate::{Certificate, Citation};
use crate::claims::{self, Claim, Finding, Runs, Sourced, Statement, Sweep};
use crate::formats::{source, text};
use crate::number::Value;
use crate::report::figure::{Bars, Drawing};
use crate::report::{Answer, Report, Status, split_name, unknown_name};
use crate::runtime::Cached;
use crate::runtime::Context;
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result, quoted};

/// clap prints a line break for `{n}`. A style reset, which shows as nothing, keeps that whole.
pub(super) const HELP: &str = "\
Try a claim on every case of its ranges, or all the claims of a file

For example: markovq verify --for n=2^6..2^9 --for w=1..3 \
--run 'monopoly regions --squares {\x1b[0mn} --dice {w}d6' --holds 'jail == 2/n'

Exit 0 if every claim holds on its cases (or fails, where that is expected), 1 if not, and \
3 if one is undecided. Values: verdict, cases, counterexample, left, right.";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A TOML file of claims
    #[arg(value_name = "FILE",  conflicts_with_all = ["parameters", "only_where", "run", "holds"])]
    file: Option<PathBuf>,
    /// A parameter: n=40..400:4, n=2^6..2^14, w=1..n/12, k=1,2,5 or e=[classic,mega]; repeatable
    #[arg(long = "for", value_name = "X=RANGE")]
    parameters: Vec<String>,
    /// Try only the cases that meet this, such as '12w <= n'
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    only_where: Option<String>,
    /// A command with {x} for each parameter. Label further ones, 'next: …', and use next.upper
    #[arg(long, value_name = "COMMAND")]
    run: Vec<String>,
    /// The claim, over the parameters and the values; x ~ 0.5017 compares at the printed precision
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    holds: Option<String>,
}

impl Arguments {
    pub(super) fn read(self, context: &Context) -> Result<Verification> {
        if let Some(file) = &self.file {
            return Verification::of_file(file, context);
        }
        let Some(holds) = self.holds else {
            let has_claim = !self.parameters.is_empty() || !self.run.is_empty();
            return Err(Error::Input(match has_claim {
                true => "say what to test with --holds, as in --holds 'upper > 1/2'".into(),
                false => "name a FILE of claims, or state one with --holds; see --help".into(),
            }));
        };
        let after = |flag: &'static str| {
            move |text: String| Sourced {
                text,
                place: flag.into(),
            }
        };
        let statement = Statement {
            name: "claim".into(),
            says: None,
            parameters: self.parameters.into_iter().map(after("--for")).collect(),
            only_where: self.only_where.map(after("--where")),
            runs: self.run.into_iter().map(after("--run")).collect(),
            holds: after("--holds")(holds),
            is_expected_to_fail: false,
        };
        Verification::new(None, None, vec![statement], context)
    }
}

pub(super) struct Verification {
    pub(super) title: Option<String>,
    file: Option<String>,
    pub(super) trials: Vec<Trial>,
    context: Context,
}

pub(super) struct Trial {
    pub(super) claim: Arc<Claim>,
    context: Context,
    sweep: Cached<Sweep>,
}

fn verdict_word(verdict: Status) -> &'static str {
    match verdict {
        Status::Holds => "holds",
        Status::Refuted => "refuted",
        Status::Undecided => "undecided",
    }
}

impl Trial {
    pub(super) fn sweep(&self) -> Result<&Sweep> {
        self.sweep.get(|| Sweep::run(&self.claim, &self.context))
    }

    /// The cases that came out true or false.
    pub(super) fn decided(&self) -> Result<impl Iterator<Item = usize>> {
        let findings = self.sweep()?.findings.iter();
        Ok(findings
            .filter(|(_, finding)| !matches!(finding, Finding::Undecided(_)))
            .map(|(case, _)| *case))
    }

    /// The verdict, turned round for a claim that is expected to fail.
    fn status(&self) -> Result<Status> {
        Ok(
            match (
                self.sweep()?.verdict(),
                self.claim.statement.is_expected_to_fail,
            ) {
                (Status::Holds, true) => Status::Refuted,
                (Status::Refuted, true) => Status::Holds,
                (verdict, _) => verdict,
            },
        )
    }

    pub(super) fn value(&self, stem: &str) -> Result<Value> {
        let sweep = self.sweep()?;
        Ok(match (stem, sweep.counterexample()) {
            ("verdict", _) => Value::text(verdict_word(sweep.verdict())),
            ("cases", _) => Value::whole(sweep.findings.len()),
            ("counterexample", Some((case, _))) => Value::text(self.claim.describe(case)),
            (_, Some((_, comparison))) => comparison.sides[usize::from(stem == "right")].1.clone(),
            (_, None) => Value::text(""),
        })
    }
}

impl Verification {
    pub(super) fn of_file(file: &Path, context: &Context) -> Result<Self> {
        Self::of_text(
            &text::decode(source::read_bytes(file, context)?),
            &file.display().to_string(),
            context,
        )
    }

    pub(super) fn of_text(text: &str, file: &str, context: &Context) -> Result<Self> {
        let (title, statements) = claims::read_file(text, file)?;
        Self::new(title, Some(file.into()), statements, context)
    }

    fn new(
        title: Option<String>,
        file: Option<String>,
        statements: Vec<Statement>,
        context: &Context,
    ) -> Result<Self> {
        // The files that a claim names lie relative to its own file.
        let folder = file
            .as_deref()
            .and_then(|file| Path::new(file).parent())
            .unwrap_or(Path::new(""))
            .to_path_buf();
        let of_runs = context.clone();
        let runs = Arc::new(Runs::new(Box::new(move |words| {
            super::read_words(words, &folder, &of_runs)
        })));
        let trial = |statement| {
            Ok(Trial {
                claim: Arc::new(Claim::new(statement, Arc::clone(&runs))?),
                context: context.clone(),
                sweep: Cached::default(),
            })
        };
        Ok(Self {
            title,
            file,
            context: context.clone(),
            trials: statements.into_iter().map(trial).collect::<Result<_>>()?,
        })
    }

    /// Tries every claim. An interrupt leaves the findings so far.
    fn sweep_all(&self) -> Result<()> {
        self.context.heeding_interrupts(|| {
            self.trials
                .iter()
                .try_for_each(|trial| trial.sweep().map(drop))
        })
    }

    fn locate<'a>(&self, name: &'a str) -> Result<(&'a str, &Trial)> {
        let (stem, index) = split_name(name);
        if !self.stems().iter().any(|known| known == stem) {
            return Err(unknown_name(name, &self.stems()));
        }
        let is_named = |trial: &&Trial| {
            index.map_or(self.trials.len() == 1, |index| {
                index == trial.claim.statement.name
            })
        };
        let example = &self.trials[0].claim.statement.name;
        let unknown = || {
            Error::Input(format!(
                "{} names no one claim; write, for example, {stem}[{example}]",
                quoted(name)
            ))
        };
        Ok((stem, self.trials.iter().find(is_named).ok_or_else(unknown)?))
    }
}

impl Answer for Verification {
    fn stems(&self) -> Vec<String> {
        ["verdict", "cases", "counterexample", "left", "right"]
            .map(String::from)
            .to_vec()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.locate(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        let (stem, trial) = self.locate(name)?;
        self.sweep_all()?;
        trial.value(stem)
    }

    fn notices(&self) -> Vec<Notice> {
        let mut notices: Vec<Notice> = self
            .trials
            .iter()
            .flat_map(|trial| trial.claim.notices.clone())
            .collect();
        notices.sort();
        notices.dedup();
        notices
    }

    fn status(&self) -> Result<Status> {
        self.sweep_all()?;
        self.trials.iter().try_fold(Status::Holds, |status, trial| {
            Ok(status.max(trial.status()?))
        })
    }

    fn report(&self) -> Result<Report<'_>> {
        self.sweep_all()?;
        report::build(self)
    }

    fn figure(&self) -> Result<Drawing> {
        let bar = |trial: &Trial| {
            let (count, verdict) = (
                trial.sweep()?.findings.len(),
                verdict_word(trial.sweep()?.verdict()),
            );
            Ok((
                trial.claim.statement.name.clone(),
                count as f64,
                format!("{count}: {verdict}"),
            ))
        };
        Ok(Bars {
            title: "Cases tried".into(),
            bars: self.trials.iter().map(bar).collect::<Result<_>>()?,
        }
        .draw())
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        let task = self.context.task("cases certified", None);
        for trial in &self.trials {
            for case in trial.decided()? {
                trial.claim.certify(case, certificate)?;
                task.advance(1)?;
            }
        }
        Ok(())
    }

    fn certify_value(&self, _: &str, _: &mut Certificate) -> Result<Option<Citation>> {
        Ok(None)
    }
}
