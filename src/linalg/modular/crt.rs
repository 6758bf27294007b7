//! The Chinese remainder theorem on a product tree.

use rug::Integer;

/// Combines residues modulo pairwise coprime moduli, in subquadratic time.
pub(crate) struct Crt {
    modulus: Integer,
    node: Node,
}

enum Node {
    /// The inverse, modulo this leaf's modulus, of the product of all the others.
    Leaf(Integer),
    /// How many leaves lie on the left, and both sides.
    Branch(usize, Box<[Crt; 2]>),
}

impl Crt {
    /// There must be at least one modulus.
    pub(crate) fn new(moduli: &[Integer]) -> Self {
        let mut tree = Self::products(moduli);
        tree.invert(Integer::from(1));
        tree
    }

    fn products(moduli: &[Integer]) -> Self {
        if let [modulus] = moduli {
            return Self {
                modulus: modulus.clone(),
                node: Node::Leaf(Integer::new()),
            };
        }
        let (left, right) = moduli.split_at(moduli.len() / 2);
        let sides = [Self::products(left), Self::products(right)];
        Self {
            modulus: Integer::from(&sides[0].modulus * &sides[1].modulus),
            node: Node::Branch(left.len(), Box::new(sides)),
        }
    }

    /// `outside` is congruent to the product of the moduli outside this subtree.
    fn invert(&mut self, outside: Integer) {
        let outside = outside % &self.modulus;
        match &mut self.node {
            Node::Leaf(inverse) => {
                *inverse = outside
                    .invert(&self.modulus)
                    .expect("the moduli are coprime")
            }
            Node::Branch(_, sides) => {
                let [left, right] = &mut **sides;
                left.invert(Integer::from(&outside * &right.modulus));
                right.invert(outside * &left.modulus);
            }
        }
    }

    pub(crate) fn modulus(&self) -> &Integer {
        &self.modulus
    }

    /// The integer nearest to zero that has `residue(k)` modulo the kth modulus.
    pub(crate) fn combine(&self, residue: &impl Fn(usize) -> Integer) -> Integer {
        self.sum(0, residue).div_rem_round(self.modulus.clone()).1
    }

    /// Σ residue(k) · inverse(k) · (this subtree's modulus / modulus k)
    fn sum(&self, first: usize, residue: &impl Fn(usize) -> Integer) -> Integer {
        match &self.node {
            Node::Leaf(inverse) => residue(first) * inverse % &self.modulus,
            Node::Branch(count, sides) => {
                let [left, right] = &**sides;
                left.sum(first, residue) * &right.modulus
                    + right.sum(first + count, residue) * &left.modulus
            }
        }
    }
}
