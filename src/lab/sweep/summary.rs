//! What each combination of settings came to, and how that goes with the settings that were sampled.

use statrs::statistics::Statistics;

use super::Experiment;
use crate::lab::Estimate;

/// The mean of one outcome over the runs of one combination.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    pub runs: usize,
    pub mean: f64,
    /// Half of its 95% interval, if there are two runs or more.
    pub margin: Option<f64>,
}

impl Summary {
    pub fn of(estimate: Estimate, margin: Option<f64>) -> Self {
        Self { runs: estimate.count, mean: estimate.mean, margin }
    }

    pub fn value(&self) -> Option<f64> {
        (self.runs > 0).then_some(self.mean)
    }

    /// The cells under `runs mean low high`.
    pub fn cells(&self) -> [String; 4] {
        let bound = |side: f64| number(self.margin.map(|margin| self.mean + side * margin));
        [self.runs.to_string(), number(self.value()), bound(-1.0), bound(1.0)]
    }
}

pub(super) fn number(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Spearman's rank correlation, over some sampled points.
#[derive(Clone, Copy)]
pub(super) struct Correlation {
    pub points: usize,
    pub rho: f64,
    /// Its 95% interval, by Fisher's transformation with the variance of Bonett and Wright (2000).
    pub interval: Option<[f64; 2]>,
}

/// Equal values share the mean of their ranks.
fn ranks(values: Vec<f64>) -> Vec<f64> {
    let mut sorted = values.clone();
    sorted.sort_by(f64::total_cmp);
    let rank =
        |value: f64| sorted.partition_point(|&it| it < value) + sorted.partition_point(|&it| it <= value);
    values.into_iter().map(|value| rank(value) as f64 / 2.0).collect()
}

impl Correlation {
    /// `None` if either side never changes.
    fn of(pairs: impl Iterator<Item = (f64, f64)>) -> Option<Self> {
        let (xs, ys): (Vec<_>, Vec<_>) = pairs.unzip();
        let points = xs.len();
        let [xs, ys] = [xs, ys].map(ranks);
        let rho = (xs.iter().covariance(ys.iter()) / (xs.iter().variance() * ys.iter().variance()).sqrt())
            .clamp(-1.0, 1.0);
        let reach = (points > 3).then(|| 1.96 * ((1.0 + rho * rho / 2.0) / (points - 3) as f64).sqrt());
        let interval = reach.map(|reach| [-reach, reach].map(|off| libm::tanh(libm::atanh(rho) + off)));
        rho.is_finite().then_some(Self { points, rho, interval })
    }
}

impl std::fmt::Display for Correlation {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:+.2}", self.rho)?;
        self.interval.map_or(Ok(()), |[low, high]| write!(f, " ({low:+.2} to {high:+.2})"))
    }
}

impl Experiment {
    /// A sampled factor's value and one outcome, at each point from the combination `first` on that has the outcome.
    pub(super) fn sampled_pairs<'a>(
        &'a self,
        (factor, outcome): (usize, usize),
        summaries: &'a [Vec<Summary>],
        first: usize,
    ) -> impl Iterator<Item = (usize, [f64; 2])> + 'a {
        (0..self.points()).filter_map(move |point| {
            Some((point, [self.factors[factor].number(point)?, summaries[first + point][outcome].value()?]))
        })
    }

    /// The correlation of [those pairs](Self::sampled_pairs). The seeds of a point count once, as their mean.
    pub(super) fn correlation(
        &self,
        of: (usize, usize),
        summaries: &[Vec<Summary>],
        first: usize,
    ) -> Option<Correlation> {
        Correlation::of(self.sampled_pairs(of, summaries, first).map(|(_, pair)| pair.into()))
    }
}
