//! Rule sets as TOML, with the pictures as text.

use serde::{Deserialize, Serialize};

use super::rules::{rule_label, same_name};
use super::{After, Before, CellType, Group, Nature, Rule, RuleSet, RuleSetError, Scatter, Term, snad};
use crate::engine::ensure;
use crate::engine::files::Format;

const FORMAT: Format<toml::Table> = Format {
    kind: "rules",
    hint: "it must begin with format = \"patchvale-rules\" and a version",
    // Version 2 only adds to version 1: terms, what types do, and counts.
    migrations: &[|_| Ok(())],
};
const BLANK: &str = "?";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: String,
    version: u32,
    types: Vec<TypeText>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    groups: Vec<GroupText>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    start: Vec<ScatterText>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rules: Vec<RuleText>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TypeText {
    name: String,
    #[serde(alias = "color")]
    colour: String,
    #[serde(default, skip_serializing_if = "is_default")]
    blocks: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    slows: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    hurts: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    burns: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    glows: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ScatterText {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default = "everywhere")]
    area: [f64; 4],
    #[serde(default, skip_serializing_if = "is_default")]
    on: String,
    #[serde(default = "one")]
    share: f64,
    count: Option<u32>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn everywhere() -> [f64; 4] {
    [0.0, 0.0, 1.0, 1.0]
}

fn one() -> f64 {
    1.0
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct GroupText {
    name: String,
    types: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    outside: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleText {
    #[serde(default)]
    name: String,
    on: Option<bool>,
    #[serde(default = "one")]
    rate: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    mirror_x: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    mirror_y: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    rotate: bool,
    before: String,
    after: String,
}

impl RuleSet {
    /// Whether a text looks like a rule set. It may still be invalid.
    pub fn is_meant(text: &str) -> bool {
        snad::is_meant(text) || FORMAT.is_meant(text)
    }

    /// Reads TOML, or snad's JSON.
    pub fn read(text: &str) -> Result<Self, RuleSetError> {
        let rules = if snad::is_meant(text) {
            snad::read(text)?
        } else {
            Self::from_file(FORMAT.read(text)?).map_err(RuleSetError::Invalid)?
        };
        rules.check().map(|()| rules)
    }

    fn from_file(file: File) -> Result<Self, String> {
        Self::check_counts(file.types.len(), file.groups.len(), file.rules.len())?;

        let mut set = Self::default();
        for TypeText { name, colour, blocks, slows, hurts, burns, glows } in file.types {
            let parsed = bevy::color::Srgba::hex(colour.trim())
                .map_err(|_| format!("type `{name}`: {colour:?} is not a colour such as \"#e0c070\""))?;
            set.types.push(CellType {
                name: name.trim().into(),
                colour: bevy::color::ColorToPacked::to_u8_array_no_alpha(parsed),
                nature: Nature { blocks, slows, hurts, burns, glows },
            });
        }
        let type_named =
            |set: &Self, name: &str| set.type_named(name).ok_or(format!("there is no type `{name}`"));
        for GroupText { name, types, outside } in file.groups {
            let types = types.iter().map(|kind| type_named(&set, kind)).collect::<Result<_, _>>();
            set.groups.push(Group {
                types: types.map_err(|problem| format!("group `{name}`: {problem}"))?,
                name: name.trim().into(),
                outside,
            });
        }
        for ScatterText { kind, area, on, share, count } in file.start {
            let within = |problem| format!("[[start]]: {problem}");
            let on = Term::read_all(&on.replace(' ', ""), [0, 0], false).map_err(within)?;
            set.start.push(Scatter {
                kind: type_named(&set, &kind).map_err(within)?,
                area,
                on,
                share,
                count,
            });
        }
        for (index, rule) in file.rules.iter().enumerate() {
            set.rules.push(
                set.read_rule(rule)
                    .map_err(|problem| format!("{}: {problem}", rule_label(index, &rule.name)))?,
            );
        }
        Ok(set)
    }

    fn read_rule(&self, text: &RuleText) -> Result<Rule, String> {
        let ((width, before), (after_width, after)) =
            (words(&text.before, "before")?, words(&text.after, "after")?);
        ensure(
            (width, before.len()) == (after_width, after.len()),
            "its pictures before and after differ in size",
        )?;
        let (mut cells, mut terms) = (Vec::new(), Vec::new());
        for (index, (before, after)) in before.into_iter().zip(after).enumerate() {
            let mut without_terms = |word, is_after| {
                let (kind, rest) = str::split_at(word, str::find(word, '+').unwrap_or(str::len(word)));
                terms.extend(Term::read_all(rest, [index % width, index / width], is_after)?);
                Ok::<_, String>(if kind.is_empty() { BLANK } else { kind })
            };
            let (before, after) = (without_terms(before, false)?, without_terms(after, true)?);
            cells.push((self.read_before(before)?, self.read_after(after)?));
        }
        let RuleText { rate, mirror_x, mirror_y, rotate, .. } = *text;
        let (name, on) = (text.name.clone(), text.on.unwrap_or(true));
        Ok(Rule { name, on, rate, mirror_x, mirror_y, rotate, width, cells, terms })
    }

    fn read_before(&self, word: &str) -> Result<Before, String> {
        let group = || self.groups.iter().position(|group| same_name(&group.name, word)).map(Before::Group);
        let found = (word == BLANK)
            .then_some(Before::Anything)
            .or(self.type_named(word).map(Before::Type))
            .or_else(group);
        found.ok_or_else(|| format!("there is no type or group `{word}`"))
    }

    fn read_after(&self, word: &str) -> Result<After, String> {
        if let Some(place) = word.strip_prefix('@') {
            let number = |text: &str| text.parse::<usize>().ok()?.checked_sub(1);
            let copy = place.split_once(',').and_then(|(x, y)| Some(After::Copy(number(x)?, number(y)?)));
            return copy
                .ok_or_else(|| format!("`{word}` is not a copy, which is @column,row counted from 1"));
        }
        Ok(match self.read_before(word)? {
            Before::Anything => After::Keep,
            Before::Type(kind) => After::Type(kind),
            Before::Group(group) => After::Group(group),
        })
    }

    /// How a cell of a rule's first picture is written in a file.
    pub fn word_before(&self, cell: Before) -> String {
        match cell {
            Before::Anything => BLANK.into(),
            Before::Type(kind) => self.types[kind].name.clone(),
            Before::Group(group) => self.groups[group].name.clone(),
        }
    }

    /// How a cell of a rule's second picture is written in a file.
    pub fn word_after(&self, cell: After) -> String {
        match cell {
            After::Keep => BLANK.into(),
            After::Type(kind) => self.word_before(Before::Type(kind)),
            After::Group(group) => self.word_before(Before::Group(group)),
            After::Copy(x, y) => format!("@{},{}", x + 1, y + 1),
        }
    }

    /// The text of a rule set's file.
    pub fn to_toml(&self) -> String {
        let name = |&kind: &usize| self.types[kind].name.clone();
        let kind = |CellType { name, colour: [r, g, b], nature }: &CellType| {
            let (Nature { blocks, slows, hurts, burns, glows }, name) = (*nature, name.clone());
            TypeText { name, colour: format!("#{r:02x}{g:02x}{b:02x}"), blocks, slows, hurts, burns, glows }
        };
        let group = |group: &Group| GroupText {
            name: group.name.clone(),
            types: group.types.iter().map(name).collect(),
            outside: group.outside,
        };
        let scatter = |&Scatter { ref kind, area, ref on, share, count }: &Scatter| ScatterText {
            kind: name(kind),
            area,
            on: on.iter().map(Term::to_string).collect(),
            share,
            count,
        };
        let rule = |rule: &Rule| {
            let Rule { rate, mirror_x, mirror_y, rotate, width, .. } = *rule;
            let [before, after] = [false, true].map(|is_after| {
                let written = |(index, &(before, after))| {
                    let kind = if is_after { self.word_after(after) } else { self.word_before(before) };
                    let terms = rule.terms_at([index % width, index / width], is_after);
                    terms.fold(kind, |text, term| text + &term.to_string())
                };
                picture(rule.cells.iter().enumerate().map(written).collect(), width)
            });
            RuleText {
                name: rule.name.clone(),
                on: (!rule.on).then_some(false),
                rate,
                mirror_x,
                mirror_y,
                rotate,
                before,
                after,
            }
        };
        // A set that version 1 can hold is written as that, since its text is part of a world's digest.
        let is_newer = self.needs_a_landscape() || self.start.iter().any(|scatter| scatter.count.is_some());
        let file = File {
            format: FORMAT.name(),
            version: if is_newer { FORMAT.version() } else { 1 },
            types: self.types.iter().map(kind).collect(),
            groups: self.groups.iter().map(group).collect(),
            start: self.start.iter().map(scatter).collect(),
            rules: self.rules.iter().map(rule).collect(),
        };
        toml::to_string(&file).expect("a rule set is plain data")
    }
}

/// A picture's width, and its words row by row.
fn words<'a>(picture: &'a str, which: &str) -> Result<(usize, Vec<&'a str>), String> {
    let rows: Vec<Vec<_>> = picture
        .lines()
        .map(|row| row.split_whitespace().collect())
        .filter(|row: &Vec<_>| !row.is_empty())
        .collect();
    let width = rows.first().map_or(0, Vec::len);
    match rows.iter().position(|row| row.len() != width) {
        Some(row) => Err(format!(
            "its picture {which} is ragged: row {} has {} cells, and row 1 has {width}",
            row + 1,
            rows[row].len()
        )),
        None => Ok((width, rows.concat())),
    }
}

fn picture(words: Vec<String>, width: usize) -> String {
    let room = words.iter().map(|word| word.chars().count()).max().unwrap_or(0);
    let row = |row: &[String]| {
        row.iter().map(|word| format!("{word:room$}")).collect::<Vec<_>>().join(" ").trim_end().to_owned()
    };
    words.chunks(width).map(row).collect::<Vec<_>>().join("\n") + if words.len() > width { "\n" } else { "" }
}
