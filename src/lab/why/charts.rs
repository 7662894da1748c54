//! The report's pictures, as SVG.

use bevy::prelude::*;
use maud::{Markup, html};

use super::Rise;
use crate::body::Genome;
use crate::engine::maths::Bounded;
use crate::history::Sample;
use crate::lab::markup::{WIDTH, circle, css, legend, marks, outline, rule, svg, text};
use crate::lab::{Estimate, Finding};
use crate::picture::palette;
use crate::species::{Headcount, SpeciesId, SpeciesRecord};

/// The bodies of the eight largest lineages, stacked, with the rise marked. A long calm after it is left out.
pub(super) fn lineages(samples: &[Sample], rise: &Rise) -> Markup {
    let samples =
        &samples[..samples.partition_point(|sample| sample.tick <= rise.to.0.saturating_mul(4)).max(1)];
    let shown = Sample::largest_ever(samples, 8, |lineage| lineage == rise.lineage);
    let keys = shown.iter().map(|&lineage| (palette::lineage(lineage), format!("lineage {lineage}")));
    let column = |sample: &Sample| Column {
        tick: sample.tick,
        groups: shown.iter().map(|&lineage| sample.bodies(lineage)).collect(),
        total: sample.living(),
    };
    let columns: Vec<_> = samples.iter().map(column).collect();
    stack("The largest lineages over time", keys.collect(), &columns, ("the rise", [rise.from.0, rise.to.0]))
}

/// The bodies of the largest species, stacked, with the tick at which one arose marked.
pub(super) fn species(record: &SpeciesRecord, subject: SpeciesId) -> Markup {
    let shown = record.largest(11, |id| id == subject);
    let keys =
        shown.iter().map(|id| &record.species[id]).map(|it| (palette::of_bytes(it.colour), it.name.clone()));
    let column = |count: &Headcount| Column {
        tick: count.tick,
        groups: shown.iter().map(|&id| count.of(id)).collect(),
        total: count.total(),
    };
    let columns: Vec<_> = record.headcounts.iter().map(column).collect();
    stack(
        "The largest species over time",
        keys.collect(),
        &columns,
        ("it arose", [record.species[&subject].arose; 2]),
    )
}

/// The bodies at one tick: of each group that is shown, and in all.
struct Column {
    tick: u64,
    groups: Vec<u64>,
    total: u64,
}

/// `keys` has each group's colour and name. `span` is a caption, and the two ticks that it stands between.
fn stack(label: &str, keys: Vec<(Vec3, String)>, columns: &[Column], span: (&str, [u64; 2])) -> Markup {
    let (left, right, top, bottom) = (48.0, WIDTH - 116.0, 24.0, 270.0);
    let ticks = columns.last().map_or(1, |column| column.tick.max(1)) as f64;
    let most = columns.iter().map(|column| column.total).max().unwrap_or(0).max(1) as f64;
    let x = |tick: f64| left + (right - left) * tick / ticks;
    let y = |bodies: f64| bottom - (bottom - top) * bodies / most;
    let layer = |layer: usize| {
        let (colour, name) = keys.get(layer).cloned().unwrap_or((palette::ROCK * 0.55, "the rest".into()));
        let height =
            |column: &Column| column.groups.get(..=layer).map_or(column.total, |under| under.iter().sum());
        let tops = columns.iter().map(|column| [x(column.tick as f64), y(height(column) as f64)]);
        html! {
            polygon.layer points=(outline(tops.chain([[right, bottom], [left, bottom]]))) fill=(css(colour)) {}
            (legend(right + 14.0, bottom - 2.0 - 20.0 * layer as f64, colour, &name))
        }
    };
    let [from, to] = span.1.map(|tick| x(tick as f64));
    let shapes = html! {
        // From the tallest stack down, each painted over the last.
        @for number in (0..=keys.len()).rev() { (layer(number)) }
        @for tick in marks(ticks) { (text(x(tick), bottom + 17.0, "middle", tick)) }
        @for bodies in marks(most) { (text(left - 7.0, y(bodies) + 4.0, "end", bodies)) }
        (text(left - 7.0, 12.0, "end", "bodies"))
        (text(right + 31.0, bottom + 17.0, "start", "tick"))
        @for x in [from, to] { (rule([x, top - 6.0, x, bottom], "mark")) }
        (text(from.midpoint(to).max(left + 26.0), 12.0, "middle", span.0))
    };
    svg(WIDTH, bottom + 24.0, label, shapes)
}

/// The class and the meaning of each [`Finding`].
const KEY: [(&str, &str); 3] = [
    ("gain", "a clear gain"),
    ("loss", "a clear loss"),
    ("unclear", "could be chance, given the number of tests (bars are 95% intervals)"),
];

/// Each contest's edge, with its 95% interval, in the colour of what the verdict makes of it.
pub(super) fn edges(edges: &[(String, Estimate, Finding)]) -> Markup {
    if edges.is_empty() {
        return Markup::default();
    }
    let (left, right, row) = (400.0, WIDTH - 20.0, 22.0);
    let x = |edge: f64| left + (right - left) * (edge.clamp(-0.5, 0.5) + 0.5);
    let bottom = row * edges.len() as f64 + 6.0;
    let shapes = html! {
        @for points in [-50, -25, 0, 25, 50] {
            @let x = x(f64::from(points) / 100.0);
            (rule([x, 0.0, x, bottom], if points == 0 { "mark" } else { "grid" }))
            (text(x, bottom + 16.0, "middle", format!("{points:+}")))
        }
        @for (index, (name, edge, finding)) in edges.iter().enumerate() {
            @let (y, margin) = (row * (index as f64 + 0.5), edge.margin(0.95));
            @let class = KEY[*finding as usize].0;
            (text(left - 14.0, y + 4.0, "end", name))
            (rule([x(edge.mean - margin), y, x(edge.mean + margin), y], class))
            (circle([x(edge.mean), y], 4, Some(class), None))
        }
        @for (index, (class, meaning)) in KEY.into_iter().enumerate() {
            @let (x, y) = (24.0 + 150.0 * index as f64, bottom + 38.0);
            (circle([x, y], 4, Some(class), None))
            (text(x + 12.0, y + 4.0, "start", meaning))
        }
    };
    svg(WIDTH, bottom + 50.0, "The edge in each contest, in points", shapes)
}

/// Genomes' adult shapes in a row, each with its colour and caption.
pub(super) fn bodies<'a>(genomes: impl Iterator<Item = (&'a Genome, Vec3, String)>) -> Markup {
    html! {
        div.bodies {
            @for (genome, colour, name) in genomes { figure { (body(genome, colour)) figcaption { (name) } } }
        }
        p.note { "Heads face right. Thick lines are muscles." }
    }
}

fn body(genome: &Genome, colour: Vec3) -> Markup {
    let size = Vec2::new(160.0, 120.0);
    let bounds = genome.nodes.iter().fold(Rect::EMPTY, |bounds, node| bounds.union_point(node.at));
    let scale = (size / (bounds.size() + 1.0)).min_element().at_most(36.0);
    let at =
        |node: u8| ((genome.nodes[usize::from(node)].at - bounds.center()) * scale + size / 2.0).as_dvec2();
    let shapes = html! {
        @for spring in &genome.springs {
            @let (a, b) = (at(spring.a), at(spring.b));
            (rule([a.x, a.y, b.x, b.y], if spring.port.is_some() { "muscle" } else { "spring" }))
        }
        @for node in (0..genome.nodes.len() as u8).rev() {
            (circle(at(node).into(), if node == 0 { 10 } else { 6 }, None, Some(colour)))
        }
        @for side in [-4.0, 4.0] { (circle([at(0).x + 4.0, at(0).y + side], 2, Some("eye"), None)) }
    };
    svg(size.x.into(), size.y.into(), "A body", shapes)
}
