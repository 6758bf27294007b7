//! `monopoly regions`

use super::boards::{self, Edition};
use super::figures;
use super::grid::{Cell, Grid};
use crate::certificate::{Certificate, Citation};
use crate::games::monopoly::Region;
use crate::number::Value;
use crate::report::figure::Drawing;
use crate::report::{
    Answer, Column, Part, Report, Row, Style, Table, prose, split_name, unknown_name,
};
use crate::runtime::Notice;
use crate::runtime::error::Result;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Board sizes: 40, 2^14, 10^18, 2^6..2^14 (by exponent) or 40..400 (every multiple of 4)
    #[arg(long, value_name = "N", num_args = 1.., default_value = "40", allow_negative_numbers = true)]
    squares: Vec<String>,
    /// Dice: 2d6, d20+d4, d{1,1,2,3} or d{1:7,3:2,6}
    #[arg(long, value_name = "D", num_args = 1.., default_value = "2d6")]
    dice: Vec<String>,
    /// Published boards, in place of --squares and --dice
    #[arg(long, value_name = "NAME", num_args = 1.., ignore_case = true, conflicts_with_all = ["squares", "dice"])]
    edition: Vec<Edition>,
}

impl Arguments {
    pub(super) fn read(self) -> Result<RegionTable> {
        let grid = if self.edition.is_empty() {
            Grid::new(&self.squares, &self.dice)
        } else {
            Grid::of_editions(&self.edition)
        }?;
        Ok(RegionTable {
            grid,
            arguments: self,
        })
    }
}

pub(super) struct RegionTable {
    arguments: Arguments,
    grid: Grid,
}

impl RegionTable {
    fn locate(&self, name: &str) -> Result<(Region, &Cell)> {
        let region =
            Region::named(split_name(name).0).ok_or_else(|| unknown_name(name, &self.stems()))?;
        Ok((region, self.grid.locate(name, false)?))
    }

    fn row(cell: &Cell) -> Result<Row> {
        let mut row: Row = cell
            .edition
            .map(|edition| Value::text(format!("{edition:?}")))
            .into_iter()
            .collect();
        row.extend([
            Value::whole(cell.board.squares()),
            Value::text(cell.board.dice()),
        ]);
        for region in Region::ALL {
            row.push(cell.share(region)?);
        }
        Ok(row)
    }
}

impl Answer for RegionTable {
    fn stems(&self) -> Vec<String> {
        Region::ALL.map(|region| region.name().into()).to_vec()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.locate(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        let (region, cell) = self.locate(name)?;
        cell.share(region)
    }

    fn notices(&self) -> Vec<Notice> {
        Notice::each(self.grid.notices())
    }

    fn report(&self) -> Result<Report<'_>> {
        let rows = self.grid.map(Self::row)?;
        let mut values = Vec::new();
        for cell in &self.grid.cells {
            for region in Region::ALL {
                values.push((self.grid.name(region.name(), cell), cell.share(region)?));
            }
        }
        let Arguments {
            squares,
            dice,
            edition,
        } = &self.arguments;
        let mut columns = vec![
            Column::new("squares", Style::Count),
            Column::new("dice", Style::Label),
            Column::new("upper", Style::Number),
            Column::new("jail", Style::Fraction),
            Column::new("lower", Style::Decimal),
        ];
        let mut parameters = vec![("squares", squares.join(" ")), ("dice", dice.join(" "))];
        if !edition.is_empty() {
            columns.insert(0, Column::new("edition", Style::Label));
            let names: Vec<String> = edition
                .iter()
                .map(|edition| format!("{edition:?}").to_lowercase())
                .collect();
            parameters = vec![("edition", names.join(" "))];
        }
        Ok(Report {
            command: "monopoly regions",
            title: prose!("Monopoly's corner model: the three regions"),
            parameters,
            values,
            parts: vec![
                Part::Paragraph(boards::model_in_words()),
                Part::Table(Table::new(
                    "regions",
                    prose!("Long-run shares of the time"),
                    columns,
                    rows,
                )),
            ],
            main_table: "regions",
        })
    }

    fn figure(&self) -> Result<Drawing> {
        figures::shares(&self.grid)
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        self.grid.map(Self::row)?;
        for cell in &self.grid.cells {
            for region in Region::ALL {
                cell.certify_share(region, certificate)?;
            }
        }
        Ok(())
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        let (region, cell) = self.locate(name)?;
        cell.certify_share(region, certificate).map(Some)
    }
}
