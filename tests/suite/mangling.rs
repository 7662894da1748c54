//! Random damage that keeps the shape of a file, so that it gets past the first checks.

use ciborium::Value;
use patchvale::engine::Stream;

/// Damages a text, or a line of text followed by CBOR.
pub fn mangle(input: &[u8], stream: &mut Stream) -> Vec<u8> {
    if let Ok(text) = str::from_utf8(input) {
        // A long file is mostly weights, and what gives it its shape comes first.
        let end = if stream.chance(0.5) { text.floor_char_boundary(1500) } else { text.len() };
        return (mangle_text(&text[..end], stream) + &text[end..]).into();
    }
    let (line, rest) = input.split_at(input.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    match ciborium::from_reader(rest) {
        Ok(mut value) if stream.chance(0.9) => {
            (0..1 + stream.below(2)).for_each(|_| mangle_value(&mut value, stream));
            [line, &cbor(&value)].concat()
        }
        _ => {
            let mut bytes = input.to_vec();
            bytes[stream.below(input.len())] = stream.below(256) as u8;
            bytes
        }
    }
}

pub fn cbor(value: &impl serde::Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).unwrap();
    bytes
}

fn mangle_value(value: &mut Value, stream: &mut Stream) {
    let length = value.as_array().map(Vec::len).or(value.as_map().map(Vec::len)).unwrap_or(0);
    let chosen = stream.below(length.max(1));
    match value {
        Value::Array(items) if length > 0 => match stream.below(25) {
            0 => _ = items.remove(chosen),
            1 => items.push(items[chosen].clone()),
            2 => items.clear(),
            _ => mangle_value(&mut items[chosen], stream),
        },
        Value::Map(entries) if length > 0 && stream.chance(0.97) => {
            mangle_value(&mut entries[chosen].1, stream)
        }
        Value::Integer(now) => {
            let near = i128::from(*now) + stream.below(5) as i128 - 2;
            let far = stream.pick(&[
                0,
                1,
                -1,
                7,
                64,
                255,
                65_535,
                i32::MAX.into(),
                i32::MIN.into(),
                u32::MAX.into(),
                i64::MAX.into(),
                u64::MAX.into(),
                near,
                near,
                near,
            ]);
            *value = far.unwrap().try_into().map_or(Value::Null, Value::Integer);
        }
        Value::Float(now) => {
            *now = stream.pick(&[0.0, -*now, *now + 1.0, *now * 1e3, 1e-40, 3e38, -3e38, 1e9]).unwrap()
        }
        Value::Bool(now) => *now = !*now,
        Value::Bytes(bytes) => {
            *bytes = bytes.iter().map(|&byte| if stream.chance(0.1) { 0x7e } else { byte }).collect()
        }
        Value::Text(text) => *text = mangle_text(text, stream),
        _ => *value = if value.is_null() { 1.into() } else { Value::Null },
    }
}

fn mangle_text(text: &str, stream: &mut Stream) -> String {
    const ODD: [&str; 20] = [
        "0",
        "-1",
        "1",
        "2",
        "9",
        "255",
        "1e9",
        "1e-9",
        "nan",
        "inf",
        "99999999999999999999",
        "true",
        "''",
        "[]",
        "{}",
        "é",
        "\n",
        "@9,9",
        "?",
        "",
    ];
    let mut words: Vec<_> = text
        .split_inclusive(|letter: char| !(letter.is_alphanumeric() || "._-@".contains(letter)))
        .map(String::from)
        .collect();
    for _ in 0..1 + stream.below(3) {
        let numbers: Vec<_> = (0..words.len())
            .filter(|&word| words[word].starts_with(|first: char| first.is_ascii_digit()))
            .collect();
        let Some(word) = stream
            .pick(&numbers)
            .filter(|_| stream.chance(0.6))
            .or((!words.is_empty()).then(|| stream.below(words.len())))
        else {
            break;
        };
        let end = words[word].chars().last().map(String::from).unwrap_or_default();
        words[word] = match stream.below(6) {
            0 => String::new(),
            1 => words[stream.below(words.len())].clone(),
            _ => stream.pick(&ODD).unwrap().to_owned() + &end,
        };
    }
    words.concat()
}
