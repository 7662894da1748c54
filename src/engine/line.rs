//! Doing an act all along a line.

use serde_json::{Map, Value};

use super::acts::check_inside;
use super::{Cell, Disc, Space};

/// The fields of an act at each step from its `x` and `y` to the cell `to`. The steps go east or west and north or
/// south, never both, so that a line of rock has no gap at its corners.
pub(super) fn dabs(fields: &Map<String, Value>, to: Value, space: Space) -> Result<Vec<Value>, String> {
    let own =
        ["x", "y", "radius"].into_iter().filter_map(|key| Some((key.to_owned(), fields.get(key)?.clone())));
    let from: Disc = super::files::from_json(own.collect())?;
    let to: [i32; 2] = super::files::from_json(to).map_err(|_| "`to` must be a cell, such as [40, 12]")?;
    let (from, to, spacing) = (from.centre(), Cell::from(to), i64::from(from.radius / 2).max(1));
    check_inside(from, space).and(check_inside(to, space))?;
    let (way, across) = ((to - from).signum(), i64::from((to.x - from.x).abs()));
    let steps = across + i64::from((to.y - from.y).abs());
    let dab = |step: i64| {
        let east = (step * across + steps / 2) / steps.max(1);
        let cell = from + way * Cell::new(east as i32, (step - east) as i32);
        let mut dab = Value::from(fields.clone());
        (dab["x"], dab["y"]) = (cell.x.into(), cell.y.into());
        dab
    };
    Ok((0..=steps).filter(|step| step % spacing == 0 || *step == steps).map(dab).collect())
}
