//! Figures: laid out once as plain shapes, then written as SVG or as TikZ.
//!
//! Floating point serves here for positions and colours, and decides nothing.

mod backgammon;
mod bars;
mod chart;
mod drawing;
mod grid;
mod ring;
mod svg;
mod tikz;

pub(crate) use backgammon::BackgammonBoard;
pub(crate) use bars::Bars;
pub use bars::bar_chart;
pub(crate) use chart::{Chart, Scale, Series, log10};
pub(crate) use drawing::Drawing;
pub(crate) use grid::SnakingBoard;
pub(crate) use ring::{HeatRing, Tile};
