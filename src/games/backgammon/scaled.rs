//! Fractions over a power of 36, as integers of a fixed width.

use rug::Integer;
use rug::integer::Order;
use ruint::Uint;

pub(super) fn integer<const BITS: usize, const WORDS: usize>(number: Uint<BITS, WORDS>) -> Integer {
    Integer::from_digits(number.as_limbs(), Order::Lsf)
}

/// Exact division by 36, which is a shift and a product.
#[derive(Clone, Copy, Debug)]
pub(super) struct Thirtysixths<const BITS: usize, const WORDS: usize> {
    ninth: Uint<BITS, WORDS>,
}

impl<const BITS: usize, const WORDS: usize> Thirtysixths<BITS, WORDS> {
    pub(super) fn new() -> Self {
        Self {
            ninth: Uint::from(9).inv_ring().expect("9 is odd"),
        }
    }

    /// Panics unless 36 divides `sum`: the scale has a factor for each roll that can follow.
    #[inline]
    pub(super) fn of(self, sum: Uint<BITS, WORDS>) -> Uint<BITS, WORDS> {
        let quotient = (sum >> 2usize).wrapping_mul(self.ninth);
        assert!(
            sum.as_limbs()[0].is_multiple_of(4) && quotient <= sum >> 5usize,
            "the scale is too small"
        );
        quotient
    }
}
