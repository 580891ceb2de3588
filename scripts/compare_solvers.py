"""Compares classical values and times with toqito and CP-SAT, and with lkbit and kmn-programming
if their binaries are given. Everything runs on one thread.

    python scripts/compare_solvers.py target/release/nocomm [--lkbit PATH] [--kmn PATH]

Two-player games go to every tool with their labels shuffled, so that none gains from their order.
"""

import argparse
import json
import subprocess
import tempfile
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from ortools.sat.python import cp_model
from timing import median_time, report, run
from toqito.nonlocal_games.nonlocal_game import NonlocalGame

GAMES = Path(__file__).parents[1] / "tests/games"
Table = NDArray[np.int64]


def shuffled_table(binary: str, spec: list[str], folder: Path) -> Table:
    """The game's weights as small whole numbers, indexed [a, b, x, y]."""
    run(binary, "export", *spec, "-o", str(folder / "game.npy"))
    weights = np.load(folder / "game.npy")
    table: Table = (weights / weights[weights > 0].min()).round().astype(np.int64)
    rng = np.random.default_rng(1)
    table = table[:, :, rng.permutation(table.shape[2])][:, :, :, rng.permutation(table.shape[3])]
    for x in range(table.shape[2]):
        table[:, :, x] = table[rng.permutation(table.shape[0]), :, x]
    for y in range(table.shape[3]):
        table[:, :, :, y] = table[:, :, :, y][:, rng.permutation(table.shape[1])]
    return table


def cp_sat(table: Table, limit: float) -> int | None:
    model = cp_model.CpModel()
    first, second = (
        [[model.new_bool_var("") for _ in range(table.shape[p])] for _ in range(table.shape[p + 2])] for p in (0, 1)
    )
    for answers in first + second:
        model.add_exactly_one(answers)
    wins = []
    for x, y in np.ndindex(table.shape[2], table.shape[3]):
        wins.append(model.new_bool_var(""))
        for a, chosen in enumerate(first[x]):
            model.add_bool_or([~wins[-1], ~chosen, *(second[y][b] for b in np.flatnonzero(table[a, :, x, y]))])
        for b, chosen in enumerate(second[y]):
            model.add_bool_or([~wins[-1], ~chosen, *(first[x][a] for a in np.flatnonzero(table[:, b, x, y]))])
    model.maximize(sum(wins))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.optimize_with_core = True
    solver.parameters.max_time_in_seconds = limit
    return round(solver.objective_value) if solver.solve(model) == cp_model.OPTIMAL else None


def toqito(table: Table) -> int:
    inputs: int = table.shape[2] * table.shape[3]
    value: float = NonlocalGame(np.full(table.shape[2:], 1 / inputs), table.astype(float)).classical_value()
    return round(value * inputs)


def write_blocks(table: Table, path: Path) -> None:
    blocks = (
        "\n".join(
            " | ".join(" ".join(map(str, table[a, :, x, y])) for y in range(table.shape[3]))
            for a in range(table.shape[0])
        )
        for x in range(table.shape[2])
    )
    rule = "-+-".join(["-" * (2 * table.shape[1] - 1)] * table.shape[3])
    path.write_text(f"\n{rule}\n".join(blocks) + "\n")


def last_number(command: list[str], limit: float) -> int | None:
    try:
        return int(run(*command, timeout=limit).split()[-1])
    except subprocess.TimeoutExpired:
        return None


def solve(binary: str, *spec: str) -> tuple[float, Fraction]:
    seconds, text = median_time(lambda: run(binary, "solve", *spec, "--json", "--threads", "1"), 9)
    assert json.loads(text)["proved"]
    return seconds, Fraction(json.loads(text)["value"])


def main(args: argparse.Namespace, folder: Path) -> None:
    def compare(name: str, ours: tuple[float, Fraction], peer: str, theirs: tuple[float, int | None]) -> None:
        assert theirs[1] in (None, ours[1]), f"{peer} gives {theirs[1]} on {name}, and nocomm {ours[1]}"
        report(f"{name} = {ours[1]}", ours[0], peer, theirs[0], theirs[1] is not None)

    specs = {"CHSH x 2": ["chsh", "--repeat=2"], "random 8x4": ["random:questions=8,answers=4"]}
    specs |= {"CHSH x 3": ["chsh", "--repeat=3"], "magic square x 2": ["magic-square", "--repeat=2"]}
    specs |= {name: [str(GAMES / f"{name}.json")] for name in ("random-16x4", "random-18x4")}
    for name, spec in specs.items():
        table, path = shuffled_table(args.nocomm, spec, folder), folder / "game.mat"
        write_blocks(table, path)
        ours = solve(args.nocomm, str(path))
        if table.shape[0] ** table.shape[2] <= 4**8:
            compare(name, ours, "toqito", median_time(lambda: toqito(table), 1))
        compare(name, ours, "CP-SAT", median_time(lambda: cp_sat(table, args.limit), 1))
        if args.lkbit:
            command = [args.lkbit, "--order", "1", str(path)]
            compare(name, ours, "lkbit", median_time(lambda: last_number(command, 10 * args.limit), 1))
    for path in sorted(GAMES.glob("correlator-*.txt")) if args.kmn else []:
        ours, command = solve(args.nocomm, str(path), "--notation=correlator"), [args.kmn, str(path), "--silent"]
        compare(path.stem, ours, "kmn-programming", median_time(lambda: last_number(command, 10 * args.limit), 1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nocomm")
    parser.add_argument("--lkbit")
    parser.add_argument("--kmn")
    parser.add_argument(
        "--limit", type=float, default=10, help="seconds for CP-SAT; the binaries get ten times as long"
    )
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args(), Path(scratch))
