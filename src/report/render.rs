//! The choice of a renderer.

use std::io::{self, Write};

use super::contents::Report;
use super::layout::{Format, Layout};
use super::{csv, json, latex, markdown, text};

impl Report<'_> {
    pub(crate) fn write(&self, layout: Layout, out: &mut dyn Write) -> io::Result<()> {
        match layout.format {
            Format::Text => text::write(self, layout, out),
            Format::Json => json::write(self, layout.digits, out),
            Format::Csv => csv::write(self, layout.digits, out),
            Format::Markdown => markdown::write(self, layout.digits, out),
            Format::Latex => latex::write(self, layout.digits, out),
        }
    }
}
