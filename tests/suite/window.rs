//! The real window, on a display of its own. These need Xvfb, xdotool, ImageMagick, Tesseract and a Vulkan
//! driver, so they run only when asked for: `cargo test --release -- --ignored`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use egui_kittest::kittest::Queryable;
use patchvale::view::file_worker::FileWorker;
use serde_json::Value;

use crate::command_line::{json_lines, patchvale, stdout};
use crate::panels::{finish_seeking, harness, head_near, press, stage};
use crate::support::*;

/// A process that ends with its test.
struct Running(Child);

impl Running {
    /// Starts a command, and waits for the first line that it prints.
    fn until_it_speaks(command: &mut Command) -> (Self, String) {
        let mut running = Self(command.stdout(Stdio::piped()).spawn().unwrap());
        let mut line = String::new();
        BufReader::new(running.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        (running, line.trim().to_owned())
    }

    /// Gives the status that it then ends with.
    fn signal(&mut self, signal: &str) -> Option<i32> {
        Command::new("kill").args([signal, &self.0.id().to_string()]).status().unwrap();
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // TERM and not KILL, so that Xvfb takes its socket with it.
        if self.0.try_wait().unwrap().is_none() {
            self.signal("-TERM");
        }
    }
}

struct Display {
    name: String,
    data: tempfile::TempDir,
    _server: Running,
}

impl Display {
    fn new() -> Self {
        let options = "-displayfd 1 -screen 0 1280x720x24 -nolisten tcp".split(' ');
        let (_server, number) = Running::until_it_speaks(Command::new("Xvfb").args(options));
        Self { name: format!(":{number}"), data: tempfile::tempdir().unwrap(), _server }
    }

    /// Plays until it pauses, and gives what it then prints.
    fn play(&self, line: &str) -> (Running, String) {
        // The tests may themselves be running under `nohup`, and the window would then ignore SIGHUP too.
        let mut command = Command::new("env");
        command.args(["--default-signal", env!("CARGO_BIN_EXE_patchvale")]).args(line.split_whitespace());
        Running::until_it_speaks(command.env("DISPLAY", &self.name).env("PATCHVALE_DATA", self.data.path()))
    }

    fn click(&self, x: f32, y: f32) {
        self.shell(&format!("xdotool mousemove {} {} sleep 1 click 1 sleep 0.5", x.round(), y.round()));
    }

    fn shell(&self, script: &str) -> String {
        stdout(Command::new("sh").args(["-c", script]).env("DISPLAY", &self.name))
    }

    /// Waits until all these words can be read in a part of the screen, given as `WxH+X+Y`.
    fn wait_to_read(&self, part: &str, words: &[&str]) {
        let read = format!(
            "import -window root -crop {part} -resize 300% -colorspace Gray -negate png:- | tesseract - - --psm 6"
        );
        let start = Instant::now();
        loop {
            let text = self.shell(&read);
            if words.iter().all(|word| text.replace(' ', "").contains(&word.replace(' ', ""))) {
                return;
            }
            assert!(start.elapsed() < Duration::from_secs(120), "{words:?} never appeared in:\n{text}");
        }
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_click_in_the_window_opens_a_brain_and_watching_leaves_the_headless_digest() {
    let display = Display::new();
    let (_window, arrival) = display.play("valley --pause-at 2000");
    assert_eq!(
        serde_json::from_str::<Value>(&arrival).unwrap(),
        json_lines("run valley --ticks 2000 --json")[1]
    );

    let mut twin = stage("valley", &[]);
    (0..2000).for_each(|_| twin.step());
    let (_, head) = head_near(&twin, Vec2::new(600.0, 360.0));
    twin.select(twin.creature_at(head.round()));
    let title = format!("Body {}", twin.selected.unwrap().id);

    display.wait_to_read("240x140+0+0", &["paused", "exact"]);
    display.click(head.x, head.y);
    display.wait_to_read("380x720+900+0", &[&title, "Reading", "Prediction", "Policy", "Model"]);
    // The ring around the open body is a stroke, and whiter than any ground.
    let around = format!("100x100+{}+{}", head.x.round() - 50.0, head.y.round() - 50.0);
    let white = display.shell(&format!("import -window root -crop {around} png:- | convert - -colorspace Gray -threshold 80% -format '%[fx:mean]' info:"));
    assert!(white.parse::<f32>().unwrap() > 0.004, "{white}");
    // Green ground shows that the shader ran: with none, the middle of the window would be grey.
    let colour =
        display.shell("import -window root -crop 600x500+260+100 -resize 1x1 -format '%[fx:g-b]' info:");
    assert!(colour.parse::<f32>().unwrap() > 0.08, "{colour}");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_rule_drawn_in_the_window_changes_the_world() {
    let display = Display::new();
    let _window = display.play("sandbox --pause-at 0");
    display.wait_to_read("380x200+0+0", &["paused"]);
    // The same panels without a window say where to click.
    let mut twin = harness(stage("sandbox", &[]));
    press(&mut twin, "Pause");
    for label in crate::tabs::MELTING.into_iter().chain(["Step"; 12]).chain(["Worlds", "Save"]) {
        let middle = twin.get_by_label(label).rect().center();
        display.click(middle.x, middle.y);
        press(&mut twin, label);
    }
    display.wait_to_read("500x100+580+0", &["Written to"]);
    let save = display.data.path().join("sandbox-1-tick-12.save");
    let (_, mut world) =
        patchvale::history::Opening::named(save.to_str().unwrap()).unwrap().open(false, default()).unwrap();
    assert_eq!(world.resource::<patchvale::rewrite::Board>().grid().count(|kind| kind == 3), 0);
    assert_eq!(world.digest(), twin.state_mut().world.digest());
}

#[test]
#[ignore = "needs Xvfb"]
fn a_stroke_and_its_tick_outlast_every_signal() {
    for (signal, status) in [("-TERM", Some(0)), ("-HUP", Some(0)), ("-INT", Some(0)), ("-KILL", None)] {
        let display = Display::new();
        let (mut window, _) = display.play("hollow --pause-at 30");
        display.wait_to_read("240x140+0+0", &["paused"]);
        let rock = harness(stage("hollow", &[])).get_by_label("Rock").rect().center();
        display.click(rock.x, rock.y);
        display.shell("xdotool mousemove 500 170 sleep 1 mousedown 1 sleep 1 mousemove 900 170 sleep 1 mouseup 1 sleep 1");
        assert_eq!(window.signal(signal), status, "{signal}");

        let mut next = stage("valley", &[]);
        let mut files = FileWorker::with_folders(&mut next, display.data.path().join("autosaves"), "".into());
        while !next.autosaves.is_read() {
            files.serve(&mut next);
        }
        let mut next = harness(next);
        next.get_by_label("You left hollow at tick 30.");
        press(&mut next, "Continue");
        while next.state().timeline.scene.title() != "hollow" {
            files.serve(next.state_mut());
        }
        finish_seeking(&mut next);
        let world = &next.state().world;
        assert!(world.tick() == 30 && world.acts().len() > 3, "{signal}: {:?}", world.acts());
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn playing_with_no_gpu_says_so_and_points_to_run() {
    let display = Display::new();
    let mut play = patchvale("hollow");
    play.env("DISPLAY", &display.name).env("VK_DRIVER_FILES", "/nowhere").env("VK_ICD_FILENAMES", "/nowhere");
    let Output { status, stderr, .. } = play.output().unwrap();
    assert_eq!(status.code(), Some(1));
    assert_says(String::from_utf8(stderr).unwrap(), &["no GPU", "patchvale run hollow"]);
}
