//! A pen, for the workshop and the field guide: one body alone on open ground, crawling from one patch of food to the next.

use std::sync::Arc;

use bevy::math::Vec2;
use bevy_egui::egui::{Align2, Sense, Ui, WidgetInfo, WidgetType, vec2};

use super::{point, sketch, theme};
use crate::body::{BodyLaw, Genome};
use crate::engine::{Place, Seed, Stream};
use crate::lab::Pen;
use crate::picture::{Coat, Pose, palette};
use crate::runner::several;

const SIDE: i32 = 40;

pub struct Trial {
    pub pen: Pen,
    ticks: u32,
    /// The ticks that are due and have not been run.
    owed: f32,
    stream: Stream,
}

impl Trial {
    pub fn of(genome: &Genome) -> Self {
        let law = BodyLaw { growth: false, ..Pen::reflexes_only() };
        Self {
            pen: Pen::new(SIDE, Arc::new(genome.clone()), law, Seed(1).stream("pen")),
            ticks: 0,
            owed: 0.0,
            stream: Seed(1).stream("food"),
        }
    }

    fn step(&mut self) {
        if self.ticks.is_multiple_of(240) {
            let frame = &self.pen.body.frame;
            let ahead = Vec2::from_angle(self.stream.between(-0.8, 0.8)).rotate(frame.heading()) * 5.0;
            self.pen.paint([frame.cell_at(frame.head().offset + ahead)]);
        }
        self.pen.step();
        self.ticks += 1;
    }
}

/// With `reduces_motion`, the body moves only while the pointer is on it.
pub(super) fn show(
    ui: &mut Ui,
    trial: &mut Trial,
    coat: &Coat,
    size: bevy_egui::egui::Vec2,
    reduces_motion: bool,
) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    if !reduces_motion || response.hovered() {
        ui.ctx().request_repaint();
        trial.owed += 30.0 * ui.input(|input| input.stable_dt).min(0.2);
    }
    (0..trial.owed as u32).for_each(|_| trial.step());
    trial.owed = trial.owed.fract();

    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Test pen"));
    let (painter, body, space) = (ui.painter_at(rect), &trial.pen.body, trial.pen.space());
    let middle = Place::new(
        body.frame.corner(),
        body.frame.nodes().iter().sum::<Vec2>() / body.frame.nodes().len() as f32,
    );
    let zoom = (size.min_elem() / (body.genome.span() + 1.6)).min(34.0);
    let at = |place| rect.center() + point(space.between(middle, place) * zoom).to_vec2();
    painter.rect_filled(rect, 6, theme::GROUND);
    for cell in space.disc(middle.cell, (0.6 * size.max_elem() / zoom).min(16.0)) {
        let food = f32::from(trial.pen.food().at(cell).unwrap_or(0));
        painter.circle_filled(
            at(Place::centre(cell)),
            1.2 + 0.5 * food,
            theme::colour(if food > 0.0 { palette::MEAL } else { palette::RICH_FOOD }),
        );
    }
    let nodes = body
        .frame
        .nodes()
        .iter()
        .map(|&offset| space.between(middle, Place { cell: body.frame.corner(), offset }) * zoom);
    sketch::paint(&painter, &Pose::of(&body.frame, nodes, zoom).strokes(&body.genome, coat), rect.center());
    let score = format!(
        "{} in {}",
        several(body.life.deeds.meals.into(), "meal"),
        several(trial.ticks.into(), "tick")
    );
    painter.text(
        rect.left_bottom() + vec2(8.0, -5.0),
        Align2::LEFT_BOTTOM,
        score,
        theme::font(ui, 11.5),
        theme::TEXT,
    );
}
