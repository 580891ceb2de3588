//! Input past a limit is refused before the work or the memory that it would take.

use crate::Lab;

#[test]
fn oversized_games_and_requests_are_refused() {
    let lab = Lab::new();
    let header = "{'descr': '<f8', 'fortran_order': False, 'shape': (1000, 1000, 1000, 1000), }\n";
    lab.write(
        "huge.npy",
        [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()]
            .concat(),
    );
    lab.write(
        "huge.json",
        r#"{"questions": [1000000, 1000000], "answers": [2, 2], "win": "a == b"}"#,
    );
    lab.write(
        "deep.json",
        format!(
            r#"{{"questions": [2], "answers": [2], "win": "{}a{}"}}"#,
            "(".repeat(100_000),
            ")".repeat(100_000)
        ),
    );
    lab.write("lists.json", format!(r#"{{"coefficients": {}}}"#, "[".repeat(100_000)));
    lab.write("lists.toml", format!("coefficients = {}", "[".repeat(100_000)));
    lab.write("lists.yaml", format!("bra: {}", "[".repeat(100_000)));
    lab.write("lists.txt", "[".repeat(100_000));
    lab.write("far.csv", "x,y,a,b,weight\n0,0,0,0,1\n999999999999,0,0,0,1\n");
    lab.write(
        "plan.toml",
        "[[job]]\nverb = 'solve'\ngame = 'random:seed={s}'\ngrid = { s = { from = 0, to = 1e12 } }",
    );
    for line in [
        "solve chsh --repeat 50",
        "solve huge.npy",
        "solve huge.json",
        "solve deep.json",
        "solve lists.json",
        "solve lists.yaml",
        "solve far.csv",
        "solve hats:graph=K40,colors=40",
        "solve random:questions=16777216,answers=16777216",
        "census hats:graph=K5,colors=5",
        "census chsh --repeat 4",
        "census chessboard",
        "matrix hats",
        "facet chsh --repeat 3",
        "sweep plan.toml --out out",
    ] {
        lab.refuses(line, "limit");
    }
    lab.refuses("solve lists.toml", "line 1");
    lab.refuses("solve lists.txt", "nested too deeply");
}

#[test]
fn slips_get_a_suggestion() {
    let lab = Lab::new();
    lab.refuses("solve magic-sqare", "did you mean 'magic-square'");
    lab.refuses("solve hats:grpah=C5", "did you mean 'graph'");
    lab.refuses("census hats --family afine", "did you mean 'affine'");
    lab.refuses("solve hats --repeat 2", "for nonlocal games");
    lab.refuses("matrix hats:graph=K3", "bipartite");
}

#[test]
fn every_verb_has_an_example() {
    let lab = Lab::new();
    let help = lab.run("--help");
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let verbs: Vec<&str> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|verb| *verb != "help")
        .collect();
    assert!(verbs.len() > 15);
    verbs.iter().for_each(|verb| {
        assert!(
            lab.run(&format!("{verb} --help")).contains(&format!("nocomm {verb}"))
                && lab.run(&format!("{verb} -h")).contains("Example"),
            "{verb}"
        )
    });
}
