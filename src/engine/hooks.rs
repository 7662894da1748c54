//! Announcements: one law says that something has happened, and any other can respond at once.

use bevy::prelude::*;

/// The responses to an `E`, in the order of the laws.
#[derive(Resource)]
pub(super) struct Hooks<E: 'static>(pub Vec<fn(&mut World, &E)>);

/// Runs what the laws registered with [`Registrar::upon`](super::Registrar::upon), in their order.
pub fn announce<E: 'static>(world: &mut World, event: &E) {
    let hooks = world.get_resource::<Hooks<E>>().map(|hooks| hooks.0.clone());
    hooks.into_iter().flatten().for_each(|hook| hook(world, event));
}
