//! A mean, and how far it can be trusted.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The mean of some independent measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The mean of the values.
    pub mean: f64,
    /// The standard error of that mean.
    pub standard_error: f64,
    /// How many values there were.
    pub count: usize,
}

/// Welford's running sums, which take no memory for the values.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    count: usize,
    mean: f64,
    squares: f64,
}

impl Moments {
    pub fn add(&mut self, value: f64) {
        let deviation = value - self.mean;
        self.count += 1;
        self.mean += deviation / self.count as f64;
        self.squares += deviation * (value - self.mean);
    }

    pub fn estimate(&self) -> Estimate {
        let (Self { count, mean, squares }, many) = (*self, self.count as f64);
        Estimate { mean, standard_error: (squares / (many - 1.0) / many).sqrt(), count }
    }
}

/// The 95% margins of many estimates, with each quantile worked out once.
#[derive(Default)]
pub struct Margins(std::collections::BTreeMap<usize, f64>);

impl Margins {
    /// `None` for a single value.
    pub fn of(&mut self, estimate: &Estimate) -> Option<f64> {
        let freedom = estimate.count.checked_sub(1).filter(|&freedom| freedom > 0)?;
        Some(
            estimate.standard_error
                * *self.0.entry(freedom).or_insert_with(|| student_quantile(freedom, 0.95)),
        )
    }
}

impl Estimate {
    /// The estimate from some values, of which there must be at least two.
    pub fn of(values: &[f64]) -> Self {
        let mut tally = Moments::default();
        values.iter().for_each(|&value| tally.add(value));
        tally.estimate()
    }

    /// Half the width of Student's interval at this confidence.
    pub fn margin(&self, confidence: f64) -> f64 {
        self.standard_error * student_quantile(self.count - 1, confidence)
    }

    /// Whether the mean differs from 0 at 95% confidence, with Bonferroni's correction for this many `tests` of its kind.
    pub fn is_clear(&self, tests: usize) -> bool {
        self.mean.abs() > self.margin(confidence_among(tests))
    }

    /// Whether the first half of `planned` values is so near 0 that the rest are unlikely to make it
    /// [clear](Self::is_clear). Stopping there can lose a finding, but it never makes one.
    pub fn is_hopeless(&self, planned: usize, tests: usize) -> bool {
        self.mean.abs() <= self.standard_error * student_quantile(planned - 1, confidence_among(tests)) / 3.0
    }
}

/// The second side's values less the first's, seed by seed, wherever both have one.
pub(super) fn paired_difference(first: &[Option<f64>], second: &[Option<f64>]) -> Estimate {
    Estimate::of(&Vec::from_iter(first.iter().zip(second).filter_map(|(&a, &b)| Some(b? - a?))))
}

/// What a test shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Finding {
    Gain,
    Loss,
    Unclear,
}

impl Finding {
    /// At 95% confidence, with Bonferroni's correction for this many `tests` of its kind.
    pub fn of(edge: Estimate, tests: usize) -> Self {
        match edge.is_clear(tests) {
            true if edge.mean > 0.0 => Self::Gain,
            true => Self::Loss,
            false => Self::Unclear,
        }
    }
}

fn confidence_among(tests: usize) -> f64 {
    1.0 - 0.05 / tests as f64
}

/// The `t` for which ±`t` holds this share of Student's distribution.
fn student_quantile(freedom: usize, share: f64) -> f64 {
    let distribution = StudentsT::new(0.0, 1.0, freedom as f64).expect("there are at least two values");
    distribution.inverse_cdf(share.midpoint(1.0))
}
