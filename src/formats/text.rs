//! Turning a file's bytes into text.

use unicode_normalization::UnicodeNormalization;

/// UTF-8, or UTF-16 after a byte-order mark; what is neither is taken as Windows-1252.
pub(crate) fn decode(bytes: Vec<u8>) -> String {
    let bytes = match String::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{feff}') => return text,
        Ok(text) => text.into_bytes(),
        Err(error) => error.into_bytes(),
    };
    encoding_rs::WINDOWS_1252.decode(&bytes).0.into_owned()
}

/// The number, from 1, of the line that holds the byte at `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
}

/// Digits alone, as a number that stops growing at the largest `usize`.
#[inline]
pub(super) fn count(text: &str) -> Option<usize> {
    let append = |value: usize, byte: u8| {
        byte.is_ascii_digit().then(|| {
            value
                .saturating_mul(10)
                .saturating_add(usize::from(byte - b'0'))
        })
    };
    text.bytes()
        .try_fold(0, append)
        .filter(|_| !text.is_empty())
}

/// The words of `text`, where double quotes hold a word with spaces together.
pub(super) fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = Some(text.trim_start()).filter(|rest| !rest.is_empty())?;
        let quoted = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let word;
        (word, text) = quoted
            .or_else(|| text.split_once(char::is_whitespace))
            .unwrap_or((text, ""));
        Some(word)
    })
}

/// A name on one line, with single spaces and with its accents composed.
pub(crate) fn tidy(name: &str) -> Box<str> {
    let parts = name
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join(" ").nfc().collect()
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
pub(crate) fn inert(cell: &str) -> String {
    if cell.trim_start().starts_with(['=', '+', '-', '@', '\'']) {
        format!("'{cell}")
    } else {
        cell.into()
    }
}
