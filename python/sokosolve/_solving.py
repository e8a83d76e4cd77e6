"""Solving and verifying, where each call stands alone."""

import itertools
import os
import threading
from collections.abc import Iterable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

from ._levels import Level, LevelLike
from ._requests import MEMORY, Moves, Numbering, ask, count, new_session, place, seconds
from ._results import Metric, Result, Verdict


def solve(
    level: LevelLike,
    *,
    after: Moves | None = None,
    metric: Metric = "pushes-moves",
    time_limit: float | None = None,
    first: bool = False,
    explain: bool = False,
    actions: Numbering | None = None,
    environment: bool = False,
    threads: int = 1,
    memory: int = MEMORY,
    max_nodes: int | None = None,
) -> Result:
    """Solves a level, after some moves if they are given. A solved level has the empty solution.

    With `first` it stops at the first solution. Otherwise it improves and proves until
    `time_limit`, in seconds, or for about ten seconds. `memory` is in bytes.
    """
    request = {
        "after": after,
        "metric": metric,
        "time": seconds(time_limit),
        "first": first,
        "explain": explain,
        "actions": actions,
        "environment": environment,
    }
    return Result(**ask(new_session(threads, memory, max_nodes), level, request) | place(level))


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def solve_many(
    levels: Iterable[LevelLike],
    *,
    metric: Metric = "pushes-moves",
    time_limit: float | None = None,
    first: bool = False,
    explain: bool = False,
    actions: Numbering | None = None,
    threads: int | None = None,
    memory: int = MEMORY,
    max_nodes: int | None = None,
) -> list[Result]:
    """Solves levels side by side, by default on every core, and returns the results in order.

    `time_limit` and `max_nodes` are for each level, and `memory` for all together. An invalid level
    gets the status "invalid" and an `error`, and the others are still solved.
    """
    if isinstance(levels, str | Level):
        raise TypeError("solve_many takes a list of levels; read() and parse() make one")
    threads = _cores() if threads is None else count("threads", threads, 1, 4096)
    session = new_session(1, memory, max_nodes)
    request = {
        "metric": metric,
        "time": seconds(time_limit),
        "first": first,
        "explain": explain,
        "actions": actions,
    }
    # A bad option raises here, where it cannot pass for a fault of each level.
    ask(session, "####\n#@*#\n####", request)

    pending, places, stop = list(levels), itertools.count(), threading.Event()
    results: dict[int, Result] = {}

    def work() -> None:
        for index in places:
            if index >= len(pending) or stop.is_set():
                return
            try:
                fields = ask(session, pending[index], request)
            except (ValueError, RuntimeError) as error:
                status = "invalid" if isinstance(error, ValueError) else "error"
                fields = {"status": status, "metric": metric, "error": str(error)}
            results[index] = Result(**fields | place(pending[index]))

    with ThreadPoolExecutor(threads) as pool:
        try:
            running = {pool.submit(work) for _ in range(min(threads, len(pending)))}
            while running:
                # Not every system lets a signal end a wait that has no timeout.
                done, running = wait(running, 0.1, FIRST_EXCEPTION)
                for worker in done:
                    worker.result()
        except BaseException:
            stop.set()
            session.cancel()
            raise
    return [results[index] for index in range(len(pending))]


def verify(
    level: LevelLike,
    solution: Moves,
    *,
    actions: Numbering | None = None,
    environment: bool = False,
) -> Verdict:
    """Scores an answer. One that cannot be read is "illegal", and raises nothing.

    `actions` names the numbering of digits. With `environment`, a bump is a wasted step, and play
    stops at the win.
    """
    request = {
        "ask": "verify",
        "solution": solution,
        "actions": actions,
        "environment": environment,
    }
    return Verdict(**ask(new_session(1, MEMORY, None), level, request) | place(level))
