//! The terms of a sequence: in a list, or in a file with a term a line and perhaps its index.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

use rug::{Integer, Rational};

use super::cells::{Cell, Grid, Row};
use super::options::Mark;
use super::source::Source;
use super::text::rational;
use crate::guess::Sequence;
use crate::number::formula::{Formula, split_outside_brackets};
use crate::runtime::error::{Error, Result, quoted};
use crate::runtime::{Context, Notice, Remedy};

const FORM: &str = "every line must have one term, or else every line an index and a term";
const EXACT_DECIMALS: &str = "the decimals are taken as exact, so rounded terms will fit nothing";

impl Sequence {
    /// Reads a file with a term a line, or an index and a term as in a b-file of the OEIS or a CSV
    /// of two columns. Terms without indices start at `first`, or else at 1. It also returns the
    /// notices to show to whoever relies on the sequence.
    ///
    /// # Errors
    /// The file cannot be read or is not of that form, or it has indices and `first` is given.
    pub fn open(
        path: impl AsRef<Path>,
        first: Option<&Integer>,
        context: &Context,
    ) -> Result<(Self, Vec<Notice>)> {
        open(path.as_ref(), None, None, first, context)
    }
}

/// The 024 of 1,024 is no term.
fn refuse_group(text: &str) -> Result<()> {
    if text.len() == 3 && text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit()) {
        let why = format!(
            "{} looks like a group of digits; write each number without commas",
            quoted(text)
        );
        return Err(Error::input(why));
    }
    Ok(())
}

fn counted_from(first: Option<&Integer>, terms: Vec<Rational>) -> Result<Sequence> {
    Sequence::new(first.unwrap_or(Integer::ONE), terms)
}

/// Numbers or formulas without names, between commas or else spaces. Dots may end the list.
pub(crate) fn of_list(list: &str, first: Option<&Integer>) -> Result<(Sequence, Vec<Notice>)> {
    let list = list.trim();
    let list = list
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .unwrap_or(list);
    let list = list
        .trim_end_matches(['.', '…'])
        .trim_end()
        .trim_end_matches(',');
    let items = match list.contains(',') {
        true => split_outside_brackets(list, ","),
        false => list.split_whitespace().collect(),
    };
    let mut terms = Vec::new();
    for (place, item) in items.into_iter().enumerate() {
        let read = refuse_group(item.trim()).and_then(|()| Formula::constant(item));
        terms.push(read.map_err(|error| error.within(&format!("term {}", place + 1)))?);
    }
    Ok((
        counted_from(first, terms)?,
        Notice::each(list.contains('.').then(|| EXACT_DECIMALS.to_owned())),
    ))
}

pub(crate) fn open(
    path: &Path,
    sheet: Option<&str>,
    mark: Option<Mark>,
    first: Option<&Integer>,
    context: &Context,
) -> Result<(Sequence, Vec<Notice>)> {
    read(&Source::open_sheet(path, sheet, context)?, mark, first)
}

pub(crate) fn read(
    source: &Source,
    mark: Option<Mark>,
    first: Option<&Integer>,
) -> Result<(Sequence, Vec<Notice>)> {
    let grid = Grid::of_numbers(source, mark, &[])?;
    // Titles and headings start with a word. A mistyped term does not, and must not be skipped.
    let is_heading = |row: &&Row| row.filled().next().is_some_and(|(_, text)| is_word(text));
    let mut count = grid.rows.iter().take_while(is_heading).count();
    // Titles stand above headings, so `about 3` right below a heading is a term too.
    if let [.., above, last] = &grid.rows[..count]
        && last.place.line == above.place.line + 1
        && has_number(last)
        && !has_number(above)
    {
        count -= 1;
    }
    let (headings, rows) = grid.rows.split_at(count);
    let mut notices = grid.notices.clone();
    let has_digit = |row: &&Row| {
        row.texts()
            .any(|text| text.contains(|c: char| c.is_ascii_digit()))
    };
    notices.extend(
        headings
            .iter()
            .filter(has_digit)
            .map(|row| row.skipped("a title").into()),
    );

    let columns = columns_of_numbers(headings.last().filter(|_| !grid.is_spaced), rows);
    let (mut lines, mut has_decimals) = (Vec::new(), false);
    for row in rows {
        source.context.poll()?;
        let mut numbers = Vec::new();
        for &column in &columns {
            let text = number_in(row, column, &grid)?;
            let number = rational(&text).map_err(|error| row.place.locate(error))?;
            has_decimals |=
                text.contains(['e', 'E']) || (text.contains('.') && !number.is_integer());
            numbers.push(number);
        }
        lines.push(numbers);
    }
    notices.extend(has_decimals.then(|| EXACT_DECIMALS.to_owned().into()));

    let sequence = match (&columns[..], first) {
        ([_, _], Some(_)) => {
            Err(Error::input("the terms have their own indices").with(Remedy::leave_out("first")))
        }
        (&[first, second], None) => {
            // Between spaces, a title with another number of words is no heading.
            let heading = headings
                .last()
                .filter(|row| !grid.is_spaced || row.width() == rows[0].width());
            of_pairs(&lines, heading, [first, second])
        }
        ([_, _, _, ..], _) if rows.len() > 1 => return Err(rows[0].place.mistake(FORM)),
        _ => {
            let terms = counted_from(first, lines.concat());
            let terms = terms.map_err(|error| error.within(&source.name))?;
            let sequence = without_indices(terms, source, headings.last(), rows, &mut notices)?;
            return Ok((sequence, notices));
        }
    };
    Ok((
        sequence.map_err(|error| error.within(&source.name))?,
        notices,
    ))
}

/// All but those that are unused, that hold only remarks, or that repeat a table's values as
/// decimals.
fn columns_of_numbers(heading: Option<&Row>, rows: &[Row]) -> Vec<usize> {
    let title = |column: usize| heading.map_or("", |row| row.text(column));
    let is_wanted = |&column: &usize| {
        let is_unused =
            title(column).is_empty() && rows.iter().all(|row| row.cell(column) == Cell::Empty);
        // Values that are not exact are words too, but have numbers as their decimals.
        let has_decimals = title(column + 1) == format!("{}-decimal", title(column));
        let shown = column + usize::from(has_decimals);
        let is_remark = rows.len() > 1 && rows.iter().all(|row| is_word(row.text(shown)));
        !is_unused && !is_remark && !title(column).ends_with("-decimal")
    };
    (0..rows.iter().map(Row::len).max().unwrap_or(0))
        .filter(is_wanted)
        .collect()
}

fn number_in<'r>(row: &'r Row, column: usize, grid: &Grid) -> Result<Cow<'r, str>> {
    match row.cell(column) {
        Cell::Number => refuse_group(row.text(column)).map_err(|error| row.place.locate(error))?,
        Cell::Empty => return Err(row.place.mistake(FORM)),
        _ => {
            return Err(row
                .place
                .mistake(format!("{} is not a number", quoted(row.text(column)))));
        }
    }
    grid.number(row, column)
}

/// What a column's heading says of it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Role {
    Term,
    Unknown,
    Index,
}

impl Role {
    fn of(heading: &Row, column: usize) -> Self {
        let title = heading.text(column).to_lowercase();
        // In markovq's own CSV, only values have decimals beside them.
        let decimals = format!("{}-decimal", heading.text(column));
        match title.as_str() {
            _ if heading.texts().any(|other| other == decimals) => Self::Term,
            "n" | "k" | "i" | "index" => Self::Index,
            "value" | "values" | "term" | "terms" | "result" | "y" => Self::Term,
            _ if ["(n)", "[n]", "_n"].iter().any(|end| title.ends_with(end)) => Self::Term,
            _ => Self::Unknown,
        }
    }
}

/// How much a column's numbers look like indices.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Spacing {
    Irregular,
    /// Distinct whole numbers.
    Whole,
    Even,
    Consecutive,
}

impl Spacing {
    fn of(lines: &[Vec<Rational>], column: usize) -> Self {
        let mut numbers = Vec::from_iter(lines.iter().map(|line| &line[column]));
        numbers.sort();
        let gaps = Vec::from_iter(numbers.windows(2).map(|pair| pair[1].clone() - pair[0]));
        let is_whole = numbers.iter().all(|number| number.is_integer());
        match gaps.iter().min() {
            Some(least) if least.is_zero() => Self::Irregular,
            Some(least) if gaps.iter().all(|gap| gap == least) => match is_whole && *least == 1 {
                true => Self::Consecutive,
                false => Self::Even,
            },
            _ if is_whole => Self::Whole,
            _ => Self::Irregular,
        }
    }
}

/// A guess from the wrong column would be the inverse function, so what is in doubt is refused.
fn of_pairs(
    lines: &[Vec<Rational>],
    heading: Option<&Row>,
    columns: [usize; 2],
) -> Result<Sequence> {
    let [first, second] = [0, 1].map(|column| Spacing::of(lines, column));
    let roles = heading.map(|row| columns.map(|column| Role::of(row, column)));
    let index = match roles {
        Some([Role::Term, Role::Index]) => Some(1),
        Some([left, right]) if left > right => Some(0),
        // One heading alone can mislead: a count is often headed n.
        Some([left, right]) if left < right => (second > first).then_some(1),
        Some(_) => (first > second).then_some(0),
        // The index comes first, as in a b-file.
        None => (first >= second || second < Spacing::Even).then_some(0),
    };
    // Fewer lines show no spacing, and nothing can be guessed from them.
    let Some(index) = index.or((lines.len() < 3).then_some(0)) else {
        let doubt = match heading.map(|row| columns.map(|column| quoted(row.text(column)))) {
            Some([left, right]) => {
                format!("either of the columns {left} and {right} may be the index")
            }
            None => "the second column looks like the index".into(),
        };
        let why = format!("{doubt}; head the index n and the terms value");
        return Err(Error::input(why));
    };
    Sequence::of_pairs(lines.iter().map(|pair| (&pair[index], &pair[1 - index])))
}

/// Terms without indices, where a lost one would shift all those after it. So a spreadsheet's error
/// is not taken for a comment, and an empty line is heeded unless all the terms are so spaced.
fn without_indices(
    mut sequence: Sequence,
    source: &Source,
    heading: Option<&Row>,
    rows: &[Row],
    notices: &mut Vec<Notice>,
) -> Result<Sequence> {
    let mut empty = BTreeSet::new();
    for (line, text) in (1..).zip(source.text.lines().map(str::trim)) {
        if ["#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"].contains(&text) {
            return Err(
                Error::input(format!("{} is not a number", quoted(text))).at(&source.name, line)
            );
        }
        if !text.contains(|c: char| c.is_alphanumeric() || c == '#') {
            empty.insert(line);
        }
    }
    let between = |above: &Row, below: &Row| empty.range(above.place.line..below.place.line);
    let gaps = || rows.windows(2).map(|pair| between(&pair[0], &pair[1]));
    let usual = gaps().map(Iterator::count).min().unwrap_or(0);
    let doubt = |line: u32| {
        let why = "a term may be missing here; remove the empty line, or give each term its index";
        Error::input(why).at(&source.name, line)
    };
    // An empty line is usual below a title, but below a column's heading it may be the first term.
    let is_one_word = |row: &&Row| row.width() == 1 && !row.texts().any(|text| text.contains(' '));
    if let Some((heading, row)) = heading.filter(is_one_word).zip(rows.first())
        && let Some(&line) = between(heading, row).nth(usual)
    {
        return Err(doubt(line));
    }
    if let Some(&line) = gaps().find_map(|mut gap| gap.nth(usual)) {
        let name = &source.name;
        notices.push(format!("line {line} of {name} has no term, and is not counted").into());
        sequence.possible_gap = Some(doubt(line));
    }
    Ok(sequence)
}

fn has_number(row: &Row) -> bool {
    let mut words = row.texts().flat_map(str::split_whitespace);
    words.any(|word| rational(word).is_ok())
}

/// Whether `text` starts as a word does, and is none that stands for a missing number.
fn is_word(text: &str) -> bool {
    let stands_for_number = ["inf", "infinity", "nan", "na", "n/a", "null", "none"]
        .contains(&text.to_lowercase().as_str());
    text.starts_with(|first: char| first.is_alphabetic() || "%*=".contains(first))
        && !stands_for_number
}
