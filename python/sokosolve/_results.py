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
class Milestone:
    """The best solution after so many seconds."""

    seconds: float
    moves: int
    pushes: int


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
    code: str | None = None
    """The kind of that error."""
    actions: str | None = None
    """The solution as digits, if a numbering was named."""
    hint: str | None = None
    """From `Oracle.hint`: the steps up to and including the next push."""
    given_moves: int | None = None
    """From `optimize`: the moves of the solution that it started from."""
    given_pushes: int | None = None
    ranking: list[str] | None = None
    """From `optimize`, with further counts: their names, in the order compared."""
    counts: list[int] | None = None
    given_counts: list[int] | None = None
    history: list[Milestone] | None = None
    """From `optimize`: the given solution, the gains thinned by time, and the result at the end."""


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
    code: str | None = None
    steps: int | None = None
    """Under an environment's rules: the steps taken, wasted ones included."""
    wasted: int | None = None


@dataclass(slots=True, kw_only=True)
class Features:
    """Where the features of a level lie."""

    dead_squares: Cells
    frozen_boxes: Cells
    tunnels: list[Cells]
    rooms: list[Cells]


@dataclass(slots=True, kw_only=True)
class Analysis:
    """What can be said of a level without a search."""

    file: str
    level: int
    title: str | None
    status: Literal["valid"]
    error: None
    tiling: Literal["square", "hex", "tri", "octo"]
    width: int
    height: int
    boxes: int
    goals: int
    players: int
    play_area: int
    labelled: bool
    circular: bool
    dead_squares: int
    frozen_boxes: int
    tunnels: int
    rooms: int
    symmetry: list[str]
    area_symmetry: list[str]
    zero_space: bool
    lower_bound: int | None
    unsolvable: str | None
    """The reason, if one shows without a search. None proves nothing."""
    cells: Features


@dataclass(slots=True, kw_only=True)
class OtherSolution:
    """A solution, and the pushes in which it differs from the one that it is compared with."""

    solution: str
    moves: int
    pushes: int
    parts_at: int | None
    first_new_push: int | None


@dataclass(slots=True, kw_only=True)
class Review(Result):
    """The optimum of a level, its difficulty, and what it does not need."""

    difficulty: float | None
    random_play_bits: float | None
    extra_pushes: int | None
    spare_floor: Cells
    spare_walls: Cells
    idle_boxes: Cells
    unsettled: Cells
    unique: bool | None
    alternative: OtherSolution | None
    intended: str | None
    shortcut: OtherSolution | None
    review_seconds: float


@dataclass(slots=True, kw_only=True)
class Route(Result):
    """The best way for one box or for the player. With none, the status is "unsolvable"."""

    reachable: Cells | None = None
    """Without a destination: every cell within reach."""


class Svg(str):
    """The text of an SVG picture, which a notebook shows as the picture."""

    def _repr_svg_(self) -> str:
        return str(self)
