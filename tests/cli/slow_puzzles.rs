//! A time limit ends the searches of hats and the chessboard, wherever their time would go.

use std::time::{Duration, Instant};

use crate::Lab;

/// Generous, for a busy machine and a build without optimisation.
const PATIENCE: Duration = Duration::from_secs(15);

#[test]
fn large_puzzles_keep_to_a_time_limit() {
    let lab = Lab::new();
    // K801 in graph6: its order, and then six edges a character.
    lab.write("complete.g6", format!("~?K`{}\n", "~".repeat(801 * 800 / 12)));
    for line in [
        "hat-number complete.g6",
        "solve hats:graph=C12,colors=3,rule=pass",
        "solve hats:graph=E4096,colors=64",
        "solve hats:graph=C1024,colors=8,k=500",
        "solve chessboard:squares=300000",
    ] {
        let started = Instant::now();
        lab.run(&format!("{line} --time-limit 0.2"));
        assert!(started.elapsed() < PATIENCE, "{line}: {:?}", started.elapsed());
    }
}
