//! The part of a report that draws each reading over time.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::axis::Axis;
use super::chart::{Line, Panel, colour};
use super::layout::{MOST_LEVELS, omission};
use crate::lab::sweep::{Experiment, Row};
use crate::lab::{Margins, Moments};

const MOST_POINTS: u64 = 100;
/// The most lines for one reading, over all its panels.
const MOST_LINES: usize = 48;
const MOST_SAMPLED_LINES: usize = 8;

pub(super) struct Courses<'a> {
    experiment: &'a Experiment,
    /// The factor that has a line for each of these levels.
    factor: Option<usize>,
    levels: Vec<usize>,
    panels: (Vec<(usize, String)>, usize),
    /// For each combination that is drawn, by tick and reading.
    drawn: BTreeMap<usize, BTreeMap<u64, Vec<Moments>>>,
}

impl<'a> Courses<'a> {
    pub fn new(experiment: &'a Experiment) -> Self {
        let factor = experiment.charted_factors().first().copied();
        let most = if experiment.points() > 1 { MOST_SAMPLED_LINES } else { MOST_LEVELS };
        let levels = factor.map_or(vec![0], |factor| experiment.drawn_levels(factor, most));
        let panels = experiment.panels(factor.as_slice(), (MOST_LINES / levels.len()).clamp(2, 12));
        let mut courses = Self { experiment, factor, levels, panels, drawn: BTreeMap::new() };
        let lines = courses
            .panels
            .0
            .iter()
            .flat_map(|&(first, _)| courses.levels.iter().map(move |&level| (first, level)));
        courses.drawn =
            lines.map(|(first, level)| (courses.combination(first, level), BTreeMap::new())).collect();
        courses
    }

    fn combination(&self, first: usize, level: usize) -> usize {
        first + self.factor.map_or(0, |factor| level * self.experiment.stride(factor))
    }

    pub fn add_run(&mut self, combination: usize, rows: &[Row]) {
        let Some(course) = self.drawn.get_mut(&combination) else { return };
        let Experiment { ticks, every, .. } = self.experiment;
        let spacing = every * (ticks / every).div_ceil(MOST_POINTS).max(1);
        for (tick, values) in rows.iter().filter(|(tick, _)| tick.is_multiple_of(spacing) || tick == ticks) {
            let moments = course.entry(*tick).or_insert_with(|| vec![Moments::default(); values.len()]);
            moments
                .iter_mut()
                .zip(values)
                .for_each(|(moments, value)| value.iter().for_each(|&it| moments.add(it)));
        }
    }

    /// Says what the charts leave out.
    pub fn omissions(&self) -> Markup {
        html! {
            @if let Some(factor) = self.factor.map(|it| &self.experiment.factors[it]) {
                (omission(self.levels.len(), factor.levels.len(), &format!("levels of {}", factor.name)))
            }
            (omission(self.panels.0.len(), self.panels.1, "combinations of the other settings"))
        }
    }

    pub fn charts(&self, reading: usize, name: &str, margins: &mut Margins) -> Markup {
        let factor = self.factor.map(|factor| &self.experiment.factors[factor]);
        let mut line = |first: usize, level: usize| {
            let course = self.drawn[&self.combination(first, level)].iter();
            let estimates = course
                .map(|(&tick, moments)| (tick, moments[reading].estimate()))
                .filter(|(_, it)| it.count > 0);
            let points =
                estimates.map(|(tick, it)| [tick as f64, it.mean, margins.of(&it).unwrap_or(0.0)]).collect();
            Line {
                name: factor.map(|it| it.describe(level)).unwrap_or_default(),
                colour: colour(factor, level),
                points,
            }
        };
        let panels = self
            .panels
            .0
            .iter()
            .map(|(first, _)| self.levels.iter().map(|&level| line(*first, level)).collect());
        let panels: Vec<Vec<_>> = panels.collect();
        let points = panels.iter().flatten().flat_map(|line| &line.points);
        // The last few runs that are still going have wide bands, which should not set the scale.
        let highest = points.clone().map(|point| point[1]).fold(0.0, f64::max);
        let up = Axis::of_outcome(
            name,
            points.flat_map(|[_, mean, margin]| [*mean, (mean + margin).min(1.25 * highest)]),
        );
        let last = self.drawn.values().filter_map(|course| course.keys().next_back()).max();
        let (across, is_wide) =
            (Axis::linear("tick", [0.0, last.map_or(1, |&it| it.max(1)) as f64]), panels.len() == 1);
        html! {
            div.panels[!is_wide] {
                @for (lines, (_, caption)) in panels.iter().zip(&self.panels.0) {
                    (Panel { caption: caption.clone(), is_wide, axes: [&across, &up] }.lines(lines, true))
                }
            }
        }
    }
}
