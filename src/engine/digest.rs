//! BLAKE3 over the whole state, with one part for each law.

use std::fmt;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// An entity's number among those of its kind. Unlike an `Entity`, it is the same in every replay.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Id(pub u64);

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A fingerprint of a world's state. It prints as 64 hex digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Digest {
    pub(super) parts: Vec<(&'static str, blake3::Hash)>,
}

impl Digest {
    /// One hash over every law's part. This is what a digest prints.
    pub fn whole(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        for (law, hash) in &self.parts {
            hasher.update(law.as_bytes()).update(hash.as_bytes());
        }
        hasher.finalize()
    }

    /// The digest of one law's state alone.
    pub fn part(&self, law: &str) -> Option<blake3::Hash> {
        self.parts.iter().find(|(name, _)| *name == law).map(|&(_, hash)| hash)
    }

    /// Folds this digest into a chain, so that runs which differ at any tick differ ever after.
    pub fn chained(&self, chain: blake3::Hash) -> blake3::Hash {
        blake3::keyed_hash(chain.as_bytes(), self.whole().as_bytes())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.whole().to_hex())
    }
}

/// Hashes what is serialised into it. BLAKE3 is far quicker on whole powers of two than on what a `BufWriter` gives.
#[derive(Default)]
pub(super) struct BatchHasher {
    hasher: blake3::Hasher,
    waiting: Vec<u8>,
}

impl BatchHasher {
    const BATCH: usize = 1 << 16;

    pub fn bytes(&self) -> usize {
        self.hasher.count() as usize + self.waiting.len()
    }

    pub fn finish(mut self) -> blake3::Hash {
        self.hasher.update(&self.waiting).finalize()
    }

    #[cold]
    fn hash_a_batch(&mut self) {
        self.hasher.update(self.waiting.drain(..Self::BATCH).as_slice());
    }
}

impl postcard::ser_flavors::Flavor for &mut BatchHasher {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.waiting.extend_from_slice(bytes);
        if self.waiting.len() >= BatchHasher::BATCH {
            self.hash_a_batch();
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}
