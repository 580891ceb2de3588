//! Sweeps, with real processes and real kills.

use std::process::Stdio;
use std::time::Duration;

use crate::{BINARY, Lab, column};

const MIXED: &str = r#"
[[job]]
verb = "solve"
game = "random:questions=9,answers=3,seed={s}"
count = true
grid = { s = { from = 1, to = 1500 } }

[[job]]
verb = "census"
game = "cglmp:d={d}"
grid = { d = [1, 2, 3] }

[[job]]
verb = "matrix"
game = "chsh:bias={b}"
rounds = 50
grid = { b = { from = "1/3", to = 1, step = "1/3" } }
"#;

fn reference() -> (Lab, String) {
    let lab = Lab::new();
    lab.write("plan.toml", MIXED);
    lab.run("sweep plan.toml --out whole");
    let results = lab.read("whole/results.csv");
    (lab, results)
}

#[test]
fn kills_and_torn_lines_lose_nothing() {
    let (lab, results) = reference();
    assert_eq!(column(&results, "status")[1500..].join(" "), "failed ok ok ok ok ok");
    let size = || lab.path("out/journal.log").metadata().map_or(0, |found| found.len());
    for _ in 0..6 {
        let (mut child, before) = (
            lab.command("sweep plan.toml --out out").stdout(Stdio::null()).spawn().unwrap(),
            size(),
        );
        while size() < before + 10_000 && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(200));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let journal =
        lab.read("out/journal.log").replacen("\"proved\":\"true\"", "\"proved\":\"ture\"", 1);
    lab.write("out/journal.log", &journal[..journal.len() - 17]);
    let whole_lines = journal[..journal.len() - 17].matches('\n').count() as u64 - 1;
    assert_eq!(lab.json("sweep plan.toml --out out")["computed"], 1506 - whole_lines + 1);
    assert_eq!(lab.read("out/results.csv"), results);
    assert_eq!(lab.json("sweep plan.toml --out out")["computed"], 0);
    std::fs::remove_dir_all(lab.path("out/files")).unwrap();
    assert_eq!(lab.json("sweep plan.toml --out out")["computed"], 5);
}

#[cfg(unix)]
#[test]
fn a_full_disk_loses_nothing() {
    let (lab, results) = reference();
    let limited = "trap '' XFSZ; ulimit -f 100; exec \"$0\" sweep plan.toml --out out";
    let output = std::process::Command::new("sh")
        .args(["-c", limited, BINARY])
        .current_dir(lab.path(""))
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("journal.log")
    );
    assert!(!lab.path("out/results.csv").exists());
    assert!(lab.json("sweep plan.toml --out out")["computed"].as_u64().unwrap() < 1400);
    assert_eq!(lab.read("out/results.csv"), results);
}

#[test]
fn two_processes_share_a_folder() {
    let (lab, results) = reference();
    let children = [(); 2].map(|()| {
        lab.command("sweep plan.toml --out out --json -q").stdout(Stdio::piped()).spawn().unwrap()
    });
    let tallies = children.map(|child| {
        serde_json::from_slice::<serde_json::Value>(&child.wait_with_output().unwrap().stdout)
            .unwrap()
    });
    assert_eq!(tallies.iter().map(|tally| tally["computed"].as_u64().unwrap()).sum::<u64>(), 1506);
    assert_eq!(lab.read("out/results.csv"), results);
}

#[test]
fn shards_merge_into_the_unsplit_bytes() {
    let (lab, results) = reference();
    (0..3).for_each(|index| {
        drop(lab.run(&format!("sweep plan.toml --out s{index} --shard {index}/3")))
    });
    assert_eq!(lab.run("merge s2 s0 s1"), results);
    lab.refuses("merge s0 s2 -o m.csv", "shard 1/3 is missing");
    lab.refuses("merge s0 s1 s2 s1 -o m.csv", "shard 1/3 is repeated");
    lab.write("other.toml", MIXED.replace("rounds = 50", "rounds = 51"));
    lab.run("sweep other.toml --out other --shard 1/3");
    lab.refuses("merge other s0 s2 -o m.csv", "in other is foreign");
    assert!(!lab.path("m.csv").exists());
}

#[test]
fn a_changed_plan_reuses_what_applies_and_a_changed_file_does_not() {
    let lab = Lab::new();
    let game = |weight: i32| {
        format!(r#"{{"questions": [1], "answers": [1], "terms": [[[0], [0], {weight}]]}}"#)
    };
    lab.write("=1+1.json", game(-1));
    lab.write("<b>.json", game(2));
    lab.write("plan.toml", "[[job]]\nverb = 'solve'\ngame = '*.json'\n");
    lab.run("sweep plan.toml --out out");
    assert_eq!(column(&lab.read("out/results.csv"), "game"), ["<b>.json", "'=1+1.json"]);
    assert!(!lab.read("out/report.html").contains("<b>"));
    lab.write("<b>.json", game(3));
    lab.write(
        "plan.toml",
        "[[job]]\nverb = 'solve'\ngame = 'chsh'\n[[job]]\nverb = 'solve'\ngame = '*.json'\n",
    );
    assert_eq!(lab.json("sweep plan.toml --out out")["computed"], 2);
    assert_eq!(column(&lab.read("out/results.csv"), "value"), ["3/4", "3", "-1"]);
}

#[test]
fn a_time_out_is_a_row_and_runs_again_with_more_time() {
    let lab = Lab::new();
    lab.write("plan.toml", "[[job]]\nverb = 'solve'\ngame = 'chsh'\nrepeat = '{k}'\ntime-limit = 0\ngrid = { k = [3] }\n");
    assert_eq!(lab.json("sweep plan.toml --out out")["timeout"], 1);
    assert_eq!(lab.json("sweep plan.toml --out out")["computed"], 0);
    assert_eq!(lab.json("sweep plan.toml --out out --time-limit 600")["ok"], 1);
    assert_eq!(column(&lab.read("out/results.csv"), "value"), ["31/64"]);
}

#[test]
fn the_whole_plan_is_checked_first() {
    let lab = Lab::new();
    for (job, cause) in [
        ("verb = 'slove'\ngame = 'chsh'", "did you mean 'solve'"),
        ("verb = 'solve'\ngame = 'chhs'", "did you mean 'chsh'"),
        ("verb = 'solve'\ngame = 'chsh:bais=1'", "did you mean 'bias'"),
        ("verb = 'solve'\ngame = 'chsh'\ncuont = true", "did you mean 'count'"),
        ("verb = 'solve'\ngame = 'chsh:d={e}'\ngrid = { d = [2] }", "'e'"),
        ("verb = 'solve'\ngame = 'chsh'\ngrid = { d = [2] }", "{d}"),
        ("verb = 'solve'\ngame = 'missing.json'", "missing.json"),
        (
            "verb = 'eval'\ngame = 'chsh'\nstrategy = 'best'\nrounds = '{n}'\ngrid = { n = [5, 'many'] }",
            "'many'",
        ),
    ] {
        lab.write("plan.toml", format!("[[job]]\nverb = 'solve'\ngame = 'chsh'\n[[job]]\n{job}"));
        lab.refuses("sweep plan.toml --out out", cause);
        lab.refuses("sweep plan.toml --dry-run", "plan.toml: job 2");
        assert!(!lab.path("out").exists());
    }
}

#[test]
fn a_missing_template_is_named() {
    let lab = Lab::new();
    lab.write("plan.toml", "[[job]]\nverb = 'solve'\ngame = 'gone.txt'\ngrid = { alpha = [1] }");
    lab.refuses("sweep plan.toml --out out", "cannot read gone.txt");
}
