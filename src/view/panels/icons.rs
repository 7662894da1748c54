//! Icons, drawn on a grid of 24 x 24, and the buttons that carry them. A font of icons would make the page too large.

use bevy_egui::egui::{
    Align2, Color32, Painter, Pos2, Response, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, vec2,
};

use super::theme;
use Mark::*;

/// Lines and polygons list the x and the y of each point in turn.
#[derive(Clone, Copy)]
enum Mark {
    Line(&'static [u8]),
    Convex(&'static [u8]),
    Disc(u8, u8, u8),
    Ring(u8, u8, u8),
}

/// Its marks, and their colour in sRGB.
#[derive(Clone, Copy)]
pub(super) struct Icon(&'static [Mark], u32);

const PLAIN: u32 = 0xd6dce4;
const GREEN: u32 = 0x8fd180;
const BLUE: u32 = 0x6cbcf0;
const WAVE: Mark = Line(&[2, 19, 6, 17, 10, 19, 14, 17, 18, 19, 22, 17]);

impl Icon {
    pub const LOOK: Self = Self(
        &[Line(&[2, 12, 7, 7, 12, 5, 17, 7, 22, 12, 17, 17, 12, 19, 7, 17, 2, 12]), Disc(12, 12, 3)],
        PLAIN,
    );
    pub const WATCH: Self =
        Self(&[Convex(&[2, 7, 15, 7, 15, 18, 2, 18]), Convex(&[14, 12, 22, 7, 22, 18])], PLAIN);
    pub const PLAY: Self = Self(&[Convex(&[7, 4, 20, 12, 7, 20])], PLAIN);
    pub const PAUSE: Self =
        Self(&[Convex(&[6, 5, 10, 5, 10, 19, 6, 19]), Convex(&[14, 5, 18, 5, 18, 19, 14, 19])], PLAIN);
    pub const UNDO: Self =
        Self(&[Line(&[9, 4, 4, 9, 9, 14]), Line(&[4, 9, 15, 9, 19, 11, 20, 15, 18, 19, 11, 20])], PLAIN);
    pub const TIME: Self = Self(&[Ring(12, 12, 9), Line(&[12, 7, 12, 12, 16, 15])], PLAIN);
    pub const MENU: Self =
        Self(&[Line(&[4, 6, 20, 6]), Line(&[4, 12, 20, 12]), Line(&[4, 18, 20, 18])], PLAIN);
    pub const BRUSH: Self =
        Self(&[Line(&[21, 3, 11, 13]), Convex(&[9, 11, 13, 15, 9, 20, 3, 21, 5, 14])], PLAIN);
    pub const BOOK: Self =
        Self(&[Convex(&[2, 4, 11, 7, 11, 21, 2, 18]), Convex(&[22, 4, 22, 18, 13, 21, 13, 7])], GREEN);
    pub const CLOSE: Self = Self(&[Line(&[6, 6, 18, 18]), Line(&[18, 6, 6, 18])], PLAIN);
    pub const ENLARGE: Self =
        Self(&[Line(&[13, 5, 19, 5, 19, 11]), Line(&[5, 13, 5, 19, 11, 19]), Line(&[5, 19, 19, 5])], PLAIN);
    pub const SHRINK: Self = Self(&[Line(&[20, 10, 14, 10, 14, 4]), Line(&[4, 14, 10, 14, 10, 20])], PLAIN);
    pub const FOLLOW: Self = Self(
        &[
            Ring(12, 12, 7),
            Disc(12, 12, 2),
            Line(&[12, 2, 12, 5]),
            Line(&[12, 19, 12, 22]),
            Line(&[2, 12, 5, 12]),
            Line(&[19, 12, 22, 12]),
        ],
        PLAIN,
    );
    pub const BODY: Self = Self(
        &[Disc(18, 7, 4), Convex(&[15, 6, 18, 10, 14, 18, 3, 21, 7, 10]), Line(&[4, 9, 17, 20])],
        0xffa630,
    );
    pub const FIRE: Self = Self(&[Convex(&[13, 2, 19, 12, 19, 17, 15, 22, 9, 22, 5, 17, 6, 11])], 0xff7a3d);

    /// The icon of the tool that makes an act. The tools of other programs' laws get a brush.
    pub fn of_tool(act: &str) -> Self {
        match act {
            "bodies" => Self::BODY,
            "fire" => Self::FIRE,
            "walkers" => Self(
                &[
                    Disc(7, 11, 5),
                    Disc(13, 11, 5),
                    Disc(20, 8, 3),
                    Line(&[7, 15, 7, 21]),
                    Line(&[14, 15, 14, 21]),
                ],
                0xf6f1e4,
            ),
            "food" => Self(&[Disc(7, 16, 4), Disc(16, 17, 4), Line(&[7, 13, 13, 3, 16, 14])], 0xf0b060),
            "grass" => Self(
                &[
                    Line(&[3, 9, 8, 21]),
                    Line(&[9, 3, 11, 21]),
                    Line(&[16, 5, 13, 21]),
                    Line(&[21, 11, 16, 21]),
                ],
                GREEN,
            ),
            "sickness" => Self(
                &[Disc(12, 12, 6), Line(&[12, 2, 12, 22]), Line(&[3, 7, 21, 17]), Line(&[3, 17, 21, 7])],
                0xc58fe0,
            ),
            "startle" => Self(&[Convex(&[9, 3, 15, 3, 13, 15, 11, 15]), Disc(12, 20, 2)], 0xffe14d),
            "cull" => Self(&[Ring(12, 12, 9), Line(&[6, 18, 18, 6])], 0xff7a6b),
            "meadow" => {
                Self(&[Disc(12, 5, 3), Disc(7, 9, 3), Disc(17, 9, 3), Line(&[12, 10, 12, 22])], 0xf5d84a)
            }
            "thicket" => Self(&[Disc(6, 16, 4), Disc(18, 16, 4), Disc(12, 13, 7)], 0xa8ad55),
            "grove" => Self(&[Disc(12, 9, 7), Line(&[12, 14, 12, 22])], 0x5fb27a),
            "shallows" => {
                Self(&[WAVE, Line(&[6, 6, 9, 17]), Line(&[12, 3, 12, 17]), Line(&[18, 6, 15, 17])], 0x7fc0b4)
            }
            "water" => Self(
                &[
                    WAVE,
                    Line(&[2, 13, 6, 11, 10, 13, 14, 11, 18, 13, 22, 11]),
                    Line(&[6, 7, 10, 5, 14, 7, 18, 5]),
                ],
                BLUE,
            ),
            "rock" => Self(&[Convex(&[2, 20, 5, 10, 12, 4, 19, 9, 22, 20])], 0xa6a7b0),
            "mud" => Self(
                &[Convex(&[2, 17, 7, 13, 16, 12, 22, 16, 18, 20, 7, 20]), Disc(9, 8, 2), Disc(16, 6, 2)],
                0xa8875f,
            ),
            "soil" => Self(
                &[Convex(&[2, 8, 22, 8, 22, 12, 2, 12]), Disc(5, 17, 1), Disc(12, 19, 1), Disc(19, 17, 1)],
                0xc4b583,
            ),
            "rain" => Self(
                &[
                    Disc(7, 9, 4),
                    Disc(13, 8, 5),
                    Disc(18, 10, 3),
                    Line(&[7, 17, 6, 21]),
                    Line(&[12, 17, 11, 21]),
                    Line(&[17, 17, 16, 21]),
                ],
                BLUE,
            ),
            "spring" => Self(&[WAVE, Line(&[3, 9, 6, 4, 10, 5, 12, 16, 14, 5, 18, 4, 21, 9])], BLUE),
            "fill" => Self(&[Convex(&[10, 3, 18, 11, 10, 19, 2, 11]), Disc(20, 18, 2)], PLAIN),
            _ => Self::BRUSH,
        }
    }

    fn paint(self, painter: &Painter, middle: Pos2, size: f32) {
        let [_, red, green, blue] = self.1.to_be_bytes();
        let (colour, scale) = (Color32::from_rgb(red, green, blue), size / 24.0);
        let at = |x: u8, y: u8| middle + (vec2(x.into(), y.into()) - vec2(12.0, 12.0)) * scale;
        let points = |numbers: &[u8]| numbers.chunks(2).map(|point| at(point[0], point[1])).collect();
        let stroke = Stroke::new(1.9 * scale, colour);
        painter.extend(self.0.iter().map(|&mark| match mark {
            Line(numbers) => Shape::line(points(numbers), stroke),
            Convex(numbers) => Shape::convex_polygon(points(numbers), colour, Stroke::NONE),
            Disc(x, y, radius) => Shape::circle_filled(at(x, y), f32::from(radius) * scale, colour),
            Ring(x, y, radius) => Shape::circle_stroke(at(x, y), f32::from(radius) * scale, stroke),
        }));
    }
}

/// A button with an icon over its name.
pub(super) fn button(ui: &mut Ui, icon: Icon, label: &str, is_selected: bool) -> Response {
    let name = ui.painter().layout_no_wrap(label.into(), theme::font(ui, 10.5), theme::TEXT);
    let least = ui.spacing().interact_size.y.max(38.0);
    let size = vec2(name.size().x + 4.0, name.size().y + 25.0).max(vec2(least, least));
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), is_selected, label));
    if is_selected || response.hovered() {
        ui.painter().rect_filled(rect, 6, if is_selected { theme::ACCENT } else { theme::WELL });
    }
    icon.paint(ui.painter(), rect.center() - vec2(0.0, name.size().y / 2.0), 19.0);
    let place = Align2::CENTER_CENTER.anchor_size(rect.center() + vec2(0.0, 11.0), name.size());
    ui.painter().galley(place.min, name, theme::TEXT);
    response
}
