//! Terrain drawn as text.

use std::collections::VecDeque;

use super::Ground;
use crate::engine::{Grid, Space};

fn rows(map: &str) -> impl Iterator<Item = &str> {
    map.lines().map(str::trim).filter(|row| !row.is_empty())
}

/// The width of a map's first row, and its number of rows.
pub(crate) fn map_size(map: &str) -> Option<(usize, usize)> {
    rows(map).next().map(|first| (first.chars().count(), rows(map).count()))
}

/// How many of a map's cells are soil or mud.
pub(super) fn land(map: &str) -> usize {
    map.matches(['.', ':']).count()
}

/// An empty map suits any world.
pub(super) fn check_size(map: &str, space: Space) -> Result<(), String> {
    match map_size(map) {
        Some((width, height)) if (width, height) != (space.width as usize, space.height as usize) => {
            Err(format!(
                "the map is {width} x {height}, but world.width and world.height are {} x {}",
                space.width, space.height
            ))
        }
        _ => Ok(()),
    }
}

pub(super) fn read(map: &str, space: Space) -> Result<Grid<Ground>, String> {
    check_size(map, space)?;
    let width = space.width as usize;
    let mut cells = Vec::new();
    for (row, number) in rows(map).zip(1..) {
        for (mark, column) in row.chars().zip(1..) {
            cells.push(match mark {
                '.' => Ground::Soil,
                ':' => Ground::Mud,
                '#' => Ground::Rock,
                '~' => Ground::Pond,
                _ => {
                    return Err(format!(
                        "row {number}, column {column} is {mark:?}; a map is drawn with . : # and ~"
                    ));
                }
            });
        }
        if cells.len() != number * width {
            return Err(format!("row {number} has {} cells, but row 1 has {width}", row.chars().count()));
        }
    }
    Ok(Grid::of_rows(space, cells))
}

/// Rock, and land with no way to water, stand one step above everything else.
pub(super) fn steps_to_water(ground: &Grid<Ground>) -> Grid<f32> {
    let space = ground.space();
    let mut steps = Grid::from_fn(space, |cell| (ground.at(cell) == Some(Ground::Pond)).then_some(0));
    let mut frontier: VecDeque<_> = space.cells().filter_map(|cell| Some((cell, steps.at(cell)??))).collect();
    let mut highest = 0;
    while let Some((cell, height)) = frontier.pop_front() {
        highest = height;
        for (beside, _) in ground.around(cell).filter(|&(_, kind)| kind != Ground::Rock) {
            if let Some(unreached @ None) = steps.at_mut(beside) {
                *unreached = Some(height + 1);
                frontier.push_back((beside, height + 1));
            }
        }
    }
    Grid::from_fn(space, |cell| steps.at(cell).flatten().unwrap_or(highest + 1) as f32)
}
