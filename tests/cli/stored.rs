//! What earlier releases stored still opens. The files in `tests/stored` are never rewritten.

use std::path::Path;

use crate::{Lab, column};

fn lab() -> Lab {
    let lab = Lab::new();
    lab.copy(Path::new("tests/stored"), ".");
    lab
}

#[test]
fn exported_games_and_strategies() {
    let lab = lab();
    for file in ["game.json", "game.csv", "game.npz", "game.mat", "game.npy"] {
        assert_eq!(
            lab.json(&format!("eval {file} --strategy solution.json"))["value"],
            "15/16",
            "{file}"
        );
    }
    assert_eq!(lab.json("solve wide.npz")["value"], "18014398509481985");
    assert_eq!(lab.json("eval hats:g6=Bw,colors=3 --strategy hat-table.json")["value"], "1");
}

#[test]
fn a_finished_sweep_is_not_run_again() {
    let lab = lab();
    let before = lab.read("sweep/results.csv");
    assert_eq!(lab.json("sweep plan.toml --out sweep")["computed"], 0);
    assert_eq!(lab.read("sweep/results.csv"), before);
    assert_eq!(lab.run("merge sweep-shards"), before);
}

#[test]
fn shards_of_long_runs_merge() {
    let lab = lab();
    assert!(lab.run("merge solve-shards").starts_with("{\"value\":\"15/16\""));
    assert_eq!(column(&lab.run("merge hats-shards"), "value").last().unwrap(), "8/9");
    assert_eq!(column(&lab.run("merge chessboard-shards"), "count").last().unwrap(), "1296");
    assert_eq!(lab.run("merge matrix-shards"), lab.run("matrix chsh"));
}
