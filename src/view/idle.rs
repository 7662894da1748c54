//! Drawing no frames while nothing changes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::render::render_resource::{PipelineCache, PipelineDescriptor};
use bevy::render::view::screenshot::Screenshot;
use bevy::render::{Render, RenderApp};
use bevy::time::{TimeSystems, TimeUpdateStrategy};
use bevy::window::WindowResized;
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};
use bevy_egui::{EguiContext, egui};

use super::Stage;

/// The frames drawn after a change, since the renderer and egui each take more than one to show it.
const FRAMES_TO_SETTLE: u8 = 3;
/// Between frames once it has settled. Input and the runner's updates both end it.
const SLEEP: Duration = Duration::from_secs(3600);

/// A function that makes an idle app draw a frame, from any thread.
pub(super) fn waker(proxy: Option<&EventLoopProxyWrapper>) -> impl Fn() + Clone + Send + Sync + use<> {
    let proxy = Arc::new(std::sync::Mutex::new(proxy.map(|proxy| (**proxy).clone())));
    move || _ = proxy.lock().map(|proxy| proxy.as_ref().map(|proxy| proxy.send_event(WinitUserEvent::WakeUp)))
}

/// Whether the renderer has been waiting for a pipeline since the last frame ended.
#[derive(Resource, Clone, Default, Deref)]
struct IsCompiling(Arc<AtomicBool>);

/// For an app that has nothing to draw but the stage.
pub(super) fn plugin(app: &mut App) {
    let is_compiling = IsCompiling::default();
    app.insert_resource(is_compiling.clone())
        .add_systems(First, read_the_clock.before(TimeSystems))
        .add_systems(PreUpdate, quieten_egui)
        .add_systems(Last, choose_the_wait.in_set(super::LastLook));
    // What a pipeline draws is missing from the picture until it has been compiled. Compute pipelines are left out,
    // because under WebGL2 Bevy queues one that never gets a shader.
    let note_compiling = move |cache: Res<PipelineCache>| {
        let mut waiting = cache.waiting_pipelines().filter_map(|id| cache.pipelines().nth(id));
        let draws =
            waiting.any(|it| matches!(it.descriptor, PipelineDescriptor::RenderPipelineDescriptor(_)));
        is_compiling.fetch_or(draws, Relaxed);
    };
    app.sub_app_mut(RenderApp).add_systems(Render, note_compiling);
}

/// Bevy dates a frame by the end of the one before, which may be long ago. A press that wakes the window would then
/// seem to have been held for all that time, and would not count as a click.
fn read_the_clock(mut strategy: ResMut<TimeUpdateStrategy>) {
    *strategy = TimeUpdateStrategy::ManualInstant(Instant::now());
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

fn quieten_egui(mut contexts: Query<&mut EguiContext, Added<EguiContext>>) {
    contexts
        .iter_mut()
        .for_each(|mut context| context.get_mut().add_plugin(DropRepeatedModifiers::default()));
}

fn choose_the_wait(
    stage: Res<Stage>,
    is_compiling: Res<IsCompiling>,
    mut contexts: Query<&mut EguiContext>,
    screenshots: Query<(), With<Screenshot>>,
    mut resizes: MessageReader<WindowResized>,
    mut settings: ResMut<WinitSettings>,
    mut seen: Local<std::sync::Weak<crate::runner::Snapshot>>,
    mut quiet_frames: Local<u8>,
) {
    let snapshot = Arc::downgrade(&stage.snapshot());
    let is_changing = is_compiling.swap(false, Relaxed)
        | contexts.iter_mut().any(|mut context| context.get_mut().has_requested_repaint())
        | !std::mem::replace(&mut *seen, snapshot.clone()).ptr_eq(&snapshot)
        | stage.lag_behind_the_followed().is_some()
        | (resizes.read().count() > 0)
        | !screenshots.is_empty();
    *quiet_frames = if is_changing { 0 } else { quiet_frames.saturating_add(1) };
    let is_settled = *quiet_frames >= FRAMES_TO_SETTLE;
    let mode = if is_settled { UpdateMode::reactive_low_power(SLEEP) } else { UpdateMode::Continuous };
    (settings.focused_mode, settings.unfocused_mode) = (mode, mode);
}
