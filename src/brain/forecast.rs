//! The model's predictions, which are put off for as long as nothing depends on them.
//!
//! Only a plan acts on a prediction, and the model's weights and records change only between windows. So a brain that
//! makes no plans notes each moment, and works them all out when its window is full. The bits are the same, and the
//! weights are fetched once in place of eight times.

use std::borrow::Cow;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Brain, Code, Coder, Row, Window};

/// The model's mean squared error, beside that of predicting no change.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Surprise {
    /// The error of the last prediction.
    pub latest: f32,
    /// The errors summed over its life.
    pub total: f64,
    /// What that sum would be if it had always predicted no change.
    pub total_if_no_change: f64,
    /// How many predictions those sums cover.
    pub moments: u64,
}

/// What a brain's model has made of every tick so far. [`Brain::forecast`] gives it.
pub struct Forecast<'a>(Cow<'a, Brain>);

impl Forecast<'_> {
    /// What the model expects of the next tick.
    pub fn prediction(&self) -> &Row {
        &self.0.prediction
    }

    /// What the model had predicted of this tick.
    pub fn expected(&self) -> &Row {
        &self.0.expected
    }

    /// The model's latest moments.
    pub fn window(&self) -> &Window {
        &self.0.model_window
    }

    /// The record cells that this tick's reading lit.
    pub fn code(&self) -> Option<&Code> {
        self.0.records.as_ref().and(self.0.codes[..self.window().len()].last())
    }

    /// How well the model has predicted.
    pub fn surprise(&self) -> Surprise {
        self.0.surprise
    }
}

impl Brain {
    /// Its model's predictions and their errors. If some have been put off, it works them out on a copy of the brain.
    pub fn forecast(&self) -> Forecast<'_> {
        let mut brain = Cow::Borrowed(self);
        if self.model_window.waiting() > 0 {
            dispatch!(Level::new(), simd => brain.to_mut().catch_up(simd, &mut Coder::default()));
        }
        Forecast(brain)
    }

    /// Makes the predictions that were put off, and judges those whose outcome has come.
    #[simd]
    pub(crate) fn catch_up<S: Simd>(&mut self, simd: S, coder: &mut Coder) {
        let first = self.model_window.len();
        while let Some(input) = self.model_window.run_next_waiting(simd, &self.model) {
            if let Some(records) = &self.records {
                let code = &mut self.codes[self.model_window.len() - 1];
                *code = records.code(simd, &input, self.model_window.latest(), coder);
                records.prefetch(simd, code);
            }
        }
        for moment in first..self.model_window.len() {
            self.prediction = self.model_window.moments[moment].readout;
            if let Some(records) = &self.records {
                self.prediction = self.prediction.plus(simd, &records.read(simd, &self.codes[moment]));
            }
            self.judge_prediction(simd, moment);
        }
    }

    /// Compares the latest prediction, which was made at this moment of the window, with its outcome if that has come.
    #[inline(always)]
    pub(super) fn judge_prediction<S: Simd>(&mut self, simd: S, moment: usize) {
        let Some((outcome, known)) = self.model_window.find_error(simd, moment) else { return };
        self.expected = self.prediction;
        let share = 1.0 / known.count_ones() as f32;
        self.surprise.latest = self.expected.minus(simd, &outcome, known).length_squared(simd) * share;
        self.surprise.total += f64::from(self.surprise.latest);
        self.surprise.total_if_no_change += f64::from(outcome.length_squared(simd) * share);
        self.surprise.moments += 1;
    }
}

/// A brain is always written with nothing put off.
impl Serialize for Brain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(&self.forecast().0, serializer)
    }
}

impl<'de> Deserialize<'de> for Brain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)
    }
}
