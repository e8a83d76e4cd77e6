"""Turns arguments into the requests of `sokosolve query`, and its refusals into exceptions."""

import json
import math
import operator
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

from . import _native
from ._levels import Array, Level, LevelLike, text_of

Numbering: TypeAlias = Literal["boxoban", "gym", "gym-walk", "envpool"]
Moves: TypeAlias = str | Array | Iterable[int] | Iterable[str]
"""LURD, words or action digits: as text, or one to an item."""

MEMORY = 2 << 30


def count(name: str, value: int, least: int, most: int = 1 << 62) -> int:
    number = operator.index(value)
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def new_session(threads: int, memory: int, max_nodes: int | None) -> _native.Session:
    return _native.Session(
        count("threads", threads, 1, 4096),
        count("memory", memory, 1 << 20),
        None if max_nodes is None else count("max_nodes", max_nodes, 0),
    )


def seconds(time_limit: float | None) -> float | None:
    if time_limit is not None and not time_limit > 0:
        raise ValueError(f"time_limit must be above zero, not {time_limit}")
    return None if time_limit is None or math.isinf(time_limit) else float(time_limit)


def _plain(value: Any) -> Any:
    """What JSON has no form for: arrays, their scalars, and iterables."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    raise TypeError(f"expected text, a number or a list of those, not {type(value).__name__}")


_encode = json.JSONEncoder(default=_plain, allow_nan=False).encode


def place(level: LevelLike) -> dict[str, Any]:
    """The fields that say where a level came from, if that is known."""
    if isinstance(level, Level):
        return {"file": level.file, "level": level.number, "title": level.title}
    return {}


def ask(session: _native.Session, level: LevelLike, request: dict[str, Any]) -> dict[str, Any]:
    answer: dict[str, Any] = json.loads(session.ask(_encode({"level": text_of(level), **request})))
    del answer["id"]
    if answer["status"] == "error":
        raise RuntimeError(answer["error"])
    if answer["status"] == "invalid":
        cause = answer["error"]
        if "more boxes than goals" in cause and not isinstance(level, str | Level):
            cause += "; if the array hides a goal under the player, use board(state, fixed)"
        raise ValueError(cause)
    return answer
