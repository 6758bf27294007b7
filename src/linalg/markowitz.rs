//! A fill-reducing pivot order: always the diagonal pivot whose row and column are shortest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::sparse::Sparse;
use crate::runtime::Context;
use crate::runtime::error::Result;

/// The order, and how many of its last pivots should be treated as one dense matrix. `None` as
/// soon as the factors promise to cost more than `budget` dense entries.
pub(super) fn order<T>(
    links: &Sparse<T>,
    budget: usize,
    context: &Context,
) -> Result<Option<(Vec<usize>, usize)>> {
    let size = links.rows();
    let users = links.reversed();
    // Every pivot next to a hub would scan the hub's whole row, so hubs wait for the dense end.
    let hub_degree = 16 + 10 * size.isqrt();
    let is_hub =
        |vertex: usize| links.columns(vertex).len().max(users.columns(vertex).len()) > hub_degree;
    let without_hubs = |vertex: usize, ends: &[u32]| -> Vec<u32> {
        let kept = ends
            .iter()
            .filter(|&&end| !is_hub(vertex) && !is_hub(end as usize));
        kept.copied().collect()
    };
    let mut graph = Graph {
        rows: (0..size)
            .map(|row| without_hubs(row, links.columns(row)))
            .collect(),
        columns: (0..size)
            .map(|row| without_hubs(row, users.columns(row)))
            .collect(),
        seen: vec![false; size],
    };

    let ordinary = (0..size).filter(|&vertex| !is_hub(vertex));
    let mut cheapest: BinaryHeap<_> = ordinary
        .map(|vertex| Reverse((graph.cost(vertex), vertex)))
        .collect();
    let mut entries: usize = graph.rows.iter().map(Vec::len).sum();
    let (mut left, mut factored) = (cheapest.len(), 0);
    let mut taken = vec![false; size];
    let mut order = Vec::with_capacity(size);
    let mut pace = context.pace();
    // A dense entry costs about a quarter of a sparse one, in time and in memory together.
    while 4 * entries < left * left {
        let Some(Reverse((cost, pivot))) = cheapest.pop() else {
            break;
        };
        if taken[pivot] || cost != graph.cost(pivot) {
            continue;
        }
        taken[pivot] = true;
        order.push(pivot);
        left -= 1;
        let row = std::mem::take(&mut graph.rows[pivot]);
        let column = std::mem::take(&mut graph.columns[pivot]);
        entries += fill(&mut graph.rows, &column, &row, pivot, &mut graph.seen);
        entries -= row.len() + column.len();
        factored += row.len() + column.len();
        pace.spend(row.len() * column.len())?;
        if 2 * factored + 4 * entries > budget {
            return Ok(None);
        }
        fill(&mut graph.columns, &row, &column, pivot, &mut graph.seen);
        for &neighbour in row.iter().chain(&column) {
            cheapest.push(Reverse((
                graph.cost(neighbour as usize),
                neighbour as usize,
            )));
        }
    }
    let dense = size - order.len();
    order.extend((0..size).filter(|&vertex| !taken[vertex]));
    Ok((dense * dense <= budget).then_some((order, dense)))
}

/// The pattern of the part that is not yet eliminated, both ways round.
struct Graph {
    rows: Vec<Vec<u32>>,
    columns: Vec<Vec<u32>>,
    seen: Vec<bool>,
}

impl Graph {
    fn cost(&self, vertex: usize) -> usize {
        self.rows[vertex].len() * self.columns[vertex].len()
    }
}

/// In the list of each of `owners`, replaces `pivot` by `additions`. Returns the entries added.
fn fill(
    lists: &mut [Vec<u32>],
    owners: &[u32],
    additions: &[u32],
    pivot: usize,
    seen: &mut [bool],
) -> usize {
    let mut added = 0;
    for &owner in owners {
        let list = &mut lists[owner as usize];
        list.retain(|&entry| entry as usize != pivot);
        let before = list.len();
        list.iter().for_each(|&entry| seen[entry as usize] = true);
        list.extend(
            additions
                .iter()
                .filter(|&&entry| entry != owner && !seen[entry as usize]),
        );
        list[..before]
            .iter()
            .for_each(|&entry| seen[entry as usize] = false);
        added += list.len() - before;
    }
    added
}
