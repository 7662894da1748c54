//! Gradients back through a window, and the slow step that they give.

use bytemuck::Zeroable;
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::layout::WINDOW;
use super::patch::{Block, MOST_BLOCKS};
use super::row::ROW;
use super::{Patch, Row, Window};
use crate::engine::lanes::{self, LANES, Lanes};
use crate::engine::maths::Bounded;

/// The loss's slopes along sixteen channels' gate and drive sums, at one moment.
#[derive(Clone, Copy, Default)]
struct ChannelSlopes {
    gate: Lanes,
    drive: Lanes,
}

/// Working memory for gradients, shared by all the brains that one thread runs.
pub struct Learner {
    /// The slope along the context that later moments pass back.
    carried: [Lanes; MOST_BLOCKS],
    channel_slopes: [[ChannelSlopes; WINDOW]; MOST_BLOCKS],
    gradient: Vec<Block>,
    bias_gradient: Row,
    norm: f32,
}

impl Default for Learner {
    fn default() -> Self {
        Self {
            carried: Default::default(),
            channel_slopes: Default::default(),
            gradient: vec![Block::zeroed(); MOST_BLOCKS],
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
        for (index, (gradient, reads)) in self.gradient.iter_mut().zip(&patch.reads).enumerate() {
            let channel_slopes = &self.channel_slopes[index];
            let gates = channel_slopes.each_ref().map(|channel_slopes| &channel_slopes.gate);
            let drives = channel_slopes.each_ref().map(|channel_slopes| &channel_slopes.drive);
            let contexts: [&[f32; LANES]; WINDOW] =
                std::array::from_fn(|moment| &window.pulses(moment + 1)[index].context.0);
            squares += outer_product(simd, gates, inputs, reads, &mut gradient.gate);
            squares += outer_product(simd, drives, inputs, reads, &mut gradient.drive);
            for half in 0..patch.halves() {
                let slopes = slopes.each_ref().map(|slope| &slope.0[half]);
                squares +=
                    outer_product(simd, slopes, contexts, &[u16::MAX; LANES], &mut gradient.readout[half]);
            }
        }
        self.norm = (lanes::sum(squares) + self.bias_gradient.length_squared(simd)).sqrt();
    }

    /// Moves the weights against the last gradient found, with its norm clipped.
    #[simd]
    pub(crate) fn descend<S: Simd>(&self, simd: S, patch: &mut Patch, rate: f32, clip: f32) {
        let step = -rate * (clip / self.norm.at_least(1e-12)).at_most(1.0);
        let used = patch.lanes_used();
        for (block, gradient) in patch.blocks.iter_mut().zip(&self.gradient) {
            let weights: &mut [Lanes] = bytemuck::cast_slice_mut(std::slice::from_mut(block));
            for (weights, slopes) in weights[..used].iter_mut().zip(gradient.lanes()) {
                weights.store(weights.load(simd) + slopes.load(simd) * step);
            }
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
        for (index, (block, (before, now))) in patch.blocks.iter().zip(pulses).enumerate() {
            let through_readout = lanes::sums(
                #[inline(always)]
                |channel| {
                    block.readout[0][channel].load(simd) * low + block.readout[1][channel].load(simd) * high
                },
            );
            let context = self.carried[index].load(simd) + through_readout;
            let (retention, candidate) = (now.retention.load(simd), now.candidate.load(simd));
            let let_in = context * (-retention + 1.0);
            let channel_slopes = &mut self.channel_slopes[index][moment];
            channel_slopes.gate.store(let_in * retention * (before.context.load(simd) - candidate));
            channel_slopes.drive.store(let_in * (-candidate * candidate + 1.0));
            self.carried[index].store(context * retention);
        }
    }

    /// The slope along each input of a moment that has been passed back through.
    #[simd]
    pub(super) fn input_slopes<S: Simd>(&self, simd: S, patch: &Patch, moment: usize) -> Row {
        let mut slopes = [lanes::zero(simd); 2];
        for (block, channel_slopes) in patch.blocks.iter().zip(&self.channel_slopes) {
            let (gate, drive) =
                (channel_slopes[moment].gate.load(simd), channel_slopes[moment].drive.load(simd));
            for (slopes, first) in slopes.iter_mut().zip([0, LANES]) {
                *slopes += lanes::sums(
                    #[inline(always)]
                    |input| {
                        block.gate[first + input].load(simd) * gate
                            + block.drive[first + input].load(simd) * drive
                    },
                );
            }
        }
        Row::from_halves(slopes)
    }
}

/// Sets row `k` to the sum over the moments of `vector × factor[k]`, in the lanes that `kept[k]` names.
/// Gives the squares of the result, summed lane by lane.
#[inline(always)]
fn outer_product<S: Simd, const N: usize>(
    simd: S,
    vectors: [&Lanes; WINDOW],
    factors: [&[f32; N]; WINDOW],
    kept: &[u16; N],
    rows: &mut [Lanes; N],
) -> f32x16<S> {
    let mut loaded = [lanes::zero(simd); WINDOW];
    for (loaded, vector) in loaded.iter_mut().zip(vectors) {
        *loaded = vector.load(simd);
    }
    let mut squares = lanes::zero(simd);
    for (k, row) in rows.iter_mut().enumerate() {
        let mut sum = loaded[0] * factors[0][k];
        for moment in 1..WINDOW {
            sum += loaded[moment] * factors[moment][k];
        }
        let sum = lanes::keep(simd, kept[k], sum);
        row.store(sum);
        squares += sum * sum;
    }
    squares
}
