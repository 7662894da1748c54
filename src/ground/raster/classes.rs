//! Turning the numbered classes of a map into kinds.

use std::collections::{BTreeMap, BTreeSet};

use super::Raster;
use crate::engine::files::whole_number;
use crate::engine::{Grid, Limits, Space, Value};

/// A setting that lists some classes of a map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Classes(pub BTreeSet<i64>);

impl Value for Classes {
    fn read(&self) -> toml::Value {
        Vec::from_iter(self.0.iter().copied()).into()
    }

    fn write(&mut self, value: &toml::Value, _: Limits) -> Option<()> {
        let list = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        list.iter().map(whole_number).collect::<Option<_>>().map(|classes| self.0 = classes)
    }

    fn allowed(&self, _: Limits) -> String {
        "a list of whole numbers".into()
    }
}

/// The kind of each cell of a map. Every class in it must be in one of `kinds`, which make up the table `key`.
pub(in crate::ground) fn kinds_of<Kind: Copy>(
    map: &Raster,
    space: Space,
    (key, kinds): (&str, &[(&Classes, Kind)]),
    with_no_data: Kind,
) -> Result<Grid<Kind>, String> {
    let mut table = BTreeMap::new();
    for (class, kind) in
        kinds.iter().flat_map(|&(classes, kind)| classes.0.iter().map(move |&class| (class, kind)))
    {
        if table.insert(class, kind).is_some() {
            return Err(format!("[{key}] gives class {class} two kinds"));
        }
    }
    let mut unknown = Vec::new();
    let grid = Grid::from_fn(space, |cell| {
        let Some(class) = map.at(cell) else { return with_no_data };
        let kind = table.get(&(class as i64)).filter(|_| class.fract() == 0.0);
        if kind.is_none() && unknown.len() < 20 && !unknown.contains(&class) {
            unknown.push(class);
        }
        kind.copied().unwrap_or(with_no_data)
    });
    unknown.sort_by(f64::total_cmp);
    let listed = Vec::from_iter(unknown.iter().map(f64::to_string)).join(", ");
    listed
        .is_empty()
        .then_some(grid)
        .ok_or_else(|| format!("it has classes that [{key}] gives no kind: {listed}"))
}
