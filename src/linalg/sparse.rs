//! A square sparse matrix stored by rows, which is also a directed graph.

use std::ops::Range;

/// Row `i` holds the entries `starts[i]..starts[i + 1]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sparse<T> {
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<T>,
}

/// The most rows that a `u32` column can name, with one value spare as a mark.
pub(crate) const MOST_ROWS: usize = u32::MAX as usize;

impl<T> Sparse<T> {
    pub(crate) fn new() -> Self {
        Self {
            starts: vec![0],
            columns: Vec::new(),
            values: Vec::new(),
        }
    }

    /// Appends a row of `(column, value)` entries.
    pub(crate) fn push_row(&mut self, entries: impl IntoIterator<Item = (usize, T)>) {
        for (column, value) in entries {
            self.columns.push(column as u32);
            self.values.push(value);
        }
        self.starts.push(self.columns.len());
    }

    pub(crate) fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn entries(&self) -> usize {
        self.columns.len()
    }

    #[inline]
    fn span(&self, row: usize) -> Range<usize> {
        self.starts[row]..self.starts[row + 1]
    }

    #[inline]
    pub(crate) fn columns(&self, row: usize) -> &[u32] {
        &self.columns[self.span(row)]
    }

    #[inline]
    pub(crate) fn values(&self, row: usize) -> &[T] {
        &self.values[self.span(row)]
    }

    #[inline]
    pub(crate) fn row(&self, row: usize) -> impl Iterator<Item = (usize, &T)> + Clone {
        let columns = self.columns(row).iter().map(|&column| column as usize);
        columns.zip(self.values(row))
    }

    /// The same pattern, with `convert` applied to each value.
    pub(crate) fn map<U>(&self, convert: impl Fn(&T) -> U) -> Sparse<U> {
        Sparse {
            starts: self.starts.clone(),
            columns: self.columns.clone(),
            values: self.values.iter().map(convert).collect(),
        }
    }

    /// The transpose, with `convert` applied to each value. Its rows are sorted by column.
    pub(crate) fn transposed<U: Clone>(&self, blank: U, convert: impl Fn(&T) -> U) -> Sparse<U> {
        let mut starts = vec![0; self.rows() + 1];
        for &column in &self.columns {
            starts[column as usize + 1] += 1;
        }
        for row in 0..self.rows() {
            starts[row + 1] += starts[row];
        }
        let mut next = starts.clone();
        let mut columns = vec![0; self.entries()];
        let mut values = vec![blank; self.entries()];
        for row in 0..self.rows() {
            for (column, value) in self.row(row) {
                columns[next[column]] = row as u32;
                values[next[column]] = convert(value);
                next[column] += 1;
            }
        }
        Sparse {
            starts,
            columns,
            values,
        }
    }

    /// For each vertex, whether a path from one of `sources` leads to it. A path goes on only
    /// from the vertices that it `may_leave`.
    pub(crate) fn reached(
        &self,
        sources: impl IntoIterator<Item = usize>,
        may_leave: impl Fn(usize) -> bool,
    ) -> Vec<bool> {
        let mut reached = vec![false; self.rows()];
        let mut frontier: Vec<usize> = sources.into_iter().collect();
        frontier.iter().for_each(|&source| reached[source] = true);
        while let Some(vertex) = frontier.pop() {
            for (next, _) in self.row(vertex).filter(|_| may_leave(vertex)) {
                if !std::mem::replace(&mut reached[next], true) {
                    frontier.push(next);
                }
            }
        }
        reached
    }

    /// The graph with every edge turned round.
    pub(crate) fn reversed(&self) -> Sparse<()> {
        self.transposed((), |_| ())
    }
}

/// Where each index stands in `order`, which is a permutation.
pub(crate) fn positions(order: &[usize]) -> Vec<usize> {
    let mut position = vec![0; order.len()];
    for (place, &index) in order.iter().enumerate() {
        position[index] = place;
    }
    position
}
