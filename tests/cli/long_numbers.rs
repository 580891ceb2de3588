//! Numbers in JSON and TOML that no machine type holds.

use crate::{Lab, column};

const TENTH: &str = "0.1000000000000000000001";
const FORTY_DIGITS: &str = "1234567890123456789012345678901234567891";

/// The same game, whose only round pays `weight`, in each way that a file can give it.
fn files(weight: &str) -> [String; 4] {
    [
        format!(r#"{{"questions": [1], "answers": [1], "terms": [[[0], [0], {weight}]]}}"#),
        format!(r#"{{"notation": "correlator", "coefficients": [[{weight}]]}}"#),
        format!("questions = [1]\nanswers = [1]\nterms = [[[0], [0], {weight}]]"),
        format!("notation = 'correlator'\ncoefficients = [[{weight}]]"),
    ]
}

#[test]
fn a_game_file_keeps_every_digit() {
    let lab = Lab::new();
    for file in files(TENTH) {
        lab.write("game", file);
        assert_eq!(
            lab.json("solve game")["value"],
            "1000000000000000000001/10000000000000000000000"
        );
    }
    let fits = &FORTY_DIGITS[..37];
    for file in files(fits) {
        lab.write("game", file);
        assert_eq!(lab.json("solve game")["value"], fits);
    }
    // What does not fit is refused, and not rounded.
    for file in files(FORTY_DIGITS) {
        lab.write("game", file);
        lab.refuses("solve game", "127 bits");
    }
}

#[test]
fn a_grid_keeps_every_digit() {
    let lab = Lab::new();
    lab.write("game.toml", "questions = [1]\nanswers = [1]\ncomment = '{w}'\nwin = '1'");
    let grid = format!("grid = {{ w = [{TENTH}, {FORTY_DIGITS}, 1E3] }}");
    lab.write("plan.toml", format!("[[job]]\nverb = 'solve'\ngame = 'game.toml'\n{grid}"));
    lab.run("sweep plan.toml --out out");
    assert_eq!(column(&lab.read("out/results.csv"), "w"), [TENTH, FORTY_DIGITS, "1e+3"]);
}
