//! Plays as players write them: `bar/21* 13/7(2) 6/off`.

use std::cmp::Reverse;

use super::checkers::{BAR, Sides, mirrored};
use super::moves::Played;
use super::roll::Roll;
use crate::runtime::error::{Error, Result, quoted};

/// The steps of one checker are joined, and a point on its way is named only for a hit.
pub(super) fn written(before: &Sides, play: &Played) -> String {
    let mut blots = mirrored(before.hits(play));
    let mut paths: Vec<Vec<(u8, bool)>> = Vec::new();
    for &[from, to] in play.steps() {
        let landing = (to, blots >> to & 1 == 1);
        blots &= !(1 << to);
        match paths
            .iter_mut()
            .rfind(|path| path[path.len() - 1].0 == from)
        {
            Some(path) => {
                path.pop_if(|&mut (_, hits)| !hits);
                path.push(landing);
            }
            None => paths.push(vec![(from, false), landing]),
        }
    }
    let places = |path: &[(u8, bool)]| Vec::from_iter(path.iter().map(|&(place, _)| place));
    paths.sort_by_key(|path| Reverse((places(path), path.clone())));
    let name = |&(place, hits): &(u8, bool)| match usize::from(place) {
        0 => "off".into(),
        BAR => "bar".into(),
        point => format!("{point}{}", if hits { "*" } else { "" }),
    };
    let moves = paths.chunk_by(|one, other| places(one) == places(other));
    let moves = Vec::from_iter(moves.map(|alike| {
        let path = Vec::from_iter(alike[0].iter().map(name)).join("/");
        match alike.len() {
            1 => path,
            times => format!("{path}({times})"),
        }
    }));
    match moves.is_empty() {
        true => "cannot move".into(),
        false => moves.join(" "),
    }
}

/// What the words of a play say, in sets of the mover's points.
#[derive(Default)]
struct Said {
    /// The checkers that each place gains.
    gains: [i64; BAR + 1],
    landings: u32,
    stars: u32,
}

impl Said {
    fn add(&mut self, word: &str) -> Option<()> {
        let word = word.to_lowercase();
        let (path, times) = match word.split_once('(') {
            // The star may follow the brackets.
            Some((path, rest)) => match rest.split_once(')')? {
                (times @ ("1" | "2" | "3" | "4"), star @ ("" | "*")) => {
                    (format!("{path}{star}"), times.parse().ok()?)
                }
                _ => return None,
            },
            None => (word, 1),
        };
        let mut last = None;
        for part in path.contains('/').then_some(&path)?.split('/') {
            let place = match part.trim_end_matches('*') {
                "bar" | "b" => BAR,
                "off" | "o" => 0,
                number => number.parse().ok().filter(|&place| place <= BAR)?,
            };
            if let Some(from) = last.replace(place) {
                (place < from).then_some(())?;
                self.gains[from] -= times;
                self.gains[place] += times;
                self.landings |= 1 << place;
                self.stars |= u32::from(part.ends_with('*')) << place;
            }
        }
        Some(())
    }
}

/// The legal play of `roll` that `words` describe. A checker hits wherever it is said to land on a
/// blot, with or without a star. On its way it hits only if it must, or a star is left over.
pub(super) fn read(before: &Sides, roll: Roll, words: &[&str]) -> Result<Played> {
    let mut said = Said::default();
    for word in words {
        let why = || Error::input(format!("{} is not a move, such as 13/7", quoted(word)));
        said.add(word).ok_or_else(why)?;
    }
    let named = said.landings & mirrored(before.opponent.held);
    let spare_stars = (said.stars & !named).count_ones();
    let mut fitting = Vec::new();
    for play in before.plays(roll) {
        let gain = |place| play.after.opponent.on(place) as i64 - before.roller.on(place) as i64;
        let hits = mirrored(before.hits(&play));
        let on_the_way = (hits & !named).count_ones();
        if (0..=BAR).map(gain).eq(said.gains) && hits & named == named && on_the_way >= spare_stars
        {
            fitting.push((on_the_way, play));
        }
    }
    fitting.sort_by_key(|&(on_the_way, _)| on_the_way);
    let text = quoted(&words.join(" "));
    Err(Error::input(match fitting[..] {
        [(hits, one), (as_many, other), ..] if hits == as_many => {
            let [one, other] = [one, other].map(|play| written(before, &play));
            format!("{text} may be {one} or {other}; write the one that was played")
        }
        [(_, play), ..] => return Ok(play),
        [] if words.is_empty() => format!("the roll {roll} has a legal play, but none is written"),
        [] => format!("{text} is not a legal play of {roll}"),
    }))
}
