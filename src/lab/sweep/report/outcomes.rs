//! The part of a report that draws each outcome against the settings.

use maud::{Markup, html};

use super::Report;
use super::axis::Axis;
use super::chart::{Line, Panel, colour, ordered_colour};
use super::layout::{MOST_LEVELS, omission};

const MOST_PANELS: usize = 12;
const MOST_POINTS_ON_A_LINE: usize = 300;
const MOST_SCATTERED: usize = 500;

impl Report<'_> {
    pub(super) fn outcome(&self, outcome: usize) -> Markup {
        let factors = self.experiment.charted_factors();
        let all = self.summaries.iter().map(|row| row[outcome]).filter(|summary| summary.runs > 0);
        let is_sampled = self.experiment.points() > 1;
        let reach = |margin: Option<f64>| margin.filter(|_| !is_sampled).unwrap_or(0.0);
        // An interval may reach below zero where no run can.
        let floor = if all.clone().all(|summary| summary.mean >= 0.0) { 0.0 } else { f64::MIN };
        let ends = all.flat_map(|it| [(it.mean - reach(it.margin)).max(floor), it.mean + reach(it.margin)]);
        let up = Axis::of_outcome(&self.outcomes[outcome], ends);
        match factors[..] {
            [] => Markup::default(),
            _ if is_sampled => self.scatters(outcome, &up),
            [across, ..] => self.lines(outcome, across, factors.get(1).copied(), &up),
        }
    }

    /// One factor goes across, a second has a line for each level and makes a heat map with it, and any more have panels.
    fn lines(&self, outcome: usize, across: usize, second: Option<usize>, up: &Axis) -> Markup {
        let (experiment, factor) = (self.experiment, &self.experiment.factors[across]);
        let is_numeric = factor.number(0).is_some();
        let columns =
            experiment.drawn_levels(across, if is_numeric { MOST_POINTS_ON_A_LINE } else { MOST_LEVELS });
        let place = |column: usize| factor.number(columns[column]).unwrap_or(column as f64);
        let names = |factor: usize, levels: &[usize]| {
            let factor = &experiment.factors[factor];
            Axis::of_names(&factor.name, levels.iter().map(|&level| factor.label(level)).collect())
        };
        let axis = match is_numeric {
            true => Axis::of_setting(&factor.name, &Vec::from_iter((0..columns.len()).map(place))),
            false => names(across, &columns),
        };
        let rows = second.map_or(vec![0], |second| experiment.drawn_levels(second, MOST_LEVELS));
        let summary = |first: usize, column: usize, row: usize| {
            let combination = first
                + column * experiment.stride(across)
                + second.map_or(0, |it| row * experiment.stride(it));
            self.summaries[combination][outcome]
        };
        let second_factor = second.map(|second| &experiment.factors[second]);
        let line = |first: usize, row: usize| {
            let points = columns
                .iter()
                .enumerate()
                .map(|(column, &level)| (place(column), summary(first, level, row)));
            let points =
                points.filter(|(_, it)| it.runs > 0).map(|(at, it)| [at, it.mean, it.margin.unwrap_or(0.0)]);
            let name = second_factor.map(|factor| factor.describe(row)).unwrap_or_default();
            Line { name, colour: colour(second_factor, row), points: points.collect() }
        };
        let heat_map = |first: usize, second: usize| {
            let columns = experiment.drawn_levels(across, MOST_LEVELS);
            let cells =
                rows.iter().map(|&row| columns.iter().map(|&column| summary(first, column, row)).collect());
            let means = self.summaries.iter().filter_map(|row| row[outcome].value());
            let scale =
                Axis::linear("", [f64::min, f64::max].map(|end| means.clone().reduce(end).unwrap_or(0.0)));
            let caption = format!("↑ {}", experiment.factors[second].name);
            let panel =
                Panel { caption, is_wide: false, axes: [&names(across, &columns), &names(second, &rows)] };
            panel.heat_map(&Vec::from_iter(cells), &scale)
        };
        let (panels, of) =
            experiment.panels(&Vec::from_iter([across].into_iter().chain(second)), MOST_PANELS);
        html! {
            div.panels[second.is_some()] {
                @for (first, caption) in &panels {
                    @let panel = Panel { caption: caption.clone(), is_wide: second.is_none(), axes: [&axis, up] };
                    (panel.lines(&Vec::from_iter(rows.iter().map(|&row| line(*first, row))), is_numeric))
                    @if let Some(second) = second { (heat_map(*first, second)) }
                }
            }
            (omission(columns.len(), factor.levels.len(), &format!("levels of {}", factor.name)))
            @if let Some(factor) = second_factor { (omission(rows.len(), factor.levels.len(), &format!("levels of {}", factor.name))) }
            (omission(panels.len(), of, "combinations of the other settings"))
        }
    }

    /// A chart for each sampled setting. Its points are coloured by the other one that matters most.
    fn scatters(&self, outcome: usize, up: &Axis) -> Markup {
        let experiment = self.experiment;
        let sampled: Vec<_> =
            (0..experiment.factors.len()).filter(|&it| experiment.factors[it].is_sampled()).collect();
        let axis = |factor: usize| {
            let factor = &experiment.factors[factor];
            Axis::of_setting(
                &factor.name,
                &Vec::from_iter((0..factor.levels.len()).filter_map(|it| factor.number(it))),
            )
        };
        let scatter = |first: usize, factor: usize| {
            let correlation = |factor| experiment.correlation((factor, outcome), &self.summaries, first);
            let strength = |&factor: &usize| correlation(factor).map_or(0.0, |it| it.rho.abs());
            let others = sampled.iter().copied().filter(|&other| other != factor);
            let other = others
                .max_by(|a, b| strength(a).total_cmp(&strength(b)))
                .map(|it| (&experiment.factors[it], axis(it)));
            let shade = |point| {
                let share = other.as_ref().and_then(|(factor, axis)| Some(axis.share(factor.number(point)?)));
                share.map_or(colour(None, 0), ordered_colour)
            };
            let ends = other.iter().flat_map(|(it, _)| {
                [(0.0, "low"), (1.0, "high")].map(|(at, end)| (at, format!("{end} {}", it.name)))
            });
            let key: Vec<_> = ends.map(|(share, name)| (ordered_colour(share), name)).collect();
            let caption = correlation(factor).map(|it| format!("rank correlation {it}")).unwrap_or_default();
            let points = experiment.sampled_pairs((factor, outcome), &self.summaries, first);
            let points = points
                .step_by(experiment.points().div_ceil(MOST_SCATTERED))
                .map(|(point, at)| (at, shade(point)));
            Panel { caption, is_wide: sampled.len() == 1, axes: [&axis(factor), up] }
                .scatter(points, &Vec::from_iter(key.iter().map(|(colour, name)| (*colour, &name[..]))))
        };
        let (panels, of) = experiment.panels(&sampled, MOST_PANELS);
        html! {
            @for (first, caption) in &panels {
                @if !caption.is_empty() { p.note { (caption) } }
                div.panels[sampled.len() > 1] { @for &factor in &sampled { (scatter(*first, factor)) } }
            }
            (omission(experiment.points().div_ceil(experiment.points().div_ceil(MOST_SCATTERED)), experiment.points(), "points"))
            (omission(panels.len(), of, "combinations of the other settings"))
        }
    }
}
