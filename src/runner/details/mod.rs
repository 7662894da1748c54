//! What the panels show, as plain data.

mod autosaves;
mod cell;
mod charts;
mod comparison;
mod family;
mod guide;
mod history;
mod lesson;
mod overview;
mod residents;
mod settings;
mod story;

use serde::{Deserialize, Serialize};

pub use autosaves::{AutosaveList, AutosaveRow};
pub use cell::CellDetails;
pub(crate) use charts::mass_colours;
pub use charts::{Chart, ChartKind, Charts, Series};
pub(super) use comparison::compared_readings;
pub use comparison::{Comparison, DifferenceMap};
pub use family::{FamilySketch, Joint};
pub use guide::SpeciesPage;
pub use history::{BranchRow, History};
pub use lesson::LessonPage;
pub use overview::Overview;
pub use residents::{Resident, Residents};
pub use settings::Setting;
pub use story::StoryEvent;

use super::{Part, Topic};
use crate::autosave::{Autosaves, SavedDesign};
use crate::engine::Simulation;
use crate::history::{Recorder, Timeline};
use crate::rewrite::{Board, RuleSet};

/// While the world plays, the family tree is laid out again after this many ticks.
const FAMILY_EVERY: u64 = 300;

/// The parts of a snapshot that change slowly. Those of a [`Topic`] are up to date only while it is asked for.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Details {
    /// The readings, the mass audit and the notices.
    pub overview: Part<Overview>,
    /// The acts and the branches.
    pub history: Part<History>,
    /// The events of this branch, those that a jump back has put in the future too.
    pub events: Part<Vec<StoryEvent>>,
    /// The living species, or the largest lineages.
    pub residents: Part<Residents>,
    /// The page of the field guide that is open.
    pub page: Part<Option<SpeciesPage>>,
    /// The step of the lesson, in a world that has one.
    pub lesson: Part<Option<LessonPage>>,
    /// How the two branches that are being compared differ.
    pub comparison: Part<Option<Comparison>>,
    /// The rewrite rules, in a world that has them.
    pub rules: Part<Option<RuleSet>>,
    /// Each law that is on, with its settings.
    pub settings: Part<Vec<(String, Vec<Setting>)>>,
    /// The run so far.
    pub charts: Part<Charts>,
    /// The thickest branches of the family tree.
    pub family: Part<FamilySketch>,
    /// The autosaved worlds.
    pub autosaves: Part<AutosaveList>,
    /// Each autosaved design with when it was last changed, the latest first.
    pub designs: Part<Vec<(u64, SavedDesign)>>,
}

/// Renews the details, and does not work out again what is slow and has not changed.
#[derive(Default)]
pub(super) struct DetailsKeeper {
    pub latest: Details,
    /// The tick of the chronicle's last sample when the lineages were charted.
    charted: Option<u64>,
    /// The tick at which the family tree was laid out.
    sketched: Option<u64>,
}

impl DetailsKeeper {
    pub fn forget_the_past(&mut self) {
        (self.charted, self.sketched) = (None, None);
    }

    pub fn renew(
        &mut self,
        timeline: &Timeline,
        world: &mut Simulation,
        other: Option<&mut Simulation>,
        topic: Option<Topic>,
        is_playing: bool,
    ) {
        let (details, now) = (&mut self.latest, world.tick());
        details.overview.renew(Overview::of(world));
        details.residents.renew(Residents::of(world));
        details.history.renew(History::of(timeline));
        StoryEvent::renew(&mut details.events, timeline, world);
        details.lesson.renew(LessonPage::of(world));
        let rules = world.get().map(Board::rules);
        if details.rules.as_ref() != rules {
            details.rules = rules.cloned().into();
        }
        match topic {
            Some(Topic::Settings) => _ = details.settings.renew(Setting::all(world)),
            Some(Topic::Species(Some(id))) => _ = details.page.renew(SpeciesPage::of(world, id)),
            Some(Topic::Charts | Topic::Species(None)) => {
                let sampled =
                    world.get::<Recorder>().and_then(|recorder| Some(recorder.samples.last()?.tick));
                let lineages = match std::mem::replace(&mut self.charted, sampled) == sampled {
                    true => details.charts.lineages.clone(),
                    false => Chart::of_species(world).or_else(|| Chart::of_lineages(world)),
                };
                details.charts.renew(Charts { lineages, trends: Chart::of_trends(world) });
            }
            Some(Topic::Comparison) => {
                details.comparison.renew(other.map(|other| Comparison::of([other, world], is_playing)));
            }
            Some(Topic::Family) => {
                let lasts = if is_playing { FAMILY_EVERY } else { 1 };
                if self.sketched.is_none_or(|then| !(then..then + lasts).contains(&now)) {
                    (details.family, self.sketched) = (FamilySketch::of(world).into(), Some(now));
                }
            }
            _ => {}
        }
    }

    /// Says whether anything has changed.
    pub fn renew_autosaves(&mut self, autosaves: &Autosaves, topic: Option<Topic>) -> bool {
        let details = &mut self.latest;
        let stamps = details.designs.iter().map(|&(stamp, _)| stamp);
        let has_other_designs = !autosaves.designs().map(|(stamp, _)| stamp).eq(stamps);
        if has_other_designs {
            details.designs =
                Vec::from_iter(autosaves.designs().map(|(stamp, saved)| (stamp, saved.clone()))).into();
        }
        details.autosaves.renew(AutosaveList::of(autosaves, topic == Some(Topic::Autosaves)))
            || has_other_designs
    }
}
