//! Accumulators: anything may push on an entity without knowing what else does.

use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Phase, Registrar};

/// How fast a walker or a drop moves, in cells a tick.
#[derive(Component, Clone, Copy, Debug, Default, Deref, DerefMut, Serialize, Deserialize)]
pub struct Velocity(pub Vec2);

/// What a [`Force`] is divided by, to give a change of [`Velocity`].
#[derive(Component, Clone, Copy, Debug, Deref, Serialize, Deserialize)]
pub struct Mass(pub f32);

/// The sum of this tick's pushes on a walker or a drop. It is empty between ticks.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Force(Vec2);

impl Force {
    /// Adds a push to the sum.
    #[inline]
    pub fn add(&mut self, push: Vec2) {
        self.0 += push;
    }

    /// The change of velocity that the pushes make, leaving the accumulator empty.
    #[inline]
    pub fn spend(&mut self, mass: Mass) -> Vec2 {
        std::mem::take(&mut self.0) / mass.0
    }
}

/// A vector for each node that a body can have. Those past its last grown node mean nothing.
pub type PerNode = [Vec2; NodeForces::MOST_NODES];

/// The sum of this tick's pushes on each node of a body. It is empty between ticks.
///
/// A body has no inertia, so a push is a distance in cells. A node moves by the share of it that its grip and the
/// ground allow.
#[derive(Component, Clone, Copy, Debug, Default, Deref)]
pub struct NodeForces(PerNode);

impl NodeForces {
    /// The most nodes that a body can have.
    pub const MOST_NODES: usize = 10;

    /// Adds a push on one node, numbered as in [`Frame::nodes`](crate::body::Frame::nodes). The head is node 0.
    #[inline(always)]
    pub fn add(&mut self, node: usize, push: Vec2) {
        self.0[node] += push;
    }

    /// Adds the same push on every node.
    pub fn add_to_all(&mut self, push: Vec2) {
        self.0.iter_mut().for_each(|sum| *sum += push);
    }

    /// Empties the accumulators, once they have moved the nodes.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.0 = default();
    }
}

/// The forces on one entity in the last tick, by name and in the order that they first pushed.
/// [`Simulation::watch`](super::Simulation::watch) chooses the entity. Pushes that have no name are listed as `"other"`.
#[derive(Resource)]
pub struct Watched {
    /// The walker, drop or body.
    pub entity: Entity,
    /// What each force added to its [`Force`], even if that was nothing. It is empty for a body.
    pub pushes: Vec<(&'static str, Vec2)>,
    /// What each force that touched a body added to each of its nodes, over all the substeps. `"grip"` is what the
    /// ground held back, so a node's pushes add up to its move.
    pub node_pushes: Vec<(&'static str, PerNode)>,
    /// The sums when they were last looked at.
    total: Vec2,
    node_totals: PerNode,
}

impl Watched {
    pub(super) fn new(entity: Entity) -> Self {
        Self { entity, pushes: Vec::new(), node_pushes: Vec::new(), total: default(), node_totals: default() }
    }

    /// Credits a force with the change in the entity's sum since the last record.
    fn record(&mut self, name: &'static str, total: Vec2, even_if_nothing: bool) {
        let push = total - std::mem::replace(&mut self.total, total);
        if even_if_nothing || push != Vec2::ZERO {
            *row(&mut self.pushes, name) += push;
        }
    }

    /// Credits a force with the change in each node's sum since the last record.
    pub(crate) fn record_nodes(&mut self, name: &'static str, totals: PerNode) {
        let earlier = std::mem::replace(&mut self.node_totals, totals);
        if totals != earlier {
            for (node, push) in row(&mut self.node_pushes, name).iter_mut().enumerate() {
                *push += totals[node] - earlier[node];
            }
        }
    }
}

/// The row with this name, which is added at the end if there is none.
fn row<'a, T: Default>(rows: &'a mut Vec<(&'static str, T)>, name: &'static str) -> &'a mut T {
    let index = rows.iter().position(|&(known, _)| known == name).unwrap_or_else(|| {
        rows.push((name, default()));
        rows.len() - 1
    });
    &mut rows[index].1
}

/// The systems that fill in [`Watched`]. They run only while something is watched.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Recording;

/// A system that credits a force with what was added to the watched entity since the last such system ran.
fn record(name: &'static str, always_listed: bool) -> ScheduleConfigs<ScheduleSystem> {
    let record = move |mut watched: ResMut<Watched>, sums: Query<AnyOf<(&Force, &NodeForces)>>| match sums
        .get(watched.entity)
    {
        Ok((Some(force), _)) => watched.record(name, force.0, always_listed),
        Ok((_, Some(nodes))) => watched.record_nodes(name, nodes.0),
        _ => {}
    };
    record.in_set(Recording)
}

/// Records the pushes of systems that were not added as forces, so that no force is credited with them.
pub(super) fn record_unnamed() -> ScheduleConfigs<ScheduleSystem> {
    record("other", false)
}

impl Registrar<'_> {
    /// Adds a system that adds into [`Force`] or [`NodeForces`], under a name that a card can show.
    pub fn force<M>(
        &mut self,
        name: &'static str,
        system: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        self.recorded_force(name, true, system)
    }

    /// Adds a force that pushes only on bodies, and so is left off a walker's card.
    pub fn node_force<M>(
        &mut self,
        name: &'static str,
        system: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        self.recorded_force(name, false, system)
    }

    fn recorded_force<M>(
        &mut self,
        name: &'static str,
        always_listed: bool,
        system: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        self.systems(Phase::Push, (record_unnamed(), system, record(name, always_listed)).chain())
    }
}
