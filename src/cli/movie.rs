//! The files of `--movie`: a GIF, or numbered PNGs. A thread of their own draws and writes them.

use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::JoinHandle;

use bevy::math::Vec2;

use super::console::say;
use super::logs::Log;
use super::options::whole;
use crate::engine::Simulation;
use crate::engine::files::{GrowingFile, write_whole};
use crate::picture::{Clip, Still, png};

/// The room that a picture has to fit in, from `--size`.
#[derive(Clone, Copy)]
pub(super) struct Size(pub Vec2);

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let [width, height] = [width, height].map(|side| whole::<u16>(16..=8192)(side.trim()).ok());
        let size = width.zip(height).map(|(width, height)| Self(Vec2::new(width.into(), height.into())));
        size.ok_or("it must be the longer side, or WIDTHxHEIGHT, in pixels from 16 to 8192")
    }
}

/// Where a movie goes.
#[derive(Clone)]
pub(super) enum MovieName {
    Gif(PathBuf),
    Numbered(NumberedName),
}

/// A path with a frame's number in its file's name.
#[derive(Clone)]
pub(super) struct NumberedName {
    /// It has the name of frame 0.
    pub first: PathBuf,
    around: [String; 2],
    digits: usize,
}

impl NumberedName {
    fn of(&self, frame: u64) -> PathBuf {
        self.first.with_file_name(format!("{}{frame:02$}{}", self.around[0], self.around[1], self.digits))
    }

    /// Whether a file's name is that of some frame.
    pub fn covers(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let number = name.strip_prefix(&self.around[0]).and_then(|rest| rest.strip_suffix(&self.around[1]));
        number
            .and_then(|it| it.parse().ok())
            .is_some_and(|frame| self.of(frame).file_name() == path.file_name())
    }
}

impl FromStr for MovieName {
    type Err = &'static str;

    /// A PNG's name may say where the number goes as ffmpeg's do, with `%d` or `%04d`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let path = PathBuf::from(text);
        let [stem, extension] =
            [path.file_stem(), path.extension()].map(|it| it.unwrap_or_default().to_string_lossy());
        match &extension.to_lowercase()[..] {
            "gif" => return Ok(Self::Gif(path)),
            "png" => {}
            _ => {
                return Err(
                    "it must end in .gif, or in .png for numbered frames, which ffmpeg turns into other formats",
                );
            }
        }
        let marked = stem.split_once('%').and_then(|(before, rest)| {
            let (digits, after) = rest.split_once('d')?;
            Some((before.to_owned(), format!("0{digits}").parse().ok().filter(|&digits| digits < 20)?, after))
        });
        let (before, digits, after) = marked.unwrap_or((format!("{stem}-"), 5, ""));
        let name =
            NumberedName { around: [before, format!("{after}.{extension}")], digits, first: path.clone() };
        Ok(Self::Numbered(NumberedName { first: name.of(0), ..name }))
    }
}

pub(super) struct Movie {
    room: Vec2,
    /// Until the thread has ended.
    work: Option<(SyncSender<Still>, JoinHandle<io::Result<()>>)>,
}

impl Movie {
    pub fn begin(name: MovieName, size: Option<Size>) -> Self {
        let (stills, waiting) = sync_channel(2);
        let thread = std::thread::spawn(move || match name {
            MovieName::Gif(path) => write_gif(&path, &waiting),
            MovieName::Numbered(name) => write_frames(&name, &waiting),
        });
        Self { room: size.map_or(Vec2::splat(640.0), |size| size.0), work: Some((stills, thread)) }
    }

    fn end(&mut self) -> io::Result<()> {
        let Some((stills, thread)) = self.work.take() else { return Ok(()) };
        drop(stills);
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

fn write_gif(path: &Path, stills: &Receiver<Still>) -> io::Result<()> {
    let Ok(first) = stills.recv() else { return Ok(()) };
    let mut clip = Clip::begin(GrowingFile::create(path)?, &first.draw())?;
    stills.iter().try_for_each(|still| clip.add(&still.draw()))?;
    clip.finish()?.finish()
}

fn write_frames(name: &NumberedName, stills: &Receiver<Still>) -> io::Result<()> {
    let mut next = 0;
    for still in stills {
        write_whole(&name.of(next), &png(&still.draw()))?;
        next += 1;
    }
    if name.of(next).exists() {
        say(format!("{} and the frames after it are not from this run.", name.of(next).display()));
    }
    Ok(())
}

impl Log for Movie {
    fn report(&mut self, world: &Simulation) -> io::Result<()> {
        let still = Still::of_whole_world(world.world(), self.room, true);
        if self.work.as_ref().is_some_and(|(stills, _)| stills.send(still).is_ok()) {
            Ok(())
        } else {
            self.end()
        }
    }

    fn finish(mut self: Box<Self>, _: &Simulation) -> io::Result<()> {
        self.end()
    }
}
