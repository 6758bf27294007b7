//! A longtable that never runs into the margin.
//!
//! Each column gets a share of the line. Text wraps within its share; a number that does not fit
//! is set beneath its row, in lines of its own, between which the page may break.

use std::io::{self, Write};

use super::cell::{Cell, text_width};
use super::escape;
use crate::report::strings::Printer;
use crate::report::{Row, Style, Table};

/// The digits of `\small` that fit the narrowest line of the standard classes.
const LINE: usize = 72;
/// The space between two columns, in digits.
const GAP: usize = 2;
/// The digits on a line beneath a row.
const LINE_BENEATH: usize = 70;
/// Widths are measured on this many rows at each end.
const SAMPLE: usize = 64;

struct Slot {
    heading: String,
    /// What a number set beneath its row is called.
    label: String,
    style: Style,
    is_beside_decimal: bool,
    least: usize,
    wanted: usize,
    width: usize,
}

pub(super) fn write(table: &Table, digits: usize, out: &mut dyn Write) -> io::Result<()> {
    let (columns, printer) = (&table.columns, Printer::default());
    let cells = |row: &Row| Cell::of_row(columns, row, digits, &printer);
    let mut slots = slots(table);
    let split = SAMPLE.min(table.length);
    for row in table.rows(0..split).chain(table.rows(split.max(table.length.saturating_sub(SAMPLE))..table.length)) {
        slots.iter_mut().zip(cells(&row)).for_each(|(slot, cell)| slot.wanted = slot.wanted.max(cell.width()));
    }
    share_the_line(&mut slots);

    let is_crowded = slots.iter().any(|slot| slot.width < slot.wanted);
    let specification: String = slots.iter().map(Slot::specification).collect();
    let headings: Vec<&str> = slots.iter().map(|slot| slot.heading.as_str()).collect();
    let head = format!("\\toprule\n{}\\\\\n\\midrule", headings.join(" & "));
    writeln!(
        out,
        "\n\\begingroup\\small\\setlength{{\\tabcolsep}}{{0.5em}}\\setlength{{\\LTcapwidth}}{{\\linewidth}}"
    )?;
    if is_crowded {
        writeln!(out, r"\setlength{{\LTleft}}{{0pt}}\setlength{{\LTright}}{{0pt}}")?;
    }
    writeln!(
        out,
        r"\begin{{longtable}}{{@{{{}}}{specification}@{{}}}}",
        if is_crowded { r"\extracolsep{\fill}" } else { "" }
    )?;
    writeln!(
        out,
        "\\caption{{{}}}\\\\\n{head}\n\\endfirsthead\n{head}\n\\endhead\n\\bottomrule\n\\endlastfoot",
        escape::prose(&table.title)
    )?;
    table.stream(0..table.length, |row| row_latex(&slots, &cells(row)), |row| out.write_all(row.as_bytes()))?;
    writeln!(out, "\\end{{longtable}}\n\\endgroup")
}

fn slots(table: &Table) -> Vec<Slot> {
    let mut slots = Vec::new();
    for column in &table.columns {
        let label = escape::prose(&column.heading);
        let slot = |heading: String, plain: &str, is_beside_decimal| {
            let least = text_width(plain);
            Slot {
                heading,
                label: label.clone(),
                style: column.style,
                is_beside_decimal,
                least,
                wanted: least,
                width: least,
            }
        };
        slots.push(slot(label.clone(), &column.heading.to_string(), false));
        if column.style.has_decimal() {
            slots.push(slot("exact".into(), "exact", true));
        }
    }
    slots
}

/// Serves the modest columns first; what is left goes to those that wrap.
fn share_the_line(slots: &mut [Slot]) {
    let mut spare = (LINE + GAP).saturating_sub(slots.iter().map(|slot| slot.least + GAP).sum());
    let mut by_need: Vec<&mut Slot> = slots.iter_mut().collect();
    by_need.sort_by_key(|slot| slot.wanted - slot.least);
    let mut waiting = by_need.len();
    for slot in by_need {
        let need = slot.wanted - slot.least;
        let extra = if need <= spare && slot.style != Style::Label { need } else { need.min(spare / waiting) };
        slot.width += extra;
        spare -= extra;
        waiting -= 1;
    }
}

impl Slot {
    fn wraps(&self) -> bool {
        self.style == Style::Label && self.width < self.wanted
    }

    fn specification(&self) -> String {
        match self.style {
            _ if self.wraps() => format!("p{{{}.{}em}}", self.width / 2, self.width % 2 * 5),
            Style::Label => "l".into(),
            _ if self.is_beside_decimal => "l".into(),
            _ => "r".into(),
        }
    }
}

fn row_latex(slots: &[Slot], cells: &[Cell]) -> String {
    let (mut inside, mut beneath) = (Vec::new(), Vec::new());
    for (slot, cell) in slots.iter().zip(cells) {
        if slot.wraps() && matches!(cell, Cell::Text(_)) {
            inside.push(format!(r"\raggedright {}", cell.latex()));
        } else if cell.width() <= slot.width {
            inside.push(cell.latex());
        } else {
            inside.push(r"$\downarrow$".into());
            beneath.push((&slot.label, cell.lines(LINE_BENEATH)));
        }
    }
    let mut lines = vec![inside.join(" & ")];
    let count = slots.len();
    let has_several = slots.iter().filter(|slot| slot.width < slot.wanted && !slot.wraps()).count() > 1;
    for (label, cell_lines) in beneath {
        let label = has_several.then(|| format!(r"\emph{{{label}:}}"));
        let across = |line| format!(r"\multicolumn{{{count}}}{{@{{}}l@{{}}}}{{\rlap{{\footnotesize\quad {line}}}}}");
        lines.extend(label.into_iter().chain(cell_lines).map(across));
    }
    // The first line beneath stays with its row.
    let ending = |index: usize| match (index, lines.len()) {
        (0, 1) => "\\tabularnewline\n",
        (0, _) => "\\tabularnewline*\n",
        _ if index + 1 == lines.len() => "\\tabularnewline[0.5ex]\n",
        _ => "\\tabularnewline[-0.3ex]\n",
    };
    lines.iter().enumerate().flat_map(|(index, line)| [line.as_str(), ending(index)]).collect()
}
