//! Acts grouped into strokes of the brush, and packed at about a byte for each dab.

use std::collections::BTreeMap;

use bevy::math::I64Vec2;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::StampedAct;
use crate::engine::files::FormatError;

/// An act, and whether it only carries on the stroke of the one before. Undo takes back a whole stroke.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayedAct {
    /// The act and its tick.
    pub stamped: StampedAct,
    /// Whether it belongs to the same stroke as the act before.
    pub continues: bool,
}

/// An act without its `x` and `y`, and those, if it has them.
fn split(act: &Value) -> (Value, Option<I64Vec2>) {
    let coordinate = |key| i32::try_from(act.get(key)?.as_i64()?).ok().map(i64::from);
    let (cell, mut rest) = (coordinate("x").zip(coordinate("y")).map(I64Vec2::from), act.clone());
    if let (Some(_), Some(fields)) = (cell, rest.as_object_mut()) {
        fields.retain(|key, _| key != "x" && key != "y");
    }
    (rest, cell)
}

/// For acts that come with no record of their strokes: dabs of one brush, close in place and time, are one stroke.
pub(super) fn guess_strokes(acts: &[StampedAct]) -> Vec<PlayedAct> {
    const LONGEST_WAIT: u64 = 30;
    let mut last = None;
    let play = |stamped: &StampedAct| {
        let (kind, cell) = split(&stamped.act);
        let reach = kind["radius"].as_i64().unwrap_or(0).clamp(0, 255) * 3 / 2 + 2;
        let follows = |(last_kind, last_cell, last_tick): (Value, Option<I64Vec2>, u64)| {
            last_kind == kind
                && stamped.tick.abs_diff(last_tick) <= LONGEST_WAIT
                && cell.zip(last_cell).is_some_and(|(a, b)| (a - b).abs().max_element() <= reach)
        };
        let continues = last.replace((kind.clone(), cell, stamped.tick)).is_some_and(follows);
        PlayedAct { stamped: stamped.clone(), continues }
    };
    acts.iter().map(play).collect()
}

/// In a path, a step of up to this many cells each way is one character, counted from `FIRST_STEP` row by row.
const STEP: i64 = 4;
const STEPS_A_ROW: i64 = 2 * STEP + 1;
const FIRST_STEP: u8 = b'(';
const LAST_STEP: u8 = FIRST_STEP + (STEPS_A_ROW * STEPS_A_ROW - 1) as u8;
/// A tick passes.
const WAIT: u8 = b' ';
/// The next step ends in no dab.
const LIFT: u8 = b'!';
/// At the start of a path: its first dab carries on the stroke before.
const CONTINUES: u8 = b'~';
/// Past this many ticks or cells between two dabs, a new run is shorter than a path.
const LONGEST_GAP: i64 = 48;

/// Acts that differ only in cell and tick: the number of their kind, the ticks since the act before, the first one's
/// `x` and `y`, and the path to the others.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Run(usize, i64, Option<i32>, Option<i32>, String);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PackedActs {
    /// Each different act, without its `x` and `y`.
    kinds: Vec<Value>,
    runs: Vec<Run>,
}

impl PackedActs {
    pub fn of(acts: &[PlayedAct]) -> Self {
        let (mut packed, mut numbers) = (Self::default(), BTreeMap::new());
        let (mut last_tick, mut last_cell) = (0, None);
        for PlayedAct { stamped, continues } in acts {
            let (kind, cell) = split(&stamped.act);
            let number = *numbers.entry(kind.to_string()).or_insert_with(|| {
                packed.kinds.push(kind);
                packed.kinds.len() - 1
            });
            let wait = stamped.tick.wrapping_sub(last_tick) as i64;
            let way = cell.zip(last_cell).map(|(to, from): (_, I64Vec2)| to - from).filter(|way| {
                *continues && (0..=LONGEST_GAP).contains(&wait) && way.abs().max_element() <= LONGEST_GAP
            });
            match packed.runs.last_mut().filter(|run| run.0 == number).zip(way) {
                Some((run, way)) => extend_path(&mut run.4, wait, way),
                None => {
                    let (x, y) = cell.map(|cell| (cell.x as i32, cell.y as i32)).unzip();
                    let path = continues.then_some(char::from(CONTINUES)).into_iter().collect();
                    packed.runs.push(Run(number, wait, x, y, path));
                }
            }
            (last_tick, last_cell) = (stamped.tick, cell);
        }
        packed
    }

    /// `allowance` is how many more bytes of JSON the acts may come to.
    pub fn unpack_into(&self, acts: &mut Vec<PlayedAct>, allowance: &mut u64) -> Result<(), FormatError> {
        /// About what an act's tick and cell add to its JSON.
        const STAMP_BYTES: u64 = 30;
        let damaged = || FormatError::Damaged("its acts are damaged".into());
        let too_large = || FormatError::TooLarge("its acts are over the limit".into());
        let sizes: Vec<_> =
            self.kinds.iter().map(|kind| kind.to_string().len() as u64 + STAMP_BYTES).collect();
        let mut tick = 0u64;
        for Run(number, wait, x, y, path) in &self.runs {
            let kind = self.kinds.get(*number).filter(|kind| kind.is_object()).ok_or_else(damaged)?;
            // Before any is made, so that a refusal is quick.
            let dabs = 1 + path.bytes().filter(|letter| (FIRST_STEP..=LAST_STEP).contains(letter)).count();
            *allowance = allowance.checked_sub(dabs as u64 * sizes[*number]).ok_or_else(too_large)?;
            let mut add = |tick, cell: Option<I64Vec2>, continues| {
                let mut act = kind.clone();
                cell.into_iter().for_each(|cell| (act["x"], act["y"]) = (cell.x.into(), cell.y.into()));
                acts.push(PlayedAct { stamped: StampedAct { tick, act }, continues });
            };
            let mut cell = x.zip(*y).map(|(x, y)| I64Vec2::new(x.into(), y.into()));
            let (steps, mut lifted) = (path.strip_prefix(char::from(CONTINUES)), false);
            tick = tick.checked_add_signed(*wait).filter(|&tick| tick < 1 << 53).ok_or_else(damaged)?;
            add(tick, cell, steps.is_some());
            for letter in steps.unwrap_or(path).bytes() {
                match letter {
                    WAIT => tick += 1,
                    LIFT => lifted = true,
                    FIRST_STEP..=LAST_STEP => {
                        let step = i64::from(letter - FIRST_STEP);
                        *cell.as_mut().ok_or_else(damaged)? +=
                            I64Vec2::new(step % STEPS_A_ROW, step / STEPS_A_ROW) - STEP;
                        if !std::mem::take(&mut lifted) {
                            add(tick, cell, true);
                        }
                    }
                    _ => return Err(damaged()),
                }
            }
        }
        Ok(())
    }
}

fn extend_path(path: &mut String, wait: i64, mut way: I64Vec2) {
    path.extend(std::iter::repeat_n(char::from(WAIT), wait as usize));
    loop {
        let step = way.clamp(I64Vec2::splat(-STEP), I64Vec2::splat(STEP));
        way -= step;
        path.extend((way != I64Vec2::ZERO).then_some(char::from(LIFT)));
        path.push(char::from(FIRST_STEP + ((step.y + STEP) * STEPS_A_ROW + step.x + STEP) as u8));
        if way == I64Vec2::ZERO {
            return;
        }
    }
}
