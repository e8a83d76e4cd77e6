"""What questions are answered with. The attributes are the fields of the command's JSON."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Metric: TypeAlias = Literal["pushes-moves", "moves-pushes", "pushes", "moves"]
Cells: TypeAlias = list[list[int]]
"""Each is [x, y], from 0 at the top left."""


@dataclass(slots=True, kw_only=True)
class _Explained:
    """These are None unless an explanation was asked for, and the position is proven dead."""

    reason: str | None = None
    culprits: Cells | None = None
    lost_with: int | None = None
    """The number of the move of `after` that lost."""
    lost_by: int | None = None
    """The same, even if it is not proven that no earlier move lost."""


@dataclass(slots=True, kw_only=True)
class Result(_Explained):
    """What a search found, and what it proved."""

    file: str = "-"
    level: int = 1
    title: str | None = None
    status: Literal["solved", "unsolvable", "timeout", "memory", "interrupted", "invalid", "error"]
    solution: str | None = None
    moves: int | None = None
    pushes: int | None = None
    metric: Metric
    proven: Literal["none", "primary", "both"] = "none"
    lower_bound: int | None = None
    seconds: float = 0.0
    nodes: int = 0
    error: str | None = None
    actions: str | None = None
    """The solution as digits, if a numbering was named."""
    hint: str | None = None
    """From `Oracle.hint`: the steps up to and including the next push."""


@dataclass(slots=True, kw_only=True)
class Check(_Explained):
    """Whether a position can still be solved. "alive" and "dead" are proofs."""

    status: Literal["alive", "dead", "unknown"]
    dead_squares: Cells | None = None
    frozen_boxes: Cells | None = None


@dataclass(slots=True, kw_only=True)
class Distance:
    """How far a position is from the goal. There is a number only if it is proven."""

    status: Literal["solved", "unsolvable", "timeout", "illegal"]
    distance: int | None


@dataclass(slots=True, kw_only=True)
class Distances(Distance):
    """The distance of a position, and that after each step."""

    steps: dict[str, Distance]
    """By move letter: "l", "u", "r" and "d" on squares."""
    optimal: str
    """The letters of the steps that begin an optimal solution."""
    metric: Metric
    seconds: float


@dataclass(slots=True, kw_only=True)
class Verdict:
    """How an answer fares. The counts cover the steps before any illegal one."""

    file: str
    level: int
    title: str | None
    saved_game: int | None
    saved_game_title: str | None
    status: Literal["solves", "incomplete", "illegal"]
    solution: str
    moves: int
    pushes: int
    box_lines: int
    box_changes: int
    pushing_sessions: int
    player_lines: int
    step: int | None
    error: str | None
    steps: int | None = None
    """Under an environment's rules: the steps taken, wasted ones included."""
    wasted: int | None = None
