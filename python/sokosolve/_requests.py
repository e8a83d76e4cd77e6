"""Turns arguments into the requests of `sokosolve query`, and its refusals into exceptions."""

import functools
import json
import math
import operator
from collections.abc import Iterable
from typing import Any, Literal, Protocol, TypeAlias

from . import _native


class Array(Protocol):
    """A NumPy array, or a tensor that converts as one does."""

    def tolist(self) -> Any: ...


Numbering: TypeAlias = Literal["boxoban", "gym", "gym-walk", "envpool", "jumanji"]
Moves: TypeAlias = str | Array | Iterable[int] | Iterable[str]
"""LURD, words or action digits: as text, or one to an item."""


class InputError(ValueError):
    """A level, some moves or an option that is refused."""

    def __init__(self, message: str, code: str = "bad-request") -> None:
        super().__init__(message)
        self.code = code
        """The kind of fault, as `sokosolve query` names it."""


# Reading the quotas takes longer than solving a small level.
default_threads = functools.cache(_native.default_threads)
default_memory = functools.cache(_native.default_memory)


def whole(name: str, value: int, least: int, most: int = 1 << 62) -> int:
    number = operator.index(value)
    if not least <= number <= most:
        raise InputError(f"{name} must be from {least} to {most}, not {number}")
    return number


def new_session(
    threads: int | None = 1, memory: int | None = None, max_nodes: int | None = None
) -> _native.Session:
    return _native.Session(
        default_threads() if threads is None else whole("threads", threads, 1, 4096),
        default_memory() if memory is None else whole("memory", memory, 1 << 20),
        None if max_nodes is None else whole("max_nodes", max_nodes, 0),
    )


def seconds(time_limit: float | None) -> float | None:
    if time_limit is not None and not time_limit > 0:
        raise InputError(f"time_limit must be above zero, not {time_limit}")
    return None if time_limit is None or math.isinf(time_limit) else float(time_limit)


def _plain(value: Any) -> Any:
    """What JSON has no form for: arrays, their scalars, and iterables."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    raise TypeError(f"expected text, a number or a list of those, not {type(value).__name__}")


encode = json.JSONEncoder(default=_plain, allow_nan=False).encode


def decode(text: str) -> dict[str, Any]:
    """The fields of an answer. A refusal is raised."""
    answer: dict[str, Any] = json.loads(text)
    del answer["id"]
    if answer["status"] == "error":
        raise RuntimeError(answer["error"])
    if answer["status"] == "invalid":
        raise InputError(answer["error"], answer["code"])
    return answer
