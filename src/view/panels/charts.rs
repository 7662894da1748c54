//! Charts over the whole run.

use bevy_egui::egui::{Label, RichText, Sense, Ui};
use egui_plot::{GridInput, GridMark, Line, Plot};

use super::theme::{self, count, section};
use crate::picture::round_step;
use crate::runner::details::{Chart, Series};

/// Gives the series whose name was clicked.
pub(super) fn show<'a>(ui: &mut Ui, chart: &'a Chart) -> Option<&'a Series> {
    let &Chart { ref title, ref unit, is_stacked: stacked, ref series } = chart;
    section(ui, title, &format!("{unit}, by tick"));
    let short = |value: f64| match value {
        ..0.0 => String::new(),
        ..10_000.0 => count(value as u64),
        ..1e6 => format!("{}k", value / 1e3),
        ..1e9 => format!("{}M", value / 1e6),
        _ => format!("{value:e}"),
    };
    let height = if stacked { 120.0 } else { 90.0 };
    let is_visible = ui.is_rect_visible(ui.cursor().with_max_y(ui.cursor().top() + height));
    let plot = Plot::new(title)
        .height(height)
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
            for Series { name, colour, points, .. } in series.iter().rev().filter(|_| is_visible) {
                let line = Line::new(name, points.clone())
                    .color(colour.map_or(theme::LINE, theme::colour))
                    .allow_hover(false);
                plot.line(if stacked { line.fill(0.0).fill_alpha(1.0).width(0.5) } else { line.width(1.5) });
            }
        });
    let key = |ui: &mut Ui, series: &Series| {
        let name =
            RichText::new(&series.name).small().color(series.colour.map_or(theme::FAINT, theme::colour));
        ui.add(Label::new(name).extend().sense(Sense::click())).clicked()
    };
    ui.horizontal_wrapped(|ui| {
        series.iter().filter(|series| key(ui, series)).fold(None, |_, series| Some(series))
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
