//! Drawing no frames while nothing changes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::render_resource::PipelineCache;
use bevy::render::view::screenshot::Screenshot;
use bevy::render::{Render, RenderApp};
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};
use bevy_egui::{EguiContext, egui};

use super::Stage;

/// The frames drawn after a change, since the renderer and egui each take more than one to show it.
const FRAMES_TO_SETTLE: u8 = 3;
/// Between frames while something is waited for, such as a tooltip or the end of a job.
const DOZE: Duration = Duration::from_millis(100);
/// Between frames otherwise. Input and the runner's updates both end it.
const SLEEP: Duration = Duration::from_secs(3600);

/// A function that makes an idle app draw a frame, from any thread.
pub(super) fn waker(proxy: Option<&EventLoopProxyWrapper>) -> impl Fn() + Clone + Send + Sync + use<> {
    let proxy = Arc::new(std::sync::Mutex::new(proxy.map(|proxy| (**proxy).clone())));
    move || _ = proxy.lock().map(|proxy| proxy.as_ref().map(|proxy| proxy.send_event(WinitUserEvent::WakeUp)))
}

/// What has been asked for since the last frame ended.
#[derive(Default)]
struct Wishes {
    frame_now: AtomicBool,
    frame_later: AtomicBool,
}

#[derive(Resource, Clone, Default, Deref)]
struct SharedWishes(Arc<Wishes>);

/// For an app that has nothing to draw but the stage.
pub(super) fn plugin(app: &mut App) {
    let wishes = SharedWishes::default();
    app.insert_resource(wishes.clone())
        .add_systems(PreUpdate, listen_to_egui)
        .add_systems(Last, choose_the_wait.in_set(super::LastLook));
    // What a pipeline draws is missing from the picture until it has been compiled.
    let note_compiling = move |pipelines: Res<PipelineCache>| {
        wishes.frame_now.fetch_or(pipelines.waiting_pipelines().next().is_some(), Relaxed);
    };
    app.sub_app_mut(RenderApp).add_systems(Render, note_compiling);
}

/// `bevy_egui` reports the modifier keys on every frame, and egui asks for another frame after any event.
#[derive(Default)]
struct DropRepeatedModifiers(egui::Modifiers);

impl egui::Plugin for DropRepeatedModifiers {
    fn debug_name(&self) -> &'static str {
        "drop repeated modifiers"
    }

    fn input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        input.events.retain(|event| match *event {
            egui::Event::ModifiersChanged(held) => std::mem::replace(&mut self.0, held) != held,
            _ => true,
        });
    }
}

fn listen_to_egui(mut contexts: Query<&mut EguiContext, Added<EguiContext>>, wishes: Res<SharedWishes>) {
    for mut context in &mut contexts {
        let wishes = wishes.clone();
        context.get_mut().add_plugin(DropRepeatedModifiers::default());
        context.get_mut().set_request_repaint_callback(move |repaint| {
            (if repaint.delay.is_zero() { &wishes.frame_now } else { &wishes.frame_later })
                .store(true, Relaxed)
        });
    }
}

fn choose_the_wait(
    stage: Res<Stage>,
    wishes: Res<SharedWishes>,
    screenshots: Query<(), With<Screenshot>>,
    mut settings: ResMut<WinitSettings>,
    mut seen: Local<std::sync::Weak<crate::runner::Snapshot>>,
    mut quiet_frames: Local<u8>,
) {
    let snapshot = Arc::downgrade(&stage.snapshot());
    let is_changing = wishes.frame_now.swap(false, Relaxed)
        | !std::mem::replace(&mut *seen, snapshot.clone()).ptr_eq(&snapshot)
        | stage.lag_behind_the_followed().is_some()
        | !screenshots.is_empty();
    *quiet_frames = if is_changing { 0 } else { quiet_frames.saturating_add(1) };
    let mode = match wishes.frame_later.swap(false, Relaxed) {
        _ if *quiet_frames < FRAMES_TO_SETTLE => UpdateMode::Continuous,
        true => UpdateMode::reactive_low_power(DOZE),
        false => UpdateMode::reactive_low_power(SLEEP),
    };
    (settings.focused_mode, settings.unfocused_mode) = (mode, mode);
}
