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
fn labels_say_whose_table_is_whose() {
    let lab = Lab::new();
    let faults = "--strategy @/tests/faults";
    assert_eq!(lab.json(&format!("eval hats {faults}/hats-lines-out-of-order.txt"))["value"], "1");
    let other_key = format!("eval hats:graph=K2,colors=2 {faults}/strategy-other-key.json");
    assert_eq!(lab.json(&other_key)["value"], "1");

    let eval = |game: &str, text: &str| {
        lab.write("strategy", text);
        lab.json(&format!("eval {game} --strategy strategy"))
    };
    let in_order = eval("chsh", "0 0\n0 1");
    assert_ne!(in_order, eval("chsh", "0 1\n0 0"));
    for text in [
        "Bob: 0 1\nAlice: 0 0",
        "B: 0,1\nA: 0,0",
        "\"Bob:\",0,1\n\"Alice:\",0,0",
        "Bob;0;1\nAlice;0;0",
        "bob = [0, 1]\nalice = [0, 0]",
        "Bob's answers:\n0 1\nAlice's answers:\n0 0",
        "Answers of Bob: 0 1\nAnswers of Alice: 0 0",
        "# Bob\n0 1\n# Alice\n0 0",
        "0 1 # player 1\n0 0 # player 0",
        "# Bob\n\n0 1\n\n# Alice\n\n0 0",
        "0 1 # answers of Bob\n0 0 # answers of Alice",
        "# A strategy for Alice and Bob\n0 0\n0 1 # Bob",
        "Second player: 0 1\nFirst player: 0 0",
        "Party 2: 0 1\nParty 1: 0 0",
        "player 1  0 1\nplayer 0  0 0",
        "Player 2: 0 1\nPlayer 1: 0 0",
        r#"{"Bob": [0, 1], "Alice": [0, 0]}"#,
        r#"{"strategy": {"1": [0, 1], "0": [0, 0]}}"#,
        r#"{"players": ["Bob", "Alice"], "strategy": [[0, 1], [0, 0]]}"#,
    ] {
        assert_eq!(eval("chsh", text), in_order, "{text}");
    }
    assert_eq!(
        eval("magic-square", "Barbara: RGG GRG RRR\nAlice: GGG GRR RGR"),
        lab.json("eval magic-square --strategy @/examples/student.txt")
    );

    // Only the first player sees anybody, so the tables do not fit in another order.
    for (edges, text) in [("bo -> ann", "ann: 0\nbo: 0 1"), ("1 -> 2", "2: 0\n1: 0 1")] {
        lab.write("edges", edges);
        assert_eq!(eval("hats:file=edges,colors=2", text)["value"], "3/4");
    }
}

#[test]
fn labels_that_do_not_fit_are_refused() {
    let lab = Lab::new();
    for (game, text, cause) in [
        ("chsh", "Alice: 0 0\nalice: 0 1", "line 2: 'alice' already has a table"),
        ("chsh", "Bob: 0 0", "no table for player 0"),
        ("chsh", "Zed: 0 0\nAlice: 0 1", "line 2: 'Alice' is out of order"),
        ("chsh", "Bob: 0 0\n0 1", "line 1: 'Bob' is out of order"),
        ("chsh", "0: 0 0\n2: 0 1", "line 2: '2' does not name a player"),
        ("chsh", "Alice,Bob\n0,0\n0,1", "line 1: the players head columns"),
        ("chsh", r#"{"version": 2, "game": "chsh", "strategy": []}"#, "later release"),
        ("hats", "A: 0\nB: 0\nY: 0\nX: 0\nW: 0", "line 3: 'Y' is out of order"),
        ("chessboard:squares=2", "2: 1 1\n0: 0 0", "line 2: the lines of a decoder"),
    ] {
        lab.write("strategy", text);
        lab.refuses(&format!("eval {game} --strategy strategy"), cause);
    }
}

#[test]
fn what_is_skipped_or_assumed_gets_a_remark() {
    let lab = Lab::new();
    for (text, remark) in [
        ("My best try\n0 0\n0 1", "strategy: line 1 was skipped as a title: 'My best try'"),
        ("A good strategy:\nAlice: 0 0\nBob: 0 1", "line 1 was skipped as a title"),
        ("0 0 # Bob\n0 1", "line 1: the comment 'Bob' is no label"),
        ("0 0\n0 1 # player 0", "line 2: the comment 'player 0' is no label"),
        ("0 0 # as Bob does\n0 1 # unlike Alice", "line 2: the comment 'unlike Alice'"),
        ("# Bob first, then Alice\n0 0\n0 1", "line 1: the comment"),
        ("# Bob, Alice\n[[0, 0], [0, 1]]", "line 1: the comment"),
        ("Romeo: 0 0\nJuliet: 0 1", "taken in the file's order"),
        (
            r#"{"strategy": [[0, 0], [0, 1]], "order": "BA"}"#,
            "skipped, as they hold no tables: 'order'",
        ),
    ] {
        lab.write("strategy", text);
        assert!(lab.run("eval chsh --strategy strategy").contains(remark), "{text}");
    }
    let saved = "--strategy @/tests/stored/hat-table.json";
    assert!(lab.json(&format!("eval hats:graph=K3 {saved}"))["notes"].is_null());
    assert!(lab.run(&format!("eval hats:graph=K3,k=2 {saved}")).contains("saved for 'hats:g6=Bw"));

    lab.write("board", "XOXH\nHT\nTH\n");
    assert!(lab.shown("chessboard decode --board board").contains("line 1 was skipped as a title"));
}

#[test]
fn questions_that_were_drawn_otherwise_get_a_warning() {
    let lab = Lab::new();
    let skewed = lab.run("pvalue chsh --counts @/tests/faults/counts-skewed.csv");
    assert!(skewed.contains("warning: the questions were not drawn uniformly"), "{skewed}");
    assert!(skewed.contains("[1, 1] came up in 3 of 303 rounds"), "{skewed}");
    assert!(lab.json("pvalue chsh --counts @/examples/counts.csv")["notes"].is_null());

    lab.write("counts", "x,y,a,b,count\n0,0,0,0,10\n0,1,0,0,10\n1,0,0,0,10\n");
    assert!(lab.run("pvalue chsh --counts counts").contains("the input [1, 1] was never asked"));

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
