//! A scene or a genome as its difference from a known one, which is what keeps links short.
//!
//! Tables hold only the keys that differ, with `null` for a key that is gone. A short list of tables is compared
//! item by item. A row of weights becomes text, with about one character for each.

use serde_json::{Map, Value};

/// Weights that are multiples of this take one character, up to `MOST_STEPS` either side of zero.
pub const WEIGHT_STEP: f32 = 1.0 / 32.0;
const MOST_STEPS: f64 = 40.0;
const ZERO: u8 = b'V';
/// The weight is the base's.
const SAME: char = '!';
const SHORTEST_ROW: usize = 8;
const LONGEST_LIST: usize = 64;

/// Unlike `==`, this tells 0.0 from -0.0, as digests do.
pub(super) fn identical(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| identical(a, b)))
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| identical(a, b))
        }
        _ => a == b && a.as_f64().map(f64::to_bits) == b.as_f64().map(f64::to_bits),
    }
}

fn is_short_list(items: &[Value]) -> bool {
    (1..=LONGEST_LIST).contains(&items.len()) && items.iter().all(Value::is_object)
}

fn is_row(items: &[Value]) -> bool {
    items.len() >= SHORTEST_ROW && items.iter().all(Value::is_f64)
}

/// What an item of a list is compared with.
fn counterpart(base: &[Value], index: usize) -> &Value {
    &base[index.min(base.len() - 1)]
}

pub(super) fn between(base: &Value, value: &Value) -> Value {
    match (base, value) {
        (Value::Object(old), Value::Object(new)) => {
            let gone = old.keys().filter(|key| !new.contains_key(*key)).map(|key| (key.clone(), Value::Null));
            let changed = new.iter().filter(|(key, value)| !identical(&base[key], value));
            changed.map(|(key, value)| (key.clone(), between(&base[key], value))).chain(gone).collect()
        }
        (Value::Array(old), Value::Array(new)) if is_short_list(old) && is_short_list(new) => {
            new.iter().enumerate().map(|(index, item)| between(counterpart(old, index), item)).collect()
        }
        (Value::Array(old), Value::Array(new)) if is_row(old) && is_row(new) && old.len() == new.len() => {
            old.iter().zip(new).map(|(old, new)| write_weight(old, new)).collect::<String>().into()
        }
        _ => value.clone(),
    }
}

/// The value that [`between`] was given, or `None` if the difference is damaged.
pub(super) fn apply(base: &Value, difference: &Value) -> Option<Value> {
    Some(match (base, difference) {
        (Value::Object(old), Value::Object(changes)) => {
            let mut new: Map<_, _> = old.clone();
            for (key, change) in changes {
                match change {
                    Value::Null => new.shift_remove(key),
                    _ => new.insert(key.clone(), apply(&base[key], change)?),
                };
            }
            new.into()
        }
        (Value::Array(old), Value::Array(changes)) if is_short_list(old) && is_short_list(changes) => {
            let items =
                changes.iter().enumerate().map(|(index, change)| apply(counterpart(old, index), change));
            items.collect::<Option<_>>()?
        }
        (Value::Array(old), Value::String(text)) if is_row(old) => {
            let mut rest = &text[..];
            old.iter().map(|old| read_weight(old, &mut rest)).collect::<Option<_>>()?
        }
        _ => difference.clone(),
    })
}

/// One that takes no single character stands in brackets, counted in steps if it is a whole number of them.
fn write_weight(old: &Value, new: &Value) -> String {
    let steps = new.as_f64().unwrap_or_default() / f64::from(WEIGHT_STEP);
    match steps as i16 {
        _ if identical(old, new) => SAME.into(),
        whole if f64::from(whole).to_bits() != steps.to_bits() => format!("({new})"),
        whole if steps.abs() > MOST_STEPS => format!("({whole})"),
        whole => char::from(ZERO.wrapping_add_signed(whole as i8)).into(),
    }
}

fn read_weight(old: &Value, rest: &mut &str) -> Option<Value> {
    let in_steps = |steps: i16| Value::from(f64::from(steps) * f64::from(WEIGHT_STEP));
    if let Some(bracketed) = rest.strip_prefix('(') {
        let number;
        (number, *rest) = bracketed.split_once(')')?;
        return number.parse().map(in_steps).ok().or_else(|| number.parse::<f64>().ok().map(Value::from));
    }
    let letter = rest.chars().next().filter(char::is_ascii)?;
    *rest = &rest[1..];
    Some(if letter == SAME { old.clone() } else { in_steps(letter as i16 - i16::from(ZERO)) })
}
