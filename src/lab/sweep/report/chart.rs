//! The charts of a report, as SVG: lines in their bands, scattered points, and heat maps.

use bevy::prelude::Vec3;
use maud::{Markup, html};

use super::axis::{Axis, rounded};
use crate::body::Lineage;
use crate::engine::files::clipped;
use crate::lab::markup::{WIDTH, circle, css, legend, outline, rule, svg, text};
use crate::lab::sweep::Factor;
use crate::lab::sweep::summary::Summary;
use crate::picture::palette;

/// The lineages whose colours are the easiest to tell apart.
const DISTINCT_COLOURS: [u64; 8] = [1, 6, 8, 4, 2, 0, 5, 10];
const LEFT: f64 = 66.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = 226.0;

pub(super) struct Line {
    /// A line with no name is in no legend.
    pub name: String,
    pub colour: Vec3,
    /// Where on the axis across, the mean there, and its margin.
    pub points: Vec<[f64; 3]>,
}

/// From dark for the least to light for the most.
pub(super) fn ordered_colour(share: f64) -> Vec3 {
    palette::ramp(0.25 + 0.75 * share as f32)
}

/// The colour of a level. Numbers, and more words than there are distinct colours, are coloured in order.
pub(super) fn colour(factor: Option<&Factor>, level: usize) -> Vec3 {
    let Some(factor) = factor else { return palette::lineage(Lineage(DISTINCT_COLOURS[0])) };
    let levels = factor.levels.len();
    let rank = match factor.number(level) {
        Some(own) => (0..levels).filter(|&other| factor.number(other) < Some(own)).count(),
        None if levels <= DISTINCT_COLOURS.len() => {
            return palette::lineage(Lineage(DISTINCT_COLOURS[level]));
        }
        None => level,
    };
    ordered_colour(rank as f64 / (levels - 1).max(1) as f64)
}

/// One chart's place among its fellows, and its axes.
pub(super) struct Panel<'a> {
    pub caption: String,
    /// Whether it has the page's width to itself.
    pub is_wide: bool,
    pub axes: [&'a Axis; 2],
}

impl Panel<'_> {
    fn width(&self) -> f64 {
        if self.is_wide { WIDTH } else { WIDTH / 2.0 }
    }

    fn point(&self, [across, up]: [f64; 2]) -> [f64; 2] {
        let right = self.width() - 22.0;
        [LEFT + (right - LEFT) * self.axes[0].share(across), BOTTOM - (BOTTOM - TOP) * self.axes[1].share(up)]
    }

    fn draw(&self, shapes: Markup, key: &[(Vec3, &str)]) -> Markup {
        let ([across, up], right) = (self.axes, self.width() - 22.0);
        let longest = key.iter().map(|(_, name)| name.chars().count().min(50)).max().unwrap_or(0);
        let column = 30.0 + 7.0 * longest as f64;
        let columns = (((right - LEFT) / column) as usize).max(1);
        let body = html! {
            (text(LEFT, 14.0, "start", clipped(&self.caption, (self.width() / 7.5) as usize)))
            @for (value, label) in &up.marks {
                @let y = self.point([across.marks.first().map_or(1.0, |mark| mark.0), *value])[1];
                (rule([LEFT, y, right, y], "grid"))
                (text(LEFT - 7.0, y + 4.0, "end", clipped(label, 9)))
            }
            @for (value, label) in &across.marks {
                @let room = (right - LEFT) / across.marks.len() as f64 / 6.5;
                (text(self.point([*value, 0.0])[0], BOTTOM + 17.0, "middle", clipped(label, (room as usize).max(8))))
            }
            (text(LEFT.midpoint(right), BOTTOM + 35.0, "middle", &across.title))
            (shapes)
            @for (number, (colour, name)) in key.iter().enumerate() {
                (legend(LEFT + column * (number % columns) as f64, BOTTOM + 57.0 + 17.0 * (number / columns) as f64, *colour, &clipped(name, 50)))
            }
        };
        let height = BOTTOM + 48.0 + 17.0 * key.len().div_ceil(columns) as f64;
        svg(self.width(), height, &format!("{} against {}", up.title, across.title), body)
    }

    /// Levels that are words are not `joined`, and stand side by side as points with bars.
    pub fn lines(&self, lines: &[Line], joined: bool) -> Markup {
        let along = |line: &Line, side: f64| -> Vec<_> {
            line.points.iter().map(|[at, mean, margin]| self.point([*at, mean + side * margin])).collect()
        };
        let shapes = html! {
            // However many bands overlap, they stay fainter than the lines.
            g opacity=(1.0f64.min(3.0 / lines.len() as f64)) {
                @for line in lines.iter().filter(|_| joined) {
                    @let band = along(line, 1.0).into_iter().chain(along(line, -1.0).into_iter().rev());
                    polygon.band points=(outline(band)) fill=(css(line.colour)) {}
                }
            }
            @for (number, line) in lines.iter().enumerate() {
                @let aside = if joined { 0.0 } else { 8.0 * (number as f64 - (lines.len() - 1) as f64 / 2.0) };
                @if joined { polyline.mean points=(outline(along(line, 0.0))) stroke=(css(line.colour)) {} }
                @for [at, mean, margin] in line.points.iter().filter(|_| !joined || line.points.len() <= 12) {
                    @let [low, middle, high] = [-1.0, 0.0, 1.0].map(|side| self.point([*at, mean + side * margin])).map(|[x, y]| [x + aside, y]);
                    @if !joined { polyline.mean points=(outline([low, high])) stroke=(css(line.colour)) {} }
                    (circle(middle, 3, None, Some(line.colour)))
                }
            }
        };
        let named = lines.iter().filter(|line| !line.name.is_empty());
        self.draw(shapes, &Vec::from_iter(named.map(|line| (line.colour, &line.name[..]))))
    }

    pub fn scatter(&self, points: impl Iterator<Item = ([f64; 2], Vec3)>, key: &[(Vec3, &str)]) -> Markup {
        self.draw(
            html! { @for (at, colour) in points { (circle(self.point(at), 3, None, Some(colour))) } },
            key,
        )
    }

    /// Both axes are of names. `cells` has a row for each of the axis up, and `scale` is the outcome's.
    pub fn heat_map(&self, cells: &[Vec<Summary>], scale: &Axis) -> Markup {
        let tile = |column: usize, row: usize, summary: &Summary| {
            let corner = |by: f64| self.point([column as f64 + by, row as f64 - by]);
            let ([left, top], [right, foot], share) = (corner(-0.5), corner(0.5), scale.share(summary.mean));
            let (words, _) = rounded(summary.mean, summary.margin);
            html! {
                polygon.layer points=(outline([[left, top], [right, top], [right, foot], [left, foot]])) fill=(css(palette::ramp(share as f32))) {
                    title { (words) }
                }
                @if 7.0 * words.len() as f64 <= right - left && foot - top >= 13.0 {
                    text class=(if share > 0.6 { "dark" } else { "light" }) x=(left.midpoint(right).round()) y=((top.midpoint(foot) + 4.0).round()) text-anchor="middle" { (words) }
                }
            }
        };
        let shapes = html! {
            @for (row, cells) in cells.iter().enumerate() {
                @for (column, summary) in cells.iter().enumerate().filter(|(_, it)| it.runs > 0) { (tile(column, row, summary)) }
            }
        };
        let key =
            scale.marks.iter().map(|(value, label)| (palette::ramp(scale.share(*value) as f32), &label[..]));
        self.draw(shapes, &Vec::from_iter(key))
    }
}
