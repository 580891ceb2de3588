//! Every format of nonlocal games, predicates included. The first byte picks the options.
#![no_main]

use nocomm::{Game, GameOptions, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&pick, bytes)) = bytes.split_first() else { return };
    let choices: [(&str, &[&str]); 3] = [
        ("notation", &["probability", "collins-gisin", "correlator", "correlator-marginals"]),
        ("answers", &["2,2", "3,2", "2:3,1"]),
        ("axes", &["xyab", "axby"]),
    ];
    let (mut options, mut pick) = (GameOptions::default(), usize::from(pick));
    for (key, values) in choices {
        if let Some(value) = (pick % (values.len() + 1)).checked_sub(1) {
            options.set(key, values[value]).unwrap();
        }
        pick /= values.len() + 1;
    }
    if Game::from_bytes(bytes, &options).is_err() {
        _ = Game::restore(&String::from_utf8_lossy(bytes));
    }
});
