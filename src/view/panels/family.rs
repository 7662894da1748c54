//! The Family tab: the thickest branches of the family tree, with the body at each fork.

use bevy_egui::egui::{
    Align2, Label, Pos2, Rect, Sense, Shape, Stroke, Ui, UiBuilder, WidgetInfo, WidgetType, pos2, vec2,
};

use super::shape;
use super::theme::{self, count, faint, section, sides};
use crate::runner::Choice;
use crate::runner::details::Joint;
use crate::view::Stage;

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    let sketch = stage.snapshot().details.family.clone();
    section(ui, "The thickest branches", "living descendants");
    let row = ui.spacing().interact_size.y.max(26.0);
    let (rect, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), row * sketch.rows as f32 + 4.0), Sense::hover());
    let (left, right) = (rect.left() + 14.0, rect.right() - theme::font(ui, 76.0).size);
    let at = |joint: &Joint| {
        pos2(
            left + (right - left) * joint.body.born as f32 / sketch.tick.max(1) as f32,
            rect.top() + row * (joint.row + 0.5),
        )
    };
    for (number, heading) in &sketch.headings {
        let place = Rect::from_min_size(
            rect.min + vec2(0.0, row * (*number as f32 + 1.0) - 17.0),
            vec2(rect.width(), 16.0),
        );
        ui.new_child(UiBuilder::new().max_rect(place)).add(Label::new(heading).truncate());
    }
    let colour = |joint: &Joint| theme::colour(joint.colour);
    let founder_of = |joint| {
        std::iter::successors(Some(joint), |it: &&Joint| Some(&sketch.joints[it.from?]))
            .last()
            .unwrap_or(joint)
    };
    for joint in &sketch.joints {
        let (here, stroke) = (
            at(joint),
            Stroke::new(
                (joint.living as f32).sqrt().clamp(2.0, 12.0) / 2.5,
                colour(joint).lerp_to_gamma(theme::PANEL, 0.45),
            ),
        );
        let mut line: Vec<Pos2> = joint
            .from
            .map(|from| at(&sketch.joints[from]))
            .into_iter()
            .flat_map(|from| [from, pos2(from.x, here.y)])
            .collect();
        line.push(if joint.is_tip { pos2(right + 12.0, here.y) } else { here });
        line.extend((line.len() == 1).then_some(here).filter(|_| joint.is_tip));
        ui.painter().add(Shape::line(line, stroke));
        if joint.is_tip {
            ui.painter().text(
                pos2(rect.right(), here.y),
                Align2::RIGHT_CENTER,
                format!("{} of {}", joint.living, founder_of(joint).living),
                theme::font(ui, 12.0),
                theme::TEXT,
            );
        }
    }
    for joint in &sketch.joints {
        let (frame, name) =
            (Rect::from_center_size(at(joint), vec2(26.0, 22.0)), format!("Ancestor {}", joint.id));
        shape::glyph(ui.painter(), frame, &joint.body, colour(joint));
        let response = ui.interact(
            Rect::from_center_size(frame.center(), vec2(row, row)),
            ui.id().with(joint.id.0),
            Sense::click(),
        );
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &name));
        let response = response.on_hover_ui(|ui| {
            ui.label(format!("Body {} of {}", joint.id, joint.lineage_name));
            ui.label(faint(format!(
                "generation {}, born at tick {}, with {} living",
                joint.body.generation,
                count(joint.body.born),
                joint.living
            )));
        });
        response.clicked().then(|| stage.find(Choice::KinOf(joint.id)));
    }
    sides(ui, faint("born at tick 0"), faint(format!("tick {}", count(sketch.tick))));
    ui.label(faint("Thin branches are left out. Click a body to go to its nearest living descendant."));
}
