//! A rule's two pictures, and the inks that they are painted with.

use bevy_egui::egui::{
    Align2, Button, Color32, FontId, Painter, Rect, Response, Sense, Stroke, StrokeKind, Ui, WidgetInfo,
    WidgetType, vec2,
};

use super::{rule_words, theme};
use crate::meetings::LANDSCAPE_WORDS;
use crate::rewrite::{After, Before, Rule, RuleSet};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ink {
    Type(usize),
    Group(usize),
    Blank,
    /// With the cell to copy, once one has been chosen.
    Copy(Option<(usize, usize)>),
    /// One of the words about the landscape.
    Word(usize),
}

impl Ink {
    pub fn all(set: &RuleSet) -> impl Iterator<Item = Self> + use<> {
        (0..set.types.len())
            .map(Self::Type)
            .chain((0..set.groups.len()).map(Self::Group))
            .chain([Self::Blank, Self::Copy(None)])
    }

    /// The ink as its button stands for it, without the cell that has been chosen to copy.
    pub fn in_palette(self) -> Self {
        if let Self::Copy(_) = self { Self::Copy(None) } else { self }
    }

    fn before(self) -> Before {
        match self {
            Self::Type(kind) => Before::Type(kind),
            Self::Group(group) => Before::Group(group),
            Self::Blank | Self::Copy(_) | Self::Word(_) => Before::Anything,
        }
    }
}

pub(super) fn ink_button(ui: &mut Ui, set: &RuleSet, ink: Ink, chosen: bool) -> Response {
    let name = match ink {
        Ink::Blank => "blank".into(),
        Ink::Copy(_) => "copy".into(),
        _ => set.word_before(ink.before()),
    };
    let response = ui.add(
        Button::new(format!("    {}", theme::clipped(&name, 16)))
            .selected(chosen)
            .wrap_mode(bevy_egui::egui::TextWrapMode::Extend),
    );
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Ink {name}")));
    swatch(
        ui.painter(),
        Rect::from_center_size(response.rect.left_center() + vec2(11.0, 0.0), vec2(12.0, 12.0)),
        set,
        ink.before(),
    );
    response
}

/// A group is striped with its types, and slashed if it also matches outside.
fn swatch(painter: &Painter, rect: Rect, set: &RuleSet, cell: Before) {
    let colour = |kind: usize| theme::colour(crate::picture::palette::of_bytes(set.types[kind].colour));
    match cell {
        Before::Anything => _ = painter.circle_filled(rect.center(), 1.5, theme::FAINT),
        Before::Type(kind) => _ = painter.rect_filled(rect, 2, colour(kind)),
        Before::Group(group) => {
            let group = &set.groups[group];
            for (stripe, &kind) in group.types.iter().enumerate() {
                painter.rect_filled(
                    rect.with_min_x(rect.left() + rect.width() * stripe as f32 / group.types.len() as f32),
                    0,
                    colour(kind),
                );
            }
            group.outside.then(|| {
                painter.line_segment([rect.left_bottom(), rect.right_top()], Stroke::new(1.5, Color32::WHITE))
            });
        }
    }
    painter.rect_stroke(rect, 2, Stroke::new(1.0, theme::LINE), StrokeKind::Inside);
}

/// On terrain the cells are larger, to have room for words.
pub(super) fn show(ui: &mut Ui, set: &RuleSet, rule: &mut Rule, ink: &mut Ink, is_on_terrain: bool) {
    let largest = ui.spacing().interact_size.y.max(if is_on_terrain { 58.0 } else { 30.0 });
    let (width, side) = (rule.width, ((ui.available_width() - 34.0) / (2 * rule.width) as f32).min(largest));
    let (rect, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), side * rule.height() as f32 + 8.0), Sense::hover());
    let square = |after: bool, x: usize, y: usize| {
        let left = if after { side * width as f32 + 34.0 } else { 0.0 };
        Rect::from_min_size(rect.min + vec2(left + side * x as f32, 2.0 + side * y as f32), vec2(side, side))
            .shrink(1.0)
    };
    ui.painter().arrow(
        rect.left_center() + vec2(side * width as f32 + 7.0, -2.0),
        vec2(20.0, 0.0),
        Stroke::new(1.5, theme::TEXT),
    );
    let height = rule.height();
    for index in 0..rule.cells.len() {
        let (x, y) = (index % width, index / width);
        let (before, after) = &rule.cells[index];
        let [was, becomes] =
            [(false, "Before", set.word_before(*before)), (true, "After", set.word_after(*after))].map(
                |(after, which, word)| {
                    let response =
                        ui.interact(square(after, x, y), ui.id().with((after, index)), Sense::click());
                    response.widget_info(|| {
                        WidgetInfo::labeled(WidgetType::Button, true, format!("{which} {},{}", x + 1, y + 1))
                    });
                    let terms = rule.terms_at([x, y], after);
                    let hint = terms.fold(word, |hint, term| hint + ", " + &rule_words::label(term));
                    response.on_hover_text(hint).clicked()
                },
            );
        match *ink {
            Ink::Word(word) if was || becomes => {
                rule_words::cycle(rule, &LANDSCAPE_WORDS[word], [x, y], becomes)
            }
            Ink::Blank if was || becomes => {
                rule.terms.retain(|term| (term.at, term.is_after) != ([x, y], becomes))
            }
            _ => {}
        }
        let (before, after) = &mut rule.cells[index];
        match *ink {
            Ink::Word(_) => {}
            Ink::Copy(_) if was => *ink = Ink::Copy(Some((x, y))),
            _ if was => *before = ink.before(),
            Ink::Type(kind) if becomes => *after = After::Type(kind),
            Ink::Group(group) if becomes => *after = After::Group(group),
            Ink::Blank if becomes => *after = After::Keep,
            Ink::Copy(Some((x, y))) if becomes && x < width && y < height => *after = After::Copy(x, y),
            _ => {}
        }

        let (painter, to) = (ui.painter(), square(true, x, y));
        swatch(painter, square(false, x, y), set, *before);
        if *ink == Ink::Copy(Some((x, y))) {
            painter.rect_stroke(square(false, x, y), 2, Stroke::new(2.0, theme::BRIGHT), StrokeKind::Inside);
        }
        match *after {
            After::Keep => swatch(painter, to, set, Before::Anything),
            After::Type(kind) => swatch(painter, to, set, Before::Type(kind)),
            After::Group(group) => swatch(painter, to, set, Before::Group(group)),
            After::Copy(x, y) => {
                painter.rect_filled(to, 2, theme::ACCENT);
                painter.text(
                    to.center(),
                    Align2::CENTER_CENTER,
                    format!("{},{}", x + 1, y + 1),
                    FontId::proportional(0.4 * side),
                    theme::BRIGHT,
                );
            }
        }
        for is_after in [false, true] {
            let (before, after) = rule.cells[index];
            let name = match (is_after, before, after) {
                (false, Before::Anything, _) | (true, _, After::Keep | After::Copy(..)) => None,
                (false, ..) => Some(set.word_before(before)),
                (true, ..) => Some(set.word_after(after)),
            };
            let name = name.filter(|_| is_on_terrain);
            rule_words::paint(painter, square(is_after, x, y), name, rule.terms_at([x, y], is_after));
        }
    }
}
