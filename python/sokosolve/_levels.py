"""Levels from files, text and arrays, and back to files."""

import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from . import _native
from ._requests import Array, InputError, decode, encode, new_session

Grid: TypeAlias = Array | Sequence[Sequence[int]] | Sequence[Sequence[str]]

# What 0, 1, 2 and so on stand for.
_TILES = {"gym": "# .*$@+", "jumanji": " #.@$"}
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

    def _repr_svg_(self) -> str | None:
        """The picture that a notebook shows. An invalid level is shown as text."""
        try:
            return str(ask(new_session(), self, {"ask": "render", "title": self.title})["svg"])
        except InputError:
            return None


LevelLike: TypeAlias = str | Level | Grid
"""A level's text, a `Level`, a list of rows, or an array as `board` takes it."""


def _levels(entries: list[tuple[str, str | None, str, int, list[str]]]) -> list[Level]:
    return [Level(text, title, file, n, tuple(games)) for text, title, file, n, games in entries]


def read(path: str | os.PathLike[str], *, legend: str | None = None) -> list[Level]:
    """The levels of a file in any format. `legend` names other board characters, as `--legend`."""
    # This raises the usual OSError, with the file's name.
    with open(path, "rb"):
        return _levels(_native.read(path, legend))


def parse(text: str, *, legend: str | None = None) -> list[Level]:
    """The levels of some text, as `read` finds them in a file."""
    return _levels(_native.parse(text, legend))


def write(levels: Iterable[LevelLike], path: str | os.PathLike[str]) -> None:
    """Writes levels, with their titles and saved games, as .sok, .xsb, .slc or .json.

    If the file holds something that would be lost, it is kept as a backup, which a warning names.
    """
    entries = [
        (text_of(it), it.title, it.saved_games)
        if isinstance(it, Level)
        else (text_of(it), None, ())
        for it in several("write", levels)
    ]
    for warning in _native.write(path, entries):
        warnings.warn(warning, stacklevel=2)


def several(call: str, levels: Iterable[LevelLike]) -> list[LevelLike]:
    if isinstance(levels, str | Level):
        raise TypeError(f"{call} takes a list of levels; read() and parse() make one")
    return list(levels)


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
            raise InputError(
                f"a board has two dimensions, but row {y} is {row!r:.40}", "invalid-level"
            )
        rows.append(row if isinstance(row, str) else _row(row, y, characters))
    return rows


def _row(cells: Sequence[Any], y: int, characters: dict[int, str]) -> str:
    row = ""
    for x, cell in enumerate(cells):
        if isinstance(cell, list | tuple):
            raise InputError("a board has two dimensions, and this array has more", "invalid-level")
        character = cell if isinstance(cell, str) else characters.get(cell)
        if character is None:
            last = len(characters) - 1
            raise InputError(
                f"the cell at {x},{y} is {cell!r:.40}, not a tile from 0 to {last}", "invalid-level"
            )
        row += character
    return row


def board(state: Grid, fixed: Grid | None = None, *, tiles: str = "gym") -> str:
    """The XSB text of a two-dimensional array of numbers or characters.

    `tiles` has the character of each number from 0, or names a numbering:

    - "gym", of gym-sokoban: wall, floor, goal, box on goal, box, player, player on goal
    - "jumanji", of Jumanji and the envpool package: floor, wall, goal, player, box

    `fixed` adds the walls and goals that `state` lacks or hides. It is gym-sokoban's `room_fixed`,
    or Jumanji's `fixed_grid`.
    """
    tiles = _TILES.get(tiles, tiles)
    rows = _rows(state, tiles)
    if fixed is not None:
        ground = _rows(fixed, tiles)
        if list(map(len, rows)) != list(map(len, ground)):
            raise InputError("state and fixed differ in shape")
        for y, below in enumerate(ground):
            rows[y] = "".join(
                _over(a, b, x, y) for x, (a, b) in enumerate(zip(rows[y], below, strict=True))
            )
    return "\n".join(rows) + "\n"


def _over(tile: str, ground: str, x: int, y: int) -> str:
    """A tile of the state, on a tile of the fixed array."""
    tile = " " if tile in "-_" and ground in ".#" else tile
    if ground == "#" and tile not in " #":
        raise InputError(
            f"state has {tile!r} at {x},{y}, where fixed has a wall; check `tiles`", "invalid-level"
        )
    return "#" if ground == "#" else _ON_GOAL.get(tile, tile) if ground == "." else tile


def text_of(level: LevelLike) -> str:
    if isinstance(level, Level):
        level = level.text
    text = level if isinstance(level, str) else board(level)
    # A lone surrogate is no text, and would spoil the whole request.
    return text if text.isascii() else text.encode(errors="replace").decode()


def with_games(level: LevelLike) -> LevelLike:
    """The level, with its saved games in its text."""
    if not isinstance(level, Level):
        return level
    return level.text + "".join(f"\n\nSaved game\n{game}\n" for game in level.saved_games)


def place(level: LevelLike) -> dict[str, Any]:
    """The fields that say where a level came from, if that is known."""
    if isinstance(level, Level):
        return {"file": level.file, "level": level.number, "title": level.title}
    return {}


def ask(session: _native.Session, level: LevelLike, request: dict[str, Any]) -> dict[str, Any]:
    """The answer to a request about a level."""
    try:
        return decode(session.ask(encode({"level": text_of(level), **request})))
    except InputError as error:
        if error.code == "too-few-goals" and not isinstance(level, str | Level):
            error.args = (
                f"{error}; if the array hides a goal under the player, use board(state, fixed)",
            )
        raise
