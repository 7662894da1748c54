//! Rows of weights for `#[serde(with)]`: plain numbers in text, and one string of bytes in saves and digests.

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const _: () = assert!(cfg!(target_endian = "little"), "weights are saved as they lie in memory");

pub fn serialize<S: Serializer, const N: usize>(numbers: &[f32; N], serializer: S) -> Result<S::Ok, S::Error>
where
    [f32; N]: Serialize,
{
    if serializer.is_human_readable() {
        numbers.serialize(serializer)
    } else {
        serializer.serialize_bytes(bytemuck::cast_slice(numbers))
    }
}

pub fn deserialize<'de, D: Deserializer<'de>, const N: usize>(deserializer: D) -> Result<[f32; N], D::Error>
where
    [f32; N]: Deserialize<'de>,
{
    if deserializer.is_human_readable() {
        Deserialize::deserialize(deserializer)
    } else {
        deserializer.deserialize_bytes(Unpack)
    }
}

struct Unpack<const N: usize>;

impl<const N: usize> Visitor<'_> for Unpack<N> {
    type Value = [f32; N];

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{N} numbers of four bytes")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<[f32; N], E> {
        if bytes.len() != 4 * N {
            return Err(E::invalid_length(bytes.len(), &self));
        }
        let numbers: [f32; N] = std::array::from_fn(|index| f32::from_le_bytes(bytes.as_chunks().0[index]));
        let finite = !super::grid::any_of(&numbers, |number| !number.is_finite());
        finite.then_some(numbers).ok_or_else(|| E::custom("a weight is NaN or infinite"))
    }
}
