//! The Family tab: the thickest branches of the family tree, with the body at each fork.

use std::collections::BTreeMap;

use bevy_egui::egui::{
    Align2, FontId, Pos2, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, pos2, vec2,
};

use super::shape;
use super::theme::{self, count, faint, section, sides};
use crate::body::Census;
use crate::engine::Id;
use crate::history::{FamilyTree, Recorder, Relative};
use crate::picture::palette;
use crate::view::Stage;

const MOST_TIPS: usize = 14;
const ROW: f32 = 30.0;

/// The tree as it stood at a tick, laid out.
pub(super) struct Sketch {
    tick: u64,
    joints: Vec<Joint>,
    tips: usize,
}

/// A founder, a fork or a tip.
struct Joint {
    id: Id,
    body: Relative,
    /// Its living descendants, and itself if it is alive.
    living: u32,
    row: f32,
    from: Option<usize>,
    is_tip: bool,
}

impl Sketch {
    fn of(tree: &FamilyTree, tick: u64) -> Self {
        let mut living = BTreeMap::new();
        for (&id, relative) in tree.iter().rev() {
            let own = *living
                .entry(id)
                .and_modify(|living| *living += u32::from(relative.died.is_none()))
                .or_insert(u32::from(relative.died.is_none()));
            relative.ancestor.into_iter().for_each(|ancestor| *living.entry(ancestor).or_insert(0) += own);
        }
        // The least thickness that leaves few enough tips.
        let mut least = 1;
        let children = loop {
            let mut children = BTreeMap::<_, Vec<_>>::new();
            let thick: Vec<_> =
                living.iter().filter(|&(_, &living)| living >= least).map(|(&id, _)| id).collect();
            thick.iter().for_each(|id| children.entry(tree[id].ancestor).or_default().push(*id));
            let tips = thick.iter().filter(|&&id| !children.contains_key(&Some(id))).count();
            if tips <= MOST_TIPS || living.values().all(|&living| living <= least) {
                break children;
            }
            least += 1 + least / 4;
        };
        let mut sketch = Self { tick, joints: Vec::new(), tips: 0 };
        for &founder in children.get(&None).into_iter().flatten().take(MOST_TIPS) {
            sketch.lay_out(founder, None, &|id| {
                (&tree[&id], living[&id], children.get(&Some(id)).map_or(&[], Vec::as_slice))
            });
        }
        sketch
    }

    fn lay_out<'a>(
        &mut self,
        mut id: Id,
        from: Option<usize>,
        of: &impl Fn(Id) -> (&'a Relative, u32, &'a [Id]),
    ) -> f32 {
        while let (Some(_), &[only]) = (from, of(id).2) {
            id = only;
        }
        let ((body, living, children), joint) = (of(id), self.joints.len());
        self.joints.push(Joint {
            id,
            body: body.clone(),
            living,
            row: self.tips as f32,
            from,
            is_tip: children.is_empty(),
        });
        self.tips += usize::from(children.is_empty());
        if !children.is_empty() {
            self.joints[joint].row =
                children.iter().map(|&child| self.lay_out(child, Some(joint), of)).sum::<f32>()
                    / children.len() as f32;
        }
        self.joints[joint].row
    }
}

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    let (Some(Recorder { tree, .. }), now) = (stage.world.get(), stage.world.tick()) else { return };
    stage.desk.sketch.take_if(|sketch| {
        !(sketch.tick..sketch.tick + 300).contains(&now) || (stage.pace.paused && sketch.tick != now)
    });
    let sketch = stage.desk.sketch.get_or_insert_with(|| Sketch::of(tree, now));
    section(ui, "The thickest branches", "living descendants");
    let (rect, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW * sketch.tips as f32 + 4.0), Sense::hover());
    let (left, right) = (rect.left() + 14.0, rect.right() - 48.0);
    let at = |joint: &Joint| {
        pos2(
            left + (right - left) * joint.body.born as f32 / sketch.tick.max(1) as f32,
            rect.top() + ROW * (joint.row + 0.5),
        )
    };
    let colour = |joint: &Joint| theme::colour(palette::lineage(joint.body.lineage));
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
                joint.living,
                FontId::proportional(12.0),
                theme::TEXT,
            );
        }
    }
    let mut clicked = None;
    for joint in &sketch.joints {
        let (frame, name) =
            (Rect::from_center_size(at(joint), vec2(26.0, 22.0)), format!("Ancestor {}", joint.id));
        shape::glyph(ui.painter(), frame, &joint.body, colour(joint));
        let response = ui.interact(frame, ui.id().with(joint.id.0), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &name));
        let response = response.on_hover_ui(|ui| {
            ui.label(format!(
                "Body {} of {}",
                joint.id,
                stage.world.resource::<Census>().name(joint.body.lineage)
            ));
            ui.label(faint(format!(
                "generation {}, born at tick {}, with {} living",
                joint.body.generation,
                count(joint.body.born),
                joint.living
            )));
        });
        clicked = clicked.or(response.clicked().then(|| tree.nearest_kin(&[joint.id])).flatten());
    }
    sides(ui, faint("born at tick 0"), faint(format!("tick {}", count(sketch.tick))));
    ui.label(faint("Click a body to go to its nearest living descendant."));
    if clicked.is_some_and(|id| stage.select_id(id)) {
        stage.go_to_selected();
    }
}
