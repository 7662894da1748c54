//! Hunters pay for each rival nearby. Without that limit they boom, eat out their prey and crash.

use bevy::prelude::*;
use fearless_simd::{dispatch, prelude::*};

use super::HuntingLaw;
use crate::body::{Exposure, Frame, Heredity};
use crate::engine::{Crew, Neighbours};

/// Where the hunters' heads are.
#[derive(Resource)]
pub(super) struct Rivals(pub Neighbours);

pub(super) fn charge_for_rivals(
    mut bodies: Query<(&Frame, &Heredity, &mut Exposure)>,
    rivals: ResMut<Rivals>,
    law: Res<HuntingLaw>,
    crew: Res<Crew>,
) {
    if law.rivalry == 0.0 {
        return;
    }
    let Rivals(heads) = rivals.into_inner();
    let hunters = bodies.iter_mut().filter(|(_, genome, _)| genome.appetite.is_hunter());
    let mut hunters: Vec<_> = hunters
        .map(|(frame, _, exposure)| (heads.spot(frame.corner(), frame.head().offset), exposure))
        .collect();
    hunters.iter().for_each(|&(head, _)| heads.add_spot(head, 0));
    heads.sort(law.territory);
    dispatch!(crew.level, simd => for (head, exposure) in &mut hunters {
        let mut in_sight = 0;
        heads.scan(simd, *head, law.territory, |near| in_sight += near.within.to_bitmask().count_ones());
        // One of them is the hunter itself.
        exposure.surcharge += law.rivalry * (in_sight - 1) as f32;
    });
}
