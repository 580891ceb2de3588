"""Spread a sweep of random games over a Dask cluster.

Games and results are pickled, and a result depends on nothing but its game. So when a worker
dies, Dask can run its tasks again elsewhere and the table comes out the same.
"""

import sys
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from distributed import Client, LocalCluster, as_completed

import nocomm

Table = dict[tuple[int, int], Fraction]


def local_cluster(workers: int) -> Any:
    """A cluster that listens on loopback only. On a real one, use `Client(address)` instead."""
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        worker_dashboard_address="127.0.0.1:0",
    )


def games(sizes: Iterable[int], seeds: int) -> dict[tuple[int, int], nocomm.Game]:
    spec = "random:questions={},answers=4,seed={}"
    return {(size, seed): nocomm.Game(spec.format(size, seed)) for size in sizes for seed in range(seeds)}


def sweep(client: Any, tasks: dict[tuple[int, int], nocomm.Game], progress: Callable[[int], object]) -> Table:
    futures = {point: client.submit(nocomm.solve, game, threads=1, pure=False) for point, game in tasks.items()}
    for done, _ in enumerate(as_completed(list(futures.values())), 1):
        progress(done)
    return {point: solution.value for point, solution in client.gather(futures).items()}


def main() -> None:
    with local_cluster(2) as cluster, Client(cluster) as client:
        table = sweep(client, games(range(12, 21), 10), lambda done: print(done, end="\r", file=sys.stderr))
    print("questions,seed,value")
    for (size, seed), value in table.items():
        print(f"{size},{seed},{value}")


if __name__ == "__main__":
    main()
