//! PRISM takes only identifiers as the names of labels and rewards.

use foldhash::HashSet;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// A different identifier for each of `names`. One that is an identifier already stays as it is.
pub(super) fn identifiers(names: &[&str]) -> Vec<String> {
    // PRISM gives these two labels meanings of its own.
    let mut taken: HashSet<String> = names
        .iter()
        .chain(&["init", "deadlock"])
        .map(|&name| name.into())
        .collect();
    let mut identifier = |name: &str| {
        if is_identifier(name) {
            return name.into();
        }
        let letters = name.nfd().filter(|&c| !is_combining_mark(c));
        let mut stem: String = letters
            .map(|c| if c.is_ascii_alphanumeric() { c } else { '_' })
            .collect();
        if !is_identifier(&stem) {
            stem.insert(0, '_');
        }
        let (mut candidate, mut number) = (stem.clone(), 1);
        while !taken.insert(candidate.clone()) {
            number += 1;
            candidate = format!("{stem}_{number}");
        }
        candidate
    };
    names.iter().map(|name| identifier(name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_distinct_identifiers() {
        let found = identifiers(&["in-jail", "Föhn", "1st", "a b", "a-b", "a_b"]);
        assert_eq!(
            [&found[0], &found[1], &found[2], &found[5]],
            ["in_jail", "Fohn", "_1st", "a_b"]
        );
        assert_eq!(found.iter().collect::<HashSet<_>>().len(), 6);
        assert!(found.iter().all(|name| is_identifier(name)));
    }
}
