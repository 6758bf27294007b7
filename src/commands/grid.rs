//! A list of corner boards whose regions are computed on demand, for `regions` and `conjecture`.

use std::collections::HashSet;
use std::sync::Arc;

use rayon::prelude::*;
use rug::Rational;

use super::boards::{self, Edition};
use crate::certificate::{Certificate, Citation};
use crate::games::dice::Dice;
use crate::games::monopoly::polynomial::Identity;
use crate::games::monopoly::regions::Route;
use crate::games::monopoly::{Asymptotics, Bound, CornerBoard, Region, Regions};
use crate::linalg::Method;
use crate::number::{Enclosure, Value};
use crate::report::split_name;
use crate::runtime::Cached;
use crate::runtime::error::{Error, Result, quoted};
use crate::runtime::progress::Task;

const MOST_BOARDS: usize = 100_000;

pub(super) struct Grid {
    /// Boards with the same dice are together.
    pub(super) cells: Vec<Cell>,
}

pub(super) struct Cell {
    pub(super) board: CornerBoard,
    pub(super) edition: Option<Edition>,
    /// Shared by the boards that have these dice.
    theorem: Arc<Result<Asymptotics>>,
    exact: Cached<(Regions, Option<Identity>)>,
    bound: Cached<Bound>,
}

impl Grid {
    /// Every size with every dice. What is named twice counts once.
    pub(super) fn new(squares: &[String], dice: &[String]) -> Result<Self> {
        let mut sizes = Vec::new();
        for text in squares {
            sizes.extend(boards::sizes(text)?);
            if sizes.len() * dice.len() > MOST_BOARDS {
                return Err(Error::Limit(format!(
                    "a table has at most {MOST_BOARDS} boards; narrow --squares {}",
                    quoted(text)
                )));
            }
        }
        let (mut sizes_seen, mut dice_seen) = (HashSet::new(), HashSet::new());
        sizes.retain(|size| sizes_seen.insert(size.clone()));
        let mut cells = Vec::new();
        for text in dice {
            let dice: Dice = text.parse()?;
            if dice_seen.insert(dice.to_string()) {
                let theorem = Arc::new(Asymptotics::new(&dice));
                for size in &sizes {
                    cells.push(Cell::new(
                        CornerBoard::new(size, dice.clone())?,
                        None,
                        Arc::clone(&theorem),
                    ));
                }
            }
        }
        Ok(Self { cells })
    }

    pub(super) fn of_editions(editions: &[Edition]) -> Result<Self> {
        let mut cells: Vec<Cell> = Vec::new();
        for &edition in editions {
            let board = edition.board()?;
            let theorem = Arc::new(Asymptotics::new(board.dice()));
            if cells.iter().all(|cell| cell.edition != Some(edition)) {
                cells.push(Cell::new(board, Some(edition), theorem));
            }
        }
        Ok(Self { cells })
    }

    pub(super) fn by_dice(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells
            .chunk_by(|one, other| Arc::ptr_eq(&one.theorem, &other.theorem))
    }

    pub(super) fn notices(&self) -> Vec<String> {
        let mut notices = boards::notices(self.cells.iter().map(|cell| &cell.board));
        if let Some(cell) = self.cells.iter().find(|cell| !cell.is_exact()) {
            let (squares, dice) = (cell.board.squares(), cell.board.dice());
            notices.push(format!(
                "from {squares} squares with {dice} on, upper and lower are enclosed by the theorem, not exact"
            ));
        }
        notices
    }

    /// `work` on every board, in parallel. The first board's error is the one reported.
    pub(super) fn map<T: Send>(&self, work: impl Fn(&Cell) -> Result<T> + Sync) -> Result<Vec<T>> {
        // What cannot fit is refused before the boards that can are begun.
        let mut general = self
            .cells
            .iter()
            .filter(|cell| matches!(cell.board.route(), Route::GeneralSolver));
        general.try_for_each(|cell| cell.board.require_room_for_shares())?;
        let task = Task::start("boards", Some(self.cells.len()));
        let results: Vec<Result<T>> = self
            .cells
            .par_iter()
            .with_max_len(1)
            .map(&work)
            .inspect(|_| drop(task.advance(1)))
            .collect();
        results.into_iter().collect()
    }

    /// The one board that the index of `name` fits: a size, dice, both, or an edition. With
    /// `dice_suffice`, boards that differ only in size count as one.
    pub(super) fn locate(&self, name: &str, dice_suffice: bool) -> Result<&Cell> {
        let (stem, index) = split_name(name);
        let index = index.unwrap_or_default().trim();
        let edition = <Edition as clap::ValueEnum>::from_str(index, true).ok();
        let (first, rest) = index.split_once(',').unwrap_or((index, ""));
        let (size, dice) = match boards::sizes(first).as_deref() {
            Ok([size]) => (Some(size.clone()), rest.trim()),
            _ => (None, index),
        };
        let parsed = dice.parse::<Dice>().ok();
        let fitting = |is_same_dice: &dyn Fn(&Dice, &Dice) -> bool| -> Vec<&Cell> {
            let fits = |cell: &&Cell| {
                let fits_dice = dice.is_empty()
                    || parsed
                        .as_ref()
                        .is_some_and(|dice| is_same_dice(dice, cell.board.dice()));
                (edition.is_some() && cell.edition == edition)
                    || (fits_dice
                        && size
                            .as_ref()
                            .is_none_or(|size| size == cell.board.squares()))
            };
            self.cells.iter().filter(fits).collect()
        };
        // d6 finds 1d6, unless both were given.
        let mut found = fitting(&|one, other| one.to_string() == other.to_string());
        if found.is_empty() {
            found = fitting(&|one, other| one.law() == other.law());
        }
        if dice_suffice {
            found.dedup_by_key(|cell| Arc::as_ptr(&cell.theorem));
        }
        let example = &self.cells[0].board;
        let example = if dice_suffice {
            format!("{stem}[{}]", example.dice())
        } else {
            format!("{stem}[{},{}]", example.squares(), example.dice())
        };
        match found[..] {
            [cell] => Ok(cell),
            [] => Err(Error::Input(format!(
                "{} is not among the boards asked for; one of them is {example}",
                quoted(name)
            ))),
            _ => Err(Error::Input(format!(
                "{} fits several boards; name one, as in {example}",
                quoted(name)
            ))),
        }
    }

    pub(super) fn place(&self, name: &str) -> Result<usize> {
        let cell = self.locate(name, false)?;
        Ok(self
            .cells
            .iter()
            .take_while(|other| !std::ptr::eq(*other, cell))
            .count())
    }

    /// The name by which [`Grid::locate`] finds the value `stem` of `cell`.
    pub(super) fn name(&self, stem: &str, cell: &Cell) -> String {
        match self.cells.len() {
            1 => stem.into(),
            _ => format!("{stem}[{},{}]", cell.board.squares(), cell.board.dice()),
        }
    }
}

impl Cell {
    fn new(
        board: CornerBoard,
        edition: Option<Edition>,
        theorem: Arc<Result<Asymptotics>>,
    ) -> Self {
        Self {
            board,
            edition,
            theorem,
            exact: Cached::default(),
            bound: Cached::default(),
        }
    }

    pub(super) fn theorem(&self) -> Result<&Asymptotics> {
        (*self.theorem).as_ref().map_err(Error::clone)
    }

    pub(super) fn is_exact(&self) -> bool {
        !matches!(self.board.route(), Route::Enclosure)
    }

    pub(super) fn exact(&self) -> Result<&Regions> {
        Ok(&self.exact.get(|| self.board.regions_with_identity())?.0)
    }

    fn bound(&self) -> Result<&Bound> {
        self.bound
            .get(|| Ok(self.theorem()?.bound(self.board.squares())))
    }

    pub(super) fn bound_exponent(&self) -> Result<Value> {
        Ok(self
            .bound()?
            .exponent
            .clone()
            .map_or(Value::Infinite { negative: true }, Value::whole))
    }

    /// upper − limit − slope/n, which has been compared with its bound.
    pub(super) fn error(&self) -> Result<Rational> {
        self.theorem()?
            .checked_error(self.board.squares(), &self.exact()?.upper, self.bound()?)
    }

    pub(super) fn share(&self, region: Region) -> Result<Value> {
        let squares = self.board.squares();
        if region == Region::Jail && self.theorem.is_ok() {
            return Ok(Regions::jail_by_theorem(squares).into());
        }
        if self.is_exact() {
            return Ok(self.exact()?.share(region).clone().into());
        }
        let centre = Regions::from_upper(self.theorem()?.approximation(squares), squares)
            .share(region)
            .clone();
        match self.bound()?.exponent.clone() {
            None => Ok(centre.into()),
            Some(radius_exponent) if radius_exponent < 0 => Ok(Value::Enclosed(Enclosure {
                centre,
                radius_exponent,
            })),
            Some(_) => Err(Error::Limit(format!(
                "{squares} squares are too many for exact shares with {}, and these dice mix too slowly for an enclosure; use fewer squares",
                self.board.dice()
            ))),
        }
    }

    pub(super) fn certify_share(
        &self,
        region: Region,
        certificate: &mut Certificate,
    ) -> Result<Citation> {
        let board = &self.board;
        let proof = match board.route() {
            Route::Enclosure => certificate.bound(board, self.bound()?, None)?,
            _ => match &self.exact.get(|| board.regions_with_identity())?.1 {
                Some(identity) => certificate.regions(board, identity)?,
                None => certificate.stationary(board, || board.stationary_in(Method::Auto))?,
            },
        };
        Ok(certificate.claim(proof, region.name(), &self.share(region)?))
    }

    /// The proof of the bound, which the checker compares with the exact share if `is_compared`.
    pub(super) fn bound_proof(
        &self,
        is_compared: bool,
        certificate: &mut Certificate,
    ) -> Result<usize> {
        let exact = is_compared
            .then(|| self.certify_share(Region::Upper, certificate))
            .transpose()?;
        certificate.bound(&self.board, self.bound()?, exact.as_ref())
    }
}
