//! How a report is to be printed.

/// The decimals shown when `--digits` is not given.
pub(crate) const USUAL_DIGITS: usize = 9;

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
