//! A claim's parameters, and the cases that their ranges make.

use super::Sourced;
use crate::number::Value;
use crate::number::formula::is_plain_name;
use crate::number::range::{MOST_VALUES, Range};
use crate::runtime::error::{Error, Result, quoted};

/// One value for each parameter, in the order of their names.
pub(crate) type Case = Vec<Value>;

/// The value of the parameter `name` in `case`.
pub(super) fn lookup(names: &[String], case: &[Value], name: &str) -> Result<Value> {
    let found = names.iter().zip(case).find(|(known, _)| *known == name);
    found
        .map(|(_, value)| value.clone())
        .ok_or_else(|| Error::Input(format!("the parameter in {} takes no index", quoted(name))))
}

/// The names of `declarations` such as `n=2^6..2^9`, and all their cases. The first parameter
/// varies slowest and numbers ascend, so the first counterexample is the smallest.
pub(super) fn enumerate(declarations: &[Sourced]) -> Result<(Vec<String>, Vec<Case>)> {
    let (mut names, mut cases): (Vec<String>, Vec<Case>) = (Vec::new(), vec![Vec::new()]);
    for declaration in declarations {
        declaration.with(|text| {
            let mistake = |why: &str| Error::Input(format!("{} {why}", quoted(text)));
            let (name, list) = text
                .split_once('=')
                .ok_or_else(|| mistake("is not of the form n=1..10"))?;
            let name = name.trim().to_string();
            if !is_plain_name(&name) || names.contains(&name) {
                return Err(mistake(
                    "needs a new name of letters, digits and _ before its =",
                ));
            }
            cases = extend(&cases, &names, list.trim())?;
            names.push(name);
            Ok(())
        })?;
    }
    Ok((names, cases))
}

/// Each of `cases` with each value of `list`: ranges between commas, or `[word, word]`.
fn extend(cases: &[Case], names: &[String], list: &str) -> Result<Vec<Case>> {
    let (words, ranges): (Vec<Value>, Vec<Range>) = match list
        .strip_prefix('[')
        .and_then(|list| list.strip_suffix(']'))
    {
        Some(words) => (items(words).map(Value::text).collect(), Vec::new()),
        None => (
            Vec::new(),
            items(list)
                .map(|range| Range::parse(range, names))
                .collect::<Result<_>>()?,
        ),
    };
    let mut extended = Vec::new();
    for case in cases {
        let mut numbers = Vec::new();
        for range in &ranges {
            numbers.extend(range.values(1, &|name| lookup(names, case, name))?);
            if extended.len() + numbers.len() > MOST_VALUES {
                break;
            }
        }
        if extended.len() + numbers.len() + words.len() > MOST_VALUES {
            return Err(Error::Limit(format!(
                "a claim has at most {MOST_VALUES} cases; narrow {}",
                quoted(list)
            )));
        }
        numbers.sort();
        numbers.dedup();
        let values = numbers
            .into_iter()
            .map(Value::from)
            .chain(words.iter().cloned());
        extended.extend(values.map(|value| [&case[..], &[value]].concat()));
    }
    Ok(extended)
}

/// The parts between the commas that no braces enclose, so that `d{1,2}` is one.
pub(super) fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |character: char| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        character == ',' && depth <= 0
    };
    list.split(is_separator).map(str::trim)
}
