//! The names of autosaved files: `SERIES.STAMP.TICK.TITLE.KIND`.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Journal,
    Save,
    /// A save that release 0.1.0 could not open and renamed, though it may be sound.
    SetAside,
    Design,
}

const EXTENSIONS: [(Kind, &str); 4] = [
    (Kind::Journal, "journal"),
    (Kind::Save, "save"),
    (Kind::SetAside, "save.damaged"),
    (Kind::Design, "design"),
];

/// No name is ever used twice, so no window or tab can write over another's file. Names sort by age.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FileName {
    /// When it was written, in milliseconds since 1970.
    pub stamp: u64,
    /// Shared by the files that one window or tab writes of one world.
    pub series: u64,
    pub tick: u64,
    pub title: String,
    pub kind: Kind,
}

impl FileName {
    pub fn parse(name: &str) -> Option<Self> {
        let [series, stamp, tick, title, extension] = name.splitn(5, '.').collect::<Vec<_>>()[..] else {
            return None;
        };
        let parsed = Self {
            stamp: stamp.parse().ok()?,
            series: series.parse().ok()?,
            tick: tick.parse().ok()?,
            title: title.into(),
            kind: EXTENSIONS.iter().find(|(_, known)| *known == extension)?.0,
        };
        (parsed.to_string() == name).then_some(parsed)
    }
}

impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { series, stamp, tick, title, kind } = self;
        write!(f, "{series}.{stamp}.{tick}.{title}.{}", EXTENSIONS[*kind as usize].1)
    }
}

/// A title made fit to be part of a file's name.
pub fn file_title(title: &str) -> String {
    title.chars().take(40).map(|letter| if letter.is_alphanumeric() { letter } else { '-' }).collect()
}
