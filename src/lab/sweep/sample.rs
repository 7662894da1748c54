//! Latin hypercube sampling: each range is cut into as many equal parts as there are points, and each part is used once.

use serde::Deserialize;
use toml::{Table, Value};

use super::values::is_range;
use super::{Factor, MOST_RUNS};
use crate::engine::{Seed, ensure};
use crate::scene::{Scene, dotted_settings};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Range {
    from: f64,
    to: f64,
    /// Whether the parts are equal in ratio, and not in width.
    #[serde(default)]
    log: bool,
}

/// A factor for each range of `[sample]`, with a level for each point. The points rise in the first range.
pub(super) fn factors(ranges: &Table, points: Option<u64>, scene: &Scene) -> Result<Vec<Factor>, String> {
    ensure(
        ranges.is_empty() == points.is_none(),
        "[sample] gives ranges and `samples` the number of points, so each needs the other",
    )?;
    let points = points.unwrap_or(2);
    ensure((2..=MOST_RUNS as u64).contains(&points), &format!("`samples` must be from 2 to {MOST_RUNS}"))?;
    let mut scene = scene.clone();
    let factor = |(number, (name, range)): (usize, (String, Value))| {
        let range =
            range.try_into::<Range>().ok().filter(|it| it.from < it.to && (it.to - it.from).is_finite());
        let Range { from, to, log } = range.filter(|it| !it.log || it.from > 0.0).ok_or_else(|| {
            format!("[sample] {name} must be a rising range such as {{ from = 0.1, to = 0.9 }}, and with log = true above 0")
        })?;
        let is_whole = scene.get(&name).is_some_and(|value| value.is_integer());
        // Each whole number gets an equal part of the range.
        let ([least, most], mut stream) =
            (if is_whole { [from.ceil(), to.floor() + 1.0] } else { [from, to] }, Seed(0).stream(&name));
        let mut values: Vec<_> = (0..points)
            .map(|part| {
                let at = |parts: f64| match parts / points as f64 {
                    share if log => least * libm::pow(most / least, share),
                    share => least + (most - least) * share,
                };
                // It is rounded to a hundredth of its part or less, and keeps clear of the part's ends.
                let (part, within) = (part as f64, 0.01 + 0.98 * stream.fine_unit());
                let (value, width) = (at(part + within), at(part + 1.0) - at(part));
                let decimals = (2.0 - libm::log10(width).floor()).clamp(0.0, 20.0) as usize;
                let short: f64 = format!("{value:.decimals$}").parse().expect("a number parses as it prints");
                if is_whole {
                    Value::Integer(value.min(to).floor() as i64)
                } else {
                    short.clamp(from, to).into()
                }
            })
            .collect();
        if number > 0 {
            stream.shuffle(&mut values);
        }
        Factor::of_values(Factor::SAMPLE, name, values)
    };
    dotted_settings(ranges, is_range).into_iter().enumerate().map(factor).collect()
}
