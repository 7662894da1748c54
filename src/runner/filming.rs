//! Recording what the player sees as a clip.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::{Reply, WorldRunner};
use crate::picture::{Clip, Framing, Still, Viewpoint};

/// The longer side of a clip, in pixels.
const SIDE: f32 = 720.0;
const FRAME: Duration = Duration::from_millis(10 * Clip::<Vec<u8>>::DELAY as u64);
const MOST_FRAMES: u32 = 250;

/// A clip that is being recorded.
pub(super) struct Film {
    clip: Clip<Vec<u8>>,
    size: Vec2,
    /// The revision of the world in its last frame, and the time since that was due.
    last: (u64, Duration),
    /// From one frame to the next. On a slow machine it is longer, so that drawing takes half of the time at most.
    gap: Duration,
}

impl Film {
    pub fn seconds(&self) -> f32 {
        (FRAME * self.clip.frames()).as_secs_f32()
    }
}

impl WorldRunner {
    pub(super) fn set_filming(&mut self, is_wanted: bool) {
        match self.film.take() {
            None if is_wanted => {
                let screen = self.publisher.interest.view.size;
                let size = (screen * SIDE / screen.max_element()).round().max(Vec2::ONE);
                let clip = Clip::begin(Vec::new(), &self.still(size).draw()).expect("it writes to memory");
                self.film = Some(Film { clip, size, last: (self.revision, Duration::ZERO), gap: FRAME });
                self.pause(false);
            }
            Some(film) if !is_wanted => {
                let name = self.publisher.world.file_name(self.world.tick(), "gif");
                let bytes = film.clip.finish().expect("it writes to memory");
                self.publisher.replies.push(Reply::File { name, bytes });
                self.publisher.is_stale = true;
            }
            film => self.film = film,
        }
    }

    /// Adds a frame if one is due. A world that stands still gives none.
    pub(super) fn film(&mut self, elapsed: Duration) {
        let Some(Film { last: (revision, waited), size, gap, .. }) = &mut self.film else { return };
        *waited = (*waited + elapsed).min(*gap + FRAME);
        if *waited < *gap || *revision == self.revision {
            return;
        }
        (*revision, *waited) = (self.revision, *waited - *gap);
        let (size, start) = (*size, Instant::now());
        let picture = self.still(size).draw();
        let Some(Film { clip, gap, .. }) = &mut self.film else { return };
        clip.add(&picture).expect("it writes to memory");
        *gap = FRAME.max(2 * start.elapsed());
        if clip.frames() >= MOST_FRAMES {
            self.set_filming(false);
        }
    }

    /// The player's view, at another size.
    fn still(&self, size: Vec2) -> Still {
        let (view, style) = (self.publisher.interest.view, self.publisher.interest.style.clone());
        let scale = (size / view.size).max_element();
        let view = Viewpoint { size, zoom: view.zoom * scale, shift: view.shift * scale, ..view };
        Still::of(self.world.world(), &Framing { between: self.pacer.between(), style, ..view.into() })
    }
}
