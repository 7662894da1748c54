//! The inks that ask about the landscape or change it, and what a type does there.

use bevy_egui::egui::{
    Align2, Button, Color32, FontId, Painter, Rect, RichText, Ui, WidgetInfo, WidgetType, vec2,
};

use super::fields;
use super::rule_pictures::Ink;
use super::theme::{self, faint, section};
use crate::meetings::LANDSCAPE_WORDS;
use crate::rewrite::{Nature, Rule, Term, Word};

fn colour(word: &Word) -> Color32 {
    let [red, green, blue] = word.colour;
    Color32::from_rgb(red, green, blue)
}

/// What a word does in each picture, and how to get its opposite.
fn meaning(word: &Word) -> String {
    let before = word.question.as_ref().map(|question| format!("Before: the cell {}.", question.meaning));
    let after = match &word.effects {
        [Some(makes), Some(undoes)] => {
            Some(format!("After: it {}, or with “no” {}.", makes.meaning, undoes.meaning))
        }
        [makes, _] => makes.as_ref().map(|makes| format!("After: it {}.", makes.meaning)),
    };
    before.into_iter().chain(after).collect::<Vec<_>>().join(" ")
}

/// A button for each word. `laws` are those that are on.
pub(super) fn palette(ui: &mut Ui, ink: &mut Ink, laws: &[String]) {
    section(ui, "The valley", "to ask about, or to change");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        ui.spacing_mut().button_padding.x = 5.0;
        for (number, word) in LANDSCAPE_WORDS.iter().enumerate() {
            let (is_on, is_chosen) = (laws.iter().any(|law| law == word.law), *ink == Ink::Word(number));
            let name = RichText::new(word.name).color(if is_chosen { theme::BRIGHT } else { colour(word) });
            let button =
                Button::new(name).selected(is_chosen).min_size(vec2(1.0, 1.0) * ui.spacing().interact_size.y);
            let response = ui.add_enabled(is_on, button.wrap_mode(bevy_egui::egui::TextWrapMode::Extend));
            response.widget_info(|| {
                WidgetInfo::labeled(WidgetType::Button, is_on, format!("Word {}", word.name))
            });
            let off = format!("It needs the law “{}”, which is off in this world", word.law);
            if response.on_hover_text(meaning(word)).on_disabled_hover_text(off).clicked() {
                *ink = Ink::Word(number);
            }
        }
    });
    let hint = match *ink {
        Ink::Word(number) => {
            meaning(&LANDSCAPE_WORDS[number]) + " Click a cell again for “no”, or to remove it."
        }
        _ => "Choose a word or a type, then click a cell of either picture.".into(),
    };
    ui.label(faint(hint));
}

/// Steps a cell from not having a word, to having it, to having its opposite, as far as its picture allows those.
pub(super) fn cycle(rule: &mut Rule, word: &Word, at: [usize; 2], is_after: bool) {
    let allows = |is_negated: bool| match is_after {
        true => word.effects[usize::from(is_negated)].is_some(),
        false => word.question.is_some(),
    };
    match rule.terms.iter().position(|it| (it.at, it.is_after, &it.word[..]) == (at, is_after, word.name)) {
        Some(found) if !rule.terms[found].is_negated && allows(true) => rule.terms[found].is_negated = true,
        Some(found) => _ = rule.terms.remove(found),
        None if allows(false) => {
            rule.terms.push(Term { at, is_after, word: word.name.into(), is_negated: false })
        }
        None => {}
    }
    rule.sort_terms();
}

/// How a term reads in a picture.
pub(super) fn label(term: &Term) -> String {
    if term.is_negated { format!("no {}", term.word) } else { term.word.clone() }
}

/// A cell's name at its head, and its terms as labels up from its foot. Where it is too small for words, they are bars.
pub(super) fn paint<'a>(
    painter: &Painter,
    cell: Rect,
    name: Option<String>,
    terms: impl Iterator<Item = &'a Term>,
) {
    if let Some(name) = name.filter(|_| cell.width() >= 34.0) {
        let words =
            painter.layout_no_wrap(theme::clipped(&name, 8), FontId::proportional(10.0), theme::BRIGHT);
        let plate = Rect::from_min_size(cell.min, words.size() + vec2(4.0, 0.0));
        painter.rect_filled(plate, 2, Color32::from_black_alpha(150));
        painter.galley(cell.min + vec2(2.0, 0.0), words, theme::BRIGHT);
    }
    let terms: Vec<_> = terms.collect();
    let height = (0.8 * cell.height() / terms.len() as f32).min(13.0);
    for (row, term) in terms.iter().rev().enumerate() {
        let foot = cell.bottom() - height * row as f32;
        let strip = cell.with_min_y(foot - height).with_max_y(foot).shrink2(vec2(1.0, 0.5));
        let own = LANDSCAPE_WORDS.iter().find(|word| word.name == term.word).map_or(theme::TEXT, colour);
        let [fill, ink] = if term.is_negated { [Color32::BLACK, own] } else { [own, Color32::BLACK] };
        painter.rect_filled(strip, 2, fill);
        if height >= 8.0 && cell.width() >= 34.0 {
            let size = (height - 2.0).min(1.9 * strip.width() / label(term).len() as f32);
            painter.text(strip.center(), Align2::CENTER_CENTER, label(term), FontId::proportional(size), ink);
        }
    }
}

/// The controls for what a type does.
pub(super) fn nature(ui: &mut Ui, nature: &mut Nature) {
    ui.horizontal_wrapped(|ui| {
        ui.checkbox(&mut nature.blocks, "blocks").on_hover_text("Creatures cannot enter it");
        ui.checkbox(&mut nature.burns, "burns").on_hover_text("It catches fire readily, and is then gone");
        ui.checkbox(&mut nature.glows, "glows").on_hover_text("It is as bright by night as by day");
    });
    ui.horizontal_wrapped(|ui| {
        ui.add(
            fields::number(ui, &mut nature.slows, 0.0..=Nature::MOST_SLOWING).speed(0.01).prefix("slows "),
        )
        .on_hover_text("The share of its pace that a creature loses on it");
        ui.add(fields::number(ui, &mut nature.hurts, 0.0..=1.0).speed(0.01).prefix("hurts "))
            .on_hover_text("The chance each tick that a body on it loses energy. Walkers flee from it");
    });
}
