"""A fast Sokoban solver that proves what it claims.

>>> import sokosolve
>>> sokosolve.solve("#######\\n#@ $ .#\\n#######", metric="moves", time_limit=1).solution
'rRR'

Searches run without the interpreter's lock, and Ctrl-C stops them. Bad input raises ValueError or
TypeError.
"""

from ._levels import Level, LevelLike, board, parse, read
from ._native import VERSION as _VERSION
from ._oracle import Oracle
from ._requests import Moves, Numbering
from ._results import Check, Distance, Distances, Metric, Result, Verdict
from ._solving import solve, solve_many, verify

__version__ = _VERSION
__all__ = [
    "Check",
    "Distance",
    "Distances",
    "Level",
    "LevelLike",
    "Metric",
    "Moves",
    "Numbering",
    "Oracle",
    "Result",
    "Verdict",
    "board",
    "parse",
    "read",
    "solve",
    "solve_many",
    "verify",
]
