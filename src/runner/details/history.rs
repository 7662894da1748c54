//! The player's acts and branches, as the timeline and the Branches tab show them.

use serde::{Deserialize, Serialize};

use crate::engine::StampedAct;
use crate::history::{Position, Timeline};

/// About as many as a timeline has pixels.
const MOST_ACTS_MARKED: u64 = 600;

/// What the player has done.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// The tick and the name of each act on this branch, leaving out those too close together to tell apart.
    pub acts: Vec<(u64, String)>,
    /// Every way that the world has gone, the latest first.
    pub branches: Vec<BranchRow>,
}

/// One branch of a world's history.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct BranchRow {
    /// The furthest that it has been played.
    pub end: Position,
    /// The tick and the name of its last act.
    pub last_act: Option<(u64, String)>,
    /// Whether the player is on it.
    pub is_current: bool,
    /// Whether it is shown beside the player's.
    pub is_compared: bool,
    /// What the player has called it.
    pub name: Option<String>,
    /// The number of the older branch that it shares most with, and the tick at which they part. The oldest has none,
    /// and nor have those beyond the latest [`MOST_DRAWN`](Self::MOST_DRAWN).
    pub parent: Option<Position>,
    /// The tick at which it parts from the player's, for the same branches.
    pub parting: Option<u64>,
}

impl BranchRow {
    /// The most branches that the tree shows.
    pub const MOST_DRAWN: usize = 40;
}

impl History {
    pub(super) fn of(timeline: &Timeline) -> Self {
        let named =
            |stamped: &StampedAct| (stamped.tick, stamped.act["act"].as_str().unwrap_or_default().into());
        let (tree, gap) = (timeline.branches(), timeline.end() / MOST_ACTS_MARKED);
        let after = |acts: &'_ [StampedAct]| acts.partition_point(|act| act.tick <= acts[0].tick + gap);
        let marked =
            std::iter::successors(Some(timeline.acts()), |&acts| acts.first().map(|_| &acts[after(acts)..]));
        let drawn: Vec<_> = tree.ends().rev().take(BranchRow::MOST_DRAWN).map(|end| end.branch).collect();
        let parent = |own: usize| {
            let older = drawn.iter().filter(|&&branch| branch < own && drawn.contains(&own));
            older
                .filter_map(|&branch| Some(Position { branch, tick: tree.parting(own, branch)? }))
                .max_by_key(|it| it.tick)
        };
        let compared = tree.compared().map(|compared| compared.branch);
        let row = |end: Position| BranchRow {
            is_compared: compared == Some(end.branch),
            name: tree.name(end.branch).map(String::from),
            parent: parent(end.branch),
            parting: drawn
                .contains(&end.branch)
                .then(|| tree.parting(end.branch, tree.here().branch))
                .flatten(),
            end,
            last_act: (end.branch > 0).then(|| named(&tree.act(end.branch).stamped)),
            is_current: end.branch == tree.here().branch,
        };
        Self {
            acts: marked.filter_map(<[_]>::first).map(named).collect(),
            branches: tree.ends().rev().map(row).collect(),
        }
    }
}
