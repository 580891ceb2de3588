//! Sweeps of the verbs that add columns, and of options that name files.

use super::{Lab, column, table};

const PLAN: &str = "
[[job]]
verb = 'facet'
game = 'chained:n={n}'
grid = { n = [2, 3] }
[[job]]
verb = 'no-signalling'
game = 'chsh'
[[job]]
verb = 'pvalue'
game = 'chsh'
wins = '{w}'
rounds = 245
grid = { w = [196, 245] }
[[job]]
verb = 'hat-number'
game = 'hats:graph=K{n}'
grid = { n = [2, 3] }
";

#[test]
fn every_verb_fills_its_own_columns() {
    let lab = Lab::new();
    lab.write("plan.toml", PLAN);
    assert_eq!(lab.json("sweep plan.toml --out out")["ok"], 7);
    let csv = lab.read("out/results.csv");
    assert_eq!(column(&csv, "facet")[..3], ["true", "false", ""]);
    assert_eq!(column(&csv, "polytope_dimension")[..2], ["8", "15"]);
    assert!((column(&csv, "value")[2].parse::<f64>().unwrap() - 1.0).abs() < 1e-6);
    assert_eq!(
        column(&csv, "p")[3],
        lab.json("pvalue chsh --wins 196 --rounds 245")["p"].to_string()
    );
    assert!(column(&csv, "p")[4].ends_with("e-31"));
    assert_eq!(column(&csv, "upper")[5..], ["2", "3"]);
    assert_eq!(lab.read("out/report.html").matches("<svg").count(), 3);

    for shard in 0..2 {
        lab.run(&format!("sweep plan.toml --out parts --shard {shard}/2"));
    }
    assert_eq!(lab.run("merge parts"), csv);
}

#[test]
fn a_grid_keeps_its_name_where_a_verb_has_the_same() {
    let lab = Lab::new();
    let job = "game = 'chsh:p={p}'\ngrid = { p = [0.5, 0.9] }";
    lab.write("plan.toml", format!("[[job]]\nverb = 'solve'\n{job}"));
    lab.run("sweep plan.toml --out out");
    assert_eq!(table(&lab.read("out/results.csv"))[0].last().unwrap(), "message");

    lab.write("plan.toml", format!("[[job]]\nverb = 'pvalue'\nwins = 1\nrounds = 1\n{job}"));
    lab.run("sweep plan.toml --out out");
    let csv = lab.read("out/results.csv");
    assert_eq!(column(&csv, "p"), ["0.5", "0.9"]);
    assert!((column(&csv, "pvalue_p")[1].parse::<f64>().unwrap() - 0.95).abs() < 1e-9);
    lab.run("heatmap out/results.csv --value pvalue_p --lines -o p.svg");
    assert!(lab.read("p.svg").contains("pvalue_p"));
}

#[test]
fn a_task_runs_again_when_a_file_in_its_options_changes() {
    let lab = Lab::new();
    let solver_plan = |method| {
        lab.json(&format!("solve random:questions=6 --explain --method {method}"))["plan"]
            .to_string()
    };
    lab.copy("examples".as_ref(), "in");
    lab.write("in/how.json", solver_plan("enumeration"));
    lab.write(
        "in/plan.toml",
        "[[job]]\nverb = 'pvalue'\ngame = 'chsh'\ncounts = 'counts.csv'
[[job]]\nverb = 'solve'\ngame = 'random:questions=6'\nplan = 'how.json'",
    );
    let sweep = || lab.json("sweep in/plan.toml --out out");
    assert_eq!(sweep()["ok"], 2);
    assert_eq!(sweep()["computed"], 0);
    lab.write("in/how.json", solver_plan("suffixes"));
    assert_eq!(sweep()["computed"], 1);
    lab.write("in/counts.csv", "x,y,a,b,count\n0,0,0,0,7\n");
    assert_eq!(sweep()["computed"], 1);
    assert_eq!(column(&lab.read("out/results.csv"), "rounds"), ["7", ""]);
}

#[test]
fn an_unsettled_answer_is_a_time_out() {
    let lab = Lab::new();
    lab.write(
        "plan.toml",
        "[[job]]\nverb = 'hat-number'\ngame = 'hats:graph=C4'
[[job]]\nverb = 'facet'\ngame = 'chained:n=8'
[[job]]\nverb = 'pvalue'\ngame = 'chsh'\nrepeat = 3\ntarget-p = 0.01",
    );
    lab.run("sweep plan.toml --out out --time-limit 0");
    assert_eq!(column(&lab.read("out/results.csv"), "status"), ["timeout"; 3]);
    assert_eq!(lab.json("sweep plan.toml --out out --time-limit 600")["ok"], 3);
}

#[test]
fn options_that_do_not_go_together_are_refused_before_any_work() {
    let lab = Lab::new();
    for (job, cause) in [
        ("verb = 'pvalue'\nwins = 3", "wins and rounds"),
        ("verb = 'pvalue'\ncounts = 'none.csv'", "none.csv"),
        ("verb = 'eval'", "needs a strategy"),
        ("verb = 'facet'\ncount = true", "'count'"),
    ] {
        lab.write("plan.toml", format!("[[job]]\ngame = 'chsh'\n{job}"));
        lab.refuses("sweep plan.toml --out out", cause);
    }
}
