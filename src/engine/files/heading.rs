//! What a file says that it is.

use crate::engine::{LAWS_VERSION, ensure};

/// The `format` and `version` that each of Patchvale's files begins with.
#[derive(serde::Deserialize)]
pub struct Heading {
    pub format: Option<String>,
    pub version: Option<u32>,
}

impl Heading {
    /// `hint` says how to get a real one.
    pub fn check(&self, kind: &str, version: u32, hint: &str) -> Result<(), String> {
        let is_kind =
            self.format.as_deref().and_then(|format| format.strip_prefix("patchvale-")) == Some(kind);
        match self.version.filter(|_| is_kind) {
            Some(found) if found == version => Ok(()),
            Some(found) => Err(format!(
                "it is in version {found} of the {kind} format, and this Patchvale reads version {version}"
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
        let heading: Self = toml::from_str(text).map_err(|error| error.to_string())?;
        heading.check(
            kind,
            version,
            &format!("it must begin with format = \"patchvale-{kind}\" and a version"),
        )?;
        toml::from_str(text).map_err(|error| error.to_string())
    }

    /// Whether a text is TOML that is meant as this format, sound or not.
    pub fn is_toml_of(text: &str, format: &str) -> bool {
        toml::from_str::<Self>(text).is_ok_and(|heading| heading.format.as_deref() == Some(format))
    }
}

/// Refuses what was made under newer laws.
pub fn check_laws_version(found: u32) -> Result<(), String> {
    let problem = format!(
        "it was made under version {found} of the laws, and this Patchvale has version {LAWS_VERSION}"
    );
    ensure(found <= LAWS_VERSION, &problem)
}
