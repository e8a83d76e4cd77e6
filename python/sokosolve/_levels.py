"""Levels from files, text and arrays."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from . import _native


class Array(Protocol):
    """A NumPy array, or a tensor that converts as one does."""

    def tolist(self) -> Any: ...


Grid: TypeAlias = Array | Sequence[Sequence[int]] | Sequence[Sequence[str]]

# What 0, 1, 2 and so on stand for in gym-sokoban and envpool.
GYM_TILES = "# .*$@+"
_ON_GOAL = {" ": ".", "$": "*", "@": "+"}


@dataclass(frozen=True, slots=True)
class Level:
    """A level of a collection. It may be invalid, which shows when it is used."""

    text: str
    """Its rows in XSB, followed by its grid and its labels if it is a variant."""
    title: str | None = None
    file: str = "-"
    number: int = 1
    """Its place in the file, from 1."""
    saved_games: tuple[str, ...] = ()
    """The forward solutions and unfinished games that are stored with it, in LURD."""


LevelLike: TypeAlias = str | Level | Grid
"""A level's text, a `Level`, a list of rows, or an array as `board` takes it."""


def _levels(file: str, entries: list[tuple[str, str | None, list[str]]]) -> list[Level]:
    return [
        Level(text, title, file, number, tuple(games))
        for number, (text, title, games) in enumerate(entries, 1)
    ]


def read(path: str | os.PathLike[str], *, legend: str | None = None) -> list[Level]:
    """The levels of a file in any format. `legend` names other board characters, as `--legend`."""
    file = os.fspath(path)
    # This raises the usual OSError, with the file's name.
    with open(file, "rb"):
        try:
            return _levels(file, _native.read(file, legend))
        except ValueError as error:
            raise ValueError(f"{file}: {error}") from None


def parse(text: str, *, legend: str | None = None) -> list[Level]:
    """The levels of some text, as `read` finds them in a file."""
    return _levels("-", _native.parse(text, legend))


def _rows(grid: Grid, tiles: str) -> list[str]:
    cells = grid.tolist() if hasattr(grid, "tolist") else grid
    if not isinstance(cells, list | tuple):
        raise TypeError(
            f"a level is text, a list of rows or an array, not {type(grid).__name__}; "
            "read() reads a file"
        )
    characters = dict(enumerate(tiles))
    rows = []
    for y, row in enumerate(cells):
        row = row.tolist() if hasattr(row, "tolist") else row
        if not isinstance(row, str | list | tuple):
            raise ValueError(f"a board has two dimensions, but row {y} is {row!r:.40}")
        rows.append(row if isinstance(row, str) else _row(row, y, characters))
    return rows


def _row(cells: Sequence[Any], y: int, characters: dict[int, str]) -> str:
    row = ""
    for x, cell in enumerate(cells):
        if isinstance(cell, list | tuple):
            raise ValueError("a board has two dimensions, and this array has more")
        character = cell if isinstance(cell, str) else characters.get(cell)
        if character is None:
            last = len(characters) - 1
            raise ValueError(f"the cell at {x},{y} is {cell!r:.40}, not a tile from 0 to {last}")
        row += character
    return row


def board(state: Grid, fixed: Grid | None = None, *, tiles: str = GYM_TILES) -> str:
    """The XSB text of a two-dimensional array of numbers or characters.

    `tiles` has the character of each number from 0. The default is the numbering of gym-sokoban:
    wall, floor, goal, box on goal, box, player, player on goal.

    Its `room_state` hides a goal under the player, so pass its `room_fixed` as `fixed`.
    """
    rows = _rows(state, tiles)
    if fixed is not None:
        ground = _rows(fixed, tiles)
        if list(map(len, rows)) != list(map(len, ground)):
            raise ValueError("state and fixed differ in shape")
        for y, below in enumerate(ground):
            if "." in below:
                pairs = zip(rows[y], below, strict=True)
                rows[y] = "".join(_ON_GOAL.get(a, a) if b == "." else a for a, b in pairs)
    return "\n".join(rows) + "\n"


def text_of(level: LevelLike) -> str:
    if isinstance(level, str):
        return level
    return level.text if isinstance(level, Level) else board(level)
