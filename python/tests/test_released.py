"""The names that the last release documented. Change one only with an upgrade step."""

import inspect
import typing

import pytest
import sokosolve

LIMITS = "threads memory max_nodes"
# Each call's parameters that may be given by position, in order, and its other keywords.
CALLS = {
    "read": ("path", "legend"),
    "parse": ("text", "legend"),
    "board": ("state fixed", "tiles"),
    "solve": ("level", f"after metric time_limit first explain actions environment {LIMITS}"),
    "solve_many": ("levels", f"metric time_limit first explain actions {LIMITS}"),
    "verify": ("level solution", "actions environment"),
    "Level": ("text title file number saved_games", ""),
    "Oracle": ("", f"metric time_limit actions environment {LIMITS}"),
    "Oracle.check": ("self level after", "quick explain"),
    "Oracle.hint": ("self level after", "first"),
    "Oracle.distances": ("self level after", ""),
}
EXPLAINED = "reason culprits lost_with lost_by"
FIELDS = {
    "Level": "text title file number saved_games",
    "Result": "file level title status solution moves pushes metric proven lower_bound seconds "
    f"nodes error actions hint {EXPLAINED}",
    "Check": f"status dead_squares frozen_boxes {EXPLAINED}",
    "Distance": "status distance",
    "Distances": "status distance steps optimal metric seconds",
    "Verdict": "file level title saved_game saved_game_title status solution moves pushes "
    "box_lines box_changes pushing_sessions player_lines step error steps wasted",
}


def test_every_name_is_exported():
    calls = {name.split(".")[0] for name in CALLS}
    assert {*calls, *FIELDS, "LevelLike", "Metric", "Moves", "Numbering"} <= {*sokosolve.__all__}
    assert {"boxoban", "gym", "gym-walk", "envpool"} <= {*typing.get_args(sokosolve.Numbering)}


@pytest.mark.parametrize("name", CALLS)
def test_a_call_takes_its_arguments(name):
    call = sokosolve
    for part in name.split("."):
        call = getattr(call, part)
    positional, keywords = (names.split() for names in CALLS[name])
    signature = inspect.signature(call)
    assert list(signature.parameters)[: len(positional)] == positional
    signature.bind(*positional, **dict.fromkeys(keywords))


@pytest.mark.parametrize("name", FIELDS)
def test_an_answer_has_its_fields(name):
    assert {*FIELDS[name].split()} <= {*typing.get_type_hints(getattr(sokosolve, name))}


def test_the_defaults_and_the_errors_hold():
    result = sokosolve.solve([[0] * 7, [0, 5, 1, 4, 1, 2, 0], [0] * 7])
    assert (result.solution, result.metric, result.proven) == ("rRR", "pushes-moves", "both")
    assert [result.status for result in sokosolve.solve_many(["#@#"])] == ["invalid"]
    with pytest.raises(ValueError):
        sokosolve.solve("#@#")
    with pytest.raises(TypeError):
        sokosolve.solve(7)
