//! Lessons and challenges: a scene, and steps that lead a player through it.
//!
//! A lesson is a law of its world, and the player's choices are acts. So saves, links, undo and rewinding all hold the
//! player's place in it, and replaying a challenge's link works out its result afresh. It changes no digest.

mod checks;
mod file;
mod limits;
mod measures;
mod progress;
mod text;

use bevy::prelude::*;

pub use file::{Button, Lesson, Step};
pub use progress::Progress;

use crate::engine::{ActLimit, Law, LawError, Phase, Registrar};

macro_rules! built_in {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../assets/lessons/", $name, ".toml")))),*]
    };
}

/// The name and the text of each lesson, and then of each challenge.
pub const BUILT_IN_LESSONS: &[(&str, &str)] = built_in!(
    "selection",
    "learning",
    "hunters",
    "speciation",
    "epidemic",
    "fire",
    "pictures",
    "village",
    "invader",
    "fences"
);

crate::settings! {
    /// A lesson or a challenge that is played in this world.
    pub struct LessonLaw {
        /// The whole text of its file.
        text: String = String::new();
    }
}

impl Law for LessonLaw {
    const NAME: &'static str = "lesson";
    const FIXED: &'static [&'static str] = &["text"];

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        let refuse = |problem| LawError { key: Self::NAME.into(), problem };
        let lesson = Lesson::read(&self.text).map_err(|error| refuse(error.to_string()))?;
        let is_resuming = law.is_resuming();
        if !is_resuming {
            lesson.check_against(law.world(), &self.text).map_err(refuse)?;
        }
        if lesson.challenge {
            law.derived(ActLimit(limits::check));
        }
        law.derived(lesson).memory(Progress::default()).named("progress").on_resume(progress::check);
        law.act::<progress::Choose>().upon(progress::note_act).systems(Phase::Record, progress::watch);
        law.reading("step", |progress: Res<Progress>| progress.step + 1);
        law.reading("won", |lesson: Res<Lesson>, progress: Res<Progress>| {
            progress.has_won(&lesson).map(u64::from)
        });
        if !is_resuming {
            progress::enter(law.world(), 0);
        }
        Ok(())
    }
}
