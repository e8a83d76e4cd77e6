"""Solving, optimizing and verifying, where each call stands alone."""

import itertools
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

from ._levels import LevelLike, ask, place, several, with_games
from ._requests import InputError, Moves, Numbering, default_threads, new_session, seconds, whole
from ._results import Metric, Milestone, Result, Verdict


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
    memory: int | None = None,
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


def optimize(
    level: LevelLike,
    solution: Moves | None = None,
    *,
    metric: Metric = "pushes-moves",
    then: Sequence[str] = (),
    box_lines_first: bool = False,
    time_limit: float | None = None,
    actions: Numbering | None = None,
    environment: bool = False,
    threads: int = 1,
    memory: int | None = None,
    max_nodes: int | None = None,
) -> Result:
    """Shortens a solution, or else those stored with the level. The result is never worse.

    `then` names the counts that break the metric's ties, such as "box-lines".
    """
    request = {
        "ask": "optimize",
        "solution": solution,
        "metric": metric,
        "then": then,
        "box_lines_first": box_lines_first,
        "time": seconds(time_limit),
        "actions": actions,
        "environment": environment,
    }
    answer = ask(new_session(threads, memory, max_nodes), with_games(level), request)
    if "history" in answer:
        answer["history"] = [Milestone(**point) for point in answer["history"]]
    return Result(**answer | place(level))


def solve_many(
    levels: Iterable[LevelLike],
    *,
    metric: Metric = "pushes-moves",
    time_limit: float | None = None,
    first: bool = False,
    explain: bool = False,
    actions: Numbering | None = None,
    threads: int | None = None,
    memory: int | None = None,
    max_nodes: int | None = None,
) -> list[Result]:
    """Solves levels side by side, by default on every usable core, and keeps their order.

    `time_limit` and `max_nodes` are for each level, and `memory` for all together. An invalid level
    gets the status "invalid" and an `error`, and the others are still solved.
    """
    pending = several("solve_many", levels)
    threads = default_threads() if threads is None else whole("threads", threads, 1, 4096)
    session = new_session(1, memory, max_nodes)
    request = {
        "metric": metric,
        "time": seconds(time_limit),
        "first": first,
        "explain": explain,
        "actions": actions,
    }
    places, stop = itertools.count(), threading.Event()
    results: dict[int, Result] = {}

    def work() -> None:
        for index in places:
            if index >= len(pending) or stop.is_set():
                return
            try:
                fields = ask(session, pending[index], request)
            except InputError as error:
                # An option is at fault, and so every level would fail.
                if error.code == "bad-request":
                    raise
                fields = {"status": "invalid", "error": str(error), "code": error.code}
            except RuntimeError as error:
                fields = {"status": "error", "error": str(error), "code": "internal"}
            fields["metric"] = metric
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
    return Verdict(**ask(new_session(), level, request) | place(level))
