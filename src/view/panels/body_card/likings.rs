//! What a body likes now, against what it was born liking, and what it has eaten.

use bevy_egui::egui::{Label, Sense, Ui, vec2};

use crate::body::Taste;
use crate::picture::Symbol;
use crate::runner::BodyDetails;
use crate::view::panels::meters::signed_bar;
use crate::view::panels::sketch;
use crate::view::panels::theme::{self, count, faint, section};

pub(super) fn show(ui: &mut Ui, body: &BodyDetails) {
    if !body.has_likings() {
        return;
    }
    let genes = &body.genome.appetite;
    let learns = body.palate.is_some() && genes.is_taster();
    section(ui, "Likings", if learns { "white mark: at birth" } else { "fixed at birth" });
    let likings = body.palate.map_or(genes.likings, |palate| palate.likings);
    let matters = |&taste: &Taste| match Taste::FLAVOURS.contains(&taste) {
        true => body.palate.is_some() && (body.stomach.is_none() || genes.diet < 1.0),
        false => body.stomach.is_some() && (likings[taste].abs() > 0.01 || taste == Taste::Hunters),
    };
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 17.0;
        Taste::ALL
            .into_iter()
            .filter(matters)
            .for_each(|taste| _ = ui.horizontal(|ui| row(ui, body, taste, likings[taste], learns)));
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

fn row(ui: &mut Ui, body: &BodyDetails, taste: Taste, liking: f32, learns: bool) {
    let start = ui.cursor().left();
    let (flower, _) = ui.allocate_exact_size(vec2(16.0, 16.0), Sense::hover());
    if Taste::FLAVOURS.contains(&taste) {
        sketch::paint(ui.painter(), &Symbol::Flower(taste).strokes(8.0), flower.center());
    }
    let name = match body.bitter_here == Some(taste) {
        true => faint(format!("{}: bitter here", taste.name())).color(theme::BAD),
        false => faint(taste.name()).color(theme::TEXT),
    };
    ui.add(Label::new(name).extend());
    ui.add_space((start + theme::font(ui, 124.0).size - ui.cursor().left()).max(0.0));
    let (width, inborn) =
        ((ui.available_width() - theme::font(ui, 52.0).size).max(20.0), body.genome.appetite.likings[taste]);
    signed_bar(ui, width, liking, learns.then_some(inborn))
        .on_hover_text(format!("{liking:+.2}, from -1 to 1"));
    ui.label(faint(match liking {
        ..0.0 => "avoids",
        0.0 => "ignores",
        _ => "seeks",
    }));
}
