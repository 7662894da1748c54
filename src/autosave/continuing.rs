//! Opening an autosaved world: its journal, from its latest save if that is sound, and otherwise from its start.

use super::file_name::FileName;
use super::{AutosaveError, SavedWorld, StorageError};
use crate::engine::{Crew, Simulation};
use crate::history::{ResumeError, Save, Timeline, start};
use crate::scene::Scene;

/// An autosaved world that has been read from storage.
pub struct FetchedWorld {
    pub(super) world: SavedWorld,
    pub(super) save: Option<(FileName, Result<Vec<u8>, StorageError>)>,
}

/// A world that is ready to go on. [`Timeline::approach`] the tick that the player was at.
pub struct Continued {
    /// Its history, with every branch.
    pub timeline: Timeline,
    /// The world at its latest usable save, or at tick 0 if it has none.
    pub world: Simulation,
    /// Whether the player had paused it.
    pub paused: bool,
    /// What was wrong with its save, if it has to be replayed from its start for that reason.
    pub remark: Option<String>,
}

impl FetchedWorld {
    /// Builds the world from its latest sound save, or else from its start. Its files are never changed, even on an
    /// error. `known` is any scene that knows the laws of other crates.
    pub fn open(&self, known: &Scene, crew: Crew) -> Result<Continued, AutosaveError> {
        let read = |file: &Result<Vec<u8>, StorageError>| -> Result<Save, AutosaveError> {
            Ok(Save::from_bytes(file.as_ref().map_err(StorageError::clone)?)?)
        };
        let save = self.save.as_ref().map(|(_, file)| read(file));
        let Some(journal) = &self.world.journal else {
            let save = save.ok_or(AutosaveError::Gone)??;
            let (timeline, world) = save.resume_within(known, save.branches()?, true, crew)?;
            return Ok(Continued { timeline, world, paused: save.about.paused, remark: None });
        };
        let journal = journal.as_ref().map_err(Clone::clone)?;
        let paused = journal.heading.circumstances.paused;
        let (scene, branches) = match (journal.history(known), &save) {
            (Ok(history), _) => history,
            (Err(problem), Some(Ok(save))) => {
                let (timeline, world) = save.resume_within(known, save.branches()?, true, crew)?;
                let remark = Some(format!(
                    "This is its last full save, since its latest changes cannot be read: {problem}."
                ));
                return Ok(Continued { timeline, world, paused, remark });
            }
            (Err(problem), _) => return Err(problem.into()),
        };
        let resume = |save: Save| {
            save.resume_within(known, branches.clone(), true, crew.clone()).map_err(AutosaveError::Resume)
        };
        let remark = match save.map(|save| save.and_then(resume)) {
            Some(Ok((timeline, world))) => return Ok(Continued { timeline, world, paused, remark: None }),
            Some(Err(problem)) if !journal.replays() => return Err(problem),
            Some(Err(problem)) => Some(format!(
                "It is played again from its start, since its last full save cannot be used: {problem}."
            )),
            None => None,
        };
        if !journal.replays() {
            return Err(AutosaveError::OlderLaws);
        }
        let world = start(&scene, true, crew).map_err(ResumeError::Scene)?;
        Ok(Continued { timeline: Timeline::new(scene, branches, true), world, paused, remark })
    }
}
