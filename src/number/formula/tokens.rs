//! Splitting a formula's text into numbers, names and symbols.

use rug::{Integer, Rational};

use super::errors::{mistake, past_limit};
use crate::number::decimal::scale_of_ten;
use crate::runtime::error::{Result, quoted};

const MOST_TOKENS: usize = 2000;
const MOST_DECIMAL_EXPONENT: i64 = 1_000_000;

/// Each spelling, longest first among those that start alike, and the symbol that it stands for.
#[rustfmt::skip]
const SYMBOLS: [(&str, &str); 27] = [
    ("**", "^"), ("^", "^"), ("*", "*"), ("×", "*"), ("·", "*"), ("/", "/"), ("+", "+"),
    ("-", "-"), ("−", "-"), ("(", "("), (")", ")"), ("==", "=="), ("=", "=="), ("!=", "!="),
    ("≠", "!="), ("<=", "<="), ("≤", "<="), ("<", "<"), (">=", ">="), ("≥", ">="), (">", ">"),
    ("~", "~"), ("≈", "~"), ("∞", "inf"), ("÷", "/"), ("{", "("), ("}", ")"),
];
const KEYWORDS: [&str; 5] = ["and", "or", "not", "abs", "inf"];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Word {
    /// The value, and the exponent of ten of its last digit.
    Number(Rational, i64),
    Name(String),
    Symbol(&'static str),
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) word: Word,
}

pub(super) fn split(text: &str, names: &[String]) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        if first.is_whitespace() {
            start += first.len_utf8();
            continue;
        }
        if tokens.len() == MOST_TOKENS {
            let why = format!("a formula has at most {MOST_TOKENS} numbers, names and signs");
            return Err(past_limit(text, start, &why));
        }
        let after_point = rest.strip_prefix('.').unwrap_or(rest);
        let symbol = SYMBOLS
            .iter()
            .find(|(spelling, _)| rest.starts_with(spelling));
        let (length, word) = if after_point.starts_with(|c: char| c.is_ascii_digit()) {
            number(text, start)?
        } else if let Some((spelling, symbol)) = symbol {
            (spelling.len(), Word::Symbol(symbol))
        } else if is_name_part(first) {
            name(text, start, names)?
        } else {
            let why = format!("{} has no meaning in a formula", quoted(&first.to_string()));
            return Err(mistake(text, start, &why));
        };
        tokens.push(Token {
            start,
            end: start + length,
            word,
        });
        start += length;
    }
    Ok(tokens)
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.')
}

/// Whether `name` may be declared: a letter, then letters, digits and `_`, and no keyword.
pub(crate) fn is_plain_name(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !KEYWORDS.contains(&name)
}

fn leading_digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

/// `12`, `0.5`, `.5` or `1.5e-3`
fn number(text: &str, start: usize) -> Result<(usize, Word)> {
    let whole = leading_digits(&text[start..]);
    let mut end = start + whole.len();
    let decimals = text[end..].strip_prefix('.').map_or("", leading_digits);
    if !decimals.is_empty() {
        end += 1 + decimals.len();
    }
    let mut exponent = 0;
    if let Some(signed) = text[end..].strip_prefix(['e', 'E']) {
        let sign = usize::from(signed.starts_with(['+', '-']));
        let digits = leading_digits(&signed[sign..]).len();
        if digits > 0 {
            let allowed = -MOST_DECIMAL_EXPONENT..=MOST_DECIMAL_EXPONENT;
            exponent = match signed[..sign + digits].parse() {
                Ok(value) if allowed.contains(&value) => value,
                _ => {
                    let why = format!("an exponent of ten is at most {MOST_DECIMAL_EXPONENT}");
                    return Err(past_limit(text, end, &why));
                }
            };
            end += 1 + sign + digits;
        }
    }
    let unit = exponent - decimals.len() as i64;
    let mantissa: Integer = format!("{whole}{decimals}")
        .parse()
        .expect("these are digits");
    Ok((
        end - start,
        Word::Number(scale_of_ten(unit) * mantissa, unit),
    ))
}

/// The longest known name or keyword at `start`, with its index in square brackets.
fn name(text: &str, start: usize, names: &[String]) -> Result<(usize, Word)> {
    let rest = &text[start..];
    let known = names.iter().map(String::as_str).chain(KEYWORDS);
    let fitting = known.filter(|name| rest.starts_with(name));
    let Some(longest) = fitting.max_by_key(|name| name.len()) else {
        // A known name may have been read off the front of the word, so the error names all of it.
        let before = text[..start].trim_end_matches(|c: char| c.is_alphabetic() || c == '_');
        let after = rest.trim_start_matches(is_name_part);
        let unknown = &text[before.len()..text.len() - after.len()];
        let mend = suggestion(unknown, names);
        let why = format!("{} is not a known name; {mend}", quoted(unknown));
        return Err(mistake(text, before.len(), &why));
    };
    if let Some(keyword) = KEYWORDS.iter().find(|keyword| **keyword == longest) {
        return Ok((keyword.len(), Word::Symbol(keyword)));
    }
    let mut length = longest.len();
    if rest[length..].starts_with('[') {
        let close = rest
            .find(']')
            .ok_or_else(|| mistake(text, start + length, "this [ is never closed"))?;
        length = close + 1;
    }
    Ok((length, Word::Name(rest[..length].into())))
}

/// What to write in place of an unknown name.
pub(crate) fn suggestion(unknown: &str, names: &[String]) -> String {
    let distance = |name: &&String| strsim::damerau_levenshtein(unknown, name);
    match names.iter().min_by_key(distance) {
        Some(nearest) if (1..=unknown.chars().count() / 3).contains(&distance(&nearest)) => {
            format!("did you mean {nearest}?")
        }
        Some(_) => format!("the names are {}", names.join(", ")),
        None => "write a number".into(),
    }
}
