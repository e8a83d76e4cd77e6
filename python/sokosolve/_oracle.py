"""Many questions about the positions of the same levels."""

from typing import Any

from ._levels import LevelLike, ask, place
from ._requests import Moves, Numbering, new_session, seconds
from ._results import Check, Distance, Distances, Metric, Result


class Oracle:
    """Answers questions about any position, and keeps what they teach about the last 512 levels.

    A position is a board, or a board and the moves `after` which it arises; `actions` and
    `environment` say how those are read and played. The limits are for each question. Threads may
    share an oracle.
    """

    def __init__(
        self,
        *,
        metric: Metric = "pushes-moves",
        time_limit: float | None = None,
        actions: Numbering | None = None,
        environment: bool = False,
        threads: int = 1,
        memory: int | None = None,
        max_nodes: int | None = None,
    ) -> None:
        self._session = new_session(threads, memory, max_nodes)
        self._settings = {
            "metric": metric,
            "time": seconds(time_limit),
            "actions": actions,
            "environment": environment,
        }

    def _ask(self, level: LevelLike, **request: Any) -> dict[str, Any]:
        return ask(self._session, level, self._settings | request)

    def check(
        self,
        level: LevelLike,
        after: Moves | None = None,
        *,
        quick: bool = False,
        explain: bool = False,
    ) -> Check:
        """Whether a position is dead. With `quick` there is no search, only the deadlock tests."""
        return Check(**self._ask(level, ask="check", after=after, quick=quick, explain=explain))

    def hint(self, level: LevelLike, after: Moves | None = None, *, first: bool = False) -> Result:
        """The next push, or why the game is lost. With `first`, any solution will do."""
        return Result(**self._ask(level, ask="hint", after=after, first=first) | place(level))

    def distances(self, level: LevelLike, after: Moves | None = None) -> Distances:
        """The optimal count of the metric's first kind, from a position and after each step."""
        answer = self._ask(level, ask="distances", after=after)
        answer["steps"] = {letter: Distance(**step) for letter, step in answer["steps"].items()}
        return Distances(**answer)
