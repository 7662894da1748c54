//! Values as people write them, and as errors quote them.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::FormatError;

/// The whole number that a value is, whether it is written `10`, `10.0` or `1e1`.
pub fn whole_number(value: &toml::Value) -> Option<i64> {
    value.as_integer().or_else(|| exactly_whole(value.as_float()? + 0.0))
}

/// From 2⁵³ on, a float may not be the number that was written. No integer stands for `-0.0`.
fn exactly_whole(number: f64) -> Option<i64> {
    let whole = number as i64;
    (whole.unsigned_abs() < 1 << 53 && (whole as f64).to_bits() == number.to_bits()).then_some(whole)
}

/// Reads JSON data into a type whose whole numbers may be written `10.0` or `1e1`.
pub fn from_json<T: DeserializeOwned>(mut value: serde_json::Value) -> Result<T, String> {
    use serde_json::Value;
    let mut waiting = vec![&mut value];
    while let Some(value) = waiting.pop() {
        match value {
            Value::Array(items) => waiting.extend(items),
            Value::Object(fields) => waiting.extend(fields.values_mut()),
            _ if let Some(whole) = value.as_f64().and_then(exactly_whole) => *value = whole.into(),
            _ => {}
        }
    }
    serde_json::from_value(value).map_err(|error| clipped(&error.to_string(), 400))
}

/// Parses a TOML text once, and gives `read` a table in which `10.0` and `1e1` have become the integer `10`. Each value
/// keeps its place in the text, so that an error can name its line.
pub(super) fn with_toml<T>(
    text: &str,
    read: impl FnOnce(Spanned<DeTable>) -> Result<T, FormatError>,
) -> Result<T, FormatError> {
    // The table's new integers borrow their digits from here.
    let mut digits = BTreeMap::new();
    let mut table = DeTable::parse(text).map_err(|error| FormatError::Damaged(toml_problem(&error, text)))?;
    let mut waiting: Vec<_> = table.get_mut().iter_mut().map(|(_, value)| value.get_mut()).collect();
    let mut wholes = BTreeMap::<i64, Vec<_>>::new();
    while let Some(value) = waiting.pop() {
        match value {
            DeValue::Array(items) => waiting.extend(items.iter_mut().map(Spanned::get_mut)),
            DeValue::Table(fields) => waiting.extend(fields.iter_mut().map(|(_, value)| value.get_mut())),
            DeValue::Float(float) => {
                if let Some(whole) = float.as_str().parse().ok().and_then(exactly_whole) {
                    wholes.entry(whole).or_default().push(value);
                }
            }
            _ => {}
        }
    }
    digits.extend(wholes.keys().map(|&whole| (whole, whole.to_string())));
    for (whole, values) in wholes {
        let integer = DeValue::parse(&digits[&whole]).expect("an integer is TOML").into_inner();
        values.into_iter().for_each(|value| *value = integer.clone());
    }
    read(table)
}

/// `text` is what the table was parsed from, which errors quote.
pub(super) fn deserialize_toml<T: DeserializeOwned>(
    table: Spanned<DeTable>,
    text: &str,
) -> Result<T, FormatError> {
    T::deserialize(toml::de::Deserializer::from(table))
        .map_err(|error| FormatError::Damaged(toml_problem(&error, text)))
}

/// What is wrong with a TOML text and where, in one short line.
pub fn toml_problem(error: &toml::de::Error, text: &str) -> String {
    let problem = clipped(&error.message().trim().replace('\n', "; "), 400);
    match toml_line(error, text) {
        Some((number, line)) => format!("line {number}, `{line}`: {problem}"),
        None => problem,
    }
}

/// The number of the line that an error is on, and that line, made short and printable.
pub fn toml_line(error: &toml::de::Error, text: &str) -> Option<(usize, String)> {
    let (before, after) = text.split_at_checked(error.span()?.start)?;
    let start = before.rfind('\n').map_or(0, |end| end + 1);
    let line = &text[start..before.len() + after.find('\n').unwrap_or(after.len())];
    Some((before.matches('\n').count() + 1, clipped(line.trim(), 60).replace(char::is_control, " ")))
}

/// Says that a key cannot have a value, and what it may have.
pub fn refusal(key: &str, value: &toml::Value, allowed: &str) -> String {
    let value = if value.is_table() { "a table".to_owned() } else { clipped(&value.to_string(), 60) };
    format!("{key} cannot be {value}; it must be {allowed}")
}

/// A text with its middle left out, if it has more than `most` bytes.
pub fn clipped(text: &str, most: usize) -> String {
    if text.len() <= most {
        return text.to_owned();
    }
    let (head, tail) = (text.floor_char_boundary(most / 2), text.ceil_char_boundary(text.len() - most / 2));
    format!("{}...{}", &text[..head], &text[tail..])
}
