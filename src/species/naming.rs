//! A new species' name and colour.

use crate::engine::Stream;

/// Bright enough to stand out on soil, grass and water, in sRGB.
const COLOURS: [u32; 16] = [
    0xffa630, 0x4f8dff, 0xf2594b, 0xd65bd1, 0x45d5e8, 0xffe14d, 0x9a7bff, 0xff8fb8, 0x3fe0b0, 0xb9c7ff,
    0xe8447e, 0xffd2a8, 0x6f7cf0, 0xd08040, 0xb06be8, 0x2fb0c0,
];

/// The colour that is farthest from the nearest of those that are taken.
pub(super) fn colour(taken: &[[u8; 3]]) -> [u8; 3] {
    let gap = |a: [u8; 3], b: [u8; 3]| {
        (0..3)
            .map(|channel| [2, 4, 3][channel] * u32::from(a[channel].abs_diff(b[channel])).pow(2))
            .sum::<u32>()
    };
    let colours = COLOURS.iter().rev().map(|hex| [16, 8, 0].map(|shift| (hex >> shift) as u8));
    colours.max_by_key(|&colour| taken.iter().map(|&other| gap(colour, other)).min()).unwrap_or_default()
}

/// Three syllables. A daughter's name starts as its parent's does, so that relatives sound alike.
pub(super) fn name(parent: Option<&str>, is_taken: impl Fn(&str) -> bool, stream: &mut Stream) -> String {
    const CONSONANTS: &[u8] = b"bdfgklmnprstvz";
    const VOWELS: &[u8] = b"aeiou";
    const TRIES: usize = 50;
    // A player may have called the parent anything.
    let stem = parent.and_then(|name| name.get(..2)).filter(|stem| {
        let letters = stem.to_ascii_lowercase().into_bytes();
        CONSONANTS.contains(&letters[0]) && VOWELS.contains(&letters[1])
    });
    let mut draw = || {
        let mut name = stem.unwrap_or_default().to_owned();
        while name.len() < 6 {
            name.extend([CONSONANTS, VOWELS].map(|letters| char::from(letters[stream.below(letters.len())])));
        }
        name[..1].make_ascii_uppercase();
        name
    };
    (0..TRIES).map(|_| draw()).find(|name| !is_taken(name)).unwrap_or_else(draw)
}
