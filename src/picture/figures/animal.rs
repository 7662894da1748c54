//! A body as an animal: a skin stretched from its middle to each node, with feet, markings and a face.

use bevy::prelude::*;

use super::{DETAIL, Figures, Pose};
use crate::body::Genome;
use crate::engine::maths::{Bounded, direction};
use crate::picture::{Coat, Finish, Pattern, palette};

/// The thickest part of a body, in pixels.
struct Trunk {
    middle: Vec2,
    radius: f32,
    /// The node that is farthest from the head.
    tail: Vec2,
}

impl Trunk {
    fn of(pose: &Pose) -> Self {
        let (nodes, middle) = (pose.nodes(), pose.middle());
        let from_head = |node: &Vec2| node.distance_squared(nodes[0]);
        let tail =
            nodes.iter().copied().max_by(|a, b| from_head(a).total_cmp(&from_head(b))).unwrap_or(middle);
        let spine = (nodes[0] - tail).normalize_or(pose.heading);
        let breadth =
            nodes.iter().map(|&node| spine.perp_dot(node - middle).abs()).sum::<f32>() / nodes.len() as f32;
        let least = pose.zoom * (0.27 + 0.12 * pose.plumpness) + 0.035 * nodes[0].distance(tail);
        Self { middle, radius: least + (0.5 * breadth).at_most(0.5 * pose.zoom), tail }
    }
}

impl Figures {
    pub(super) fn animal(&mut self, pose: &Pose, genome: &Genome, coat: &Coat) {
        let (trunk, zoom, nodes) = (Trunk::of(pose), pose.zoom, pose.nodes());
        let (skin, dark) = (coat.colour, coat.colour.lerp(palette::INK, 0.7));
        let head = zoom * if coat.has_jaws { 0.38 } else { 0.31 };
        let shadow = [trunk.middle.lerp(nodes[0], 0.7), trunk.middle.lerp(trunk.tail, 0.6)];
        self.line(
            shadow.map(|end| end + 0.2 * zoom),
            [1.7 * trunk.radius; 2],
            palette::INK,
            0.38,
            Finish::SOFT,
        );
        if coat.has_fringe {
            self.fringe(pose, &trunk, skin.lerp(palette::WHITE, 0.65));
        } else if zoom >= DETAIL {
            self.legs(pose, genome, &trunk, skin.lerp(palette::INK, 0.55));
        }
        if coat.has_jaws {
            self.jaws(pose, dark);
        }
        for (rim, colour) in [((0.045 * zoom).clamp(0.7, 1.6), dark), (0.0, skin)] {
            for (node, &at) in nodes.iter().enumerate() {
                let tip = zoom * if node == 0 { 0.17 } else { 0.09 };
                self.line([trunk.middle, at], [trunk.radius + rim, tip + rim], colour, 1.0, Finish::FLAT);
            }
            self.dot(nodes[0], head + rim, colour, 1.0, if rim > 0.0 { Finish::FLAT } else { Finish::PLUMP });
        }
        let sheen = [trunk.middle, trunk.middle.lerp(nodes[0], 0.5)].map(|end| end - 0.25 * trunk.radius);
        self.line(sheen, [0.75, 0.4].map(|share| share * trunk.radius), palette::WHITE, 0.3, Finish::SOFT);
        self.markings(pose, &trunk, coat);
        if zoom >= DETAIL {
            self.face(pose, coat, dark);
        }
    }

    /// A pair of legs for each of the first nodes that grips the ground, longer the harder it grips.
    fn legs(&mut self, pose: &Pose, genome: &Genome, trunk: &Trunk, colour: Vec3) {
        for (index, (&at, node)) in pose.nodes().iter().zip(&genome.nodes).enumerate().take(4) {
            let grip = 1.0 - node.grip.back.at_most(node.grip.side);
            if grip < 0.3 {
                continue;
            }
            let (hip, swing) =
                (trunk.middle.lerp(at, 0.5), pose.stride * if index == 0 { 0.5 } else { -0.5 });
            let (rake, length) =
                (if index == 0 { 1.15 } else { 2.1 }, 0.55 * trunk.radius + (0.22 + 0.2 * grip) * pose.zoom);
            for side in [-1.0, 1.0] {
                let foot = hip + direction(side * (rake + swing)).rotate(pose.heading) * length;
                self.line([hip, foot], [0.05 * pose.zoom, 0.1 * pose.zoom], colour, 1.0, Finish::FLAT);
            }
        }
    }

    fn fringe(&mut self, pose: &Pose, trunk: &Trunk, colour: Vec3) {
        let (zoom, fan) = (pose.zoom, if pose.zoom >= DETAIL { &[-0.9, 0.0, 0.9][..] } else { &[0.0] });
        for &at in &pose.nodes()[1..] {
            let out = (at - trunk.middle).normalize_or(-pose.heading);
            let (root, length) = (
                trunk.middle.lerp(at, 0.85),
                0.6 * zoom + (trunk.radius - at.distance(trunk.middle)).at_least(0.0),
            );
            for angle in fan {
                let tip = root + direction(angle + 0.25 * pose.stride).rotate(out) * length;
                self.line([root, tip], [0.075 * zoom, 0.03 * zoom], colour, 0.95, Finish::FLAT);
            }
        }
    }

    fn jaws(&mut self, pose: &Pose, dark: Vec3) {
        let (gape, zoom) = (if pose.is_gaping { 0.34 } else { 0.07 }, pose.zoom);
        for (rim, colour) in [(0.8, dark), (0.0, palette::WOOL)] {
            for side in [-1.0, 1.0] {
                let [root, bend, tip] = [(0.1, 0.26), (0.55, 0.33 + 0.4 * gape), (0.95, gape)]
                    .map(|(ahead, aside)| pose.by_head(ahead, side * aside));
                self.line([root, bend], [0.11 * zoom + rim; 2], colour, 1.0, Finish::FLAT);
                self.line([bend, tip], [0.11 * zoom + rim, 0.02 * zoom + rim], colour, 1.0, Finish::FLAT);
            }
        }
    }

    fn markings(&mut self, pose: &Pose, trunk: &Trunk, coat: &Coat) {
        let &Trunk { middle, radius, tail } = trunk;
        let (dark, pale) = (coat.colour.lerp(palette::INK, 0.5), coat.colour.lerp(palette::WHITE, 0.8));
        let (neck, rump) = (middle.lerp(pose.nodes()[0], 0.4), middle.lerp(tail, 0.45));
        let across = (neck - rump).normalize_or(pose.heading).perp();
        let spine = [(neck, 0.7), (middle, 1.0), (rump, 0.62)].map(|(at, girth)| (at, girth * radius));
        match coat.pattern {
            Pattern::Spots => {
                spine.iter().for_each(|&(at, girth)| self.dot(at, 0.42 * girth, dark, 0.9, Finish::FLAT))
            }
            Pattern::Bands => spine.iter().for_each(|&(at, girth)| {
                self.line(
                    [-0.7, 0.7].map(|side| at + across * side * girth),
                    [0.17 * radius; 2],
                    dark,
                    0.9,
                    Finish::FLAT,
                )
            }),
            Pattern::Stripe => [neck, rump].iter().for_each(|&end| {
                self.line(
                    [middle, middle.lerp(end, 1.5)],
                    [0.3 * radius, 0.1 * radius],
                    pale,
                    1.0,
                    Finish::FLAT,
                )
            }),
            Pattern::Speckles => spine.iter().zip([0.3, -0.4, 0.3]).for_each(|(&(at, girth), side)| {
                self.dot(at + across * side * girth, 0.25 * radius, pale, 1.0, Finish::FLAT)
            }),
            Pattern::Saddle => {
                self.line([middle, rump], [0.66 * radius, 0.3 * radius], dark, 0.9, Finish::FLAT)
            }
        }
    }

    fn face(&mut self, pose: &Pose, coat: &Coat, dark: Vec3) {
        let zoom = pose.zoom;
        for side in [-1.0, 1.0] {
            if !coat.has_jaws && !coat.has_fringe {
                let feeler = [pose.by_head(0.26, side * 0.1), pose.by_head(0.62, side * 0.3)];
                self.line(feeler, [0.025 * zoom, 0.04 * zoom], dark, 1.0, Finish::FLAT);
            }
            if pose.is_asleep {
                let lid = [pose.by_head(0.12, side * 0.08), pose.by_head(0.06, side * 0.24)];
                self.line(lid, [0.035 * zoom; 2], palette::INK, 1.0, Finish::FLAT);
            } else {
                let white = if coat.has_jaws { palette::FLAME } else { palette::WHITE };
                self.dot(pose.by_head(0.06, side * 0.19), 0.125 * zoom, white, 1.0, Finish::FLAT);
                self.dot(pose.by_head(0.1, side * 0.19), 0.072 * zoom, palette::INK, 1.0, Finish::FLAT);
            }
        }
    }
}
