//! Sentences with mathematics in them.

use std::fmt;

/// Words and formulas. Both are plain Unicode; only the LaTeX renderer tells them apart.
#[derive(Clone, Debug, Default)]
pub(crate) struct Prose {
    pub(super) spans: Vec<Span>,
}

#[derive(Clone, Debug)]
pub(super) struct Span {
    pub(super) is_math: bool,
    pub(super) text: String,
}

/// `prose!("The limit is ${}$ for {}.", limit, dice)`
macro_rules! prose {
    ($template:expr $(, $argument:expr)* $(,)?) => {
        $crate::report::Prose::new($template, &[$($argument.to_string()),*])
    };
}
pub(crate) use prose;

impl Prose {
    /// In `template`, `$` encloses mathematics and `{}` takes the next argument. Arguments are
    /// never read as markup, so they may be users' text.
    pub(crate) fn new(template: &'static str, arguments: &[String]) -> Self {
        let mut arguments = arguments.iter();
        let span = |(index, part): (usize, &str)| {
            let mut pieces = part.split("{}");
            let mut text = String::from(pieces.next().unwrap_or_default());
            for piece in pieces {
                text += arguments.next().expect("each {} has its argument");
                text += piece;
            }
            Span { is_math: index % 2 == 1, text }
        };
        Self { spans: template.split('$').enumerate().map(span).collect() }
    }
}

impl fmt::Display for Prose {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spans.iter().try_for_each(|span| out.write_str(&span.text))
    }
}
