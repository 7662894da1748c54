//! Charts over the whole run. Resting the pointer on one gives the true values at that tick.

use bevy_egui::egui::{
    self, Align2, Color32, Label, Mesh, Painter, Rangef, Rect, Response, Sense, Shape, Ui, WidgetInfo,
    WidgetType, pos2, vec2,
};

use super::theme::{self, count, faint, section, sides};
use crate::picture::round_step;
use crate::runner::details::{Chart, ChartKind, Series};

/// Gives the series whose lane was clicked.
pub(super) fn show<'a>(ui: &mut Ui, chart: &'a Chart) -> Option<&'a Series> {
    section(ui, &chart.title, &format!("{}, by tick", chart.unit));
    let clicked = if chart.kind == ChartKind::Lanes {
        lanes(ui, chart)
    } else {
        plot(ui, chart);
        None
    };
    (!chart.note.is_empty()).then(|| ui.label(faint(&chart.note)));
    clicked
}

/// Where ticks lie across a chart.
struct TimeAxis {
    ticks: [f64; 2],
    pixels: Rangef,
}

impl TimeAxis {
    fn of(chart: &Chart, pixels: Rangef) -> Self {
        let points = &chart.series[0].points;
        let [first, last] = [points.first(), points.last()].map(|point| point.map_or(0.0, |point| point[0]));
        Self { ticks: [first, last.max(first + 1.0)], pixels }
    }

    fn x(&self, tick: f64) -> f32 {
        egui::lerp(self.pixels, ((tick - self.ticks[0]) / (self.ticks[1] - self.ticks[0])) as f32)
    }

    /// The index of the point that is nearest to the pointer.
    fn pointed(&self, series: &Series, response: &Response) -> Option<usize> {
        let pointer = response.hover_pos()?.x;
        let distance = |index: usize| (self.x(series.points[index][0]) - pointer).abs();
        (0..series.points.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    /// The indices of the points to draw: about one for every two pixels, and the last.
    fn drawn(&self, series: &Series) -> Vec<usize> {
        let (points, step) =
            (series.points.len(), series.points.len() / (self.pixels.span() as usize / 2 + 1) + 1);
        (0..points).filter(|index| index % step == 0 || index + 1 == points).collect()
    }

    fn label(&self, ui: &mut Ui) {
        let (rect, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), theme::font(ui, 13.0).size), Sense::hover());
        for tick in marks(self.ticks, 3.0).filter(|&tick| self.x(tick) < rect.right() - 12.0) {
            ui.painter().text(
                pos2(self.x(tick), rect.top()),
                Align2::CENTER_TOP,
                short(tick),
                theme::font(ui, 10.5),
                theme::FAINT,
            );
        }
    }
}

/// Round numbers along an axis, at most this many past the first.
fn marks([least, last]: [f64; 2], most: f64) -> impl Iterator<Item = f64> {
    let step = round_step(last - least, most, true);
    ((least / step).ceil() as i64..=(last / step) as i64).map(move |count| count as f64 * step)
}

fn short(value: f64) -> String {
    match value {
        ..1000.0 => count(value.round() as u64),
        ..1e6 => format!("{}k", value / 1e3),
        ..1e9 => format!("{}M", value / 1e6),
        _ => format!("{value:e}"),
    }
}

/// Fills the space between a top and a bottom at each of some places across.
fn band(painter: &Painter, edges: impl Iterator<Item = (f32, [f32; 2])>, colour: Color32) {
    let mut mesh = Mesh::default();
    for ((x, heights), first) in edges.zip((0..).step_by(2)) {
        heights.into_iter().for_each(|y| mesh.colored_vertex(pos2(x, y), colour));
        if first > 0 {
            mesh.indices.extend([first - 2, first - 1, first, first - 1, first, first + 1]);
        }
    }
    painter.add(mesh);
}

fn plot(ui: &mut Ui, chart: &Chart) {
    let (whole, response) = ui.allocate_exact_size(vec2(ui.available_width(), 84.0), Sense::hover());
    let field = whole.with_min_x(whole.left() + 38.0).shrink2(vec2(0.0, 4.0));
    let (time, is_stacked) = (TimeAxis::of(chart, field.x_range()), chart.kind == ChartKind::Stack);
    time.label(ui);
    ui.horizontal_wrapped(|ui| {
        for series in chart.series.iter().filter(|_| chart.series.len() > 1) {
            ui.add(Label::new(faint(&series.name).color(theme::colour(series.colour))).extend());
        }
    });
    if !ui.is_rect_visible(whole) {
        return;
    }

    let value = |series: &Series, index: usize| series.points.get(index).map_or(0.0, |point| point[1]);
    let floor = |under: usize, index| {
        chart.series[..under].iter().filter(|_| is_stacked).map(|it| value(it, index)).sum::<f64>()
    };
    let top = |number: usize, index| floor(number, index) + value(&chart.series[number], index);
    let tops = chart
        .series
        .iter()
        .enumerate()
        .flat_map(|(number, it)| (0..it.points.len()).map(move |index| top(number, index)));
    let (most, painter) = (tops.fold(5.0, f64::max), ui.painter());
    let y = |value: f64| egui::lerp(field.bottom()..=field.top(), (value / most) as f32);
    for mark in marks([0.0, most], 3.0) {
        painter.hline(field.x_range(), y(mark), (1.0, theme::WELL));
        painter.text(
            pos2(field.left() - 4.0, y(mark)),
            Align2::RIGHT_CENTER,
            short(mark),
            theme::font(ui, 10.5),
            theme::FAINT,
        );
    }
    for (number, series) in chart.series.iter().enumerate() {
        let edge = |index: usize| {
            (time.x(series.points[index][0]), [y(top(number, index)), y(floor(number, index))])
        };
        let (edges, colour) = (time.drawn(series).into_iter().map(edge), theme::colour(series.colour));
        match is_stacked {
            true => band(painter, edges, colour),
            false => {
                _ = painter.add(Shape::line(edges.map(|(x, [y, _])| pos2(x, y)).collect(), (1.5, colour)))
            }
        }
    }
    let Some(index) = time.pointed(&chart.series[0], &response) else { return };
    let tick = chart.series[0].points[index][0];
    painter.vline(time.x(tick), field.y_range(), (1.0, theme::FAINT));
    egui::Tooltip::for_widget(&response).at_pointer().show(|ui| {
        ui.set_width(150.0);
        ui.label(format!("Tick {}", count(tick as u64)));
        chart
            .series
            .iter()
            .for_each(|it| sides(ui, theme::label(&it.name), count(value(it, index).round() as u64)));
    });
}

fn lanes<'a>(ui: &mut Ui, chart: &'a Chart) -> Option<&'a Series> {
    let (font, height) = (theme::font(ui, 12.5), ui.spacing().interact_size.y.max(24.0));
    let (across, names) = (ui.cursor().left()..=ui.cursor().left() + ui.available_width(), 6.4 * font.size);
    let time = TimeAxis::of(chart, Rangef::new(across.start() + names, across.end() - 3.0 * font.size));
    let most =
        chart.series.iter().flat_map(|series| &series.points).fold(1.0, |most, point| point[1].max(most));
    let (mut middles, mut clicked) = (Vec::new(), None);
    for series in &chart.series {
        let (lane, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &series.name));
        middles.push(lane.center().y);
        clicked = clicked.or(response.clicked().then_some(series));
        let (painter, colour, middle) = (ui.painter(), theme::colour(series.colour), lane.center().y);
        response.hovered().then(|| painter.rect_filled(lane, 4, theme::WELL));
        if let Some((parent, first)) = series.parent.zip(series.points.iter().find(|point| point[1] > 0.0)) {
            painter.vline(time.x(first[0]), middles[parent]..=middle, (1.0, colour));
        }
        if !ui.is_rect_visible(lane) {
            continue;
        }
        let edge = |index: usize| {
            let [tick, bodies] = series.points[index];
            let half = if bodies > 0.0 { (0.48 * height * (bodies / most) as f32).max(0.6) } else { 0.0 };
            (time.x(tick), [middle - half, middle + half])
        };
        band(painter, time.drawn(series).into_iter().map(edge), colour);
        let name_room = Rect::from_x_y_ranges(lane.left()..=lane.left() + names - 4.0, lane.y_range());
        painter.with_clip_rect(name_room).text(
            lane.left_center(),
            Align2::LEFT_CENTER,
            &series.name,
            font.clone(),
            colour,
        );
        let now = series.points.last().map_or(0, |point| point[1] as u64);
        painter.text(
            lane.right_center(),
            Align2::RIGHT_CENTER,
            count(now),
            font.clone(),
            if now > 0 { theme::TEXT } else { theme::FAINT },
        );
        if let Some([tick, bodies]) =
            time.pointed(series, &response).map(|index| series.points[index].map(|it| count(it as u64)))
        {
            egui::Tooltip::for_widget(&response)
                .at_pointer()
                .show(|ui| ui.label(format!("{} at tick {tick}: {bodies} bodies", series.name)));
        }
    }
    time.label(ui);
    clicked
}
