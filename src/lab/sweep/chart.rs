//! A chart of one reading over time: a mean and its band for each setting.

use bevy::prelude::Vec3;
use maud::{Markup, html};

use crate::body::Lineage;
use crate::lab::markup::{WIDTH, css, legend, marks, outline, rule, svg, text};
use crate::picture::palette;

/// The lineages whose colours are the easiest to tell apart.
pub(super) const DISTINCT_COLOURS: [u64; 8] = [1, 6, 8, 4, 2, 0, 5, 10];

pub(super) struct Line {
    pub name: String,
    /// A tick, the mean there, and its margin.
    pub points: Vec<[f64; 3]>,
}

/// More lines than there are distinct colours run from dark to light.
fn colour(number: usize, of: usize) -> Vec3 {
    if of <= DISTINCT_COLOURS.len() {
        return palette::lineage(Lineage(DISTINCT_COLOURS[number]));
    }
    palette::ramp(0.2 + 0.8 * number as f32 / (of - 1) as f32)
}

pub(super) fn chart(reading: &str, lines: &[Line], ticks: u64) -> Markup {
    let top = |[_, mean, margin]: &[f64; 3]| mean + margin.min(*mean);
    let (most, ticks) =
        (lines.iter().flat_map(|line| &line.points).map(top).fold(1e-3, f64::max), ticks.max(1) as f64);
    let (left, right, bottom) = (80.0, WIDTH - 30.0, 210.0);
    let x = |tick: f64| left + (right - left) * tick / ticks;
    let y = |value: f64| bottom - (bottom - 12.0) * (value / most).clamp(0.0, 1.0);
    let along = |line: &Line, side: f64| -> Vec<_> {
        line.points.iter().map(|[tick, mean, margin]| [x(*tick), y(mean + side * margin)]).collect()
    };
    let rows = if lines.len() > DISTINCT_COLOURS.len() { lines.len().div_ceil(2) } else { lines.len() };

    let shapes = html! {
        @for mark in marks(most) {
            (rule([left, y(mark), right, y(mark)], "grid"))
            (text(left - 7.0, y(mark) + 4.0, "end", mark))
        }
        @for tick in marks(ticks) {
            (text(x(tick), bottom + 17.0, "middle", if tick == 0.0 { "tick 0".into() } else { tick.to_string() }))
        }
        // However many bands overlap, they stay fainter than the lines.
        g opacity=(1.0f64.min(3.0 / lines.len() as f64)) {
            @for (number, line) in lines.iter().enumerate() {
                @let band = along(line, 1.0).into_iter().chain(along(line, -1.0).into_iter().rev());
                polygon.band points=(outline(band)) fill=(css(colour(number, lines.len()))) {}
            }
        }
        @for (number, line) in lines.iter().enumerate() {
            @let colour = colour(number, lines.len());
            @let (column, row) = ((number / rows) as f64, (number % rows) as f64);
            polyline.mean points=(outline(along(line, 0.0))) stroke=(css(colour)) {}
            (legend(left + column * (right - left) / 2.0, bottom + 40.0 + 17.0 * row, colour, &line.name))
        }
    };
    svg(WIDTH, bottom + 34.0 + 17.0 * rows as f64, reading, shapes)
}
