//! Runs every `console` block of the manual. Each line shown as output must appear, in order;
//! `…` ends a line that is shown only in part.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use crate::{BINARY, Lab, root};

#[test]
fn the_commands_in_the_manual_do_what_it_shows() {
    let pages = root().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut commands = 0;
    for page in pages.filter(|page| page.is_file()).chain([root().join("README.md")]) {
        let (lab, text) = (Lab::new(), std::fs::read_to_string(&page).unwrap());
        lab.copy(Path::new("examples"), "examples");
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let command = example.lines().next().unwrap();
            let output = Command::new("sh")
                .args(["-c", command])
                .env("PATH", &path)
                .current_dir(lab.path(""))
                .output()
                .unwrap();
            let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert_eq!(
                output.status.success(),
                !example.contains("\nerror:"),
                "{}: {command}\n{printed}",
                page.display()
            );
            let mut lines = printed.lines();
            for shown in example.lines().skip(1) {
                let found = lines.any(|line| {
                    shown.strip_suffix('…').map_or(line == shown, |start| line.starts_with(start))
                });
                assert!(
                    found,
                    "{}: {command} does not print {shown:?}:\n{printed}",
                    page.display()
                );
            }
            commands += 1;
        }
    }
    assert!(commands > 30);
}
