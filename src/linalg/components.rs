//! Strongly connected components, by Tarjan's search with an explicit stack.

use super::sparse::{Matrix, Storage};

/// The components of a graph. Every edge leads to the same component or an earlier one.
pub(crate) struct Components {
    members: Vec<usize>,
    starts: Vec<usize>,
    component_of: Vec<u32>,
}

const NONE: u32 = u32::MAX;

impl Components {
    pub(crate) fn find(graph: &Matrix<impl Storage>) -> Self {
        let size = graph.rows();
        let mut found = Self {
            members: Vec::with_capacity(size),
            starts: vec![0],
            component_of: vec![NONE; size],
        };
        // A vertex's rank is its place in `open`; `low` is the least rank that it reaches.
        let mut low = vec![NONE; size];
        let mut open: Vec<usize> = Vec::new();
        let mut path: Vec<(usize, u32, std::slice::Iter<u32>)> = Vec::new();
        for root in 0..size {
            let mut entering = (low[root] == NONE).then_some(root);
            loop {
                if let Some(vertex) = entering.take() {
                    low[vertex] = open.len() as u32;
                    path.push((vertex, low[vertex], graph.columns(vertex).iter()));
                    open.push(vertex);
                }
                let Some((vertex, rank, edges)) = path.last_mut() else {
                    break;
                };
                let (vertex, rank) = (*vertex, *rank);
                match edges.as_slice().first().map(|&next| next as usize) {
                    // The edge is looked at again once `next` has been searched.
                    Some(next) if low[next] == NONE => entering = Some(next),
                    Some(next) => {
                        edges.next();
                        if found.component_of[next] == NONE {
                            low[vertex] = low[vertex].min(low[next]);
                        }
                    }
                    None => {
                        path.pop();
                        if low[vertex] == rank {
                            open[rank as usize..].sort_unstable();
                            found.push(&open[rank as usize..]);
                            open.truncate(rank as usize);
                        }
                    }
                }
            }
        }
        found
    }

    fn push(&mut self, members: &[usize]) {
        for &member in members {
            self.component_of[member] = self.count() as u32;
        }
        self.members.extend_from_slice(members);
        self.starts.push(self.members.len());
    }

    pub(crate) fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// Each component's vertices, ascending.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &[usize]> {
        let spans = self.starts.windows(2);
        spans.map(|span| &self.members[span[0]..span[1]])
    }

    pub(crate) fn members(&self, component: usize) -> &[usize] {
        &self.members[self.starts[component]..self.starts[component + 1]]
    }

    pub(crate) fn of(&self, vertex: usize) -> usize {
        self.component_of[vertex] as usize
    }

    /// The same components in the order of their first vertices, which edges need not respect.
    pub(crate) fn by_first_vertex(self) -> Self {
        let size = self.members.len();
        let mut sorted = Self {
            members: Vec::with_capacity(size),
            starts: vec![0],
            component_of: vec![NONE; size],
        };
        for vertex in 0..size {
            if sorted.component_of[vertex] == NONE {
                sorted.push(self.members(self.of(vertex)));
            }
        }
        sorted
    }

    pub(crate) fn together(&self, one: usize, other: usize) -> bool {
        self.component_of[one] == self.component_of[other]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linalg::sparse::Sparse;

    #[test]
    fn agrees_with_the_transitive_closure() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let size = random.usize(1..12);
            let mut graph = Sparse::new();
            let mut reaches = vec![vec![false; size]; size];
            for (from, reached) in reaches.iter_mut().enumerate() {
                let edges: Vec<usize> = (0..random.usize(0..3))
                    .map(|_| random.usize(..size))
                    .collect();
                edges
                    .iter()
                    .chain([&from])
                    .for_each(|&to| reached[to] = true);
                graph.push_row(edges.into_iter().map(|to| (to, ())));
            }
            let pairs = || (0..size).flat_map(|a| (0..size).map(move |b| (a, b)));
            for via in 0..size {
                pairs().for_each(|(a, b)| reaches[a][b] |= reaches[a][via] && reaches[via][b]);
            }
            let found = Components::find(&graph);
            for (a, b) in pairs() {
                assert_eq!(found.together(a, b), reaches[a][b] && reaches[b][a]);
                assert!(!reaches[a][b] || found.component_of[b] <= found.component_of[a]);
            }
        }
    }

    #[test]
    fn a_long_ring_needs_no_deep_stack() {
        let mut ring = Sparse::new();
        (0..500_000).for_each(|from| ring.push_row([((from + 1) % 500_000, ())]));
        assert_eq!(Components::find(&ring).count(), 1);
    }
}
