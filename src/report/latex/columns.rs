//! Sharing the line among a table's columns. Widths are counted in digits.

use super::cell::{Cell, stacked, text_width};
use super::escape;
use crate::report::{Column, Style};

/// The digits of `\small` that fit the narrowest line of the standard classes.
const LINE: usize = 70;
/// The space between two columns.
const GAP: usize = 2;
/// The width of the word that stands for a listed number.
const LEAST_WIDTH: usize = 6;

/// A column on the page. A number with a decimal has two.
pub(super) struct Slot {
    /// What its numbers are called in the list after the table.
    pub(super) label: String,
    /// Left out of the table, because the decimal beside it can stand for it.
    pub(super) is_listed: bool,
    heading: String,
    heading_width: usize,
    is_text: bool,
    is_beside_decimal: bool,
    is_stacked: bool,
    width: usize,
    /// The widths below which the heading cannot go, and at which the cells are whole.
    least: usize,
    stacked: usize,
    inline: usize,
}

pub(super) fn plan(columns: &[Column], sample: &[Vec<Cell>]) -> Vec<Slot> {
    let mut slots: Vec<Slot> = Vec::new();
    for column in columns {
        let label = escape::prose(&column.heading);
        let exact = column
            .style
            .has_fraction_for_readers()
            .then(|| ("exact".to_string(), "exact".to_string(), true));
        for (heading, plain, is_beside_decimal) in
            [(label.clone(), column.heading.to_string(), false)]
                .into_iter()
                .chain(exact)
        {
            let widest = |width: fn(&Cell) -> usize| {
                sample
                    .iter()
                    .map(|row| width(&row[slots.len()]))
                    .max()
                    .unwrap_or(0)
            };
            let (stacked, inline) = (widest(Cell::stacked_width), widest(Cell::width));
            let least = plain
                .split(' ')
                .map(text_width)
                .chain([inline.min(LEAST_WIDTH)])
                .max()
                .unwrap_or(0);
            slots.push(Slot {
                label: label.clone(),
                is_listed: false,
                heading,
                heading_width: text_width(&plain),
                is_text: column.style == Style::Label,
                is_beside_decimal,
                is_stacked: false,
                width: least,
                least,
                stacked: stacked.max(least),
                inline: inline.max(least),
            });
        }
    }
    let used = |slots: &[Slot], width: fn(&Slot) -> usize| {
        slots
            .iter()
            .filter(|slot| !slot.is_listed)
            .map(|slot| width(slot) + GAP)
            .sum::<usize>()
    };
    // Text can wrap, so it counts for a few words at most.
    let needed = |slot: &Slot| {
        if slot.is_text {
            slot.stacked.min(slot.least.max(16))
        } else {
            slot.stacked
        }
    };
    if used(&slots, needed) > LINE + GAP {
        slots
            .iter_mut()
            .for_each(|slot| slot.is_listed = slot.is_beside_decimal && slot.stacked > 12);
    }

    // Each round serves the modest columns first: numbers, text, headings, and last a/b for a stack.
    let mut spare = (LINE + GAP).saturating_sub(used(&slots, |slot| slot.width));
    let wishes: [fn(&Slot) -> usize; 4] = [
        needed,
        |slot| slot.stacked,
        |slot| slot.heading_width,
        |slot| slot.inline,
    ];
    for wish in wishes {
        let mut waiting: Vec<&mut Slot> = slots
            .iter_mut()
            .filter(|slot| !slot.is_listed && wish(slot) > slot.width)
            .collect();
        waiting.sort_by_key(|slot| wish(slot) - slot.width);
        for slot in waiting {
            let need = wish(slot) - slot.width;
            let granted = if need <= spare || slot.is_text {
                need.min(spare)
            } else {
                0
            };
            slot.width += granted;
            spare -= granted;
        }
    }
    slots
        .iter_mut()
        .for_each(|slot| slot.is_stacked = !slot.is_text && slot.width < slot.inline);
    slots
}

impl Slot {
    fn wraps(&self) -> bool {
        self.is_text && self.width < self.inline
    }

    fn measure(&self) -> String {
        format!("{}.{}em", self.width / 2, self.width % 2 * 5)
    }

    pub(super) fn specification(&self) -> String {
        match self {
            _ if self.wraps() => format!("p{{{}}}", self.measure()),
            Self { is_text: true, .. } => "l".into(),
            Self {
                is_stacked: true,
                is_beside_decimal: true,
                ..
            } => "c".into(),
            _ => "r".into(),
        }
    }

    pub(super) fn heading(&self) -> String {
        if self.heading_width <= self.width {
            return self.heading.clone();
        }
        let ragged = if self.is_text {
            "raggedright"
        } else {
            "raggedleft"
        };
        format!(
            r"\parbox[b]{{{}}}{{\{ragged}\strut {}\strut}}",
            self.measure(),
            self.heading
        )
    }

    /// The LaTeX of a cell in this column, or `None` if it belongs in the list.
    pub(super) fn entry(&self, cell: &Cell) -> Option<String> {
        match cell {
            Cell::Text(text) if text.is_empty() => Some(String::new()),
            _ if self.is_listed => None,
            Cell::Text(text) if self.wraps() => Some(format!(
                r"\raggedright {}",
                escape::text_within(text, self.width * 2 / 3)
            )),
            Cell::Fraction(top, bottom)
                if self.is_stacked && cell.stacked_width() <= self.width =>
            {
                let (sign, top) = top
                    .strip_prefix('-')
                    .map_or(("", top.as_str()), |top| ("-", top));
                Some(stacked(sign, top, bottom))
            }
            _ => (cell.width() <= self.width).then(|| cell.latex()),
        }
    }
}
