//! The files that go with a game: strategies, counts and boards.

use crate::Lab;

#[test]
fn counts_boards_and_strategies() {
    let lab = Lab::new();
    lab.write("counts", "Run 7\nA;B;X;Y;Count;Remarks\n0;0;0;0;5;fine\n0;0;1;1;2;\n");
    assert_eq!(
        lab.json("pvalue chsh --counts counts"),
        lab.json("pvalue chsh --wins 5 --rounds 7")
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
