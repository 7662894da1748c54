//! The fonts: one for the panels, and one for names in Chinese or Japanese.

use bevy_egui::egui::{self, Context, FontData};

/// The usual font is cut down to keep the page small; `assets/fonts/README.md` says how. The page fetches `fallback` only once it is needed.
pub(super) fn install(ctx: &Context, fallback: Option<FontData>) {
    #[cfg(not(target_arch = "wasm32"))]
    let fallback = fallback
        .or(Some(FontData::from_static(include_bytes!("../../../assets/fonts/DroidSansFallbackFull.ttf"))));
    let mut fonts = egui::FontDefinitions::empty();
    let usual = (
        "Ubuntu",
        FontData::from_static(include_bytes!("../../../assets/fonts/Ubuntu-Light-derivative-Patchvale.ttf")),
    );
    for (name, font) in [usual].into_iter().chain(fallback.map(|font| ("Droid Sans Fallback", font))) {
        fonts.font_data.insert(name.into(), font.into());
        fonts.families.values_mut().for_each(|family| family.push(name.into()));
    }
    ctx.set_fonts(fonts);
}

/// Looks through what is drawn for a letter that needs the fallback.
#[cfg(target_arch = "wasm32")]
#[derive(Default)]
struct FallbackWatch {
    is_needed: bool,
    is_asked_for: bool,
}

#[cfg(target_arch = "wasm32")]
impl egui::Plugin for FallbackWatch {
    fn debug_name(&self) -> &'static str {
        "fallback font"
    }

    fn output_hook(&mut self, ctx: &Context, output: &mut egui::FullOutput) {
        let is_beyond_the_usual = |clipped: &egui::epaint::ClippedShape| matches!(&clipped.shape, egui::Shape::Text(text) if text.galley.text().chars().any(|letter| letter >= '\u{2e80}'));
        if !self.is_needed && output.shapes.iter().any(is_beyond_the_usual) {
            self.is_needed = true;
            ctx.request_repaint();
        }
    }
}

/// Asks the page for the fallback when it is first needed, and installs it when it comes.
#[cfg(target_arch = "wasm32")]
pub(super) fn fetch_when_needed(ctx: &Context, stage: &mut crate::view::Stage) {
    if let Some(font) = stage.panels.fetched_font.take() {
        install(ctx, Some(FontData::from_owned(font)));
        ctx.request_repaint();
    }
    let watch = ctx.plugin_or_default::<FallbackWatch>();
    let mut watch = watch.lock();
    if watch.is_needed && !std::mem::replace(&mut watch.is_asked_for, true) {
        stage.errands.push(crate::view::Errand::FetchFont);
    }
}
