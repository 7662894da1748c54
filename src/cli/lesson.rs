//! `patchvale lesson`

use std::io::{self, Write};

use clap::Args;

use super::failure::Failure;
use super::options::CrewOptions;
use super::play::watch;
use crate::engine::Crew;
use crate::engine::files::built_in_text;
use crate::history::{Link, Opening};
use crate::lesson::{BUILT_IN_LESSONS, Lesson, LessonLaw, Progress};
use crate::scene::Scene;

/// Play a lesson or a challenge, or list them
#[derive(Args)]
pub(super) struct Lessons {
    /// A built-in lesson's name, or a lesson's file
    name: Option<String>,
    /// Print its file, to start your own from
    #[arg(long, requires = "name")]
    print: bool,
    /// Replay a pupil's link to this challenge with no window, and say whether it wins
    #[arg(long, value_name = "LINK", requires = "name", conflicts_with = "print")]
    check: Option<String>,
    #[command(flatten)]
    crew: CrewOptions,
}

impl Lessons {
    pub fn execute(self) -> Result<(), Failure> {
        let Some(name) = &self.name else { return list() };
        let is_a_file =
            built_in_text(name, BUILT_IN_LESSONS).is_none() && std::path::Path::new(name).exists();
        let scene = if is_a_file { Scene::open(name) } else { Scene::of_lesson(name) }?;
        let not_a_lesson = || Failure::BadInput(format!("{name} is a scene, and not a lesson"));
        let text = &scene.law::<LessonLaw>().ok_or_else(not_a_lesson)?.text;
        let crew = self.crew.crew_or(Crew::on_all_cores);
        match &self.check {
            _ if self.print => Ok(write!(io::stdout(), "{text}")?),
            Some(link) => check(&scene, link, crew),
            None => {
                let opening = Opening::Scene(scene);
                let (timeline, world) = opening.open(true, crew).map_err(Failure::bad_input)?;
                watch((opening, timeline, world), None)
                    .map_err(|cause| Failure::Failed(format!("cannot open a window: {cause}")))
            }
        }
    }
}

fn list() -> Result<(), Failure> {
    for (name, text) in BUILT_IN_LESSONS {
        let Lesson { title, about, challenge, .. } = Lesson::read(text).map_err(Failure::failed)?;
        writeln!(io::stdout(), "{name:<12}{}{title}. {about}", if challenge { "Challenge: " } else { "" })?;
    }
    Ok(())
}

fn check(scene: &Scene, link: &str, crew: Crew) -> Result<(), Failure> {
    let link = Link::read(link).map_err(|error| Failure::BadInput(format!("the link: {error}")))?;
    let (mut timeline, mut world) =
        Opening::Link(link.clone()).open(false, crew).map_err(Failure::bad_input)?;
    if timeline.scene.fingerprint() != scene.fingerprint() {
        return Err(Failure::failed(
            "the link is to another lesson, or its world or its rules have been changed",
        ));
    }
    timeline.budget = 0;
    timeline.jump(&mut world, link.tick).map_err(Failure::failed)?;
    link.check(&mut world).map_err(Failure::failed)?;
    let (lesson, progress) = (world.resource::<Lesson>(), world.resource::<Progress>());
    match progress.has_won(lesson) {
        Some(true) => Ok(writeln!(io::stdout(), "Won. {}", progress.text)?),
        Some(false) => Err(Failure::Failed(format!("not won. {}", progress.text))),
        None if !lesson.challenge => {
            Err(Failure::bad_input("this lesson is not a challenge, so it has no goal"))
        }
        None => Err(Failure::Failed(format!("not finished: it is at step {}", progress.step + 1))),
    }
}
