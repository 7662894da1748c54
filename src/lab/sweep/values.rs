//! The values that an experiment goes through: lists, ranges and seeds.

use std::collections::BTreeSet;

use serde::Deserialize;
use toml::{Table, Value};

use super::MOST_RUNS;
use crate::engine::ensure;
use crate::engine::files::{refusal, whole_number};

/// A whole number from 0 up, however it is written.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Count(pub u64);

impl TryFrom<Value> for Count {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let count = whole_number(&value).and_then(|count| count.try_into().ok());
        count.map(Self).ok_or_else(|| refusal("it", &value, "a whole number from 0 up"))
    }
}

/// From `from` to `to`, with both ends included.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Range {
    from: f64,
    to: f64,
    step: Option<f64>,
}

/// Whether a table is meant as a range, and not as more settings.
pub(super) fn is_range(table: &Table) -> bool {
    table.contains_key("from")
}

/// The values of a list or a range, no two of them the same. `key` stands for it in errors.
pub(super) fn values(given: &Value, key: &str) -> Result<Vec<Value>, String> {
    let malformed = format!(
        "{key} must be a list that is not empty and has no value twice, or a range such as {{ from = 1, to = 9, step = 2 }}"
    );
    let values = match given {
        Value::Array(list) => list.clone(),
        _ => given.clone().try_into::<Range>().map_err(|_| &malformed)?.values(key)?,
    };
    let spelt =
        |value: &Value| whole_number(value).map_or_else(|| value.to_string(), |whole| whole.to_string());
    let distinct: BTreeSet<_> = values.iter().map(spelt).collect();
    ensure(!values.is_empty() && distinct.len() == values.len(), &malformed).map(|()| values)
}

impl Range {
    /// None if it goes the wrong way.
    fn values(&self, key: &str) -> Result<Vec<Value>, String> {
        let (Self { from, to, .. }, step) = (*self, self.step.unwrap_or(1.0));
        let steps = ((to - from) / step).round();
        if !(steps >= 0.0 && step.is_finite() && from.abs().max(to.abs()) < 1e15) {
            return Ok(Vec::new());
        }
        ensure(steps < MOST_RUNS as f64, &format!("{key} has over the limit of {MOST_RUNS} values"))?;

        // Each value has as many decimals as were written, so that three steps of 0.1 are 0.3.
        let decimals = |number: f64| number.to_string().split_once('.').map_or(0, |(_, digits)| digits.len());
        let decimals = decimals(from).max(decimals(step));
        let after = |taken: u32| {
            let number = format!("{:.decimals$}", from + step * f64::from(taken));
            let number: f64 = number.parse().expect("a number parses as it prints");
            // Adding 0 turns -0 into 0.
            0.0 + if ((number - to) / step).abs() < 1e-9 { to } else { number }
        };
        let numbers: Vec<_> =
            (0..=steps as u32).map(after).filter(|number| (to - number) / step >= 0.0).collect();
        let falls_short = numbers.last().is_some_and(|&last| last != to);
        ensure(
            !(falls_short && (self.step.is_none() || numbers.len() == 1)),
            &format!("{key}: steps of {step} from {from} do not reach {to}; give it a `step` that does"),
        )?;
        let value = |number: f64| if decimals == 0 { Value::Integer(number as i64) } else { number.into() };
        Ok(numbers.into_iter().map(value).collect())
    }
}

/// A count of seeds from 1, or a list or a range of them.
pub(super) fn seeds(given: &Value) -> Result<Vec<u64>, String> {
    let counted = whole_number(given).map(|count| {
        Value::Table(Table::from_iter([("from".into(), 1.into()), ("to".into(), count.into())]))
    });
    let seeds = values(counted.as_ref().unwrap_or(given), "seeds, unless it is a count from 1 up,")?;
    let seeds = seeds.into_iter().map(|seed| Count::try_from(seed).map(|Count(seed)| seed));
    seeds.collect::<Result<_, _>>().map_err(|problem| format!("a seed: {problem}"))
}
