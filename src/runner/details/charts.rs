//! Charts over the whole run.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::body::Census;
use crate::engine::{Ledger, Simulation, Trends};
use crate::history::{Recorder, Sample};
use crate::picture::palette;
use crate::runner::Choice;
use crate::species::{SpeciesId, SpeciesRecord, Taxonomy};

/// Every chart that a world has.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Charts {
    /// The bodies of the largest species, or of the largest lineages in a world that has no species.
    pub lineages: Option<Chart>,
    /// The readings.
    pub trends: Vec<Chart>,
}

/// Some quantities by tick.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    /// What it shows.
    pub title: String,
    /// What its values count.
    pub unit: String,
    /// How its series are laid out.
    pub kind: ChartKind,
    /// What it leaves out, in a sentence.
    pub note: String,
    /// At least one.
    pub series: Vec<Series>,
}

/// How a [`Chart`]'s series are laid out.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum ChartKind {
    /// Over each other.
    Lines,
    /// Each on top of the ones before.
    Stack,
    /// Each in a lane of its own, as a band that is as thick as its value.
    Lanes,
}

/// One line of a chart.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Series {
    /// Its name in the key.
    pub name: String,
    /// In sRGB.
    pub colour: Vec3,
    /// The index of the series that it branched from.
    pub parent: Option<usize>,
    /// Whom a click on its name selects.
    pub choice: Option<Choice>,
    /// Ticks and values.
    #[serde(with = "crate::picture::bytes")]
    pub points: Vec<[f64; 2]>,
}

fn colours() -> impl Iterator<Item = Vec3> {
    [palette::WARM, palette::COOL, palette::SICK_WOOL, palette::MEAL].into_iter()
}

/// A colour for each place that holds mass, in the ledger's order.
pub fn mass_colours() -> impl Iterator<Item = Vec3> {
    let colours =
        [palette::SOIL, palette::SPARSE_FOOD.lerp(palette::RICH_FOOD, 0.3), palette::WARM, palette::COOL];
    colours.into_iter().chain(std::iter::repeat(palette::ROCK))
}

impl Series {
    pub(super) fn of_reading(world: &Simulation, key: &str, name: &str, colour: Vec3) -> Option<Self> {
        let points = world.get::<Trends>()?.of(key)?;
        Some(Self { name: name.replace('_', " "), colour, parent: None, choice: None, points })
    }

    /// A series for each of these readings that the world has, for as long as the colours last.
    fn of_readings(world: &Simulation, keys: &[&str], colours: impl Iterator<Item = Vec3>) -> Vec<Self> {
        keys.iter()
            .zip(colours)
            .filter_map(|(key, colour)| Self::of_reading(world, key, key, colour))
            .collect()
    }

    fn of_species(record: &SpeciesRecord, id: SpeciesId) -> Self {
        let species = &record.species[&id];
        Self {
            name: species.name.clone(),
            colour: palette::of_bytes(species.colour),
            parent: None,
            choice: Some(Choice::MemberOf(id)),
            points: record.headcounts.iter().map(|count| [count.tick as f64, count.of(id) as f64]).collect(),
        }
    }
}

impl Chart {
    pub(super) fn lines(title: &str, unit: &str, series: Vec<Series>) -> Option<Self> {
        (!series.is_empty()).then(|| Self {
            title: title.into(),
            unit: unit.into(),
            kind: ChartKind::Lines,
            note: String::new(),
            series,
        })
    }

    /// Some readings over each other. Past the fourth, they are left out.
    pub(super) fn of_readings(world: &Simulation, keys: &[&str]) -> Option<Self> {
        Self::lines("So far", "counts", Series::of_readings(world, keys, colours()))
    }

    fn lanes(title: &str, series: Vec<Series>, note: String) -> Option<Self> {
        Some(Self { kind: ChartKind::Lanes, note, ..Self::lines(title, "bodies", series)? })
    }

    pub(super) fn of_one_species(record: &SpeciesRecord, id: SpeciesId) -> Self {
        Self::lines("Its numbers", "bodies", vec![Series::of_species(record, id)]).expect("it has a series")
    }

    /// Each species comes after its parent.
    pub(super) fn of_species(world: &Simulation) -> Option<Self> {
        const MOST: usize = 60;
        let record = world.get::<Taxonomy>()?.record();
        let shown = record.largest(MOST, |id| record.species[&id].ended.is_none());
        let forebears = |id: SpeciesId| std::iter::successors(Some(id), |id| record.species.get(id)?.parent);
        let mut order = shown.clone();
        order.sort_by_cached_key(|&id| Vec::from_iter(Vec::from_iter(forebears(id)).into_iter().rev()));
        let lane = |&id: &SpeciesId| Series {
            parent: forebears(id)
                .skip(1)
                .find_map(|forebear| order.iter().position(|&other| other == forebear)),
            ..Series::of_species(record, id)
        };
        let note = match record.species.len() - shown.len() {
            0 => String::new(),
            more => format!("{more} smaller species that died out are not shown."),
        };
        Self::lanes("Species over time", order.iter().map(lane).collect(), note)
    }

    /// The lineages that lead now, and then those that were once largest.
    pub(super) fn of_lineages(world: &Simulation) -> Option<Self> {
        let (samples, census) = (&world.get::<Recorder>()?.samples, world.get::<Census>()?);
        let (last, is_named) = (samples.last()?, |lineage| census.names.contains_key(&lineage));
        let mut shown = Vec::from_iter(last.ranking().into_iter().take(5));
        let former: Vec<_> =
            Sample::largest_ever(samples, 8, is_named).into_iter().filter(|it| !shown.contains(it)).collect();
        shown.extend(former.into_iter().take(8 - shown.len()));
        let mut lanes: Vec<Series> = Vec::new();
        for &lineage in &shown {
            // There are more lineages than colours.
            let is_free = |colour: &Vec3| lanes.iter().all(|lane| lane.colour.distance(*colour) > 0.2);
            let own = palette::lineage(lineage);
            let shades = [own, own.lerp(palette::WHITE, 0.55), own.lerp(palette::INK, 0.4)];
            lanes.push(Series {
                name: census.name(lineage),
                colour: shades.into_iter().find(is_free).unwrap_or(own),
                parent: None,
                choice: Some(Choice::BestOf(lineage)),
                points: samples
                    .iter()
                    .map(|sample| [sample.tick as f64, sample.bodies(lineage) as f64])
                    .collect(),
            });
        }
        let note = match last.living() - shown.iter().map(|&lineage| last.bodies(lineage)).sum::<u64>() {
            0 => String::new(),
            rest => format!(
                "A lineage is all that descend from one founder. The smaller ones have {rest} bodies in all."
            ),
        };
        Self::lanes("The largest lineages", lanes, note)
    }

    pub(super) fn of_trends(world: &Simulation) -> Vec<Self> {
        let Some(trends) = world.get::<Trends>() else { return Vec::new() };
        let series = |keys: &[&str]| Series::of_readings(world, keys, colours());

        let mut minds = series(&["learners", "planners", "sleepers", "tasters"]);
        let bodies = trends.of("bodies").unwrap_or_default();
        for (point, [_, bodies]) in minds.iter_mut().flat_map(|series| series.points.iter_mut().zip(&bodies))
        {
            point[1] *= 100.0 / bodies.max(1.0);
        }
        let places: Vec<_> = world.resource::<Ledger>().accounts().iter().map(|&(place, _)| place).collect();
        let mut mass = Series::of_readings(world, &places, mass_colours());
        weigh_the_bodies(&mut mass, &trends.of("mass").unwrap_or_default());

        let charts = [
            Self::lines("Populations", "creatures", series(&["bodies", "walkers", "hunters"])),
            Self::lines("Minds", "% of bodies", minds),
            Self::lines("Sickness", "creatures", series(&["sick_bodies", "sick"])),
            Self::lines("Fire", "cells", series(&["alight", "ash"])),
            Self::lines("Mass by place", "units", mass).map(|chart| Self { kind: ChartKind::Stack, ..chart }),
            Self::lines("Grass", "tiles", Series::of_readings(world, &["grass"], colours().skip(3))),
            Self::lines("Rules", "places", series(&["matches"])),
        ];
        charts.into_iter().flatten().collect()
    }
}

/// The bodies' reading counts heads, so their mass is what the other places leave of the total.
fn weigh_the_bodies(places: &mut [Series], total: &[[f64; 2]]) {
    let Some(held) = places.iter().position(|series| series.name == "bodies") else { return };
    let others = |row: usize| {
        let others = places.iter().filter(|series| series.name != "bodies");
        others.filter_map(|series| series.points.get(row)).map(|[_, units]| units).sum::<f64>()
    };
    places[held].points =
        total.iter().enumerate().map(|(row, &[tick, total])| [tick, total - others(row)]).collect();
}
