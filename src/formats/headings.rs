//! What the words of a heading say about its column.

use super::text::{count, tidy};
use crate::number::Literal;

/// What a column of an edge list or of a board holds. The words are in order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    From,
    /// Where a move starts, if no column is `From` and the other one is `Current`.
    Previous,
    /// Where a move starts beside `To`, and where it ends beside `From` or `Previous`.
    Current,
    To,
    Weight,
    Reward,
    Rate,
    Action,
    /// Who was observed, or when.
    Observation,
    Remark,
}

impl Role {
    fn words(self) -> &'static str {
        match self {
            Self::From => {
                "from source src origin start von de desde origen origine départ van da fra från od из"
            }
            Self::Previous => {
                "previous prev prior before old last yesterday lag lagged vorher avant anterior"
            }
            Self::Current => {
                "current state cur curr now present today status zustand état estado stato"
            }
            Self::To => {
                "to target dst dest destination end next after new tomorrow successor \
                 nach zu ziel vers à arrivée hasta hacia destino destinazione para naar til till do в"
            }
            Self::Weight => {
                "probability prob p weight value count n w freq frequency counts probabilities probs pr chance \
                 percent percentage pct share proportion number num transitions observations \
                 wahrscheinlichkeit anteil anzahl häufigkeit gewicht probabilité nombre poids effectif \
                 probabilidad probabilidade probabilità frecuencia peso kans aantal"
            }
            Self::Reward => "reward value cost",
            Self::Rate => {
                "rate rates intensity intensities lambda λ hazard generator ctmc taux tasa raten"
            }
            Self::Action => {
                "action actions choice decision act strategy policy control option aktion acción"
            }
            Self::Observation => {
                "id subject patient person user customer session time t date timestamp year month week day \
                 period wave visit step"
            }
            Self::Remark => "remark remarks note notes comment comments",
        }
    }

    /// How well `heading` names this role: the less, the better. A heading that is just one of the
    /// words, perhaps with "state", is better than any that only has one in it.
    pub(super) fn rank(self, heading: &str) -> Option<usize> {
        const AMONG_OTHER_WORDS: usize = 1000;
        let place = |word: &str| {
            self.words()
                .split_whitespace()
                .position(|known| known == word)
        };
        let compact = heading.replace(' ', "").to_lowercase();
        let by_time = [("t-1", Self::Previous), ("t+1", Self::To)];
        if let Some((_, role)) = by_time.into_iter().find(|(time, _)| compact.contains(time)) {
            return (self == role).then_some(AMONG_OTHER_WORDS);
        }
        let whole = folded(heading);
        let without_state = whole.strip_suffix("state").or(whole.strip_prefix("state"));
        if let Some(rank) = place(&whole).or(without_state.and_then(place)) {
            return Some(rank);
        }
        let words = words(heading);
        // Short words say too little inside a longer heading, as "de" does in "nombre de cas".
        let is_telling = |word: &&String| word.chars().count() > 2 || *word == "to";
        let is_other_end = || {
            [Self::From, Self::Previous, Self::To]
                .iter()
                .any(|role| role.fits(heading))
        };
        if self == Self::Current && is_other_end() {
            return None;
        }
        words
            .iter()
            .filter(is_telling)
            .filter_map(|word| place(word))
            .min()
            .map(|rank| AMONG_OTHER_WORDS + rank)
    }

    pub(super) fn fits(self, heading: &str) -> bool {
        self.rank(heading).is_some()
    }
}

/// A name without its letter case, spaces and punctuation: R writes `light rain` as `light.rain`.
pub(super) fn folded(name: &str) -> String {
    let lower = tidy(name).to_lowercase();
    let bare = lower.replace(|c: char| !c.is_alphanumeric(), "");
    let is_numeric = Literal::is_spelt_by(&lower.replace(',', "."));
    if bare.is_empty() || is_numeric {
        lower
    } else {
        bare
    }
}

/// The words of `from_state`, `fromState` or `From (state)`, in lower case.
pub(super) fn words(heading: &str) -> Vec<String> {
    let (mut words, mut previous) = (vec![String::new()], ' ');
    for character in tidy(heading).chars() {
        if !character.is_alphabetic() || (character.is_uppercase() && previous.is_lowercase()) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| character.is_alphabetic()) {
            word.extend(character.to_lowercase());
        }
        previous = character;
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Whether these are the headings that a program gives to unnamed columns: `V1`, `X2` or `[,3]`.
pub(super) fn are_numbered<'a>(headings: impl Iterator<Item = &'a str>) -> bool {
    let split = |heading: &'a str| {
        let heading = heading.trim_end_matches(']');
        let stem = heading.trim_end_matches(|c: char| c.is_ascii_digit());
        (stem, count(&heading[stem.len()..]))
    };
    let parts: Vec<(&str, Option<usize>)> = headings.map(split).collect();
    let Some(&(stem, Some(first @ (0 | 1)))) = parts.first() else {
        return false;
    };
    parts
        .iter()
        .zip(first..)
        .all(|(part, number)| *part == (stem, Some(number)))
}

/// Whether `name` is a word for a total. This only backs up what the sums show.
pub(super) fn is_total(name: &str) -> bool {
    let totals = "total totals sum rowsum colsum grandtotal rowtotal columntotal summe gesamt somme totale totaal suma";
    totals.split(' ').any(|word| word == folded(name))
}

/// Whether `word` belongs in a title, and is an unlikely name for a state.
pub(super) fn is_title_word(word: &str) -> bool {
    let words = "matrix transition transitions markov probability probabilities chain";
    words.split(' ').any(|known| known == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_heading_has_its_role_and_no_other_end() {
        let ends = [Role::From, Role::Previous, Role::Current, Role::To];
        for (role, headings) in [
            (
                Role::From,
                &[
                    "From",
                    "from_state",
                    "sourceState",
                    "Ladder start",
                    "from.1",
                ][..],
            ),
            (
                Role::Previous,
                &["prev_state", "state t-1", "Previous rating"],
            ),
            (
                Role::Current,
                &["current", "State", "state_t", "Current state"],
            ),
            (Role::To, &["nextstate", "State (to)", "state_t+1"]),
            (
                Role::Weight,
                &["Prob (%)", "transition_count", "nombre de cas"],
            ),
        ] {
            for heading in headings {
                assert!(role.fits(heading), "{heading}");
                assert!(
                    ends.iter().all(|end| *end == role || !end.fits(heading)),
                    "{heading}"
                );
            }
        }
    }
}
