//! A graph file is read as the graph that it holds, or refused.

use crate::Lab;

#[test]
fn edge_lists_as_people_type_them() {
    let lab = Lab::new();
    let sees = |text: &str| {
        lab.write("edges", text);
        lab.json("show hats:file=edges")["sees"].to_string()
    };
    for text in [
        "0 1\n1 2\n",
        "My graph of three\nsource,target\r\n1,2\r\n2,3\r\n",
        "0-1, 1-2",
        "edges = [(0, 1), (1, 2)]",
        "ann -- bo\nbo -- cy # two edges",
        "0 1 {}\n1 2 {}",
        ">>graph6<<Bg\n",
    ] {
        assert_eq!(sees(text), "[[1],[0,2],[1]]", "{text}");
    }
    assert_eq!(sees("0 -> 1\n2"), "[[1],[],[]]");
    lab.write("edges", "0 1\n1 2 3\n");
    lab.refuses("show hats:file=edges", "edges: line 2");
}

#[test]
fn files_from_other_programs_give_the_right_value_or_are_refused() {
    let lab = Lab::new();
    let solve = |file: &str| format!("solve hats:file=@/tests/faults/{file},colors=3");
    for (file, value) in [
        ("triangle-indented.json", "1"),
        ("square-networkx.txt", "1"),
        ("triangle-letters.txt", "1"),
        ("path-with-order.txt", "8/9"),
        ("cycle-left-arrows.txt", "7/9"),
        ("triangle.col", "1"),
    ] {
        assert_eq!(lab.json(&format!("{} --time-limit 2", solve(file)))["value"], value, "{file}");
    }
    lab.refuses(&solve("paw.graphml"), "paw.graphml: line 1: this is GraphML");
    lab.refuses(&solve("path-with-size-line.txt"), "line 1: '3 2' could be an edge");
}

#[test]
fn every_verb_shows_what_was_read() {
    let lab = Lab::new();
    lab.write("edges", "Two good friends\nann -- bo\n");
    for verb in ["show", "solve", "census", "eval --strategy sum", "pvalue --wins 1 --rounds 2"] {
        let shown = lab.shown(&format!("{verb} hats:file=edges,colors=2"));
        assert!(
            shown.contains("edges: read 2 players (ann, bo) and 1 edge (ann -- bo)"),
            "{shown}"
        );
        assert!(shown.contains("line 1 was skipped as a title: 'Two good friends'"), "{shown}");
    }
}
