"""Times `solve --sure-win` beside a SAT solver on the plain formula, and checks that they agree.

python scripts/compare_hats.py target/release/nocomm cadical [SECONDS]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import median_time, report, run

WINS = ["K5,colors=5", "K6,colors=6", "W5,colors=4", "C9", "K4x4,colors=4", "K5-e,colors=8,deal=proper"]
LOSSES = ["K4,colors=5", "K4-e,colors=4", "K5-e,colors=5", "K2x3,colors=4", "C5", "C7", "C8", "C10", "K3x3,colors=4"]


def satisfiable(solver: str, formula: Path, limit: float) -> bool | None:
    try:
        status = subprocess.run([solver, str(formula)], stdout=subprocess.DEVNULL, timeout=limit).returncode
    except subprocess.TimeoutExpired:
        return None
    return {10: True, 20: False}[status]


def main(binary: str, solver: str, limit: float, formula: Path) -> None:
    for graph in WINS + LOSSES:
        game = f"hats:graph={graph}"
        ours, text = median_time(lambda: run(binary, "solve", game, "--sure-win", "--json", "--threads=1"), 3)
        run(binary, "export", game, "-o", str(formula))
        theirs, verdict = median_time(lambda: satisfiable(solver, formula, limit), 1)
        assert json.loads(text)["sure_win"] == (graph in WINS) and verdict in (None, graph in WINS)
        report(graph, ours, Path(solver).name, theirs, verdict is not None)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2], float(sys.argv[3]) if len(sys.argv) > 3 else 30, Path(scratch) / "game.cnf")
