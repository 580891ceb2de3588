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
