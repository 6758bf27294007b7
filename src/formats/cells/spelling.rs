//! What other systems write around and between numbers, put into one plain spelling.

use std::borrow::Cow;
use std::sync::OnceLock;

use regex_lite::Regex;

use crate::number::Literal;

/// Text that each match holds, the pattern, and its replacement. None adds or removes a line break.
const REWRITES: [(&str, &str, &str); 20] = [
    // Markdown's emphasis and code, and inline mathematics.
    ("**", r"(?m)(^|\|) *\*\*([^*|\n]+)\*\*", "$1$2"),
    ("`", r"`([^`|\n,]+)` *\|", "$1|"),
    ("$", r"(?m)(^|[|&]) *\$([^$|&\n]*)\$", "$1$2"),
    // LaTeX. An environment becomes a pair of brackets, and a row ends in a semicolon.
    ("%", r"(?m)^ *%.*$", ""),
    (r"\\", r"\\\\(\[[^\]\n]*\])?", ";"),
    (r"\cr", r"\\cr\b", ";"),
    (
        r"\begin",
        r"\\begin\{[A-Za-z*]+\}(\[[a-z!]*\])?(\{([lcr| ]|@\{\}|\*\{\d+\}\{[lcr|]+\})+\})?",
        "[",
    ),
    (r"\end", r"\\end\{[A-Za-z*]+\}", "]"),
    (
        "\\",
        r"\\(text\w*|math\w+|operatorname)\{([^{}\n]*)\}",
        "$2",
    ),
    (
        "\\",
        r"\\(left|right|hline|\w+rule|displaystyle|q?quad)\b|\\[,;:! \[\]]",
        " ",
    ),
    ("{,}", r"\{,\}", "."),
    ("^{", r"\^\{([^{}\n]*)\}", "^($1)"),
    (r"\cdot", r"\\cdot\b", "*"),
    (
        "frac",
        r"\\(?:[dtcs]|nice)?frac *(?:\{([^{}\n]*)\}|(\w)) *(?:\{([^{}\n]*)\}|(\w))",
        "($1$2)/($3$4)",
    ),
    ("\\", r"\\([%$_#])", "$1"),
    // Python, SymPy, Sage and Mathematica.
    (
        ",",
        r"\b(?:\w+\.)?(?:Fraction|Rational|QQ)[(\[] *(-?\d+) *, *(\d+) *[)\]]",
        "$1/$2",
    ),
    (
        "(",
        r"\b(?:\w+\.)?(?:S|Integer|Fraction|Rational|float\d*|int\d*)\('?([-\d./e]+)'?\)",
        "($1)",
    ),
    ("**", r"\*\*", "^"),
    ("`", r"([\d.])`[\d.]*", "$1"),
    ("*^", r"\*\^", "e"),
];

/// The pieces of tall brackets, as SymPy draws them.
const TALL_OPENERS: [char; 6] = ['⎡', '⎢', '⎣', '⎛', '⎜', '⎝'];
const TALL_CLOSERS: [char; 6] = ['⎤', '⎥', '⎦', '⎞', '⎟', '⎠'];

/// `text` with the same lines, and with plain numbers and brackets.
pub(in crate::formats) fn plain(text: &str) -> Cow<'_, str> {
    static PATTERNS: [OnceLock<Regex>; REWRITES.len()] =
        [const { OnceLock::new() }; REWRITES.len()];
    let mut text = Cow::Borrowed(text);
    // Without a bracket, a bar or a backslash it is neither pasted nor Markdown.
    if !text.contains(['(', '[', '{', '|', '\\', '⎡', '⎛']) {
        return text;
    }
    for ((sign, pattern, replacement), compiled) in REWRITES.into_iter().zip(&PATTERNS) {
        if text.contains(sign) {
            let compiled =
                compiled.get_or_init(|| Regex::new(pattern).expect("the pattern is valid"));
            if let Cow::Owned(rewritten) = compiled.replace_all(&text, replacement) {
                text = rewritten.into();
            }
        }
    }
    if text.contains(TALL_OPENERS) {
        text = text
            .replace(TALL_OPENERS, "[")
            .replace(TALL_CLOSERS, "]")
            .into();
    }
    text
}

/// A cell without its quotes, and `(1)/(2)` as `1/2`.
pub(super) fn plain_cell(cell: &str) -> Cow<'_, str> {
    fn inside(part: &str) -> &str {
        let bracketed = part
            .trim()
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'));
        bracketed.unwrap_or(part).trim()
    }
    let cell = cell.trim().trim_matches(['"', '\'']);
    let number = cell.split('/').map(inside).collect::<Vec<_>>().join("/");
    if Literal::is_spelt_by(&number) {
        number.into()
    } else {
        cell.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_system_s_quarter_is_a_plain_number() {
        for (written, expected) in [
            (r"\frac14", "1/4"),
            (r"\dfrac{1}{ 4 }", "1/4"),
            (r"25\%", "25%"),
            ("0{,}25", "0.25"),
            ("sp.Rational(1, 4)", "1/4"),
            ("S(1)/4", "1/4"),
            ("np.float64(0.25)", "0.25"),
            ("2.5`*^-1", "2.5e-1"),
            (r"\frac{1-p}{4}", "(1-p)/(4)"),
            ("2(3)", "2(3)"),
        ] {
            let row = format!("[{written}]");
            let row = plain(&row);
            assert_eq!(plain_cell(&row[1..row.len() - 1]), expected, "{written}");
        }
    }
}
