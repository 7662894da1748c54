use bevy::prelude::*;
use patchvale::body::Frame;
use patchvale::engine::{Crew, Place};
use patchvale::herd::Walker;
use patchvale::picture::{Figures, Viewpoint};

use crate::support::*;

#[test]
fn every_creature_is_drawn_whichever_laws_are_on() {
    for scene in every_scene() {
        let (world, mut places) = (scene.start(Crew::new(1)).unwrap(), Vec::new());
        world.each::<&Frame>(|frame| places.push(frame.head()));
        world.each::<(&Walker, &Place)>(|(_, &place)| places.push(place));
        for &centre in places.iter().step_by(50) {
            let view = Viewpoint { centre, zoom: 30.0, ..Viewpoint::whole(scene.space, Vec2::splat(100.0)) };
            let figures = Figures::of(world.world(), &view.into(), None);
            assert!(
                figures.strokes.iter().any(|stroke| stroke.ends[1].distance(view.size / 2.0) < 5.0),
                "{}",
                scene.name
            );
        }
    }
}
