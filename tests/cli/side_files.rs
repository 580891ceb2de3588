//! The files that go with a game: strategies, counts and boards.

use crate::Lab;

#[test]
fn counts_boards_and_strategies() {
    let lab = Lab::new();
    lab.write("counts", "Run 7\nA;B;X;Y;Count;Remarks\n0;0;0;0;5;fine\n0;0;1;1;2;\n");
    assert_eq!(
        lab.json("pvalue chsh --counts counts")["p"],
        lab.json("pvalue chsh --wins 5 --rounds 7")["p"]
    );
    lab.write("counts", "x,y,a,b\n0,0,0,0\n1,1,0,0\n");
    lab.refuses("pvalue chsh --counts counts", "no column called count");
    lab.write("board", "The board\r\nh,t\r\nT,H\r\n");
    assert_eq!(lab.json("chessboard decode --board board")["square"], 3);
    lab.write("board", "HT\nTX\n");
    lab.refuses("chessboard decode --board board", "line 2, coin 2");
    lab.write("strategy", "0,1,2\n1,2,0\n");
    assert_eq!(
        lab.json("eval magic-square --strategy strategy"),
        lab.json("eval magic-square --strategy @/examples/student.txt")
    );
    lab.write("strategy", "[[0, 1, 4], [1, 2, 0]]");
    lab.refuses("eval magic-square --strategy strategy", "player 0, question 2");
}

#[test]
fn questions_that_were_drawn_otherwise_get_a_warning() {
    let lab = Lab::new();
    let skewed = lab.run("pvalue chsh --counts @/tests/faults/counts-skewed.csv");
    assert!(skewed.contains("warning: the questions were not drawn uniformly"), "{skewed}");
    assert!(skewed.contains("[1, 1] came up in 3 of 303 rounds"), "{skewed}");
    assert!(lab.json("pvalue chsh --counts @/examples/counts.csv")["notes"].is_null());

    lab.write("counts", "x,y,a,b,count\n0,0,0,0,81\n0,1,0,0,9\n1,0,0,0,9\n1,1,0,0,1\n");
    assert!(lab.json("pvalue chsh:bias=0.9 --counts counts")["notes"].is_null());
    assert!(lab.json("pvalue chsh --counts counts")["notes"].is_array());
}

#[test]
fn parameters_that_do_less_than_they_seem_to_get_a_remark() {
    let lab = Lab::new();
    for (game, remark) in [
        ("chsh:tilt=1 --repeat 2", "two negative weights make a positive one"),
        ("chsh:bias=0.9,p=0.5,q=0.5", "bias has no effect"),
        ("chsh:bias=0.9,p=0.5", "second player only"),
        ("random:range=5", "range has no effect"),
        ("hats:graph=K2,rule=pass,k=1", "k has no effect"),
        ("hats:graph=K2,rule=any,k=2", "rule=any has no effect"),
    ] {
        assert!(lab.run(&format!("solve {game}")).contains(remark), "{game}");
    }
    lab.write("payoffs", r#"{"questions": [1], "answers": [2], "terms": [[[0], [0], 3]]}"#);
    assert!(lab.run("solve payoffs --repeat 2").contains("an expected product"));
    assert!(lab.json("solve chsh:bias=0.9 --repeat 2")["notes"].is_null());
    lab.refuses("pvalue chsh --wins 1 --rounds 2 --rate 0.9", "--rate");
    lab.refuses("pvalue chsh --target-p 0.1 --rounds 9", "--rounds");
}
