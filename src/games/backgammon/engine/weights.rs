//! The three networks, and the file that holds their weights.

use std::sync::LazyLock;

use super::network::Network;
use crate::runtime::error::{Error, Result};

/// It is followed by each weight in order, as a little-endian 16-bit multiple of [`UNIT`].
const HEADER: &[u8] = b"markovq backgammon weights 1\n";
const UNIT: f32 = 1. / 4096.;
pub(super) const MAX_WEIGHT: f32 = i16::MAX as f32 * UNIT;

pub(super) static BUILT_IN: LazyLock<Weights> = LazyLock::new(|| {
    let bytes = include_bytes!("../../../../data/backgammon.weights");
    Weights::from_bytes(bytes).expect("the built-in weights fit the networks")
});

/// The trained neural networks that estimate positions.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    pub(super) contact: Network,
    /// A small one for positions with contact, which prunes the plays inside a search.
    pub(super) pruning: Network,
    pub(super) race: Network,
}

impl Weights {
    pub(super) fn zero() -> Self {
        Self {
            contact: Network::new(&[256, 128, 64]),
            pruning: Network::new(&[64]),
            race: Network::new(&[64, 32]),
        }
    }

    pub(super) fn networks(&mut self) -> [&mut Network; 3] {
        [&mut self.contact, &mut self.pruning, &mut self.race]
    }

    fn each(&mut self) -> impl Iterator<Item = &mut f32> {
        let layers = self.networks().into_iter().flat_map(|net| &mut net.layers);
        layers
            .flat_map(|layer| &mut layer.weights)
            .flat_map(|lanes| &mut lanes.0)
    }

    /// Reads what [`Weights::to_bytes`] wrote. It fails on anything else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut weights = Self::zero();
        let length = 2 * weights.each().count();
        let Some(body) = bytes
            .strip_prefix(HEADER)
            .filter(|body| body.len() == length)
        else {
            let why = "it is not a whole file of weights, as `markovq backgammon train` writes";
            return Err(Error::input(why));
        };
        for (weight, &pair) in weights.each().zip(body.as_chunks().0) {
            *weight = f32::from(i16::from_le_bytes(pair)) * UNIT;
        }
        Ok(weights)
    }

    /// The contents of a file of weights.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = HEADER.to_vec();
        for weight in self.clone().each() {
            bytes.extend(((*weight / UNIT).round() as i16).to_le_bytes());
        }
        bytes
    }
}
