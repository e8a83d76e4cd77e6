"""Tests of the installed package."""

import dataclasses
import json
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import sokosolve

TOP = Path(__file__).parents[2]
STARTER = TOP / "levels/starter.xsb"
# Its optimum is far beyond any search that a test could wait for.
HARD = TOP / "tests/released/files/hard.xsb"
COMMAND = Path(sys.executable).with_name("sokosolve")
ROOM = "#######\n#     #\n#@$  .#\n#     #\n#######\n"
NUMBERS = np.array([["# .*$@+".index(tile) for tile in row] for row in ROOM.splitlines()], np.uint8)


def run(*arguments, text=""):
    return subprocess.run([COMMAND, *arguments], input=text, text=True, capture_output=True)


def test_it_is_installed_with_its_types():
    package = Path(sokosolve.__file__).parent
    assert TOP not in package.parents
    assert (package / "py.typed").exists() and (package / "_native.pyi").exists()


def test_the_command_has_its_version_and_exit_codes():
    assert run("--version").stdout == f"sokosolve {sokosolve.__version__}\n"
    assert [run(text=text).returncode for text in (ROOM, "#####\n#$@.#\n#####", "")] == [0, 1, 2]


@pytest.mark.parametrize(
    ("arguments", "ask"),
    [
        (["--metric", "moves"], lambda: sokosolve.solve(ROOM, metric="moves", time_limit=60)),
        (["hint", "--after", "urD"], lambda: sokosolve.Oracle().hint(ROOM, "urD")),
        (["verify", "--solution", "RuD"], lambda: sokosolve.verify(ROOM, "RuD")),
    ],
)
def test_attributes_are_the_fields_of_the_commands_json(arguments, ask):
    printed = json.loads(run(*arguments, "--json", text=ROOM).stdout)
    result = ask()
    fields = dataclasses.asdict(result)
    assert printed.keys() <= fields.keys()
    assert all(fields[name] == printed[name] for name in printed.keys() - {"seconds", "nodes"})
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize(
    "level",
    [
        ROOM.splitlines(),
        NUMBERS,
        NUMBERS.astype(float),
        NUMBERS.tolist(),
        list(NUMBERS),
        np.array([list(row) for row in ROOM.splitlines()]),
        sokosolve.board(6 - NUMBERS, tiles="+@$*. #"),
    ],
)
def test_a_level_may_be_rows_or_an_array(level):
    assert sokosolve.solve(level).solution == "RRR"


def test_the_fixed_array_shows_a_goal_under_the_player():
    state = np.array([[0] * 6, [0, 5, 4, 1, 1, 0], [0, 1, 1, 1, 1, 0], [0] * 6])
    fixed = np.minimum(state, 1)
    fixed[1, 1] = 2
    with pytest.raises(ValueError, match=r"board\(state, fixed\)"):
        sokosolve.solve(state)
    assert sokosolve.solve(sokosolve.board(state, fixed)).solution == "drruL"


def test_collections_keep_their_places_games_grids_and_labels(tmp_path):
    path = tmp_path / "set.sok"
    labelled = "######\n#@$ .#\n# $ .#\n#    #\n######\nboxorder: 1 2\ngoalorder: 2 1\n"
    triangles = "#########\n#@ $ .  #\n#########\nGame: Trioban\n"
    path.write_text(f"One\n{ROOM}\nSolution\n3R\n\nTwo\n{labelled}\nThree\n{triangles}")
    levels = sokosolve.read(path)
    assert levels[0] == sokosolve.Level(ROOM, "One", str(path), 1, ("RRR",))
    results = sokosolve.solve_many(levels, threads=2)
    assert [(it.level, it.title) for it in results] == [(1, "One"), (2, "Two"), (3, "Three")]
    assert [it.status for it in results] == ["solved", "unsolvable", "solved"]
    assert len(sokosolve.Oracle().distances(levels[2]).steps) == 6
    assert sokosolve.parse("#####\n#&B.#\n#####", legend="web")[0].text == "#####\n#@$.#\n#####\n"


def test_many_levels_come_back_in_order_and_a_bad_one_stops_none():
    levels = sokosolve.read(STARTER)[:5]
    results = sokosolve.solve_many([*levels, "###\n#@#\n###", NUMBERS], metric="moves", threads=3)
    alone = [sokosolve.solve(level, metric="moves").solution for level in levels]
    assert [result.solution for result in results] == [*alone, None, "RRR"]
    assert results[5].status == "invalid" and "no box" in results[5].error
    assert sokosolve.solve_many([]) == []


def test_distances_agree_with_solving_each_successor():
    level, oracle = sokosolve.read(STARTER)[2], sokosolve.Oracle(metric="moves")
    solution = sokosolve.solve(level, metric="moves").solution
    for played in (solution[:length] for length in range(0, len(solution), 3)):
        distances = oracle.distances(level, played)
        assert solution[len(played)].lower() in distances.optimal
        for letter, step in distances.steps.items():
            if sokosolve.verify(level, played + letter).status == "illegal":
                assert step.status == "illegal"
            else:
                fresh = sokosolve.solve(level, after=played + letter, metric="moves")
                assert (step.status, step.distance) == (fresh.status, fresh.moves)


def test_moves_may_be_arrays_or_iterators_of_actions():
    oracle = sokosolve.Oracle(actions="envpool", environment=True)
    for actions in (np.array([2, 0, 3, 1]), list(np.array([2, 0, 3, 1])), iter([0, 3, 1]), "031"):
        check = oracle.check(ROOM, actions, explain=True)
        assert (check.status, check.lost_with, check.culprits) == ("dead", 3, [[2, 3]])


@pytest.mark.parametrize(
    ("call", "exception", "cause"),
    [
        (lambda: sokosolve.solve("#####\n#@$.#\n## ##"), ValueError, "gap at 2,2"),
        (lambda: sokosolve.solve(ROOM + "\n" + ROOM), ValueError, "2 levels"),
        (lambda: sokosolve.solve("\ud800"), ValueError, "level"),
        (lambda: sokosolve.solve(STARTER), TypeError, r"read\(\) reads a file"),
        (lambda: sokosolve.solve(NUMBERS + 3), ValueError, "cell at 1,2 is 8"),
        (lambda: sokosolve.solve(NUMBERS[0]), ValueError, "two dimensions"),
        (lambda: sokosolve.solve(np.zeros((4, 4, 3))), ValueError, "two dimensions"),
        (lambda: sokosolve.solve(ROOM, after="l"), ValueError, "step 1"),
        (lambda: sokosolve.solve(ROOM, metric="steps"), ValueError, "metric"),
        (lambda: sokosolve.solve(ROOM, time_limit=float("nan")), ValueError, "time_limit"),
        (lambda: sokosolve.solve(ROOM, threads=0), ValueError, "threads"),
        (lambda: sokosolve.solve_many([ROOM], metric="steps"), ValueError, "metric"),
        (lambda: sokosolve.solve_many(ROOM), TypeError, "list of levels"),
        (lambda: sokosolve.solve_many([ROOM, None]), TypeError, "not NoneType"),
        (lambda: sokosolve.verify(ROOM, b"RRR"), TypeError, "not bytes"),
        (lambda: sokosolve.board(NUMBERS, NUMBERS.T), ValueError, "shape"),
        (lambda: sokosolve.read(TOP / "missing.sok"), FileNotFoundError, "missing.sok"),
        (lambda: sokosolve.read(TOP / "LICENSE"), ValueError, "LICENSE: no level found"),
        (lambda: sokosolve.parse(ROOM, legend="?"), ValueError, "legend"),
    ],
)
def test_bad_input_raises_a_clear_exception(call, exception, cause):
    with pytest.raises(exception, match=cause):
        call()


@pytest.mark.parametrize("how", ["solve", "threads", "solve_many", "distances"])
def test_ctrl_c_from_another_thread_ends_a_search(how):
    """The timer can send its signal only if the search has released the interpreter's lock."""
    level, oracle = sokosolve.read(HARD)[0], sokosolve.Oracle(metric="moves", time_limit=60)
    limits = {"metric": "moves", "time_limit": 60}
    search = {
        "solve": lambda: sokosolve.solve(level, **limits),
        "threads": lambda: sokosolve.solve(level, threads=2, **limits),
        "solve_many": lambda: sokosolve.solve_many([level] * 50, threads=2, **limits),
        "distances": lambda: oracle.distances(level),
    }[how]
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    # A search that went on to its limit would meet this alarm first, which ends the process.
    signal.alarm(40)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
            search()
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGINT, previous)
    assert oracle.distances(ROOM).distance == 3


def test_ctrl_c_ends_the_command_with_what_it_knows():
    arguments = [COMMAND, HARD, "-m", "-T", "60", "--json", "-d", "sevt"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(arguments, text=True, **pipes) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        printed, errors = process.communicate()
    assert process.returncode == 130 and "Traceback" not in errors
    assert json.loads(printed)["status"] in ("interrupted", "solved")
