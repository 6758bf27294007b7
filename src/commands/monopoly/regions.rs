//! `monopoly regions`

use crate::commands::boards::{self, Edition};
use crate::commands::driver::{self, Command, Index, Page, Values};
use crate::commands::figures;
use crate::commands::grid::{Cell, Grid};
use crate::games::monopoly::Region;
use crate::number::Value;
use crate::report::figure::Drawing;
use crate::report::{Answer, Column, Row, Style, prose};
use crate::runtime::error::Result;
use crate::runtime::{Context, Notice};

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
    pub(in crate::commands) fn read(self, context: &Context) -> Result<Box<dyn Answer>> {
        let grid = if self.edition.is_empty() {
            Grid::new(&self.squares, &self.dice)?
        } else {
            Grid::of_editions(&self.edition)?
        };
        Ok(driver::answer(
            Regions {
                grid,
                arguments: self,
            },
            context,
        ))
    }
}

pub(in crate::commands) struct Regions {
    arguments: Arguments,
    grid: Grid,
}

const BOARD: Index<Regions, usize> = Index {
    form: "BOARD",
    help: "A size, dice, both as in 1024,2d6, or an edition. One board needs no brackets",
    read: |this, name| this.grid.place(name.whole),
};

impl Command for Regions {
    const NAME: &'static str = "monopoly regions";

    fn values(values: &mut Values<Self>) {
        for region in Region::ALL {
            let help = format!("The long-run share of {}", region.name());
            values
                .indexed(region.name(), BOARD, help, move |this, &board| {
                    this.grid.cells[board].share(region)
                })
                .certified(move |this, &board, certificate| {
                    this.grid.cells[board].certify_share(region, certificate)
                });
        }
    }

    fn headline(&self) -> Result<Vec<String>> {
        // The boards are solved in parallel, before their values are asked for one by one.
        self.grid.map(|cell| cell.share(Region::Upper))?;
        let mut names = Vec::new();
        for cell in &self.grid.cells {
            names.extend(Region::ALL.map(|region| self.grid.name(region.name(), cell)));
        }
        Ok(names)
    }

    fn report<'a>(&'a self, page: &mut Page<'a>) -> Result<()> {
        page.begin(
            prose!("Monopoly's corner model: the three regions"),
            "regions",
        );
        let mut columns = vec![
            Column::new("squares", Style::Count),
            Column::new("dice", Style::Label),
            Column::new("upper", Style::Number),
            Column::new("jail", Style::Fraction),
            Column::new("lower", Style::Decimal),
        ];
        let Arguments {
            squares,
            dice,
            edition,
        } = &self.arguments;
        if edition.is_empty() {
            page.parameter("squares", squares.join(" "));
            page.parameter("dice", dice.join(" "));
        } else {
            let names = Vec::from_iter(edition.iter().map(|edition| format!("{edition:?}")));
            page.parameter("edition", names.join(" ").to_lowercase());
            columns.insert(0, Column::new("edition", Style::Label));
        }
        page.paragraph(boards::model_in_words());
        let title = prose!("Long-run shares of the time");
        page.table("regions", title, columns, || self.grid.map(row))
    }

    fn notices(&self) -> Vec<Notice> {
        Notice::each(self.grid.notices())
    }

    fn figure(&self) -> Result<Drawing> {
        figures::shares(&self.grid)
    }
}

fn row(cell: &Cell) -> Result<Row> {
    let mut row = Row::new();
    if let Some(edition) = cell.edition {
        row.push(Value::text(format!("{edition:?}")));
    }
    row.push(Value::whole(cell.board.squares()));
    row.push(Value::text(cell.board.dice()));
    for region in Region::ALL {
        row.push(cell.share(region)?);
    }
    Ok(row)
}
