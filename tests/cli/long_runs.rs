//! One solve, census or matrix: in shards, and killed on the way.

use std::process::Stdio;
use std::time::Duration;

use crate::Lab;

#[test]
fn merged_shards_equal_the_unsplit_run() {
    for line in [
        "solve random:kind=correlator,questions=46 --count --json",
        "solve random:players=3,questions=9 --json",
        "solve hats --count --json",
        "census chsh --repeat 3",
        "census hats --family affine",
        "census hats:graph=K3",
        "matrix magic-square --rounds 100 --draws independent",
        "matrix chsh --above 0.5",
    ] {
        let lab = Lab::new();
        (0..5).for_each(|index| {
            drop(lab.run(&format!("{line} --out part{} --shard {index}/5", index % 2)))
        });
        assert_eq!(lab.run("merge part0 part1"), lab.run(line), "{line}");
    }
}

#[test]
fn a_killed_run_goes_on_from_its_checkpoint() {
    for line in [
        "solve random:kind=correlator,questions=54 --json",
        "matrix magic-square --rounds 3000000 --draws independent",
    ] {
        let lab = Lab::new();
        let records = || {
            std::fs::read_to_string(lab.path("saved/journal.log"))
                .map_or(0, |text| text.lines().count())
        };
        let mut child = lab
            .command(&format!("{line} -q --checkpoint saved --threads 1"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        while records() < 2 && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(lab.run(&format!("{line} --checkpoint saved")), lab.run(line), "{line}");
        let journal = lab.read("saved/journal.log");
        let keys: std::collections::BTreeSet<_> =
            journal.lines().map(|record| record.split(' ').nth(1)).collect();
        assert!(
            line.starts_with("matrix") || keys.len() == records(),
            "some part was computed twice"
        );
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_gives_the_best_so_far() {
    let lab = Lab::new();
    let child = lab
        .command("solve random:kind=correlator,questions=150 --json --checkpoint saved")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    while !lab.path("saved/journal.log").exists() {
        std::thread::sleep(Duration::from_millis(5));
    }
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success()
            && String::from_utf8_lossy(&output.stdout).contains("\"proved\":false")
    );
}
