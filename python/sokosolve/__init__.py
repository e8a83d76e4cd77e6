"""A fast Sokoban solver that proves what it claims.

>>> import sokosolve
>>> sokosolve.solve("#######\\n#@ $ .#\\n#######", metric="moves", time_limit=1).solution
'rRR'

Searches run without the interpreter's lock, and Ctrl-C stops them. Bad input raises ValueError or
TypeError.
"""

from ._designing import analyze, render, review, route
from ._generating import NewLevel, generate
from ._levels import Level, LevelLike, board, parse, read, write
from ._native import VERSION as _VERSION
from ._oracle import Oracle
from ._requests import InputError, Moves, Numbering
from ._results import (
    Analysis,
    Check,
    Distance,
    Distances,
    Features,
    Metric,
    Milestone,
    OtherSolution,
    Result,
    Review,
    Route,
    Svg,
    Verdict,
)
from ._solving import optimize, solve, solve_many, verify

__version__ = _VERSION
__all__ = [
    "Analysis",
    "Check",
    "Distance",
    "Distances",
    "Features",
    "InputError",
    "Level",
    "LevelLike",
    "Metric",
    "Milestone",
    "Moves",
    "NewLevel",
    "Numbering",
    "Oracle",
    "OtherSolution",
    "Result",
    "Review",
    "Route",
    "Svg",
    "Verdict",
    "analyze",
    "board",
    "generate",
    "optimize",
    "parse",
    "read",
    "render",
    "review",
    "route",
    "solve",
    "solve_many",
    "verify",
    "write",
]
