//! The axes of charts, in the window and in reports.

/// The least of 1, 2 or 5 times a power of ten that covers a span in at most this many steps.
pub fn round_step(span: f64, most_steps: f64, whole: bool) -> f64 {
    let powers = (if whole { 0 } else { -4 }..19).map(|power| libm::pow(10.0, power.into()));
    let mut steps = powers.flat_map(|power| [power, 2.0 * power, 5.0 * power]);
    steps.find(|step| span / step <= most_steps).unwrap_or(span)
}
