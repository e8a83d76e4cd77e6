"""New levels, each with a solution that is proven optimal."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from ._levels import Level, LevelLike, text_of
from ._requests import Numbering, decode, encode, new_session, seconds
from ._results import Metric

Range: TypeAlias = int | str | tuple[int, int | None]
"""One number, text such as "3-5" or "30-", or the least and the most."""

_GRID_KEYS = {"hex": "Game: Hexoban\n", "tri": "Game: Trioban\n", "octo": "Game: Octoban\n"}


@dataclass(frozen=True, slots=True, kw_only=True)
class NewLevel(Level):
    """A generated level. Its solution is proven optimal, and is also its saved game."""

    solution: str
    moves: int
    pushes: int
    actions: str | None
    """The solution as digits, if a numbering was named."""
    difficulty: float | None
    """As `review` rates the level, if the request speaks of difficulty."""
    seed: int


def _range(given: Range | None) -> str | None:
    if isinstance(given, tuple | list):
        least, most = given
        return f"{least}-{'' if most is None else most}"
    return None if given is None else str(given)


def _texts(levels: str | Level | Iterable[LevelLike]) -> list[str] | None:
    listed = [levels] if isinstance(levels, str | Level) else levels
    return [text_of(level) + "\n" for level in listed] or None


def _level(fields: dict[str, Any]) -> NewLevel:
    return NewLevel(
        text=fields["board"] + "\n" + _GRID_KEYS.get(fields["tiling"], ""),
        number=fields["level"],
        saved_games=(fields["solution"],),
        actions=fields.get("actions"),
        **{
            name: fields[name]
            for name in ("title", "solution", "moves", "pushes", "difficulty", "seed")
        },
    )


def generate(
    count: int = 1,
    *,
    size: str | tuple[int, int] | None = None,
    boxes: Range | None = None,
    moves: Range | None = None,
    pushes: Range | None = None,
    difficulty: Range | None = None,
    tight: bool = False,
    hardest: bool = False,
    ramp: bool = False,
    tiling: Literal["square", "hex", "tri", "octo"] | None = None,
    from_: str | Level | Iterable[LevelLike] = (),
    unlike: str | Level | Iterable[LevelLike] = (),
    seed: int | None = None,
    metric: Metric = "pushes-moves",
    time_limit: float | None = None,
    actions: Numbering | None = None,
    threads: int | None = None,
    memory: int | None = None,
    max_nodes: int | None = None,
) -> list[NewLevel]:
    """Makes levels, of which no two are the same under symmetry, by default on every usable core.

    The keywords are the options of `sokosolve generate`. `size` is the columns and the rows, with
    the outer wall. If some levels cannot be made, the list is short, and a warning says why.
    """
    request = {
        "ask": "generate",
        "count": count,
        "size": "x".join(map(str, size)) if isinstance(size, tuple | list) else size,
        "boxes": _range(boxes),
        "moves": _range(moves),
        "pushes": _range(pushes),
        "difficulty": _range(difficulty),
        "tight": tight,
        "hardest": hardest,
        "ramp": ramp,
        "tiling": tiling,
        "from": _texts(from_),
        "unlike": _texts(unlike),
        "seed": seed,
        "metric": metric,
        "time": seconds(time_limit),
        "actions": actions,
    }
    answer = decode(new_session(threads, memory, max_nodes).ask(encode(request)))
    levels = [_level(fields) for fields in answer["levels"]]
    if len(levels) < count:
        cause = answer["obstacle"] or answer["status"]
        warnings.warn(f"only {len(levels)} of {count} levels were made: {cause}", stacklevel=2)
    return levels
