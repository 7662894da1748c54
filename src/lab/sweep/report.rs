//! An experiment's report: each reading over time, as a mean and its 95% band for each setting.

use std::collections::BTreeMap;

use html_escape::encode_safe as escape;

use super::Experiment;
use crate::body::Lineage;
use crate::lab::markup::{WIDTH, css, marks, page, rule, svg, table, text};
use crate::lab::{Estimate, Margins, Moments};
use crate::picture::palette;

const MOST_LINES: usize = 8;
const MOST_POINTS: u64 = 100;
const MOST_TABLE_ROWS: usize = 300;

pub(super) struct Report<'a> {
    experiment: &'a Experiment,
    keys: &'a [String],
    /// By chart and line, and then by tick and reading.
    lines: BTreeMap<(usize, usize), BTreeMap<u64, Vec<Moments>>>,
    finals: Vec<Vec<String>>,
    failures: Vec<Vec<String>>,
    failed: usize,
}

impl<'a> Report<'a> {
    pub fn new(experiment: &'a Experiment, keys: &'a [String]) -> Self {
        let heading = experiment.factors.iter().map(|factor| &factor.name).chain(keys).cloned().collect();
        let failures = vec![["run", "settings", "cause"].map(String::from).into()];
        Self { experiment, keys, lines: BTreeMap::new(), finals: vec![heading], failures, failed: 0 }
    }

    /// With few combinations, one chart has a line for each. With more, each factor has a chart.
    fn is_pooled(&self) -> bool {
        self.experiment.combinations() > MOST_LINES
    }

    pub fn add_run(&mut self, run: usize, rows: &[(u64, Vec<Option<f64>>)], error: Option<&str>) {
        let (Experiment { factors, ticks, every, .. }, combination) =
            (self.experiment, self.experiment.combination_of(run));
        if let Some(error) = error {
            self.failed += 1;
            self.failures.extend(
                (self.failed <= MOST_TABLE_ROWS)
                    .then(|| vec![run.to_string(), self.experiment.describe(combination), error.into()]),
            );
            return;
        }
        let is_drawn = |&(factor, level): &(usize, usize)| {
            level.is_multiple_of(factors[factor].levels.len().div_ceil(MOST_LINES))
        };
        let lines: Vec<_> = if self.is_pooled() {
            self.experiment.levels(combination).into_iter().enumerate().filter(is_drawn).collect()
        } else {
            vec![(0, combination)]
        };
        let spacing = every * (ticks / every).div_ceil(MOST_POINTS).max(1);
        for line in lines {
            for (tick, values) in
                rows.iter().filter(|(tick, _)| tick.is_multiple_of(spacing) || tick == ticks)
            {
                let moments = self
                    .lines
                    .entry(line)
                    .or_default()
                    .entry(*tick)
                    .or_insert_with(|| vec![Moments::default(); values.len()]);
                moments
                    .iter_mut()
                    .zip(values)
                    .for_each(|(moments, value)| value.iter().for_each(|&value| moments.add(value)));
            }
        }
    }

    pub fn add_finals(&mut self, combination: usize, finals: &[(Estimate, Option<f64>)]) {
        let cell = |(estimate, margin): &(Estimate, Option<f64>)| {
            let decimals = if estimate.mean.abs() >= 100.0 {
                0
            } else if estimate.mean.abs() >= 1.0 {
                1
            } else {
                4
            };
            let margin = margin.map(|margin| format!(" ± {margin:.decimals$}")).unwrap_or_default();
            if estimate.count == 0 { String::new() } else { format!("{:.decimals$}{margin}", estimate.mean) }
        };
        let labels = self
            .experiment
            .factors
            .iter()
            .zip(self.experiment.levels(combination))
            .map(|(factor, level)| factor.label(level));
        self.finals
            .extend((combination < MOST_TABLE_ROWS).then(|| labels.chain(finals.iter().map(cell)).collect()));
    }

    pub fn to_html(&self, margins: &mut Margins) -> String {
        let experiment @ Experiment { about, scene, seeds, ticks, factors, .. } = self.experiment;
        let title =
            if about.is_empty() { format!("An experiment on {}", scene.title()) } else { about.clone() };
        let mut body = format!(
            "<p class='note'>Patchvale {} · {} · {} runs of {ticks} ticks, on {} seeds</p><h1>{}</h1>\
             <h2>At the end of each run</h2><p class='note'>Means with 95% intervals. summary.csv has every combination.</p><div class='wide'>{}</div>",
            env!("CARGO_PKG_VERSION"),
            escape(&scene.title()),
            experiment.runs(),
            seeds.len(),
            escape(&title),
            table(&self.finals),
        );
        if self.failed > 0 {
            body += &format!(
                "<h2>{} runs failed</h2><p class='note'>They are in no mean.</p>{}",
                self.failed,
                table(&self.failures)
            );
        }
        body += "<p class='note'>Below, each line is a mean over the runs still going, in its 95% band.";
        body += if self.is_pooled() {
            " It pools the other settings, so their spread is in the band too.</p>"
        } else {
            "</p>"
        };
        for (column, key) in self.keys.iter().enumerate() {
            body += &format!("<h2>{}</h2>", escape(key));
            for chart in (0..factors.len().max(1))
                .filter(|&chart| chart == 0 || (self.is_pooled() && factors[chart].levels.len() > 1))
            {
                body += &self.chart(chart, column, margins);
            }
        }
        page(&title, &body)
    }

    fn chart(&self, chart: usize, column: usize, margins: &mut Margins) -> String {
        let mut points = |line: &BTreeMap<u64, Vec<Moments>>| -> Vec<[f64; 3]> {
            let estimates = line
                .iter()
                .map(|(&tick, moments)| (tick, moments[column].estimate()))
                .filter(|(_, estimate)| estimate.count > 0);
            estimates
                .map(|(tick, estimate)| [tick as f64, estimate.mean, margins.of(&estimate).unwrap_or(0.0)])
                .collect()
        };
        let lines: Vec<_> = self
            .lines
            .range((chart, 0)..(chart + 1, 0))
            .map(|(&(_, line), ticks)| (line, points(ticks)))
            .collect();
        let top = |[_, mean, margin]: &[f64; 3]| mean + margin.min(*mean);
        let (most, ticks) = (
            lines.iter().flat_map(|(_, points)| points).map(top).fold(1e-3, f64::max),
            self.experiment.ticks.max(1) as f64,
        );
        let (left, right, bottom) = (80.0, WIDTH - 30.0, 210.0);
        let (x, y) = (
            |tick: f64| left + (right - left) * tick / ticks,
            |value: f64| bottom - (bottom - 12.0) * (value / most).clamp(0.0, 1.0),
        );

        let mut shapes: String = marks(most)
            .map(|mark| {
                rule([left, y(mark), right, y(mark)], "grid")
                    + &text(left - 7.0, y(mark) + 4.0, "end", &mark.to_string())
            })
            .collect();
        shapes.extend(marks(ticks).map(|tick| {
            text(
                x(tick),
                bottom + 17.0,
                "middle",
                &if tick == 0.0 { "tick 0".into() } else { tick.to_string() },
            )
        }));
        for (number, (line, points)) in lines.iter().enumerate() {
            let along = |side: f64| {
                points.iter().map(move |[tick, mean, margin]| {
                    format!("{:.1},{:.1} ", x(*tick), y(mean + side * margin))
                })
            };
            let (colour, key) = (
                css(palette::lineage(Lineage([1, 6, 8, 4, 2, 0, 5, 10][number % 8]))),
                bottom + 40.0 + 17.0 * number as f64,
            );
            let (band, mean): (String, String) =
                (along(1.0).chain(along(-1.0).rev()).collect(), along(0.0).collect());
            shapes += &format!(
                "<polygon points='{band}' fill='{colour}' class='band'/><polyline points='{mean}' stroke='{colour}' class='mean'/>"
            );
            shapes += &format!(
                "<rect x='{left}' y='{}' width='11' height='11' rx='2' fill='{colour}'/>",
                key - 10.0
            );
            let name = if self.is_pooled() {
                self.experiment.factors[chart].describe(*line)
            } else {
                self.experiment.describe(*line)
            };
            shapes += &text(left + 17.0, key, "start", &name);
        }
        svg(WIDTH, bottom + 34.0 + 17.0 * lines.len() as f64, &self.keys[column], &shapes)
    }
}
