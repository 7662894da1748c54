//! The real window, on a display of its own. These need Xvfb, xdotool, ImageMagick, Tesseract and a Vulkan
//! driver, so they run only when asked for: `cargo test --release -- --ignored`.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use patchvale::runner::Choice;
use serde_json::Value;

use crate::command_line::{json_lines, patchvale, stdout};
use crate::keeping::Window;
use crate::panels::{harness, head_near, press, stage};
use crate::rig::Rig;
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
        let mut command = self.command("env");
        command.args(["--default-signal", env!("CARGO_BIN_EXE_patchvale")]).args(line.split_whitespace());
        Running::until_it_speaks(&mut command)
    }

    /// Starts one of the examples, which `cargo test` builds beside the program.
    fn example(&self, name: &str, arguments: &[&str]) -> Running {
        let path = Path::new(env!("CARGO_BIN_EXE_patchvale")).with_file_name("examples").join(name);
        Running(self.command(path).args(arguments).stderr(Stdio::null()).spawn().unwrap())
    }

    fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.name).env("PATCHVALE_DATA", self.data.path());
        command
    }

    /// Presses buttons in the window, at the places that they have in a twin with no window.
    fn press(&self, twin: &mut Harness<Rig>, labels: impl IntoIterator<Item = &'static str>) {
        for label in labels {
            let middle = twin.get_by_label(label).rect().center();
            self.click(middle.x, middle.y);
            press(twin, label);
        }
    }

    /// Some figure of a part of the screen, in ImageMagick's `fx` language.
    fn measure(&self, part: &str, figure: &str) -> f32 {
        self.shell(&format!("import -window root -crop {part} -resize 1x1! -format '%[fx:{figure}]' info:"))
            .parse()
            .unwrap()
    }

    /// Waits until such a figure is above `least`.
    fn wait_to_see(&self, part: &str, figure: &str, least: f32) {
        let start = Instant::now();
        while self.measure(part, figure) <= least {
            assert!(
                start.elapsed() < Duration::from_secs(120),
                "{figure} never rose above {least} in {part}"
            );
        }
    }

    /// The exported file whose name ends like this.
    fn exported(&self, ending: &str) -> String {
        let mut paths =
            self.data.path().read_dir().unwrap().map(|file| file.unwrap().path().display().to_string());
        paths.find(|path| path.ends_with(ending)).unwrap()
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
    twin.run(2000);
    let (_, head) = head_near(&twin, Vec2::new(600.0, 360.0));
    let Some(Choice::Body(id)) = twin.creature_at(head.round()) else { panic!("there is no body there") };
    let title = format!("Body {id}");

    display.wait_to_read("300x185+0+0", &["paused", "Who lives here"]);
    display.click(head.x, head.y);
    display.wait_to_read("380x720+900+0", &[&title, "Likings", "Senses", "Prediction", "Its life so"]);
    // The ring around the open body is a stroke, and whiter than any ground.
    let around = format!("240x240+{}+{}", head.x.round() - 120.0, head.y.round() - 120.0);
    let white = display.shell(&format!("import -window root -crop {around} png:- | convert - -colorspace Gray -threshold 80% -format '%[fx:mean]' info:"));
    assert!(white.parse::<f32>().unwrap() > 0.002, "{white}");
    // Green ground shows that the shader ran: with none, it would be grey.
    assert!(display.measure("560x560+320+30", "g-b") > 0.05);
    twin.select(Choice::Body(id));
    display.press(&mut harness(twin), ["Brain"]);
    display.wait_to_read("380x720+900+0", &["Policy", "Model"]);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_rule_drawn_in_the_window_changes_the_world() {
    let display = Display::new();
    let _window = display.play("sandbox --pause-at 0");
    display.wait_to_read("380x200+0+0", &["paused"]);
    let mut twin = harness(stage("sandbox", &[]));
    press(&mut twin, "Pause");
    display.press(&mut twin, crate::tabs::MELTING.into_iter().chain(["Step"; 12]).chain(["Worlds", "Save"]));
    display.wait_to_read("500x100+580+0", &["Written to"]);
    let save = display.data.path().join("sandbox-1-tick-12.save");
    let (_, mut world) =
        patchvale::history::Opening::named(save.to_str().unwrap()).unwrap().open(false, default()).unwrap();
    assert_eq!(world.resource::<patchvale::rewrite::Board>().grid().count(|kind| kind == 3), 0);
    assert_eq!(world.digest(), twin.state_mut().digest());
}

#[test]
#[ignore = "needs Xvfb"]
fn each_pane_draws_its_own_world() {
    let display = Display::new();
    let mut twin = harness(stage("hollow", &[]));
    press(&mut twin, "Pause");
    crate::panels::press_all(&mut twin, &["What if", "Fork the world here"]);
    twin.get_by_role_and_label(bevy_egui::egui::accesskit::Role::Button, "What if").click_accesskit();
    twin.run_steps(3);
    twin.state_mut().act(serde_json::json!({ "act": "water", "x": 9, "y": 3, "radius": 2 }), false);
    twin.run_steps(3);
    let _window = display.play(&format!("{} --pause-at 0", twin.state_mut().runner.link("").unwrap()));
    let dug = twin.state().view.screen_from_world(patchvale::engine::Place::centre([9, 3].into()));
    let [other, own] = twin.state().panes().unwrap().map(|pane| (pane.min + dug - 10.0).round());
    display.wait_to_see(&format!("20x20+{}+{}", own.x, own.y), "b-r", 0.15);
    display.wait_to_see(&format!("20x20+{}+{}", other.x, other.y), "g-b", 0.1);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_click_that_wakes_an_idle_window_counts() {
    let display = Display::new();
    let _window = display.play("sandbox --pause-at 20");
    display.wait_to_read("380x70+0+0", &["paused"]);
    let step = harness(stage("sandbox", &[])).get_by_label("Step").rect().center().round();
    // A hand rests on the button, and holds it down for longer than a frame.
    let click = " sleep 3 mousedown 1 sleep 0.1 mouseup 1";
    display.shell(&format!("xdotool mousemove {} {}{}", step.x, step.y, click.repeat(3)));
    display.wait_to_read("380x70+0+0", &["Tick 23"]);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_stroke_and_its_tick_outlast_every_signal() {
    for (signal, status) in [("-TERM", Some(0)), ("-HUP", Some(0)), ("-INT", Some(0)), ("-KILL", None)] {
        let display = Display::new();
        let (mut window, _) = display.play("hollow --pause-at 30");
        display.wait_to_read("300x140+0+0", &["paused"]);
        let rock = harness(stage("hollow", &[])).get_by_label("Rock").rect().center();
        display.click(rock.x, rock.y);
        display.shell("xdotool mousemove 500 170 sleep 1 mousedown 1 sleep 1 mousemove 900 170 sleep 1 mouseup 1 sleep 1");
        assert_eq!(window.signal(signal), status, "{signal}");

        let mut next = Window::open("valley", &display.data.path().join("autosaves"));
        next.continue_the_last();
        assert_eq!(next.stage.snapshot().world.title, "hollow");
        let world = next.saved();
        assert!(world.tick() == 30 && world.acts().len() > 3, "{signal}: {:?}", world.acts());
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn in_an_embedding_app_save_and_picture_write_their_files() {
    let display = Display::new();
    let _app = display.example("embed", &[]);
    display.wait_to_read("300x140+0+0", &["Tick"]);
    let mut twin = harness(stage("valley", &[]));
    display.press(&mut twin, ["Pause", "Worlds", "Save", "Picture"]);
    display.wait_to_read("520x200+560+0", &["png"]);
    let saved = &json_lines(&format!("run {} --ticks 0 --json", display.exported(".save")))[0];
    let plain = json_lines(&format!("run valley --ticks {} --json", saved["tick"]));
    assert_eq!(Some(saved), plain.last());
    assert_eq!(display.shell(&format!("identify -format %wx%h {}", display.exported(".png"))), "1280x720");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_smoke_examples_brush_shows_on_its_overlay_and_its_save_reopens_there() {
    const UNDER_THE_BRUSH: &str = "4x4+1000+120";
    let display = Display::new();
    let app = display.example("smoke", &[]);
    display.wait_to_read("300x120+980+520", &["smoke", "thickness"]);
    let mut twin = harness(crate::runner::smoky(&[]).1.into());
    display.press(&mut twin, ["Pause", "Worlds", "Smoke"]);
    assert!(display.measure(UNDER_THE_BRUSH, "r") < 0.5);
    display.click(1002.0, 122.0);
    display.wait_to_see(UNDER_THE_BRUSH, "r", 0.8);
    display.press(&mut twin, ["Save"]);
    display.wait_to_read("520x200+560+0", &["Written to"]);
    drop(app);

    let _app = display.example("smoke", &[&display.exported(".save")]);
    display.wait_to_read("300x140+0+0", &["paused"]);
    display.press(&mut harness(crate::runner::smoky(&[]).1.into()), ["Worlds"]);
    display.wait_to_see(UNDER_THE_BRUSH, "r", 0.8);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_game_example_draws_the_valley_only_in_its_viewport_and_under_its_own_sprite() {
    let display = Display::new();
    let _app = display.example("game", &[]);
    display.wait_to_see("250x400+560+90", "g-b", 0.05);
    // The sprite has a pipeline of its own, so it can appear a few frames after the ground.
    display.wait_to_see("4x4+438+288", "b", 0.95);
    assert!(display.measure("300x600+900+60", "abs(g-b)") < 0.02);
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

#[test]
#[ignore = "needs Xvfb"]
fn playing_without_a_library_names_it() {
    let display = Display::new();
    let needed = [("libX11", 6), ("libX11-xcb", 1), ("libXcursor", 1), ("libXi", 6), ("libxkbcommon-x11", 0)];
    for (library, version) in needed {
        // In a namespace of its own, the library's file is empty.
        let hide = format!(
            "mount --bind /dev/null /usr/lib/*-linux-gnu/{library}.so.{version} && exec timeout 60 \"$0\" hollow"
        );
        let mut play = display.command("unshare");
        play.args(["--map-root-user", "--mount", "sh", "-c", &hide, env!("CARGO_BIN_EXE_patchvale")]);
        let Output { status, stderr, .. } = play.output().unwrap();
        assert_says(String::from_utf8(stderr).unwrap(), &[&format!("the library {library} is missing")]);
        assert_eq!(status.code(), Some(1));
    }
}
