//! A mean, and how far it can be trusted.

use std::f64::consts::FRAC_PI_2;

/// The mean of some independent measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub mean: f64,
    pub standard_error: f64,
    pub count: usize,
}

impl Estimate {
    /// There are at least two values.
    pub fn of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let variance =
            values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / (count - 1.0);
        Self { mean, standard_error: (variance / count).sqrt(), count: values.len() }
    }

    /// Half the width of Student's interval at this confidence.
    pub fn margin(&self, confidence: f64) -> f64 {
        self.standard_error * student_quantile(self.count - 1, confidence)
    }
}

/// The `t` for which ±`t` holds this share of Student's distribution.
fn student_quantile(freedom: usize, share: f64) -> f64 {
    // With t = √freedom × tan θ, the density is cos θ to the power of freedom - 1, on a quarter turn.
    const STEPS: usize = 20_000;
    let width = FRAC_PI_2 / STEPS as f64;
    let density = |step: usize| libm::pow(libm::cos((step as f64 + 0.5) * width), freedom as f64 - 1.0);
    let mut left = share * (0..STEPS).map(density).sum::<f64>();
    let mut step = 0;
    while step < STEPS - 1 && left > density(step) {
        left -= density(step);
        step += 1;
    }
    (freedom as f64).sqrt() * libm::tan((step as f64 + left / density(step)) * width)
}
