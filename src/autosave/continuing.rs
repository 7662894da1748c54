//! Opening an autosaved world: its journal, from its latest save if that is sound, and otherwise from its start.

use super::SavedWorld;
use super::file_name::FileName;
use crate::engine::{Crew, Simulation, ensure};
use crate::history::{Save, Timeline, start};

/// An autosaved world that has been read from storage.
pub struct FetchedWorld {
    pub(super) world: SavedWorld,
    pub(super) save: Option<(FileName, Result<Vec<u8>, String>)>,
}

/// A world that is ready to go on. [`Timeline::approach`] the tick that the player was at.
pub struct Continued {
    pub timeline: Timeline,
    pub world: Simulation,
    pub paused: bool,
    /// What was wrong with its save, if it has to be replayed from its start for that reason.
    pub remark: Option<String>,
}

impl FetchedWorld {
    /// Whatever goes wrong, its files stay as they are.
    pub fn open(&self, crew: Crew) -> Result<Continued, String> {
        let save =
            self.save.as_ref().map(|(_, file)| Save::from_bytes(file.as_ref().map_err(String::clone)?));
        let Some(journal) = &self.world.journal else {
            let save = save.ok_or("it is no longer there")??;
            let (timeline, world) = save.resume_within(save.branches()?, true, crew)?;
            return Ok(Continued { timeline, world, paused: save.about.paused, remark: None });
        };
        let journal = journal.as_ref().map_err(String::clone)?;
        let paused = journal.heading.circumstances.paused;
        let (scene, branches) = match (journal.history(), &save) {
            (Ok(history), _) => history,
            (Err(problem), Some(Ok(save))) => {
                let (timeline, world) = save.resume_within(save.branches()?, true, crew)?;
                let remark = Some(format!(
                    "This is its last full save, since its latest changes cannot be read: {problem}."
                ));
                return Ok(Continued { timeline, world, paused, remark });
            }
            (Err(problem), _) => return Err(problem),
        };
        let remark = match save.map(|save| save?.resume_within(branches.clone(), true, crew.clone())) {
            Some(Ok((timeline, world))) => return Ok(Continued { timeline, world, paused, remark: None }),
            Some(Err(problem)) if !journal.replays() => return Err(problem),
            Some(Err(problem)) => Some(format!(
                "It is played again from its start, since its last full save cannot be used: {problem}."
            )),
            None => None,
        };
        ensure(journal.replays(), "it began under older laws, and the save that it starts from is gone")?;
        let world = start(&scene, true, crew)?;
        Ok(Continued { timeline: Timeline::new(scene, branches, true), world, paused, remark })
    }
}
