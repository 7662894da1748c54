//! Rule sets saved by snad, CrispyPin's editor.

use serde::Deserialize;

use super::rules::rule_label;
use super::{After, Before, CellType, Group, Rule, RuleSet, RuleSetError};
use crate::engine::files::{FormatError, from_json};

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

pub(super) fn read(text: &str) -> Result<RuleSet, RuleSetError> {
    let file: File = serde_json::from_str(text)
        .map_err(|error| error.to_string())
        .and_then(from_json)
        .map_err(|error| FormatError::Damaged(format!("it is not a rule set in snad's JSON: {error}")))?;
    convert(file).map_err(RuleSetError::Invalid)
}

fn convert(file: File) -> Result<RuleSet, String> {
    RuleSet::check_counts(file.types.len(), file.groups.len(), file.rules.len())?;
    let mut set = RuleSet::default();
    for SnadType { name, color } in file.types {
        set.types.push(CellType { name: set.free_name(&name), colour: color, nature: Default::default() });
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
        let mut cells: Vec<_> = contents.into_iter().map(cell).collect();
        let can_match = mend(&mut cells, [width, height], &set.groups);
        set.rules.push(Rule {
            name: rule.name,
            on: rule.enabled && can_match,
            rate: 1.0 - f64::from(rule.failrate) / 256.0,
            mirror_x: rule.flip_x,
            mirror_y: rule.flip_y,
            rotate: rule.rotate,
            width,
            cells,
            terms: Vec::new(),
        });
    }
    Ok(set)
}

/// snad's editor can leave a rule with an empty group, or with a copy of a cell that has been cut off. As an
/// output, either keeps its cell. As an input, an empty group matches nothing, and then this gives false.
fn mend(cells: &mut [(Before, After)], [width, height]: [usize; 2], groups: &[Group]) -> bool {
    let empty = |group: usize| groups.get(group).filter(|group| group.types.is_empty());
    let mut can_match = true;
    for (before, after) in cells {
        if matches!(*before, Before::Group(group) if empty(group).is_some_and(|group| !group.outside)) {
            (*before, can_match) = (Before::Anything, false);
        }
        match *after {
            After::Group(group) if empty(group).is_some() => *after = After::Keep,
            After::Copy(x, y) if x >= width || y >= height => *after = After::Keep,
            _ => {}
        }
    }
    can_match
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
