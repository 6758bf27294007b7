//! Text with places for a case's parameters: `{w}d6`, `{n+4}`, `pi[i+1]`.

use super::parameters::{items, lookup};
use crate::number::Value;
use crate::number::formula::Formula;
use crate::runtime::error::ErrorKind;
use crate::runtime::error::Result;

#[derive(Clone, Debug, Default)]
pub(super) struct Template(Vec<Piece>);

#[derive(Clone, Debug)]
enum Piece {
    Text(String),
    /// By its number; it may be a word.
    Parameter(usize),
    Formula(Formula),
}

/// What `text` computes from the parameters. `None` if it uses none, so that `d{3}` stays a die.
fn place(text: &str, names: &[String]) -> Result<Option<Piece>> {
    if let Some(number) = names.iter().position(|name| name == text.trim()) {
        return Ok(Some(Piece::Parameter(number)));
    }
    match Formula::number(text, names) {
        Ok(formula) => Ok((!formula.names().is_empty()).then_some(Piece::Formula(formula))),
        Err(error) if error.kind() == ErrorKind::Input => Ok(None),
        Err(limit) => Err(limit),
    }
}

impl Template {
    /// The places are the innermost braces that use a parameter.
    pub(super) fn of_braces(text: &str, names: &[String]) -> Result<Self> {
        let mut pieces = Vec::new();
        for part in text.split_inclusive('}') {
            let braced = part
                .strip_suffix('}')
                .and_then(|part| part.rsplit_once('{'));
            match braced
                .map(|(before, inside)| Ok((before, place(inside, names)?)))
                .transpose()?
            {
                Some((before, Some(place))) => pieces.extend([Piece::Text(before.into()), place]),
                _ => pieces.push(Piece::Text(part.into())),
            }
        }
        Ok(Self(pieces))
    }

    /// A value's name, in whose index a formula needs no braces.
    pub(super) fn of_name(name: &str, names: &[String]) -> Result<Self> {
        let (stem, Some(index)) = crate::report::split_name(name) else {
            return Ok(Self(vec![Piece::Text(name.into())]));
        };
        let mut pieces = Vec::new();
        for part in items(index) {
            pieces.push(Piece::Text(if pieces.is_empty() {
                format!("{stem}[")
            } else {
                ",".into()
            }));
            match place(part, names)? {
                Some(place) => pieces.push(place),
                None => pieces.extend(Self::of_braces(part, names)?.0),
            }
        }
        pieces.push(Piece::Text("]".into()));
        Ok(Self(pieces))
    }

    pub(super) fn is_constant(&self) -> bool {
        self.0.iter().all(|piece| matches!(piece, Piece::Text(_)))
    }

    pub(super) fn fill(&self, names: &[String], case: &[Value]) -> Result<String> {
        let text = |piece: &Piece| match piece {
            Piece::Text(text) => Ok(text.clone()),
            Piece::Parameter(number) => Ok(case[*number].to_string()),
            Piece::Formula(formula) => Ok(formula
                .exact(&|name| lookup(names, case, name))?
                .to_string()),
        };
        self.0.iter().map(text).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_declared_names_are_substituted() {
        let (names, case) = (
            ["n", "d"].map(String::from),
            [Value::whole(8), Value::text("2d6")],
        );
        for (text, expected) in [
            ("{n}d{3}", "8d{3}"),
            ("d{1,{n/2}:2}{m}", "d{1,4:2}{m}"),
            ("}{d}{", "}2d6{"),
        ] {
            assert_eq!(
                Template::of_braces(text, &names)
                    .unwrap()
                    .fill(&names, &case)
                    .unwrap(),
                expected
            );
        }
        for (name, expected) in [
            ("pi[n+1]", "pi[9]"),
            ("upper[{n}, d]", "upper[8,2d6]"),
            ("upper[40,{n}d{1,2}]", "upper[40,8d{1,2}]"),
        ] {
            assert_eq!(
                Template::of_name(name, &names)
                    .unwrap()
                    .fill(&names, &case)
                    .unwrap(),
                expected
            );
        }
    }
}
