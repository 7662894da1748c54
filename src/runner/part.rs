//! A part of a snapshot that is shared, and not sent again, while it stays the same.

use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A part of a snapshot that later ones share for as long as it stays the same. It dereferences to its value.
pub struct Part<T>(
    /// `None` only on its way through a `Wire`, which fills it in again.
    pub(super) Option<Arc<T>>,
);

/// As a list of one value or none. An `Option` would not do, since CBOR writes `Some(None)` as it does `None`.
impl<T: Serialize> Serialize for Part<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.as_slice().serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Part<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(|mut values| Self(values.pop()))
    }
}

impl<T> Part<T> {
    /// The value, to keep or to compare by address.
    pub fn shared(&self) -> &Arc<T> {
        self.0.as_ref().expect("a wire fills in every part")
    }

    /// Takes a new value, unless it equals the old one. It says whether it did.
    pub(super) fn renew(&mut self, value: T) -> bool
    where
        T: PartialEq,
    {
        let is_new = **self != value;
        if is_new {
            *self = value.into();
        }
        is_new
    }
}

impl<T> Deref for Part<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.shared()
    }
}

impl<T> From<T> for Part<T> {
    fn from(value: T) -> Self {
        Self(Some(Arc::new(value)))
    }
}

impl<T> Clone for Part<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Default> Default for Part<T> {
    fn default() -> Self {
        T::default().into()
    }
}
