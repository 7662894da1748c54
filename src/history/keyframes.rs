//! States kept along the way, so that a jump in time has little to replay.

use crate::engine::State;

pub(super) const KEYFRAME_EVERY: u64 = 500;
const MOST_KEYFRAMES: usize = 200;
/// Keyframes this near to the present are the last to be thinned.
const RECENT: u64 = 3500;

/// Identifies one state of a world within its tree of branches.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Checkpoint {
    pub tick: u64,
    /// How many acts had been done, and the number of the last.
    pub acts: usize,
    pub last_act: usize,
}

pub(super) struct Keyframe {
    pub at: Checkpoint,
    pub state: Compressed,
}

/// A state under LZ4, which leaves about a third of a world of bodies.
#[derive(Clone)]
pub(super) struct Compressed {
    parts: Vec<(String, usize)>,
    /// Pieces, so that compressing needs no second buffer as large as the state.
    pieces: Vec<Box<[u8]>>,
}

impl Compressed {
    const PIECE: usize = 1 << 18;

    pub fn new(State { parts, bytes }: State) -> Self {
        Self {
            parts,
            pieces: bytes.chunks(Self::PIECE).map(|it| lz4_flex::block::compress(it)[..].into()).collect(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.pieces.iter().map(|piece| piece.len()).sum()
    }

    pub fn expand(&self) -> State {
        let mut bytes = vec![0; self.parts.iter().map(|(_, length)| length).sum()];
        for (piece, room) in self.pieces.iter().zip(bytes.chunks_mut(Self::PIECE)) {
            lz4_flex::block::decompress_into(piece, room).expect("this program compressed it");
        }
        State { parts: self.parts.clone(), bytes }
    }
}

#[derive(Default)]
pub(super) struct Keyframes {
    /// Those on the player's branch, in order of tick.
    pub on_branch: Vec<Keyframe>,
    /// Those of other branches, which make a redo quick. They are the first to go, from the front.
    elsewhere: Vec<Keyframe>,
}

impl Keyframes {
    pub fn all(&self) -> impl Iterator<Item = &Keyframe> {
        self.on_branch.iter().chain(&self.elsewhere)
    }

    pub fn bytes(&self) -> usize {
        self.all().map(|keyframe| keyframe.state.bytes()).sum()
    }

    /// Call when the player has moved to another branch.
    pub fn partition(&mut self, is_on_branch: impl Fn(&Keyframe) -> bool) {
        let all = self.elsewhere.drain(..).chain(self.on_branch.drain(..));
        (self.on_branch, self.elsewhere) = all.partition(is_on_branch);
        self.on_branch.sort_by_key(|keyframe| (keyframe.at.tick, keyframe.at.acts));
    }

    /// Drops the least useful until they fit in `budget` bytes, on a branch that reaches `end` with the world at `now`.
    pub fn thin(&mut self, budget: usize, now: u64, end: u64, keep_the_first: bool) {
        while self.bytes() > budget || self.on_branch.len() + self.elsewhere.len() > MOST_KEYFRAMES {
            if !self.elsewhere.is_empty() {
                self.elsewhere.remove(0);
                continue;
            }
            // The further from the present, the longer the replay that a jump may take.
            let loss = |&index: &usize| {
                let after = self.on_branch.get(index + 1).map_or(end, |next| next.at.tick);
                let before = index.checked_sub(1).map_or(0, |last| self.on_branch[last].at.tick);
                let distance = self.on_branch[index].at.tick.abs_diff(now);
                (distance <= RECENT, (after.saturating_sub(before) << 10) / (distance + KEYFRAME_EVERY))
            };
            let Some(least_useful) = (usize::from(keep_the_first)..self.on_branch.len()).min_by_key(loss)
            else {
                return;
            };
            self.on_branch.remove(least_useful);
        }
    }
}
