//! Values as people write them, and as errors quote them.

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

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

/// The same for the text of a TOML file.
pub fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let table = DeTable::parse(text).map_err(|error| toml_problem(&error, text))?;
    let (mut waiting, mut wholes): (Vec<&Spanned<DeValue>>, _) = (table.get_ref().values().collect(), vec![]);
    while let Some(value) = waiting.pop() {
        match value.get_ref() {
            DeValue::Array(items) => waiting.extend(items.iter()),
            DeValue::Table(fields) => waiting.extend(fields.values()),
            DeValue::Float(float) => {
                let whole = float.as_str().parse().ok().and_then(exactly_whole);
                wholes.extend(whole.map(|whole| (value.span(), whole)));
            }
            _ => {}
        }
    }
    // The numbers are respelt in the text itself, so that an error still has its line.
    wholes.sort_unstable_by_key(|(span, _)| span.start);
    let (mut respelt, mut copied) = (String::new(), 0);
    for (span, whole) in wholes {
        respelt += &text[std::mem::replace(&mut copied, span.end)..span.start];
        respelt += &whole.to_string();
    }
    respelt += &text[copied..];
    toml::from_str(&respelt).map_err(|error| toml_problem(&error, &respelt))
}

/// What is wrong with a TOML text and where, in one short line.
pub fn toml_problem(error: &toml::de::Error, text: &str) -> String {
    let problem = clipped(&error.message().trim().replace('\n', "; "), 400);
    let Some((before, after)) = error.span().and_then(|span| text.split_at_checked(span.start)) else {
        return problem;
    };
    let start = before.rfind('\n').map_or(0, |end| end + 1);
    let line = &text[start..before.len() + after.find('\n').unwrap_or(after.len())];
    let (number, line) = (before.matches('\n').count() + 1, clipped(line.trim(), 60));
    format!("line {number}, `{}`: {problem}", line.replace(char::is_control, " "))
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
