//! The Species tab, which is the field guide: all species through time, and a page for each.

use bevy_egui::egui::{RichText, Ui, vec2};

use super::pen::{self, Trial};
use super::theme::{self, faint, section, sides};
use super::{charts, meters, why};
use crate::ground::Habitat;
use crate::runner::Choice;
use crate::runner::details::SpeciesPage;
use crate::species::SpeciesId;
use crate::view::Stage;

#[derive(Default)]
pub(in crate::view) struct Guide {
    /// The species whose page is open.
    pub page: Option<SpeciesId>,
    /// Its specimen, crawling.
    trial: Option<(SpeciesId, Trial)>,
}

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    let snapshot = stage.snapshot();
    let Some(wanted) = stage.panels.guide.page else {
        ui.label(faint(
            "A species is a branch of the family tree whose members are alike. Click one for its page.",
        ));
        let chosen =
            snapshot.details.charts.lineages.as_ref().and_then(|chart| charts::show(ui, chart)?.choice);
        if let Some(Choice::MemberOf(species)) = chosen {
            stage.panels.guide.page = Some(species);
        }
        return;
    };
    if ui.button("All species").clicked() {
        stage.panels.guide.page = None;
    }
    if let Some(open) = Option::as_ref(&snapshot.details.page).filter(|it| it.id == wanted) {
        page(ui, stage, open);
    }
}

fn page(ui: &mut Ui, stage: &mut Stage, page: &SpeciesPage) {
    ui.label(RichText::new(&page.name).heading().color(theme::colour(page.numbers.series[0].colour)));
    ui.label(format!("A {}.", page.description));
    if let Some((genome, coat)) = &page.specimen {
        let trial = &mut stage.panels.guide.trial;
        trial.take_if(|(species, _)| *species != page.id);
        let (_, trial) = trial.get_or_insert_with(|| (page.id, Trial::of(genome)));
        pen::show(ui, trial, coat, vec2(ui.available_width(), 110.0), stage.reduces_motion);
    }
    ui.horizontal_wrapped(|ui| {
        (page.is_alive && ui.button("Meet one").clicked()).then(|| stage.find(Choice::MemberOf(page.id)));
        if let Some((genome, _)) = page.specimen.as_ref().filter(|_| ui.button("Keep one").clicked()) {
            stage.collect(page.name.clone(), genome);
        }
    });
    charts::show(ui, &page.numbers);
    if page.habitats != [0.0; 4] {
        section(ui, "Where it lives", "");
        for (habitat, share) in
            Habitat::ALL.into_iter().zip(page.habitats).filter(|&(_, share)| share >= 0.02)
        {
            sides(ui, theme::label(habitat.name()), format!("{:.0}%", 100.0 * share));
            meters::share_bar(ui, share, theme::GOOD);
        }
    }
    for [title, fact] in &page.facts {
        section(ui, title, "");
        ui.label(fact);
    }
    if page.is_alive && stage.snapshot().details.residents.groups.len() > 1 {
        why::show(ui, stage, Some(&page.name));
    }
}
