//! Gradients back through a window, and the slow step that they give.

use fearless_simd::{f32x8, f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::block::Quad;
use super::layout::WINDOW;
use super::patch::{MOST_BLOCKS, MOST_QUADS};
use super::row::ROW;
use super::{Patch, Row, Window};
use crate::engine::lanes::{self, LANES, Lanes};
use crate::engine::maths::Bounded;

/// Working memory for gradients, shared by all the brains that one thread runs.
pub struct Learner {
    /// The slope along the context that later moments pass back.
    carried: [Lanes; MOST_BLOCKS],
    /// By block, half and moment, the loss's slopes along eight channels' gate sums and then along their drive sums.
    channel_slopes: [[[Lanes; WINDOW]; 2]; MOST_BLOCKS],
    /// Laid out as the patch's weights are.
    gradient: Vec<Quad>,
    bias_gradient: Row,
    norm: f32,
}

impl Default for Learner {
    fn default() -> Self {
        Self {
            carried: Default::default(),
            channel_slopes: Default::default(),
            gradient: vec![Quad::default(); MOST_QUADS],
            bias_gradient: Row::default(),
            norm: 0.0,
        }
    }
}

impl Learner {
    /// One slow step through a full window.
    #[inline(always)]
    pub fn learn<S: Simd>(&mut self, simd: S, patch: &mut Patch, window: &Window, rate: f32, clip: f32) {
        self.find_gradient(simd, patch, window);
        self.descend(simd, patch, rate, clip);
    }

    /// The gradient of [`Window::loss`] along every weight that is not masked.
    #[simd]
    pub(crate) fn find_gradient<S: Simd>(&mut self, simd: S, patch: &Patch, window: &Window) {
        let share = 1.0 / (WINDOW * patch.outputs()) as f32;
        let mut slopes = [Row::default(); WINDOW];
        self.bias_gradient = Row::default();
        self.start_back();
        for moment in (0..WINDOW).rev() {
            if window.known[moment] != 0 {
                slopes[moment] = window.moments[moment].error.times(simd, share);
                self.bias_gradient = self.bias_gradient.plus(simd, &slopes[moment]);
            }
            self.pass_back(simd, patch, window, moment, &slopes[moment]);
        }

        let inputs: [&[f32; ROW]; WINDOW] = std::array::from_fn(|moment| &*window.moments[moment].input);
        let mut squares = lanes::zero(simd);
        for (index, (block, reads)) in patch.blocks().iter().zip(&patch.reads).enumerate() {
            let mut by_half = [lanes::zero(simd); 2];
            for (half, squares) in by_half.iter_mut().enumerate() {
                let readers = |input: usize| u16::from_le_bytes([reads[input].to_le_bytes()[half]; 2]);
                let quads = self.gradient[block.inputs(half)].iter_mut().zip(block.first_inputs(half));
                *squares =
                    outer_product(simd, self.channel_slopes[index][half].each_ref(), inputs, readers, quads);
            }
            let [gates, drives] = lanes::swap_halves(by_half);
            squares = squares + gates + drives;
            let contexts: [&[f32; LANES]; WINDOW] =
                std::array::from_fn(|moment| &window.pulses(moment + 1)[index].context.0);
            for half in 0..2 {
                let slopes = slopes.each_ref().map(|slope| &slope.0[half]);
                let quads = self.gradient[block.readout(half)].iter_mut().zip([0, 4, 8, 12]);
                squares += outer_product(simd, slopes, contexts, |_| u16::MAX, quads);
            }
        }
        self.norm = (lanes::sum(squares) + self.bias_gradient.length_squared(simd)).sqrt();
    }

    /// Moves the weights against the last gradient found, with its norm clipped.
    #[simd]
    pub(crate) fn descend<S: Simd>(&self, simd: S, patch: &mut Patch, rate: f32, clip: f32) {
        let step = -rate * (clip / self.norm.at_least(1e-12)).at_most(1.0);
        for (weights, slopes) in patch.quads.as_flattened_mut().iter_mut().zip(self.gradient.as_flattened()) {
            weights.store(weights.load(simd) + slopes.load(simd) * step);
        }
        patch.bias = patch.bias.plus(simd, &self.bias_gradient.times(simd, step));
    }

    /// Call before passing back through a window's last moment.
    pub(super) fn start_back(&mut self) {
        self.carried = Default::default();
    }

    /// Takes the slope along one moment's outputs back to its channels, and on to the moment before.
    #[simd]
    pub(super) fn pass_back<S: Simd>(
        &mut self,
        simd: S,
        patch: &Patch,
        window: &Window,
        moment: usize,
        slope: &Row,
    ) {
        let [low, high] = slope.load(simd);
        let pulses = window.pulses(moment).iter().zip(window.pulses(moment + 1));
        for (index, (block, (before, now))) in patch.blocks().iter().zip(pulses).enumerate() {
            let readout = [0, 1].map(|half| patch.quads[block.readout(half)].as_flattened());
            let through_readout = lanes::sums(
                #[inline(always)]
                |channel| match (readout[0].get(channel), readout[1].get(channel)) {
                    (Some(first), Some(second)) => first.load(simd) * low + second.load(simd) * high,
                    (Some(first), None) => first.load(simd) * low,
                    (None, _) => lanes::zero(simd),
                },
            );
            let context = self.carried[index].load(simd) + through_readout;
            let (retention, candidate) = (now.retention.load(simd), now.candidate.load(simd));
            let let_in = context * (-retention + 1.0);
            let [first, second] = lanes::swap_halves([
                let_in * retention * (before.context.load(simd) - candidate),
                let_in * (-candidate * candidate + 1.0),
            ]);
            self.channel_slopes[index][0][moment].store(first);
            self.channel_slopes[index][1][moment].store(second);
            self.carried[index].store(context * retention);
        }
    }

    /// The slope along each input of a moment that has been passed back through.
    #[simd]
    pub(super) fn input_slopes<S: Simd>(&self, simd: S, patch: &Patch, moment: usize) -> Row {
        let mut slopes = [lanes::zero(simd); 2];
        for (block, channel_slopes) in patch.blocks().iter().zip(&self.channel_slopes) {
            let mut through_channels = [[f32x8::splat(simd, 0.0); 2]; ROW];
            for (half, channel_slopes) in channel_slopes.iter().enumerate() {
                let channel_slopes = channel_slopes[moment].load(simd);
                for (quad, first) in patch.quads[block.inputs(half)].iter().zip(block.first_inputs(half)) {
                    for (offset, weights) in quad.iter().enumerate() {
                        let (gates, drives) = (weights.load(simd) * channel_slopes).split();
                        through_channels[first + offset][half] = gates + drives;
                    }
                }
            }
            for (slopes, rows) in slopes.iter_mut().zip(through_channels.as_chunks::<LANES>().0) {
                *slopes += lanes::sums(
                    #[inline(always)]
                    |input| rows[input][0].combine(rows[input][1]),
                );
            }
        }
        Row::from_halves(slopes)
    }
}

/// Sets row `k` to the sum over the moments of `vector × factor[k]`, in the lanes that `kept(k)` names. Each quad
/// comes with the number of its first row. Gives the squares of the result, summed lane by lane.
#[inline(always)]
fn outer_product<'a, S: Simd, const N: usize>(
    simd: S,
    vectors: [&Lanes; WINDOW],
    factors: [&[f32; N]; WINDOW],
    kept: impl Fn(usize) -> u16,
    quads: impl Iterator<Item = (&'a mut Quad, usize)>,
) -> f32x16<S> {
    let mut loaded = [lanes::zero(simd); WINDOW];
    for (loaded, vector) in loaded.iter_mut().zip(vectors) {
        *loaded = vector.load(simd);
    }
    let mut squares = lanes::zero(simd);
    for (quad, first) in quads {
        for (row, k) in quad.iter_mut().zip(first..) {
            let mut sum = loaded[0] * factors[0][k];
            for moment in 1..WINDOW {
                sum += loaded[moment] * factors[moment][k];
            }
            let sum = lanes::keep(simd, kept(k), sum);
            row.store(sum);
            squares += sum * sum;
        }
    }
    squares
}
