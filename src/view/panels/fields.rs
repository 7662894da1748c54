//! Typed values. One applies on Enter or on leaving its field, before whatever was clicked acts; Esc cancels it.

use std::ops::RangeInclusive;

use bevy_egui::egui::{
    self, Context, DragValue, Event, Key, Modifiers, RawInput, Rect, Response, Slider, SliderClamping,
    TextEdit, Ui, emath::Numeric,
};

/// Watches the input of every frame for the end of typing.
#[derive(Default)]
struct Typing {
    /// The field that had the keyboard when the last frame ended.
    field: Option<Rect>,
    /// A click outside the field and all after it, which wait for the next frame while Enter applies the value.
    held_back: Vec<Event>,
    /// Set by Esc until another field is entered, since egui offers a number's text again on the frame after.
    is_cancelled: bool,
    /// Why the last number was refused.
    complaint: Option<String>,
}

impl egui::Plugin for Typing {
    fn debug_name(&self) -> &'static str {
        "typing"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        let was_waiting = !self.held_back.is_empty();
        input.events.splice(0..0, self.held_back.drain(..));
        let Some(field) = self.field.filter(|_| !was_waiting) else { return };
        self.is_cancelled = input
            .events
            .iter()
            .any(|event| matches!(event, Event::Key { key: Key::Escape, pressed: true, .. }));
        let leaves = |event: &Event| match event {
            Event::PointerButton { pos, pressed: true, .. } => !field.contains(*pos),
            Event::AccessKitActionRequest(request) => request.action == egui::accesskit::Action::Click,
            _ => false,
        };
        if let Some(first) = input.events.iter().position(leaves) {
            self.held_back = input.events.split_off(first);
            input.events.extend([true, false].map(|pressed| Event::Key {
                key: Key::Enter,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: Modifiers::NONE,
            }));
        }
    }
}

/// Whether a field had the keyboard when this frame began, so that its keys are not meant for the world.
pub(in crate::view) fn was_typing(ctx: &Context) -> bool {
    ctx.plugin_or_default::<Typing>().lock().field.is_some()
}

/// Call after all the panels. It gives the reason if a number was refused.
pub(super) fn end_frame(ctx: &Context) -> Option<String> {
    let focused = ctx.memory(|memory| memory.focused()).filter(|_| ctx.text_edit_focused());
    let field = focused.and_then(|id| ctx.read_response(id)).map(|response| response.rect);
    let typing = ctx.plugin_or_default::<Typing>();
    let mut typing = typing.lock();
    typing.field = field;
    typing.complaint.take()
}

/// A line of text, with what was typed once that applies. `name` tells it from the other fields, and labels it.
pub(super) fn text(
    ui: &mut Ui,
    name: &str,
    now: &str,
    most_letters: usize,
    width: f32,
) -> (Response, Option<String>) {
    let id = ui.id().with(name);
    let typed = ui.data_mut(|data| data.remove_temp::<String>(id));
    let (was_focused, mut text) = (typed.is_some(), typed.unwrap_or_else(|| now.to_owned()));
    let response =
        ui.add(TextEdit::singleline(&mut text).id(id).char_limit(most_letters).desired_width(width));
    ui.ctx().accesskit_node_builder(id, |node| node.set_label(name));
    if ui.memory(|memory| memory.has_focus(id)) {
        ui.data_mut(|data| data.insert_temp(id, text));
        return (response, None);
    }
    let applies = was_focused && text != now && !ui.input(|input| input.key_pressed(Key::Escape));
    (response, applies.then_some(text))
}

/// A number to drag or type.
pub(super) fn number<'a, N: Numeric>(ui: &Ui, value: &'a mut N, range: RangeInclusive<N>) -> DragValue<'a> {
    let parser = parser(ui, &range);
    DragValue::new(value)
        .range(range)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .custom_parser(parser)
}

pub(super) fn slider<'a, N: Numeric>(ui: &Ui, value: &'a mut N, range: RangeInclusive<N>) -> Slider<'a> {
    let parser = parser(ui, &range);
    Slider::new(value, range)
        .clamping(SliderClamping::Edits)
        .update_while_editing(false)
        .custom_parser(parser)
}

fn parser<N: Numeric>(ui: &Ui, range: &RangeInclusive<N>) -> impl Fn(&str) -> Option<f64> + use<N> {
    let (ctx, least, most) = (ui.ctx().clone(), range.start().to_f64(), range.end().to_f64());
    move |text| {
        let typing = ctx.plugin_or_default::<Typing>();
        let mut typing = typing.lock();
        if typing.is_cancelled {
            return None;
        }
        let number = read_number(text, N::INTEGRAL).and_then(|number| {
            let is_allowed = (least as f32..=most as f32).contains(&(number as f32));
            is_allowed.then_some(number).ok_or(format!("it must be from {} to {}", least as f32, most as f32))
        });
        number
            .map_err(|problem| typing.complaint = Some(format!("“{}” was not used: {problem}.", text.trim())))
            .ok()
    }
}

/// A comma is a decimal point, unless it can only mark thousands. Where it could be either, the number is refused.
fn read_number(text: &str, whole: bool) -> Result<f64, String> {
    let text: String = text.replace('−', "-").split_whitespace().collect();
    let groups: Vec<_> =
        text.split('.').next().unwrap_or_default().trim_start_matches(['-', '+']).split(',').collect();
    let could_mark_thousands = groups.len() > 1
        && (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let (as_thousands, as_decimal) = (text.replace(',', ""), text.replace(',', "."));
    let plain = match could_mark_thousands {
        true if whole || groups.len() > 2 || text.contains('.') => as_thousands,
        true => return Err(format!("write {as_thousands} or {as_decimal}, whichever you mean")),
        false => as_decimal,
    };
    match plain.parse::<f64>() {
        Ok(number) if whole && number.fract() != 0.0 => Err("it must be a whole number".into()),
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err("it is not a number".into()),
    }
}
