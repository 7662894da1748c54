//! What a file says that it is.

use crate::engine::{LAWS_VERSION, ensure};

/// The `format` and `version` that each of Patchvale's files begins with.
#[derive(serde::Deserialize)]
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
    pub migrations: &'static [fn(&mut Document) -> Result<(), String>],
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
    pub fn version_of(&self, heading: &Heading) -> Result<u32, String> {
        heading.check(self.kind, self.version(), self.hint)?;
        Ok(heading.version.unwrap_or(1))
    }

    /// Brings a document of the version that [`version_of`](Self::version_of) gave up to the present one.
    pub fn migrate(&self, version: u32, document: &mut Document) -> Result<(), String> {
        self.migrations[version as usize - 1..].iter().try_for_each(|migration| migration(document))
    }
}

impl Heading {
    /// Accepts any version up to `latest`. `hint` says how to get a real one.
    pub fn check(&self, kind: &str, latest: u32, hint: &str) -> Result<(), String> {
        let is_kind =
            self.format.as_deref().and_then(|format| format.strip_prefix("patchvale-")) == Some(kind);
        match self.version.filter(|&version| is_kind && version > 0) {
            Some(found) if found <= latest => Ok(()),
            Some(found) => Err(format!(
                "it comes from a newer Patchvale: it is in version {found} of the {kind} format, and this one reads up to version {latest}"
            )),
            None => Err(format!("it is not a {kind} file: {hint}")),
        }
    }

    /// The same for TOML that people write, with the rest of the file.
    pub fn read_toml<T: serde::de::DeserializeOwned>(
        text: &str,
        kind: &str,
        version: u32,
    ) -> Result<T, String> {
        let heading: Self = super::from_toml(text)?;
        heading.check(
            kind,
            version,
            &format!("it must begin with format = \"patchvale-{kind}\" and a version"),
        )?;
        super::from_toml(text)
    }

    /// Whether a text is TOML that is meant as this format, sound or not.
    pub fn is_toml_of(text: &str, format: &str) -> bool {
        text.parse::<toml::Table>().is_ok_and(|table| table.get("format") == Some(&format.into()))
    }
}

/// Refuses what was made under newer laws.
pub fn check_laws_version(found: u32) -> Result<(), String> {
    let problem = format!(
        "it comes from a newer Patchvale: it was made under version {found} of the laws, and this one has version {LAWS_VERSION}"
    );
    ensure(found <= LAWS_VERSION, &problem)
}
