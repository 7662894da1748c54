//! What a file says that it is, and bringing an earlier version of it up to date.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::FormatError;
use super::values::{deserialize_toml, with_toml};
use crate::engine::LAWS_VERSION;

/// The `format` and `version` that each of Patchvale's files begins with.
#[derive(Deserialize)]
pub struct Heading {
    pub format: Option<String>,
    pub version: Option<u32>,
}

/// A stored format, with the migrations that bring each earlier version up to the present one.
pub struct Format<Document: 'static> {
    /// What follows `patchvale-` in the heading.
    pub kind: &'static str,
    /// Says how to get a real one.
    pub hint: &'static str,
    /// The first turns version 1 into version 2, and so on.
    pub migrations: &'static [fn(&mut Document) -> Result<(), FormatError>],
}

impl<Document> Format<Document> {
    pub fn name(&self) -> String {
        format!("patchvale-{}", self.kind)
    }

    /// The version that is written.
    pub const fn version(&self) -> u32 {
        self.migrations.len() as u32 + 1
    }

    /// A file's version, unless it is of another format or from a newer release.
    pub fn version_of(&self, heading: &Heading) -> Result<u32, FormatError> {
        let (kind, latest) = (self.kind, self.version());
        match heading.version.filter(|&version| heading.format == Some(self.name()) && version > 0) {
            Some(found) if found <= latest => Ok(found),
            Some(found) => Err(FormatError::Newer { kind, found, latest }),
            None => Err(self.other_format()),
        }
    }

    fn other_format(&self) -> FormatError {
        FormatError::OtherFormat(format!("it is not a {} file: {}", self.kind, self.hint))
    }

    /// Brings a document of the version that [`version_of`](Self::version_of) gave up to the present one.
    pub fn migrate(&self, version: u32, document: &mut Document) -> Result<(), FormatError> {
        self.migrations[version as usize - 1..].iter().try_for_each(|migration| migration(document))
    }
}

impl Format<toml::Table> {
    /// Reads TOML of any version up to the present one.
    pub fn read<T: DeserializeOwned>(&self, text: &str) -> Result<T, FormatError> {
        with_toml(text, |table| {
            let version = self.version_of(&deserialize_toml(table.clone(), text)?)?;
            // Reading straight from the text, where that can be done, lets an error name its line.
            if version == self.version() {
                return deserialize_toml(table, text);
            }
            let original: toml::Table = deserialize_toml(table.clone(), text)?;
            let mut document = original.clone();
            self.migrate(version, &mut document)?;
            if document == original {
                return deserialize_toml(table, text);
            }
            let migrated = document.to_string();
            with_toml(&migrated, |table| deserialize_toml(table, &migrated))
        })
    }

    /// Whether a text is meant as this format, sound or not.
    pub fn is_meant(&self, text: &str) -> bool {
        text.parse::<toml::Table>().is_ok_and(|table| table.get("format") == Some(&self.name().into()))
    }
}

impl Format<serde_json::Value> {
    /// Reads a JSON document of any version up to the present one.
    pub fn read<T: DeserializeOwned>(&self, mut document: serde_json::Value) -> Result<T, FormatError> {
        let damaged =
            |error| FormatError::Damaged(format!("it is damaged, or is not a {}: {error}", self.kind));
        if !document.is_object() {
            return Err(self.other_format());
        }
        self.migrate(self.version_of(&Heading::deserialize(&document).map_err(damaged)?)?, &mut document)?;
        serde_json::from_value(document).map_err(damaged)
    }
}

/// Refuses what was made under newer laws.
pub fn check_laws_version(found: u32) -> Result<(), FormatError> {
    if found <= LAWS_VERSION { Ok(()) } else { Err(FormatError::NewerLaws { found }) }
}
