//! The scales of charts, and how many digits a figure is given.

use crate::picture::round_step;

/// Maps values onto a chart's width or height.
pub(super) struct Axis {
    pub title: String,
    ends: [f64; 2],
    is_log: bool,
    /// Each value that is marked, with its label.
    pub marks: Vec<(f64, String)>,
}

fn ends(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let ends =
        values.into_iter().fold([f64::MAX, f64::MIN], |[least, most], it| [least.min(it), most.max(it)]);
    if ends[0] > ends[1] { [0.0, 1.0] } else { ends }
}

fn label(number: f64) -> String {
    (number as f32 + 0.0).to_string()
}

impl Axis {
    /// It starts at zero, unless the values are far from that.
    pub fn of_outcome(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let [least, most] = ends(values);
        let pad = 0.05 * (most - least);
        Self::linear(title, [if (0.0..=0.5 * most).contains(&least) { 0.0 } else { least - pad }, most + pad])
    }

    /// It is logarithmic if the values bunch at the low end of a wide range.
    pub fn of_setting(title: &str, values: &[f64]) -> Self {
        let ends @ [least, most] = ends(values.iter().copied());
        let bunched = values.iter().filter(|&&value| value < least + 0.25 * (most - least)).count();
        if !(least > 0.0 && most >= 15.0 * least && 2 * bunched >= values.len()) {
            return Self::linear(title, ends);
        }
        let steps: &[f64] = if most > 300.0 * least { &[1.0] } else { &[1.0, 2.0, 5.0] };
        let round =
            (-12..13).flat_map(|power| steps.iter().map(move |step| step * libm::exp10(power.into())));
        let marks = round.filter(|it| (0.999 * least..=1.001 * most).contains(it)).map(|it| (it, label(it)));
        Self { title: title.into(), ends, is_log: true, marks: marks.collect() }
    }

    /// For levels that are words. Each stands at its number from 0.
    pub fn of_names(title: &str, names: Vec<String>) -> Self {
        let ends = [-0.5, names.len() as f64 - 0.5];
        let step = names.len().div_ceil(12);
        let marks = (0..).map(f64::from).zip(names).step_by(step).collect();
        Self { title: title.into(), ends, is_log: false, marks }
    }

    pub fn linear(title: &str, [least, most]: [f64; 2]) -> Self {
        let [least, most] = if most > least { [least, most] } else { [least - 1.0, most + 1.0] };
        // `round_step` has no steps below a ten-thousandth.
        let scale = if most - least < 0.01 { 1e6 } else { 1.0 };
        let step = round_step((most - least) * scale, 6.0, false) / scale;
        let round = ((least / step - 1e-9).ceil() as i64..).map(|mark| mark as f64 * step).take(8);
        let marks = round.filter(|&it| it <= most + 1e-9 * step).map(|it| (it, label(it))).collect();
        Self { title: title.into(), ends: [least, most], is_log: false, marks }
    }

    /// Where a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let [least, most, value] =
            [self.ends[0], self.ends[1], value].map(|it| if self.is_log { libm::log(it) } else { it });
        ((value - least) / (most - least)).clamp(0.0, 1.0)
    }
}

/// A mean and its margin, both rounded to the margin's second digit. With no margin, the mean has four digits.
pub(super) fn rounded(mean: f64, margin: Option<f64>) -> (String, Option<String>) {
    let margin = margin.filter(|&margin| margin > 1e-9 * mean.abs());
    let decimals =
        |number: f64, digits: i32| (digits - 1 - libm::log10(number.abs().max(1e-12)).floor() as i32).min(12);
    let show = |number: f64, decimals: i32| {
        let unit = libm::exp10((-decimals).into());
        format!("{:.*}", decimals.max(0) as usize, (number / unit).round() * unit + 0.0)
    };
    match margin {
        Some(margin) => (show(mean, decimals(margin, 2)), Some(show(margin, decimals(margin, 2)))),
        None if mean.fract() == 0.0 => (mean.to_string(), None),
        None => (show(mean, decimals(mean, 4).max(0)), None),
    }
}
