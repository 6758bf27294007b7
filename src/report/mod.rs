//! What a command answers, and one renderer for each output format.

mod answer;
pub(crate) mod csv;
pub(crate) mod figure;
mod json;
pub(crate) mod latex;
mod markdown;
mod prose;
mod strings;
mod table;
mod text;

use std::io::{self, Write};

pub(crate) use answer::{
    Answer, Status, Wanted, no_certificate, no_figure, no_model, split_name, unknown_name,
};
pub(crate) use prose::{Prose, counted, prose};
pub(crate) use strings::on_one_line;
pub(crate) use table::{Audience, Column, Row, Style, Table};

use crate::number::Value;
use crate::runtime::Context;
use crate::runtime::error::{Error, Result, quoted};

/// The decimals shown when `--digits` is not given.
pub(crate) const USUAL_DIGITS: usize = 9;

pub(crate) struct Report<'a> {
    pub(crate) command: &'static str,
    pub(crate) title: Prose,
    pub(crate) parameters: Vec<(&'static str, String)>,
    /// The headline values, for programs. Readers find them in the parts.
    pub(crate) values: Vec<(String, Value)>,
    pub(crate) parts: Vec<Part<'a>>,
    /// The table that CSV holds.
    pub(crate) main_table: &'static str,
}

pub(crate) enum Part<'a> {
    Paragraph(Prose),
    Table(Table<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
    Csv,
    Markdown,
    Latex,
}

impl Format {
    pub(crate) fn suggested_by(extension: &str) -> Self {
        match extension.to_lowercase().as_str() {
            "json" => Self::Json,
            "csv" => Self::Csv,
            "md" | "markdown" => Self::Markdown,
            "tex" | "latex" => Self::Latex,
            _ => Self::Text,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) format: Format,
    pub(crate) digits: usize,
    /// The columns that text may fill.
    pub(crate) width: usize,
}

impl<'a> Report<'a> {
    pub(crate) fn write(&self, layout: Layout, out: &mut dyn Write) -> io::Result<()> {
        match layout.format {
            Format::Text => text::write(self, layout, out),
            Format::Json => json::write(self, layout.digits, out),
            Format::Csv => csv::write(self, layout.digits, out),
            Format::Markdown => markdown::write(self, layout.digits, out),
            Format::Latex => latex::write(self, layout.digits, out),
        }
    }

    /// Drops every part but the table `name`, which is then shown whole in any format.
    pub(crate) fn keep_only(&mut self, name: &str) -> Result<()> {
        let names: Vec<&'static str> = self.data_tables().map(|table| table.name).collect();
        self.main_table = names
            .iter()
            .find(|known| **known == name)
            .ok_or_else(|| unknown_table(name, &names))?;
        self.parts.retain_mut(|part| match part {
            Part::Table(table) if table.name == name && table.audience != Audience::Readers => {
                table.audience = Audience::Everyone;
                table.highlights = None;
                true
            }
            _ => false,
        });
        Ok(())
    }

    /// Lets `context` watch and stop the writing of the tables.
    pub(crate) fn put_under(&mut self, context: &Context) {
        for part in &mut self.parts {
            if let Part::Table(table) = part {
                table.context = context.clone();
            }
        }
    }

    /// Gives every column the decimals that the user asked for.
    pub(crate) fn drop_own_rounding(&mut self) {
        for part in &mut self.parts {
            let Part::Table(table) = part else { continue };
            let rounded = table
                .columns
                .iter_mut()
                .filter(|column| matches!(column.style, Style::Rounded(_)));
            rounded.for_each(|column| column.style = Style::Estimate);
        }
    }

    fn data_tables(&self) -> impl Iterator<Item = &Table<'a>> {
        self.parts.iter().filter_map(|part| match part {
            Part::Table(table) if table.audience != Audience::Readers => Some(table),
            _ => None,
        })
    }

    pub(crate) fn parts_for_readers(&self) -> impl Iterator<Item = &Part<'a>> {
        let is_for_programs = |part: &&Part| matches!(part, Part::Table(table) if table.audience == Audience::Programs);
        self.parts.iter().filter(move |part| !is_for_programs(part))
    }
}

pub(crate) fn unknown_table(name: &str, names: &[&str]) -> Error {
    Error::Input(format!(
        "there is no table {}; the tables are {}",
        quoted(name),
        names.join(", ")
    ))
}
