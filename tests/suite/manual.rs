//! The commands, files and links in the README and in `docs/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use patchvale::engine::Crew;
use patchvale::history::Opening;
use tempfile::TempDir;

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.extension() == Some("md".as_ref())).chain(["README.md".into()]);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

/// Each block of code in one language, with the text that leads up to it.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<(&'a str, &'a str)> {
    let parts: Vec<_> = page.split("```").collect();
    let block =
        |&[before, code]: &[&'a str; 2]| Some((before, code.strip_prefix(language)?.strip_prefix('\n')?));
    parts.as_chunks().0.iter().filter_map(block).collect()
}

/// A folder with the examples, the files of the studies, and each file that a page says to write.
fn folder_for(page: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(fs::canonicalize("examples").unwrap(), folder.path().join("examples"))
        .unwrap();
    for file in fs::read_dir("examples/studies").unwrap().flatten() {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    for (before, text) in blocks(page, "toml") {
        if let Some((_, name)) = before.trim_end().strip_suffix(".toml`:").and_then(|it| it.rsplit_once('`'))
        {
            fs::write(folder.path().join(format!("{name}.toml")), text).unwrap();
        }
    }
    folder
}

/// Whether a line succeeds in a shell with no display, and all that it prints.
fn shell(line: &str, folder: &TempDir) -> (bool, String) {
    let script =
        format!("patchvale() {{ '{}' \"$@\"; }}; exec 2>&1; {line}", env!("CARGO_BIN_EXE_patchvale"));
    let mut command = Command::new("sh");
    let output = command.args(["-c", &script]).current_dir(folder).env_remove("DISPLAY").output().unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap())
}

/// A `console` block holds commands after a `$`, and all that each of them prints.
#[test]
fn commands_print_what_the_manual_shows() {
    let mut commands = 0;
    for (path, page) in pages() {
        let folder = folder_for(&page);
        for step in blocks(&page, "console").iter().flat_map(|(_, block)| block[2..].split("\n$ ")) {
            let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
            let (succeeded, printed) = shell(command, &folder);
            assert_eq!((succeeded, printed.trim_end()), (true, expected.trim_end()), "{path:?}: {command}");
            commands += 1;
        }
    }
    assert!(commands >= 15, "only {commands} were found");
}

/// Long runs are cut short, and a command that plays must get as far as its window.
#[test]
#[cfg(target_os = "linux")]
fn commands_that_the_manual_shows_without_output_work() {
    let mut commands = 0;
    for (path, page) in pages() {
        let folder = folder_for(&page);
        if page.contains("patchvale genome my.save") {
            assert!(shell("patchvale run valley --ticks 100 --save my.save", &folder).0);
        }
        let lines = blocks(&page, "sh").into_iter().flat_map(|(_, block)| block.lines());
        for line in lines.filter(|line| line.starts_with("patchvale") && !line.contains("'LINK'")) {
            let mut words: Vec<_> = line.split_whitespace().take_while(|&word| word != "#").collect();
            if let Some(place) = words.iter().position(|&word| word == "--ticks") {
                words[place + 1] = "200";
            } else if ["why", "duel"].contains(&words[1]) {
                words.push("--seeds 2 --ticks 10");
            }
            let (succeeded, printed) = shell(&words.join(" "), &folder);
            assert!(succeeded || printed.contains("cannot open a window"), "{path:?}: {line}\n{printed}");
            commands += 1;
        }
    }
    assert!(commands >= 15, "only {commands} were found");
}

#[test]
fn whole_scenes_rule_sets_and_lessons_in_the_manual_open() {
    let mut files = 0;
    for (path, page) in pages() {
        let is_whole = |text: &str| text.starts_with("format =") || text.starts_with("extends =");
        for (_, text) in blocks(&page, "toml").into_iter().filter(|(_, text)| is_whole(text)) {
            let opened = Opening::of_file("it", text.as_bytes()).and_then(|it| it.open(false, Crew::new(1)));
            opened.unwrap_or_else(|error| panic!("{path:?}: {error}")).1.run(5);
            files += 1;
        }
    }
    assert!(files >= 4, "only {files} were found");
}

#[test]
fn every_link_in_the_manual_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let kept = |letter: &char| letter.is_alphanumeric() || " -_".contains(*letter);
        heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .chars()
            .filter(kept)
            .collect::<String>()
            .replace(' ', "-")
    };
    for (path, page) in pages() {
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { path.clone() } else { path.with_file_name("").join(Path::new(file)) };
            let has_heading =
                |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            assert!(target.exists(), "{path:?}: {link}");
            assert!(
                heading.is_empty() || fs::read_to_string(target).is_ok_and(has_heading),
                "{path:?}: {link}"
            );
        }
    }
}
