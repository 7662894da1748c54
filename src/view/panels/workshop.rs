//! The Workshop tab: design a body, try it, train its gait, and release it.

use bevy::math::Vec2;
use bevy_egui::egui::{
    CollapsingHeader, DragValue, ProgressBar, Rect, Sense, Sides, Slider, Stroke, TextEdit, Ui, WidgetInfo,
    WidgetType, vec2,
};

use super::inspect::distance;
use super::pen::{self, Trial};
use super::theme::{self, faint, section};
use super::{pixel, point, shape};
use crate::body::{Gene, Genome, Ladders, founder_in};
use crate::engine::Seed;
use crate::lab::{Design, train_gait};
use crate::picture::palette;
use crate::view::job::Job;
use crate::view::{Errand, Stage, Tool};

pub struct Bench {
    pub design: Design,
    /// Of the lineage to release, and how many at a time.
    pub name: String,
    pub count: u8,
    picked: Part,
    /// Pixels to a cell, which holds still while a node is dragged.
    framing: Option<(Vec2, f32)>,
    trial: Option<Trial>,
    training: Option<Job<(Genome, [f32; 2])>>,
    trainings: u64,
    /// Why the last change was refused, or what training came to.
    remark: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Node(usize),
    Spring(usize),
}

impl Default for Bench {
    fn default() -> Self {
        let (design, framing, trial, training, trainings, remark) = Default::default();
        Self {
            design,
            name: "My bodies".into(),
            count: 20,
            picked: Part::Node(0),
            framing,
            trial,
            training,
            trainings,
            remark,
        }
    }
}

impl Bench {
    pub(super) fn take_up(&mut self, design: Design) {
        *self = Self {
            design,
            name: std::mem::take(&mut self.name),
            count: self.count,
            trainings: self.trainings,
            ..Self::default()
        };
    }

    fn edit(&mut self, change: impl FnOnce(&mut Design) -> Result<(), String>) {
        self.remark =
            change(&mut self.design).err().map(|problem| format!("Not done: {problem}.")).unwrap_or_default();
        (self.trial, self.training) = (None, None);
    }
}

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    let bench = stage.desk.bench.get_or_insert_default();
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        if ui.button("Start from none").clicked() {
            bench.take_up(Design::default());
        }
        if ui.button("Founder").clicked()
            && let Ok(design) = founder_in("patchvale", None).and_then(Design::of)
        {
            bench.take_up(design);
        }
        stage.errands.extend(ui.button("Import").clicked().then_some(Errand::Import));
        stage.errands.extend(
            ui.button("Export")
                .clicked()
                .then(|| Errand::Export { name: "genome.toml".into(), bytes: bench.design.to_toml().into() }),
        );
    });
    canvas(ui, bench);
    match bench.picked {
        Part::Node(node) => node_controls(ui, bench, node),
        Part::Spring(spring) => spring_controls(ui, bench, spring),
    }
    CollapsingHeader::new("Genes").show_unindented(ui, |ui| genes(ui, bench));
    pen::show(ui, bench.trial.get_or_insert_with(|| Trial::of(&bench.design)));
    training(ui, bench);
    if !bench.remark.is_empty() {
        ui.label(faint(&bench.remark).color(theme::TEXT));
    }

    let release = ui.horizontal(|ui| {
        ui.add(
            TextEdit::singleline(&mut bench.name)
                .char_limit(40)
                .desired_width(130.0)
                .hint_text("the lineage's name"),
        );
        ui.add(DragValue::new(&mut bench.count).range(1..=255).suffix(" bodies"));
        ui.button("Release")
            .on_hover_text("In the middle of the view. The Bodies brush places them anywhere.")
            .clicked()
    });
    if release.inner {
        let middle = stage
            .desk
            .clearing
            .and_then(|middle| stage.view.world_from_screen(middle))
            .unwrap_or(stage.view.centre);
        let before = stage.world.resource::<crate::body::Census>().living();
        stage.dab(Tool { radius: 8, ..Tool::BODIES }, middle.cell, false);
        stage.say(format!("{} released.", stage.world.resource::<crate::body::Census>().living() - before));
    }
}

fn canvas(ui: &mut Ui, bench: &mut Bench) {
    let (rect, board) = ui.allocate_exact_size(vec2(ui.available_width(), 150.0), Sense::click());
    let bounds = Rect::from_points(&bench.design.nodes.iter().map(|node| point(node.at)).collect::<Vec<_>>());
    let fitted =
        (pixel(bounds.center()), (rect.size() / (bounds.size() + vec2(1.2, 1.2))).min_elem().min(60.0));
    let (middle, scale) =
        bench.framing.take().filter(|_| ui.input(|input| input.pointer.any_down())).unwrap_or(fitted);
    bench.framing = Some((middle, scale));
    let nodes: Vec<_> = bench
        .design
        .nodes
        .iter()
        .map(|node| rect.center() + point((node.at - middle) * scale).to_vec2())
        .collect();
    let in_cells = |at| middle + pixel((rect.clamp(at) - rect.center()).to_pos2()) / scale;
    let ends = |spring: &crate::body::Spring| [spring.a, spring.b].map(|end| nodes[usize::from(end)]);

    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 6, theme::WELL);
    match bench.picked {
        Part::Node(node) => painter.circle_filled(nodes[node], 13.0, theme::ACCENT),
        Part::Spring(spring) => {
            painter.line_segment(ends(&bench.design.springs[spring]), Stroke::new(14.0, theme::ACCENT))
        }
    };
    shape::draw(
        &painter,
        &nodes,
        nodes.len(),
        &bench.design.springs,
        theme::colour(palette::WARM),
        vec2(1.0, 0.0),
        |_| 0.0,
    );

    if let Some(at) = board.interact_pointer_pos().filter(|_| board.clicked()) {
        let spring = bench.design.springs.iter().position(|spring| distance(at, ends(spring)) < 8.0);
        bench.picked = spring.map_or(bench.picked, Part::Spring);
    }
    for (node, &at) in nodes.iter().enumerate() {
        let handle = ui.interact(
            Rect::from_center_size(at, vec2(20.0, 20.0)),
            ui.id().with(node),
            Sense::click_and_drag(),
        );
        handle.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Node {node}")));
        if handle.clicked() || handle.dragged() {
            bench.picked = Part::Node(node);
        }
        if let Some(to) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
            bench.edit(|design| design.change(|genome| genome.nodes[node].at = in_cells(to)));
        }
    }
}

fn node_controls(ui: &mut Ui, bench: &mut Bench, node: usize) {
    section(
        ui,
        &if node == 0 { "The head".into() } else { format!("Node {node}") },
        "drag a node; click a node or a spring",
    );
    let mut grip = bench.design.nodes[node].grip;
    ui.horizontal(|ui| {
        ui.label(theme::label("Slides"))
            .on_hover_text("The share of a step that it keeps each way. What slides only forward crawls.");
        for (share, way) in
            [(&mut grip.along, "forward "), (&mut grip.side, "aside "), (&mut grip.back, "back ")]
        {
            ui.add(
                DragValue::new(share)
                    .range(0.0..=1.0)
                    .speed(0.005)
                    .custom_formatter(|share, _| format!("{share:.2}"))
                    .prefix(way),
            );
        }
    });
    if grip != bench.design.nodes[node].grip {
        bench.edit(|design| design.change(|genome| genome.nodes[node].grip = grip));
    }
    ui.horizontal_wrapped(|ui| {
        ui.label(theme::label("Joined to"));
        for other in (0..bench.design.nodes.len()).filter(|&other| other != node) {
            if ui
                .selectable_label(
                    bench.design.joins(node, other),
                    if other == 0 { "head".into() } else { other.to_string() },
                )
                .clicked()
            {
                bench.edit(|design| design.toggle_spring(node, other));
            }
        }
    });
    ui.horizontal(|ui| {
        if ui.button("Add a node").clicked() {
            let room =
                |at: Vec2| bench.design.nodes.iter().map(|other| other.at.distance(at)).fold(0.9, f32::min);
            let places = [0.0, 0.9, -0.9, 1.7, -1.7, 2.5, -2.5]
                .map(|angle| bench.design.nodes[node].at - Vec2::from_angle(angle));
            let at = places
                .into_iter()
                .rev()
                .max_by(|&a, &b| room(a).total_cmp(&room(b)))
                .expect("there are places");
            bench.edit(|design| design.add_node(node, at));
            bench.picked = Part::Node(bench.design.nodes.len() - 1);
        } else if node > 0 && ui.button("Remove this node").clicked() {
            bench.edit(|design| design.change(|genome| genome.remove_node(node)));
            bench.picked = Part::Node(0);
        }
    });
}

fn spring_controls(ui: &mut Ui, bench: &mut Bench, spring: usize) {
    let crate::body::Spring { a, b, port } = bench.design.springs[spring];
    section(ui, &format!("Spring from {a} to {b}"), "");
    if ui.checkbox(&mut port.is_some(), "Muscle").changed() {
        return bench.edit(|design| design.toggle_muscle(spring));
    }
    let Some(port) = port else { return };
    let rhythm = bench.design.rhythm(port);
    let (mut phase, mut strength) = (rhythm.to_angle().to_degrees().round(), rhythm.length());
    let slider = |value, range, name| {
        Slider::new(value, range).clamping(bevy_egui::egui::SliderClamping::Edits).text(name)
    };
    if (ui.add(slider(&mut phase, -180.0..=180.0, "phase, in degrees"))
        | ui.add(slider(&mut strength, 0.01..=5.0, "strength of its rhythm")))
    .changed()
    {
        bench.edit(|design| design.set_rhythm(port, Vec2::from_angle(phase.to_radians()) * strength));
    }
}

fn genes(ui: &mut Ui, bench: &mut Bench) {
    for gene in Gene::ALL {
        let buttons = |ui: &mut Ui| {
            [
                ui.small_button("+").clicked(),
                ui.small_button("-").clicked(),
                ui.label(gene.show(&bench.design)).clicked(),
            ]
        };
        let [up, down, _] =
            Sides::new().height(16.0).show(ui, |ui| ui.label(theme::label(gene.name())), buttons).1;
        if up || down {
            bench.edit(|design| {
                design.change(|genome| gene.set(genome, Ladders::default().step(gene, gene.of(genome), up)))
            });
        }
    }
}

fn training(ui: &mut Ui, bench: &mut Bench) {
    if let Some((genome, [before, after])) = Job::finish(&mut bench.training) {
        bench.edit(|design| Design::of(genome).map(|trained| *design = trained));
        bench.remark = match after > before {
            true => format!("Its score for reaching food went from {before:.1} to {after:.1}."),
            false => format!("No gait beat its own, which scores {before:.1}."),
        };
    }
    ui.horizontal(|ui| match &bench.training {
        Some(job) => {
            ui.add(ProgressBar::new(job.progress()).desired_width(230.0).text("Training"));
            bench.training.take_if(|_| ui.button("Cancel").clicked());
        }
        None if ui
            .button("Train its gait")
            .on_hover_text("Search for a rhythm with which this shape reaches food")
            .clicked() =>
        {
            bench.trainings += 1;
            let (genome, seed) = ((*bench.design).clone(), Seed(bench.trainings));
            bench.training = Some(Job::start(async move |progress| {
                train_gait(genome, seed, |share| progress.set(share)).await
            }));
        }
        None => {}
    });
}
