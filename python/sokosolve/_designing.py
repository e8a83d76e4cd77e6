"""What a designer asks about a level."""

from collections.abc import Sequence

from ._levels import LevelLike, ask, place, with_games
from ._requests import Array, Moves, Numbering, new_session, seconds
from ._results import Analysis, Features, Metric, OtherSolution, Review, Route, Svg


def analyze(level: LevelLike) -> Analysis:
    """Describes a level without solving it."""
    answer = ask(new_session(), level, {"ask": "analyze", "cells": True})
    answer["cells"] = Features(**answer["cells"])
    return Analysis(**answer | place(level))


def review(
    level: LevelLike,
    solution: Moves | None = None,
    *,
    metric: Metric = "pushes-moves",
    time_limit: float | None = None,
    actions: Numbering | None = None,
    threads: int = 1,
    memory: int | None = None,
    max_nodes: int | None = None,
) -> Review:
    """Rates a level, and finds its spare cells, another optimal solution and any shortcut.

    `solution` is the intended one. The default is the first that is stored with the level.
    """
    request = {
        "ask": "review",
        "solution": solution,
        "metric": metric,
        "time": seconds(time_limit),
        "actions": actions,
    }
    answer = ask(new_session(threads, memory, max_nodes), with_games(level), request)
    for name in ("alternative", "shortcut"):
        answer[name] = answer[name] and OtherSolution(**answer[name])
    return Review(**answer | place(level))


def route(
    level: LevelLike,
    *,
    box: Sequence[int] | Array | None = None,
    to: Sequence[int] | Array | None = None,
    after: Moves | None = None,
    metric: Metric = "pushes-moves",
    actions: Numbering | None = None,
) -> Route:
    """The best way for the box at (x, y), or else for the player, while the rest stays put.

    Without `to`, the answer lists every cell within reach.
    """
    request = {
        "ask": "route",
        "box": box,
        "to": to,
        "after": after,
        "metric": metric,
        "actions": actions,
    }
    return Route(**ask(new_session(), level, request) | place(level))


def render(
    level: LevelLike,
    after: Moves | None = None,
    *,
    title: str | None = None,
    cell_size: int | None = None,
    actions: Numbering | None = None,
    environment: bool = False,
) -> Svg:
    """Draws a level as SVG, after some moves if they are given."""
    request = {
        "ask": "render",
        "after": after,
        "title": place(level).get("title") if title is None else title,
        "cell_size": cell_size,
        "actions": actions,
        "environment": environment,
    }
    return Svg(ask(new_session(), level, request)["svg"])
