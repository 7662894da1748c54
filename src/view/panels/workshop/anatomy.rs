//! The design's nodes and springs: a canvas to pick and drag them on, and the controls of the one that is picked.

use super::{Part, Workshop};
use crate::picture::palette;
use crate::view::panels::theme::{self, section};
use crate::view::panels::{distance, fields, pixel, point, shape};
use bevy::math::Vec2;
use bevy_egui::egui::{
    self, Align2, EventFilter, FontId, Key, Rect, Sense, Stroke, Ui, WidgetInfo, WidgetType, vec2,
};

pub(super) fn show(ui: &mut Ui, workshop: &mut Workshop, height: f32) {
    canvas(ui, workshop, height);
    match workshop.picked {
        Part::Node(node) => node_controls(ui, workshop, node),
        Part::Spring(spring) => spring_controls(ui, workshop, spring),
    }
}

fn canvas(ui: &mut Ui, workshop: &mut Workshop, height: f32) {
    let (rect, board) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    let bounds =
        Rect::from_points(&workshop.design.nodes.iter().map(|node| point(node.at)).collect::<Vec<_>>());
    let fitted =
        (pixel(bounds.center()), (rect.size() / (bounds.size() + vec2(1.2, 1.2))).min_elem().min(90.0));
    let (middle, scale) =
        workshop.framing.take().filter(|_| ui.input(|input| input.pointer.any_down())).unwrap_or(fitted);
    workshop.framing = Some((middle, scale));
    let nodes: Vec<_> = workshop
        .design
        .nodes
        .iter()
        .map(|node| rect.center() + point((node.at - middle) * scale).to_vec2())
        .collect();
    let in_cells = |at| middle + pixel((rect.clamp(at) - rect.center()).to_pos2()) / scale;
    let ends = |spring: &crate::body::Spring| [spring.a, spring.b].map(|end| nodes[usize::from(end)]);

    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 6, theme::WELL);
    match workshop.picked {
        Part::Node(node) => painter.circle_filled(nodes[node], 13.0, theme::ACCENT),
        Part::Spring(spring) => {
            painter.line_segment(ends(&workshop.design.springs[spring]), Stroke::new(14.0, theme::ACCENT))
        }
    };
    shape::draw(
        &painter,
        &nodes,
        nodes.len(),
        &workshop.design.springs,
        theme::colour(palette::WARM),
        vec2(1.0, 0.0),
        |_| 0.0,
    );

    if let Some(at) = board.interact_pointer_pos().filter(|_| board.clicked()) {
        let spring = workshop.design.springs.iter().position(|spring| distance(at, ends(spring)) < 8.0);
        workshop.picked = spring.map_or(workshop.picked, Part::Spring);
    }
    for (node, &at) in nodes.iter().enumerate() {
        let handle = ui.interact(
            Rect::from_center_size(at, egui::Vec2::splat(ui.spacing().interact_size.y.max(22.0))),
            ui.id().with(node),
            Sense::click_and_drag(),
        );
        handle.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Node {node}")));
        if node > 0 {
            painter.circle_filled(at, 8.5, theme::colour(palette::WARM));
            painter.text(at, Align2::CENTER_CENTER, node, FontId::proportional(12.0), theme::PANEL);
        } else {
            painter.text(
                at - vec2(0.0, 14.0),
                Align2::CENTER_BOTTOM,
                "head",
                FontId::proportional(12.0),
                theme::TEXT,
            );
        }
        if handle.has_focus() {
            let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(handle.id, arrows));
            let way = |more, less| {
                ui.input(|input| input.num_presses(more) as f32 - input.num_presses(less) as f32)
            };
            let nudge =
                0.1 * Vec2::new(way(Key::ArrowRight, Key::ArrowLeft), way(Key::ArrowDown, Key::ArrowUp));
            (nudge != Vec2::ZERO)
                .then(|| workshop.edit(|design| design.change(|genome| genome.nodes[node].at += nudge)));
        }
        if handle.clicked() || handle.dragged() {
            workshop.picked = Part::Node(node);
        }
        if let Some(to) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
            workshop.edit(|design| design.change(|genome| genome.nodes[node].at = in_cells(to)));
        }
    }
}

fn node_controls(ui: &mut Ui, workshop: &mut Workshop, node: usize) {
    section(
        ui,
        &if node == 0 { "The head".into() } else { format!("Node {node}") },
        "drag a node; click a spring",
    );
    let mut grip = workshop.design.nodes[node].grip;
    ui.horizontal_wrapped(|ui| {
        ui.label(theme::label("Slides"))
            .on_hover_text("The share of a step that it keeps each way. What slides only forward crawls.");
        for (share, way) in
            [(&mut grip.along, "forward "), (&mut grip.side, "aside "), (&mut grip.back, "back ")]
        {
            ui.add(
                fields::number(ui, share, 0.0..=1.0)
                    .speed(0.005)
                    .custom_formatter(|share, _| format!("{share:.2}"))
                    .prefix(way),
            );
        }
    });
    if grip != workshop.design.nodes[node].grip {
        workshop.edit(|design| design.change(|genome| genome.nodes[node].grip = grip));
    }
    ui.horizontal_wrapped(|ui| {
        ui.label(theme::label("Joined to"));
        for other in (0..workshop.design.nodes.len()).filter(|&other| other != node) {
            let name = if other == 0 { "head".into() } else { other.to_string() };
            if ui.add(theme::short_button(ui, &name).selected(workshop.design.joins(node, other))).clicked() {
                workshop.edit(|design| design.toggle_spring(node, other));
            }
        }
    });
    ui.horizontal(|ui| {
        if ui.button("Add a node").clicked() {
            let room = |at: Vec2| {
                workshop.design.nodes.iter().map(|other| other.at.distance(at)).fold(0.9, f32::min)
            };
            let places = [0.0, 0.9, -0.9, 1.7, -1.7, 2.5, -2.5]
                .map(|angle| workshop.design.nodes[node].at - Vec2::from_angle(angle));
            let at = places
                .into_iter()
                .rev()
                .max_by(|&a, &b| room(a).total_cmp(&room(b)))
                .expect("there are places");
            workshop.edit(|design| design.add_node(node, at));
            workshop.picked = Part::Node(workshop.design.nodes.len() - 1);
        } else if node > 0 && ui.button("Remove this node").clicked() {
            workshop.edit(|design| design.change(|genome| genome.remove_node(node)));
            workshop.picked = Part::Node(0);
        }
    });
}

fn spring_controls(ui: &mut Ui, workshop: &mut Workshop, spring: usize) {
    let crate::body::Spring { a, b, port } = workshop.design.springs[spring];
    section(ui, &format!("Spring from {a} to {b}"), "");
    if ui.checkbox(&mut port.is_some(), "Muscle").changed() {
        return workshop.edit(|design| design.toggle_muscle(spring));
    }
    let Some(port) = port else { return };
    let rhythm = workshop.design.rhythm(port);
    let (mut phase, mut strength) = (rhythm.to_angle().to_degrees().round(), rhythm.length());
    if (ui.add(fields::slider(ui, &mut phase, -180.0..=180.0).text("phase, in degrees"))
        | ui.add(fields::slider(ui, &mut strength, 0.01..=5.0).text("strength of its rhythm")))
    .changed()
    {
        workshop.edit(|design| design.set_rhythm(port, Vec2::from_angle(phase.to_radians()) * strength));
    }
}
