//! Sleep moves what the records hold into the slow weights, by dreaming the day's last windows.

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};

use super::layout::WINDOW;
use super::{BrainLaw, Code, Patch, Records, Row, Scratch, Window};

/// A window of the day, kept to be dreamt.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Cue {
    /// The model's input at each moment.
    pub inputs: [Row; WINDOW],
    /// For each moment, a bit for each output whose target was known.
    pub known: [u32; WINDOW],
    /// The model's full output for these inputs from rest, as it was at dusk.
    pub dream: [Row; WINDOW],
}

impl Cue {
    /// Runs the cue from rest, with its dream as the target.
    #[inline(always)]
    fn replay<S: Simd>(&self, simd: S, model: &Patch, window: &mut Window) {
        window.start_at_rest(model);
        for moment in 0..WINDOW {
            window.push(simd, model, &self.inputs[moment]);
            window.teach(simd, &self.dream[moment], self.known[moment]);
        }
    }
}

/// The windows that a sleeper keeps by day. At night it replays them, to move what its records hold into its model's
/// weights.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sleep {
    /// A ring, whose room is set aside at birth.
    cues: Vec<Cue>,
    /// Windows kept today, and dreams dreamt tonight.
    kept: usize,
    dreamt: usize,
}

impl Sleep {
    pub(super) fn new(law: &BrainLaw) -> Self {
        Self { cues: Vec::with_capacity(law.cues as usize), kept: 0, dreamt: 0 }
    }

    /// The windows kept since the last dawn.
    pub fn cues(&self) -> &[Cue] {
        &self.cues
    }

    /// Where the `nth` oldest cue is.
    fn place(&self, nth: usize) -> usize {
        (self.kept + nth) % self.cues.len()
    }

    pub(super) fn keep(&mut self, window: &Window, law: &BrainLaw) {
        if self.cues.len() < law.cues as usize {
            self.cues.push(Cue::default());
        }
        let oldest = self.kept % self.cues.len();
        let cue = &mut self.cues[oldest];
        cue.inputs.iter_mut().zip(&window.moments).for_each(|(input, moment)| *input = moment.input);
        cue.known = window.known;
        self.kept += 1;
    }

    /// Fixes every cue's dream for the night.
    #[simd]
    pub(super) fn dusk<S: Simd>(
        &mut self,
        simd: S,
        model: &Patch,
        records: Option<&Records>,
        scratch: &mut Scratch,
    ) {
        let Scratch { dreamt: window, coder, .. } = scratch;
        for cue in &mut self.cues {
            window.start_at_rest(model);
            for (dream, input) in cue.dream.iter_mut().zip(&cue.inputs) {
                *dream = window.push(simd, model, input);
                if let Some(records) = records {
                    *dream = dream
                        .plus(simd, &records.read(simd, &records.code(simd, input, window.latest(), coder)));
                }
            }
        }
    }

    /// One slow step toward the next cue's dream. False if there is nothing to dream.
    #[simd]
    pub(super) fn dream<S: Simd>(
        &mut self,
        simd: S,
        model: &mut Patch,
        rate: f32,
        law: &BrainLaw,
        scratch: &mut Scratch,
    ) -> bool {
        if self.cues.is_empty() {
            return false;
        }
        self.cues[self.place(self.dreamt)].replay(simd, model, &mut scratch.dreamt);
        scratch.learner.learn(simd, model, &scratch.dreamt, rate, law.clip);
        self.dreamt += 1;
        true
    }

    /// Writes the dreams back against the moved weights, and forgets the cues.
    #[simd]
    pub(super) fn dawn<S: Simd>(
        &mut self,
        simd: S,
        model: &Patch,
        records: Option<&mut Records>,
        rate: f32,
        law: &BrainLaw,
        scratch: &mut Scratch,
    ) {
        let Scratch { dreamt: window, coder, .. } = scratch;
        if let Some(records) = records {
            for nth in 0..self.cues.len() * law.dawn_writes as usize {
                let cue = &self.cues[self.place(nth)];
                cue.replay(simd, model, window);
                let mut codes = [Code::default(); WINDOW];
                for (moment, code) in codes.iter_mut().enumerate() {
                    *code = records.code(simd, &cue.inputs[moment], window.pulses(moment + 1), coder);
                }
                records.write_window(simd, window, &codes, rate);
            }
        }
        self.cues.clear();
        (self.kept, self.dreamt) = (0, 0);
    }
}
