//! The part of a body's card that says what it is, what it likes and what it has eaten.

use bevy_egui::egui::{Grid, RichText, Ui};

use super::meters::{ROW, signed_bar};
use super::theme::{self, count, faint, section};
use crate::body::Taste;
use crate::runner::BodyDetails;

pub(super) fn show(ui: &mut Ui, body: &BodyDetails) {
    if let Some(species) = &body.species {
        ui.label(faint(format!("Its species: {}.", species.description)).color(theme::TEXT));
    }
    if body.palate.is_none() && body.stomach.is_none() {
        return;
    }
    let genes = &body.genome.appetite;
    let learns = body.palate.is_some() && genes.is_taster();
    section(
        ui,
        "Likings",
        if learns { "learnt by tasting · white mark: at birth" } else { "fixed at birth" },
    );
    let likings = body.palate.map_or(genes.likings, |palate| palate.likings);
    let plants = Taste::FLAVOURS.into_iter().filter(|_| body.palate.is_some());
    let meats = Taste::MEATS.into_iter().filter(|_| body.stomach.is_some());
    let width = (ui.available_width() - 3.0 * 6.0) / 4.0;
    Grid::new("likings").min_row_height(ROW).min_col_width(width).spacing([6.0, 0.0]).show(ui, |ui| {
        for tastes in [Vec::from_iter(plants), Vec::from_iter(meats)].iter().filter(|it| !it.is_empty()) {
            tastes.iter().for_each(|&taste| _ = ui.label(name(taste, body)));
            ui.end_row();
            for &taste in tastes {
                let attitude = match likings[taste] {
                    ..0.0 => "flees it",
                    0.0 => "ignores it",
                    _ => "seeks it",
                };
                signed_bar(ui, width, likings[taste], learns.then_some(genes.likings[taste]))
                    .on_hover_text(format!("{:+.2}: it {attitude}", likings[taste]));
            }
            ui.end_row();
        }
    });
    let eaten = match (body.stomach.filter(|_| genes.is_hunter()), body.palate) {
        (Some(stomach), _) => format!(
            "It has eaten {} units of live prey and {} of carrion.",
            count(stomach.prey_eaten.into()),
            count(stomach.carrion_eaten.into())
        ),
        (_, Some(palate)) => format!(
            "Bitter mouthfuls: {} of {}.",
            count(palate.bitter_meals.into()),
            count(palate.meals.into())
        ),
        _ => return,
    };
    ui.label(faint(eaten));
}

fn name(taste: Taste, body: &BodyDetails) -> RichText {
    match body.bitter_here == Some(taste) {
        true => faint(format!("{}: bitter", taste.name())).color(theme::BAD),
        false => faint(taste.name()),
    }
}
