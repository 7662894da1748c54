//! Charts over the whole run.

use bevy_egui::egui::{Color32, RichText, Sense, Ui};
use egui_plot::{GridInput, GridMark, Line, Plot};

use super::theme::{self, count, faint, section};
use super::world_card::mass_colours;
use crate::body::{Census, Lineage};
use crate::engine::{Ledger, Simulation, Trends};
use crate::history::{Recorder, Sample};
use crate::picture::{palette, round_step};
use crate::view::{Moment, Stage};

#[derive(Clone)]
struct Series {
    name: String,
    colour: Color32,
    points: Vec<[f64; 2]>,
}

pub(super) struct LineageChart {
    shown: Vec<Lineage>,
    series: Vec<Series>,
}

/// Gives the lineage whose name was clicked.
pub(super) fn lineages(ui: &mut Ui, stage: &mut Stage) -> Option<Lineage> {
    let (recorder, census) = (stage.world.get::<Recorder>()?, stage.world.get()?);
    let sampled = Moment { tick: recorder.samples.last()?.tick, ..stage.moment() };
    let LineageChart { shown, series } = stage.desk.lineages.get(sampled, || lineage_chart(recorder, census));
    chart(ui, "The largest lineages", "bodies", series.clone(), true)
        .and_then(|clicked| shown.get(clicked).copied())
}

fn lineage_chart(recorder: &Recorder, census: &Census) -> LineageChart {
    let shown = Sample::largest_ever(&recorder.samples, 8, |lineage| census.names.contains_key(&lineage));
    let of = |bodies: &dyn Fn(&Sample) -> u64| {
        recorder.samples.iter().map(|sample| [sample.tick as f64, bodies(sample) as f64]).collect()
    };
    let named = shown.iter().map(|&lineage| Series {
        name: census.name(lineage),
        colour: theme::colour(palette::lineage(lineage)),
        points: of(&|sample| sample.bodies(lineage)),
    });
    let rest =
        of(&|sample| sample.living() - shown.iter().map(|&lineage| sample.bodies(lineage)).sum::<u64>());
    let series =
        named.chain([Series { name: "the rest".into(), colour: theme::LINE, points: rest }]).collect();
    LineageChart { shown, series }
}

pub(super) fn trends(ui: &mut Ui, world: &Simulation) {
    let Some(trends) = world.get::<Trends>() else { return };
    let colours =
        || [palette::WARM, palette::COOL, palette::SICK_WOOL, palette::MEAL].map(theme::colour).into_iter();
    let series = |keys: &[&str], colours: &mut dyn Iterator<Item = Color32>| -> Vec<Series> {
        keys.iter()
            .zip(colours)
            .filter_map(|(key, colour)| {
                Some(Series { name: key.replace('_', " "), colour, points: trends.of(key)? })
            })
            .collect()
    };
    chart(ui, "Populations", "creatures", series(&["bodies", "walkers"], &mut colours()), false);
    let mut minds = series(&["learners", "planners", "sleepers"], &mut colours());
    let bodies = trends.of("bodies").unwrap_or_default();
    for (point, [_, bodies]) in minds.iter_mut().flat_map(|series| series.points.iter_mut().zip(&bodies)) {
        point[1] *= 100.0 / bodies.max(1.0);
    }
    chart(ui, "Minds", "% of bodies", minds, false);
    chart(ui, "Sickness", "creatures", series(&["sick_bodies", "sick"], &mut colours()), false);
    chart(ui, "Fire", "cells", series(&["alight", "ash"], &mut colours()), false);

    // The bodies' reading counts heads, so their mass is what the other places leave.
    let places: Vec<_> = world.resource::<Ledger>().accounts().iter().map(|&(place, _)| place).collect();
    let mut mass = series(&places, &mut mass_colours());
    if let Some((held, total)) = mass.iter().position(|series| series.name == "bodies").zip(trends.of("mass"))
    {
        let others = |row: usize| {
            mass.iter()
                .filter(|series| series.name != "bodies")
                .map(|series| series.points[row][1])
                .sum::<f64>()
        };
        mass[held].points =
            total.iter().enumerate().map(|(row, &[tick, total])| [tick, total - others(row)]).collect();
    }
    chart(ui, "Mass by place", "units", mass, true);
    chart(ui, "Grass", "tiles", series(&["grass"], &mut colours().skip(3)), false);
    chart(ui, "Rules", "places", series(&["matches"], &mut colours()), false);
}

/// Gives the number of the series whose name was clicked.
fn chart(ui: &mut Ui, title: &str, unit: &str, mut series: Vec<Series>, stacked: bool) -> Option<usize> {
    if series.is_empty() {
        return None;
    }
    let mut floor = vec![0.0; series[0].points.len()];
    for series in series.iter_mut().filter(|_| stacked) {
        for ([_, value], under) in series.points.iter_mut().zip(&mut floor) {
            *under += *value;
            *value = *under;
        }
    }
    section(ui, title, &format!("{unit}, by tick"));
    let short = |value: f64| match value {
        ..0.0 => String::new(),
        ..10_000.0 => count(value as u64),
        ..1e6 => format!("{}k", value / 1e3),
        ..1e9 => format!("{}M", value / 1e6),
        _ => format!("{value:e}"),
    };
    let plot = Plot::new(title)
        .height(if stacked { 120.0 } else { 90.0 })
        .sense(Sense::hover())
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false);
    let plot = plot
        .include_y(0.0)
        .include_y(5.0)
        .show_grid(false)
        .show_x(false)
        .show_y(false)
        .y_axis_min_width(34.0)
        .set_margin_fraction([0.0, 0.04].into());
    plot.grid_spacing(4.0..=5.0)
        .x_grid_spacer(|axis| marks(axis, 4.0))
        .y_grid_spacer(|axis| marks(axis, 3.0))
        .x_axis_formatter(|mark, _| short(mark.value))
        .y_axis_formatter(|mark, _| short(mark.value))
        .show(ui, |plot| {
            // From the tallest stack down, each painted over the last.
            for Series { name, colour, points } in series.iter().rev() {
                let line = Line::new(name, points.clone()).color(*colour).allow_hover(false);
                plot.line(if stacked { line.fill(0.0).fill_alpha(1.0).width(0.5) } else { line.width(1.5) });
            }
        });
    let key = |ui: &mut Ui, series: &Series| {
        let name = if series.colour == theme::LINE {
            faint(&series.name)
        } else {
            RichText::new(&series.name).small().color(series.colour)
        };
        ui.add(bevy_egui::egui::Label::new(name).extend().sense(Sense::click())).clicked()
    };
    ui.horizontal_wrapped(|ui| {
        series.iter().enumerate().filter(|(_, series)| key(ui, series)).last().map(|(index, _)| index)
    })
    .inner
}

/// Round numbers along an axis, at most this many past the first.
fn marks(axis: GridInput, most: f64) -> Vec<GridMark> {
    let (least, last) = axis.bounds;
    let step = round_step(last - least, most, true);
    let values = ((least / step).ceil() as i64..=(last / step) as i64).map(|count| count as f64 * step);
    // A mark is named only if its step is wide, so each is given the whole axis.
    values.map(|value| GridMark { value, step_size: 10.0 * (last - least) }).collect()
}
