//! Up to eight moments of a patch, kept so that a gradient can flow back through them.

use fearless_simd::Simd;
use serde::{Deserialize, Serialize};

use super::layout::WINDOW;
use super::patch::MOST_BLOCKS;
use super::{Patch, Pulse, Row};
use crate::engine::lanes::prefetch;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Moment {
    pub input: Row,
    /// `C h + c`
    pub readout: Row,
    /// The readout less its target, and zero where the target is unknown. From [`Window::note_target`] until
    /// [`Window::find_error`], it is the target.
    pub error: Row,
}

/// Up to eight consecutive steps of a patch, called moments, kept so that a gradient can flow back through them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Window {
    pub(super) moments: Vec<Moment>,
    /// For each moment, a bit for each output whose target is known.
    pub(super) known: [u32; WINDOW],
    /// The pulses before the first moment, and then those of each moment.
    pulses: Vec<Pulse>,
    blocks: usize,
    len: usize,
    /// The moments after those, which have an input but have not been run.
    #[serde(skip)]
    waiting: usize,
}

impl Default for Window {
    /// A window that can be lent to a patch of any size.
    fn default() -> Self {
        Self::of_blocks(MOST_BLOCKS)
    }
}

impl Window {
    /// An empty window, from a context of zero.
    pub fn new(patch: &Patch) -> Self {
        Self::of_blocks(patch.blocks().len())
    }

    fn of_blocks(blocks: usize) -> Self {
        let pulses = vec![Pulse::default(); (WINDOW + 1) * blocks];
        Self {
            moments: vec![Moment::default(); WINDOW],
            known: [0; WINDOW],
            pulses,
            blocks,
            len: 0,
            waiting: 0,
        }
    }

    pub(super) fn fits(&self, patch: &Patch) -> bool {
        let blocks = patch.blocks().len();
        self.len <= WINDOW
            && (self.moments.len(), self.blocks, self.pulses.len()) == (WINDOW, blocks, (WINDOW + 1) * blocks)
    }

    /// How many moments it holds.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds no moment.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether any moment has a target.
    pub(crate) fn is_taught(&self) -> bool {
        self.known != [0; WINDOW]
    }

    /// The pulses after this many moments.
    #[inline(always)]
    pub fn pulses(&self, moments: usize) -> &[Pulse] {
        &self.pulses[moments * self.blocks..][..self.blocks]
    }

    /// The channels' state after the latest moment.
    #[inline(always)]
    pub fn latest(&self) -> &[Pulse] {
        self.pulses(self.len)
    }

    /// The input and the readout of the latest moment, if the window has one.
    pub fn latest_moment(&self) -> Option<(&Row, &Row)> {
        self.moments[..self.len].last().map(|moment| (&moment.input, &moment.readout))
    }

    /// How many moments have been noted and not yet run.
    #[inline(always)]
    pub(super) fn waiting(&self) -> usize {
        self.waiting
    }

    /// How many moments it has, counting those that wait.
    #[inline(always)]
    pub(super) fn noted(&self) -> usize {
        self.len + self.waiting
    }

    /// Asks for the moments that the next tick touches, or for all of them.
    #[inline(always)]
    pub(super) fn prefetch<S: Simd>(&self, simd: S, all: bool) {
        let first = if all { 0 } else { self.noted().saturating_sub(1) };
        let end = (self.noted() + 1).min(WINDOW);
        prefetch(simd, &self.moments[first..end]);
        if all || self.waiting == 0 {
            prefetch(simd, &self.pulses[first * self.blocks..(end + 1) * self.blocks]);
        }
    }

    /// Runs the patch for one more moment, and gives its readout.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, patch: &Patch, input: &Row) -> Row {
        let (before, after) = self.pulses[self.len * self.blocks..].split_at_mut(self.blocks);
        let readout = patch.step(simd, input, before, after);
        let moment = &mut self.moments[self.len];
        (moment.input, moment.readout) = (*input, readout);
        self.len += 1;
        readout
    }

    /// Adds a moment that waits to be run.
    #[inline(always)]
    pub(super) fn note(&mut self, input: &Row) {
        let moment = self.noted();
        self.moments[moment].input = *input;
        self.waiting += 1;
    }

    /// Runs the patch for the first moment that waits, and gives that moment's input.
    #[inline(always)]
    pub(super) fn run_next_waiting<S: Simd>(&mut self, simd: S, patch: &Patch) -> Option<Row> {
        self.waiting = self.waiting.checked_sub(1)?;
        let input = self.moments[self.len].input;
        self.push(simd, patch, &input);
        Some(input)
    }

    /// Gives the latest moment its target, for the outputs whose bit is set in `known`.
    #[inline(always)]
    pub fn teach<S: Simd>(&mut self, simd: S, target: &Row, known: u32) {
        let moment = &mut self.moments[self.len - 1];
        moment.error = moment.readout.minus(simd, target, known);
        self.known[self.len - 1] = known;
    }

    /// Keeps the target of the latest moment, which may still be waiting, for [`find_error`](Self::find_error).
    #[inline(always)]
    pub(super) fn note_target(&mut self, target: &Row, known: u32) {
        let moment = self.noted() - 1;
        (self.moments[moment].error, self.known[moment]) = (*target, known);
    }

    /// Teaches a moment that has been run the target that was noted for it, if one was. Gives that and its known outputs.
    #[inline(always)]
    pub(super) fn find_error<S: Simd>(&mut self, simd: S, moment: usize) -> Option<(Row, u32)> {
        let known = Some(self.known[moment]).filter(|&known| known != 0)?;
        let Moment { readout, error, .. } = &mut self.moments[moment];
        let target = *error;
        *error = readout.minus(simd, &target, known);
        Some((target, known))
    }

    /// ½ mean(error²) over a full window's moments and outputs.
    pub fn loss<S: Simd>(&self, simd: S, patch: &Patch) -> f32 {
        let taught = self.moments.iter().zip(self.known).filter(|&(_, known)| known != 0);
        0.5 * taught.map(|(moment, _)| moment.error.length_squared(simd)).sum::<f32>()
            / (WINDOW * patch.outputs()) as f32
    }

    /// Empties the window. The context carries over.
    pub fn roll(&mut self) {
        self.pulses.copy_within(self.len * self.blocks..(self.len + 1) * self.blocks, 0);
        self.rewind();
    }

    /// Empties the window, back to the context that it began with.
    pub(crate) fn rewind(&mut self) {
        (self.len, self.known) = (0, [0; WINDOW]);
    }

    /// Empties the window, and begins from these pulses.
    pub(crate) fn start_from(&mut self, pulses: &[Pulse]) {
        self.blocks = pulses.len();
        self.pulses[..pulses.len()].copy_from_slice(pulses);
        self.rewind();
    }

    /// Empties the window, and begins from a context of zero.
    pub fn start_at_rest(&mut self, patch: &Patch) {
        self.start_from(&[Pulse::default(); MOST_BLOCKS][..patch.blocks().len()]);
    }
}
