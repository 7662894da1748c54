//! Settings that describe themselves, so that scenes, errors and panels need no list of them.

use std::ops::RangeInclusive;

use super::files::{refusal, whole_number};

/// Declares a struct of settings. Each field has its meaning, its default and, for numbers, its limits.
///
/// ```
/// patchvale::settings! {
///     /// Smoke rises from fire.
///     pub struct Smoke {
///         /// The share that clears each tick.
///         fade: f32 = 0.02, 0.0..=1.0;
///     }
/// }
/// assert_eq!(Smoke::default().fade, 0.02);
/// ```
#[macro_export]
macro_rules! settings {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {
            $( $(#[doc = $meaning:literal])+ $field:ident : $kind:ty = $default:expr $(, $limits:expr)? ; )*
        }
    ) => {
        $(#[$attribute])*
        #[derive($crate::bevy::prelude::Resource, Clone, Debug, PartialEq)]
        $visibility struct $name {
            $( $(#[doc = $meaning])+ pub $field: $kind, )*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $( $field: $default, )* }
            }
        }

        impl $crate::engine::Entry for $name {
            #[allow(unused_variables)]
            fn list<'a>(
                &'a mut self,
                key: String,
                _: &'static str,
                _: $crate::engine::Limits,
                fields: &mut Vec<$crate::engine::Field<'a>>,
            ) {
                $( $crate::engine::Entry::list(
                    &mut self.$field,
                    format!("{key}.{}", stringify!($field)),
                    concat!($($meaning),+).trim(),
                    $crate::engine::Limits::NONE $(.and($limits))?,
                    fields,
                ); )*
            }
        }

        impl $crate::engine::Settings for $name {}
    };
}

/// Declares a setting that is one of a few words.
#[macro_export]
macro_rules! choice {
    ($(#[$attribute:meta])* $visibility:vis enum $name:ident { $( $(#[$doc:meta])* $variant:ident = $word:literal, )+ }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name {
            $( $(#[$doc])* $variant, )+
        }

        impl $crate::engine::Value for $name {
            fn read(&self) -> $crate::toml::Value {
                match self { $( Self::$variant => $word.into(), )+ }
            }

            fn write(&mut self, value: &$crate::toml::Value, _: $crate::engine::Limits) -> Option<()> {
                *self = match value.as_str()?.trim().to_lowercase().as_str() {
                    $( $word => Self::$variant, )+
                    _ => return None,
                };
                Some(())
            }

            fn allowed(&self, _: $crate::engine::Limits) -> String {
                [$( concat!('"', $word, '"') ),+].join(" or ")
            }

            fn words(&self) -> &'static [&'static str] {
                &[$($word),+]
            }
        }
    };
}

/// A struct made by [`settings!`].
pub trait Settings: Entry + Default {
    /// Every setting, nested ones too, with keys that start at `table`.
    fn fields(&mut self, table: &str) -> Vec<Field<'_>> {
        let mut fields = Vec::new();
        self.list(table.to_owned(), "", Limits::NONE, &mut fields);
        fields
    }
}

/// One setting, ready to be read, written or described.
pub struct Field<'a> {
    /// Its full dotted name, such as `herd.count`.
    pub key: String,
    /// Its doc comment.
    pub meaning: &'static str,
    /// The range that it must be in, if it is a number.
    pub limits: Limits,
    /// The setting itself.
    pub value: &'a mut dyn Value,
}

/// A value that a setting cannot have. The message names the setting and says what it allows.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct SettingError(String);

impl Field<'_> {
    /// Takes a value, or says what is allowed. Files, `--set`, experiments and acts all come through here.
    pub fn assign(&mut self, value: &toml::Value) -> Result<(), SettingError> {
        let written = self.value.write(value, self.limits);
        written.ok_or_else(|| SettingError(refusal(&self.key, value, &self.value.allowed(self.limits))))
    }
}

/// A field of a settings struct: a value, or a nested table of them.
pub trait Entry {
    /// Adds this setting, or every setting inside it, to `fields`. `key` is its full dotted name.
    fn list<'a>(
        &'a mut self,
        key: String,
        meaning: &'static str,
        limits: Limits,
        fields: &mut Vec<Field<'a>>,
    );
}

impl<V: Value> Entry for V {
    fn list<'a>(
        &'a mut self,
        key: String,
        meaning: &'static str,
        limits: Limits,
        fields: &mut Vec<Field<'a>>,
    ) {
        fields.push(Field { key, meaning, limits, value: self });
    }
}

/// The least and the most that a number may be.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The lowest value allowed.
    pub least: f64,
    /// The highest value allowed.
    pub most: f64,
}

impl Limits {
    /// The limits of a setting that declares none.
    pub const NONE: Self = Self { least: -1e9, most: 1e9 };

    /// The limits that a range gives, in place of these.
    pub fn and<N: Into<f64> + Copy>(self, range: RangeInclusive<N>) -> Self {
        Self { least: (*range.start()).into(), most: (*range.end()).into() }
    }

    fn admit(self, value: &toml::Value) -> Option<f64> {
        let number = value.as_float().or(value.as_integer().map(|whole| whole as f64))?;
        (self.least..=self.most).contains(&number).then_some(number)
    }
}

/// A type that a setting can have.
pub trait Value {
    /// Its value as a scene file writes it.
    fn read(&self) -> toml::Value;

    /// Takes a scene's value, or gives `None` and stays as it was.
    fn write(&mut self, value: &toml::Value, limits: Limits) -> Option<()>;

    /// What `write` accepts, in words.
    fn allowed(&self, limits: Limits) -> String;

    /// The words that it can be, if it is a choice.
    fn words(&self) -> &'static [&'static str] {
        &[]
    }
}

impl Value for bool {
    fn read(&self) -> toml::Value {
        (*self).into()
    }

    fn write(&mut self, value: &toml::Value, _: Limits) -> Option<()> {
        value.as_bool().map(|switch| *self = switch)
    }

    fn allowed(&self, _: Limits) -> String {
        "true or false".into()
    }
}

impl Value for String {
    fn read(&self) -> toml::Value {
        self.as_str().into()
    }

    fn write(&mut self, value: &toml::Value, _: Limits) -> Option<()> {
        value.as_str().map(|text| *self = text.into())
    }

    fn allowed(&self, _: Limits) -> String {
        "text in quotes".into()
    }
}

macro_rules! real_numbers {
    ($($kind:ty),+) => {$(
        impl Value for $kind {
            fn read(&self) -> toml::Value {
                // Through text, so that 0.1 does not print as 0.10000000149.
                self.to_string().parse::<f64>().expect("a number parses as it prints").into()
            }

            fn write(&mut self, value: &toml::Value, limits: Limits) -> Option<()> {
                limits.admit(value).map(|number| *self = number as Self)
            }

            fn allowed(&self, limits: Limits) -> String {
                format!("a number from {} to {}", limits.least, limits.most)
            }
        }
    )+};
}
real_numbers!(f32, f64);

macro_rules! whole_numbers {
    ($($kind:ty),+) => {$(
        impl Value for $kind {
            fn read(&self) -> toml::Value {
                i64::from(*self).into()
            }

            fn write(&mut self, value: &toml::Value, limits: Limits) -> Option<()> {
                Self::try_from(limits.admit(value).and(whole_number(value))?).ok().map(|whole| *self = whole)
            }

            fn allowed(&self, limits: Limits) -> String {
                format!("a whole number from {} to {}", limits.least, limits.most)
            }
        }
    )+};
}
whole_numbers!(u8, u16, u32, i32);

/// A ladder: values in rising order.
impl<V: Value + Default + PartialOrd> Value for Vec<V> {
    fn read(&self) -> toml::Value {
        toml::Value::Array(self.iter().map(V::read).collect())
    }

    fn write(&mut self, value: &toml::Value, limits: Limits) -> Option<()> {
        let rung = |value| {
            let mut rung = V::default();
            rung.write(value, limits).map(|()| rung)
        };
        let ladder: Vec<V> = value.as_array()?.iter().map(rung).collect::<Option<_>>()?;
        (!ladder.is_empty() && ladder.is_sorted_by(|a, b| a < b)).then(|| *self = ladder)
    }

    fn allowed(&self, limits: Limits) -> String {
        format!("a list in rising order, each {}", V::default().allowed(limits))
    }
}
