//! Rule sets saved by snad, CrispyPin's editor.

use serde::Deserialize;

use super::rules::rule_label;
use super::{After, Before, CellType, Group, Rule, RuleSet};

#[derive(Deserialize)]
struct File {
    types: Vec<SnadType>,
    #[serde(default)]
    groups: Vec<SnadGroup>,
    rules: Vec<SnadRule>,
}

#[derive(Deserialize)]
struct SnadType {
    name: String,
    color: [u8; 3],
}

#[derive(Deserialize)]
struct SnadGroup {
    name: String,
    void: bool,
    cells: Vec<usize>,
}

#[derive(Deserialize)]
struct SnadRule {
    #[serde(default)]
    name: String,
    enabled: bool,
    flip_x: bool,
    flip_y: bool,
    rotate: bool,
    #[serde(default)]
    failrate: u8,
    base: Base,
}

#[derive(Deserialize)]
struct Base {
    width: usize,
    height: usize,
    contents: Vec<(From, To)>,
}

#[derive(Deserialize)]
enum From {
    Any,
    One(usize),
    Group(usize),
}

#[derive(Deserialize)]
enum To {
    None,
    One(usize),
    GroupRandom(usize),
    Copy(usize, usize),
}

pub(super) fn is_meant(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

pub(super) fn read(text: &str) -> Result<RuleSet, String> {
    let file: File = serde_json::from_str(text)
        .map_err(|error| format!("it is not a rule set in snad's JSON: {error}"))?;
    RuleSet::check_counts(file.types.len(), file.groups.len(), file.rules.len())?;
    let mut set = RuleSet::default();
    for SnadType { name, color } in file.types {
        set.types.push(CellType { name: set.free_name(&name), colour: color });
    }
    for SnadGroup { name, void, cells } in file.groups {
        set.groups.push(Group { name: set.free_name(&name), types: cells, outside: void });
    }
    for (index, rule) in file.rules.into_iter().enumerate() {
        let Base { width, height, contents } = rule.base;
        if width.checked_mul(height) != Some(contents.len()) {
            return Err(format!(
                "{}: its picture is ragged: {width} x {height} with {} cells",
                rule_label(index, &rule.name),
                contents.len()
            ));
        }
        set.rules.push(Rule {
            name: rule.name,
            on: rule.enabled,
            rate: 1.0 - f64::from(rule.failrate) / 256.0,
            mirror_x: rule.flip_x,
            mirror_y: rule.flip_y,
            rotate: rule.rotate,
            width,
            cells: contents.into_iter().map(cell).collect(),
        });
    }
    Ok(set)
}

fn cell((from, to): (From, To)) -> (Before, After) {
    let before = match from {
        From::Any => Before::Anything,
        From::One(kind) => Before::Type(kind),
        From::Group(group) => Before::Group(group),
    };
    let after = match to {
        To::None => After::Keep,
        To::One(kind) => After::Type(kind),
        To::GroupRandom(group) => After::Group(group),
        To::Copy(x, y) => After::Copy(x, y),
    };
    (before, after)
}
